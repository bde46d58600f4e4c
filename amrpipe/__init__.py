"""Train, run and score an English AMR parser. Heavy libraries load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from amrpipe.errors import AmrpipeError

if TYPE_CHECKING:
    from amrpipe.inference.parser import Parser, load
    from amrpipe.scoring import score

__version__ = "0.1.0"
__all__ = ["AmrpipeError", "Parser", "__version__", "load", "score"]

_HOMES = {
    "Parser": "amrpipe.inference.parser",
    "load": "amrpipe.inference.parser",
    "score": "amrpipe.scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'amrpipe' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
