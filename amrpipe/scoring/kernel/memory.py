"""What compiled functions are built from."""

from typing import Any

import numba
from numba import types

Ints = Any  # a pointer to 32-bit integers
INTS = types.CPointer(types.int32)

# numpy's error model leaves out the test for division by zero, which would raise.
compiled = numba.njit(  # type: ignore[call-overload]  # numba's stubs lack the wrapper options
    error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True
)

_calloc: Any = types.ExternalFunction("calloc", INTS(types.intp, types.intp))
free: Any = types.ExternalFunction("free", types.void(INTS))


@compiled
def zeros(count: int) -> Ints:
    return _calloc(count + 1, 4)
