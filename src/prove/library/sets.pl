% Lists as sets
subtract(Xs, Ys, Zs) :- '$list'(Xs), '$among'(Xs, Ys, _, Zs).
intersection(Xs, Ys, Zs) :- '$list'(Xs), '$among'(Xs, Ys, Zs, _).
'$among'([], _, [], []).
'$among'([X|Xs], Ys, In, Out) :-
    ( memberchk(X, Ys) -> In = [X|I], Out = O ; In = I, Out = [X|O] ), '$among'(Xs, Ys, I, O).
union(Xs, Ys, Zs) :- subtract(Xs, Ys, Own), append(Own, Ys, Zs).
subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).
is_set(Xs) :- is_list(Xs), sort(Xs, Ys), same_length(Xs, Ys).
list_to_set(Xs, Set) :-
    '$list'(Xs), '$numbered'(Xs, 0, Ps), sort(1, @<, Ps, Qs), sort(2, @<, Qs, Rs), pairs_keys(Rs, Set).
'$numbered'([], _, []).
'$numbered'([X|Xs], N, [X-N|Ps]) :- M is N + 1, '$numbered'(Xs, M, Ps).

% Sorted lists as sets
list_to_ord_set(Xs, Set) :- sort(Xs, Set).
ord_memberchk(X, [Y|Ys]) :- ( X @> Y -> ord_memberchk(X, Ys) ; X == Y ).
ord_add_element(Xs, X, Zs) :- ord_union(Xs, [X], Zs).
ord_del_element(Xs, X, Zs) :- ord_subtract(Xs, [X], Zs).
ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).
ord_union(Sets, Set) :- append(Sets, Xs), sort(Xs, Set).
ord_union([], Ys, Ys).
ord_union([X|Xs], Ys, Zs) :- '$union'(Ys, X, Xs, Zs).
'$union'([], X, Xs, [X|Xs]).
'$union'([Y|Ys], X, Xs, [Z|Zs]) :-
    (   X @< Y -> Z = X, '$union'(Xs, Y, Ys, Zs)
    ;   X == Y -> Z = X, ord_union(Xs, Ys, Zs)
    ;   Z = Y, '$union'(Ys, X, Xs, Zs)
    ).
ord_subtract(Xs, Ys, Zs) :- '$ordered_among'(Xs, Ys, _, Zs).
ord_intersection(Xs, Ys, Zs) :- '$ordered_among'(Xs, Ys, Zs, _).
'$ordered_among'([], _, In, Out) :- !, In = [], Out = [].
'$ordered_among'(Xs, [], In, Out) :- !, In = [], Out = Xs.
'$ordered_among'([X|Xs], [Y|Ys], In, Out) :-
    (   X @< Y -> Out = [X|O], '$ordered_among'(Xs, [Y|Ys], In, O)
    ;   X == Y -> In = [X|I], '$ordered_among'(Xs, Ys, I, Out)
    ;   '$ordered_among'([X|Xs], Ys, In, Out)
    ).

% Association lists, as AA trees: t(Key, Value, Level, Left, Right), or t.
empty_assoc(t).
get_assoc(Key, t(K, V, _, L, R), Value) :-
    ( Key == K -> Value = V ; Key @< K -> get_assoc(Key, L, Value) ; get_assoc(Key, R, Value) ).
put_assoc(Key, t, Value, t(Key, Value, 1, t, t)).
put_assoc(Key, t(K, V, N, L, R), Value, Tree) :-
    (   Key == K -> Tree = t(K, Value, N, L, R)
    ;   Key @< K -> put_assoc(Key, L, Value, L1), '$skew'(L1, K, V, N, R, Tree)
    ;   put_assoc(Key, R, Value, R1), '$lift'(R1, K, V, N, L, Tree)
    ).
'$skew'(t(J, W, N, A, B), K, V, N, R, Tree) :- !, '$lift'(t(K, V, N, B, R), J, W, N, A, Tree).
'$skew'(L, K, V, N, R, t(K, V, N, L, R)).
'$lift'(t(J, W, N, B, C), K, V, N, A, Tree) :-
    C = t(_, _, N, _, _), !, M is N + 1, Tree = t(J, W, M, t(K, V, N, A, B), C).
'$lift'(R, K, V, N, L, t(K, V, N, L, R)).
list_to_assoc(Pairs, Tree) :- '$put_pairs'(Pairs, t, Tree).
'$put_pairs'([], Tree, Tree).
'$put_pairs'([K-V|Pairs], Tree0, Tree) :- put_assoc(K, Tree0, V, Tree1), '$put_pairs'(Pairs, Tree1, Tree).
assoc_to_list(Tree, Pairs) :- '$in_order'(Tree, Pairs, []).
assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), pairs_keys(Pairs, Keys).
assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), pairs_values(Pairs, Values).
gen_assoc(Key, Tree, Value) :- assoc_to_list(Tree, Pairs), member(Key-Value, Pairs).
'$in_order'(t, Pairs, Pairs).
'$in_order'(t(K, V, _, L, R), Pairs, Tail) :- '$in_order'(L, Pairs, [K-V|More]), '$in_order'(R, More, Tail).
