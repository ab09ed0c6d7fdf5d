(define (problem p1) (:domain library)
  (:objects b1 - book s1 s2 s3 s4 - shelf)
  (:init (at s1) (on b1 s2))
  (:goal (and (on b1 s3))))

(define (problem p2) (:domain library)
  (:objects b1 - book s1 s2 s3 s4 s5 - shelf)
  (:init (at s1) (on b1 s1))
  (:goal (and (on b1 s3))))

(define (problem p3) (:domain library)
  (:objects b1 - book s1 s2 s3 s4 s5 s6 - shelf)
  (:init (at s1) (on b1 s1))
  (:goal (and (on b1 s4))))

(define (problem p4) (:domain library)
  (:objects b1 b2 - book s1 s2 s3 s4 - shelf)
  (:init (at s1) (on b1 s4) (on b2 s4))
  (:goal (and (on b1 s2) (on b2 s1))))

(define (problem p5) (:domain library)
  (:objects b1 b2 - book s1 s2 s3 s4 s5 - shelf)
  (:init (at s1) (on b1 s1) (on b2 s1))
  (:goal (and (on b1 s4) (on b2 s4))))

(define (problem p6) (:domain library)
  (:objects b1 b2 - book s1 s2 s3 s4 s5 s6 - shelf)
  (:init (at s1) (on b1 s4) (on b2 s1))
  (:goal (and (on b1 s5) (on b2 s4))))

(define (problem p7) (:domain library)
  (:objects b1 b2 b3 - book s1 s2 s3 s4 - shelf)
  (:init (at s1) (on b1 s3) (on b2 s2) (on b3 s1))
  (:goal (and (on b1 s4) (on b2 s3) (on b3 s2))))

(define (problem p8) (:domain library)
  (:objects b1 b2 b3 - book s1 s2 s3 s4 s5 - shelf)
  (:init (at s1) (on b1 s1) (on b2 s1) (on b3 s4))
  (:goal (and (on b1 s5) (on b2 s5) (on b3 s2))))

(define (problem p9) (:domain library)
  (:objects b1 b2 b3 - book s1 s2 s3 s4 s5 s6 - shelf)
  (:init (at s1) (on b1 s4) (on b2 s5) (on b3 s4))
  (:goal (and (on b1 s1) (on b2 s2) (on b3 s6))))

(define (problem p10) (:domain library)
  (:objects b1 b2 b3 b4 - book s1 s2 s3 s4 - shelf)
  (:init (at s1) (on b1 s2) (on b2 s2) (on b3 s2) (on b4 s3))
  (:goal (and (on b1 s4) (on b2 s3) (on b3 s4) (on b4 s1))))

(define (problem p11) (:domain library)
  (:objects b1 b2 b3 b4 - book s1 s2 s3 s4 s5 - shelf)
  (:init (at s1) (on b1 s4) (on b2 s2) (on b3 s1) (on b4 s5))
  (:goal (and (on b1 s1) (on b2 s3) (on b3 s3) (on b4 s4))))

(define (problem p12) (:domain library)
  (:objects b1 b2 b3 b4 - book s1 s2 s3 s4 s5 s6 - shelf)
  (:init (at s1) (on b1 s5) (on b2 s3) (on b3 s5) (on b4 s5))
  (:goal (and (on b1 s2) (on b2 s6) (on b3 s4) (on b4 s4))))
