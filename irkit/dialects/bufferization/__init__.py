"""The border between tensors and the buffers that hold them."""

from irkit.dialects.bufferization.ownership import *
from irkit.dialects.bufferization.tensors import *
