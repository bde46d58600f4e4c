"""`amrpipe score` and `amrpipe compare`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Convention(StrEnum):
    AMR_EVALUATION = "amr-evaluation"
    SMATCH = "smatch"


class Search(StrEnum):
    EXACT = "exact"
    HILL_CLIMB = "hill-climb"


class Unreadable(StrEnum):
    ERROR = "error"
    EMPTY = "empty"


GoldFile = Annotated[Path, typer.Argument(metavar="GOLD", help="Gold graphs, in the same order.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with scores as fractions.")]
Metrics = Annotated[
    str | None,
    typer.Option(
        metavar="NAME,...",
        help="Any of smatch, unlabeled, no_wsd, concepts, named_entities, wikification, "
        "negations, reentrancies and srl. By default all.",
    ),
]
ConventionOption = Annotated[
    Convention, typer.Option(case_sensitive=False, help="Whose way to turn a graph into triples.")
]
SearchOption = Annotated[
    Search,
    typer.Option(case_sensitive=False, help="hill-climb is the smatch package's, as in papers."),
]
IgnoreWiki = Annotated[bool, typer.Option("--ignore-wiki", help="Drop :wiki from both sides.")]
UnreadableOption = Annotated[
    Unreadable,
    typer.Option(case_sensitive=False, help="Stop at a broken prediction, or score it as empty."),
]
Budget = Annotated[
    int | None,
    typer.Option(metavar="STEPS", help="Steps of search for each pair. By default 50 million."),
]
Resamples = Annotated[int, typer.Option(metavar="N", help="Resamples for 95% intervals.")]
Seed = Annotated[int, typer.Option(help="Seed of the bootstrap and of hill climbing.")]


def score(
    predicted: Annotated[Path, typer.Argument(metavar="PRED", help="Predicted graphs.")],
    gold: GoldFile,
    as_json: AsJson = False,
    metrics: Metrics = None,
    convention: ConventionOption = Convention.AMR_EVALUATION,
    search: SearchOption = Search.EXACT,
    ignore_wiki: IgnoreWiki = False,
    unreadable: UnreadableOption = Unreadable.ERROR,
    budget: Budget = None,
    bootstrap: Resamples = 0,
    seed: Seed = 0,
    per_sentence: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write the counts of each pair to this file.")
    ] = None,
) -> None:
    """Score a PENMAN file with Smatch and its eight sub-scores."""
    from amrpipe import scoring
    from amrpipe.files import write_text
    from amrpipe.scoring.tables import format_counts, format_scores

    if per_sentence and per_sentence.resolve() in (predicted.resolve(), gold.resolve()):
        raise typer.BadParameter("it would overwrite an input", param_hint="--per-sentence")
    if per_sentence and per_sentence.exists() and not per_sentence.is_file():
        raise typer.BadParameter(f"{per_sentence} is not a plain file", param_hint="--per-sentence")
    options = _options(metrics, convention, search, ignore_wiki, unreadable, budget)
    scores = scoring.score(predicted, gold, bootstrap=bootstrap, seed=seed, **options)
    if per_sentence:
        write_text(per_sentence, format_counts(scores))
    print(json.dumps(scores.to_dict(), indent=2) if as_json else format_scores(scores))


def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="One system's graphs.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="The other's.")],
    gold: GoldFile,
    as_json: AsJson = False,
    metrics: Metrics = None,
    convention: ConventionOption = Convention.AMR_EVALUATION,
    search: SearchOption = Search.EXACT,
    ignore_wiki: IgnoreWiki = False,
    unreadable: UnreadableOption = Unreadable.ERROR,
    budget: Budget = None,
    bootstrap: Resamples = 10_000,
    seed: Seed = 0,
) -> None:
    """Test whether two systems' scores differ, by a paired bootstrap."""
    from amrpipe import scoring
    from amrpipe.scoring.tables import format_comparison

    options = _options(metrics, convention, search, ignore_wiki, unreadable, budget)
    found = scoring.compare(a, b, gold, bootstrap=bootstrap, seed=seed, **options)
    print(json.dumps(found.to_dict(), indent=2) if as_json else format_comparison(found))


def _options(
    metrics: str | None,
    convention: Convention,
    search: Search,
    ignore_wiki: bool,
    unreadable: Unreadable,
    budget: int | None,
) -> dict[str, Any]:
    """Keywords for the library, which keeps its own defaults for those not given."""
    options = {
        "metrics": metrics,
        "convention": convention.value,
        "search": search.value,
        "ignore_wiki": ignore_wiki,
        "unreadable": unreadable.value,
        "budget": budget,
    }
    return {name: value for name, value in options.items() if value is not None}
