# The workflow's config. A --configfile is merged over it, key by key.
#
# Any setting (amrpipe/config/settings.py) can stand in a corpus or a variant. Later wins: the
# defaults, the corpus, the variant, then the four flat keys below.

annotator: null # lite or stanza
vectors: null # none, glove, a GloVe-format file, or a Hugging Face model id or folder
epochs: null
seeds: null # how many

# LDC releases are looked for here, and public files are downloaded to it.
data_dir: data

# auto (CUDA if there is one), cpu, cuda or cuda:N.
device: auto

# An MLflow tracking URI, or off. null means $MLFLOW_TRACKING_URI, or else results/mlflow.db.
tracking_uri: null

# Files with a sentence a line, by name: `news: news.txt` gives the target
# results/<corpus>/<variant>/parsed/news.amr. Each shard is parsed by a job of its own.
texts: {}
lines_per_shard: 5000

# Besides settings, an entry takes `path` (of an LDC archive or folder), and `train`, `dev` and
# `test`, each a file, a corpus's name or a list of them:
#   mine: {train: [r3, a.txt], dev: d.txt, test: t.txt}
corpora:
  r1: &paper
    annotator: stanza
    vectors: glove
    # The paper's sizes and settings, with the rate and epochs of its 2018 code.
    word_lists: true
    rules: [names, roles, entities, templates]
    min_count: 10
    lemma_size: 200
    pos_size: 32
    ner_size: 16
    category_size: 32
    concept_size: 256
    aligner_size: 256
    node_size: 100
    root_size: 256
    relation_size: 256
    relation_layers: 2
    biaffine_size: 200
    epochs: 30
    patience: 30 # no early stop
    batch_size: 64
    learning_rate: 0.001
    rate_decay: false
    adam_beta2: 0.9
    weight_decay: 0.00001
    max_gradient_norm: 10
    dropout: 0.2
    vector_dropout: 0
    id_dropout: 0.1
    sinkhorn_steps: 10
    temperature: 1
    prior_temperature: 5
    kl: floor
    kl_weight: 1
    overlap_weight: 10
  r2: *paper
  r3: *paper
  lpp:
    encoder_layers: 6 # as good on dev as all twelve, and twice as fast
    epochs: 14
    batch_size: 16
  bio: {}
  open: {}
  demo:
    vectors: none
    word_lists: false
    epochs: 20
    batch_size: 16

variants:
  # The paper's model, and its ablations.
  full: {}
  pre-align:
    alignment: fixed
  two-stage:
    schedule: two-stage
  two-stage-tune-align:
    schedule: two-stage-tune-align
  no-sinkhorn:
    sinkhorn: false
  no-sinkhorn-reg:
    overlap_weight: 0
  no-soft-loss:
    soft_loss: false
  one-pass:
    relation_passes: one

  # Beyond the paper: see docs/results.md.
  best:
    encoder_layers: 8
    attention: true
    corpus_marker: true
    locality: 2
    relation_passes: one
    relation_layers: 1
    relation_size: 128
    pair_features: true
    node_context: true
    proper_names: true
    ensemble: 5
    node_threshold: 0.4
    epochs: 14
    batch_size: 12
    learning_rate: 0.004
  fast:
    vectors: sentence-transformers/all-MiniLM-L6-v2
    encoder_layers: 2
    vector_scale: 0.5
    vector_dropout: 0.25
    locality: 2
    concept_size: 96
    aligner_size: 32
    root_size: 16
    relation_passes: one
    relation_size: 96
    relation_layers: 1
    biaffine_size: 48
    pair_features: true
    node_context: true
    proper_names: true
    epochs: 20
    learning_rate: 0.004
