"""LLVM's intrinsics. Those that differ only in name are found in tables: `FLOAT_UNARY["sqrt"]`."""

from irkit.dialects.llvm.intrinsics.coroutines import *
from irkit.dialects.llvm.intrinsics.hints import *
from irkit.dialects.llvm.intrinsics.memory import *
from irkit.dialects.llvm.intrinsics.numbers import *
from irkit.dialects.llvm.intrinsics.predicated import *
from irkit.dialects.llvm.intrinsics.vectors import *
