:- modeh(1, ripe(+fruit)).
:- modeb(1, colour(+fruit, #colour)).
:- modeb(1, sugar(+fruit, -level)).
:- modeb(1, at_least(+level, #level)).
:- determination(ripe/1, colour/2).
:- determination(ripe/1, sugar/2).
:- determination(ripe/1, at_least/2).
:- set(clauselength, 4).

at_least(X, X) :- number(X).
at_least(X, Y) :- number(X), number(Y), X > Y.

colour(f1, red).    sugar(f1, 14).
colour(f2, red).    sugar(f2, 12).
colour(f3, red).    sugar(f3, 17).
colour(f4, red).    sugar(f4, 8).
colour(f5, red).    sugar(f5, 6).
colour(f6, green).  sugar(f6, 15).
colour(f7, green).  sugar(f7, 13).
