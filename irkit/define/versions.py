"""Ops whose form has changed between versions of MLIR, although their syntax has not."""

from __future__ import annotations

from irkit import ir
from irkit.define.checks import check_fields


class OnceValid(ir.Invalid):
    """Raised by a `@signature_only` check for what an earlier version accepted."""


class Evolving(ir.Op):
    """Other versions give it other fields. Outside `irkit-opt`, such an op is read as unknown."""

    def version_fault(self) -> str | None:
        """Why it is not this version's op, if it may well be another's."""
        try:
            self._check(False)
        except OnceValid as fault:
            return fault.message
        except ir.Invalid:
            try:
                check_fields(self)
            except ir.Invalid as fault:
                return fault.message
        return None
