"""LLVM IR as a dialect. Intrinsics are under `llvm.intrinsics`."""

from irkit.dialects.llvm import intrinsics as intrinsics
from irkit.dialects.llvm.addresses import *
from irkit.dialects.llvm.aggregates import *
from irkit.dialects.llvm.arithmetic import *
from irkit.dialects.llvm.atomics import *
from irkit.dialects.llvm.attributes import *
from irkit.dialects.llvm.branches import *
from irkit.dialects.llvm.calls import *
from irkit.dialects.llvm.casts import *
from irkit.dialects.llvm.constants import *
from irkit.dialects.llvm.functions import *
from irkit.dialects.llvm.globals import *
from irkit.dialects.llvm.linkage import *
from irkit.dialects.llvm.memory import *
from irkit.dialects.llvm.module_settings import *
from irkit.dialects.llvm.types import *
