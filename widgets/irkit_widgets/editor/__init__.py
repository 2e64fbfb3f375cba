"""Text that is verified as it is typed."""

from irkit_widgets.editor.view import Editor

__all__ = ["Editor"]
