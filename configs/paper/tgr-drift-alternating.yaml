# TgR paper, figure 2: two concepts in turn, ABABAB, and then B for as long again.
seeds: 10
data: {type: bongard}
schedule:
  - {examples: 2000, data: &a {concept: "triangle(X), in(X,Y), circle(Y)"}}
  - {examples: 5000, data: &b {concept: "circle(X), in(X,Y), triangle(Y)"}}
  - {examples: 5000, data: *a}
  - {examples: 5000, data: *b}
  - {examples: 5000, data: *a}
  - {examples: 10000, data: *b}
evaluation: {every: 500, examples: 500}
variants:
  TG: {regressor: tg}
  TgR: {regressor: tgr}
