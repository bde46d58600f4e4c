import json
import random

import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

import amrpipe
from amrpipe.errors import ConfigError, InputError
from amrpipe.scoring import compare, explain, score

CONVENTIONS = ("amr-evaluation", "smatch")
CAT, DOG = "(n / nap-01 :ARG0 (c / cat))", "(b / bark-01 :ARG0 (d / dog))"


def counts(predicted, gold, metric="smatch", **options):
    return score([predicted], [gold], metrics=metric, **options).counts[metric][0][:3]


@pytest.mark.parametrize(
    ("predicted", "gold", "amr_evaluation", "smatch"),
    [
        ("(a / cat)", "(b / dog)", (0, 2, 2), (1, 2, 2)),
        ("(a / x :mod (b / y))", "(a / x :domain-of (b / y))", (3, 4, 4), (4, 4, 4)),
        ("(a / x :mod-of (b / y))", "(b / y :mod (a / x))", (3, 4, 4), (2, 4, 4)),
        ("(a / x :consist-of (b / y))", "(b / y :consist (a / x))", (3, 4, 4), (2, 4, 4)),
        ('(a / X~e.1 :OP1~e.2 "Bo"~e.3)', "(b / x :op1 bo)", (3, 3, 3), (3, 3, 3)),
        ("(a / x :polarity - :polarity -)", "(a / x :polarity -)", (3, 3, 3), (3, 3, 3)),
        ('(a / x :op1 "New York")', '(a / x :op1 "New Delhi")', (2, 3, 3), (2, 3, 3)),
        ('(a / x :op1 "Zo\xeb")', '(a / x :op1 "Zoe\u0308")', (3, 3, 3), (3, 3, 3)),
        ("(a / x :mod 4)", "(a / x :mod 5)", (2, 3, 3), (2, 3, 3)),
        ('(a / x :op1 "a")', "(a / x :op1 a)", (2, 3, 3), (2, 3, 3)),
    ],
)
@pytest.mark.parametrize("search", ["exact", "hill-climb"])
def test_conventions(predicted, gold, amr_evaluation, smatch, search):
    assert counts(predicted, gold, search=search) == amr_evaluation
    assert counts(predicted, gold, search=search, convention="smatch") == smatch


def test_sub_scores():
    person = '(p / person :wiki {} :name (n / name :op1 "Ann"))'
    gold = f"(w / want-01 :ARG0 {person.format('Ann')} :ARG1 (g / go-02 :ARG0 p :polarity -))"
    ours = f"(w / want-01 :polarity - :ARG0 {person.format('-')} :ARG2 (g / go-01 :ARG0 p))"
    found = {name: pairs[0][:3] for name, pairs in score([ours], [gold]).counts.items()}
    assert found == {
        "smatch": (8, 12, 12),
        "unlabeled": (9, 12, 12),
        "no_wsd": (9, 12, 12),
        "concepts": (3, 4, 4),
        "named_entities": (1, 1, 1),
        "wikification": (0, 1, 1),
        "negations": (0, 1, 1),
        "reentrancies": (5, 6, 6),
        "srl": (5, 7, 7),
    }
    assert counts(ours, gold, ignore_wiki=True) == (8, 11, 11)
    assert score([ours], [gold], ignore_wiki=True).metrics["wikification"] is None


def random_graph(generator):
    """By node: its concept, and its branches to a child, to another node or to a constant."""
    size = generator.randint(1, 8)
    nodes = [(generator.choice(["go-01", "go-02", "cat"]), []) for _ in range(size)]
    roles = [":ARG0", ":ARG1", ":ARG0-of", ":mod", ":name", ":consist-of"]
    for child in range(1, size):
        nodes[generator.randrange(child)][1].append((generator.choice(roles), "child", child))
    for _, branches in generator.choices(nodes, k=generator.randrange(4)):
        branches.append((generator.choice(roles), "mention", generator.randrange(size)))
    for _, branches in generator.choices(nodes, k=2):
        branches.append((generator.choice([":wiki", ":polarity"]), "constant", 0))
    return nodes


def write(nodes, generator):
    names = [f"v{number}" for number in generator.sample(range(99), len(nodes))]
    forms = {"child": lambda n: visit(n), "mention": names.__getitem__, "constant": lambda _: "-"}

    def visit(node):
        concept, branches = nodes[node]
        shuffled = generator.sample(branches, len(branches))
        written = "".join(f" {role} {forms[kind](target)}" for role, kind, target in shuffled)
        return f"({names[node]} / {concept}{written})"

    return visit(0)


@given(st.integers(0, 10**6), st.sampled_from(CONVENTIONS))
def test_names_and_order_change_no_score(seed, convention):
    generator = random.Random(seed)
    ours, theirs = random_graph(generator), random_graph(generator)
    first, second, same = (
        score([write(ours, generator)], [write(other, generator)], convention=convention)
        for other in (theirs, theirs, ours)
    )
    assert first.counts == second.counts
    assert all(found is None or found.f1 == 1 for found in same.metrics.values())


@given(st.integers(0, 10**6))
def test_an_explanation_accounts_for_every_triple(seed):
    generator = random.Random(seed)
    ours, theirs = (write(random_graph(generator), generator) for _ in range(2))
    _, matched, extra, missing = explain(ours, theirs)
    assert (matched, matched + len(extra), matched + len(missing)) == counts(ours, theirs)


def test_every_kind_of_side(tmp_path):
    path = tmp_path / "gold.amr"
    path.write_text(f"{CAT}\n{DOG}\n")
    for read in (str, penman.parse, penman.decode):
        for gold in (path, str(path)):
            assert amrpipe.score([read(CAT), read(CAT)], gold).metrics["smatch"].f1 == 5 / 8


@pytest.mark.parametrize(
    "broken",
    [
        "(b / bark-01 :ARG0",
        "",
        "FAILED",
        f"{CAT}\n{CAT}",
        penman.Graph([("a", ":instance", "x"), ("b", ":instance", "y")]),
    ],
)
def test_an_unreadable_prediction_is_an_error_or_lowers_recall(broken):
    with pytest.raises(InputError, match=r"predicted\[1\], line \d"):
        score([CAT, broken], [CAT, DOG])
    scores = score([CAT, broken], [CAT, DOG], unreadable="empty")
    smatch = scores.metrics["smatch"]
    assert (scores.unreadable, smatch.precision, smatch.recall) == (1, 1, 0.5)
    with pytest.raises(InputError, match=r"gold\[1\]"):
        score([CAT, DOG], [CAT, broken], unreadable="empty")


def test_a_broken_graph_in_a_file_spoils_no_other(tmp_path):
    path = tmp_path / "parsed.amr"
    path.write_text(f"(a / b :c\n\n{CAT}\n\n(a / b)) :c d)\n\nFAILED\n\n(a / b\n{CAT}\n")
    scores = score(path, [CAT] * 6, unreadable="empty")
    assert [pair.matched for pair in scores.counts["smatch"]] == [0, 4, 0, 0, 0, 4]


def named(*ids):
    return [f"# ::id {name}\n{CAT}" for name in ids]


def test_sides_must_belong_together():
    with pytest.raises(InputError, match=r"2 predicted graphs, 3 gold; graph 2 has id c .* b "):
        score(named(*"ac"), named(*"abc"))
    with pytest.raises(InputError, match="first id without a partner is c"):
        score(named(*"ab"), named(*"abc"))
    for ours, theirs in (("acb", "abc"), ("acd", "abc"), ("123", "132")):
        with pytest.raises(InputError, match="different orders: graph 2"):
            score(named(*ours), named(*theirs))
    with pytest.raises(InputError, match="no graphs"):
        score([], [])
    for ours, theirs in (("xyz", "abc"), ("123", "012"), ("aab", "aab")):
        assert score(named(*ours), named(*theirs)).ids == list(theirs)


def test_pairs_too_large_are_refused():
    large = "(a / and " + " ".join(f":op{n} (v{n} / x)" for n in range(2600)) + ")"
    assert counts(large, CAT) == (0, 5202, 4)
    with pytest.raises(InputError, match="too large to match"):
        score([large], [large])


@pytest.mark.parametrize(
    "option", [{"metrics": "bleu"}, {"metrics": []}, {"search": "x"}, {"budget": 0}, {"seed": -1}]
)
def test_bad_options(option):
    with pytest.raises(ConfigError):
        score([CAT], [CAT], **option)


def test_bootstrap():
    gold = [CAT] * 100
    half, more = [CAT] * 50 + ["(x / y :z (a / b))"] * 50, [CAT] * 60 + ["(x / y :z (a / b))"] * 40
    options = {"metrics": "smatch", "bootstrap": 2000}
    interval = score(half, gold, **options).metrics["smatch"].f1_interval
    assert interval == pytest.approx((0.402, 0.598), abs=0.015)  # the binomial's
    assert score(half, gold, **options).metrics["smatch"].f1_interval == interval

    # Ten sentences better and none worse is clear when paired; the same gain elsewhere is not.
    paired = compare(more, half, gold, **options).metrics["smatch"]
    assert paired.difference == pytest.approx(0.1)
    assert paired.interval[0] > 0 and paired.p_value < 0.01
    unclear = compare(more[::-1], half, gold, **options).metrics["smatch"]
    assert unclear.interval[0] < 0 and unclear.p_value == pytest.approx(0.31, abs=0.05)
    assert compare(more[::-1], half, gold, seed=1, **options).metrics["smatch"] != unclear
    assert compare(half, half, gold, **options).metrics["smatch"].p_value == 1


@pytest.mark.parametrize("name", ["lpp-seq2seq", "lpp-camr", "bio-baseline"])
def test_reference_figures(shared, name):
    expected = json.loads((shared / "scoring/expected.json").read_text())[name]
    files = shared / expected["pred"], shared / expected["gold"]
    found = {convention: score(*files, convention=convention).metrics for convention in CONVENTIONS}
    for convention, metrics in found.items():
        assert not any(metric and metric.unproven for metric in metrics.values())
        for metric, figures in expected["exact"][convention].items():
            for key, value in figures.items():
                assert getattr(metrics[metric], key) == pytest.approx(value, abs=0.0001)
    tolerances = {"reentrancies": 0.02, "srl": 0.02}
    for metric in ("concepts", "named_entities", "negations", "wikification", *tolerances):
        ours, printed = found["amr-evaluation"][metric], expected["printed_by_amr_evaluation"]
        tolerance = tolerances.get(metric, 0.001)
        assert (ours.f1 if ours else 0) == pytest.approx(printed[metric], abs=tolerance)


def test_hill_climbing_stands_beside_the_package(shared):
    expected = json.loads((shared / "scoring/expected.json").read_text())["lpp-camr"]
    files = shared / expected["pred"], shared / expected["gold"]
    found = score(*files, metrics="smatch", convention="smatch", search="hill-climb")
    assert found.metrics["smatch"].f1 == pytest.approx(
        expected["printed_by_smatch_1.0.4"], abs=2e-3
    )


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_corpus_scores_one_against_itself(shared, convention):
    corpora = [
        path for glob in ("amr*", "bio*", "massive*") for path in shared.glob(f"data/{glob}")
    ]
    assert len(corpora) == 6
    for path in (*corpora, shared / "inputs/valid.amr"):
        metrics = amrpipe.scoring.METRICS if convention == "amr-evaluation" else "smatch"
        scores = score(path, path, metrics=metrics, convention=convention)
        assert all(found is None or found.f1 == 1 for found in scores.metrics.values()), path
