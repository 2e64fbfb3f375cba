"""What the memref ops do. At run time a memref is an `irkit.interpret.layouts.MemRef`."""

from irkit.dialects.memref.semantics import access, distinct, storage, views

__all__ = ["access", "distinct", "storage", "views"]
