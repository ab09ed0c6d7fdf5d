# What is known of claims that fail. The report shows a group only while one of its claims does.
# Numbers here come from side runs on the tuning seeds, with the setting that they name.
- claims: [rib-unstack, beats-tg, beats-longer-tg, stack-like-kbr]
  known: >
    These fail under equation 1 as printed alone. Guided traces hold good actions with low values, so a
    plain mean punishes an action for resembling them. Other exploration, δ and mismatch penalties did no
    better for TRENDI on on(A,B) (2 seeds each).
- claims: [beats-rib]
  known: >
    Under the main reading TRENDI is ahead, and significantly so at the 0.01 level, but not at the
    paper's 0.001.
- claims:
    [m-costs, m-grows, m4-costly, m4-times-vary, m4-shrinks, m4-trees-vary, m4-small-trees-slow,
     m4-slow-start, table-2, stored-examples, stores-more]
  known: >
    In the paper M governs how many examples are kept. Here it hardly does, as the table of stored
    examples shows: equal examples are stored once, and training meets few distinct ones (KBR keeps them
    all, and has about as many). So M×4 changes neither time nor trees much. Keeping equal examples does
    not explain the paper's figures either, since it fills the store at any M (2 seeds).
- claims: [size-slows, size-slows-low-m, early-lead]
  known: >
    Under the main reading and our default form, a single store already learns most of on(A,B) within
    100 episodes, so splitting sooner gains nothing.
- claims: [b-stops-growth, b-below-rib, b-one-best]
  known: >
    Our best splits cut the error by well over 5%, so b = 0.95 seldom binds. Growth does stop at a lower b:
    7 leaves at 0.8 and 2.5 at 0.7 (default form, 2 seeds). The score then stays above 0.9. The paper's
    candidate tests and stores may have given smaller gains.
- claims: [faster-than-rib, kbr-slow]
  known: >
    The order of the times is the paper's, but some gaps are small. Our search under the default form skips
    far examples, and our KBR counts walks once for each example and extends a Cholesky factor, so a large
    store costs little beside playing the episodes.
- claims: [tg-leaves]
  known: >
    The F-test is not the cause: at a level of 0.05 the tree still has 14 leaves (3 seeds). The sample size
    is the limit, and our episodes, which end after the fewest steps, give few examples. Longer episodes or
    runs would give more splits, and the paper states neither length.
- claims: [kbr-close, on-ab-hardest, stack-beats-parents]
  known: >
    The paper only cites KBR. Ours is tuned on on(A,B), where it is the best regressor and does about as
    well as on stack. RIB already does well on stack, except under equation 1, and TG's scores there vary
    too widely for a lead to be significant.
- claims: [tree-larger]
  known: >
    The paper gives no criteria for its operators. Ours revise only a subtree that predicts badly and prune
    readily, so TgR stays near the smallest tree for each concept, while TG only grows.
- claims: [larger-changes-longer]
  known: >
    Our TgR has recovered by the first test, 500 examples after a change. With a test every 100 examples and
    stages of 2,000, the claimed order shows: the three changes take 300, 400 and 500 examples (10 seeds).
- claims: [blocks-transfer-tgr, blocks-transfer-tg]
  known: >
    In large worlds rewards are rare, so under plain Q-learning a tree's values sink together and it loses
    what the easier tasks taught. Boltzmann exploration, bootstrapping at the step limit and earlier splits
    did not mend that (4 to 6 seeds each). Replay does. The paper does not describe its exploration or its
    updates.
- claims: [blocks-scratch, blocks-tg-hampered, game-scratch, game-tgr-adapts]
  known: >
    On Q-values, TgR ends above TG after the changes of goal under plain Q-learning, but within noise,
    and from scratch it is behind. The tests that rank a state's actions explain little of the variance of
    Q-values, so statistics that fade quickly let TgR prune them. A memory that grows while nothing changes
    lessens that. About twenty settings of the operators left transfer under 0.7 (8 seeds each). The paper
    does not give its criteria, and TG adapts by splitting further.
- claims: [game-transfer]
  known: >
    Replay makes the rare draws count, so with it the agent learns the second player's task from scratch.
    That leaves practice little to add. The claim holds under plain Q-learning.
- claims: [tgr-wins, tg-wins]
  known: >
    Over the whole game tree, no policy wins more than 7/15 of its games against the player that the paper
    describes, when that player starts. The paper may have counted draws too, or had another opponent.
