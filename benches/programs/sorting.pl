% Quicksort of N pseudo-random numbers, checked against the built-in sorts.
numbers(0, _, []) :- !.
numbers(N, Seed, [X|Xs]) :- X is (Seed * 1103515245 + 12345) mod 2147483648, M is N - 1, numbers(M, X, Xs).
split([], _, [], []).
split([X|Xs], P, [X|Ls], Gs) :- X =< P, !, split(Xs, P, Ls, Gs).
split([X|Xs], P, Ls, [X|Gs]) :- split(Xs, P, Ls, Gs).
quick([], Ys, Ys).
quick([X|Xs], Ys, Tail) :- split(Xs, X, Ls, Gs), quick(Ls, Ys, [X|Zs]), quick(Gs, Zs, Tail).
run(N) :-
    numbers(N, 1, Xs), quick(Xs, Ys, []), msort(Xs, Ys),
    pairs_keys_values(Pairs, Xs, Xs), keysort(Pairs, Sorted), pairs_values(Sorted, Ys), sort(Pairs, _).
