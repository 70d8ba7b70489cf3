"""Conversions alone, in numpy and ml_dtypes. Prints JSON.

`pairs TIME_CONVERT FROM:TO…` gives tilecheck's and numpy's elements a second on the same data.
`sweep` gives the seconds in which numpy converts every float to half.
"""

import json
import subprocess
import sys
import time
import timeit

import numpy as np
from peer_types import DTYPES, random_values

N_ELEMS = 1 << 16
ROUNDS, CALLS = 40, 5  # as in time_convert.c
TURNS = 3


def rates(time_convert: str, source: str, target: str) -> tuple[float, float]:
    src = random_values(np.random.default_rng(1), source, target, N_ELEMS)
    dtype = DTYPES[target]
    command = [time_convert, source, target, str(N_ELEMS)]
    ours, theirs = [], []
    for _ in range(TURNS):
        ours.append(float(subprocess.check_output(command, input=src.tobytes())))
        theirs += timeit.repeat(lambda: src.astype(dtype), repeat=ROUNDS, number=CALLS)
    return N_ELEMS / min(ours), N_ELEMS * CALLS / min(theirs)


def time_sweep() -> float:
    bits = np.arange(N_ELEMS, dtype=np.uint32)
    floats, halves = bits.view(np.float32), np.empty(N_ELEMS, np.float16)
    seconds = 0.0
    with np.errstate(all="ignore"):
        for _ in range((1 << 32) // N_ELEMS):
            start = time.perf_counter()
            halves[:] = floats
            seconds += time.perf_counter() - start
            bits += N_ELEMS
    return seconds


if __name__ == "__main__":
    if sys.argv[1] == "sweep":
        print(time_sweep())
    else:
        print(json.dumps({pair: rates(sys.argv[2], *pair.split(":")) for pair in sys.argv[3:]}))
