% The distance between two moves in the blocks world (TRENDI paper, section 4.2): a penalty for each
% coincidence of roles that holds in one example only, plus the least total edit distance over the
% matchings of their stacks. A stack is the list of its blocks' roles.

point(Facts, move(X,Y), point(Coincidences, Stacks)) :-
    findall(Role-Block, role(Facts, X, Y, Role, Block), Roles),
    findall(Role-Other, coincidence(Roles, Role, Other), Found),
    sort(Found, Coincidences),
    findall(Stack, (member(on(Block,floor), Facts), stack(Facts, Roles, Block, Stack)), Unsorted),
    msort(Unsorted, Stacks).

role(_, X, _, moved, X).
role(_, _, Y, destination, Y).
role(Facts, _, _, a, A) :- memberchk(goal_a(A), Facts).
role(Facts, _, _, b, B) :- memberchk(goal_b(B), Facts).

coincidence(Roles, destination, floor) :-
    memberchk(destination-floor, Roles).
coincidence(Roles, Role, Other) :-
    member(Role, [moved, destination]),
    member(Other, [a, b]),
    memberchk(Role-Block, Roles),
    memberchk(Other-Block, Roles).

stack(Facts, Roles, Block, [Own|Above]) :-
    findall(Role, member(Role-Block, Roles), Own),
    ( memberchk(on(Next,Block), Facts) -> stack(Facts, Roles, Next, Above) ; Above = [] ).

distance(point(Own, First), point(Other, Second), Distance) :-
    ord_symdiff(Own, Other, Mismatches),
    length(Mismatches, Count),
    mismatch_penalty(Penalty),
    length(First, M),
    length(Second, N),
    ( M >= N -> matching(First, Second, Cost) ; matching(Second, First, Cost) ),
    Distance is Penalty * Count + Cost.

% Tries each partner for each stack, or none. The table has a row for each subset of the second list,
% which is the shorter; that is few, as most of many stacks are alike.
:- table matching/3.
matching([], Unmatched, Cost) :-
    append(Unmatched, Blocks),
    length(Blocks, Cost).
matching([Stack|Stacks], Others, Cost) :-
    aggregate_all(min(Own + Rest),
                  ( ( Partner = [], Left = Others ; select(Partner, Others, Left) ),
                    edit_distance(Stack, Partner, Own),
                    matching(Stacks, Left, Rest)
                  ),
                  Cost).

:- table edit_distance/3.
edit_distance([], Stack, Cost) :-
    length(Stack, Cost).
edit_distance([A|As], [], Cost) :-
    length([A|As], Cost).
edit_distance([A|As], [B|Bs], Cost) :-
    ( A == B -> Swap = 0 ; Swap = 1 ),
    edit_distance(As, Bs, Both),
    edit_distance(As, [B|Bs], Deleted),
    edit_distance([A|As], Bs, Inserted),
    Cost is min(Both + Swap, min(Deleted, Inserted) + 1).
