"""SPIR-V binaries. The op declarations say how each instruction is laid out."""

from irkit.formats.spirv.read_module import deserialize
from irkit.formats.spirv.words import Binary, BinaryError
from irkit.formats.spirv.write_module import serialize

__all__ = ["Binary", "BinaryError", "deserialize", "serialize"]
