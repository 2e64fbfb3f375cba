"""Running an entry point: its bindings are the arguments, and its invocations run in turn."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv.semantics.control import callable_for
from irkit.dialects.spirv.semantics.memory import address_of, initialize
from irkit.dialects.spirv.semantics.values import specialized
from irkit.interpret.constants import value_of
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import MemRef, dense_strides, dot
from irkit.interpret.running import Launch, launchers
from irkit.interpret.semantics import computes

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.define import Function
    from irkit.interpret.machine import Machine

_TRIPLE = ir.VectorType((3,), ir.i32)
_INVOCATION_COST = 16
_ABI = "spirv.entry_point_abi"
_WORKGROUP_SIZE = object()
"""The key in `machine.globals` for the number of invocations in a workgroup."""


@computes(spirv.ControlBarrier)
def barrier(machine: Machine) -> None:
    if machine.globals.get(_WORKGROUP_SIZE, 1) > 1:
        raise Unsupported("waits for other invocations, but they run one after another")


def _leaves(type: ir.Type) -> set[ir.Type]:
    if isinstance(type, spirv.StructType):
        return {leaf for member in type.members for leaf in _leaves(member)}
    return _leaves(spirv.part_type(type, 0)) if spirv.is_composite(type) else {type}


def _host_type(pointer: spirv.PointerType, given: Any) -> ir.Type:
    """What an argument is checked against: a number, an array of numbers, or raw bytes."""
    members = pointer.pointee.members if isinstance(pointer.pointee, spirv.StructType) else ()
    if len(members) == 1 and not isinstance(members[0], spirv.SpirvType):
        if not getattr(given, "ndim", 0):
            return members[0]
    leaves = list(_leaves(pointer.pointee))
    if len(leaves) != 1 or not spirv.is_scalar(leaves[0]):
        return pointer
    is_packed = hasattr(given, "dtype") and given.dtype.kind in "biu" and given.itemsize < 4
    if is_packed and isinstance(leaves[0], ir.IntegerType):
        return pointer
    return ir.UnrankedMemRefType(leaves[0])


def _grid(sizes: Sequence[int]) -> Iterator[list[int]]:
    x, y, z = sizes
    return (
        ([i, j, k] for k in range(z) for j in range(y) for i in range(x)) if x > 0 < y else iter(())
    )


def _built_ins(groups: Sequence[int], size: Sequence[int]) -> Iterator[dict[str, Any]]:
    for group in _grid(groups):
        for local in _grid(size):
            yield {
                "NumWorkgroups": groups,
                "WorkgroupSize": size,
                "WorkgroupId": group,
                "LocalInvocationId": local,
                "LocalInvocationIndex": dot(local[::-1], dense_strides(size[::-1])),
                "GlobalInvocationId": [
                    g * n + i for g, n, i in zip(group, size, local, strict=True)
                ],
            }


class _Kernel:
    def __init__(self, function: spirv.Func, ops: Sequence[ir.Op], args: Sequence[Any]) -> None:
        self.function, self.ops = function, ops
        self.variables = [op for op in ops if isinstance(op, spirv.GlobalVariable)]
        bound = [variable for variable in self.variables if variable.binding is not None]
        self.bound = sorted(bound, key=lambda v: (v.descriptor_set or 0, v.binding))
        self.bound += [v for v in self.variables if v.type.storage_class == "PushConstant"]
        given = [*args, *[None] * len(self.bound)]
        self.types = [_host_type(v.type, arg) for v, arg in zip(self.bound, given, strict=False)]
        if len(args) == len(self.bound) + 1:
            self.types.append(_TRIPLE)

    def _workgroup_size(self, machine: Machine) -> Sequence[int]:
        size: Sequence[int] = (1, 1, 1)
        name = self.function.sym_name
        by_ids = ir.SymbolRefAttr(name), ir.StringAttr("LocalSizeId")
        for op in self.ops:
            if isinstance(op, spirv.ExecutionMode) and op.fn == name:
                if op.execution_mode == "LocalSize" and len(op.values) == 3:
                    size = op.values
            elif isinstance(op, spirv.GlobalOp) and tuple(op.arguments[:2]) == by_ids:
                size = [
                    specialized(n, op, machine) if isinstance(n, ir.SymbolRefAttr) else value_of(n)
                    for n in op.arguments[2:]
                ]
        return size

    def start(self, machine: Machine, arguments: Sequence[Any]) -> None:
        for variable, type, value in zip(self.bound, self.types, arguments, strict=False):
            if isinstance(type, spirv.PointerType | ir.BaseMemRefType):
                machine.globals[variable] = value.aligned if isinstance(value, MemRef) else value
            else:
                machine.memory.store(address_of(variable, machine), variable.type.pointee, (value,))
        groups = arguments[-1] if len(arguments) > len(self.bound) else (1, 1, 1)
        invoke = callable_for(self.function, machine)
        for _ in _invocations(machine, self.variables, groups, self._workgroup_size(machine)):
            invoke()


def _reset(variable: spirv.GlobalVariable, built_ins: dict[str, Any], machine: Machine) -> None:
    name, type = variable.built_in, variable.type.pointee
    if name is None:
        if variable.type.storage_class == "Private":
            initialize(variable, machine)
    elif name in built_ins and isinstance(ir.element_type(type), ir.IntegerType):
        if isinstance(built_ins[name], int) == isinstance(type, ir.VectorType):
            raise Unsupported(f"has the built-in {name} as a '{type}'")
        machine.memory.store(address_of(variable, machine), type, built_ins[name])
    else:
        raise Unsupported(f"needs the built-in {name}, which has no value here")


def _invocations(
    machine: Machine,
    variables: Sequence[spirv.GlobalVariable],
    groups: Sequence[int],
    size: Sequence[int],
) -> Iterator[None]:
    """Sets the variables up for each in turn."""
    machine.globals[_WORKGROUP_SIZE] = prod(size)
    for built_ins in _built_ins(groups, size) if min(size) > 0 else ():
        machine.charge(_INVOCATION_COST + len(variables))
        for variable in variables:
            _reset(variable, built_ins, machine)
        yield


def launch(function: spirv.Func, args: Sequence[Any]) -> Launch:
    ops = function.parent.children() if function.parent else []
    is_entry = any(spirv.entry_function(op) == function.sym_name for op in ops)
    if not is_entry or function.signature.inputs or function.signature.results:
        return Launch(function.signature, lambda machine, xs: callable_for(function, machine)(*xs))
    kernel = _Kernel(function, ops, args)
    return Launch(ir.FunctionType(tuple(kernel.types), ()), kernel.start)


launchers[spirv.Func.name] = launch


def launch_half_lowered(function: Function, args: Sequence[Any]) -> Launch:
    """A kernel that still takes arguments runs as one workgroup, if it asks which it is in."""
    abi, ops = function.attributes[_ABI], (function.parent or function).walk()
    variables = [op for op in ops if isinstance(op, spirv.GlobalVariable) and op.built_in]
    size = abi.workgroup_size if variables and isinstance(abi, spirv.EntryPointABI) else None

    def start(machine: Machine, arguments: Sequence[Any]) -> Any:
        if isinstance(function, spirv.Func):
            invoke = callable_for(function, machine)
        else:
            invoke = machine.scope[machine.function_name(function, len(function.signature.results))]
        turns = _invocations(machine, variables, (1, 1, 1), size or (1, 1, 1))
        return [invoke(*arguments) for _ in turns][-1]

    return Launch(function.signature, start)


launchers[_ABI] = launch_half_lowered
