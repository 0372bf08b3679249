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
string_code(Index, Text, Code) :- Index > 0, Before is Index - 1, sub_atom(Text, Before, 1, _, Char), char_code(Char, Code).

char_type(X, Type) :- '$char_type'(X, char, Type).
code_type(X, Type) :- '$char_type'(X, code, Type).
'$char_type'(X, Form, Type) :-
    ( integer(X) -> Code = X ; char_code(X, Code) ), char_code(Char, Code),
    (   var(Type) -> '$expected'(char_type, Type)
    ;   Type = digit(Weight) -> '$char_class'(Code, digit), Weight is Code - 0'0
    ;   Type = upper(Lower) -> '$char_class'(Code, upper), downcase_atom(Char, Other), '$character'(Form, Other, Lower)
    ;   Type = lower(Upper) -> '$char_class'(Code, lower), upcase_atom(Char, Other), '$character'(Form, Other, Upper)
    ;   '$char_class'(Code, Type)
    ).
'$character'(Form, Char, X) :- ( ( integer(X) ; var(X), Form == code ) -> char_code(Char, X) ; X = Char ).
