; Vans carry parcels between towns, one at a time.
(define (domain courier)
  (:requirements :typing :negative-preconditions :action-costs)
  (:types van parcel town)
  (:predicates
    (road ?from ?to - town)
    (parked ?v - van ?t - town)
    (lies ?p - parcel ?t - town)
    (aboard ?p - parcel ?v - van)
    (full ?v - van))
  (:functions (total-cost) - number)
  (:action drive
    :parameters (?v - van ?from ?to - town)
    :precondition (and (parked ?v ?from) (road ?from ?to))
    :effect (and (not (parked ?v ?from)) (parked ?v ?to) (increase (total-cost) 3)))
  (:action collect
    :parameters (?p - parcel ?v - van ?t - town)
    :precondition (and (parked ?v ?t) (lies ?p ?t) (not (full ?v)))
    :effect (and (not (lies ?p ?t)) (aboard ?p ?v) (full ?v) (increase (total-cost) 1)))
  (:action deliver
    :parameters (?p - parcel ?v - van ?t - town)
    :precondition (and (parked ?v ?t) (aboard ?p ?v))
    :effect (and (not (aboard ?p ?v)) (not (full ?v)) (lies ?p ?t) (increase (total-cost) 1))))
