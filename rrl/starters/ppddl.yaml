# Cross a row of gorges, where frail bridges may break. Run it with: rrl run ppddl.yaml
seeds: 2
episodes: 200
environment:
  type: pddl
  domain: ppddl/gorges.pddl
  problems: ppddl/short.pddl    # a file may hold several problems
agent: {type: policy}
guidance: {}                    # solves the training problems, to show safe ways through them
evaluation:
  episodes: 30
  environment: {problems: ppddl/long.pddl}
