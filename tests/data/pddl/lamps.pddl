; Uses every supported feature at once.
(define (domain Lamps)
  (:requirements :adl :derived-predicates :action-costs)
  (:types lamp fan - device device room - object)
  (:constants Hall - room)
  (:predicates (here ?r - room) (door ?a ?b - room) (in ?d - device ?r - room) (on ?d - device)
               (wire ?a ?b - device) (fed ?d - device) (length ?a ?b - room) (done))
  (:functions (total-cost) - number (far ?a ?b - room) - number)
  (:derived (fed ?d - device)
    (or (on ?d) (exists (?e - device) (and (wire ?e ?d) (fed ?e)))))
  (:action WALK
    :parameters (?a ?b - room)
    :precondition (and (here ?a) (not (= ?a ?b)) (or (door ?a ?b) (door ?b ?a) (length ?a ?b)))
    :effect (and (not (here ?a)) (here ?b) (increase (total-cost) (far ?a ?b))))
  (:action flip
    :parameters (?r - room)
    :precondition (and (here ?r) (exists (?l - lamp) (in ?l ?r)))
    :effect (and (increase (total-cost) 2)
                 (forall (?l - lamp) (and (when (and (in ?l ?r) (on ?l)) (not (on ?l)))
                                          (when (and (in ?l ?r) (not (on ?l))) (on ?l))))))
  (:action spin
    :parameters (?f - fan)
    :precondition (and (fed ?f) (forall (?r - room) (imply (in ?f ?r) (here ?r))))
    :effect (and (not (on ?f)) (on ?f) (increase (total-cost) 1)))
  (:action finish
    :parameters ()
    :precondition (and (here hall) (not (exists (?f - fan) (not (on ?f)))))
    :effect (and (done) (increase (total-cost) 1))))
