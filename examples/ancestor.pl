% Recursion, from positive examples alone.
parent(ann, bob).  parent(bob, cy).  parent(cy, di).  parent(di, eve).
parent(ann, fay).  parent(fay, gus). parent(hal, ivy). parent(ivy, jo).

pos(ancestor(ann, bob)).  pos(ancestor(ann, eve)).  pos(ancestor(bob, eve)).
pos(ancestor(hal, jo)).   pos(ancestor(fay, gus)).  pos(ancestor(ann, di)).
