"""What an editor asks about MLIR text, whether that is in a cell, a file or `irkit.edit`."""

from irkit_widgets.language.assistant import MAX_CHARACTERS, Assistant

__all__ = ["MAX_CHARACTERS", "Assistant"]
