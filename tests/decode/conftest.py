import pytest

from amrpipe.lexicon.lexicon import read_lexicon
from amrpipe.recategorize.nodes import KINDS
from amrpipe.recategorize.packer import Packer


@pytest.fixture(scope="package")
def lexicon(tiny_corpus):
    """Written out, so that scores can be too."""
    learnt = read_lexicon(tiny_corpus.job(tiny_corpus.root).lexicon)
    written = {
        "packer": Packer(rules=()),
        "copies": {kind: {} for kind in KINDS},
        "senses": {"go": ["-02", "-01"], "happy": ["-01"], "decide": ["-01"]},
        "has_frame_list": True,
        "wiki": {"new york": '"NYC"', "bo": ""},
        "default_wiki": "-",
        "categories": ["", *KINDS, "-&Concept", "name&Ner", "date-entity&Num", "person&Frame"],
        "labels": ["", "", "you", "imperative"],
        "label_kinds": [[], [], ["Concept"], ["Constant"]],
        "auxes": ["", "city"],
        "aux_categories": [list(KINDS), ["name&Ner"]],
        "roles": ["", ":ARG0", ":ARG1", ":op1", ":op2"]
        + [f":{role}~reversed" for role in ("mod", "name", "polarity")],
    }
    return learnt.model_copy(update=written)
