"""A SPIR-V binary beside its ops."""

from irkit_widgets.binary.view import BinaryView

__all__ = ["BinaryView"]
