"""What `stablehlo.custom_call` runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

custom_calls: dict[str, Callable[..., Any]] = {}
"""By target name. A function gets a NumPy array for each operand, and the op if it has a parameter
called `op`. It gives the result, or a sequence if there are several."""

HINTS = "Sharding", "LayoutConstraint", "annotate_device_placement"
"""The targets whose results are their operands."""
