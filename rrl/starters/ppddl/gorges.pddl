; A walker crosses bridges from ledge to ledge. A frail bridge breaks one time in three, and that
; is the end of the walk. Bracing makes it safe, but does not always work.
(define (domain gorges)
  (:requirements :typing :negative-preconditions :conditional-effects :probabilistic-effects)
  (:types ledge)
  (:predicates (at ?l - ledge) (bridge ?from ?to - ledge) (frail ?from ?to - ledge))

  (:action cross
    :parameters (?from ?to - ledge)
    :precondition (and (at ?from) (bridge ?from ?to))
    :effect (and (not (at ?from))
                 (when (not (frail ?from ?to)) (at ?to))
                 (when (frail ?from ?to) (probabilistic 2/3 (at ?to)))))

  (:action brace
    :parameters (?from ?to - ledge)
    :precondition (and (at ?from) (bridge ?from ?to))
    :effect (probabilistic 0.75 (not (frail ?from ?to)))))
