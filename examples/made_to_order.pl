% An omelette is cooked for each guest, with what they avoid left out. No example says so.
made_to_order(omelette).
false :- unsafe(_, Dish), made_to_order(Dish).
