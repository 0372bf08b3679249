% All 92 ways to place eight queens, N times.
place([], Qs, Qs).
place(Free, Placed, Qs) :- pick(Q, Free, Rest), safe(Placed, Q, 1), place(Rest, [Q|Placed], Qs).
pick(X, [X|Xs], Xs).
pick(X, [Y|Xs], [Y|Ys]) :- pick(X, Xs, Ys).
safe([], _, _).
safe([P|Ps], Q, D) :- Q =\= P + D, Q =\= P - D, E is D + 1, safe(Ps, Q, E).
run(N) :- numlist(1, 8, Rows), forall(between(1, N, _), aggregate_all(count, place(Rows, [], _), 92)).
