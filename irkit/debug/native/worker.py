"""The process that compiles LLVM IR, and forks to run it. It imports nothing of irkit.

A run can spoil only its own copy of the process, so the next one needs no new start.
"""

from __future__ import annotations

import ctypes
import faulthandler
import math
import mmap
import os
import resource
import socket
import sys
from multiprocessing.connection import Connection
from typing import Any

import llvmlite.binding as llvm

_ROOM = 1 << 28
"""For Python and LLVM, beyond the program's own budget."""
_ROOM_TO_COMPILE = 4 << 30
"""LLVM takes memory for each lane of a vector, which a short text can ask for."""
_LONGEST_OPTIMISED = 15_000
"""Lines of one function. LLVM's passes take time with the square of that."""
_OF_ONE = """exp exp2 exp10 expm1 log log2 log10 log1p cbrt erf erfc
    sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"""


def _through_double(name: str, count: int) -> str:
    """As the interpreter computes it, where C's own function for `float` may be a digit off."""
    each = range(count)
    return f"""declare double @{name}({", ".join(["double"] * count)})
    define float @{name}f({", ".join([f"float %x{i}" for i in each])}) {{
      {" ".join([f"%y{i} = fpext float %x{i} to double" for i in each])}
      %wide = call double @{name}({", ".join([f"double %y{i}" for i in each])})
      %narrow = fptrunc double %wide to float
      ret float %narrow
    }}\n"""


_LIBRARY = {
    **{f"{name}f": _through_double(name, 1) for name in _OF_ONE.split()},
    **{f"{name}f": _through_double(name, 2) for name in ("pow", "atan2")},
    "sincosf": """define void @sincosf(float %x, ptr %sin, ptr %cos) noinline optnone {
      %s = call float @sinf(float %x)
      %c = call float @cosf(float %x)
      store float %s, ptr %sin
      store float %c, ptr %cos
      ret void
    }\n""",
    "__truncsfbf2": """define bfloat @__truncsfbf2(float %x) {
      %bits = bitcast float %x to i32
      %high = lshr i32 %bits, 16
      %odd = and i32 %high, 1
      %half = add i32 %odd, 32767
      %sum = add i32 %bits, %half
      %rounded = lshr i32 %sum, 16
      %quiet = or i32 %high, 64
      %nan = fcmp uno float %x, %x
      %word = select i1 %nan, i32 %quiet, i32 %rounded
      %short = trunc i32 %word to i16
      %narrow = bitcast i16 %short to bfloat
      ret bfloat %narrow
    }\n""",
    # Rounding to an odd `float` first makes the second rounding the only one that shows.
    "__truncdfbf2": """define bfloat @__truncdfbf2(double %x) {
      %near = fptrunc double %x to float
      %back = fpext float %near to double
      %bits = bitcast float %near to i32
      %sizes = bitcast double %x to i64
      %nears = bitcast double %back to i64
      %over = icmp ugt i64 %nears, %sizes
      %step = zext i1 %over to i32
      %below = sub i32 %bits, %step
      %odd = or i32 %below, 1
      %inexact = fcmp one double %back, %x
      %word = select i1 %inexact, i32 %odd, i32 %bits
      %single = bitcast i32 %word to float
      %narrow = call bfloat @__truncsfbf2(float %single)
      ret bfloat %narrow
    }\n""",
}


def _engine(text: str, level: int) -> Any:
    target = llvm.Target.from_default_triple()
    cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = target.create_target_machine(cpu, features, opt=min(level, 1), jit=True)
    module = llvm.parse_assembly(text, llvm.create_context())
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    module.verify()
    if level and max(part.count("\n") for part in text.split("\ndefine ")) <= _LONGEST_OPTIMISED:
        options = llvm.create_pipeline_tuning_options(speed_level=level)
        options.loop_unrolling = False  # it doubles the time to compile, and gains little
        builder = llvm.create_pass_builder(machine, options)
        builder.getModulePassManager().run(module, builder)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine


class Worker:
    def __init__(self) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        if sys.platform == "linux":
            llvm.load_library_permanently("libgcc_s.so.1")  # for f16 and for wide division
        self._library = _engine("".join(_LIBRARY.values()), 0)
        for name in _LIBRARY:
            llvm.add_symbol(name, self._library.get_function_address(name))
        self._callback = ctypes.CFUNCTYPE(None, ctypes.c_int64)(self._serve)
        llvm.add_symbol("irkit_callback", ctypes.cast(self._callback, ctypes.c_void_p).value)
        self._compiled: tuple[str, Any] = "", None
        self._map = ctypes.CDLL(None).mmap
        self._map.restype = ctypes.c_void_p
        self._map.argtypes = ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long

    def compile(self, text: str) -> str | None:
        """Gives LLVM's complaint."""
        limits = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= limits[0] <= _ROOM_TO_COMPILE:
            resource.setrlimit(resource.RLIMIT_DATA, (_ROOM_TO_COMPILE, limits[1]))
        try:
            if text != self._compiled[0]:
                self._compiled = text, _engine(text, 1)
        except RuntimeError as error:
            return str(error)
        finally:
            resource.setrlimit(resource.RLIMIT_DATA, limits)
        return None

    def _serve(self, call: int | None) -> None:
        """Stop at a call, or at the end, and answer questions on memory until told to go on."""
        try:
            self._host.send((call, ctypes.string_at(*self._frame)))
            while isinstance(message := self._host.recv(), tuple):
                self._host.send(ctypes.string_at(*message))
        except (EOFError, OSError):
            os._exit(0)
        for address, data in message:
            ctypes.memmove(address, bytes(data), len(data))

    def run(self, host: Connection) -> None:
        self._host = host
        try:
            arguments, seconds, memory = host.recv()
        except EOFError:  # the arguments did not fit
            return
        for address, data, is_constant in arguments:
            access, kind = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | mmap.MAP_ANON
            if self._map(address, len(data) or 1, access, kind, -1, 0) != address:
                raise OSError(f"cannot map an argument at {address:#x}")
            ctypes.memmove(address, data, len(data))
            if is_constant:
                place = ctypes.c_void_p(address), ctypes.c_size_t(len(data))
                ctypes.CDLL(None).mprotect(*place, mmap.PROT_READ)
        self._frame = arguments[0][0], len(arguments[0][1])
        del arguments
        # The host keeps the time. This ends a loop that outlives the host.
        _limit(resource.RLIMIT_CPU, math.ceil(min(seconds, 1 << 31)) + 2)
        _limit(resource.RLIMIT_DATA, memory + _ROOM)
        ctypes.CFUNCTYPE(None)(self._compiled[1].get_function_address("irkit_start"))()
        self._serve(None)


def _limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = min(most, sys.maxsize if hard == resource.RLIM_INFINITY else hard)
    resource.setrlimit(kind, (most, most))


def main(descriptor: int) -> None:
    """For each text: LLVM's complaint or None, then a socket for the run, then how that ended."""
    _limit(resource.RLIMIT_CORE, 0)
    faulthandler.disable()
    worker, line = Worker(), socket.socket(fileno=os.dup(descriptor))
    control = Connection(descriptor)
    while True:
        try:
            control.send(complaint := worker.compile(control.recv()))
        except (EOFError, OSError):
            os._exit(0)
        if complaint is None:
            (host,) = socket.recv_fds(line, 1, 1)[1]
            if not (child := os.fork()):
                control.close()
                line.close()
                worker.run(Connection(host))
                os._exit(0)
            os.close(host)
            control.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


if __name__ == "__main__":
    main(int(sys.argv[1]))
