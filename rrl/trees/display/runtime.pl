% How the trees are used.

predict(Facts, Value) :-
    predict(Facts, example, Value).

predict(Facts, Action, Value) :-
    enter_state(Facts, State),
    tree_value(1, State, Action, Value).

best_actions(Facts, Actions, Best) :-
    enter_state(Facts, State),
    maplist(tree_value(1, State), Actions, Values),
    highest(Actions, Values, 1.0e-9, Best).

classify(Facts, Class) :-
    enter_state(Facts, State),
    findall(Fit, (root(Tree, example, _), tree_value(Tree, State, example, Fit)), Found),
    ( Found = [First] -> Second is 1 - First, Fits = [First, Second] ; Fits = Found ),
    classes(Classes),
    highest(Classes, Fits, 0, [Class|_]).

highest(Items, Values, Slack, Best) :-
    max_list(Values, Most),
    pairs_keys_values(Pairs, Items, Values),
    findall(Item, (member(Item-Value, Pairs), Value >= Most - Slack), Best).

enter_state(Facts, State) :-
    plain(Facts, Plain),
    list_to_set(Plain, State),
    abolish_all_tables,
    retractall(fact(_)),
    forall((background(Fact) ; member(Fact, State)), assertz(fact(Fact))).

tree_value(Tree, State, Given, Value) :-
    plain(Given, Action),
    once(root(Tree, Action, Root)),
    context(Context),
    descend(Root, Action, Context, Leaf),
    once(leaf(Leaf, Held)),
    ( number(Held) -> Value is float(Held) ; call(Held, Leaf, State, Action, Value) ).

descend(Node, Action, Context, Leaf) :-
    (   split(Node, Yes, No)
    ->  ( test(Node, Action, Context) -> Next = Yes ; Next = No ),
        descend(Next, Action, Context, Leaf)
    ;   Leaf = Node
    ).

% Answers count once, however many proofs they have.
add_up(Variables, Goal, Amount, Total) :-
    findall(Variables-Amount, Goal, Answers),
    sort(Answers, Distinct),
    aggregate_all(sum(Each), (member(_-Each, Distinct), number(Each)), Total).

% 1.0 and 1 are the same constant, and so are "red" and red.
plain(Term, Plain) :-
    (   float(Term), ( abs(Term) =< 1.0e-300 ; float_fractional_part(Term) =:= 0 )
    ->  Plain is integer(Term)
    ;   string(Term)
    ->  atom_string(Plain, Term)
    ;   compound(Term)
    ->  mapargs(plain, Term, Plain)
    ;   Plain = Term
    ).

% Arithmetic is on floats. It fails on anything but numbers, and where it has no finite result.
numeric(Operands, Goal) :-
    maplist(fits_a_float, Operands),
    Goal =.. [Relation, Left, Right],
    calculate(Right, Second),
    (   Relation == (is)
    ->  plain(Second, Left)
    ;   calculate(Left, First),
        call(Relation, First, Second)
    ).

% An integer that no float holds exactly is an identifier.
fits_a_float(Number) :-
    ( integer(Number) -> Number =:= integer(float(Number)) ; number(Number) ).

calculate(Expression, Value) :-
    (   number(Expression)
    ->  Value is float(Expression)
    ;   mapargs(calculate, Expression, Operation),
        catch(operate(Operation, Result), error(evaluation_error(_), _), fail),
        Value is float(Result)
    ).

operate(A // B, Value) :- !, Value is truncate(A / B).
operate(A mod B, Value) :- !,
    Value is rational(A) - rational(B) * floor(rational(A) rdiv rational(B)).
operate(Operation, Value) :- Value is Operation.
