% The built-ins that are simplest in Prolog. A program's own definition of any that is not ISO takes its
% place, but never in the goals of this folder.

% The compiler turns these goals into instructions. The clauses are for meta-calls.
fail :- fail.
false :- fail.
X = Y :- X = Y.
X \= Y :- X \= Y.
X == Y :- X == Y.
X \== Y :- X \== Y.
X @< Y :- X @< Y.
X @> Y :- X @> Y.
X @=< Y :- X @=< Y.
X @>= Y :- X @>= Y.
X is Y :- X is Y.
X =:= Y :- X =:= Y.
X =\= Y :- X =\= Y.
X < Y :- X < Y.
X > Y :- X > Y.
X =< Y :- X =< Y.
X >= Y :- X >= Y.
var(X) :- var(X).
nonvar(X) :- nonvar(X).
atom(X) :- atom(X).
atomic(X) :- atomic(X).
compound(X) :- compound(X).
callable(X) :- callable(X).
number(X) :- number(X).
integer(X) :- integer(X).
float(X) :- float(X).

% Control
not(G) :- \+ G.
once(G) :- G, !.
ignore(G) :- ( G -> true ; true ).
forall(C, G) :- call(\+ ( C, \+ G )).
repeat :- between(1, inf, _).
_ ^ G :- G.
_ : G :- G.
phrase(G, Xs) :- phrase(G, Xs, []).
phrase(G, Xs, Rest) :- '$partial_list'(Xs), '$partial_list'(Rest), '$phrase'(G, S0, S, Goal), S0 = Xs, S = Rest, Goal.

% Errors
'$expected'(Type, X) :- ( var(X) -> throw(error(instantiation_error, _)) ; throw(error(type_error(Type, X), _)) ).
'$integer'(X) :- ( integer(X) -> true ; '$expected'(integer, X) ).
'$list'(Xs) :-
    '$skip_list'(Xs, _, End), ( End == [] -> true ; var(End) -> '$expected'(list, End) ; '$expected'(list, Xs) ).
'$partial_list'(Xs) :- ( var(Xs) -> true ; Xs == [] -> true ; Xs = [_|_] -> true ; '$expected'(list, Xs) ).

% Output is dropped: background rules reach nothing outside the proof.
nl.
write(_).
writeln(_).
writeq(_).
print(_).
tab(_).
format(_).
format(_, _).

% The database
retractall(Head) :- '$make_dynamic'(Head), ( retract((Head :- _)), fail ; true ).
nb_setval(Key, Value) :- ( retract('$global'(Key, _)) -> true ; true ), assertz('$global'(Key, Value)).
nb_getval(Key, Value) :-
    '$make_dynamic'('$global'(_, _)),
    ( call('$global'(Key, Found)) -> Value = Found ; throw(error(existence_error(variable, Key), _)) ).

% Terms
X \=@= Y :- \+ X =@= Y.
dif(X, Y) :- X \== Y, ( X \= Y -> true ; '$expected'(ground, _) ).
arg(N, T, A) :- ( var(N), compound(T) -> functor(T, _, Arity), between(1, Arity, N) ; true ), '$arg'(N, T, A).
subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), General = Specific, term_variables(Before, After), Before == After ).

% Integers
plus(X, Y, Z) :- ( var(X) -> X is Z - Y ; var(Y) -> Y is Z - X ; Z is X + Y ).
abs(X, Y) :- Y is abs(X).

% The part of library(clpfd) that needs no suspended goals: tests, and linear equations in one variable.
#=(L, R) :-
    (   term_variables(L - R, [X])
    ->  findall(Y, ( between(0, 2, X), Y is L - R ), [A, B, C]), Slope is B - A,
        ( Slope =\= 0, C - B =:= Slope -> true ; '$expected'(linear, X) ),
        A mod Slope =:= 0, X is -A // Slope, ( L =:= R -> true ; '$expected'(linear, _) )
    ;   L =:= R
    ).
#\=(L, R) :- L =\= R.
#<(L, R) :- L < R.
#>(L, R) :- L > R.
#=<(L, R) :- L =< R.
#>=(L, R) :- L >= R.
