"""Mathematical functions beyond arithmetic, on scalars, vectors and tensors."""

from irkit.dialects.math.elementary import *
from irkit.dialects.math.floats import *
from irkit.dialects.math.integers import *
