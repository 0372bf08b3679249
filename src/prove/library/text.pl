% The text predicates that can have several answers. An atom or a string says which the results are.
atom_concat(A, B, C) :- '$concatenation'(A, B, C, '').
string_concat(A, B, C) :- '$concatenation'(A, B, C, "").
'$concatenation'(A, B, C, Kind) :-
    (   nonvar(A), nonvar(B) -> '$concat'(A, B, C, Kind)
    ;   nonvar(B) -> '$sub_text'(C, N, _, 0, B, Kind), '$slice'(C, 0, N, A, Kind)
    ;   '$sub_text'(C, 0, N, M, A, Kind), '$slice'(C, N, M, B, Kind)
    ).

sub_atom(Whole, Before, Length, After, Part) :- '$sub_text'(Whole, Before, Length, After, Part, '').
sub_string(Whole, Before, Length, After, Part) :- '$sub_text'(Whole, Before, Length, After, Part, "").
'$sub_text'(Whole, B, L, A, Part, Kind) :-
    atom_length(Whole, N),
    ( nonvar(Part) -> atom_length(Part, L) ; true ),
    (   nonvar(B) -> between(0, N, B)
    ;   nonvar(L), nonvar(A) -> B is N - L - A, B >= 0
    ;   nonvar(Part) -> '$occurrences'(Whole, Part, Starts), member(B, Starts)
    ;   between(0, N, B)
    ),
    Most is N - B,
    ( var(L), nonvar(A) -> between(0, Most, A), L is Most - A ; between(0, Most, L), A is Most - L ),
    '$slice'(Whole, B, L, Part, Kind).
string_code(Index, Text, Code) :-
    Index > 0, Before is Index - 1, sub_atom(Text, Before, 1, _, Char), char_code(Char, Code).
