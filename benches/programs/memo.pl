% The lengths of Collatz sequences up to N, kept with assert, and a counter kept with retract.
:- dynamic known/2, calls/1.
calls(0).
steps(1, 0) :- !.
steps(N, K) :- known(N, K), !.
steps(N, K) :-
    retract(calls(C)), D is C + 1, assertz(calls(D)),
    ( N mod 2 =:= 0 -> M is N // 2 ; M is 3 * N + 1 ), steps(M, J), K is J + 1, assertz(known(N, K)).
run(N) :- forall(between(1, N, X), steps(X, _)).
