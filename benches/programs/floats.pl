% How many of N points on a line through the Mandelbrot set stay in it for 100 steps.
stays(_, _, _, _, 0) :- !.
stays(X, Y, A, B, N) :- A * A + B * B < 4.0, C is A * A - B * B + X, D is 2 * A * B + Y, M is N - 1, stays(X, Y, C, D, M).
run(N) :- aggregate_all(count, ( between(1, N, I), X is 2 * I / N - 1.5, stays(X, 0.1, 0.0, 0.0, 100) ), K), K > N // 2.
