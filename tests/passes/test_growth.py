"""Work grows with the input, and what keeps it so does not change the result.

Work is counted in calls, which unlike time do not depend on the machine.
"""

import cProfile
import pstats
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.dialects import func
from irkit.dialects.linalg.fusion import producers

T, LONG = "tensor<4xi32>", "tensor<?xf32>"
BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries}"
FUSE = "convert-elementwise-to-linalg,linalg-fuse-elementwise-ops"


def elementwise(n, other):
    """A chain of `n` ops. `other(i)` names the second operand of each."""
    arguments = ", ".join([f"%v0: {T}", *[f"%a{i}: {T}" for i in range(n)]])
    names = "addi", "muli", "xori"
    lines = [f"%v{i + 1} = arith.{names[i % 3]} %v{i}, {other(i)} : {T}" for i in range(n)]
    return f"func.func @f({arguments}) -> {T} {{ {' '.join(lines)} return %v{n} : {T} }}"


def chain(n):
    return elementwise(n, lambda i: "%a0")


def long_sum(n):
    return elementwise(n, lambda i: f"%a{i}")


def ladder(n):
    return elementwise(n, lambda i: f"%v{i - 1}" if i else "%a0")


def nest_around_a_store(n):
    loops = "".join(f"scf.for %i{i} = %x to %y step %y {{\n" for i in range(n))
    body = f"{loops} memref.store %x, %m[] : memref<index> {'}' * n}"
    return f"func.func @f(%x: index, %y: index, %m: memref<index>) {{ {body} return }}"


def invariants_in_a_nest(n):
    level = "scf.for %i{0} = %x to %y step %y {{ %v{0} = arith.addi %x, %y : index\n"
    level += "memref.store %v{0}, %m[] : memref<index>\n"
    body = "".join(map(level.format, range(n))) + "}" * n
    return f"func.func @f(%x: index, %y: index, %m: memref<index>) {{ {body} return }}"


def empty_blocks(n):
    """Each can be entered from two places, and only passes its argument on."""
    lines = [f"^t{i}: %c{i} = func.call @g() : () -> i1 " for i in range(n)]
    lines = [f"{x} cf.cond_br %c{i}, ^t{i + 1}, ^e{i}(%c{i} : i1)" for i, x in enumerate(lines)]
    lines += [f"^t{n}: cf.br ^e0(%x : i1)"]
    lines += [f"^e{i}(%a{i}: i1): cf.br ^e{i + 1}(%a{i} : i1)" for i in range(n)]
    body = "\n".join(["cf.br ^t0", *lines, f"^e{n}(%r: i1): return %r : i1"])
    return f"func.func private @g() -> i1 func.func @f(%x: i1) -> i1 {{ {body} }}"


def padded_again_and_again(n):
    """The size of each tensor is computed from that of the one before."""
    pad = "%v{1} = tensor.pad %v{0} low[1] high[1] {{ ^b(%i: index): tensor.yield %p : f32 }}"
    body = "".join(f"{pad.format(i, i + 1)} : {LONG} to {LONG}\n" for i in range(n))
    return f"func.func @f(%v0: {LONG}, %p: f32) -> {LONG} {{ {body} return %v{n} : {LONG} }}"


def cases_that_update(n):
    case = "case {0} {{ %v = tensor.insert %p into %t[%i] : {1} scf.yield %v : {1} }}\n"
    body = f"%r = scf.index_switch %i -> {T}\n" + "".join(case.format(i, T) for i in range(n))
    body += f"default {{ scf.yield %t : {T} }}"
    return f"func.func @f(%t: {T}, %p: i32, %i: index) -> {T} {{ {body} return %r : {T} }}"


def else_ifs_that_update(n):
    test = "%r{0} = scf.if %c -> {1} {{ %v = tensor.insert %p into %t[%i] : {1}\n"
    body = "".join((test + "scf.yield %v : {1} }} else {{").format(i, T) for i in range(n))
    body += "".join(f"scf.yield %r{i} : {T} }}" for i in range(n, 0, -1))
    arguments = f"%t: {T}, %r{n}: {T}, %c: i1, %p: i32, %i: index"
    return f"func.func @f({arguments}) -> {T} {{ {body} return %r0 : {T} }}"


def calls(text, pipeline):
    module = irkit.parse(text)
    with cProfile.Profile() as profile:
        irkit.apply(module, pipeline)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    ("shape", "pipeline"),
    [
        (chain, FUSE),
        (long_sum, FUSE),
        (ladder, FUSE),
        (nest_around_a_store, "canonicalize"),
        (invariants_in_a_nest, "loop-invariant-code-motion"),
        (empty_blocks, "canonicalize"),
        (padded_again_and_again, f"{BUFFERIZE},convert-linalg-to-loops"),
        (cases_that_update, BUFFERIZE),
        (else_ifs_that_update, BUFFERIZE),
    ],
)
def test_work_is_not_quadratic(shape, pipeline):
    """Four times the input would then be sixteen times the work."""
    irkit.apply(shape(3), pipeline)
    assert calls(shape(400), pipeline) < 7 * calls(shape(100), pipeline)


@pytest.mark.parametrize("shape", [chain, long_sum, ladder])
def test_a_chain_fused_in_parts_is_the_same(shape, monkeypatch):
    in_parts = str(irkit.apply(shape(90), FUSE))
    monkeypatch.setattr(producers, "LARGE", 10**6)
    assert in_parts.count("linalg.generic") == 1
    assert in_parts == str(irkit.apply(shape(90), FUSE))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_any_graph_fused_in_parts_computes_the_same(seed):
    rng = random.Random(seed)
    text = elementwise(24, lambda i: rng.choice([f"%a{i}", "%a0", f"%v{rng.randint(0, i)}"]))
    arguments = np.random.default_rng(seed).integers(-99, 99, (25, 4), dtype=np.int32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(producers, "LARGE", 2)
        fused = irkit.apply(text, FUSE)
    assert str(fused).count("generic") == str(irkit.apply(text, FUSE)).count("generic")
    assert np.array_equal(*[irkit.run(each, "f", *arguments).values for each in (fused, text)])


@pytest.mark.parametrize("count", [3, 700])
def test_one_operand_of_many_is_set(count):
    old, new = irkit.ir.Block([irkit.ir.i32] * 2).arguments
    op = func.Return([old] * count)
    for position in random.Random(0).sample(range(count), count):
        assert old.users == [op]
        op.set_operand(position, new)
        assert op.operands[position] is new
    assert (old.users, new.users, list(op.operands)) == ([], [op], [new] * count)


def test_a_long_run_of_empty_blocks_goes():
    assert "cf.br" not in str(irkit.apply(empty_blocks(300), "canonicalize{test-convergence}"))


def test_a_deep_nest_goes_with_its_only_effect():
    store = "memref.store %x, %m[] : memref<index>"
    never = f"%no = arith.constant false scf.if %no {{ {store} }}"
    text = nest_around_a_store(50).replace(store, never)
    assert "scf" not in str(irkit.apply(text, "canonicalize"))
