import runpy
from pathlib import Path

import penman
import pytest

from amrpipe.amr.graph import from_tree
from amrpipe.prealign.rules import align_by_rules

CASES = {
    "name, type and wiki": (
        "I love new york",
        '(c / city :wiki "York" :name (n / name :op1 "New" :op2 "York"))',
        ["new york"] * 5,
    ),
    "name split otherwise": ("B - Raf binds", '(n / name :op1 "B-Raf")', ["B - Raf"] * 2),
    "name by prefix": ("Italian food", '(n / name :op1 "Italy")', ["Italian"] * 2),
    "date in any order": (
        "on June 05 , 1985",
        "(d / date-entity :year 1985 :month 6 :day 5)",
        ["June 05 , 1985"] * 4,
    ),
    "packed date": ("at 020105", "(d / date-entity :day 5 :month 1 :year 2002)", ["020105"] * 4),
    "stem, number word and exception": (
        "but three mice ran",
        "(c / contrast-01 :ARG2 (r / run-02 :ARG0 (m / mouse :quant 3)))",
        ["but", "ran", "mice", "three"],
    ),
    "longest prefix": ("prod production", "(p / produce-01)", ["production"]),
    "short prefix": ("prose", "(p / produce-01)", [None]),
    "united states": ("the U.S.", '(n / name :op1 "United" :op2 "States")', ["U.S."] * 3),
    "initials": ("the EU", '(n / name :op1 "European" :op2 "Union")', ["EU"] * 3),
    "one part of a name": ("Lee sang", '(n / name :op1 "Ann" :op2 "Lee")', ["Lee"] * 3),
    "role frame": (
        "we have a mayor",
        "(p / person :ARG0-of (h / have-org-role-91 :ARG2 (m / mayor)))",
        ["mayor"] * 3,
    ),
    "quantity": ("2 km", "(d / distance-quantity :quant 2 :unit (k / km))", ["km", "2", "km"]),
    "government": (
        "the government",
        "(g / government-organization :ARG0-of (g2 / govern-01))",
        ["government"] * 2,
    ),
    "negation": ("- do n't go", "(g / go-02 :polarity -)", ["go", "n't"]),
    "negative affix": ("unhappy", "(h / happy-01 :polarity -)", ["unhappy"] * 2),
    "no negative affix": ("happy", "(h / happy-01 :polarity -)", ["happy", None]),
    "superlative": ("tallest", "(t / tall :degree (m / most))", ["tallest"] * 2),
    "a wiki value takes no word": ("not Ann", "(p / person :wiki - :mod (x / y))", [None] * 3),
    "mention ahead of definition": (
        "hunters win",
        "(w / win-01 :ARG1 p :ARG0 (p / person :ARG0-of (h / hunt-01)))",
        ["win", "hunters", "hunters"],
    ),
    "separate accents": ("Zoe\u0308", '(n / name :op1 "Zo\xeb")', ["Zoe\u0308"] * 2),
    "no words": ("", "(d / date-entity :year 2000)", [None, None]),
}


@pytest.mark.parametrize(("sentence", "graph", "expected"), CASES.values(), ids=CASES)
def test_rule(sentence, graph, expected):
    tokens = sentence.split()
    spans = align_by_rules(tokens, from_tree(penman.parse(graph)))
    assert [span and " ".join(tokens[slice(*span)]) for span in spans] == expected


def test_nodes_take_the_leftmost_free_word():
    amr = from_tree(penman.parse("(s / see-01 :ARG0 (d / dog) :ARG1 (d2 / dog) :mod (d3 / dog))"))
    assert align_by_rules(["dogs", "see", "dogs"], amr) == [(1, 2), (0, 1), (2, 3), None]


def test_agreement_with_real_jamr(shared):
    benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks/alignment.py")
    examples = benchmark["jamr_examples"](shared / "alignments/lpp-2014-test.jamr.txt")
    assert benchmark["measure"](benchmark["align_with_rules"], examples).f1 >= 0.90
