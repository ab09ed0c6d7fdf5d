# Keep a network of computers running. Run it with: rrl run rddl.yaml
# It needs the extra `rddl`: pip install 'relational-rl[rddl]'
seeds: 2
episodes: 300
environment:
  type: rddl
  domain: SysAdmin_MDP_ippc2011    # a name in rddlrepository, or a file
  instances: [1, 2, 3]             # their numbers there, or files
agent: {type: policy}
evaluation:
  episodes: 20
  environment: {instances: [4, 5]}    # larger networks than it learns on
