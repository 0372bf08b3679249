% Takeuchi's function, which leaves choice points, and Fibonacci's, which cuts them.
tak(X, Y, Z, Z) :- X =< Y.
tak(X, Y, Z, A) :-
    X > Y, X1 is X - 1, Y1 is Y - 1, Z1 is Z - 1,
    tak(X1, Y, Z, A1), tak(Y1, Z, X, A2), tak(Z1, X, Y, A3), tak(A1, A2, A3, A).
fib(N, N) :- N < 2, !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.
run(N) :- forall(between(1, N, _), ( tak(18, 12, 6, 7), fib(22, 17711) )).
