# TgR paper, figure 3: ever larger changes. The text gives no length for the last stage.
seeds: 10
data: {type: bongard}
schedule:
  - {examples: 5000, data: {concept: "triangle(X), in(X,Y), circle(Y)"}}
  - {examples: 5000, data: {concept: "circle(X), in(X,Y), triangle(Y)"}}
  - {examples: 10000, data: {concept: "circle(X), in(X,Y), circle(Y)"}}
  - {examples: 10000, data: {concept: "triangle(X), in(X,Y), triangle(Y)"}}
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
