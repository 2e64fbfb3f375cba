"""Works out the least that a module requires of a device."""

from __future__ import annotations

from collections.abc import Iterable

from irkit import ir
from irkit.define.reporting import describe
from irkit.dialects import spirv
from irkit.dialects.spirv.availability import ANYWAY, FEATURE_NEEDS, Environment, implied_by
from irkit.dialects.spirv.grammar.tables import Need
from irkit.dialects.spirv.interfaces import complete_interface, needs_1_4
from irkit.dialects.spirv.lower_abi import required_target
from irkit.dialects.spirv.requirements import deducible, needs_of
from irkit.rewrite import define_pass, step

_VERSIONS = spirv.enums.Version.cases
_CAPABILITIES = spirv.long_enums.Capability.cases


def _unmet(op: ir.Op, need: Need, version: str) -> ir.Error:
    if need[0] in _VERSIONS:
        problem = f"requires min version {need[0]} but target environment allows up to {version}"
    else:
        noun = "extension" if need[0].startswith("SPV_") else "capability"
        names = ", ".join([name for name in need if name not in _VERSIONS])
        problem = (
            f"requires at least one {noun} in [{names}] but none allowed in target environment"
        )
    return ir.Error(ir.Diagnostic.at(op, f"'{op.name}' {problem}"))


def _all_needs(module: spirv.Module, target: spirv.VCE) -> dict[Need, ir.Op]:
    """Each with the first op that has it."""
    needs, symbols = dict[Need, ir.Op](), ir.SymbolTables()
    for op in module.walk("post"):
        try:
            own = list(needs_of(op))
        except ir.Invalid as fault:
            raise ir.Error(*describe(op, fault)) from None
        if spirv.entry_function(op) and needs_1_4(op, symbols):
            own.append(("v1.4",))
        if isinstance(op, spirv.GlobalOp) and op.instruction in ("OpCapability", "OpExtension"):
            own.append((target.version,))  # nothing is known of it
        for need in own:
            needs.setdefault(need, op)
    if not any(map(spirv.entry_function, module.children())):
        needs["Linkage", ANYWAY] = module
    for name in (*target.capabilities, *target.extensions):
        if name not in deducible():
            needs[name, ANYWAY] = module
    return needs


def _choose(needs: Iterable[Need], offered: Environment, chosen: dict[str, None]) -> None:
    """Of several that would do, takes one that is needed in any case."""
    options = [[name for name in need if not offered.unmet((name,))] for need in needs]
    forced = {*chosen, *[names[0] for names in options if len(names) == 1]} - {ANYWAY, *_VERSIONS}
    for names in options:
        if (name := next(filter(forced.__contains__, names), names[0])) not in chosen:
            chosen[name] = None
            _choose(FEATURE_NEEDS.get(name, ()), offered, chosen)


@step
def require(module: spirv.Module, features: list[str]) -> None:
    """spirv.module -> spirv.module requires what its ops and types need"""
    version = max([name for name in features if name in _VERSIONS], default="v1.0")
    module.vce = spirv.VCE(
        version,
        tuple([name for name in features if name in _CAPABILITIES]),
        tuple([name for name in features if name.startswith("SPV_")]),
    )
    symbols = ir.SymbolTables()
    for entry in filter(spirv.entry_function, module.children()) if version >= "v1.4" else ():
        complete_interface(entry, symbols)


@define_pass("spirv-update-vce", anchor="spirv.module", toward="spirv")
def update_vce(module: spirv.Module) -> None:
    """Give a module the version, capabilities and extensions that it needs of its target."""
    target = required_target(module)
    offered, needs, chosen = Environment(target), _all_needs(module, target.vce), dict[str, None]()
    for need, op in needs.items():
        if shortfall := offered.unmet(need):
            raise _unmet(op, shortfall, target.vce.version)
    _choose(needs, offered, chosen)
    implied = [other for name in chosen if name in _CAPABILITIES for other in implied_by(name)]
    _choose([(name, ANYWAY) for name in implied], offered, chosen)
    require(module, list(chosen))
