"""What each op computes on one device.

Where the specification leaves a result to the implementation, a run gives what XLA does on a
processor. A strict run, as blame makes, gives poison there.
"""

from irkit.dialects.stablehlo.semantics import (  # noqa: F401
    calls,
    control,
    indexing,
    lapack,
    numerics,
    pointwise,
    products,
    random,
    reductions,
    shapes,
    sorting,
)
