"""An op that does not parse may be from another version of MLIR, so it is kept as an unknown op."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from irkit import ir
from irkit.define.versions import Tightened, attribute_fault
from irkit.ir import registry
from irkit.ir.op import unknown_op_class
from irkit.ir.strings import unquote
from irkit.text.read.generic import read_generic
from irkit.text.read.ops import OP_NAME, OP_START, OpReader
from irkit.text.read.parser import Argument
from irkit.text.read.scanner import GiveUp
from irkit.text.read.scopes import Conflict
from irkit.text.read.suggestions import is_mistaken_op, lacks_punctuation
from irkit.text.read.tolerance import Tolerance

_ENDS_LINE = re.compile(r"\n[ \t]*\Z").search
_UNREAD_END = "its terminator is not understood"


@cache
def _open_prefixes() -> tuple[str, ...]:
    opened = filter(registry.is_open, registry.shipped_dialects())
    return tuple([f"{quote}{dialect}." for dialect in opened for quote in ("", '"')])


def _ends_unread(op: ir.Op) -> bool:
    """With an unknown terminator of its own dialect, there is no telling what an op gives."""
    ends = [block._last for region in op._regions for block in region]
    is_unread = any(end and not end.is_registered and end.dialect == op.dialect for end in ends)
    return is_unread and op.name.startswith(_open_prefixes())


class LenientReader(OpReader):
    def __init__(self, source: ir.Source, allow_unregistered: bool, tolerance: Tolerance) -> None:
        super().__init__(source, allow_unregistered, tolerance)
        self._regions_read: list[ir.Region] = []
        """Those of the ops that are being read, outermost first."""
        self._respelled_prefixes = _open_prefixes() if tolerance is Tolerance.OPEN else ("",)

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        outer = len(self._regions_read)
        try:
            region = super().region(arguments)
        finally:
            del self._regions_read[outer:]
        self._regions_read.append(region)
        return region

    def _op(self, result_count: int) -> ir.Op:
        if not self.text.startswith(self._respelled_prefixes, self.pos):
            return super()._op(result_count)
        start, outer, mark = self.pos, len(self._regions_read), self.scopes.mark()
        state = self.depth, self.default_dialect, len(self.errors)
        if not (found := OP_NAME.match(self.text, start)):
            return super()._op(result_count)
        name = self.full_name(found[1]) if found[1] else unquote(found[2])
        if not (self.is_lenient or registry.find_op(name)):
            return super()._op(result_count)
        if start not in self.misfits:
            try:
                op = super()._op(result_count)
                if not (fault := self._misfit(op, result_count)):
                    return op
                op.drop_uses()
            except ir.Error as error:
                if isinstance(error, GiveUp) or self._is_plain_fault(name, error):
                    raise
                fault = self.error(error.message, start) if isinstance(error, ir.Invalid) else error
            self.misfits[start] = fault
        for nested in (op for read in self._regions_read[outer:] for block in read for op in block):
            nested.drop_uses()
        self.depth, self.default_dialect, errors = state
        self.scopes.roll_back(mark)
        del self.errors[errors:]
        self.op_offset, self.pos, self.custom_op = start, found.end(), ""
        fault = self.misfits[start]
        try:
            if found[1] or self.is_lenient:
                op = self._kept(name, found[1] or found[2], result_count)
            else:
                op = read_generic(self, unknown_op_class(name))
            self._refuse_stray_brace(start)
        except ir.Error as error:
            if self.is_lenient or isinstance(error, GiveUp):
                raise
            self.scopes.roll_back(mark)
            del self.errors[errors:]
            raise fault from None
        message = f"'{name}' is kept as an unknown op, since MLIR 22 does not spell it so"
        cause = fault.diagnostics[0]
        if cause.message != _UNREAD_END and self.would_warn(message):  # that has its own warning
            self.warn(message, self.recovery.placed_in_op(cause, start), cause.message)
        return self._placed(op, start)

    def _refuse_stray_brace(self, start: int) -> None:
        """An op that is kept as text ends at any `}`, even that of attributes with no `{`."""
        if self.peek("}") and not (self.is_lenient or _ENDS_LINE(self.text, start, self.pos)):
            if self.recovery.closes_entries(start, self.pos):
                raise self.error("unbalanced '}'")

    def _is_plain_fault(self, name: str, error: ir.Error) -> bool:
        """One that no version of MLIR would accept."""
        if self.is_lenient:
            return False
        return isinstance(error, Conflict) or (
            not registry.is_open(registry.dialect_of(name))
            and lacks_punctuation(self.text, self.pos, error.diagnostics[0].message)
        )

    def _misfit(self, op: ir.Op, result_count: int) -> ir.Error | None:
        """A printer names every result and ends each op's line, but for the op in `mask { op }`."""
        ends_line = self.at_end or _ENDS_LINE(self.text, op._offset, self.pos)
        count = len(op._results)
        if count != result_count and (result_count or (self.is_lenient and ends_line)):
            message = f"operation defines {count} results but was provided {result_count} to bind"
            return self.error(message, op._offset if ends_line else self.pos)
        is_generic = op.is_registered and self.text.startswith('"', op._offset)
        if is_generic and self.text.startswith(_open_prefixes(), op._offset):
            if fault := attribute_fault(op):
                return self.error(fault, op._offset)
        if op._regions and op.is_registered and _ends_unread(op):
            return self.error(_UNREAD_END, op._offset)
        if isinstance(op, Tightened) and (fault := op.version_fault()):
            return self.error(fault, op._offset)
        if self.is_lenient:
            is_over = ends_line or self.peek("}")
        else:
            # A bare word on a new line may be an op of the enclosing dialect.
            word = ends_line and self.peek_keyword()
            is_over = bool(OP_START.match(self.text, self.pos)) or self.peek(("{-#", '"'))
            name = self.full_name(word) if word else ""
            is_over = is_over or bool(name and (registry.find_op(name) or is_mistaken_op(name)))
            if ends_line and not is_over:
                from irkit.text.read.statements import DEFINES_BY_OP

                is_over = bool(DEFINES_BY_OP(self.text, self.pos))
        return None if is_over else self.error("expected the end of the op")
