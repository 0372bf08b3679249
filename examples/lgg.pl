% Two families. `hornwood lgg examples/lgg.pl` prints what they have in common.
grandfather(john, lisa) :- father(john, mary), mother(mary, lisa), father(john, sam).
grandfather(peter, ann) :- father(peter, alice), mother(alice, ann), rich(peter).
