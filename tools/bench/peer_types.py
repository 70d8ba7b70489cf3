"""tilecheck's types as numpy has them, and data like a cast's `fill: random`."""

from typing import Any

import ml_dtypes
import numpy as np

DTYPES: dict[str, Any] = {
    "bool": np.bool_,
    "char": np.int8,
    "schar": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "longlong": np.int64,
    "ulonglong": np.uint64,
    "quarter": ml_dtypes.float8_e4m3fnuz,
    "half": np.float16,
    "float": np.float32,
}
FLOATING = ("quarter", "half", "float")


def random_values(rng: Any, source: str, target: str, n_elems: int) -> Any:
    values = rng.random(n_elems, dtype=np.float32)
    if source == "bool":
        return values < 0.5
    is_unsigned = source.startswith("u") or (source in FLOATING and target.startswith("u"))
    high = 240 if source == "quarter" else 255
    return (values * high - (0 if is_unsigned else 128)).astype(DTYPES[source])
