(define (problem p4) (:domain courier)
  (:objects
    v1 v2 - van p1 p2 p3 p4 p5 - parcel t1 t2 t3 t4 t5 t6 t7 - town)
  (:init
    (= (total-cost) 0) (road t2 t1) (road t1 t2) (road t3 t2) (road t2 t3) (road t4 t1) (road t1 t4)
    (road t5 t4) (road t4 t5) (road t6 t4) (road t4 t6) (road t7 t6) (road t6 t7) (parked v1 t7)
    (parked v2 t3) (lies p1 t4) (lies p2 t2) (lies p3 t2) (lies p4 t3) (lies p5 t7))
  (:goal (and
    (lies p1 t5) (lies p2 t7) (lies p3 t4) (lies p4 t1) (lies p5 t5)))
  (:metric minimize (total-cost)))
