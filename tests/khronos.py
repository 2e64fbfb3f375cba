"""Khronos's compiler, assembler, validator and grammar."""

import functools
import json
import struct
import subprocess
import tempfile
from pathlib import Path

from support import missing, tool

GRAMMARS = Path("/usr/include/spirv/unified1")


def pipe(name, data, *flags):
    done = subprocess.run([tool(name), *flags], input=data, capture_output=True, timeout=60)
    assert done.returncode == 0, (done.stderr or done.stdout).decode()
    return done.stdout


def validate(data, environment="vulkan1.1"):
    pipe("spirv-val", data, "--target-env", environment, "-")


def listing(data):
    return pipe("spirv-dis", data, "-").decode()


@functools.cache
def compiled(path, environment="vulkan1.1", *flags):
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "a.spv")
        pipe("glslangValidator", b"", "--target-env", environment, *flags, path, "-o", binary)
        return binary.read_bytes()


def assembled(text):
    header = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
    source = text if "OpMemoryModel" in text else header + text
    return pipe("spirv-as", source.encode(), "--target-env", "spv1.3", "-", "-o", "-")


def pack(*instructions):
    words = [0x07230203, 0x10600, 0, 1 << 20, 0]
    for opcode, *operands in instructions:
        words += len(operands) + 1 << 16 | opcode, *operands
    return struct.pack(f"<{len(words)}I", *words)


def string(text):
    return struct.unpack(f"<{len(text) // 4 + 1}I", text + bytes(4 - len(text) % 4))


@functools.cache
def installed_grammar(name="spirv.core"):
    if not GRAMMARS.exists():
        missing("spirv-headers")
    return json.loads((GRAMMARS / f"{name}.grammar.json").read_text())
