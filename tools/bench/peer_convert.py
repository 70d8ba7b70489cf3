"""Conversions alone, in numpy and ml_dtypes. Prints JSON.

`pairs TIME_CONVERT FROM:TO…` gives the elements a second of tilecheck, numpy and memcpy.
`sweep` gives the seconds in which numpy would convert every float to half, and as many ordinary ones.
"""

import json
import subprocess
import sys
import timeit
from typing import Any

import ml_dtypes
import numpy as np
from peer_types import DTYPES, random_values

N_ELEMS = 1 << 16
ROUNDS, CALLS = 40, 5  # as in time_convert.c
TURNS = 3
SAMPLE = 64  # the sweep times one block in so many: two of each sign and exponent


def rates(time_convert: str, source: str, target: str) -> tuple[float, float, float]:
    src = random_values(np.random.default_rng(1), source, target, N_ELEMS)
    dtype = ml_dtypes.float8_e5m2fnuz if source == target else DTYPES[target]
    command = [time_convert, source, target, str(N_ELEMS)]
    ours, theirs, copies = [], [], []
    for _ in range(TURNS):
        converting, copying = subprocess.check_output(command, input=src.tobytes()).split()
        ours.append(float(converting))
        copies.append(float(copying))
        theirs += timeit.repeat(lambda: src.astype(dtype), repeat=ROUNDS, number=CALLS)
    return N_ELEMS / min(ours), N_ELEMS * CALLS / min(theirs), N_ELEMS / min(copies)


def time_sweep() -> tuple[float, float]:
    """numpy needs minutes, as it is slow to overflow and underflow, so this takes an even sample."""
    ordinary = random_values(np.random.default_rng(1), "float", "half", N_ELEMS)
    halves = np.empty(N_ELEMS, np.float16)

    def seconds(floats: Any) -> float:
        return SAMPLE * timeit.timeit(lambda: np.copyto(halves, floats, "unsafe"), number=1)

    every_total = ordinary_total = 0.0
    with np.errstate(all="ignore"):
        for first in range(0, 1 << 32, SAMPLE * N_ELEMS):
            every_total += seconds(np.arange(first, first + N_ELEMS, dtype=np.uint32).view("f4"))
            ordinary_total += seconds(ordinary)
    return every_total, ordinary_total


if __name__ == "__main__":
    if sys.argv[1] == "sweep":
        print(json.dumps(time_sweep()))
    else:
        print(json.dumps({pair: rates(sys.argv[2], *pair.split(":")) for pair in sys.argv[3:]}))
