"""Loop nests over tensors and memrefs, each written as one op."""

from irkit.dialects.linalg.attributes import *
from irkit.dialects.linalg.contractions import *
from irkit.dialects.linalg.convolutions import *
from irkit.dialects.linalg.elementwise import *
from irkit.dialects.linalg.generic import *
from irkit.dialects.linalg.named import *
from irkit.dialects.linalg.packing import *
from irkit.dialects.linalg.primitives import *
from irkit.dialects.linalg.structured import *
from irkit.dialects.linalg.transforms import *
