"""The small cast cases that tilecheck and its peers all run, and specs of yet smaller ones."""

import json
from collections.abc import Mapping

ROWS = [25, 12, 21]
_SOURCES = "bool char schar uchar short ushort int uint half float".split()
_INTEGERS = _SOURCES[:-2]

# 100 pairs, so that a number of seeds gives a round number of cases.
PAIRS = [(a, b) for a in _SOURCES for b in _SOURCES if a != b]
PAIRS += [(a, "longlong") for a in _INTEGERS] + [("half", "quarter"), ("quarter", "half")]


def seeds(n_cases: int) -> range:
    return range(1, n_cases // len(PAIRS) + 1)


def spec(n_cases: int) -> str:
    pairs = "".join(f"        - {{from: {a}, to: {b}}}\n" for a, b in PAIRS)
    return (
        "suite: small\ntests:\n  - name: rows\n    codelet: cast\n    vertex: Cast2D\n"
        f"    size: {ROWS}\n    matrix:\n      pair:\n{pairs}"
        f"      seed: 1..{seeds(n_cases)[-1]}\n"
    )


def case_id(seed: int) -> str:
    return f"small/rows/from=float,seed={seed},to=half"


def tiny_spec(*tests: Mapping[str, object]) -> str:
    """Each test casts one element, and is called `t` unless it has a name."""
    defaults = {"codelet": "cast", "vertex": "Cast1D", "from": "float", "to": "half", "size": 1}
    named = [dict(test, name=test.get("name", "t")) for test in tests]
    return json.dumps({"defaults": defaults, "tests": named}, indent=0)
