; A librarian with a trolley returns books to their shelves.
(define (domain library)
  (:requirements :typing :negative-preconditions)
  (:types book shelf)
  (:predicates (at ?s - shelf) (on ?b - book ?s - shelf) (on-trolley ?b - book))

  (:action walk
    :parameters (?from ?to - shelf)
    :precondition (and (at ?from) (not (at ?to)))
    :effect (and (at ?to) (not (at ?from))))

  (:action collect
    :parameters (?b - book ?s - shelf)
    :precondition (and (at ?s) (on ?b ?s))
    :effect (and (on-trolley ?b) (not (on ?b ?s))))

  (:action shelve
    :parameters (?b - book ?s - shelf)
    :precondition (and (at ?s) (on-trolley ?b))
    :effect (and (on ?b ?s) (not (on-trolley ?b)))))
