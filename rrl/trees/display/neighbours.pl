% A leaf predicts from its examples: stored(Leaf, Value, Count, Action, Facts, Shared). Count is
% the number of targets behind Value, and Shared numbers the further facts that many have in common.

:- dynamic stored/6, shared_facts/2, known_points/2.

neighbours(Leaf, State, Action, Value) :-
    once(point(State, Action, Point)),
    stored_points(Leaf, Stored),
    findall(D-Q, (member(Other-Q, Stored), once(distance(Point, Other, D))), Pairs),
    prediction(Form),
    ( Pairs == [] -> Value = 0.0 ; combine(Form, Pairs, Value) ).

stored_points(Leaf, Stored) :-
    known_points(Leaf, Stored), !.
stored_points(Leaf, Stored) :-
    findall(Point-(Q/N),
            ( stored(Leaf, Q, N, Action, Own, Shared),
              shared_facts(Shared, Common),
              append(Own, Common, Facts),
              once(point(Facts, Action, Point))
            ),
            Stored),
    assertz(known_points(Leaf, Stored)).

combine(envelope, Pairs, Value) :-
    max_variance(M),
    aggregate_all(max(float(Q - M * D)), member(D-(Q/_), Pairs), Value).
combine(discounted, Pairs, Value) :-
    max_variance(M),
    weighted_mean(Pairs, M, Value).
combine(mean, Pairs, Value) :-
    weighted_mean(Pairs, 0, Value).

weighted_mean(Pairs, Slope, Value) :-
    nearest(Pairs, Near),
    delta(Delta),
    aggregate_all(r(sum((Q - Slope * D) / (D + Delta / N)), sum(1 / (D + Delta / N))),
                  member(D-(Q/N), Near), r(Total, Weights)),
    Value is float(Total / Weights).

% The nearest few, and their ties.
nearest(Pairs, Near) :-
    neighbours(Count),
    keysort(Pairs, Sorted),
    (   Count \== all, nth1(Count, Sorted, Reach-_)
    ->  tolerance(Tolerance),
        findall(D-Q, (member(D-Q, Pairs), D =< Reach + Tolerance), Near)
    ;   Near = Pairs
    ).
