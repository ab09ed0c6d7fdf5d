; A courier carries parcels between rooms, one at a time.
(define (domain courier)
  (:requirements :typing :negative-preconditions)
  (:types parcel room)
  (:predicates (courier-in ?r - room) (lies-in ?p - parcel ?r - room)
               (carrying ?p - parcel) (busy))

  (:action go
    :parameters (?from ?to - room)
    :precondition (and (courier-in ?from) (not (courier-in ?to)))
    :effect (and (courier-in ?to) (not (courier-in ?from))))

  (:action take
    :parameters (?p - parcel ?r - room)
    :precondition (and (courier-in ?r) (lies-in ?p ?r) (not (busy)))
    :effect (and (carrying ?p) (busy) (not (lies-in ?p ?r))))

  (:action leave
    :parameters (?p - parcel ?r - room)
    :precondition (and (courier-in ?r) (carrying ?p))
    :effect (and (lies-in ?p ?r) (not (busy)) (not (carrying ?p)))))
