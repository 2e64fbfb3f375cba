"""Ops whose form has changed between versions of MLIR, although their syntax has not."""

from __future__ import annotations

from collections.abc import Callable

from irkit import ir
from irkit.define.checks import check_fields, check_stored


class OnceValid(ir.Invalid):
    """Raised by a `@signature_only` check for what an earlier version accepted."""


def _fault(check: Callable[[ir.Op], None], op: ir.Op) -> str | None:
    try:
        check(op)
    except ir.Invalid as fault:
        return fault.message
    return None


def attribute_fault(op: ir.Op) -> str | None:
    """The generic form shows how attributes are stored, which any version may have changed."""
    return _fault(check_stored, op)


class Tightened(ir.Op):
    """An earlier version accepted more. Outside `irkit-opt`, such an op is read as unknown."""

    def version_fault(self) -> str | None:
        """Why it is not this version's op, if it may well be another's."""
        try:
            self._check(False)
        except OnceValid as fault:
            return fault.message
        except ir.Invalid:
            return self.field_fault()
        return None

    def field_fault(self) -> str | None:
        return None


class Evolving(Tightened):
    """Other versions also give it other operands, results or types."""

    def field_fault(self) -> str | None:
        return _fault(check_fields, self)
