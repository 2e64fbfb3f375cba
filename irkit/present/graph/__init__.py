"""The graph of an op: what it contains, its DOT, and its layout."""

from irkit.present.graph.drawing import Drawing, draw

__all__ = ["Drawing", "draw"]
