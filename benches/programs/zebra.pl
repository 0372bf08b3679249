% The zebra puzzle, searched in full N times.
right_of(A, B, [B,A|_]).
right_of(A, B, [_|Hs]) :- right_of(A, B, Hs).
beside(A, B, Hs) :- right_of(A, B, Hs) ; right_of(B, A, Hs).
owner(Who) :-
    Hs = [h(_,norwegian,_,_,_), _, h(_,_,_,milk,_), _, _],
    member(h(red,english,_,_,_), Hs), member(h(_,spanish,dog,_,_), Hs), member(h(green,_,_,coffee,_), Hs),
    member(h(_,ukrainian,_,tea,_), Hs), right_of(h(green,_,_,_,_), h(ivory,_,_,_,_), Hs),
    member(h(_,_,snails,_,chess), Hs), member(h(yellow,_,_,_,golf), Hs),
    beside(h(_,_,_,_,darts), h(_,_,fox,_,_), Hs), beside(h(_,_,_,_,golf), h(_,_,horse,_,_), Hs),
    member(h(_,_,_,juice,polo), Hs), member(h(_,japanese,_,_,judo), Hs),
    beside(h(_,norwegian,_,_,_), h(blue,_,_,_,_), Hs), member(h(_,Who,zebra,_,_), Hs).
run(N) :- forall(between(1, N, _), findall(Who, owner(Who), [japanese])).
