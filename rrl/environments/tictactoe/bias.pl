% Tic-tac-toe's bias: marks, lines, kinds of cell, and a shallow look-ahead.
% A state has mine/1, theirs/1 and empty/1 for the cells; corner/1, edge/1, centre/1 and on_line/2 never change.

action(play(C)).
type(play(cell)).

% Looking ahead from the move.
type(wins(cell)).
rmode(wins(+C)).
wins(C) :- empty(C), line(C,D,E), mine(D), mine(E).

type(blocks(cell)).
rmode(blocks(+C)).
blocks(C) :- empty(C), line(C,D,E), theirs(D), theirs(E).

type(lets_them_win(cell)).
rmode(lets_them_win(+C)).
lets_them_win(C) :- empty(C), \+ wins(C), blocks(D), D \= C.

type(threatens(cell)).
rmode(threatens(+C)).
threatens(C) :- threat(C,_).

type(forks(cell)).
rmode(forks(+C)).
forks(C) :- threat(C,D), threat(C,E), D \= E.

type(allows_fork(cell)).
rmode(allows_fork(+C)).
allows_fork(C) :- their_fork_after(C,D), \+ wins(C), \+ forced_elsewhere(C,D).

% After a move at C, the player could win at D.
threat(C,D) :- empty(C), line(C,D,E), empty(D), mine(E).
their_threat(C,D) :- empty(C), line(C,D,E), empty(D), theirs(E).

their_fork_after(C,D) :-
    their_threat(D,E), their_threat(D,F), E \= F, empty(C), C \= D, C \= E, C \= F.
forced_elsewhere(C,D) :- threat(C,E), empty(D), D \= E.

% The board.
type(corner(cell)).
type(edge(cell)).
type(centre(cell)).
rmode(corner(+C)).
rmode(edge(+C)).
rmode(centre(+C)).

type(mine(cell)).
type(theirs(cell)).
type(empty(cell)).
rmode(mine(+C)).
rmode(theirs(+C)).
rmode(empty(+C)).

type(line(cell,cell,cell)).
rmode(1: (line(+C,-D,-E), mine(D))).
rmode(1: (line(+C,-D,-E), theirs(D))).
rmode(1: (line(+C,-D,-E), empty(D), empty(E))).
:- table line/3.
line(C,D,E) :- on_line(C,L), on_line(D,L), C \= D, on_line(E,L), E \= C, E \= D.
