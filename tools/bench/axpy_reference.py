"""The right results of axpy.c."""

from typing import Any


def axpy(x: Any, y: Any) -> dict[str, Any]:
    return {"y": y + 2 * x}
