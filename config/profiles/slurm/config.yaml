# Set the partitions and the account here, and nowhere else. Left out, they are your defaults.
# Threads, memory and run time are the rules' own.
default-resources:
  # slurm_account: my-account
  # slurm_partition: cpu
  mem_mb: 2000
  runtime: 30
set-resources:
  train: &gpu
    # slurm_partition: gpu
    # gpu_model: a100
    gpu: 1
  train_first_stage: *gpu
  encode: *gpu
  decode: *gpu
  decode_without_test: *gpu
  parse_shard: *gpu

executor: slurm
jobs: 32
local-cores: 1
latency-wait: 60
# sacct never sees a job finish on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

# A training that is cancelled, pre-empted or out of time goes on from its last epoch.
retries: 2
rerun-incomplete: true
keep-going: true
