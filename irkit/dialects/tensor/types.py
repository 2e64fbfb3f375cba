"""The types of tensor values, and the checks that several ops make of them."""

from __future__ import annotations

from irkit import ir
from irkit.define import Invalid, Value


def ranked(value: Value) -> ir.TensorType:
    """The type of a value that must be a ranked tensor."""
    type = value.type
    if not isinstance(type, ir.TensorType):
        raise Invalid(f"expected a ranked tensor, but got '{type}'", culprit=value)
    return type


def keeps_static_sizes(source: ir.Type, target: ir.Type) -> bool:
    """Whether `target` is a ranked tensor that says all that `source` says about its shape."""
    return (
        isinstance(source, ir.TensorType)
        and isinstance(target, ir.TensorType)
        and target.replace(shape=source.shape) is source
        and source.rank == target.rank
        and all(a in (b, ir.DYNAMIC) for a, b in zip(source.shape, target.shape, strict=True))
    )
