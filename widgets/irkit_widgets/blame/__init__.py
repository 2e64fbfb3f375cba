"""What blame found."""

from irkit_widgets.blame.view import BlameView

__all__ = ["BlameView"]
