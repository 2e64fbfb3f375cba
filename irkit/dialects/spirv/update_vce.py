"""Works out the least that a module requires of a device."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv.availability import Environment, Need, implied_by, needs_of
from irkit.dialects.spirv.lower_abi import required_target
from irkit.rewrite import define_pass, step


def _unmet(op: ir.Op, need: Need, version: str) -> ir.Error:
    if need[0] in spirv.enums.Version.cases:
        problem = f"requires min version {need[0]} but target environment allows up to {version}"
    else:
        noun = "extension" if need[0].startswith("SPV_") else "capability"
        problem = (
            f"requires at least one {noun} in [{', '.join(need)}] "
            "but none allowed in target environment"
        )
    return ir.Error(ir.Diagnostic.at(op, f"'{op.name}' {problem}"))


@step
def require(module: spirv.Module, features: list[str]) -> None:
    """spirv.module -> spirv.module requires what its ops and types need"""
    capabilities = [name for name in features if name in spirv.long_enums.Capability.cases]
    capabilities += [implied for name in capabilities for implied in implied_by(name)]
    module.vce = spirv.VCE(
        max([name for name in features if name in spirv.enums.Version.cases], default="v1.0"),
        tuple(dict.fromkeys(capabilities)),
        tuple([name for name in features if name.startswith("SPV_")]),
    )


@define_pass("spirv-update-vce", anchor="spirv.module")
def update_vce(module: spirv.Module) -> None:
    """Give a module the version, capabilities and extensions that it needs of its target."""
    target = required_target(module)
    offered, chosen = Environment(target), dict[str, None]()
    for op in module.walk("post"):
        for need in needs_of(op):
            if (feature := offered.choose(need)) is None:
                raise _unmet(op, need, target.vce.version)
            chosen[feature] = None
    require(module, list(chosen))
