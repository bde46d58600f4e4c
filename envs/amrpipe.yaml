# What the rules run in under `--sdm conda`: the package's dependencies, less Snakemake itself.
# The package is not listed, since the jobs borrow the copy that started them (rules/common.smk).
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - filelock>=3.13
      - huggingface-hub>=0.30
      - jinja2>=3.1
      - lemminflect>=0.2.3
      - llvmlite>=0.44
      - markupsafe>=2.1
      - matplotlib>=3.8
      - mlflow>=3.1
      - nltk>=3.9
      - numba>=0.61
      - numpy>=1.26
      - pandas>=2.2
      - penman>=1.3
      - platformdirs>=4
      - pyarrow>=16
      - pydantic>=2.10
      - pygraphviz>=2.0
      - pyyaml>=6
      - rapidfuzz>=3.6
      - requests>=2.32
      - safetensors>=0.4
      - scipy>=1.11
      - simplemma>=1.1
      - smatch>=1.0.4
      - sqlalchemy>=2
      - stanza>=1.10
      - textblob>=0.20,<0.21
      - torch==2.13.0
      - tqdm>=4.66
      - transformers>=4.48
      - typer>=0.19
