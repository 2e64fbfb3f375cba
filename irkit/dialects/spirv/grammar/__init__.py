"""The facts of SPIR-V's grammar: each instruction's name, number, operands and needs.

The tables hold entries `Name=number Next: operands;`, numbered as in a C enum, under headings
`[needs]`. An operand is named by its kind, which is an enumeration or one of those in `operands`.
`value` is a result's type and id, `id3` three ids, `id?` perhaps one, and `id*` any number.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from irkit import ir
from irkit.dialects.spirv.enum_kinds import numbered
from irkit.dialects.spirv.grammar import core, extended, vendors
from irkit.dialects.spirv.grammar.tables import Need, entries, kinds_in, needs_in
from irkit.text.read.suggestions import did_you_mean

_SECTION = re.compile(r"\[([^]]*)\]([^[]*)")
_NON_SEMANTIC = "NonSemantic."
_ENDINGS = frozenset(
    """Branch BranchConditional Switch Kill Return ReturnValue Unreachable TerminateInvocation
    IgnoreIntersectionKHR TerminateRayKHR EmitMeshTasksEXT""".split()  # noqa: SIM905
)


class Form(NamedTuple):
    """One instruction of the core or of an extended set."""

    instruction_set: str
    """Empty for the core."""
    name: str
    """Without `Op`."""
    opcode: int
    has_type: bool
    has_result: bool
    operands: tuple[str, ...]
    """The kinds of those that follow the result."""
    needs: tuple[Need, ...]

    @property
    def title(self) -> str:
        """Such as `OpLoad` or `GLSL.std.450 Modf`."""
        return f"{self.instruction_set} {self.name}" if self.instruction_set else f"Op{self.name}"

    @property
    def ends_block(self) -> bool:
        return not self.instruction_set and self.name in _ENDINGS

    @property
    def is_type(self) -> bool:
        return not self.instruction_set and self.name.startswith("Type")

    @property
    def is_non_semantic(self) -> bool:
        return self.instruction_set.startswith(_NON_SEMANTIC)

    @property
    def is_debug_info(self) -> bool:
        """Whether it only says where the code came from."""
        return ".DebugInfo." in self.instruction_set or self.title in ("OpLine", "OpNoLine")


def _form(title: str, name: str, opcode: int, kinds: tuple[str, ...], needs: str) -> Form:
    wanted = needs_in(needs)
    if title.startswith(_NON_SEMANTIC):
        wanted += (("SPV_KHR_non_semantic_info", "v1.6"),)
    has_type = bool(title) or kinds[:1] == ("value",)
    has_result = has_type or kinds[:1] == ("result",)
    operands = kinds[1:] if has_result and not title else kinds
    return Form(title, name, opcode, has_type, has_result, operands, wanted)


@cache
def _table(title: str) -> dict[str | int, Form]:
    text = extended.SETS[title] if title else core.INSTRUCTIONS + vendors.INSTRUCTIONS
    table: dict[str | int, Form] = {}
    for needs, section in _SECTION.findall(text):
        for names, kinds in entries(section):
            for name, opcode in numbered(names).items():
                table[name] = table[opcode] = _form(title, name, opcode, kinds_in(kinds), needs)
    return table


def forms(instruction_set: str = "") -> list[Form]:
    return [form for key, form in _table(instruction_set).items() if isinstance(key, int)]


def find(key: str | int, instruction_set: str = "") -> Form | None:
    """By name or opcode. All operands of a non-semantic set are ids, so even an instruction that
    the tables lack has a form, which is named by its number."""
    if not instruction_set or instruction_set in extended.SETS:
        if form := _table(instruction_set).get(key):
            return form
    if instruction_set.startswith(_NON_SEMANTIC) and re.fullmatch("[0-9]{1,9}", str(key)):
        return _form(instruction_set, str(key), int(key), ("id*",), "")
    return None


def titled(title: str) -> Form:
    """The form whose `title` this is."""
    instruction_set, _, name = title.rpartition(" ")
    form = find(name if instruction_set else name.removeprefix("Op"), instruction_set)
    if form is None or form.title != title:
        known = forms(instruction_set if instruction_set in extended.SETS else "")
        advice = did_you_mean(title, [each.title for each in known])
        raise ir.Invalid(f"names the unknown instruction '{title}'", advice=advice)
    return form
