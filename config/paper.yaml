# The paper's runs: eight seeds of the full model and two of each ablation.
variants:
  full: {seeds: 8}
  pre-align: {seeds: 2}
  two-stage: {seeds: 2}
  two-stage-tune-align: {seeds: 2}
  no-sinkhorn: {seeds: 2}
  no-sinkhorn-reg: {seeds: 2}
  no-soft-loss: {seeds: 2}
  one-pass: {seeds: 2}
