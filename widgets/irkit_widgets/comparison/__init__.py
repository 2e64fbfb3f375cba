"""Two modules or two traces, compared."""

from irkit_widgets.comparison.view import ComparisonView

__all__ = ["ComparisonView"]
