"""How LLVM IR spells names, strings, numbers and types."""

from __future__ import annotations

import math
import re

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.errors import unsupported
from irkit.ir.strings import quote

_BARE = re.compile(r"[A-Za-z$._][\w$.-]*", re.ASCII)
_KEYWORDS: dict[ir.Type, str] = {
    ir.f16: "half",
    ir.bf16: "bfloat",
    ir.f32: "float",
    ir.f64: "double",
    llvm.void: "void",
    llvm.token: "token",
    llvm.LabelType(): "label",
    llvm.MetadataType(): "metadata",
    llvm.DoubleDoubleType(): "ppc_fp128",
    llvm.TileType(): "x86_amx",
}
_WIDE_FLOATS = {"f80": "x86_fp80", "f128": "fp128"}
_WIDEST_INTEGER = 1 << 23


def identifier(sigil: str, name: str) -> str:
    if "\0" in name:
        raise unsupported("a name with a null byte")
    if not name:
        return f"{sigil}0"  # what has no name has a number
    return sigil + (name if _BARE.fullmatch(name) else quote(name))


def symbol(name: str) -> str:
    return identifier("@", name)


def spaced(*words: object) -> str:
    """Joins the words that are there: `spaced("load", is_volatile and "volatile")`."""
    return " ".join([word for word in words if word and isinstance(word, str)])


def address_space(number: int) -> str:
    return f"addrspace({number})" if number else ""


def alignment(size: int | None, before: str = ", ") -> str:
    if size and (size < 0 or size.bit_count() != 1 or size > 1 << 32):
        raise unsupported(f"an alignment of {size}")
    return f"{before}align {size}" if size else ""


def spell_integer(value: int, type: ir.IntegerType) -> str:
    if type.width == 1:
        return "true" if value else "false"
    if value.bit_length() > 1024:  # Python refuses to write very long decimals
        return f"u0x{value % (1 << type.width):X}"
    return str(value)


def spell_float(bits: int, type: ir.FloatType) -> str:
    if type.width == 16:
        return f"0x{'H' if type is ir.f16 else 'R'}{bits:04X}"
    if type.width == 80:
        return f"0xK{bits:020X}"
    if type.width == 128:
        return f"0xL{bits % (1 << 64):016X}{bits >> 64:016X}"
    if math.isfinite(value := type.format.decode(bits)):
        text = repr(value)
        return text if "." in text else text.replace("e", ".0e")
    if type is ir.f32:  # it is written as the double with the same sign and payload
        bits = bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29
    return f"0x{bits:016X}"


def enclose(type: ir.Type, members: str) -> str:
    """Brackets the members of an aggregate, or of its type."""
    if isinstance(type, llvm.StructType):
        body = f"{{ {members} }}" if members else "{}"
        return f"<{body}>" if type.is_packed else body
    return f"<{members}>" if isinstance(type, ir.VectorType) else f"[{members}]"


class Types(dict[ir.Type, str]):
    """The spelling of each type. It gathers the named structs that must be defined."""

    def __init__(self) -> None:
        self.structs: dict[str, str] = {}

    def __missing__(self, type: ir.Type) -> str:
        self[type] = text = _KEYWORDS.get(type) or self._spell(type)
        return text

    def _spell(self, type: ir.Type) -> str:
        match type:
            case ir.IntegerType(signedness="") if 0 < type.width <= _WIDEST_INTEGER:
                return type.asm
            case ir.FloatType() if type.asm in _WIDE_FLOATS:
                return _WIDE_FLOATS[type.asm]
            case llvm.PointerType():
                return spaced("ptr", address_space(type.address_space))
            case llvm.ArrayType():
                return f"[{type.size} x {self[type.element]}]"
            case ir.VectorType() if llvm.is_vector(type) and type.size < 1 << 32:
                return f"<{'vscale x ' * any(type.scalable)}{type.size} x {self[type.element]}>"
            case llvm.StructType():
                return self._struct(type)
            case llvm.FunctionType():
                inputs = [self[input] for input in type.inputs] + ["..."] * type.is_variadic
                return f"{self[type.result]} ({', '.join(inputs)})"
            case llvm.TargetType():
                parameters = [*(self[inner] for inner in type.types), *map(str, type.integers)]
                return f"target({', '.join([quote(type.name), *parameters])})"
            case llvm.BackReference():
                raise unsupported(f"a struct {quote(type.name)} that contains itself")
        raise unsupported(f"the type '{type}'")

    def _struct(self, type: llvm.StructType) -> str:
        members = ", ".join([self[member] for member in type.body])
        body = "opaque" if type.is_opaque else enclose(type, members)
        if type.name is None:
            return body
        name = identifier("%", type.name)
        if self.structs.setdefault(name, body) != body:
            raise unsupported(f"a second body for the struct {quote(type.name)}")
        return name


def mangle(type: ir.Type) -> str:
    """What a type adds to the name of an overloaded intrinsic."""
    match type:
        case llvm.PointerType():
            return f"p{type.address_space}"
        case ir.VectorType():
            return f"{'nx' * any(type.scalable)}v{type.size}{mangle(type.element)}"
        case llvm.ArrayType():
            return f"a{type.size}{mangle(type.element)}"
        case llvm.StructType(name=None):
            return f"sl_{''.join(map(mangle, type.body))}s"
        case llvm.StructType():
            return f"s_{type.name}s"
        case llvm.TargetType():
            return f"t{'_'.join([type.name, *map(mangle, type.types), *map(str, type.integers)])}t"
    return type.asm.removeprefix("!llvm.").replace("_", "")
