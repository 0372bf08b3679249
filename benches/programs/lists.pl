% The list library, and deep recursion, on N elements.
count([], 0).
count([_|Xs], N) :- count(Xs, M), N is M + 1.
double(X, Y) :- Y is 2 * X.
even(X) :- X mod 2 =:= 0.
run(N) :-
    numlist(1, N, Xs), count(Xs, N), reverse(Xs, Rs), append(Xs, Rs, Both), length(Both, _), last(Both, 1),
    maplist(double, Xs, Ds), include(even, Xs, _), foldl(plus, Ds, 0, Sum), sum_list(Ds, Sum), nth1(N, Xs, N),
    memberchk(N, Xs), findall(X-X, member(X, Xs), Pairs), copy_term(Pairs, Pairs), T =.. [f|Xs],
    forall(between(1, N, I), arg(I, T, I)).
