"""Buffers in memory: allocating, reading and writing them, and viewing them in other shapes."""

from irkit.dialects.memref.access import *
from irkit.dialects.memref.allocation import *
