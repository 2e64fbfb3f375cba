"""Reads a whole file: aliases, ops and resources."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define.signatures import forget_provisional
from irkit.define.verifier import faults_as_read
from irkit.ir import journal, links, registry
from irkit.ir.bulk import building
from irkit.text.read.aliases import AliasReader
from irkit.text.read.leniently import LenientReader
from irkit.text.read.ops import OpReader
from irkit.text.read.resources import read_resources
from irkit.text.read.shapes.lines import LineReader
from irkit.text.read.signatures import settle
from irkit.text.read.suggestions import identify_other_format
from irkit.text.read.tolerance import Tolerance

if TYPE_CHECKING:
    from irkit.text.read.statements import LostBrace


class _LenientLineReader(LenientReader, LineReader): ...


_READERS: dict[tuple[bool, bool], type[OpReader]] = {
    (False, False): OpReader,
    (False, True): LineReader,
    (True, False): LenientReader,
    (True, True): _LenientLineReader,
}
"""By whether they are lenient, and whether they use line shapes."""


def _resolve_late_locations(reader: OpReader) -> None:
    for target, (name, at) in reader.late_locations:
        location = reader.aliases.get(name)
        if location is None:
            raise reader.error("operation location alias was never defined", at)
        if not isinstance(location, ir.Location):
            raise reader.error(f"expected location, but found '{location}'", at)
        target._location = location


def _top_level(reader: OpReader, aliases: AliasReader) -> ir.Op:
    block, mark = ir.Block(), reader.scopes.enter()
    while not reader.at_end:
        if reader.peek(("#", "!")):
            aliases.read()
        elif reader.peek("{-#"):
            read_resources(reader)
        else:
            reader.ops_into(block, ("#", "!", "{-#"))
    reader.errors += reader.scopes.leave(mark)
    _resolve_late_locations(reader)
    settle(reader.claims)
    only = block.first
    if only is not None and only is block.last and only.name == "builtin.module":
        links.unlink(only)
        return only
    module_class = registry.find_op("builtin.module")
    assert module_class is not None
    module = module_class.create(regions=[ir.Region(block)])
    module._source = reader.source
    module._location = ir.FileLocation(reader.source.name, 0, 0)
    return module


def _read(reader: OpReader) -> tuple[ir.Op | None, list[ir.Diagnostic]]:
    """The module, with stand-ins for what did not parse, and the uses of undefined values."""
    if reader.peek("\ufeff"):
        reader.skip_to(1)
    module, undefined, aliases = None, [], AliasReader(reader)
    try:
        module = _top_level(reader, aliases)
        undefined = sorted(reader.scopes.undefined_values(), key=lambda error: error.span or ())
    except ir.Error as error:
        reader.errors += error.diagnostics
    reader.errors = [error for error in reader.errors if not aliases.caused(error)]
    return module, undefined


def _read_with_lost_braces(reader: OpReader) -> tuple[ir.Op | None, list[ir.Diagnostic]] | None:
    """None if no brace is lost, or if one is out of place and the indentation just odd."""
    from irkit.text.read.statements import lost_braces, with_braces

    source = reader.source
    if not (lost := lost_braces(source.text)):
        return None
    reader.text = text = with_braces(source.text, lost)
    outcome = _read(reader)
    for error in reader.errors:
        at = source.offset(error.line or 1, error.column or 1) if error.source is source else 0
        if text[at : at + 1] != source.text[at : at + 1] and text[at] == "{":
            return None
    reader.errors += [_describe(brace, source) for brace in lost]
    reader.errors.sort(key=lambda error: error.line or 0)
    return outcome


def _describe(lost: LostBrace, source: ir.Source) -> ir.Diagnostic:
    """A `}` that belongs before more of its op, such as `else`, is marked there."""
    from irkit.text.read.statements import code_end, starts_statement

    text, at = source.text, lost.before
    if lost.brace == "{" or text.startswith("}", at) or starts_statement(text, at, 0):
        at = code_end(text, at)
    verb, other = ("begin", "}") if lost.brace == "{" else ("end", "{")
    note = ir.Diagnostic(f"to match this '{other}'", source, lost.partner, severity="note")
    return ir.Diagnostic(f"expected '{lost.brace}' to {verb} a region", source, at, notes=[note])


def read_module(
    source: ir.Source,
    *,
    verify: bool = True,
    allow_unregistered: bool = True,
    lenient: bool = False,
    strict: bool = False,
    by_shapes: bool = True,
    warnings: list[ir.Diagnostic] | None = None,
) -> tuple[ir.Op | None, list[ir.Diagnostic]]:
    """The module, unless the text has syntax errors, and every error that was found.

    `lenient` is for dumps, and `strict` for standing in for `mlir-opt`. What is kept as text but
    may be a slip is added to `warnings`. Reading `by_shapes` is several times as fast, and must
    give the same.
    """
    tolerance = Tolerance.OPEN if verify else Tolerance.ANY_VERSION
    tolerance = Tolerance.DUMP if lenient else Tolerance.STRICT if strict else tolerance
    make_reader = _READERS[tolerance is not Tolerance.STRICT, by_shapes]
    with building(), journal.recording(None):
        module, undefined = _read(reader := make_reader(source, allow_unregistered, tolerance))
        if reader.errors and (said := identify_other_format(source.text)):
            fault = ir.Diagnostic(said, source)
            fault.source = None  # so that no binary is quoted
            return None, [fault]
        if reader.errors and not (strict or lenient):
            again = make_reader(source, allow_unregistered, tolerance)
            if mended := _read_with_lost_braces(again):
                reader, (module, undefined) = again, mended
        # MLIR stops at the first syntax error, but does list every undefined value.
        for later in reader.errors[1:] + (undefined if reader.errors else []):
            later.beyond_mlir = True
        errors = reader.errors + undefined
        unread = [*reader.recovery.unread, reader.scopes.stand_in] if errors else []
        doubted = reader.recovery.in_doubt() if errors else ()
        # A user's own `parse` may do anything to the ops and values that it has read.
        is_plain = by_shapes and reader.scopes.is_in_order and not registry.ops.by_users()
        sound = reader.sound if is_plain and not errors else None
        faults = faults_as_read(module, unread, doubted, sound) if verify and module else []
        forget_provisional()
    if warnings is not None:
        slips = [slip for like in reader.warnings.values() for slip in like.values()]
        warnings += sorted(slips, key=lambda slip: slip.line or 0)
    return None if errors else module, errors + faults


def check_module(source: ir.Source) -> tuple[ir.Op | None, list[ir.Diagnostic]]:
    """As `read_module`, with the warnings after the errors."""
    slips: list[ir.Diagnostic] = []
    module, errors = read_module(source, warnings=slips)
    return module, errors + slips


def parse_module(
    source: ir.Source,
    *,
    verify: bool = True,
    allow_unregistered: bool = True,
    lenient: bool = False,
    strict: bool = False,
) -> ir.Op:
    slips: list[ir.Diagnostic] = []
    module, errors = read_module(
        source,
        verify=verify,
        allow_unregistered=allow_unregistered,
        lenient=lenient,
        strict=strict,
        warnings=slips,
    )
    slips = [*{slip.message: slip for slip in reversed(slips)}.values()][::-1]  # one of each
    if module is None or errors:
        raise ir.Error(*errors, *slips)
    for slip in slips:
        warnings.warn(str(slip), stacklevel=3)
    return module
