(define (problem p2) (:domain courier)
  (:objects
    v1 - van p1 p2 - parcel t1 t2 t3 t4 t5 - town)
  (:init
    (= (total-cost) 0) (road t2 t1) (road t1 t2) (road t3 t1) (road t1 t3) (road t4 t1) (road t1 t4)
    (road t5 t2) (road t2 t5) (parked v1 t5) (lies p1 t4) (lies p2 t1))
  (:goal (and
    (lies p1 t3) (lies p2 t2)))
  (:metric minimize (total-cost)))
