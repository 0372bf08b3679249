; The blocks world with no hand.
(define (domain towers)
  (:requirements :equality :negative-preconditions)
  (:predicates (on ?x ?y) (grounded ?x) (top ?x))
  (:action shift
    :parameters (?x ?from ?to)
    :precondition (and (on ?x ?from) (top ?x) (top ?to) (not (= ?x ?to)))
    :effect (and (not (on ?x ?from)) (not (top ?to)) (on ?x ?to) (top ?from)))
  (:action lower
    :parameters (?x ?from)
    :precondition (and (on ?x ?from) (top ?x))
    :effect (and (not (on ?x ?from)) (grounded ?x) (top ?from)))
  (:action raise
    :parameters (?x ?to)
    :precondition (and (grounded ?x) (top ?x) (top ?to) (not (= ?x ?to)))
    :effect (and (not (grounded ?x)) (not (top ?to)) (on ?x ?to))))
