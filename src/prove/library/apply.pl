% Higher order
maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
maplist(_, [], [], []).
maplist(G, [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, X, Y, Z), maplist(G, Xs, Ys, Zs).
maplist(_, [], [], [], []).
maplist(G, [W|Ws], [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, W, X, Y, Z), maplist(G, Ws, Xs, Ys, Zs).
foldl(_, [], V, V).
foldl(G, [X|Xs], V0, V) :- call(G, X, V0, V1), foldl(G, Xs, V1, V).
foldl(_, [], [], V, V).
foldl(G, [X|Xs], [Y|Ys], V0, V) :- call(G, X, Y, V0, V1), foldl(G, Xs, Ys, V1, V).
partition(_, [], [], []).
partition(G, [X|Xs], In, Out) :- ( call(G, X) -> In = [X|I], Out = O ; In = I, Out = [X|O] ), partition(G, Xs, I, O).
include(G, Xs, In) :- partition(G, Xs, In, _).
exclude(G, Xs, Out) :- partition(G, Xs, _, Out).
convlist(_, [], []).
convlist(G, [X|Xs], Ys) :- ( call(G, X, Y) -> Ys = [Y|More] ; Ys = More ), convlist(G, Xs, More).
map_list_to_pairs(G, Xs, Pairs) :- maplist(G, Xs, Keys), pairs_keys_values(Pairs, Keys, Xs).
apply(G, Args) :- Goal =.. [call, G|Args], Goal.

predsort(G, Xs, Sorted) :- length(Xs, N), '$sort_prefix'(N, G, Xs, _, Ys), Sorted = Ys.
'$sort_prefix'(0, _, Xs, Xs, []) :- !.
'$sort_prefix'(1, _, [X|Xs], Xs, [X]) :- !.
'$sort_prefix'(N, G, Xs, Rest, Sorted) :-
    A is N // 2, B is N - A, '$sort_prefix'(A, G, Xs, More, As), '$sort_prefix'(B, G, More, Rest, Bs),
    '$merge'(As, Bs, G, Sorted).
'$merge'([], Ys, _, Ys) :- !.
'$merge'(Xs, [], _, Xs) :- !.
'$merge'([X|Xs], [Y|Ys], G, Zs) :-
    call(G, Order, X, Y), !,
    (   Order == (<) -> Zs = [X|More], '$merge'(Xs, [Y|Ys], G, More)
    ;   Order == (>) -> Zs = [Y|More], '$merge'([X|Xs], Ys, G, More)
    ;   Order == (=), '$merge'([X|Xs], Ys, G, Zs)
    ).

% Lambdas. Each call works on a copy, which shares only the variables in `{Free}/`.
>>(Ps, G) :- '$lambda'(Ps, G, []).
>>(Ps, G, A) :- '$lambda'(Ps, G, [A]).
>>(Ps, G, A, B) :- '$lambda'(Ps, G, [A, B]).
>>(Ps, G, A, B, C) :- '$lambda'(Ps, G, [A, B, C]).
>>(Ps, G, A, B, C, D) :- '$lambda'(Ps, G, [A, B, C, D]).
>>(Ps, G, A, B, C, D, E) :- '$lambda'(Ps, G, [A, B, C, D, E]).
'$lambda'(Ps0, G0, Args) :-
    copy_term(Ps0-G0, Ps1-G), ( nonvar(Ps0), Ps0 = Free/_ -> Ps1 = Free/Ps ; Ps = Ps1 ), '$bind'(Ps, Args, G).
'$bind'([], Args, G) :- !, ( Args == [] -> G ; apply(G, Args) ).
'$bind'([P|Ps], [A|Args], G) :- !, P = A, '$bind'(Ps, Args, G).
'$bind'(Ps, _, _) :- throw(error(domain_error(lambda_parameters, Ps), _)).
