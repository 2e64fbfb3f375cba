"""A long chain of calls is expanded from the top, to the same effect as from the bottom."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.ir import journal
from irkit.passes.inline import driver

HELPER = """func.func private @helper(%x: i32) -> i32 {
  %c = arith.constant 5 : i32
  %r = arith.ceildivui %c, %x : i32
  return %r : i32
}
func.func private @toss() -> i1"""


def chain(length, seed, folds=False, oddities=(), share=0.15):
    rng, functions = random.Random(seed), [HELPER]
    for number in range(length):
        steps = ["op"] * rng.randint(0, 2) + ["helper"] * (rng.random() < 0.2)
        steps += [f"f{number + 1}"] * (number + 1 < length)
        rng.shuffle(steps)
        lines, last = [], "%x"
        oddity = rng.choice(oddities) if oddities and rng.random() < share else ""
        for k, step in enumerate(steps):
            line = f"func.call @{step}({last}) {'{no_inline}' * (oddity == 'kept')} : (i32) -> i32"
            if step == "op":
                lines.append(f"%c{k} = arith.constant {rng.randint(2, 40)} : i32")
                line = f"arith.ceildivui %c{k}, {last} : i32"
                line = (
                    f"arith.{rng.choice(['addi', 'xori'])} {last}, %c{k} : i32" if folds else line
                )
            elif oddity == "nested":
                line = f"scf.execute_region -> i32 no_inline {{ %r = {line} scf.yield %r : i32 }}"
            elif oddity == "branching":
                lines += [f"%b{k} = func.call @toss() : () -> i1"]
                lines += [f"cf.cond_br %b{k}, ^call{k}, ^end{k}(%x : i32)", f"^call{k}:"]
                lines += [f"%r{k} = {line}", f"cf.br ^end{k}(%r{k} : i32)", f"^end{k}(%e{k}: i32):"]
                line = f"arith.ceildivsi %e{k}, %x : i32"
            elif oddity == "conditional":
                lines += [f"%b{k} = func.call @toss() : () -> i1"]
                otherwise = "else { scf.yield %x : i32 }"
                line = f"scf.if %b{k} -> i32 {{ %r = {line} scf.yield %r : i32 }} {otherwise}"
            lines.append(f"{(last := f'%v{k}')} = {line}")
        private = "private" * (number > 0 and oddity != "public")
        body = "\n".join([*lines, f"return {last} : i32"])
        functions.append(f"func.func {private} @f{number}(%x: i32) -> i32 {{\n{body} }}")
    return "\n".join(functions)


def both_ways(text, pipeline="inline"):
    for limit in 2, 10**9:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(driver, "LONG", limit)
            patch.setattr(driver, "LARGE", limit)
            yield irkit.apply(text, pipeline)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(["inline", "inline{default-pipeline=}"]))
def test_the_output_is_the_same(seed, pipeline):
    text = chain(25, seed, oddities=("kept", "nested", "public"))
    waited, eager = both_ways(text, pipeline)
    assert str(waited) == str(eager)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sets(st.sampled_from(["branching", "conditional"]), min_size=1))
def test_it_is_the_same_with_control_flow(seed, oddities):
    waited, eager = both_ways(chain(10, seed, oddities=sorted(oddities), share=0.5))
    assert str(waited) == str(eager)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_folds_across_calls_can_only_reorder_the_constants(seed):
    waited, eager = both_ways(chain(25, seed, folds=True))
    assert sorted(str(waited).splitlines()) == sorted(str(eager).splitlines())


@pytest.mark.parametrize("oddity", ["", "branching", "conditional"])
def test_the_ops_that_are_made_grow_with_the_length(oddity):
    def made(length):
        module = irkit.parse(chain(length, 0, oddities=[oddity], share=0.5))
        start = journal.next_id()
        irkit.apply(module, "inline")
        return journal.next_id() - start

    assert made(400) < 2.5 * made(200)
