% The primes up to N by trial division, and a sum of floats over them.
prime(N) :- N > 1, no_factor(N, 2).
no_factor(N, D) :- ( D * D > N -> true ; N mod D =\= 0, E is D + 1, no_factor(N, E) ).
run(N) :- aggregate_all(sum(X), ( between(1, N, P), prime(P), X is log(P) / P ), Sum), Sum < log(N).
