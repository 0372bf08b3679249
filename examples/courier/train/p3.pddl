(define (problem p3) (:domain courier)
  (:objects
    v1 v2 - van p1 p2 p3 - parcel t1 t2 t3 t4 t5 t6 - town)
  (:init
    (= (total-cost) 0) (road t2 t1) (road t1 t2) (road t3 t2) (road t2 t3) (road t4 t1) (road t1 t4)
    (road t5 t2) (road t2 t5) (road t6 t4) (road t4 t6) (parked v1 t2) (parked v2 t3) (lies p1 t2)
    (lies p2 t6) (lies p3 t3))
  (:goal (and
    (lies p1 t1) (lies p2 t3) (lies p3 t2)))
  (:metric minimize (total-cost)))
