"""The figures of Lyu and Titov (2018), "AMR Parsing as Graph Prediction with Latent Alignment"."""

SMATCH = "smatch_hill_climbed"  # published figures come from the hill-climbing search
METRICS = {
    SMATCH: "Smatch",
    "unlabeled": "Unlabeled",
    "no_wsd": "No WSD",
    "reentrancies": "Re-entrancies",
    "concepts": "Concepts",
    "named_entities": "Named entities",
    "wikification": "Wikification",
    "negations": "Negations",
    "srl": "SRL",
}
CORPORA = {"r1": "LDC2015E86", "r2": "LDC2016E25"}
FULL = "full"
SCHEDULES = ("two-stage", "two-stage-tune-align")
RELAXATIONS = ("no-sinkhorn", "no-sinkhorn-reg", "no-soft-loss")
ABLATIONS = ("pre-align", *SCHEDULES, *RELAXATIONS, "one-pass")

# Footnote 6 gives only this difference.
ONE_PASS_DIFFERENCE = -1.4

# Table 1 quotes the parsers' own papers, so its CAMR is not the one that Table 2 scored.
OTHER_PARSERS = {
    "JAMR": ("r1", 67.0),
    "AMREager": ("r1", 64.0),
    "CAMR": ("r1", 66.5),
    "Seq2seq+20M": ("r1", 62.1),
    "Mul-BiLSTM": ("r1", 70.7),
    "Neural-Pointer": ("r2", 61.9),
    "ChSeq": ("r2", 64.0),
    "ChSeq+100K": ("r2", 71.0),
}


def _all_metrics(*figures: float) -> dict[str, float]:
    return dict(zip(METRICS, figures, strict=True))


OTHER_SUB_SCORES = {
    ("r1", "AMREager"): _all_metrics(64.0, 69, 65, 41, 83, 83, 64, 48, 56),
    ("r1", "CAMR"): _all_metrics(63, 69, 64, 41, 80, 75, 0, 18, 60),
    ("r1", "JAMR"): _all_metrics(67.0, 69, 68, 42, 83, 79, 75, 45, 60),
    ("r2", "ChSeq+100K"): _all_metrics(71.0, 74, 72, 52, 82, 79, 65, 62, 66),
}

VARIANTS = {
    ("r1", FULL): _all_metrics(73.7, 76.3, 74.7, 50.6, 85.5, 84.8, 75.6, 57.2, 68.9),
    ("r1", "pre-align"): _all_metrics(72.8, 75.3, 73.8, 50.2, 85.4, 85.3, 66.8, 56.0, 68.8),
    ("r2", FULL): _all_metrics(74.4, 77.1, 75.5, 52.3, 85.9, 86.0, 75.7, 58.4, 69.8),
    ("r2", "pre-align"): _all_metrics(73.5, 76.1, 74.6, 52.6, 85.5, 85.3, 67.8, 56.6, 70.2),
    ("r2", "two-stage"): {SMATCH: 73.6, "concepts": 85.6, "srl": 68.9},
    ("r2", "two-stage-tune-align"): {SMATCH: 73.9, "concepts": 85.6, "srl": 69.2},
    ("r2", "no-sinkhorn"): {SMATCH: 73.8, "concepts": 85.7, "srl": 69.3},
    ("r2", "no-sinkhorn-reg"): {SMATCH: 74.2, "concepts": 85.6, "srl": 69.5},
    ("r2", "no-soft-loss"): {SMATCH: 73.7, "concepts": 85.2, "srl": 69.1},
}


def difference_from_full(corpus: str, variant: str) -> float | None:
    """
    >>> difference_from_full("r2", "pre-align"), difference_from_full("r1", "two-stage")
    (-0.9, None)
    """
    if (corpus, variant) == ("r2", "one-pass"):
        return ONE_PASS_DIFFERENCE
    if variant == FULL or (corpus, variant) not in VARIANTS:
        return None
    return round(VARIANTS[corpus, variant][SMATCH] - VARIANTS[corpus, FULL][SMATCH], 1)


def seed_spread(corpus: str, system: str, metric: str) -> tuple[float | None, int | None]:
    """A figure's deviation and number of runs, where the paper gives them."""
    if (corpus, system) == ("r2", FULL):
        return (0.16 if metric == SMATCH else None), 8
    return None, (2 if corpus == "r2" and (corpus, system) in VARIANTS else None)
