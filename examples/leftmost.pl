% Two trees are congruent when their leftmost leaves are equal. To learn these rules back from queries:
%
%     hornwood rewrite learn --signature a/2,b/1,c/0,d/0 --target examples/leftmost.pl --generalize

b(X) -> X.
a(X, Y) -> X.
