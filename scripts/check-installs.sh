#!/usr/bin/env bash
# Installs a wheel of this checkout, and then its last commit by a git+file:// URL, each in a new
# virtual environment elsewhere. Each must run the demo and parse with a copy of its model.
set -euo pipefail

python=${PYTHON:-python3}
torch=${TORCH:-torch==2.13.0}
epochs=${EPOCHS:-3}
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

check() (
  requirement=$1
  mkdir "$work/with space"
  cd "$work/with space"
  "$python" -m venv venv
  venv/bin/python -m pip install --quiet --no-compile "$torch" "$requirement"
  venv/bin/python -m pip check

  venv/bin/amrpipe init
  venv/bin/amrpipe run results/demo/full/scores.json results/demo/pre-align/scores.json \
    --profile config/profiles/local --config epochs="$epochs" --quiet rules
  venv/bin/amrpipe draw results/demo/full/seed-1/dev.amr -o dev.html
  mv results/demo/full/seed-1/model model
  rm -r results
  echo "The boy must not go." | venv/bin/amrpipe parse --model model | tee parsed.amr
  venv/bin/python -c 'import penman; assert len(penman.load("parsed.amr")) == 1'

  rm -rf "$work/with space"
  echo "check-installs: passed for $requirement"
)

"$python" -m pip wheel --quiet --no-deps --wheel-dir "$work" "$checkout"
check "$work"/amrpipe-*.whl
check "git+file://$checkout"
