classes([exposed,risky,safe]).

type(public(host)).
type(stores_data(host)).
type(linked(host,host)).

rmode(public(+-H)).
rmode(stores_data(+-H)).
rmode(linked(+H,-G)).
lookahead(public(H), stores_data(H)).
lookahead(linked(H,G), stores_data(G)).
