"""The right results of the programs, in float64. tilecheck rounds them once to float."""

from typing import Any

import numpy as np


def total(x: Any) -> dict[str, Any]:
    return {"total": x.sum(dtype=np.float64)}


def product(a: Any, b: Any) -> dict[str, Any]:
    return {"c": a.astype(np.float64) @ b}
