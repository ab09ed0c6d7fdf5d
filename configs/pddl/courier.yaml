# Learns from eight small problems a policy that also solves large.pddl.
seeds: 2
episodes: 200
environment:
  type: pddl
  domain: domain.pddl
  problems: training/*.pddl
agent: {type: policy}
guidance: {}    # with no `plans`, a search solves the small problems
