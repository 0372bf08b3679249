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

% Errors, and the rarer modes
goal(functor(_, _, 1)). goal(functor(_, f(a), 1)). goal(functor(_, 1, 1)). goal(functor(_, 1, 0)). goal(functor(1.5, _, _)).
goal(arg(0, f(a), _)). goal(arg(2, f(a), _)). goal(arg(a, f(a), _)). goal(arg(1, a, _)). goal(arg(_, _, _)). goal(arg(2, [a], _)).
goal(_ =.. _). goal(_ =.. []). goal(_ =.. [f(a), b]). goal(_ =.. [_, b]). goal(_ =.. [f|_]). goal(_ =.. ['[|]', a, []]). goal([a] =.. _).
goal(compare(a, 1, 2)). goal(compare(1, 1, 2)). goal(compare(<, f(a, [1]), f(a, [2]))). goal(f(X, Y) =@= f(Y, X)). goal(f(X, _) \=@= f(X, X)).
goal(subsumes_term(f(_), f(a))). goal(subsumes_term(f(X, X), f(_, _))). goal(dif(a, b)). goal(throw(_)). goal(call((fail, 1))).
goal(length(_, -1)). goal(length([a], -1)). goal(length([a|b], _)). goal(length(_, a)). goal(length([a, b|_], 1)). goal(proper_length([a|_], _)).
goal(between(_, 1, _)). goal(between(1, 2, a)). goal(between(1, 1, _)). goal(numlist(2, 1, _)). goal(numlist(a, 1, _)).
goal(between(1152921504606846974, 1152921504606846977, _)). goal(memberchk(a, _)). goal(memberchk(a, [b|c])). goal(memberchk(f(X, 2), [f(1, 1), f(X, X)])).
goal(sort(_, _)). goal(sort([a|_], _)). goal(msort([f(_), 1, g(1, 2), f(a)], _)). goal(keysort([a], _)). goal(keysort([_], _)).
goal(sort(1, @>, [f(1, a), f(2, b), f(1, c)], _)). goal(sort(0, up, [], _)). goal(sort(1, @<, [a], _)).
goal(nth0(1, _, a)). goal(nth1(0, [a], _)). goal(nth0(-1, [a], _)). goal(nth0(a, [a], _)). goal(nth0(_, [a, b], _, _)). goal(nth1(2, _, x, [a, b])).
goal(reverse(_, [a, b])). goal(select(a, _, [b])). goal(select(b, [a, b], x, _)). goal(selectchk(a, [a, b, a], _)). goal(prefix(_, [a])).
goal(clumped([a, a, b, a], _)). goal(min_member(_, [b, a, c])). goal(sumlist([], _)). goal(sum_list([a], _)). goal(is_set([a, b, a])).
goal(group_pairs_by_key([a-1, a-2, b-3], _)). goal(transpose_pairs([a-2, b-1], _)). goal(map_list_to_pairs(length, [[a], []], _)).
goal(ord_union([a, c], [b, c, d], _)). goal(ord_union([[a], [b, c], [a, d]], _)). goal(ord_subtract([a, b, c], [b, d], _)).
goal(ord_intersection([a, b, c], [b, c, d], _)). goal(ord_memberchk(b, [a, b])). goal(ord_add_element([a, c], b, _)). goal(ord_subset([a, c], [a, b, c])).
tally(N, Pairs, Five) :-
    findall(K-I, ( between(1, N, I), K is I * 7 mod 31 ), Puts), empty_assoc(Empty),
    foldl([Key-Value, Old, New]>>put_assoc(Key, Old, Value, New), Puts, Empty, Tree), assoc_to_list(Tree, Pairs), get_assoc(5, Tree, Five).
keys(Keys) :- list_to_assoc([b-1, a-2], Tree), assoc_to_keys(Tree, Keys).
goal(tally(50, _, _)). goal(keys(_)).

% Arithmetic, both compiled and evaluated at run time
value(E, V) :- catch(V is E, error(V, _), true).
goal((member(A, [7, -7, 0, 1, 2.5, 0.0]), member(B, [2, -2, 0, 7, 0.5]), member(F, [+, -, *, /, //, mod, rem, div, gcd, >>, <<, /\, xor]), E =.. [F, A, B], value(E, _))).
goal((member(A, [4, 0.25, -1.5]), member(F, [sqrt, log, \, float_integer_part, float_fractional_part, asin, cosh]), E =.. [F, A], value(E, _))).
mixed(X, Y, Z) :- Z is -(X * X - (Y + 1) * (Y - 1)) / max(2, abs(X - Y) * (1 + (2 + (3 + (4 + (5 + X)))))).
goal((member(X, [3, 2.5, 1 + 1, 3000000000, a, _]), mixed(X, 3, _))).
goal((member(X, [1.0e-300, 1.0e300, 1.0e-38, 5.0e38, -0.0, 1152921504606846976]), Y is X * 1, X == Y, f(X) = f(Y))).
goal(_ is 1.0e300 * 1.0e300). goal(_ is [7] + "a"). goal(_ is f(1, 2, 3)). goal(_ is msb(1000)). goal(_ is 7 ^ -2). goal(_ is -1 ^ -3). goal(_ is 0 ^ -1). goal(_ is [1, 2]). goal(_ is 9223372036854775807 - 1).

% Text
goal(atom_length(123, _)). goal(atom_length(a, b)). goal(atom_chars(_, [])). goal(atom_codes(_, _)). goal(atom_chars(1.5, _)).
goal(number_codes(_, "x")). goal(number_chars(_, [' ', '1'])). goal(number_chars(12, _)). goal(number_string(_, " 42")). goal(atom_number('-3', _)).
goal(atom_number('1e3', _)). goal(atom_number('+2', _)). goal(atom_string(42, _)). goal(string_to_atom("ab", _)). goal(string_codes(_, [104])).
goal(string_upper("é", _)). goal(string_lower('A', _)). goal(text_to_string([a, b], _)). goal(string_code(2, abc, _)). goal(char_code(_, _)).
goal(atom_concat(_, b, ab)). goal(atom_concat(a, _, ab)). goal(atom_concat(x, _, ab)). goal(atom_concat(_, a, _)). goal(atom_concat(1, 2, 12)). goal(string_concat(_, _, "ab")).
goal(sub_atom(héllo, _, _, _, _)). goal(sub_atom(aaa, _, _, _, aa)). goal(sub_atom(hello, 1, _, 1, _)). goal(sub_atom(hello, _, 2, 0, _)).
goal(sub_atom(hello, _, _, 3, _)). goal(sub_atom(hello, 9, _, _, _)). goal(sub_atom(_, _, _, _, a)). goal(sub_string("hello", 0, 2, _, _)).
goal(sub_atom('a text that is longer than thirty-two bytes', _, 3, 2, _)). goal(atomic_list_concat([a, _], _)). goal(atomic_list_concat([a, _], -, 'a-b')).
goal(split_string("a, b,,c", ",", " ", _)). goal(split_string("  a  b ", " ", " ", _)). goal(split_string("/a//b/", "/", "", _)). goal(split_string(" a b ", "", " ", _)).
goal((member(C, [a, 'B', '7', ' ', '_', '.']), member(T, [alpha, alnum, digit, space, white, punct, upper, lower, csym, digit(_), upper(_), lower(_)]), char_type(C, T))).
goal(code_type(0'7, digit(_))). goal(code_type(0'A, upper(_))).

% Solutions and higher order
goal(bagof(X, member(X-_, [1-A, 2-_, 3-A]), _)). goal(bagof(K, member(K-_-_, [a-1-2, b-1-1, c-1-2]), _)). goal(findall(X, colour(X), _, [end])).
goal(aggregate_all(max(V, K), size(K, V), _)). goal(aggregate_all(min(V, K), size(K, V), _)). goal(aggregate_all(min(V), nothing(V), _)).
goal(aggregate_all(bag(K), size(K, 1), _)). goal(aggregate_all(count, V, size(_, V), _)). goal(aggregate(count, K^size(K, _), _)). goal(aggregate(sum(V), size(_, V), _)).
goal(maplist([X, Y]>>(Y is X * 2), [1, 2], _)). goal(maplist({N}/[X]>>(X = N), [_, _])). goal(foldl([X, Y, A, B]>>(B is A + X * Y), [1, 2], [3, 4], 0, _)).
goal(call([X]>>size(X), b, _)). goal(convlist([X, Y]>>(integer(X), Y is X + 1), [1, a], _)). goal(partition(atom, [a, 1], _, _)).
goal(predsort([O, A, B]>>compare(O, B, A), [1, 3, 2, 3], _)). goal(call(lists:append, [a], [b], _)). goal(call(',', colour(_), !)). goal(apply(size, [a, _])).

% Grammar rules
greeting --> [hello], who, ( "!" -> [] ; [] ).
who --> [world] | [all], \+ [the].
items([X|Xs]) --> [X], { atom(X) }, !, items(Xs).
items([]) --> [].
:- table nested//1.
nested(s(N)) --> nested(N), [x].
nested(z) --> [].
goal(phrase(nested(_), [x, x])).
peek(X), [X] --> [X].
twice(G) --> G, call(G).
goal(phrase(greeting, _)). goal(phrase(greeting, [hello, all, the], _)). goal(phrase(items(_), [a, b, 1], _)). goal(phrase(peek(_), [a], _)).
goal(phrase(twice(who), _)). goal(phrase(([X], { X = a } ; [b]), _)). goal(phrase(_, [])). goal(phrase(who, a)). goal(phrase([], _)). goal(phrase(1, [])).

% The database
:- dynamic seen/1, pair/2.
pair(a, 1). pair(X, X). pair(b, N) :- between(2, 3, N).
goal((assertz(seen(1)), asserta(seen(0)), assert(seen(f(_))), seen(_))). goal((retract(pair(_, _)), findall(K, pair(K, _), _))).
goal((assertz(pair(c, 4)), pair(K, _), assertz(pair(K, new)))). goal(retract((pair(_, _) :- _))). goal((retractall(pair(b, _)), pair(_, _))).
goal((assertz((seen(X) :- colour(X), !)), assertz(seen(late)), seen(_))). goal((retractall(fresh(_)), \+ fresh(_))). goal(retract(unheard_of(_))).
goal((forall(between(1, 9, N), ( K is N mod 3, assertz(pair(k(K), N)) )), pair(k(1), _), retract(pair(_, 9)))).
goal(assertz(colour(pink))). goal(assertz(_)). goal(assertz((seen(1) :- 1))). goal((nb_setval(k, f(1)), nb_getval(k, _))). goal(nb_getval(unset, _)).
