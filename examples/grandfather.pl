% Background: who is whose parent.
father(john, mary).   father(john, sam).   father(sam, tom).
father(peter, alice). father(paul, bob).   father(bob, ted).
mother(mary, lisa).   mother(alice, kate). mother(rose, bob).

% Examples of the relation to learn.
pos(grandfather(john, lisa)).  pos(grandfather(john, tom)).
pos(grandfather(peter, kate)). pos(grandfather(paul, ted)).
neg(grandfather(john, mary)).  neg(grandfather(rose, ted)).
