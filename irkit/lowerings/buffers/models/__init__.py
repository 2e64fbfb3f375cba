"""How the ops that irkit ships are bufferized."""

from irkit.lowerings.buffers.models import (
    borders,
    building,
    control,
    functions,
    structured,
    values,
    views,
)

__all__ = ["borders", "building", "control", "functions", "structured", "values", "views"]
