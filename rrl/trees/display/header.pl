% A model learned by rrl, as a program for SWI-Prolog. Facts is a list such as [on(a,b), clear(a)].
%
%   predict(+Facts, +Action, -Value)       the value of an action in a state
%   best_actions(+Facts, +Actions, -Best)  those of the actions with the highest value
%   predict(+Facts, -Value)                the value of an example, which has no action
%   classify(+Facts, -Class)               the class of an example
%
% split(Node, Yes, No) and test(Node, Action, Context) make a node. A test repeats those above it
% that bear on it. fact/1 holds the facts of the state, and rule_p is the background predicate p.

:- encoding(utf8).
:- style_check([-singleton, -no_effect, -discontiguous]).
:- dynamic fact/1, background/1, split/3, test/3.
