"""Compile the search once, and load the machine code on later runs.

Importing numba and loading from its own cache takes several times as long as scoring a test set.
So numba only compiles: its output is kept as an object file, which llvmlite alone can load.
"""

import ctypes
import logging
import os
import zlib
from collections.abc import Callable
from functools import cache
from importlib.util import source_hash
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from amrpipe.files import whole

_SYMBOL = "amrpipe_search"
_NUMBER, _POINTER = ctypes.c_int64, ctypes.c_void_p
_GRAPH = (_NUMBER, _NUMBER, _POINTER, _NUMBER, _POINTER)
_PROTOTYPE = ctypes.CFUNCTYPE(None, *_GRAPH, *_GRAPH, _NUMBER, _NUMBER, _POINTER)


@cache
def load_search() -> Callable[..., None]:
    """`kernel.search.search`, with addresses in place of arrays."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(_object_code()))
    engine.finalize_object()
    function: Any = _PROTOTYPE(engine.get_function_address(_SYMBOL))
    function.engine = engine  # which owns the code
    return function


def _target_machine() -> llvm.TargetMachine:
    # No particular processor is named, since a cluster's nodes share one cache.
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(opt=3, jit=True)


def _object_code() -> bytes:
    path = _cache_path()
    try:
        kept = path.read_bytes()
        if kept[:4] == _checksum(kept[4:]):
            return kept[4:]
    except OSError:
        pass
    code = _compile()
    try:
        with whole(path) as draft:
            draft.write_bytes(_checksum(code) + code)
    except OSError as error:
        logging.getLogger(__name__).warning(
            "The compiled search cannot be kept (%s), so each run compiles it again. "
            "Set XDG_CACHE_HOME to a folder that you can write to.",
            error,
        )
    return code


def _cache_path() -> Path:
    here = Path(__file__)
    sources = [path.read_bytes() for path in (here, *sorted(here.parent.glob("kernel/*.py")))]
    tools = f"{llvmlite.__version__} {llvm.get_process_triple()}".encode()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    return folder / "amrpipe" / f"search-{source_hash(b''.join([tools, *sources])).hex()}.bin"


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(4)


def _compile() -> bytes:
    import numba

    from amrpipe.scoring.kernel.search import SIGNATURE, search

    function = numba.cfunc(SIGNATURE, error_model="numpy")(search)
    module = llvm.parse_assembly(function.inspect_llvm())
    module.get_function(function.native_name).name = _SYMBOL
    return _target_machine().emit_object(module)
