enable_recursion.

head_pred(final,2).  type(final,(list,item)).  direction(final,(in,out)).
body_pred(head,2).   type(head,(list,item)).   direction(head,(in,out)).
body_pred(tail,2).   type(tail,(list,list)).   direction(tail,(in,out)).
body_pred(empty,1).  type(empty,(list,)).      direction(empty,(in,)).
