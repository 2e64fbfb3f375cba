"""Buffers in memory: allocating, reading and writing them, and viewing them in other shapes."""

from irkit.dialects.memref.access import *
from irkit.dialects.memref.allocation import *
from irkit.dialects.memref.atomics import *
from irkit.dialects.memref.casts import *
from irkit.dialects.memref.dma import *
from irkit.dialects.memref.globals import *
from irkit.dialects.memref.metadata import *
from irkit.dialects.memref.reshapes import *
from irkit.dialects.memref.slices import *
from irkit.dialects.memref.views import *
