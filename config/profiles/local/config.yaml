# All cores of this machine. A run that was killed goes on where it stopped.
cores: all
rerun-incomplete: true
keep-going: true

# On a machine with a GPU, let one job use it at a time:
# resources: {gpu: 1}
set-resources:
  encode: &gpu {gpu: 1}
  train: *gpu
  train_first_stage: *gpu
  decode: *gpu
  decode_without_test: *gpu
  parse_shard: *gpu
