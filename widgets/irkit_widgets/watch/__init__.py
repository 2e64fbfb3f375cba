"""A run's values, beside their ops."""

from irkit_widgets.watch.view import WatchView

__all__ = ["WatchView"]
