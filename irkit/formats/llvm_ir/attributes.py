"""The attributes of functions, calls and parameters, and calling conventions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from irkit import ir
from irkit.dialects.llvm.metadata import Metadata, names
from irkit.formats.llvm_ir.errors import unsupported
from irkit.formats.llvm_ir.spelling import Types, alignment
from irkit.ir.strings import quote, unquote

_NUMBERED_CONVENTIONS = {
    "cc_10": 10,
    "cc_11": 11,
    "hhvmcc": 81,
    "hhvm_ccc": 82,
    "avr_builtincc": 86,
    "msp430_builtincc": 94,
    "aarch64_vectorcallcc": 97,
    "aarch64_sve_vectorcallcc": 98,
    "wasm_emscripten_invokecc": 99,
    "m68k_intrcc": 101,
}


def convention(name: str) -> str:
    if name in _NUMBERED_CONVENTIONS:
        return f"cc {_NUMBERED_CONVENTIONS[name]}"
    if name.startswith(("ptx_", "spir_", "amdgpu_")):
        return name.removesuffix("cc")
    return "" if name == "ccc" else name


_PARAMETER_FLAGS = names(
    """allocalign allocptr inreg nest noalias nofree nonnull noundef readnone readonly returned
    signext writeonly zeroext immarg writable dead_on_return dead_on_unwind swiftasync swifterror
    swiftself"""
)
_PARAMETER_SIZES = names("alignstack dereferenceable dereferenceable_or_null")
_PARAMETER_TYPES = names("byref byval elementtype inalloca preallocated sret")
_RANGE = re.compile(r"<(i\d+), (-?\d+), (-?\d+)>")


def _parameter_attribute(key: str, value: ir.Attribute, types: Types) -> str:
    if key in _PARAMETER_FLAGS:
        return key
    if key == "nocapture":
        return "captures(none)"
    if key == "align" and isinstance(value, ir.IntegerAttr):
        return alignment(value.value, before="")
    if key in _PARAMETER_SIZES and isinstance(value, ir.IntegerAttr):
        return f"{key}({value.unsigned})" if value.value else ""
    if key in _PARAMETER_TYPES and isinstance(value, ir.Type):
        return f"{key}({types[value]})"
    if key == "range" and (bounds := _RANGE.fullmatch(body_of(value))):
        return "range({} {}, {})".format(*bounds.groups())
    raise unsupported(f"the parameter attribute 'llvm.{key}'")


def parameter_attributes(
    given: Sequence[ir.DictionaryAttr] | None, position: int, types: Types
) -> str:
    """Those of one argument or result. The attributes of other dialects say nothing to LLVM."""
    if not given or position >= len(given):
        return ""
    words = [
        _parameter_attribute(key.removeprefix("llvm."), value, types)
        for key, value in given[position].mapping.items()
        if key.startswith("llvm.")
    ]
    return " ".join(filter(None, words))


def body_of(attribute: ir.Attribute) -> str:
    """The text of an attribute that the dialect does not look into."""
    return attribute.spell_body() if isinstance(attribute, Metadata) else ""


def _pair(key: str, value: str) -> str:
    return f"{quote(key)}={quote(value)}"


_FLAGS = {
    **{
        key: key.replace("_", "")
        for key in names("convergent no_inline always_inline inline_hint no_unwind will_return")
    },
    **{f"arm_{use}_za": f'"aarch64_{use}_za"' for use in names("new in out inout preserves")},
    "optimize_none": "optnone",
    "arm_streaming": '"aarch64_pstate_sm_enabled"',
    "arm_locally_streaming": '"aarch64_pstate_sm_body"',
    "arm_streaming_compatible": '"aarch64_pstate_sm_compatible"',
}
_SETTINGS = names(
    """target_cpu tune_cpu reciprocal_estimates prefer_vector_width denormal_fp_math
    denormal_fp_math_f32 fp_contract instrument_function_entry instrument_function_exit
    no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math"""
)
_MEMORY_KINDS = {
    "argMem": "argmem: ",
    "inaccessibleMem": "inaccessiblemem: ",
    "errnoMem": "errnomem: ",
    "targetMem0": "target_mem0: ",
    "targetMem1": "target_mem1: ",
}
STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def _memory_effects(body: str) -> str:
    access = dict(re.findall(r"(\w+) = (none|readwrite|read|write)\b", body))
    if "other" not in access or not access.keys() <= {"other", *_MEMORY_KINDS}:
        raise unsupported(f"the memory effects {body}")
    kinds = [f"{name}{access[key]}" for key, name in _MEMORY_KINDS.items() if key in access]
    return f"memory({', '.join([access['other'], *kinds])})"


def _function_attribute(key: str, value: ir.Attribute) -> str:
    body = body_of(value)
    if key in _SETTINGS:
        text = value.value if isinstance(value, ir.StringAttr) else value.asm
        return _pair(key.replace("_", "-"), text)
    if key == "memory_effects":
        return _memory_effects(body)
    if key == "frame_pointer":
        return _pair("frame-pointer", body.strip('<">'))
    if key == "target_features":
        return _pair("target-features", ",".join(map(unquote, STRING.findall(body))))
    if key == "uwtable_kind":
        return "" if "none" in body else f"uwtable({'async' if 'async' in body else 'sync'})"
    return _FLAGS.get(key, "")


def function_attributes(op: ir.Op) -> list[str]:
    """Those that a function or a call declares as fields."""
    declared = op.declaration.attribute_keys
    return [_function_attribute(*entry) for entry in op.attributes.items() if entry[0] in declared]


_KEYWORDS = names(
    """alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable
    minsize mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison
    nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile
    norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine returns_twice
    safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory
    sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking
    sanitize_thread sanitize_type shadowcallstack skipprofile speculatable ssp sspreq sspstrong
    strictfp willreturn"""
)
_NUMERIC = names("alignstack allockind allocsize memory uwtable vscale_range")
_ALLOCATION_KINDS = names("alloc realloc free uninitialized zeroed aligned")
_ACCESSES = names("none read write readwrite")


def _unpacked(key: str, number: int) -> str:
    """MLIR gives these arguments as the one integer that LLVM stores."""
    high, low = divmod(number, 1 << 32)
    if key == "alignstack":
        return str(number)
    if key == "uwtable":
        return "sync" if number == 1 else "async"
    if key == "allockind":
        return quote(",".join([k for bit, k in enumerate(_ALLOCATION_KINDS) if number >> bit & 1]))
    if key == "memory":
        accesses = [_ACCESSES[number >> shift & 3] for shift in range(0, 12, 2)]
        other = accesses.pop(3)
        return ", ".join([other, *map(str.__add__, _MEMORY_KINDS.values(), accesses)])
    return str(high) if low == 0xFFFFFFFF else f"{high}, {low}"


def passed_through(entries: Iterable[ir.Attribute]) -> list[str]:
    """Attributes given by LLVM's own names, each as "key" or ["key", "value"]."""
    spelled = []
    for entry in entries:
        items = entry.items if isinstance(entry, ir.ArrayAttr) else (entry,)
        match [item.value if isinstance(item, ir.StringAttr) else None for item in items]:
            case [str(key)] | [str(key), ""] if key not in _NUMERIC:
                spelled.append(key if key in _KEYWORDS else quote(key))
            case [str(key), str(text)] if key in _NUMERIC and re.fullmatch("[0-9]{1,20}", text):
                spelled.append(f"{key}({_unpacked(key, int(text))})")
            case [str(key), str(text)] if key not in _NUMERIC + _KEYWORDS:
                spelled.append(_pair(key, text))
            case _:
                raise unsupported(f"the LLVM attribute {entry}")
    return spelled
