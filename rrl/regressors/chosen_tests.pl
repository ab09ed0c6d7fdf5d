% Two examples are as far apart as the weights of the tests on which they differ.
% chosen(Number, Action, Context) is such a test. A stored example is given as its point.

:- dynamic chosen/3, weight/2.

point(_, '$point'(Kind, Held), '$point'(Kind, Held)) :- !.
point(_, Action, '$point'(Kind, Held)) :-
    kind(Action, Kind),
    context(Context),
    findall(Number, chosen(Number, Action, Context), Found),
    sort(Found, Held).

distance('$point'(Kind, One), '$point'(Kind, Other), Distance) :- !,
    ord_symdiff(One, Other, Differing),
    aggregate_all(sum(Weight), (member(Number, Differing), weight(Number, Weight)), Distance).
distance(_, _, Far) :-
    far(Far).
