% The blocks world's bias (TRENDI paper, section 4.1).
% A state has the facts on/2, clear/1 and blocks/1, and goal_a/1 and goal_b/1 if its goal names blocks.

action(move(X,Y)).
root(goal_a(A)).
root(goal_b(B)).
root(blocks(N)).

type(move(block,block)).
type(goal_a(block)).
type(goal_b(block)).
type(blocks(number)).

type(equal(block,block)).
rmode(equal(+X,+Y)).
rmode(equal(+X,floor)).
equal(X,X).

type(clear(block)).
rmode(clear(+X)).

type(on(block,block)).
rmode(on(+X,+Y)).
rmode(on(+X,floor)).
rmode(1: on(+X,-Y)).
rmode(1: on(-X,+Y)).

type(above(block,block)).
rmode(above(+X,+Y)).
above(X,Y) :- on(X,Y), Y \= floor.
above(X,Z) :- on(X,Y), above(Y,Z).

height(floor,0).
height(X,H) :- on(X,Y), height(Y,G), H is G + 1.

% The paper's compheight: a block's height against another's, or against a constant.
type(higher(block,block)).
rmode(higher(+X,+Y)).
rmode(1: higher(-X,+Y)).
higher(X,Y) :- height(X,H), height(Y,G), H > G.

type(height_over(block,constant)).
rmode(height_over(+X,#[0,1,2,3,4,5,6,7,8,9,10])).
height_over(X,K) :- height(X,H), H > K.

% The paper's compdiff: the difference between a block's height and another number (a height, or the
% number of blocks), against a constant or against a block's height.
type(higher_by(block,block,constant)).
rmode(higher_by(+X,+Y,#[2,3,4])).
higher_by(X,Y,K) :- height(X,H), height(Y,G), H - G >= K.

type(height_within(block,constant,number)).
rmode(height_within(+X,#[0,1,2],+N)).
height_within(X,K,N) :- height(X,H), N - H =< K.

type(height_within_height(block,block,number)).
rmode(height_within_height(+X,+Y,+N)).
height_within_height(X,Y,N) :- height(X,H), height(Y,G), N - H =< G.

type(higher_by_height(block,block,block)).
rmode(higher_by_height(+X,+Y,+Z)).
higher_by_height(X,Y,Z) :- height(X,H), height(Y,G), height(Z,K), H - G >= K.
