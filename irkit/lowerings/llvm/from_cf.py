"""Branches become LLVM's, and the arguments of the blocks that they reach get LLVM's types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import cf, llvm
from irkit.lowerings.llvm.rewriter import LLVMRewriter, lower_to_llvm
from irkit.rewrite import PatternSet, Rewrite, Target, define_pass

if TYPE_CHECKING:
    from collections.abc import Mapping

patterns = PatternSet()


def _branch(
    rewriter: LLVMRewriter, kind: type[ir.Op], attributes: Mapping[str, ir.Attribute]
) -> ir.Op:
    operands, successors = rewriter.operands, rewriter.root.successors
    for block in successors:
        rewriter.convert_arguments(block)
    return kind.create(operands, (), attributes, (), successors)


@patterns.add
def lower_br(op: cf.Br, rewriter: LLVMRewriter) -> Rewrite:
    """cf.br ^a(x) -> llvm.br ^a(x)"""
    return _branch(rewriter, llvm.Br, op.attributes)


@patterns.add
def lower_cond_br(op: cf.CondBr, rewriter: LLVMRewriter) -> Rewrite:
    """cf.cond_br c, ^a, ^b -> llvm.cond_br c, ^a, ^b"""
    return _branch(rewriter, llvm.CondBr, op.attributes)


@patterns.add
def lower_switch(op: cf.Switch, rewriter: LLVMRewriter) -> Rewrite:
    """cf.switch x, [cases] -> llvm.switch x, [cases]"""
    extra = op.extra_attributes
    attributes = {key: value for key, value in op.attributes.items() if key not in extra}
    if (cases := op.case_values) is not None:
        signless = cases.type.replace(element=rewriter.type(op.flag.type))
        attributes["case_values"] = ir.DenseElementsAttr.of(signless, cases.data)
    return _branch(rewriter, llvm.Switch, attributes)


@patterns.add
def lower_assert(op: cf.Assert, rewriter: LLVMRewriter) -> Rewrite:
    """assert c, message -> if not c { puts(message); abort() }"""
    rest = rewriter.split_block()
    assert rest.region is not None
    failure = rest.region.insert(ir.Block())
    rewriter.insert(llvm.CondBr(op.condition, rest, (), failure, ()))
    rewriter.go_to(failure)
    rewriter.print_line(op.message, "assert_msg")
    rewriter.call("abort")
    rewriter.insert(llvm.Unreachable())
    return ()


@define_pass("convert-cf-to-llvm", toward="llvm")
def convert_cf_to_llvm(op: ir.Op, *, index_bitwidth: int = 0) -> None:
    """Turn branches and assertions into `llvm` ops."""
    lower_to_llvm(op, patterns, index_bitwidth, target=Target(optional=["cf"], others=True))
