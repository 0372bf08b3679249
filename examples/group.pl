% The axioms of a group, which complete to the ten rules of Knuth and Bendix.
%
%     hornwood rewrite complete examples/group.pl
%     hornwood rewrite equal examples/group.pl 'i(X * Y)' 'i(Y) * i(X)'

e * X = X.
i(X) * X = e.
(X * Y) * Z = X * (Y * Z).
