% The distance between two sets of facts, from the labelled walks in their graphs. A vertex is an
% object, labelled with its places in the action and the facts that it alone is in. A point is a
% sorted list of Feature-Weight, and the distance is Euclidean.

point(Facts, Action, Point) :-
    findall(Link, (member(Fact, Facts), link(fact, Fact, Link) ; link(action, Action, Link)), Links),
    findall(Object-Label, vertex(Links, Object, Label), Vertices),
    list_to_assoc(Vertices, Labels),
    findall(From-(Label-To), edge(Links, From, Label, To), Edges),
    findall(([Label]-Object)-1, member(Object-Label, Vertices), Starts),
    walk_weights(Weights),
    walks(Weights, Starts, Labels, Edges, Walks),
    Weights = [First|_],
    findall(Feature-Weight,
            ( other_feature([Action|Facts], Links, Feature, Amount), Weight is Amount * sqrt(First) ),
            Others),
    append(Walks, Others, Features),
    add_up(Features, Point).

% A link's label is all of a fact but the names of its objects and the values of its fractions.
link(Kind, Fact, link(Kind, Name-Pattern, Objects)) :-
    Fact =.. [Name|Arguments],
    maplist(pattern, Arguments, Pattern),
    findall(Object, (member(Object, Arguments), pattern(Object, object)), Objects).

pattern(Argument, Pattern) :-
    named_constants(Named),
    (   integer(Argument) -> Pattern = Argument
    ;   float(Argument) -> Pattern = fraction
    ;   memberchk(Argument, Named) -> Pattern = named(Argument)
    ;   Pattern = object
    ).

vertex(Links, Object, Label) :-
    setof(Each, Kind^Own^Objects^(member(link(Kind, Own, Objects), Links), member(Each, Objects)), All),
    member(Object, All),
    findall(Kind-Own-Place,
            ( member(link(Kind, Own, Objects), Links),
              once((Kind == action ; Objects = [_])),
              nth0(Place, Objects, Object)
            ),
            Marks),
    msort(Marks, Label).

edge(Links, From, Kind-Label-I-J, To) :-
    member(link(Kind, Label, Objects), Links),
    nth0(I, Objects, From),
    nth0(J, Objects, To),
    ( directed(true) -> I < J ; I =\= J ).

% Walks with the same labels and end go on as one. Past the limit there are no longer walks.
walks([], _, _, _, []).
walks([Weight|Weights], Walks, Labels, Edges, Features) :-
    findall(walk(Path)-Scaled, (member((Path-_)-N, Walks), Scaled is N * sqrt(Weight)), Own),
    findall(([Label,Edge|Path]-To)-N,
            ( Weights \== [],
              member((Path-From)-N, Walks),
              member(From-(Edge-To), Edges),
              get_assoc(To, Labels, Label)
            ),
            Steps),
    length(Steps, Count),
    max_walks(Limit),
    ( Count > Limit -> Longer = [] ; add_up(Steps, Longer) ),
    walks(Weights, Longer, Labels, Edges, Rest),
    append(Own, Rest, Features).

other_feature(_, Links, alone(Kind, Label), 1) :-
    member(link(Kind, Label, []), Links).
other_feature(Facts, _, amount(Name/Arity, Place), Amount) :-
    member(Fact, Facts),
    compound(Fact),
    functor(Fact, Name, Arity),
    arg(Place, Fact, Number),
    number(Number),
    Amount is asinh(Number).

add_up(Pairs, Sums) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Key-Sum, (member(Key-Values, Groups), sum_list(Values, Sum)), Sums).

distance(First, Second, Distance) :-
    findall(Key-Negated, (member(Key-Value, Second), Negated is -Value), Opposite),
    append(First, Opposite, Both),
    add_up(Both, Differences),
    aggregate_all(sum(Each * Each), member(_-Each, Differences), Squared),
    Distance is sqrt(Squared).
