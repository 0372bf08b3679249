% Naive reverse of 30 elements, N times: 496 inferences each.
concat([], Ys, Ys).
concat([X|Xs], Ys, [X|Zs]) :- concat(Xs, Ys, Zs).
naive([], []).
naive([X|Xs], Ys) :- naive(Xs, Zs), concat(Zs, [X], Ys).
run(N) :- numlist(1, 30, Xs), forall(between(1, N, _), naive(Xs, [30|_])).
