"""Loops and memory accesses whose bounds and subscripts are affine, and so can be analysed."""

from irkit.dialects.affine.applied import AppliedMap as AppliedMap
from irkit.dialects.affine.control import *
from irkit.dialects.affine.dma import *
from irkit.dialects.affine.indices import *
from irkit.dialects.affine.memory import *
from irkit.dialects.affine.parallel import *
