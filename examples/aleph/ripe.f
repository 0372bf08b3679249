ripe(f1).
ripe(f2).
ripe(f3).
