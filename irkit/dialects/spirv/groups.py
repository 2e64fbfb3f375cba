"""Operations across the invocations of a workgroup or subgroup. Find one by name in `GROUP`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from irkit.define import (
    Holds,
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    operand,
    optional,
    returns,
    signature_only,
)
from irkit.define.rules import Rule
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.constants import Constant, constant_integer
from irkit.dialects.spirv.constraints import (
    AnyValue,
    Bool,
    Bools,
    Floats,
    Integer,
    Integers,
    Scalar,
    Unsigned,
    Unsigned32,
    Vector,
    vector,
)
from irkit.dialects.spirv.instruction import Instruction, length_of, members
from irkit.dialects.spirv.modules import Module
from irkit.dialects.spirv.specialization import ReferenceOf

_Operation = enums.GroupOperation.kind()
_Shareable = Floats | Integers | Bools


class _Scoped(Instruction):
    execution_scope: str = attribute(enums.Scope.kind())


class GroupOp(_Scoped):
    @signature_only
    def verify(self) -> None:
        if self.execution_scope not in ("Workgroup", "Subgroup"):
            raise Invalid("execution scope must be 'Workgroup' or 'Subgroup'")


class SubgroupOp(_Scoped):
    rules: ClassVar[Sequence[Rule]] = (
        Holds(
            "execution_scope must be Scope of value Subgroup",
            lambda op: op.execution_scope == "Subgroup",
        ),
    )


class IntegerReduction(GroupOp, Pure):
    """Combines a value from every invocation."""

    group_operation: str = attribute(_Operation)
    x: Value = operand(Integers)
    result: Value = returns(Integers)
    syntax = "$execution_scope $group_operation $x attr-dict `:` type($x)"
    rules = (SameType("x", "result"),)
    example = "%r = OP <Workgroup> <Reduce> %a : i32"


class FloatReduction(IntegerReduction):
    """Combines a float from every invocation."""

    x: Value = operand(Floats)
    result: Value = returns(Floats)
    example = "%r = OP <Workgroup> <Reduce> %x : f32"


def _verify_cluster_size(size: Value | None) -> None:
    if size is not None:
        if (number := constant_integer(size)) is None:
            raise Invalid("cluster size operand must come from a constant op")
        if number <= 0 or number & (number - 1):
            raise Invalid("cluster size operand must be a power of two")


class ActiveReduction(GroupOp):
    """Combines a value from each active invocation."""

    group_operation: str = attribute(_Operation)
    value: Value = operand(Integers)
    cluster_size: Value | None = optional(Integer, default=None)
    result: Value = returns(Integers)
    syntax = """$execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)?
        attr-dict `:` type($value) (`,` type($cluster_size)^)? `->` type($result)"""
    example = "%r = OP <Subgroup> <Reduce> %a : i32 -> i32"

    def verify(self) -> None:
        if self.group_operation == "ClusteredReduce" and self.cluster_size is None:
            raise Invalid(
                "cluster size operand must be provided for 'ClusteredReduce' group operation"
            )
        _verify_cluster_size(self.cluster_size)


class ActiveFloatReduction(ActiveReduction):
    """Combines a float from each active invocation."""

    value: Value = operand(Floats)
    result: Value = returns(Floats)
    example = "%r = OP <Subgroup> <Reduce> %x : f32 -> f32"


class ActiveLogicalReduction(ActiveReduction):
    """Combines a condition from each active invocation."""

    value: Value = operand(Bools)
    result: Value = returns(Bools)
    example = "%r = OP <Subgroup> <Reduce> %c : i1 -> i1"


class _FromAnother(GroupOp, Pure):
    value: Value = operand(AnyValue)
    source: Value = operand(Integer)
    result: Value = returns(AnyValue)
    syntax = "$execution_scope $value `,` $source attr-dict `:` type($value) `,` type($source)"
    rules = (SameType("value", "result"),)
    example = "%r = OP <Subgroup> %x, %a : f32, i32"


class Shuffle(_FromAnother):
    """The value that another invocation has."""

    value: Value = operand(Scalar | Vector)

    @signature_only
    def verify(self) -> None:
        if self.source.type.signedness == "s":
            raise Invalid("second operand must be a singless/unsigned integer")


class GroupNonUniformShuffle(Shuffle, name="spirv.GroupNonUniformShuffle"):
    """The value that the invocation with a given id has."""

    result: Value = returns(Scalar | Vector)


class GroupBroadcast(_FromAnother, name="spirv.GroupBroadcast"):
    """Gives all invocations the value of one, named by its local id."""

    source: Value = operand(Integers, key="localid")

    @signature_only
    def verify(self) -> None:
        if (count := length_of(self.source.type)) > 3:
            raise Invalid(
                "localid is a vector and can be with only  2 or 3 components, "
                f"actual number is {count}"
            )


class GroupNonUniformBroadcast(_FromAnother, name="spirv.GroupNonUniformBroadcast"):
    """Gives the active invocations the value of one."""

    example = """%first = spirv.Constant 0 : i32
        %r = OP <Subgroup> %x, %first : f32, i32"""

    def verify(self) -> None:
        module = self.enclosing(Module)
        is_free = module is not None and module.vce is not None and module.vce.version >= "v1.5"
        if not is_free and not isinstance(self.source.op, Constant | ReferenceOf):
            raise Invalid("id must be the result of a constant op")


class GroupNonUniformRotateKHR(GroupOp, Pure, name="spirv.GroupNonUniformRotateKHR"):
    """The value of the invocation that is `delta` further on, wrapping round."""

    value: Value = operand(_Shareable)
    delta: Value = operand(Unsigned)
    cluster_size: Value | None = optional(Unsigned, default=None)
    result: Value = returns(_Shareable)
    syntax = """$execution_scope $value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)?
        attr-dict `:` type($value) `,` type($delta) (`,` type($cluster_size)^)?
        `->` type($result)"""
    rules = (SameType("value", "result"),)
    example = "%r = OP <Subgroup> %x, %a : f32, i32 -> f32"

    def verify(self) -> None:
        _verify_cluster_size(self.cluster_size)


class GroupNonUniformQuadSwap(SubgroupOp, name="spirv.GroupNonUniformQuadSwap"):
    """The value of a neighbour in the same quad."""

    value: Value = operand(_Shareable)
    direction: Value = operand(Unsigned)
    result: Value = returns(_Shareable)
    syntax = "$execution_scope $value $direction attr-dict `:` type($value) `,` type($direction)"
    rules = (SameType("value", "result"),)
    example = "%r = OP <Subgroup> %x %a : f32, i32"


class GroupNonUniformElect(GroupOp, name="spirv.GroupNonUniformElect"):
    """Holds in the first active invocation only."""

    result: Value = returns(Bool)
    syntax = "$execution_scope attr-dict `:` type($result)"
    example = "%r = OP <Subgroup> : i1"


class Vote(SubgroupOp):
    """Polls the active invocations."""

    predicate: Value = operand(Bool)
    result: Value = returns(Bool)
    syntax = "$execution_scope $predicate attr-dict `:` type($result)"
    example = "%r = OP <Subgroup> %c : i1"


class GroupNonUniformAllEqual(SubgroupOp, name="spirv.GroupNonUniformAllEqual"):
    """Whether all active invocations have the same value."""

    value: Value = operand(_Shareable)
    result: Value = returns(Bool)
    syntax = "$execution_scope $value attr-dict `:` type($value) `,` type($result)"
    example = "%r = OP <Subgroup> %x : f32, i1"


class GroupNonUniformBallot(GroupOp, name="spirv.GroupNonUniformBallot"):
    """A bit for each invocation in which the predicate holds."""

    predicate: Value = operand(Bool)
    result: Value = returns(vector(Unsigned, 4))
    syntax = "$execution_scope $predicate attr-dict `:` type($result)"
    example = "%r = OP <Subgroup> %c : vector<4xi32>"


class SubgroupBallot(Instruction, name="spirv.KHR.SubgroupBallot"):
    """The form of `spirv.GroupNonUniformBallot` from before SPIR-V 1.3."""

    predicate: Value = operand(Bool)
    result: Value = returns(vector(Integer.where("32-bit integer", lambda t: t.width == 32), 4))
    syntax = "$predicate attr-dict `:` type($result)"
    example = "%r = OP %c : vector<4xi32>"


_BALLOT = "%votes = spirv.GroupNonUniformBallot <Subgroup> %c : vector<4xi32>\n"


class BallotSearch(GroupOp):
    """Finds a set bit in a ballot."""

    value: Value = operand(vector(Unsigned, 4))
    result: Value = returns(Unsigned)
    syntax = "$execution_scope $value attr-dict `:` type($value) `,` type($result)"
    example = _BALLOT + "%r = OP <Subgroup> %votes : vector<4xi32>, i32"


class GroupNonUniformBallotBitCount(SubgroupOp, name="spirv.GroupNonUniformBallotBitCount"):
    """Counts the set bits of a ballot."""

    group_operation: str = attribute(_Operation)
    value: Value = operand(vector(Unsigned32, 4))
    result: Value = returns(Unsigned)
    syntax = """$execution_scope $group_operation $value attr-dict
        `:` type($value) `->` type($result)"""
    example = _BALLOT + "%r = OP <Subgroup> <Reduce> %votes : vector<4xi32> -> i32"


_ACTIVE = "GroupNonUniform"
_FAMILIES: list[tuple[type[Instruction], str, str]] = [
    (IntegerReduction, "Group", "IAdd UMin SMin UMax SMax"),
    (IntegerReduction, "KHR.Group", "IMul"),
    (FloatReduction, "Group", "FAdd FMin FMax"),
    (FloatReduction, "KHR.Group", "FMul"),
    (Vote, _ACTIVE, "All Any"),
    (BallotSearch, _ACTIVE, "BallotFindLSB BallotFindMSB"),
    (Shuffle, _ACTIVE, "ShuffleXor ShuffleUp ShuffleDown"),
    (ActiveReduction, _ACTIVE, "IAdd IMul SMin UMin SMax UMax"),
    (ActiveReduction, _ACTIVE, "BitwiseAnd BitwiseOr BitwiseXor"),
    (ActiveFloatReduction, _ACTIVE, "FAdd FMul FMin FMax"),
    (ActiveLogicalReduction, _ACTIVE, "LogicalAnd LogicalOr LogicalXor"),
]
GROUP: dict[str, type[Any]] = {
    prefix + name: cls
    for family, prefix, names in _FAMILIES
    for name, cls in members(family, names, prefix).items()
}
