"""Reads dumps. An op that does not parse may be from another version of MLIR, so it is kept."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irkit import ir
from irkit.ir.strings import unquote
from irkit.text.read.ops import OP_NAME, GiveUp, OpReader
from irkit.text.read.parser import Argument

_ENDS_LINE = re.compile(r"\n[ \t]*\Z").search


class LenientReader(OpReader):
    is_lenient = True

    def __init__(self, source: ir.Source, allow_unregistered: bool) -> None:
        super().__init__(source, allow_unregistered)
        self._regions_read: list[ir.Region] = []
        """Those of the ops that are being read, outermost first."""

    def region(self, arguments: Sequence[Argument] = ()) -> ir.Region:
        outer = len(self._regions_read)
        try:
            region = super().region(arguments)
        finally:
            del self._regions_read[outer:]
        self._regions_read.append(region)
        return region

    def _op(self, result_count: int) -> ir.Op:
        start, outer, undefined = self.pos, len(self._regions_read), self.scopes.undefined
        state = self.depth, self.default_dialect, len(undefined), len(self.errors)
        if start not in self.misfits:
            try:
                op = super()._op(result_count)
                if self._fits(op, result_count):
                    return op
                op.drop_uses()
            except ir.Error as error:
                if isinstance(error, GiveUp) or not OP_NAME.match(self.text, start):
                    raise
            self.misfits.add(start)
        for nested in (op for read in self._regions_read[outer:] for block in read for op in block):
            nested.drop_uses()
        self.depth, self.default_dialect, known, errors = state
        while len(undefined) > known:
            undefined.popitem()
        del self.errors[errors:]
        self.pos = self.op_offset = start
        found = self.match(OP_NAME)
        assert found is not None
        name = self._full_name(found[1]) if found[1] else unquote(found[2])
        return self._placed(self._kept(name, found[1] or found[2], result_count), start)

    def _fits(self, op: ir.Op, result_count: int) -> bool:
        """A printer names every result and ends each op's line, but for the op in `mask { op }`."""
        if self.at_end or _ENDS_LINE(self.text, op._offset, self.pos):
            return len(op._results) == result_count
        return self.peek("}") and result_count in (0, len(op._results))
