parked_step(A,B) :- road(A,B).
todo(lies(A,B)), parked(C,D), lies(A,D), path(parked_step,D,B)
    => \+ full(C), do(collect(A,C,D)), parked(C,B).
todo(lies(A,_)), parked(B,C), path(parked_step,C,D), lies(A,D), \+ todo(lies(_,D))
    => \+ full(B), parked(B,D).
todo(lies(A,B)), aboard(A,C)
    => parked(C,B), do(deliver(A,C,B)).
todo(lies(A,B)), lies(A,C), D : van
    => \+ full(D), parked(D,C), do(collect(A,D,C)), parked(D,B), do(deliver(A,D,B)).
parked(A,B), parked(A,C), hop(parked_step,C,D,B), road(D,B)
    => parked(A,D), do(drive(A,D,B)).
\+ full(A), parked(A,B), path(parked_step,B,C), aboard(D,A), C : town
    => parked(A,C), do(deliver(D,A,C)).
