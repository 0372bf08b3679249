% Which dishes are unsafe for which guests? The data is invented, and has one slip for the tutorial to find.

contains(pesto, basil).  contains(pesto, pine_nuts).  contains(pesto, parmesan).
contains(satay, chicken).  contains(satay, peanuts).  contains(omelette, egg).
contains(omelette, butter).  contains(paella, rice).  contains(paella, prawns).
contains(risotto, rice).  contains(risotto, parmesan).  contains(chowder, clams).
contains(chowder, cream).  contains(dal, lentils).  contains(brownie, egg).  contains(brownie, walnuts).
contains(brownie, butter).  contains(praline, almond).  contains(salad, basil).
contains(salad, tomato).

allergen(pine_nuts, nuts).  allergen(peanuts, nuts).  allergen(walnuts, nuts).  allergen(almonds, nuts).
allergen(parmesan, dairy).  allergen(butter, dairy).  allergen(cream, dairy).  allergen(egg, eggs).
allergen(prawns, shellfish).  allergen(clams, shellfish).

avoids(ada, nuts).  avoids(ben, dairy).  avoids(cleo, shellfish).  avoids(dev, eggs).
avoids(dev, nuts).  avoids(eli, dairy).  avoids(eli, shellfish).  avoids(fay, nuts).  avoids(gus, eggs).

pos(unsafe(ada, brownie)).  pos(unsafe(ada, praline)).  pos(unsafe(ben, pesto)).
pos(unsafe(cleo, chowder)).  pos(unsafe(cleo, paella)).  pos(unsafe(dev, brownie)).
pos(unsafe(dev, satay)).  pos(unsafe(eli, paella)).  pos(unsafe(eli, risotto)).
pos(unsafe(fay, brownie)).  pos(unsafe(fay, pesto)).  pos(unsafe(fay, satay)).

neg(unsafe(ada, paella)).  neg(unsafe(ada, risotto)).  neg(unsafe(ada, salad)).  neg(unsafe(ben, dal)).
neg(unsafe(ben, paella)).  neg(unsafe(ben, satay)).  neg(unsafe(cleo, brownie)).
neg(unsafe(cleo, salad)).  neg(unsafe(cleo, satay)).  neg(unsafe(dev, chowder)).
neg(unsafe(dev, paella)).  neg(unsafe(dev, salad)).  neg(unsafe(eli, dal)).  neg(unsafe(eli, salad)).
neg(unsafe(fay, risotto)).  neg(unsafe(fay, salad)).  neg(unsafe(gus, dal)).  neg(unsafe(gus, paella)).
neg(unsafe(gus, pesto)).  neg(unsafe(gus, risotto)).  neg(unsafe(hana, chowder)).
neg(unsafe(hana, dal)).  neg(unsafe(hana, paella)).  neg(unsafe(hana, risotto)).
neg(unsafe(hana, salad)).
