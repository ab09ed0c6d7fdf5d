# Learn rules from small planning problems. Run it with: rrl run pddl.yaml
# Then: rrl plan results/pddl/runs/policy/seed-0 pddl/large.pddl
seeds: 2
episodes: 200
environment:
  type: pddl
  domain: pddl/library.pddl
  problems: pddl/small.pddl    # a file, which may hold several problems, a folder or a glob
agent: {type: policy}
guidance: {}                   # with no `plans`, a search solves the training problems
evaluation:
  environment: {problems: pddl/large.pddl}
