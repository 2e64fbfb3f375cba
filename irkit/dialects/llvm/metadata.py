"""Attributes that irkit carries but does not look into: debug info, alias scopes, loop hints."""

from __future__ import annotations

import re
from itertools import groupby

from irkit import ir
from irkit.define import kinds
from irkit.ir.strings import quote
from irkit.text import Parser
from irkit.text.read.scanner import token

_PIECE = token(r"([\w$.+-]++|[<>()\[\]{},=:|@*?])")
_CLOSERS = {"<": ">", "(": ")", "[": "]", "{": "}"}
_WORD = re.compile(r'[\w"]')


def names(text: str) -> tuple[str, ...]:
    """A long list of names, written with only spaces between them."""
    return tuple(text.split())


def _space_between(left: str | ir.Attribute, right: str | ir.Attribute) -> bool:
    if left in (",", "=", " :") or right == "=":
        return True
    return all(isinstance(piece, str) and _WORD.match(piece) for piece in (left, right))


class Metadata(ir.Attribute, weak=True):
    """Its text, evenly spaced, with the attributes that it mentions in between."""

    parts: tuple[str | ir.Attribute, ...] = ()

    def spell_body(self) -> str:
        return "".join([part if isinstance(part, str) else part.asm for part in self.parts])

    def alias(self) -> str | None:
        stem = self.mnemonic.removeprefix("llvm.")
        return stem if stem in _ALIASED else None

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        if not parser.accept("<"):
            return cls()
        pieces: list[str | ir.Attribute] = ["<"]
        closers = [">"]
        while closers:
            piece: str | ir.Attribute
            if parser.peek(("#", "!", "distinct[", "@")):
                if pieces[-1] not in (*_CLOSERS, ",", "=", " :"):
                    raise parser.unexpected(f"expected '{closers[-1]}'")
                piece = parser.attribute()
                if not parser.peek((",", closers[-1])):
                    raise parser.unexpected(f"expected '{closers[-1]}'")
            elif parser.peek('"'):
                piece = quote(parser.string())
            elif (found := parser.match(_PIECE)) is None:
                raise parser.unexpected(f"expected '{closers[-1]}'")
            elif (piece := found[1]) in _CLOSERS:
                closers.append(_CLOSERS[found[1]])
            elif piece in _CLOSERS.values() and piece != (wanted := closers.pop()):
                raise parser.error(f"expected '{wanted}'", found.start())
            elif piece == ":" and not str(pieces[-1]).endswith('"'):
                piece = " :"
            pieces += [" ", piece] if _space_between(pieces[-1], piece) else [piece]
        parts: list[str | ir.Attribute] = []
        for is_text, run in groupby(pieces, lambda piece: isinstance(piece, str)):
            alike = list(run)
            parts += ["".join(map(str, alike))] if is_text else alike
        return cls(tuple(parts))


_ALIASED = names(
    """access_group alias_scope alias_scope_domain di_basic_type di_common_block
    di_compile_unit di_composite_type di_derived_type di_file di_global_variable
    di_global_variable_expression di_imported_entity di_label di_lexical_block
    di_lexical_block_file di_local_variable di_module di_namespace di_null_type
    di_string_type di_subprogram di_subroutine_type loop_annotation loop_distribute
    loop_interleave loop_licm loop_peeled loop_pipeline loop_unroll loop_unroll_and_jam
    loop_unswitch loop_vectorize tbaa_root tbaa_tag tbaa_type_desc"""
)
_INLINE = names(
    """address_space cgprofile_entry constant_range dependent_libraries dereferenceable
    di_annotation di_expression di_expression_elem di_generic_subrange di_subrange
    framePointerKind memory_effects mlir.module_flag mlir.workgroup_attribution mmra_tag
    profile_summary profile_summary_detailed target target_features tbaa_member
    uwtableKind vec_type_hint"""
)

classes: dict[str, type[Metadata]] = {
    stem: type(stem, (Metadata,), {"__module__": __name__}, name=f"llvm.{stem}", weak=True)
    for stem in _ALIASED + _INLINE
}


def kind(stem: str, summary: str = "") -> kinds.Kind:
    """For a field that holds `#llvm.<stem>`."""
    return kinds.Stripped(classes[stem], summary)
