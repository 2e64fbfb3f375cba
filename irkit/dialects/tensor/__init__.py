"""Arrays as values: making them, reading and replacing their parts, and changing their shapes."""

from irkit.dialects.tensor.creation import *
from irkit.dialects.tensor.elements import *
from irkit.dialects.tensor.gathering import *
from irkit.dialects.tensor.growing import *
from irkit.dialects.tensor.reshapes import *
from irkit.dialects.tensor.shapes import *
from irkit.dialects.tensor.slices import *
