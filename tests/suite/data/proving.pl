% A program, and goals on which the prover must agree with SWI-Prolog.
colour(red). colour(green). colour(blue).
size(a, 1). size(b, 2.5). size(c, 1). size(d, X) :- member(X, [7, 8]). size(e, 9).
first(X) :- colour(X), !.
sign(X, S) :- ( X > 0 -> S = up ; X < 0 -> S = down ; S = flat ).
either(X) :- ( X = 1, ! ; X = 2 ).
either(3).
local(X) :- call((colour(X), !)).
local(none).
guarded(X) :- ( colour(X), ! -> true ; true ).
guarded(last).
via_variable(G) :- G.
via_variable(_).
fact(0, 1) :- !.
fact(N, F) :- M is N - 1, fact(M, G), F is N * G.
edge(a, b). edge(a, c). edge(b, d). edge(c, d).
walk(X, Y) :- edge(X, Y).
walk(X, Y) :- edge(X, Z), walk(Z, Y).
:- table loop/2.
loop(X, Y) :- loop(X, Z), edge(Z, Y).
loop(X, X) :- edge(X, _).
:- dynamic nothing/1.
succ(own, definition).
last(own, definition).

goal(first(_)). goal((member(X, [3, -1, 0]), sign(X, _))). goal(either(_)). goal(local(_)). goal(guarded(_)).
goal(via_variable(!)). goal(fact(20, _)). goal(size(_, _)). goal(size(_, 1)). goal(size(d, _)). goal(nothing(_)).
goal(\+ colour(pink)). goal(not(colour(_))). goal((colour(_) *-> true ; fail)). goal((fail *-> fail ; true)).
goal((colour(_) -> true)). goal((fail -> true)). goal(once(colour(_))). goal(ignore(fail)). goal(call(size, _, 9)).
goal(forall(colour(X), atom(X))). goal(succ(_, _)). goal(last(_, _)). goal(undefined_here). goal(call(_)). goal(call(1)).
goal(findall(Y, walk(a, Y), _)). goal(setof(Y, loop(a, Y), _)). goal(findall(X-_, colour(X), _)).
goal(catch(throw(x), x, true)). goal(catch(throw(x), y, true)). goal(catch(_ is foo + 1, error(type_error(_, _), _), fail)).
goal((catch(colour(X), _, true), X == green, throw(late))). goal(catch(findall(X, (colour(X), throw(in)), _), in, true)).
goal(catch(catch(throw(a), b, fail), a, true)). goal(\+ catch(\+ throw(a), a, fail)).
goal(bagof(K, size(K, _), _)). goal(setof(K, V^size(K, V), _)). goal(setof(V-Ks, setof(K, size(K, V), Ks), _)).
goal(bagof(X, nothing(X), _)). goal(aggregate_all(count, colour(_), _)). goal(aggregate_all(max(V), size(_, V), _)).
goal(aggregate_all(sum(V), size(_, V), _)). goal(aggregate_all(set(V), size(_, V), _)).
goal(f(X, Y, X) = f(Y, a, _)). goal(f(_) \= f(a)). goal(a \= b). goal(X == X). goal(f(_) \== f(_)). goal(1 = 1.0).
goal(f(_, _) =@= f(X, X)). goal(compare(_, 1, 1.0)). goal(b @> a). goal(f(z) @< g(a)). goal(f(a, a) @> g(a)).
goal(msort([b, "s", [], 1, 1.0, f(x), 'A', 0.5, [a], b], _)). goal(sort([c, a, b, a], _)). goal(sort(0, @>=, [1, 3, 2, 3], _)).
goal(keysort([b-1, a-2, b-0], _)). goal(sort(a, _)).
goal((member(X, [a, [], 1, 1.5, "s", f(x), [a], _]), member(T, [var, nonvar, atom, atomic, number, integer, float, compound, callable, is_list, string, ground]), call(T, X))).
goal(f(a, _) =.. _). goal(_ =.. [g, 1]). goal(1 =.. _). goal(functor(_, f, 2)). goal(functor([a], _, _)). goal(arg(_, f(a, b), _)).
goal(copy_term(f(X, X, _), _)). goal(term_variables(f(X, g(_, X)), _)).
goal((member(A, [7, -7, 0, 2.5]), member(B, [2, -2, 0, 7]), member(F, [+, -, *, /, //, mod, rem, div, max, min, gcd]), E =.. [F, A, B], catch(_ is E, error(Error, _), functor(Error, _, _) ), var(Error))).
goal((member(A, [3, -2, 2.5, -2.5, 0]), member(F, [-, +, abs, sign, float, integer, truncate, round, floor, ceiling, exp, sin]), E =.. [F, A], _ is E)).
goal(_ is 2 ** 3). goal(_ is 2 ** -1). goal(_ is 2 ^ 10). goal(_ is 2.0 ** 0.5). goal(_ is 1 << 4 \/ 1 /\ 3 xor 8). goal(_ is -16 >> 2).
goal(_ is 1 / 0). goal(_ is 1.0 / 0). goal(_ is sqrt(-1)). goal(_ is a + 1). goal(_ is _ + 1). goal(_ is max(1, 1.0)). goal(_ is pi).
goal(1 =:= 1.0). goal(1 =\= 2). goal(2 >= 2.0). goal(a < 1). goal(3 is 3.0). goal(plus(1, _, 3)). goal(between(1, 3, _)).
goal(between(3, 1, _)). goal(between(1, inf, 5)). goal(between(1, a, _)). goal(numlist(1, 4, _)).
goal(name(abc, _)). goal(name(_, "12")). goal(name(_, [45, 49, 46, 53])). goal(name(_, [49, 95, 97])). goal(name(1.5, _)).
goal(atom_codes(_, [49])). goal(atom_chars(abc, _)). goal(atom_chars(_, [a, b])). goal(atom_length(héllo, _)). goal(char_code(_, 97)).
goal(atom_number('0x1A', _)). goal(atom_number(abc, _)). goal(number_codes(_, [55])). goal(atom_concat(_, _, ab)). goal(atom_concat(a, 1, _)).
goal(sub_atom(hello, _, 2, _, _)). goal(sub_atom(hello, _, _, _, l)). goal(atomic_list_concat([a, 1, "s"], _)).
goal(atomic_list_concat(_, ',', 'a,b,,c')). goal(atomic_list_concat([a, b], -, _)). goal(upcase_atom(abc, _)). goal(atom_length(_, _)).
goal(string_concat("a", b, _)). goal(string_chars("ab", _)). goal(atom_string(_, "x")).
goal(length([a, b], _)). goal(length(_, 2)). goal(length([a|_], 3)). goal(length(a, _)). goal(once((length(_, N), N > 1))).
goal(append(_, _, [a, b])). goal(append([[a], [b, c]], _)). goal(member(_, [a, b])). goal(memberchk(_, [a, b])).
goal(nth0(_, [a, b], _)). goal(nth1(2, [a, b], _)). goal(nth0(5, [a], _)). goal(reverse([a, b, c], _)). goal(select(_, [a, b], _)).
goal(permutation([1, 2, 3], _)). goal(delete([a, b, a], a, _)). goal(subtract([a, b, c], [b], _)). goal(intersection([a, b, c], [c, a], _)).
goal(union([a, b], [b, c], _)). goal(subset([a], [b, a])). goal(list_to_set([b, a, b], _)). goal(flatten([a, [b, [], [c]]], _)).
goal(sum_list([1, 2.5], _)). goal(max_list([1, 3, 2], _)). goal(min_list([], _)). goal(max_member(_, [a, f(x), 3])). goal(nextto(_, _, [1, 2, 3])).
goal(pairs_keys_values(_, [a], [1])). goal(maplist(plus(1), [1, 2], _)). goal(foldl(plus, [1, 2, 3], 0, _)). goal(include(atom, [a, 1], _)).
goal(exclude(atom, [a, 1], _)). goal(maplist(colour, [_])).

:- use_module(library(clpfd)).
goal(_ #= 2 * 3 + 1). goal(7 #= 2 * _ + 1). goal(7 #= 2 * _). goal(3 #= 1 + 2). goal((1 #< 2, 2 #=< 2, 3 #> 2, 3 #>= 3, 1 #\= 2)).
