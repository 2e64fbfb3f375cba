"""Integer and floating-point arithmetic, on scalars, vectors and tensors."""

from irkit.dialects.arith.attributes import *
from irkit.dialects.arith.casts import *
from irkit.dialects.arith.comparisons import *
from irkit.dialects.arith.constant import *
from irkit.dialects.arith.floats import *
from irkit.dialects.arith.integers import *
