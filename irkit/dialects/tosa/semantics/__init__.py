"""What TOSA's ops compute, by its specification. `irkit.interpret.tensors` has the kernels.

Where the specification leaves one element unpredictable, that element is poison. Shapes that do not
fit, and indices out of bounds, are undefined behaviour.
"""

from irkit.dialects.tosa.semantics import (
    control,
    elementwise,
    layout,
    products,
    reductions,
    resize,
    scaling,
    shapes,
)

__all__ = [
    "control",
    "elementwise",
    "layout",
    "products",
    "reductions",
    "resize",
    "scaling",
    "shapes",
]
