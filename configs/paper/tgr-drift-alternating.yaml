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
  TG: {regressor: {type: tg, min_samples: 100, significance: 0.001}}
  TgR:
    regressor:
      type: tgr
      min_samples: 30
      significance: 0.001
      fading: 0.99
      max_window: 0
      unexplained: 0.5
      keep_margin: 1.0
