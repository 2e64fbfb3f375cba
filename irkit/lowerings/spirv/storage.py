"""Numbered memory spaces become storage classes."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv.availability import Environment, declared_target
from irkit.dialects.spirv.enum_kinds import numbered
from irkit.rewrite import define_pass, step

if TYPE_CHECKING:
    from collections.abc import Callable

_SPACES = {
    "vulkan": """StorageBuffer Generic Workgroup=3 Uniform Private Function PushConstant
        UniformConstant Input Output PhysicalStorageBuffer Image""",
    "opencl": "CrossWorkgroup Generic Workgroup=3 UniformConstant Private Function Image",
}


def _mapper(client_api: str) -> Callable[[Any], Any]:
    """A function that changes the memrefs in a type."""
    classes = {number: name for name, number in numbered(_SPACES[client_api]).items()}

    @cache
    def change(item: Any) -> Any:
        if isinstance(item, ir.FunctionType):
            return ir.FunctionType(
                tuple(map(change, item.inputs)), tuple(map(change, item.results))
            )
        if not isinstance(item, ir.BaseMemRefType):
            return item
        space = item.memory_space or ir.IntegerAttr(ir.i64, 0)
        if isinstance(space, ir.IntegerAttr) and space.value in classes:
            space = spirv.enums.StorageClass(classes[space.value])
        if not isinstance(space, spirv.enums.StorageClass):
            raise ir.Invalid("failed to legalize memory space")
        return item.replace(element=change(item.element), memory_space=space)

    return change


@step
def assign_storage_classes(root: ir.Op, change: Callable[[Any], Any]) -> None:
    """memref<T, n> -> memref<T, the storage class for n>, everywhere at once"""
    for op in root.walk():
        arguments = [a for region in op.regions for block in region for a in block.arguments]
        try:
            for value in (*op.results, *arguments):
                if (type := change(value.type)) is not value.type:
                    value.set_type(type)
            for key, attribute in op.attributes.items():
                if isinstance(attribute, ir.Type):
                    if (changed := change(attribute)) is not attribute:
                        op.set_attribute(key, changed)
        except ir.Invalid as fault:
            raise ir.Error(ir.Diagnostic.at(op, f"'{op.name}' op {fault.message}")) from None


@define_pass("map-memref-spirv-storage-class", toward="spirv")
def map_storage_classes(op: ir.Op, *, client_api: str = "vulkan") -> None:
    """Give each memref a storage class. A target environment overrides `client-api`."""
    if client_api not in _SPACES:
        raise ir.Error(f"'{client_api}' is not a client API; there are vulkan and opencl")
    if target := declared_target(op):
        offered = Environment(target)
        client_api = "opencl" if "Kernel" in offered else "vulkan"
    assign_storage_classes(op, _mapper(client_api))
