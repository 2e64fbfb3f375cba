"""A SPIR-V binary's instructions beside its MLIR listing, and which of them belong together."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections import defaultdict

from irkit import ir
from irkit.dialects import spirv
from irkit.formats import read_file
from irkit.formats.files import read_bytes
from irkit.formats.spirv import Binary, BinaryError, deserialize, serialize
from irkit.formats.spirv.assembly import spell
from irkit.formats.spirv.opcodes import Opcode
from irkit.ir.symbols import symbol_name
from irkit.text.read.file import parse_module
from irkit.text.write.layout import Listing, lay_out
from irkit.text.write.printer import PrintOptions

Input = ir.Op | str | bytes | bytearray | os.PathLike[str]
Owner = ir.Op | ir.Block

_ANNOTATIONS = (Opcode.Name, Opcode.Decorate)
_HEADS = (Opcode.Function, Opcode.FunctionParameter)
_STAND_INS = (spirv.AddressOf, spirv.ReferenceOf, spirv.Bitcast)
"""These may share an instruction with the op that it is really about."""


def _load(x: Input) -> tuple[ir.Op | bytes, str]:
    """A module or a binary, and the name of its file."""
    if isinstance(x, str) and ("\n" in x or not x.lower().endswith((".spv", ".mlir"))):
        return parse_module(ir.Source(x, "<input>")), "<input>"
    if isinstance(x, str | os.PathLike):
        path = os.fspath(x)
        return read_file(path) if path.lower().endswith(".mlir") else read_bytes(path), path
    if not isinstance(x, ir.Op | bytes | bytearray):
        raise TypeError(f"expected a module, its text, bytes or a path, not {type(x).__name__}")
    return x if isinstance(x, ir.Op) else bytes(x), "<input>"


class Disassembly:
    """A binary that does not load as a module is still listed, and `error` says why."""

    def __init__(self, x: Input) -> None:
        loaded, file = _load(x)
        binary = None
        if isinstance(loaded, ir.Op):
            binary = serialize(loaded)
            loaded = binary.data
        self.data = loaded
        self.instructions = spell(self.data, file)
        self.error: BinaryError | None = None
        try:
            binary = binary or deserialize(self.data, file)
        except BinaryError as error:
            self.error = error
        self.module = binary.module if binary else None
        self.listing = lay_out(binary.module, PrintOptions()) if binary else Listing([], [])
        self._lines = defaultdict[Owner | None, list[int]](list)
        for line, owner in enumerate(self.listing.owners):
            self._lines[owner].append(line)
        self._owners = defaultdict[int, list[Owner]](list)
        self._indices = defaultdict[Owner | None, list[int]](list)
        if binary:
            self._link_ops(binary)
            self._link_blocks()
            self._link_followers()
        for indices in self._indices.values():
            indices.sort(key=lambda i: (self.instructions[i].opcode in _ANNOTATIONS, i))
        for owners in self._owners.values():
            owners.sort(key=lambda owner: isinstance(owner, _STAND_INS))

    def index_at(self, offset: int) -> int:
        """The index of the instruction that a word is in."""
        return bisect_right(self.instructions, offset, key=lambda each: each.offset) - 1

    def owners(self, index: int) -> list[Owner]:
        """The ops or the block that an instruction stands for, the closest match first."""
        return self._owners[index]

    def indices(self, owner: Owner | None) -> list[int]:
        """The instructions of an op or a block. Its names and decorations come last."""
        return self._indices[owner]

    def lines(self, owner: Owner) -> list[int]:
        """The lines of the listing, from 0, that an op or a block's label takes."""
        return self._lines[owner]

    def _link(self, index: int, owner: Owner) -> None:
        if self._lines[owner] and self._owners[index][-1:] != [owner]:
            self._owners[index].append(owner)
            self._indices[owner].append(index)

    def _link_ops(self, binary: Binary) -> None:
        symbols = {symbol_name(op): op for op in binary.module.children()}
        for op in binary.module.walk():
            spans = binary.spans.get(op, [])
            if not spans and isinstance(op, spirv.AddressOf | spirv.ReferenceOf):
                name = op.variable if isinstance(op, spirv.AddressOf) else op.spec_const
                spans = binary.spans[symbols[name]]
                spans = [max(spans, key=lambda span: span.start)]  # its definition
            for span in spans:
                self._link(self.index_at(span.start), op)

    def _link_blocks(self) -> None:
        """A branch names labels where its op names blocks."""
        labels = {
            f"%{each.result}": index
            for index, each in enumerate(self.instructions)
            if each.opcode == Opcode.Label
        }
        for op, indices in list(self._indices.items()):
            if isinstance(op, ir.Op) and op.successors:
                parts = self.instructions[indices[0]].parts
                targets = [labels[part.text] for part in parts if part.text in labels]
                for target, block in zip(targets, op.successors, strict=False):
                    if not self._owners[target]:
                        self._link(target, block)

    def _link_followers(self) -> None:
        """A name goes with what it names, a phi with its label, and an entry with its function."""
        definitions = {each.result: index for index, each in enumerate(self.instructions)}
        for index, each in enumerate(self.instructions):
            before = self.instructions[index - 1].opcode
            if each.opcode in _ANNOTATIONS:
                leader = definitions.get(each.words[1], index)
            elif each.opcode == Opcode.Phi or (each.opcode == Opcode.Label and before in _HEADS):
                leader = index - 1
            else:
                continue
            if self._owners[leader] and not self._owners[index]:
                self._link(index, self._owners[leader][0])

    def __str__(self) -> str:
        return "\n".join(map(str, self.instructions))
