% The built-ins and library predicates that are simplest in Prolog. A program's own definition of any
% that is not ISO takes its place, but never in the goals written here.

% Control
false :- fail.
not(G) :- \+ G.
once(G) :- G, !.
ignore(G) :- ( G -> true ; true ).
forall(C, G) :- \+ ( C, \+ G ).
repeat.
repeat :- repeat.
_ ^ G :- G.
_ : G :- G.
'$must'(G, Type, X) :-
    ( G -> true ; var(X) -> throw(error(instantiation_error, _)) ; throw(error(type_error(Type, X), _)) ).
'$integer'(X) :- ( integer(X) -> true ; '$must'(fail, integer, X) ).
'$list'(X) :- '$must'(is_list(X), list, X).
'$natural'(X) :- '$integer'(X), ( X >= 0 -> true ; '$must'(fail, not_less_than_zero, X) ).

% Output is dropped: background rules reach nothing outside the proof.
nl.
write(_).
writeln(_).
writeq(_).
print(_).
tab(_).
format(_).
format(_, _).

% Terms
callable(X) :- ( atom(X) -> true ; compound(X) ).
X \=@= Y :- \+ X =@= Y.
dif(X, Y) :- X \== Y, '$must'(X \= Y, ground, _).
compare(O, X, Y) :- ( X == Y -> O = (=) ; X @< Y -> O = (<) ; O = (>) ).
functor(T, F, N) :- ( var(T) -> '$natural'(N), length(As, N), T =.. [F|As] ; T =.. [F|As], length(As, N) ).
arg(N, T, A) :- '$must'(compound(T), compound, T), T =.. [_|As], nth1(N, As, A).

% Integers
succ(X, Y) :- ( var(X) -> '$natural'(Y), Y > 0, X is Y - 1 ; '$natural'(X), ( var(Y) -> true ; '$natural'(Y) ), Y is X + 1 ).
plus(X, Y, Z) :- ( var(X) -> X is Z - Y ; var(Y) -> Y is Z - X ; Z is X + Y ).
abs(X, Y) :- Y is abs(X).
between(L, H, X) :-
    '$integer'(L), ( H == inf -> true ; H == infinite -> true ; '$integer'(H) ), L =< H,
    ( var(X) -> '$count'(L, H, X) ; '$integer'(X), X >= L, X =< H ).
'$count'(L, H, X) :- ( L =:= H -> X = L ; X = L ; M is L + 1, '$count'(M, H, X) ).
numlist(L, H, Xs) :- findall(X, between(L, H, X), Xs), Xs \== [].

% The part of library(clpfd) that needs no suspended goals: tests, and linear equations in one variable.
#=(L, R) :-
    (   term_variables(L - R, [X])
    ->  findall(Y, ( between(0, 2, X), Y is L - R ), [A, B, C]), Slope is B - A,
        ( Slope =\= 0, C - B =:= Slope -> true ; '$must'(fail, linear, X) ),
        A mod Slope =:= 0, X is -A // Slope, ( L =:= R -> true ; '$must'(fail, linear, _) )
    ;   L =:= R
    ).
#\=(L, R) :- L =\= R.
#<(L, R) :- L < R.
#>(L, R) :- L > R.
#=<(L, R) :- L =< R.
#>=(L, R) :- L >= R.

% Text
atom_codes(A, Cs) :- ( var(A) -> '$atom'(Cs, A) ; '$codes'(A, Cs) ).
atom_chars(A, Cs) :- ( var(A) -> '$atom'(Cs, A) ; '$codes'(A, Ks), '$chars'(Ks, Cs) ).
'$chars'([], []).
'$chars'([K|Ks], [C|Cs]) :- '$atom'([K], C), '$chars'(Ks, Cs).
char_code(C, K) :- ( var(C) -> '$atom'([K], C) ; '$codes'(C, [K]) ).
atom_length(A, N) :- '$codes'(A, Cs), length(Cs, N).
atom_number(A, N) :- ( var(A) -> '$atom'(N, A) ; '$number'(A, N) ).
atom_string(A, S) :- ( var(A) -> '$atom'(S, A) ; '$string'(A, S) ).
number_codes(N, Cs) :- ( var(N) -> '$must'('$number'(Cs, N), number, Cs) ; '$codes'(N, Cs) ).
name(X, Cs) :- ( nonvar(X) -> '$codes'(X, Cs) ; '$number'(Cs, X) -> true ; '$atom'(Cs, X) ).
string_chars(S, Cs) :- ( var(S) -> '$string'(Cs, S) ; atom_chars(S, Cs) ).
string_codes(S, Cs) :- ( var(S) -> '$string'(Cs, S) ; '$codes'(S, Cs) ).
string_length(S, N) :- atom_length(S, N).
atom_concat(A, B, C) :- '$concat'(A, B, C, '$atom').
string_concat(A, B, C) :- '$concat'(A, B, C, '$string').
'$concat'(A, B, C, Make) :-
    ( var(C) -> '$codes'(A, As), '$codes'(B, Bs) ; '$known'(A, As), '$known'(B, Bs), '$codes'(C, Cs) ),
    append(As, Bs, Cs), '$made'(A, As, Make), '$made'(B, Bs, Make), '$made'(C, Cs, Make).
'$known'(X, Cs) :- ( var(X) -> true ; '$codes'(X, Cs) ).
'$made'(X, Cs, Make) :- ( var(X) -> call(Make, Cs, X) ; true ).
sub_atom(T, B, L, A, S) :-
    '$codes'(T, Cs), '$known'(S, Ss), append(Bs, Rest, Cs), length(Bs, B),
    append(Ss, As, Rest), length(Ss, L), length(As, A), '$made'(S, Ss, '$atom').
atomic_list_concat(Xs, A) :- '$join'(Xs, [], Cs), '$atom'(Cs, A).
atomic_list_concat(Xs, Sep, A) :-
    '$codes'(Sep, S), ( ground(Xs) -> '$join'(Xs, S, Cs), '$atom'(Cs, A) ; '$must'(S \== [], text, _), '$codes'(A, Cs), '$split'(Cs, S, Xs) ).
'$join'([], _, []).
'$join'([X|Xs], S, Cs) :- '$codes'(X, Ks), ( Xs == [] -> Cs = Ks ; '$join'(Xs, S, Rest), append([Ks, S, Rest], Cs) ).
'$split'(Cs, S, [X|Xs]) :-
    ( append(Ks, More, Cs), append(S, Rest, More) -> '$atom'(Ks, X), '$split'(Rest, S, Xs) ; '$atom'(Cs, X), Xs = [] ).

% All solutions
findall(T, G, Xs, Tail) :- findall(T, G, Ys), append(Ys, Tail, Xs).
bagof(T, G0, Xs) :-
    '$quantified'(G0, G, T, Bound), term_variables(Bound, Bs), term_variables(Bs-G, Vs), append(Bs, Free, Vs),
    findall(Free-T, G, Pairs), keysort(Pairs, [K-X|Sorted]), '$group'(Sorted, K, X, Free, Xs).
'$quantified'(G0, G, B0, B) :- ( nonvar(G0), G0 = V^G1 -> '$quantified'(G1, G, V-B0, B) ; G = G0, B = B0 ).
'$group'(Pairs, K, X, Free, Xs) :-
    '$same_key'(Pairs, K, Ys, Rest), ( Free = K, Xs = [X|Ys] ; Rest = [K1-X1|More], '$group'(More, K1, X1, Free, Xs) ).
'$same_key'(Pairs, K, Xs, Rest) :-
    ( Pairs = [K1-X|More], K1 =@= K -> K1 = K, Xs = [X|Ys], '$same_key'(More, K, Ys, Rest) ; Xs = [], Rest = Pairs ).
setof(T, G, Set) :- bagof(T, G, Xs), sort(Xs, Set).
aggregate_all(count, G, N) :- !, findall(x, G, Xs), length(Xs, N).
aggregate_all(sum(E), G, N) :- !, findall(E, G, Xs), sum_list(Xs, N).
aggregate_all(max(E), G, N) :- !, findall(V, (G, V is E), Xs), max_list(Xs, N).
aggregate_all(min(E), G, N) :- !, findall(V, (G, V is E), Xs), min_list(Xs, N).
aggregate_all(bag(E), G, Xs) :- !, findall(E, G, Xs).
aggregate_all(set(E), G, Set) :- !, findall(E, G, Xs), sort(Xs, Set).
aggregate_all(Spec, _, _) :- '$must'(fail, aggregate, Spec).

% Lists
length(Xs, N) :-
    '$skip_list'(Xs, K, Tail), ( var(N) -> true ; '$integer'(N) ),
    ( Tail == [] -> N = K ; '$must'(var(Tail), list, Xs), var(N) -> '$grow'(Tail, K, N) ; M is N - K, M >= 0, '$fill'(M, Tail) ).
'$grow'([], N, N).
'$grow'([_|Xs], K, N) :- M is K + 1, '$grow'(Xs, M, N).
'$fill'(N, Xs) :- ( N =:= 0 -> Xs = [] ; Xs = [_|Ys], M is N - 1, '$fill'(M, Ys) ).
sort(Xs, Ys) :- sort(0, @<, Xs, Ys).
msort(Xs, Ys) :- sort(0, @=<, Xs, Ys).
keysort(Xs, Ys) :- sort(1, @=<, Xs, Ys).
append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).
append([], []).
append([Xs|Xss], Ys) :- append(Xs, Zs, Ys), append(Xss, Zs).
prefix(Xs, Ys) :- append(Xs, _, Ys).
member(X, [X|_]).
member(X, [_|Xs]) :- member(X, Xs).
memberchk(X, Xs) :- ( member(X, Xs) -> true ; '$list'(Xs), fail ).
last([X], X).
last([_|Xs], X) :- last(Xs, X).
nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Xs]) :- nextto(X, Y, Xs).
nth0(N, Xs, X) :- '$nth'(Xs, 0, N, X).
nth1(N, Xs, X) :- '$nth'(Xs, 1, N, X).
'$nth'([Y|Ys], K, N, X) :- ( N == K -> X = Y ; N = K, X = Y ; ( var(N) -> true ; N > K ), M is K + 1, '$nth'(Ys, M, N, X) ).
reverse(Xs, Ys) :- '$reverse'(Xs, [], Ys).
'$reverse'([], Ys, Ys).
'$reverse'([X|Xs], Acc, Ys) :- '$reverse'(Xs, [X|Acc], Ys).
select(X, [X|Xs], Xs).
select(X, [Y|Xs], [Y|Ys]) :- select(X, Xs, Ys).
selectchk(X, Xs, Ys) :- select(X, Xs, Zs), !, Ys = Zs.
select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).
permutation(Xs, Ys) :- same_length(Xs, Ys), '$permute'(Xs, Ys).
'$permute'([], []).
'$permute'(Xs, [Y|Ys]) :- select(Y, Xs, Zs), '$permute'(Zs, Ys).
delete([], _, []).
delete([X|Xs], Y, Zs) :- ( X \= Y -> Zs = [X|Rest] ; Zs = Rest ), delete(Xs, Y, Rest).
subtract(Xs, Ys, Zs) :- '$list'(Xs), partition('$in'(Ys), Xs, _, Zs).
'$in'(Xs, X) :- memberchk(X, Xs).
intersection(Xs, Ys, Zs) :- '$list'(Xs), partition('$in'(Ys), Xs, Zs, _).
union(Xs, Ys, Zs) :- subtract(Xs, Ys, Own), append(Own, Ys, Zs).
subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).
is_set(Xs) :- is_list(Xs), sort(Xs, Ys), same_length(Xs, Ys).
list_to_set(Xs, Set) :- '$number_items'(Xs, 0, Ps), sort(1, @<, Ps, Qs), sort(2, @<, Qs, Rs), pairs_keys(Rs, Set).
'$number_items'([], _, []).
'$number_items'([X|Xs], N, [X-N|Ps]) :- M is N + 1, '$number_items'(Xs, M, Ps).
flatten(X, Flat) :- '$flatten'(X, Ys, []), Flat = Ys.
'$flatten'(X, Ys, Tail) :-
    ( X == [] -> Ys = Tail ; nonvar(X), X = [H|T] -> '$flatten'(H, Ys, Zs), '$flatten'(T, Zs, Tail) ; Ys = [X|Tail] ).
sum_list(Xs, N) :- '$fold'(Xs, 0, A-B, A + B, N).
sumlist(Xs, N) :- sum_list(Xs, N).
max_list([X|Xs], N) :- '$fold'(Xs, X, A-B, max(A, B), N).
min_list([X|Xs], N) :- '$fold'(Xs, X, A-B, min(A, B), N).
'$fold'([], N, _, _, N).
'$fold'([X|Xs], Acc, Args, E, N) :- copy_term(Args-E, Acc-X-F), M is F, '$fold'(Xs, M, Args, E, N).
max_member(X, Xs) :- sort(0, @>=, Xs, [X|_]).
min_member(X, Xs) :- sort(0, @=<, Xs, [X|_]).
pairs_keys_values([], [], []).
pairs_keys_values([K-V|Ps], [K|Ks], [V|Vs]) :- pairs_keys_values(Ps, Ks, Vs).
pairs_keys(Ps, Ks) :- pairs_keys_values(Ps, Ks, _).
pairs_values(Ps, Vs) :- pairs_keys_values(Ps, _, Vs).

% Higher order
maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
maplist(_, [], [], []).
maplist(G, [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, X, Y, Z), maplist(G, Xs, Ys, Zs).
foldl(_, [], V, V).
foldl(G, [X|Xs], V0, V) :- call(G, X, V0, V1), foldl(G, Xs, V1, V).
partition(_, [], [], []).
partition(G, [X|Xs], In, Out) :- ( call(G, X) -> In = [X|I], Out = O ; In = I, Out = [X|O] ), partition(G, Xs, I, O).
include(G, Xs, In) :- partition(G, Xs, In, _).
exclude(G, Xs, Out) :- partition(G, Xs, _, Out).
