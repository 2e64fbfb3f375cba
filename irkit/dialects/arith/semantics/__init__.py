"""What each arithmetic op computes on one element. See `irkit.interpret.scalars`."""

from irkit.dialects.arith.semantics.casts import *
from irkit.dialects.arith.semantics.combining import *
from irkit.dialects.arith.semantics.floats import *
from irkit.dialects.arith.semantics.integers import *
