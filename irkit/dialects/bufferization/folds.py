"""The folds of bufferization ops."""

from __future__ import annotations

from irkit.dialects.bufferization import Clone, ToBuffer, ToTensor
from irkit.dialects.memref.matching import before_cast
from irkit.rewrite import Folded, folds


@folds.add
def tensor_of_its_buffer(op: ToTensor) -> Folded:
    """to_tensor(to_buffer(t)) -> t, if no op stands between them to write the buffer"""
    inner = op.buffer.op
    if isinstance(inner, ToBuffer) and inner.next is op and inner.tensor.type is op.result.type:
        return inner.tensor
    return None


@folds.add
def buffer_of_its_tensor(op: ToBuffer) -> Folded:
    """to_buffer(to_tensor(m)) -> m"""
    inner = op.tensor.op
    is_same = isinstance(inner, ToTensor) and inner.buffer.type is op.result.type
    return inner.operands[0] if inner and is_same else None


@folds.add
def clone_before_cast(op: Clone) -> None:
    """clone(cast(m)) -> clone(m)"""
    op.source = before_cast(op.source)
