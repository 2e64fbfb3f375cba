"""What front ends use beside StableHLO: special functions, `top_k` and broadcasting."""

from irkit.dialects.chlo.broadcasting import *
from irkit.dialects.chlo.ops import *
