"""The blocks of a function. Their arguments become phis."""

from __future__ import annotations

from irkit import ir
from irkit.define import Branch
from irkit.dialects import llvm
from irkit.formats.llvm_ir import calls, instructions, intrinsics  # noqa: F401 - they fill the table
from irkit.formats.llvm_ir.errors import located
from irkit.formats.llvm_ir.writer import Instruction, Writer, instruction, label


class Body:
    def __init__(self, region: ir.Region, writer: Writer) -> None:
        self._writer = writer
        self._labels = {block: label(position) for position, block in enumerate(region)}
        self._incoming: dict[ir.Block, list[tuple[str, list[str]]]] = {b: [] for b in region}
        self._copies: dict[ir.Value, ir.Value] = {}
        self._instructions = {block: self._name_values(block) for block in region}
        self._name_copies()

    def _name_values(self, block: ir.Block) -> list[ir.Op]:
        """Done first, since a block may use what a later one defines. Gives the non-constants."""
        writer, names, remaining = self._writer, self._writer.names, []
        is_reached = block.is_entry or block.predecessors
        for argument in block.arguments:
            names[argument] = f"%v{len(names)}" if is_reached else "poison"
        for op in block.ops:
            try:
                if not op.operands and (constant := writer.constant(op)) is not None:
                    names[op.results[0]] = writer.constants.spell(constant, op.results[0].type)
                    continue
            except ir.Invalid as fault:
                raise located(fault, op) from None
            if isinstance(op, llvm.Conversion) and op.value.type is op.result.type:
                self._copies[op.result] = op.value
                continue
            remaining.append(op)
            for result in op.results:
                names[result] = f"%v{len(names)}"
        return remaining

    def _name_copies(self) -> None:
        """A cast to the same type, which LLVM mostly refuses, shares the name of its operand."""
        names = self._writer.names
        for value in self._copies:
            chain = set()
            while value not in names and value not in chain:  # unreachable code may be circular
                chain.add(value)
                value = self._copies[value]
            names.update(dict.fromkeys(chain, names.get(value, "poison")))

    def _connect(self, branch: Branch, source: str) -> list[str]:
        """Records what each edge passes. A phi tells its edges apart by the block that they leave,
        so a second edge to one block goes through a block of its own. Gives those blocks."""
        detours, targets, reached = [], [], set()
        for position, block in enumerate(branch.successors):
            origin, target = source, self._labels[block]
            if block in reached and block.arguments:
                origin = f"{source}.{position}"
                detours += [f"\n{origin}:", f"  br label %{target}"]
            reached.add(block)
            passed = [self._writer.names[value] for value in branch.forwarded(position)]
            self._incoming[block].append((origin, passed))
            targets.append(f"label %{target if origin is source else origin}")
        self._writer.targets = targets
        return detours

    def _lines(self, block: ir.Block, table: dict[type, Instruction]) -> list[str]:
        writer, lines, detours = self._writer, [], []
        for op in self._instructions[block]:
            if (write := table.get(type(op))) is None:
                write = table[type(op)] = instruction.dispatch(type(op))
            if op.successors and isinstance(op, Branch):
                detours = self._connect(op, self._labels[block])
            try:
                text, result = write(op, writer), writer.result_type(op)
            except ir.Invalid as fault:
                raise located(fault, op) from None
            if result != "void":
                lines.append(f"  {writer.names[op.results[0]]} = {text}")
            elif text:
                lines.append(f"  {text}")
        return lines + detours

    def _phis(self, block: ir.Block) -> list[str]:
        names, types, edges = self._writer.names, self._writer.types, self._incoming[block]
        return [
            f"  {names[argument]} = phi {types[argument.type]} "
            + ", ".join([f"[ {passed[i]}, %{origin} ]" for origin, passed in edges])
            for i, argument in enumerate(block.arguments if edges else ())
        ]

    def text(self) -> str:
        table: dict[type, Instruction] = {}
        lines = {block: self._lines(block, table) for block in self._labels}
        blocks = [
            "\n".join([f"{name}:", *self._phis(block), *lines[block]])
            for block, name in self._labels.items()
        ]
        return "\n\n".join(blocks)
