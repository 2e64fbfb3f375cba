"""Substrait plans as trees, alone or side by side."""

from irkit_widgets.plan.view import PlanView

__all__ = ["PlanView"]
