"""Data flow, control flow and calls, as pictures."""

from irkit_widgets.graph.view import GraphView

__all__ = ["GraphView"]
