% Constants and numeric bounds, with no bias. Each example carries its own facts.
pos((at_risk(P) :- weight(P, 92.0), smokes(P, daily))).
pos((at_risk(P) :- weight(P, 75.5), smokes(P, daily))).
pos((at_risk(P) :- weight(P, 81.2), smokes(P, daily))).
pos((at_risk(P) :- weight(P, 104.8), smokes(P, daily))).
neg((at_risk(P) :- weight(P, 65.5), smokes(P, daily))).
neg((at_risk(P) :- weight(P, 58.1), smokes(P, daily))).
neg((at_risk(P) :- weight(P, 95.0), smokes(P, never))).
neg((at_risk(P) :- weight(P, 79.9), smokes(P, never))).
neg((at_risk(P) :- weight(P, 60.3), smokes(P, never))).
