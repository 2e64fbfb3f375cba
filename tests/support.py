"""What several test files need."""

import contextlib
import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from irkit.cli import opt

TESTS = Path(__file__).parent
INSTALL = "apt-get install mlir-22-tools libmlir-22-dev llvm-22 llvm-22-tools spirv-tools spirv-headers glslang-tools chromium"


def tool(name):
    """The path of a Debian tool. Without it the test is skipped, or fails under `.ci/run`."""
    return shutil.which(name) or missing(name)


def missing(name):
    message = f"{name} is missing: {INSTALL}"
    if os.environ.get("IRKIT_REQUIRE_TOOLS"):
        pytest.fail(message)
    pytest.skip(message)


def run_tool(name, text, *flags):
    return subprocess.run(
        [tool(name), *flags], input=text, capture_output=True, text=True, timeout=60
    )


def irkit_opt(text, *flags):
    """Run `irkit-opt` in this process, with a result like that of `subprocess.run`."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "input.mlir"), Path(folder, "output.mlir")
        source.write_text(text, encoding="utf-8")
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            status = opt.main([str(source), "-o", str(output), *flags])
        printed = output.read_text(encoding="utf-8") if output.exists() else ""
    return subprocess.CompletedProcess(flags, status, printed, errors.getvalue())
