(define (problem p1) (:domain courier)
  (:objects
    v1 - van p1 - parcel t1 t2 t3 - town)
  (:init
    (= (total-cost) 0) (road t2 t1) (road t1 t2) (road t3 t2) (road t2 t3) (parked v1 t2) (lies p1 t1))
  (:goal (and
    (lies p1 t2)))
  (:metric minimize (total-cost)))
