"""Takes a program down to LLVM with irkit's passes, and runs it there."""

from pathlib import Path

import irkit
from support import run_tool, tool

TO_LLVM = (
    "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-to-llvm,"
    "reconcile-unrealized-casts"
)
VECTORS = "convert-vector-to-scf,convert-vector-to-llvm"


def lowered(text, pipeline=VECTORS):
    module = irkit.apply(text, f"{pipeline},{TO_LLVM}")
    assert {op.dialect for op in module.walk()} == {"builtin", "llvm"}
    return module


# Without optimization, LLVM 22 crashes on masks of one lane if the machine has AVX-512.
def native_output(text, pipeline=VECTORS, level="-O1"):
    library = Path(tool("mlir-runner-22")).resolve().parents[1] / "lib/libmlir_c_runner_utils.so"
    flags = [level, "-e", "main", "--entry-point-result=void", f"--shared-libs={library}"]
    done = run_tool("mlir-runner-22", str(lowered(text, pipeline)), *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout


def printed_everywhere(text, pipeline=VECTORS, level="-O1"):
    """What `main` prints, once that is the same as written, lowered and compiled."""
    expected = irkit.run(text, "main").output
    assert irkit.run(lowered(text, pipeline), "main").output == expected != ""
    assert native_output(text, pipeline, level) == expected
    return expected
