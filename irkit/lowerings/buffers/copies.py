"""Gives each operand that cannot be updated in place a tensor of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import bufferization, tensor, vector
from irkit.lowerings.buffers.analysis.decisions import refusal
from irkit.lowerings.buffers.sizes import dynamic_sizes_of
from irkit.rewrite import Rewriter, explain, step
from irkit.rewrite.steps import Reason

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.decisions import Decisions
    from irkit.lowerings.buffers.analysis.flow import Flow, Use
    from irkit.lowerings.buffers.buffer_types import BufferTypes


def _viewed(flow: Flow, use: Use) -> ir.Value | None:
    """The result to copy in place of the operand, if it is a mere view and so may be smaller."""
    access = flow.access(use)
    if access.writes or len(access.aliases) != 1 or access.is_pinned:
        return None
    (view,) = access.aliases
    is_plain = view.op is use.op and len(flow.sources[view]) == 1
    return view if is_plain and isinstance(view.type, ir.TensorType) else None


def _replace(use: Use, view: ir.Value | None, new: ir.Op) -> None:
    if view is None:
        use.op.set_operand(use.position, new.results[0])
    else:
        view.replace_uses(new.results[0], lambda op: op is not new and type(op) is not tensor.Dim)


def _rewriter_for(op: ir.Op, view: ir.Value | None) -> Rewriter:
    rewriter = Rewriter(op)
    if view is not None:
        assert op.block is not None
        rewriter.go_to(op.next or op.block)
    elif isinstance(mask := op.parent, vector.Mask):  # which holds one op and no more
        rewriter.go_to(mask)
    return rewriter


@step
def copy_tensor(
    op: ir.Op, use: Use, view: ir.Value | None, space: ir.Attribute | None, reason: Reason
) -> ir.Op:
    """The op gets a copy of a tensor that it may not share."""
    explain(reason.sentence, **reason.ops)
    source = view or use.value
    copy = bufferization.AllocTensor((), source, None, space, result_types=[source.type])
    _replace(use, view, _rewriter_for(op, view).insert(copy))
    return copy


@step
def allocate_tensor(
    op: ir.Op, use: Use, view: ir.Value | None, space: ir.Attribute | None, reason: Reason
) -> ir.Op:
    """The op gets a new tensor in place of one that it may not share, and does not read."""
    explain(reason.sentence, **reason.ops)
    source, rewriter = view or use.value, _rewriter_for(op, view)
    sizes = dynamic_sizes_of(source, rewriter)
    new = bufferization.AllocTensor(sizes, None, None, space, result_types=[source.type])
    _replace(use, view, rewriter.insert(new))
    return new


def insert_copies(decisions: Decisions, types: BufferTypes) -> dict[ir.Op, Reason]:
    """The new ops, each with the reason for it."""
    flow, planned = decisions.flow, []
    for op in flow.ops:
        for use, access in flow.uses(op) if op not in flow.unknown else ():
            if (reason := decisions.copied.get(use)) is None:
                continue
            if not isinstance((_viewed(flow, use) or use.value).type, ir.TensorType):
                raise refusal(op, "copying of unranked tensors is not implemented", reason)
            is_needed = flow.written_at[use.value] is not None and flow.reader_through(use, access)
            if not is_needed:
                sentence = f"{reason.sentence} Nothing needs copying: a new buffer is enough."
                reason = Reason(sentence, reason.ops)
            space = types.of(use.value).memory_space
            planned.append((copy_tensor if is_needed else allocate_tensor, use, space, reason))
    return {
        insert(use.op, use, _viewed(flow, use), space, reason): reason
        for insert, use, space, reason in planned
    }
