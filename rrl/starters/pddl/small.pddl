(define (problem one) (:domain library)
  (:objects b1 - book s1 s2 s3 - shelf)
  (:init (at s1) (on b1 s1))
  (:goal (and (on b1 s3))))

(define (problem two) (:domain library)
  (:objects b1 b2 - book s1 s2 s3 s4 - shelf)
  (:init (at s1) (on b1 s3) (on b2 s4))
  (:goal (and (on b1 s1) (on b2 s2))))

(define (problem three) (:domain library)
  (:objects b1 b2 b3 - book s1 s2 s3 s4 - shelf)
  (:init (at s1) (on b1 s4) (on b2 s4) (on b3 s1))
  (:goal (and (on b1 s3) (on b2 s1) (on b3 s2))))

(define (problem four) (:domain library)
  (:objects b1 b2 b3 b4 - book s1 s2 s3 s4 s5 - shelf)
  (:init (at s1) (on b1 s1) (on b2 s4) (on b3 s4) (on b4 s2))
  (:goal (and (on b1 s4) (on b2 s1) (on b3 s3) (on b4 s1))))

(define (problem five) (:domain library)
  (:objects b1 b2 b3 b4 b5 - book s1 s2 s3 s4 s5 - shelf)
  (:init (at s1) (on b1 s3) (on b2 s1) (on b3 s5) (on b4 s4) (on b5 s4))
  (:goal (and (on b1 s1) (on b2 s5) (on b3 s1) (on b4 s2) (on b5 s1))))
