% Peano arithmetic.
%
%     hornwood rewrite normalize examples/peano.pl --trace
%     hornwood rewrite check examples/peano.pl
%     hornwood rewrite check examples/peano.pl --termination

0 + Y -> Y.
s(X) + Y -> s(X + Y).

0 * Y -> 0.
s(X) * Y -> Y + X * Y.

factorial(0) -> s(0).
factorial(s(X)) -> s(X) * factorial(X).

?- s(0) + s(s(0)).
?- factorial(s(s(s(0)))).
