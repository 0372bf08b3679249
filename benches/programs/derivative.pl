% The third derivative of a formula, N times.
d(U + V, X, A + B) :- !, d(U, X, A), d(V, X, B).
d(U - V, X, A - B) :- !, d(U, X, A), d(V, X, B).
d(U * V, X, A * V + U * B) :- !, d(U, X, A), d(V, X, B).
d(U / V, X, (A * V - U * B) / V ^ 2) :- !, d(U, X, A), d(V, X, B).
d(U ^ N, X, N * U ^ M * A) :- !, integer(N), M is N - 1, d(U, X, A).
d(log(U), X, A / U) :- !, d(U, X, A).
d(X, X, 1) :- !.
d(_, _, 0).
run(0) :- !.
run(N) :- d((x + 1) * (x ^ 2 + N) / log(x * x), x, A), d(A, x, B), d(B, x, _), M is N - 1, run(M).
