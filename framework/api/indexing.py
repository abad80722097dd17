"""Reading and assigning with NumPy's index syntax."""

from __future__ import annotations

from typing import Any


def read(x: Any, key: Any) -> Any:
    raise NotImplementedError("indexing needs the indexing ops")


def assign(x: Any, key: Any, value: Any) -> None:
    raise NotImplementedError("indexing needs the indexing ops")
