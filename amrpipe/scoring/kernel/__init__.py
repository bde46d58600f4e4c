"""The exact search, in the part of Python that numba compiles. Only `native` imports it.

The compiled code must run where numba is not loaded. So it uses no numpy arrays, only pointers to
32-bit integers, and raises no exceptions. Whole numbers also make its proofs free of rounding.
"""
