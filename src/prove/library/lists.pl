% Lists
length(Xs, N) :-
    '$skip_list'(Xs, K, End),
    (   var(N) -> true
    ;   integer(N), N >= 0 -> true
    ;   '$integer'(N), throw(error(domain_error(not_less_than_zero, N), _))
    ),
    (   End == [] -> N = K
    ;   nonvar(End) -> '$expected'(list, Xs)
    ;   var(N) -> '$grow'(End, K, N)
    ;   M is N - K, M >= 0, '$variables'(M, End)
    ).
'$grow'([], N, N).
'$grow'([_|Xs], K, N) :- M is K + 1, '$grow'(Xs, M, N).
proper_length(Xs, N) :- '$skip_list'(Xs, K, End), End == [], N = K.
append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).
append(Xss, Ys) :- '$list'(Xss), '$append'(Xss, Ys).
'$append'([], []).
'$append'([Xs|Xss], Ys) :- append(Xs, Zs, Ys), '$append'(Xss, Zs).
prefix(Xs, Ys) :- append(Xs, _, Ys).
% The tail is looked at first, so that the last element leaves no choice point.
member(X, [Y|Ys]) :- '$member'(Ys, X, Y).
'$member'(_, X, X).
'$member'([Y|Ys], X, _) :- '$member'(Ys, X, Y).
last([X|Xs], Last) :- '$last'(Xs, X, Last).
'$last'([], X, X).
'$last'([X|Xs], _, Last) :- '$last'(Xs, X, Last).
nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Xs]) :- nextto(X, Y, Xs).
nth0(N, Xs, X) :- '$nth'(N, 0, Xs, X).
nth1(N, Xs, X) :- '$nth'(N, 1, Xs, X).
'$nth'(N, Base, Xs, X) :-
    (   var(N) -> Xs = [Y|Ys], '$index'(Ys, Y, X, Base, N)
    ;   '$integer'(N), K is N - Base, K >= 0, '$drop'(K, Xs, Missing, Rest), '$after'(Missing, Rest, [X|_])
    ).
'$after'(N, Xs, Rest) :- ( N =:= 0 -> Xs = Rest ; Xs = [_|Ys], M is N - 1, '$after'(M, Ys, Rest) ).
'$index'(_, X, X, N, N).
'$index'([Y|Ys], _, X, K, N) :- M is K + 1, '$index'(Ys, Y, X, M, N).
nth0(N, Xs, X, Rest) :- '$nth'(N, 0, Xs, X, Rest).
nth1(N, Xs, X, Rest) :- '$nth'(N, 1, Xs, X, Rest).
'$nth'(N, Base, Xs, X, Rest) :-
    ( var(N) -> true ; integer(N), N >= 0 -> true ; '$expected'(nonneg, N) ), '$take'(Xs, Base, N, X, Rest).
'$take'([Y|Ys], K, N, X, Rest) :-
    (   N == K -> X = Y, Rest = Ys
    ;   N = K, X = Y, Rest = Ys
    ;   ( var(N) -> true ; N > K ), M is K + 1, Rest = [Y|Zs], '$take'(Ys, M, N, X, Zs)
    ).
reverse(Xs, Ys) :- '$reverse'(Xs, Ys, [], Ys).
'$reverse'([], [], Ys, Ys).
'$reverse'([X|Xs], [_|Bound], Acc, Ys) :- '$reverse'(Xs, Bound, [X|Acc], Ys).
select(X, [Y|Ys], Rest) :- '$select'(Ys, Y, X, Rest).
'$select'(Xs, X, X, Xs).
'$select'([Z|Zs], Y, X, [Y|Rest]) :- '$select'(Zs, Z, X, Rest).
selectchk(X, Xs, Ys) :- select(X, Xs, Zs), !, Ys = Zs.
select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).
permutation(Xs, Ys) :- same_length(Xs, Ys), '$permute'(Xs, Ys).
'$permute'([], []).
'$permute'([X|Xs], [Y|Ys]) :- '$select'(Xs, X, Y, Zs), '$permute'(Zs, Ys).
delete([], _, []).
delete([X|Xs], Y, Zs) :- ( X \= Y -> Zs = [X|Rest] ; Zs = Rest ), delete(Xs, Y, Rest).
flatten(X, Flat) :- '$flatten'(X, Ys, []), Flat = Ys.
'$flatten'(X, Ys, Tail) :- var(X), !, Ys = [X|Tail].
'$flatten'([], Tail, Tail) :- !.
'$flatten'([X|Xs], Ys, Tail) :- !, '$flatten'(X, Ys, Zs), '$flatten'(Xs, Zs, Tail).
'$flatten'(X, [X|Tail], Tail).
clumped([], []).
clumped([X|Xs], [X-N|Runs]) :- '$run'(Xs, X, 1, N, Rest), clumped(Rest, Runs).
'$run'([Y|Ys], X, K, N, Rest) :- X == Y, !, M is K + 1, '$run'(Ys, X, M, N, Rest).
'$run'(Rest, _, N, N, Rest).

% Numbers and extremes
sum_list(Xs, N) :- '$sum'(Xs, 0, N).
sumlist(Xs, N) :- '$sum'(Xs, 0, N).
'$sum'([], N, N).
'$sum'([X|Xs], K, N) :- M is K + X, '$sum'(Xs, M, N).
max_list([X|Xs], N) :- '$max'(Xs, X, N).
'$max'([], N, N).
'$max'([X|Xs], K, N) :- M is max(K, X), '$max'(Xs, M, N).
min_list([X|Xs], N) :- '$min'(Xs, X, N).
'$min'([], N, N).
'$min'([X|Xs], K, N) :- M is min(K, X), '$min'(Xs, M, N).
max_member(Max, [X|Xs]) :- '$greatest'(Xs, X, Max).
'$greatest'([], Max, Max).
'$greatest'([X|Xs], Y, Max) :- ( X @> Y -> '$greatest'(Xs, X, Max) ; '$greatest'(Xs, Y, Max) ).
min_member(Min, [X|Xs]) :- '$least'(Xs, X, Min).
'$least'([], Min, Min).
'$least'([X|Xs], Y, Min) :- ( X @< Y -> '$least'(Xs, X, Min) ; '$least'(Xs, Y, Min) ).

% Pairs
pairs_keys_values([], [], []).
pairs_keys_values([K-V|Ps], [K|Ks], [V|Vs]) :- pairs_keys_values(Ps, Ks, Vs).
pairs_keys(Ps, Ks) :- pairs_keys_values(Ps, Ks, _).
pairs_values(Ps, Vs) :- pairs_keys_values(Ps, _, Vs).
transpose_pairs(Ps, Sorted) :- pairs_keys_values(Ps, Ks, Vs), pairs_keys_values(Qs, Vs, Ks), keysort(Qs, Sorted).
group_pairs_by_key([], []).
group_pairs_by_key([K-V|Ps], [K-[V|Vs]|Groups]) :- '$same_key'(Ps, K, Vs, Rest), group_pairs_by_key(Rest, Groups).
'$same_key'([J-V|Ps], K, Vs, Rest) :- J == K, !, Vs = [V|More], '$same_key'(Ps, K, More, Rest).
'$same_key'(Rest, _, [], Rest).
