"""The array programs that JAX and PyTorch export. The `semantics` follow its specification."""

from irkit.dialects.stablehlo.attributes import *
from irkit.dialects.stablehlo.control import *
from irkit.dialects.stablehlo.distributed import *
from irkit.dialects.stablehlo.elementwise import *
from irkit.dialects.stablehlo.functions import *
from irkit.dialects.stablehlo.indexing import *
from irkit.dialects.stablehlo.numerics import *
from irkit.dialects.stablehlo.products import *
from irkit.dialects.stablehlo.reductions import *
from irkit.dialects.stablehlo.shapes import *
from irkit.dialects.stablehlo.slices import *
from irkit.dialects.stablehlo.targets import *
from irkit.dialects.stablehlo.windows import *
