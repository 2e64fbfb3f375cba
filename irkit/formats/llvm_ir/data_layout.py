"""Turns a `#dlti.dl_spec` into LLVM's data layout string."""

from __future__ import annotations

import re

from irkit import ir
from irkit.formats.llvm_ir.attributes import STRING
from irkit.formats.llvm_ir.errors import unsupported

# irkit has no dlti dialect, so the entries are read from the attribute's text.
_ENTRY = re.compile(
    rf"""\s*+ (\#dlti\.dl_entry<)? \s*+ (?P<key> {STRING.pattern} | [\w!.]++ (?:<\d+>)? )
    \s*+ [=,] \s*+
    (?P<value> {STRING.pattern} | [\w\#.]++ (?:<[^<>]*+>)? ) (?:\s*+:\s*+ \w++ (?:<[^<>]*+>)? )?
    \s*+ (?(1)>) \s*+ ,?""",
    re.VERBOSE,
)
_SETTINGS = {
    '"dlti.stack_alignment"': "S",
    '"dlti.alloca_memory_space"': "A",
    '"dlti.program_memory_space"': "P",
    '"dlti.global_memory_space"': "G",
}
_IGNORED = ("index", '"dlti.default_memory_space"')


def _component(key: str, value: str) -> str:
    numbers = re.findall(r"\b\d+\b", value)
    if key in _IGNORED:
        return ""
    if key == '"dlti.endianness"':
        return "E" if value == '"big"' else "e"
    if key == '"dlti.mangling_mode"':
        return f"m:{value[1:-1]}"
    if not numbers:
        raise unsupported(f"the data layout entry {key} = {value}")
    if key in _SETTINGS:
        return "" if numbers[0] == "0" else _SETTINGS[key] + numbers[0]
    if key == '"dlti.legal_int_widths"':
        return "n" + ":".join(numbers)
    if key == '"dlti.function_pointer_alignment"':
        return "" if numbers[0] == "0" else f"F{'n' if 'true' in value else 'i'}{numbers[0]}"
    if number := re.fullmatch(r"b?([if]\d+)", key):
        return ":".join([number[1], *numbers])
    if pointer := re.fullmatch(r"!llvm\.ptr(?:<(\d+)>)?", key):
        return ":".join([f"p{pointer[1] or 0}", *(numbers * 3 if len(numbers) == 1 else numbers)])
    raise unsupported(f"the data layout entry {key}")


def data_layout(specification: ir.Attribute) -> str:
    text, components = str(specification), []
    position = len("#dlti.dl_spec<")
    while entry := _ENTRY.match(text, position):
        components.append(_component(entry["key"], entry["value"]))
        position = entry.end()
    if not text.startswith("#dlti.dl_spec<") or text[position:].strip() != ">":
        raise unsupported(f"the data layout {text}")
    return "-".join(filter(None, components))
