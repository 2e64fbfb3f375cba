"""The canonicalization patterns of structured control flow."""

from irkit.dialects.scf.simplify import conditionals, counted, forwarding, merging, whiles

__all__ = ["conditionals", "counted", "forwarding", "merging", "whiles"]
