"""Attributes that describe the target, and how a kernel is bound to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from irkit import ir
from irkit.define import kinds
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.enum_kinds import Choice
from irkit.dialects.spirv.long_enums import Capability, Extension
from irkit.dialects.spirv.types import parse_word
from irkit.text import Parser

Int32Array = kinds.ArrayOf(kinds.Int32, "32-bit integer array attribute")
SymbolArray = kinds.ArrayOf(kinds.SymbolRef, "symbol ref array attribute")


class _BareChoice(kinds.Kind):
    def __init__(self, enum: type[Choice]) -> None:
        super().__init__(enum.summary, enum)
        self.enum = enum

    def wrap(self, value: str) -> ir.Attribute:
        return self.enum(value)

    def unwrap(self, attribute: Choice) -> str:
        return attribute.case

    def parse(self, parser: Parser) -> ir.Attribute:
        cases = ", ".join(self.enum.cases)
        return self.enum.parse_keyword(
            parser, f"expected one of [{cases}] for {self.summary}, got: "
        )

    def format(self, attribute: Choice) -> str:
        return attribute.case


class _Record(ir.Attribute):
    """Written `<name = value, ...>`, without the fields that have their default."""

    layout: ClassVar[dict[str, kinds.Kind]]

    def spell_body(self) -> str:
        entries = [
            f"{name} = {kind.format(kind.store(getattr(self, name)))}"
            for name, kind in self.layout.items()
            if getattr(self, name) != getattr(type(self), name, ...)
        ]
        return f"<{', '.join(entries)}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        values: dict[str, Any] = {}

        def entry() -> None:
            if (name := parser.optional_keyword()) is None:
                raise parser.op_error("expected a parameter name in struct")
            parser.expect("=")
            if name in values or name not in cls.layout:
                raise parser.op_error(f"duplicate or unknown struct parameter name: {name}")
            values[name] = cls.layout[name].unwrap(cls.layout[name].parse(parser))

        parser.bracketed("<", entry, ">")
        if any(name not in values and not hasattr(cls, name) for name in cls.layout):
            raise ir.Invalid("expected ','")
        return cls(**values)


class LinkageAttributes(_Record, name="spirv.linkage_attributes"):
    linkage_name: str
    linkage_type: str
    layout: ClassVar = {"linkage_name": kinds.String, "linkage_type": enums.LinkageType.kind()}


class EntryPointABI(_Record, name="spirv.entry_point_abi"):
    """Marks a function as a kernel."""

    workgroup_size: tuple[int, ...] | None = None
    subgroup_size: int | None = None
    target_width: int | None = None
    layout: ClassVar = {
        "workgroup_size": kinds.Dense32,
        "subgroup_size": kinds.Int32,
        "target_width": kinds.Int32,
    }


class CacheControlLoad(_Record, name="spirv.cache_control_load_intel"):
    cache_level: int
    load_cache_control: str
    layout: ClassVar = {
        "cache_level": kinds.Int32,
        "load_cache_control": _BareChoice(enums.LoadCacheControl),
    }


class CacheControlStore(_Record, name="spirv.cache_control_store_intel"):
    cache_level: int
    store_cache_control: str
    layout: ClassVar = {
        "cache_level": kinds.Int32,
        "store_cache_control": _BareChoice(enums.StoreCacheControl),
    }


class _MatrixProperties(_Record):
    """One matrix multiplication that a device supports."""

    m_size: int
    n_size: int
    k_size: int
    a_type: ir.Type
    b_type: ir.Type
    c_type: ir.Type
    result_type: ir.Type
    layout: ClassVar[dict[str, kinds.Kind]] = {
        **dict.fromkeys(["m_size", "n_size", "k_size"], kinds.Int32),
        **dict.fromkeys(["a_type", "b_type", "c_type", "result_type"], kinds.AnyTypeAttribute),
    }


class MatrixPropertiesKHR(_MatrixProperties, name="spirv.coop_matrix_props_khr"):
    acc_sat: bool
    scope: str
    layout: ClassVar = {
        **_MatrixProperties.layout,
        "acc_sat": kinds.Bool,
        "scope": enums.Scope.kind(),
    }


class MatrixPropertiesNV(_MatrixProperties, name="spirv.coop_matrix_props_nv"):
    scope: str
    layout: ClassVar = {**_MatrixProperties.layout, "scope": enums.Scope.kind()}


class ResourceLimits(_Record, name="spirv.resource_limits"):
    """The defaults are what every Vulkan device offers."""

    max_compute_shared_memory_size: int = 16384
    max_compute_workgroup_invocations: int = 128
    max_compute_workgroup_size: tuple[ir.Attribute, ...] = tuple(
        ir.IntegerAttr(ir.i32, size) for size in (128, 128, 64)
    )
    subgroup_size: int = 32
    min_subgroup_size: int | None = None
    max_subgroup_size: int | None = None
    cooperative_matrix_properties_khr: tuple[ir.Attribute, ...] | None = None
    cooperative_matrix_properties_nv: tuple[ir.Attribute, ...] | None = None
    layout: ClassVar = {
        "max_compute_shared_memory_size": kinds.Int32,
        "max_compute_workgroup_invocations": kinds.Int32,
        "max_compute_workgroup_size": kinds.Array,
        "subgroup_size": kinds.Int32,
        "min_subgroup_size": kinds.Int32,
        "max_subgroup_size": kinds.Int32,
        "cooperative_matrix_properties_khr": kinds.Array,
        "cooperative_matrix_properties_nv": kinds.Array,
    }


def _case_reader(parser: Parser, enum: type[Choice], noun: str) -> Callable[[], str]:
    return lambda: enum.parse_keyword(parser, f"unknown {noun}: ").case


class VCE(ir.Attribute, name="spirv.vce"):
    """A version such as `v1.3`, capabilities and extensions."""

    version: str
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()

    def spell_body(self) -> str:
        return f"<{self.version}, [{', '.join(self.capabilities)}], [{', '.join(self.extensions)}]>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        version = _case_reader(parser, enums.Version, "version")()
        parser.expect(",")
        capabilities = parser.bracketed("[", _case_reader(parser, Capability, "capability"), "]")
        parser.expect(",")
        extensions = parser.bracketed("[", _case_reader(parser, Extension, "extension"), "]")
        parser.expect(">")
        return cls(version, tuple(capabilities), tuple(extensions))


class TargetEnv(ir.Attribute, name="spirv.target_env"):
    """What the device that is compiled for can do."""

    vce: VCE
    limits: ResourceLimits = ResourceLimits()
    api: str = "Unknown"
    vendor: str = "Unknown"
    device_type: str = "Unknown"
    device_id: int | None = None

    def spell_body(self) -> str:
        parts = [self.vce.asm] + [f"api={self.api}"] * (self.api != "Unknown")
        if self.vendor != "Unknown":
            device = [self.vendor]
            if self.device_type != "Unknown":
                device += [self.device_type] + [str(self.device_id)] * (self.device_id is not None)
            parts.append(":".join(device))
        return f"<{', '.join(parts)}, {self.limits.asm}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        given: dict[str, Any] = {"vce": kinds.Kind("", VCE).parse(parser)}
        parser.expect(",")
        if parser.accept("api"):
            parser.expect("=")
            given["api"] = _case_reader(parser, enums.ClientAPI, "client API")()
            parser.expect(",")
        if parser.peek_keyword():
            given["vendor"] = _case_reader(parser, enums.Vendor, "vendor")()
            if parser.accept(":"):
                given["device_type"] = _case_reader(parser, enums.DeviceType, "device type")()
                given["device_id"] = parse_word(parser) if parser.accept(":") else None
            parser.expect(",")
        given["limits"] = kinds.Kind("", ResourceLimits).parse(parser)
        parser.expect(">")
        return cls(**given)


class InterfaceVarABI(ir.Attribute, name="spirv.interface_var_abi"):
    """Where a kernel's argument is bound."""

    descriptor_set: int
    binding: int
    storage_class: str | None = None

    def spell_body(self) -> str:
        storage = f", {self.storage_class}" if self.storage_class else ""
        return f"<({self.descriptor_set}, {self.binding}){storage}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        parser.expect("<")
        numbers = []
        for opener, noun in ("(", "descriptor set"), (",", "binding"):
            parser.expect(opener)
            if not parser.peek(tuple("0123456789")):
                raise parser.op_error(f"missing {noun}")
            numbers.append(parse_word(parser))
        parser.expect(")")
        read_storage = _case_reader(parser, enums.StorageClass, "storage class")
        storage_class = read_storage() if parser.accept(",") else None
        parser.expect(">")
        return cls(numbers[0], numbers[1], storage_class)


Linkage = kinds.Kind("", LinkageAttributes)
