#!/usr/bin/env bash
# Runs the demo in an empty folder with `--sdm conda`. Needs `make install`, and either conda or
# micromamba, with which it fetches a throw-away conda from conda-forge.
set -euo pipefail

epochs=${EPOCHS:-3}
bin=$(cd "$(dirname "$0")/../.venv/bin" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONDONTWRITEBYTECODE

export CONDA_PKGS_DIRS=$work/packages CONDA_CHANNEL_PRIORITY=strict CONDA_REGISTER_ENVS=false
if ! command -v conda >/dev/null; then
  micromamba create --quiet --yes --root-prefix "$work/mamba" --prefix "$work/conda" \
    --override-channels --channel conda-forge conda
  PATH=$work/conda/condabin:$PATH
fi

"$bin/amrpipe" run --cores 1 results/demo/full/scores.json --sdm conda --config epochs="$epochs" \
  2>&1 | tee run.log

grep -q "Activating conda environment" run.log
.snakemake/conda/*/bin/python -c 'import torch; print("torch", torch.__version__, torch.__file__)'
[ -s results/demo/full/scores.json ]
echo "check-conda: passed"
