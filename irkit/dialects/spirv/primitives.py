"""What geometry, task and mesh shaders emit."""

from __future__ import annotations

from irkit.define import Invalid, Terminator, Value, operand, optional, signature_only
from irkit.dialects.spirv.constraints import Pointer, Unsigned32
from irkit.dialects.spirv.instruction import Instruction
from irkit.dialects.spirv.types import PointerType


class EmitVertex(Instruction, name="spirv.EmitVertex"):
    """Adds the current outputs to the primitive as a vertex."""

    syntax = "attr-dict"
    example = "OP"


class EndPrimitive(Instruction, name="spirv.EndPrimitive"):
    """Finishes a primitive and starts another."""

    syntax = "attr-dict"
    example = "OP"


class SetMeshOutputs(Instruction, name="spirv.EXT.SetMeshOutputs"):
    """Says how many vertices and primitives the workgroup gives."""

    vertex_count: Value = operand(Unsigned32)
    primitive_count: Value = operand(Unsigned32)
    syntax = "$vertex_count `,` $primitive_count attr-dict `:` type(operands)"
    example = "OP %a, %b : i32, i32"


class EmitMeshTasks(Terminator, Instruction, name="spirv.EXT.EmitMeshTasks"):
    """Ends a task shader, and launches a grid of mesh workgroups."""

    group_count_x: Value = operand(Unsigned32)
    group_count_y: Value = operand(Unsigned32)
    group_count_z: Value = operand(Unsigned32)
    payload: Value[PointerType] | None = optional(Pointer, default=None)
    syntax = """$group_count_x `,` $group_count_y `,` $group_count_z (`,` $payload^)?
        attr-dict `:` type(operands)"""
    example = "OP %a, %a, %b : i32, i32, i32"

    @signature_only
    def verify(self) -> None:
        if self.payload and self.payload.type.storage_class != "TaskPayloadWorkgroupEXT":
            raise Invalid(
                "payload must be a variable with a storage class of TaskPayloadWorkgroupEXT"
            )
