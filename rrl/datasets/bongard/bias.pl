% The bias for Bongard scenes. in(X,Y) says that X lies directly inside Y.

type(circle(object)).
type(triangle(object)).
type(in(object,object)).

rmode(circle(+-X)).
rmode(triangle(+-X)).
rmode(in(+-X,+-Y)).
