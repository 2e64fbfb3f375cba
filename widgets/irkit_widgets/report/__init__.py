"""A verdict over a few rows."""

from irkit_widgets.report.view import Report

__all__ = ["Report"]
