% Making a text of N numbers, and parsing it with a grammar.
sum(N) --> natural(A), more(A, N).
more(A, N) --> "+", !, natural(B), { C is A + B }, more(C, N).
more(N, N) --> [].
natural(N) --> digit(D), digits(Ds), { number_codes(N, [D|Ds]) }.
digits([D|Ds]) --> digit(D), !, digits(Ds).
digits([]) --> [].
digit(D) --> [D], { code_type(D, digit) }.
run(N) :-
    numlist(1, N, Xs), atomic_list_concat(Xs, +, Text), atom_codes(Text, Codes), phrase(sum(Sum), Codes),
    sum_list(Xs, Sum), aggregate_all(count, sub_atom(Text, _, 1, _, +), _),
    forall(member(X, Xs), ( atom_concat(n, X, Name), atom_length(Name, _), sub_atom(Name, 1, _, 0, _) )).
