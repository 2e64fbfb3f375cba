"""Vectors of any rank, fixed-length and scalable, and how they move to and from memory."""

from irkit.dialects.vector.attributes import *
from irkit.dialects.vector.contraction import *
from irkit.dialects.vector.elements import *
from irkit.dialects.vector.masks import *
from irkit.dialects.vector.memory import *
from irkit.dialects.vector.output import *
from irkit.dialects.vector.products import *
from irkit.dialects.vector.rearranging import *
from irkit.dialects.vector.reductions import *
from irkit.dialects.vector.shapes import *
from irkit.dialects.vector.slices import *
from irkit.dialects.vector.transfer_syntax import *
from irkit.dialects.vector.transfers import *
from irkit.dialects.vector.views import *
