"""The array forms of the exact operations. See `irkit.interpret.tensors.kernels`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import complex
from irkit.interpret.errors import Unsupported
from irkit.interpret.scalars import scalars
from irkit.interpret.tensors import on_arrays
from irkit.interpret.tensors.numbers import Array, dtype_for, is_word, round_to
from irkit.interpret.tensors.values import Tensor, any_poison
from irkit.ir.registry import load_part

if TYPE_CHECKING:
    from collections.abc import Callable

_FORMS: dict[type[ir.Op], Callable[..., tuple[Array, ...]]] = {
    complex.Create: lambda fit, x, y: (x, y),
    complex.Re: lambda fit, a, b: (a,),
    complex.Im: lambda fit, a, b: (b,),
    complex.Neg: lambda fit, a, b: (-a, -b),
    complex.Conj: lambda fit, a, b: (a, -b),
    complex.Add: lambda fit, a, b, c, d: (a + c, b + d),
    complex.Sub: lambda fit, a, b, c, d: (a - c, b - d),
    complex.Mul: lambda fit, a, b, c, d: (fit(a * c) - fit(b * d), fit(a * d) + fit(b * c)),
}
"""From the parts of the operands to those of the result."""


def _on_parts(form: Callable[..., tuple[Array, ...]]) -> Callable[..., Tensor]:
    def compute(*operands: Tensor) -> Tensor:
        element: Any = complex.part_type(operands[0].element)
        if not is_word(element):
            raise Unsupported(f"cannot be computed exactly in '{element}'")
        sides = [operand.data for operand in operands]
        parts = [x for z in sides for x in ((z.real, z.imag) if z.dtype.kind == "c" else (z,))]
        if element not in (ir.f32, ir.f64):
            parts = [part.astype(np.float64) for part in parts]
        results = [round_to(x, element) for x in form(lambda x: round_to(x, element), *parts)]
        poison = any_poison([operand.poison for operand in operands])
        if len(results) == 1:
            return Tensor(results[0], element, poison)
        type = ir.ComplexType(element)
        whole = np.empty(np.broadcast_shapes(*[x.shape for x in results]), dtype_for(type))
        whole.real, whole.imag = results
        return Tensor(whole, type, poison)

    return compute


load_part("complex", "semantics")
for _kind, _form in _FORMS.items():
    on_arrays(scalars[_kind.name], takes_tensors=True)(_on_parts(_form))
