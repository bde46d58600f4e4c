"""The usual `amrpipe score` lines without Typer, which takes as long to start as they do to run."""

import gc
import json
from collections.abc import Sequence
from typing import Any

_CONVENTIONS = ("amr-evaluation", "smatch")


def quick_score(arguments: Sequence[str]) -> bool:
    """Run a command line if it is one of those. Any other, or a faulty one, is left to Typer."""
    words = iter(arguments)
    if next(words, None) != "score":
        return False
    paths = []
    options: dict[str, Any] = {}
    for word in words:
        if word in ("--metrics", "--convention"):
            options[word[2:]] = next(words, None)
        elif word == "--ignore-wiki":
            options["ignore_wiki"] = True
        elif word == "--json":
            options["as_json"] = True
        elif word.startswith("-"):
            return False
        else:
            paths.append(word)
    if len(paths) != 2 or None in options.values():
        return False
    if options.get("convention", _CONVENTIONS[0]) not in _CONVENTIONS:
        return False

    gc.disable()  # scoring makes no cycles, so collections would be wasted
    try:
        _print_scores(paths[0], paths[1], **options)
    finally:
        gc.freeze()
        gc.enable()
    return True


def _print_scores(predicted: str, gold: str, as_json: bool = False, **options: Any) -> None:
    from amrpipe.scoring import score
    from amrpipe.scoring.tables import format_scores

    scores = score(predicted, gold, **options)
    print(json.dumps(scores.to_dict(), indent=2) if as_json else format_scores(scores))
