% A target for `hornwood identify clausal-forest --target examples/grandfather-target.pl`.
% A clause is `or` over its literals, and negation is part of a label.
or(not_father(X, Y), not_mother(Y, Z), grandfather(X, Z)).
or(not_father(X, Y), not_father(Y, Z), grandfather(X, Z)).
