parked_step(A,B) :- road(A,B).
todo(lies(A,B)), aboard(A,C)
    => parked(C,B), do(deliver(A,C,B)).
todo(lies(A,B)), parked(C,D), lies(A,D), path(parked_step,D,B)
    => \+ full(C), do(collect(A,C,D)), parked(C,B), do(deliver(A,C,B)).
todo(lies(A,B)), parked(C,D), path(parked_step,D,E), lies(A,E), \+ (road(F,B), lies(_,F))
    => \+ full(C), parked(C,E).
todo(lies(A,_)), parked(B,C), path(parked_step,C,D), lies(A,D)
    => \+ full(B), parked(B,D).
parked(A,B), parked(A,C), hop(parked_step,C,D,B), road(D,B)
    => parked(A,D), do(drive(A,D,B)).
\+ full(A), parked(A,B), path(parked_step,B,C), aboard(D,A), C : town
    => parked(A,C), do(deliver(D,A,C)).
