"""A kernel's arguments become bound variables, and the kernel an entry point."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.spirv.availability import Environment, declared_target
from irkit.dialects.spirv.interfaces import used_variables
from irkit.rewrite import Rewriter, define_pass, leave, step

ENTRY_KEY = "spirv.entry_point_abi"
ARGUMENT_KEY = "spirv.interface_var_abi"


def _fault(op: ir.Op, message: str) -> ir.Error:
    return ir.Error(ir.Diagnostic.at(op, message))


def required_target(module: spirv.Module) -> spirv.TargetEnv:
    if (target := declared_target(module)) is None:
        raise _fault(module, "missing 'spirv.target_env' attribute")
    return target


def _variable_for(function: spirv.Func, position: int, binding: object) -> spirv.GlobalVariable:
    type, name = function.signature.inputs[position], f"{function.sym_name}_arg_{position}"
    if not isinstance(binding, spirv.InterfaceVarABI):
        raise _fault(function, f"argument #{position} has no '{ARGUMENT_KEY}'")
    if not isinstance(type, spirv.SpirvType) and binding.storage_class:
        type = spirv.PointerType(spirv.StructType((spirv.Member(type, 0),)), binding.storage_class)
    block = type.pointee if isinstance(type, spirv.PointerType) else None
    if not isinstance(block, spirv.StructType) or any(m.offset is None for m in block.body):
        wanted = "a number with a storage class, or a pointer to a struct with offsets"
        raise _fault(function, f"argument #{position} must be {wanted}")
    assert isinstance(type, spirv.PointerType)
    group = binding.descriptor_set
    return spirv.GlobalVariable(type, name, descriptor_set=group, binding=binding.binding)


@step
def bind_variables(function: spirv.Func, bindings: list[object]) -> None:
    """f(x) -> f(), which reads x from a global variable at x's binding"""
    variables = [_variable_for(function, *each) for each in enumerate(bindings)]
    rewriter, entry = Rewriter(function), function.body.entry
    for variable in variables:
        rewriter.insert(variable)
    rewriter.go_to(entry.first or entry)
    for argument, variable in zip(entry.arguments, variables, strict=True):
        value = rewriter.emit(spirv.AddressOf(variable.sym_name, result_types=[variable.type]))
        if argument.type is not variable.type:
            zero = rewriter.emit(spirv.Constant(ir.IntegerAttr(ir.i32, 0)))
            value = rewriter.emit(spirv.Load(rewriter.emit(spirv.AccessChain.into(value, [zero]))))
        argument.replace_uses(value)
    entry.erase_arguments(range(len(variables)))
    function.function_type = ir.FunctionType((), function.signature.results)
    function.arg_attrs = None


@step
def declare_entry_point(
    function: spirv.Func, module: spirv.Module, tables: ir.SymbolTables
) -> None:
    """A kernel's attribute becomes a spirv.EntryPoint and its execution modes."""
    abi, offered = function.attributes[ENTRY_KEY], Environment(required_target(module))
    assert isinstance(abi, spirv.EntryPointABI)
    rewriter, name = Rewriter(function), function.sym_name
    rewriter.go_to(module.body.entry)
    model = "GLCompute" if "Shader" in offered else "Kernel"
    rewriter.insert(spirv.EntryPoint(model, name, used_variables(function, tables)))
    if abi.workgroup_size is not None:
        rewriter.insert(spirv.ExecutionMode(name, "LocalSize", abi.workgroup_size))
        abi = abi.replace(workgroup_size=None)
    if abi.subgroup_size is not None and "SubgroupDispatch" in offered:
        rewriter.insert(spirv.ExecutionMode(name, "SubgroupSize", [abi.subgroup_size]))
        abi = abi.replace(subgroup_size=None)
    function.set_attribute(ENTRY_KEY, None if abi is spirv.EntryPointABI() else abi)


@define_pass("spirv-lower-abi-attrs", anchor="spirv.module", toward="spirv")
def lower_abi_attributes(module: spirv.Module) -> None:
    """Turn the ABI attributes of kernels into global variables and entry points."""
    required_target(module)
    symbols = ir.SymbolTables()
    for op in module.children():
        if not isinstance(op, spirv.Func):
            continue
        if op.body.is_empty:
            leave(op, "it has no body")
        elif not isinstance(op.attributes.get(ENTRY_KEY), spirv.EntryPointABI):
            leave(op, "it has no `{key}`", key=ENTRY_KEY)
        else:
            bindings: list[object] = [a.mapping.get(ARGUMENT_KEY) for a in op.arg_attrs or ()]
            if any(bindings):
                bind_variables(op, bindings)
            declare_entry_point(op, module, symbols)
