"""Reads an extension file from YAML's tree of nodes, so that the file can construct no object."""

from __future__ import annotations

import re
import sys
from functools import cache
from typing import TYPE_CHECKING, Any

import yaml

from irkit import ir
from irkit.dialects.substrait.extensions.model import Argument, Extension, Overload, is_urn
from irkit.dialects.substrait.extensions.patterns import Pattern, parse_pattern, unknown_word
from irkit.text.read.suggestions import describe_character, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Sequence

_KINDS = "scalar", "aggregate", "window"
_KEYS = {
    "file": "urn dependencies types type_variations scalar_functions aggregate_functions "
    "window_functions",
    "function": "name impls",
    "impl": "args options variadic sessionDependent deterministic nullability return "
    "implementation intermediate ordered maxset decomposable window_type",
    "argument": "name value type options constant",
    "option": "values",
    "variadic": "min max parameterConsistency",
}
_ANYWHERE = "description", "metadata", "deprecated"
_STANDARD_TAG = "tag:yaml.org,2002:"
_ODD_SPACE = re.compile(r"[^\S\0-\x7f]")
_ENDLESS = sys.maxsize - 1
_CONSISTENCIES = "CONSISTENT", "INCONSISTENT"
_NULLABILITIES = "MIRROR", "DECLARED_OUTPUT", "DISCRETE"
_MOST_OVERLOADS = 100_000
"""A few aliases in a small file can stand for any number."""


class _Reader:
    def __init__(self, source: ir.Source) -> None:
        self.source = source
        self.entries = cache(self._entries)
        self.arguments = cache(self._arguments)
        self.options = cache(self._options)
        self.words = cache(self._words)

    def error(self, node: Any, message: str, advice: str | None = None) -> ir.Error:
        return ir.Error(ir.Diagnostic(message, self.source, node.start_mark.index).suggest(advice))

    def held(self, node: Any, kind: Any, wanted: str) -> Any:
        if not node.tag.startswith(_STANDARD_TAG) or "/" in node.tag:
            raise self.error(node, f"the YAML tag '{node.tag:.80}' has no meaning here")
        if not isinstance(node, kind):
            raise self.error(node, f"expected {wanted}")
        return node.value

    def text(self, node: Any) -> str:
        return "" if node is None else str(self.held(node, yaml.ScalarNode, "text")).strip()

    def items(self, node: Any) -> list[Any]:
        return [] if node is None else self.held(node, yaml.SequenceNode, "a list")

    def _words(self, node: Any) -> Sequence[str]:
        return list(map(self.text, self.items(node)))

    def choice(self, node: Any, *cases: str) -> str:
        """The first is the default."""
        if (word := self.text(node).upper() or cases[0]) not in cases:
            raise self.error(node, f"expected one of {', '.join(cases)}")
        return word

    def number(self, node: Any, default: int) -> int:
        if node is not None and not (self.text(node).isdecimal() and len(node.value) < 10):
            raise self.error(node, "expected a number of arguments")
        return default if node is None else int(node.value)

    def _entries(self, node: Any, noun: str = "") -> dict[str, Any]:
        """A key that a later spec may have added is passed over, unless it looks like a slip."""
        known = [*_KEYS.get(noun, "").split(), *_ANYWHERE]
        merged, found = dict[str, Any](), dict[str, Any]()
        for key, value in self.held(node, yaml.MappingNode, "keys and values"):
            if key.tag == _STANDARD_TAG + "merge":
                for other in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = self.entries(other, noun) | merged
            elif (word := self.text(key)) in found:
                raise self.error(key, f"'{word:.80}' is given twice")
            elif noun and word not in known and (advice := _slip(word, known)):
                raise self.error(key, f"unknown key '{word}'", advice)
            elif value.tag != _STANDARD_TAG + "null":
                found[word] = value
        return merged | found

    def required(self, node: Any, noun: str, key: str) -> Any:
        if key not in self.entries(node, noun):
            raise self.error(node, f"this {noun} has no '{key}'")
        return self.entries(node, noun)[key]

    def pattern(self, node: Any, bound: set[str] | None = None) -> Pattern:
        """`bound` has the variables that a result may use."""
        if isinstance(node, yaml.MappingNode):  # a struct with names
            fields = [self.spelled(field, bound) for field in self.entries(node).values()]
            return Pattern("type", "struct", tuple(fields))
        return self.spelled(node, bound)

    def spelled(self, node: Any, bound: set[str] | None) -> Pattern:
        text = self.text(node)
        try:
            pattern = parse_pattern(text)
            if bound is None and pattern.kind not in ("type", "any", "user"):
                raise unknown_word(text.split("<")[0].lower())
            if bound is not None and (free := pattern.variables() - bound):
                raise unknown_word(min(free))
        except ir.Invalid as fault:
            raise self.error(node, f"invalid type: {fault.message}", fault.advice) from None
        return pattern

    def spelling(self, node: Any) -> str:
        return "struct" if isinstance(node, yaml.MappingNode) else self.text(node).splitlines()[-1]

    def argument(self, node: Any) -> Argument:
        entries = self.entries(node, "argument")
        kinds, name = entries.keys() & {"value", "type", "options"}, self.text(entries.get("name"))
        if len(kinds) != 1:
            raise self.error(node, "an argument needs one of 'value', 'type' and 'options'")
        given = entries[kind := kinds.pop()]
        if kind == "options":
            options = self.words(given)
            listed = " | ".join(options[:4]) + " | …" * (len(options) > 4)
            return Argument(kind, name, listed, options=options)
        is_constant = self.choice(entries.get("constant"), "FALSE", "TRUE") == "TRUE"
        pattern = self.pattern(given)
        return Argument(kind, name, self.spelling(given), pattern, (), is_constant)

    def _arguments(self, node: Any) -> tuple[Sequence[Argument], set[str]]:
        """With the variables that they bind."""
        arguments = list(map(self.argument, self.items(node)))
        bound = [argument.pattern.variables() for argument in arguments if argument.pattern]
        return arguments, {argument.name.lower() for argument in arguments}.union(*bound)

    def _options(self, node: Any) -> dict[str, Sequence[str]]:
        entries = {} if node is None else self.entries(node)
        return {k: self.words(self.required(v, "option", "values")) for k, v in entries.items()}

    def overload(self, node: Any, function: Any, kind: str, urn: str) -> Overload:
        entries, shared = self.entries(node, "impl"), self.entries(function, "function")
        arguments, bound = self.arguments(entries.get("args"))
        variadic = self.entries(entries["variadic"], "variadic") if "variadic" in entries else {}
        least, most = (self.number(variadic.get(k), n) for k, n in [("min", 0), ("max", _ENDLESS)])
        if "variadic" in entries and (not arguments or most < least):
            raise self.error(entries["variadic"], "no argument can be repeated that often")
        consistency = self.choice(variadic.get("parameterConsistency"), *_CONSISTENCIES)
        result, intermediate = self.required(node, "impl", "return"), entries.get("intermediate")
        return Overload(
            name=self.text(shared["name"]),
            kind=kind,
            urn=urn,
            description=self.text(entries.get("description") or shared.get("description")),
            arguments=arguments,
            repeats=range(least, most + 1) if "variadic" in entries else None,
            is_consistent=consistency == "CONSISTENT",
            options=self.options(entries.get("options")),
            nullability=self.choice(entries.get("nullability"), *_NULLABILITIES),
            is_deterministic=self.choice(entries.get("deterministic"), "TRUE", "FALSE") == "TRUE",
            result=self.pattern(result, bound),
            result_text=self.spelling(result),
            intermediate=intermediate and self.pattern(intermediate, bound),
        )

    def extension(self, root: Any) -> Extension:
        if not isinstance(root, yaml.MappingNode) or not (
            (entries := self.entries(root, "file")).keys() & _KEYS["file"].split()
        ):
            raise self.error(root, "not an extension file: it has no 'urn', types or functions")
        if (urn := self.text(entries.get("urn"))) and not is_urn(urn):
            raise self.error(entries["urn"], "expected a URN of the form 'extension:OWNER:ID'")
        functions, total = dict[str, list[Overload]](), 0
        for kind in _KINDS:
            for function in self.items(entries.get(f"{kind}_functions")):
                name = self.text(self.required(function, "function", "name"))
                impls = self.items(self.required(function, "function", "impls"))
                if (total := total + len(impls)) > _MOST_OVERLOADS:
                    raise self.error(function, f"there are more than {_MOST_OVERLOADS:,} impls")
                overloads = [self.overload(impl, function, kind, urn) for impl in impls]
                functions.setdefault(name, []).extend(overloads)
        return Extension(urn, functions)


def _slip(word: str, known: Sequence[str]) -> str | None:
    return did_you_mean(word, [each for each in known if abs(len(each) - len(word)) <= 2])


def read_extension(source: ir.Source, is_standard: bool = False) -> Extension:
    """Only a standard file gets the quick parser, which deep nesting would crash."""
    loader = yaml.CSafeLoader if is_standard and yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        if (root := yaml.compose(source.text, loader)) is not None:
            return _Reader(source).extension(root)
        message, offset = "the file is empty", 0
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, [error.context, error.problem]))
        message, offset = f"not valid YAML: {cause:.300}", error.problem_mark.index
    except yaml.reader.ReaderError as error:
        message, offset = "not valid YAML: this is not printable UTF-8", error.position
    except (ValueError, OverflowError) as error:  # an escape that is no character
        message, offset = f"not valid YAML: {error!s:.300}", 0
    except RecursionError:
        message, offset = "the file is nested too deeply", 0
    raise ir.Error(ir.Diagnostic(message, source, offset).suggest(_odd_space(source.text, offset)))


def _odd_space(text: str, offset: int) -> str | None:
    """YAML takes one for part of a word, and may fail only on the next line."""
    start = text.rfind("\n", 0, max(text.rfind("\n", 0, offset), 0)) + 1
    if found := _ODD_SPACE.search(text, start, offset + 1):
        line = text.count("\n", 0, found.start()) + 1
        return f"line {line} has a space that is no space to YAML: {describe_character(found[0])}"
    return None
