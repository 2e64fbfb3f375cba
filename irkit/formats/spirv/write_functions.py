"""Writes a function. Regions become merge instructions, and block arguments become phis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Branch
from irkit.define.reporting import describe
from irkit.dialects import spirv
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.arguments import OPERAND
from irkit.dialects.spirv.decorations import parameter_decorations
from irkit.formats.spirv.fields import write_fields
from irkit.formats.spirv.general import operand_words
from irkit.formats.spirv.opcodes import Opcode
from irkit.formats.spirv.words import WORD_MASK, Encoded, number_words
from irkit.ir.dominance import DominatorTree, reverse_postorder

if TYPE_CHECKING:
    from irkit.formats.spirv.write_module import ModuleWriter


@contextmanager
def blaming(op: ir.Op) -> Iterator[None]:
    """Report any `Invalid` at an op."""
    try:
        yield
    except ir.Invalid as fault:
        raise ir.Error(*describe(op, fault)) from None


def _dominators_first(region: ir.Region) -> list[ir.Block]:
    """The blocks as they stand, unless one stands before a block that dominates it."""
    position = {block: i for i, block in enumerate(region)}
    children = DominatorTree(region).children
    if all(position[a] < position[b] for a in children for b in children[a]):
        return region.blocks
    return reverse_postorder(region) + [block for block in region if block not in children]


class FunctionWriter:
    def __init__(self, module: ModuleWriter) -> None:
        self.module = module
        self.type, self.constant, self.symbol = module.type, module.constant, module.symbol
        self.code: list[Encoded] = []
        self.variables: list[Encoded] = []
        self.label = 0
        """Of the block being written. One block of the dialect may become several."""
        self.loop_merge: Encoded | None = None
        """Waits for the end of the loop header that is being written."""
        self._values: dict[ir.Value, int] = {}
        self._labels = defaultdict[ir.Block, int](module.new_id)
        self._phi_operands = defaultdict[ir.Value, list[int]](list)
        self._phis: list[tuple[ir.Value, int]] = []

    def emit(self, opcode: int, operands: Sequence[int], *ops: ir.Op) -> None:
        self.code.append(Encoded(opcode, list(operands), list(ops)))

    def value(self, value: ir.Value) -> int:
        if value not in self._values:
            op, id = value.op, None
            if isinstance(op, spirv.Construct):
                id = self.value(self._merged(op)[value.index])
            elif op is not None:
                id = self.global_id(op)
            self._values[value] = id or self.module.new_id()
        return self._values[value]

    def _merged(self, op: spirv.Construct) -> Sequence[ir.Value]:
        values = () if op.body.is_empty else op.body.last.terminator.operands
        if ir.types_of(values) != ir.types_of(op.results):
            raise ir.Invalid("has results that differ from what it merges", at=op)
        return values

    def global_id(self, op: ir.Op) -> int | None:
        """The id of an op's result, if the binary defines it outside all functions."""
        module = self.module
        match op:
            case spirv.AddressOf():
                return self.symbol(op.variable)
            case spirv.ReferenceOf():
                return self.symbol(op.spec_const)
            case spirv.Constant():
                id = self.constant(op.value, op.result.type)
            case spirv.Undef():
                id = module.share(op.opcode, self.type(op.result.type))
            case spirv.ConstantCompositeReplicate():
                id = self._replicated(op, op.result.type)
            case spirv.SpecConstantOperation(wrapped=spirv.Instruction() as wrapped):
                words = [wrapped.opcode, *write_fields(wrapped, self)]
                id = module.share(op.opcode, self.type(op.result.type), *words)
                module.definitions[id].ops.append(wrapped)
            case _:
                return None
        module.definitions[id].ops.append(op)
        return id

    def _replicated(self, op: spirv.ConstantCompositeReplicate, type: ir.Type) -> int:
        if type is op.value_type:
            return self.constant(op.value, type)
        part = self._replicated(op, spirv.part_type(type, 0))
        return self.module.share(op.opcode, self.type(type), part)

    def write(self, function: spirv.Func) -> list[Encoded]:
        signature, body = function.signature, function.body
        control = enums.FunctionControl(function.function_control).number
        result_type = self.type(signature.results[0] if signature.results else ir.none)
        words = [result_type, self.symbol(function.sym_name), control, self.type(signature)]
        self.emit(Opcode.Function, words, function)
        for position, type in enumerate(signature.inputs):
            id = self.module.new_id() if body.is_empty else self.value(body.arguments[position])
            self.emit(Opcode.FunctionParameter, [self.type(type), id], function)
            if function.arg_attrs:
                decorations = parameter_decorations(function.arg_attrs[position])
                self.module.annotate([id], decorations, function)
        if not body.is_empty:
            self._start(self._labels[body.entry])
            start = len(self.code)
            self._ops(body.entry)
            self._blocks(_dominators_first(body)[1:])
            self._finish_phis()
            self.code[start:start] = self.variables
        self.emit(Opcode.FunctionEnd, [], function)
        return self.code

    # Blocks

    def _start(self, label: int) -> None:
        self.label = label
        self.emit(Opcode.Label, [label])

    def _enter(self, block: ir.Block) -> None:
        self._start(self._labels[block])
        for argument in block.arguments:
            self._phis.append((argument, len(self.code)))
            self.emit(Opcode.Phi, [self.type(argument.type), self.value(argument)])

    def _finish_phis(self) -> None:
        for argument, position in self._phis:
            if argument in self._phi_operands:
                self.code[position].operands.extend(self._phi_operands[argument])
            else:  # nothing branches to its block
                self.code[position] = self.code[position]._replace(opcode=spirv.Undef.opcode)

    def _blocks(self, blocks: Sequence[ir.Block]) -> None:
        for block in blocks:
            self._enter(block)
            self._ops(block)

    def _ops(self, block: ir.Block) -> None:
        for op in block:
            with blaming(op):
                if isinstance(op, spirv.Construct):
                    self._construct(op)
                elif op.is_terminator and op.dialect == "spirv":
                    self._terminator(op)
                else:
                    self._instruction(op)

    def _leave_loop_header(self) -> None:
        """A header can hold only the loop's own merge instruction, and must end in a branch."""
        if self.loop_merge is not None:
            self.code.append(self.loop_merge)
            self.loop_merge, label = None, self.module.new_id()
            self.emit(spirv.Branch.opcode, [label])
            self._start(label)

    def _construct(self, op: spirv.Construct) -> None:
        self._merged(op)
        if op.body.is_empty:
            return
        if op.body.arguments:
            raise ir.Invalid("cannot be written, since its first block has arguments")
        self._leave_loop_header()
        merge = op.body.last
        others = [block for block in _dominators_first(op.body)[1:] if block is not merge]
        self._ops(op.body.entry)
        if isinstance(op, spirv.Loop):
            targets = [self._labels[block] for block in (merge, op.body.blocks[-2])]
            self.loop_merge = Encoded(
                Opcode.LoopMerge, targets + operand_words(op.hints(), self.module.argument), [op]
            )
        self._blocks(others)
        self._enter(merge)

    def _terminator(self, op: ir.Op) -> None:
        if isinstance(op, spirv.Switch) or not isinstance(op, Branch):
            self._leave_loop_header()
        if not isinstance(op, Branch):
            self._instruction(op)
            return
        labels, detours = self._edges(op)
        if self.loop_merge is not None:
            self.code.append(self.loop_merge)
            self.loop_merge = None
        owner = op.parent
        if isinstance(owner, spirv.Selection) and op.block is owner.body.entry:
            if not isinstance(op, spirv.Branch):
                words = [self._labels[owner.body.last], owner.control.number]
                self.emit(Opcode.SelectionMerge, words, owner)
        assert isinstance(op, spirv.Instruction)
        self.emit(op.opcode, self._branch_words(op, labels), op)
        for label, target in detours:
            self._start(label)
            self.emit(spirv.Branch.opcode, [target], op)

    def _edges(self, op: Branch) -> tuple[list[int], list[tuple[int, int]]]:
        """The label to name for each successor, and the blocks to add on the way to some.

        A phi knows only which block control came from, so two edges to one block that pass
        different values cannot both be direct.
        """
        labels, detours = [], []
        routes = defaultdict[ir.Block, dict[tuple[int, ...], int]](dict)
        for position, block in enumerate(op.successors):
            ids, known = tuple(map(self.value, op.forwarded(position))), routes[block]
            if ids not in known:
                source, label = self.label, self._labels[block]
                if known:
                    source = label = self.module.new_id()
                    detours.append((label, self._labels[block]))
                known[ids] = label
                for argument, id in zip(block.arguments, ids, strict=True):
                    self._phi_operands[argument] += id, source
            labels.append(known[ids])
        return labels, detours

    def _branch_words(self, op: ir.Op, labels: list[int]) -> list[int]:
        if isinstance(op, spirv.BranchConditional):
            weights = [weight & WORD_MASK for weight in op.branch_weights or ()]
            return [self.value(op.condition), *labels, *weights]
        if isinstance(op, spirv.Switch):
            words = [self.value(op.flag), labels[0]]
            for position, label in enumerate(labels[1:]):
                assert op.case_values is not None
                words += *number_words(op.case_values.item(position)), label
            return words
        return labels

    # Other ops

    def _instruction(self, op: ir.Op) -> None:
        if isinstance(op, _GLOBAL):
            self.value(op.results[0])
            return
        if isinstance(op, spirv.GeneralOp):
            self._general(op)
            return
        if not isinstance(op, spirv.Instruction) or isinstance(op, spirv.InModule):
            raise ir.Invalid("cannot be written to a SPIR-V binary")
        opcode, words, id = op.opcode, [], None
        if op.declaration.results:  # a call has a result even if it is void
            id = self.value(op.results[0]) if op.results else self.module.new_id()
            words = [self.type(op.results[0].type if op.results else ir.none), id]
        self.module.decorate(id, op)
        if op.instruction_set:
            opcode = Opcode.ExtInst
            words += self.module.instruction_set(op.instruction_set), op.opcode
        words += write_fields(op, self)
        if not isinstance(op, spirv.Variable):
            self.emit(opcode, words, op)
            return
        # Variables belong at the top, but must be initialised each time control gets here.
        at_top = isinstance(op.parent, spirv.Func) and op.block is op.parent.body.entry
        if op.initializer is not None and not at_top:
            self.emit(spirv.Store.opcode, [words[1], words.pop()], op)
        self.variables.append(Encoded(opcode, words, [op]))

    def _general(self, op: spirv.GeneralOp) -> None:
        values = map(self.value, op.operands)

        def id_of(argument: ir.Attribute) -> int:
            return next(values) if argument is OPERAND else self.module.argument(argument)

        id = None
        if op.form.has_result:
            id = self.value(op.result) if op.result else self.module.new_id()
        encoded = self.module.general(op, op.result.type if op.result else ir.none, id, id_of)
        (self.variables if encoded.opcode == spirv.Variable.opcode else self.code).append(encoded)


_GLOBAL = (
    *(spirv.AddressOf, spirv.ReferenceOf, spirv.Constant, spirv.Undef),
    *(spirv.ConstantCompositeReplicate, spirv.SpecConstantOperation),
)
