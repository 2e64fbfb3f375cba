"""The Tensor Operator Set Architecture: the layers of neural networks, on whole tensors."""

from irkit.dialects.tosa import examples
from irkit.dialects.tosa.attributes import *
from irkit.dialects.tosa.control import *
from irkit.dialects.tosa.conversions import *
from irkit.dialects.tosa.elementwise import *
from irkit.dialects.tosa.functions import *
from irkit.dialects.tosa.indexing import *
from irkit.dialects.tosa.layout import *
from irkit.dialects.tosa.products import *
from irkit.dialects.tosa.reductions import *
from irkit.dialects.tosa.shapes import *
from irkit.dialects.tosa.types import *
from irkit.dialects.tosa.variables import *
from irkit.dialects.tosa.windows import *

examples.document()
