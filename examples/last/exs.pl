pos(final([c], c)).
pos(final([a,b], b)).
pos(final([d,o,g,s], s)).
pos(final([h,o,r,n,w,o,o,d], d)).
neg(final([a,b], a)).
neg(final([d,o,g,s], g)).
neg(final([c,a,t], a)).
