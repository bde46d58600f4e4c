"""The `smatch` package's search, on our triples and with a seed."""

import random
from importlib.util import find_spec, module_from_spec
from types import SimpleNamespace
from typing import Any

from amrpipe.errors import ResourceError
from amrpipe.scoring.triples import Triples


class HillClimber:
    def __init__(self, seed: int) -> None:
        # The package keeps a cache in a global and reseeds the global generator from the system.
        # A private copy of it can be given another generator without harm to its other users.
        spec = find_spec("smatch")
        if spec is None or spec.loader is None:
            raise ResourceError("hill climbing needs the smatch package: pip install smatch")
        self._smatch: Any = module_from_spec(spec)
        spec.loader.exec_module(self._smatch)
        self._seed = seed

    def matched(self, predicted: Triples, gold: Triples) -> int:
        # Seeded afresh, so that a pair's count does not depend on its place in the file.
        generator = random.Random(self._seed)
        self._smatch.random = SimpleNamespace(seed=lambda: None, randint=generator.randint)
        self._smatch.match_triple_dict.clear()
        first, second = _as_lists(predicted, "a"), _as_lists(gold, "b")
        return int(self._smatch.get_best_match(*first, *second, "a", "b")[1])


def _as_lists(graph: Triples, prefix: str) -> tuple[list[tuple[str, str, str]], ...]:
    # The full stops keep the package from stripping final underscores.
    attributes = [(f"{role}.", f"{prefix}{n}", f"{value}.") for n, role, value in graph.attributes]
    relations = [(f"{role}.", f"{prefix}{a}", f"{prefix}{b}") for a, role, b in graph.relations]
    nodes = len(graph.variables)
    return attributes[:nodes], attributes[nodes:], relations
