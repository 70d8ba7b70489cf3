"""The small case of axpy.c under pytest, with the reference that tilecheck uses.

Each seed is a test that calls axpy.so, of the current folder, between guards.
"""

import ctypes
import os
from typing import Any

import numpy as np
import pytest
from axpy_reference import axpy

N_ELEMS = 58
GUARD = bytes(range(1, 65))


class State(ctypes.Structure):
    _fields_ = [("x", ctypes.c_void_p), ("y", ctypes.c_void_p), ("n", ctypes.c_uint), ("passes", ctypes.c_uint)]


@pytest.fixture(scope="session")
def kernel() -> Any:
    return ctypes.CDLL("./axpy.so").axpy


@pytest.mark.parametrize("seed", range(int(os.environ["BENCH_CASES"])))
def test_axpy(kernel: Any, seed: int) -> None:
    x, y = np.random.default_rng(seed).uniform(-128, 127, (2, N_ELEMS)).astype(np.float32)
    memory = bytearray(GUARD + y.tobytes() + GUARD)
    result = np.frombuffer(memory, np.float32, N_ELEMS, len(GUARD))
    kernel(ctypes.byref(State(x.ctypes.data, result.ctypes.data, N_ELEMS, 1)), 0, 1)
    assert memory.startswith(GUARD) and memory.endswith(GUARD)
    assert result.tobytes() == axpy(x, y)["y"].tobytes()
