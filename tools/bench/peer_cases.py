"""The small cases in numpy, with guards and a golden hash.

Under pytest, each is a test. As a program, `regen` writes the hashes and `loop` prints the seconds
that a bare loop over the cases takes. Both keep golden.json in the current folder.
"""

import hashlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import workload
from peer_types import DTYPES, random_values

N_ELEMS = sum(workload.ROWS)
GUARD = bytes(range(1, 49))
GOLDEN = Path("golden.json")
SEEDS = workload.seeds(int(os.environ["BENCH_CASES"]))
CASES = [(source, target, seed) for source, target in workload.PAIRS for seed in SEEDS]


def cast_between_guards(src: Any, target: str) -> str:
    dtype = np.dtype(DTYPES[target])
    memory = bytearray(GUARD + bytes(N_ELEMS * dtype.itemsize) + GUARD)
    dst = np.frombuffer(memory, dtype, N_ELEMS, len(GUARD))
    dst[:] = src
    assert memory.startswith(GUARD) and memory.endswith(GUARD)
    assert dst.tobytes() == src.astype(dtype).tobytes()
    return hashlib.sha1(memory).hexdigest()


def run_case(source: str, target: str, seed: int) -> str:
    src = random_values(np.random.default_rng(seed), source, target, N_ELEMS)
    return cast_between_guards(src, target)


@pytest.fixture(scope="session")
def golden() -> Any:
    return json.loads(GOLDEN.read_text())


@pytest.mark.parametrize("source,target,seed", CASES)
def test_cast(golden: dict[str, str], source: str, target: str, seed: int) -> None:
    assert run_case(source, target, seed) == golden[f"{source}-{target}-{seed}"]


def time_bare_loop() -> float:
    """One generator serves all cases, as seeding one costs more than the rest of a case."""
    rng = np.random.default_rng(1)
    start = time.perf_counter()
    for source, target, _ in CASES:
        cast_between_guards(random_values(rng, source, target, N_ELEMS), target)
    return time.perf_counter() - start


if __name__ == "__main__":
    if sys.argv[1] == "regen":
        GOLDEN.write_text(json.dumps({f"{a}-{b}-{n}": run_case(a, b, n) for a, b, n in CASES}))
    else:
        print(min(time_bare_loop() for _ in range(3)))
