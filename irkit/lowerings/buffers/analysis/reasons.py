"""Why an operand cannot be updated in place, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Call, Function
from irkit.dialects import bufferization
from irkit.lowerings.buffers.interface import owner_of
from irkit.rewrite.rehearsal import mention
from irkit.rewrite.steps import Reason

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.alias_sets import Read, Write
    from irkit.lowerings.buffers.analysis.flow import Flow, Use


def _named(value: ir.Value) -> str:
    return f"`{value.name}`" if value.name else "the tensor"


def _writer(flow: Flow, write: Write) -> str:
    op = write.use.op
    return f"{mention(op)}{', which stays on tensors, could' if op in flow.unknown else ' would'}"


def spoiled(flow: Flow, read: Read, write: Write) -> Reason:
    writer, value = _writer(flow, write), _named(read.use.value)
    if read.reader is None:
        sentence = f"{writer} overwrite {value} while {mention(read.use.op)} keeps a result in it."
        return Reason(sentence, {"write": write.use.op, "read": read.use.op})
    if write.at > flow.order.end[read.use.op] and flow.access(read.use).escapes:
        sentence = (
            f"{writer} overwrite {value}, whose buffer {mention(read.use.op)} has handed out."
        )
        return Reason(sentence, {"write": write.use.op, "read": read.use.op})
    reader, when = mention(read.reader), "later"
    if read.loop is not None and flow.order.start[read.use.op] <= write.at:
        when = "again on the loop's next trip"
    elif read.reader is write.use.op or read.reader.contains(write.use.op):
        when = "meanwhile"
    reader = "it" if read.reader is write.use.op else reader
    sentence = f"{writer} overwrite {value}, which {reader} reads {when}."
    return Reason(sentence, {"write": write.use.op, "read": read.reader})


def unwritable(flow: Flow, value: ir.Value, write: Write) -> Reason:
    owner = owner_of(value)
    part, why = "owner", f"it belongs to {mention(owner)}, which stays on tensors"
    if owner.is_constant:
        part, why = "constant", "it is a constant"
    elif isinstance(owner, Function):
        part, why = "argument", "it is an argument marked `bufferization.writable = false`"
        if owner in flow.unknown:
            why = "it is an argument, and `bufferize-function-boundaries` is off"
    elif isinstance(owner, bufferization.ToTensor):
        why = f"{mention(owner)} does not say `writable`"
    elif isinstance(owner, Call) and owner not in flow.unknown:
        part, why = "call", f"{mention(owner)} may return a constant or another read-only buffer"
    sentence = f"{_writer(flow, write)} overwrite {_named(value)}, but {why}."
    return Reason(sentence, {"write": write.use.op, part: owner})


def racing(flow: Flow, write: Write) -> Reason:
    loop = flow.loop[write.use.op]
    assert loop is not None and loop.parallel is not None
    sentence = (
        f"{_writer(flow, write)} write {_named(write.use.value)} in all trips of "
        f"{mention(loop.parallel)} at once, so each trip gets a buffer of its own."
    )
    return Reason(sentence, {"write": write.use.op, "loop": loop.parallel})


def returned_to_itself(use: Use, fixed: ir.Value) -> Reason:
    sentence = (
        f"The function calls itself and may write what it gets back, but {_named(use.value)} may "
        f"be the read-only buffer of {mention(owner_of(fixed))}."
    )
    return Reason(sentence, {"returned": use.op, "read_only": owner_of(fixed)})


def unanalysed(use: Use) -> Reason:
    sentence = (
        f"{mention(use.op)} writes {_named(use.value)}, and the options turn the analysis off."
    )
    return Reason(sentence, {"write": use.op})


def escaping(use: Use, loop: ir.Op) -> Reason:
    sentence = (
        f"{mention(loop)} may write what it carries, and {_named(use.value)} may be in a buffer "
        "that is used elsewhere too."
    )
    return Reason(sentence, {"write": loop, "carried": use.op})
