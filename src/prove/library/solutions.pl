% All solutions
findall(T, G, Xs, Tail) :- findall(T, G, Ys), append(Ys, Tail, Xs).
setof(T, G, Set) :- bagof(T, G, Xs), sort(Xs, Set).
bagof(T, G0, Xs) :-
    '$quantified'(G0, G, T, Bound), term_variables(Bound, Bs), term_variables(Bs-G, Vs), append(Bs, Free, Vs),
    (   Free == []
    ->  findall(T, G, Ys), Ys \== [], Xs = Ys
    ;   ( Free = [Witness] -> true ; Witness =.. [v|Free] ),
        findall(Witness-T, G, Pairs), '$share_variables'(Pairs, _), keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups), member(Witness-Xs, Groups)
    ).
'$quantified'(G0, G, B0, B) :- ( nonvar(G0), G0 = V^G1 -> '$quantified'(G1, G, V-B0, B) ; G = G0, B = B0 ).
% Witnesses that are variants become identical, so that they sort together.
'$share_variables'([], _).
'$share_variables'([W-_|Pairs], Shared) :-
    ( atomic(W) -> true ; term_variables(W, Vs), append(Vs, _, Shared) ), '$share_variables'(Pairs, Shared).

aggregate_all(Spec, _, _) :- var(Spec), !, '$expected'(aggregate, Spec).
aggregate_all(count, G, N) :- !, '$aggregate'(1, G, N, sum).
aggregate_all(sum(E), G, N) :- !, '$aggregate'(E, G, N, sum).
aggregate_all(max(E), G, N) :- !, '$aggregate'(E, G, N, max).
aggregate_all(min(E), G, N) :- !, '$aggregate'(E, G, N, min).
aggregate_all(Spec, G, Result) :- '$template'(Spec, T), findall(T, G, Xs), '$summary'(Spec, Xs, Result).
aggregate_all(Spec, Distinct, G, Result) :-
    '$template'(Spec, T), findall(Distinct-T, G, Pairs), sort(Pairs, Sorted), pairs_values(Sorted, Xs),
    '$summary'(Spec, Xs, Result).
aggregate(Spec, G, Result) :- '$template'(Spec, T), bagof(T, G, Xs), '$summary'(Spec, Xs, Result).
'$template'(Spec, T) :-
    (   Spec == count -> T = 1
    ;   compound(Spec), Spec =.. [Name, T], memberchk(Name, [sum, max, min, bag, set]) -> true
    ;   nonvar(Spec), ( Spec = max(E, W) ; Spec = min(E, W) ) -> T = E-W
    ;   '$expected'(aggregate, Spec)
    ).
'$summary'(count, Xs, N) :- length(Xs, N).
'$summary'(sum(_), Xs, N) :- sum_list(Xs, N).
'$summary'(max(_), Xs, N) :- max_list(Xs, N).
'$summary'(min(_), Xs, N) :- min_list(Xs, N).
'$summary'(bag(_), Xs, Xs).
'$summary'(set(_), Xs, Set) :- sort(Xs, Set).
'$summary'(max(_, _), Pairs, max(N, W)) :- '$extreme'(Pairs, max, N, W).
'$summary'(min(_, _), Pairs, min(N, W)) :- '$extreme'(Pairs, min, N, W).
'$extreme'(Pairs, Which, N, W) :-
    '$aggregate'(E, member(E-_, Pairs), Best, Which), member(X-First, Pairs), X =:= Best, !, N is X, W = First.
