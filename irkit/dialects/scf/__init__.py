"""Loops and conditionals that keep their structure, as regions."""

from irkit.dialects.scf.conditionals import *
from irkit.dialects.scf.loops import *
from irkit.dialects.scf.parallel import *
from irkit.dialects.scf.terminators import *
