"""Arithmetic on complex numbers."""

from irkit.dialects.complex.attributes import *
from irkit.dialects.complex.families import *
from irkit.dialects.complex.functions import *
