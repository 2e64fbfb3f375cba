"""A trace, step by step: live, or saved as a page."""

from irkit_widgets.stepper.view import Stepper

__all__ = ["Stepper"]
