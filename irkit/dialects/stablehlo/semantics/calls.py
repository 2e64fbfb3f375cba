"""Custom calls: the user's functions, and the targets that JAX uses for hints and assertions."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.targets import HINTS, custom_calls
from irkit.interpret.errors import AssertionFailed, RunError, Unsupported
from irkit.interpret.numpy_values import dtype_of, from_other_library
from irkit.interpret.semantics import emits, forward
from irkit.interpret.tensors.exchange import give_array
from irkit.interpret.tensors.values import Tensor, fitting
from irkit.ir import registry
from irkit.ir.shaped import compatible_sizes

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

built_in: dict[str, Callable[[hlo.CustomCall, Compiler], None]] = dict.fromkeys(HINTS, forward)


def _for_python(machine: Machine, value: Any) -> Any:
    if not isinstance(value, Tensor):
        return tuple([_for_python(machine, member) for member in value])
    value.defined(machine, "an operand")
    return give_array(machine, value.moved(np.copy), value.element)


def _from_python(given: Any, type: ir.Type) -> Any:
    if isinstance(type, ir.TupleType):
        return tuple(_each_from_python(given, type.types))
    if not isinstance(type, ir.BaseTensorType):
        return ()
    array = np.array(from_other_library(given, dtype_of(type.element)))
    is_fit = not isinstance(type, ir.TensorType) or compatible_sizes(array.shape, type.shape)
    if not is_fit or array.dtype.kind not in "biufc":
        raise RunError(f"got {array.dtype} of shape {array.shape} from its function for '{type}'")
    return fitting(array, type)


def _each_from_python(given: Any, types: Sequence[ir.Type]) -> list[Any]:
    if types and not (isinstance(given, tuple | list) and len(given) == len(types)):
        raise RunError(f"expects a tuple of {len(types)} results from its function")
    return list(map(_from_python, given if types else (), types))


def _calling(function: Callable[..., Any], op: hlo.CustomCall, code: Compiler) -> None:
    machine, types = code.machine, ir.types_of(op.results)
    takes_op = inspect.isfunction(function) and "op" in inspect.signature(function).parameters

    def call(*values: Any) -> Any:
        found = function(*_for_python(machine, values), **{"op": op} if takes_op else {})
        return _from_python(found, types[0]) if len(types) == 1 else _each_from_python(found, types)

    code.give(code.call(call, *op.inputs))


def _shape_assertion(holds: Any, *sizes: Any, op: ir.Op) -> None:
    if not holds:
        message = op.attributes.get("error_message")
        text = message.value if isinstance(message, ir.StringAttr) else ""
        for number, size in enumerate(sizes):
            text = re.sub(rf"\{{{number}\}}", str(size), text)
        raise AssertionFailed(f"failed: {text}")


built_in["shape_assertion"] = lambda op, code: _calling(_shape_assertion, op, code)


@emits(hlo.CustomCall)
def custom_call(op: hlo.CustomCall, code: Compiler) -> None:
    registry.load_part("chlo", "semantics")  # exported programs spell some of its ops as calls
    if (name := op.call_target_name) in custom_calls:
        _calling(custom_calls[name], op, code)
    elif name in built_in:
        built_in[name](op, code)
    else:
        raise Unsupported(
            f"calls @{name}, which irkit does not know; give it a function of NumPy arrays with "
            f"irkit.dialects.stablehlo.custom_calls[{name!r}] = function"
        )
