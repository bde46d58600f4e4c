"""Score predicted graphs against gold ones."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from amrpipe import __version__
from amrpipe.amr.records import Record
from amrpipe.errors import ConfigError, InputError
from amrpipe.scoring.matching import DEFAULT_BUDGET, best_match, check_sizes
from amrpipe.scoring.metrics import METRICS, VIEWS
from amrpipe.scoring.results import Comparison, Counts, Scores, micro_average
from amrpipe.scoring.sides import Side, check_pairing, read_side
from amrpipe.scoring.triples import NO_TRIPLES, Convention, Triples, to_triples

if TYPE_CHECKING:
    from amrpipe.scoring.hill_climbing import HillClimber

Search = Literal["exact", "hill-climb"]
Unreadable = Literal["error", "empty"]

MAX_RESAMPLES = 1_000_000
_WARNINGS_SHOWN = 5

log = logging.getLogger(__name__)


def score(
    predicted: Side,
    gold: Side,
    *,
    metrics: Iterable[str] | str = METRICS,
    convention: Convention = "amr-evaluation",
    search: Search = "exact",
    ignore_wiki: bool = False,
    unreadable: Unreadable = "error",
    budget: int = DEFAULT_BUDGET,
    bootstrap: int = 0,
    seed: int = 0,
) -> Scores:
    """Smatch and its sub-scores. A side is a path, or a list of graphs, trees or PENMAN strings.

    `unreadable="empty"` scores a prediction that cannot be read as a graph with no triples.
    `budget` is the steps of search for each pair and metric. `bootstrap` is the number of resamples
    for confidence intervals. `seed` serves those and hill climbing.

    >>> scores = score(["(g / go-02 :ARG0 (b / boy))"], ["(g / go-02 :ARG0 (c / cat))"])
    >>> scores.metrics["smatch"].f1, scores.metrics["negations"]
    (0.75, None)
    """
    names = _metric_names(metrics)
    _check_choice("convention", convention, get_args(Convention))
    _check_choice("search", search, get_args(Search))
    _check_choice("unreadable", unreadable, get_args(Unreadable))
    if budget < 1 or seed < 0 or not 0 <= bootstrap <= MAX_RESAMPLES:
        raise ConfigError(
            f"budget must be at least 1, seed at least 0, and bootstrap at most {MAX_RESAMPLES:,}"
        )
    ours, theirs = read_side(predicted, "predicted"), read_side(gold, "gold")
    must_be_readable = theirs if unreadable == "empty" else ours + theirs
    try:
        check_pairing(ours, theirs)
    except InputError:
        _check_all(must_be_readable)  # a broken graph is the likelier cause
        raise
    climber = None
    if search == "hill-climb":
        from amrpipe.scoring.hill_climbing import HillClimber

        _check_all(must_be_readable)  # before minutes are spent
        climber = HillClimber(seed)

    counts: dict[str, list[Counts]] = {name: [] for name in names}
    searched = set()
    failures = 0
    for our, their in zip(ours, theirs, strict=True):
        try:
            first = to_triples(our.outline(), convention, ignore_wiki)
        except InputError as error:
            if unreadable == "error":
                raise
            first, failures = NO_TRIPLES, failures + 1
            if failures <= _WARNINGS_SHOWN:
                log.warning("%s; scored as empty", error)
        second = to_triples(their.outline(), convention, ignore_wiki)
        check_sizes(our, first, second)
        for name in names:
            views: Any = VIEWS[name](first), VIEWS[name](second)
            if isinstance(views[0], Triples):
                searched.add(name)
                counts[name].append(_count_triples(views[0], views[1], budget, climber))
            else:
                counts[name].append(_count_items(*views))

    totals = {name: micro_average(counts[name], name in searched) for name in names}
    if bootstrap:
        from amrpipe.scoring.bootstrap import f1_interval

        for name, total in totals.items():
            if total:
                totals[name] = replace(
                    total, f1_interval=f1_interval(counts[name], bootstrap, seed)
                )
    return Scores(
        version=__version__,
        convention=convention,
        search=search,
        budget=budget,
        seed=seed,
        bootstrap=bootstrap,
        ignore_wiki=ignore_wiki,
        unreadable=failures,
        metrics=totals,
        ids=[their.id or our.id for our, their in zip(ours, theirs, strict=True)],
        counts=counts,
    )


def compare(
    a: Side,
    b: Side,
    gold: Side,
    *,
    metrics: Iterable[str] | str = METRICS,
    bootstrap: int = 10_000,
    seed: int = 0,
    **options: Any,
) -> Comparison:
    """A paired bootstrap test of two systems. The other options are those of `score`."""
    from amrpipe.scoring.bootstrap import paired_bootstrap

    if not 1 <= bootstrap <= MAX_RESAMPLES:
        raise ConfigError(f"bootstrap must be from 1 to {MAX_RESAMPLES:,} resamples")
    names, records = _metric_names(metrics), read_side(gold, "gold")
    first, second = (score(side, records, metrics=names, seed=seed, **options) for side in (a, b))
    differences = {
        name: paired_bootstrap(first.counts[name], second.counts[name], bootstrap, seed)
        if first.metrics[name] or second.metrics[name]
        else None
        for name in names
    }
    return Comparison(first, second, bootstrap, differences)


def _count_triples(
    predicted: Triples, gold: Triples, budget: int, climber: "HillClimber | None"
) -> Counts:
    # The exact search is cheap enough to run even beside hill climbing, to say what that missed.
    match = best_match(predicted, gold, budget)
    matched = climber.matched(predicted, gold) if climber and match.ceiling else match.matched
    return Counts(matched, predicted.size, gold.size, match.ceiling - matched)


def _count_items(predicted: Counter[str], gold: Counter[str]) -> Counts:
    return Counts((predicted & gold).total(), predicted.total(), gold.total())


def _metric_names(metrics: Iterable[str] | str) -> list[str]:
    listed = metrics.split(",") if isinstance(metrics, str) else metrics
    names = list(dict.fromkeys(name.strip().lower() for name in listed))
    for name in names or [""]:
        _check_choice("metric", name, METRICS)
    return names


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ConfigError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def _check_all(records: list[Record]) -> None:
    for record in records:
        record.outline()
