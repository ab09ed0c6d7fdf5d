(define (domain blocksworld)
  (:requirements :strips :typing)
  (:types block)
  (:predicates (on ?x - block ?y - block) (on-table ?x - block) (clear ?x - block)
               (holding ?x - block) (arm-empty))
  (:action lift
    :parameters (?x - block)
    :precondition (and (arm-empty) (clear ?x) (on-table ?x))
    :effect (and (holding ?x) (not (arm-empty)) (not (clear ?x)) (not (on-table ?x))))
  (:action lift-off
    :parameters (?x - block ?y - block)
    :precondition (and (arm-empty) (clear ?x) (on ?x ?y))
    :effect (and (holding ?x) (clear ?y) (not (arm-empty)) (not (clear ?x)) (not (on ?x ?y))))
  (:action lower
    :parameters (?x - block)
    :precondition (and (holding ?x))
    :effect (and (arm-empty) (clear ?x) (on-table ?x) (not (holding ?x))))
  (:action lower-onto
    :parameters (?x - block ?y - block)
    :precondition (and (holding ?x) (clear ?y))
    :effect (and (arm-empty) (clear ?x) (on ?x ?y) (not (holding ?x)) (not (clear ?y))))
)
