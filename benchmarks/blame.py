"""Plants one wrong op somewhere in a right lowering, and counts how often `blame` names that pass.

    python benchmarks/blame.py [CASES.jsonl...] [--faults 200] [--seed 0]

Each line of a file has an `input` on tensors, its `entry`, and the `shape`, `dtype`, `low` and
`span` of its `args`. Those arguments tell whether a fault changes the result. `blame` gets none.
The reference corpus has such files.
"""

import argparse
import json
import random
import time
from collections import Counter

import numpy as np
from reference import SHARED
from timing import table

import irkit
from irkit import ir
from irkit.ir import registry
from irkit.rewrite import define_pass

PIPELINE = [
    "inline",
    "stablehlo-legalize-to-linalg",
    "linalg-decompose",
    "convert-elementwise-to-linalg",
    "linalg-generalize-named-ops",
    "canonicalize",
    "one-shot-bufferize{bufferize-function-boundaries}",
    "convert-bufferization-to-memref",
    "convert-linalg-to-loops",
    "expand-strided-metadata",
    "lower-affine",
    "cse",
    "convert-scf-to-cf",
    "convert-to-llvm",
    "reconcile-unrealized-casts",
]
SWAPS = """arith.addi:arith.subi arith.subi:arith.addi arith.muli:arith.addi arith.addf:arith.subf
    arith.subf:arith.addf arith.mulf:arith.addf arith.divf:arith.mulf arith.extsi:arith.extui
    arith.maximumf:arith.minimumf arith.maxsi:arith.maxui arith.sitofp:arith.uitofp
    math.exp:math.exp2 llvm.add:llvm.sub llvm.mul:llvm.add llvm.fadd:llvm.fsub llvm.fmul:llvm.fadd
    llvm.sext:llvm.zext"""
OTHER_OP = dict(pair.split(":") for pair in SWAPS.split())
OUTCOMES = "Named", "Another pass named", "No telling", "Cleared"


def another_op(op, rng):
    if op.name in OTHER_OP:
        made = registry.find_op(OTHER_OP[op.name]).create(op.operands, ir.types_of(op.results))
        op.replace_with(op.block.insert(made, op).results)


def swapped_operands(op, rng):
    if len(op.operands) > 1:
        operands, at = list(op.operands), rng.randrange(len(op.operands) - 1)
        operands[at : at + 2] = operands[at + 1], operands[at]
        op.set_operands(operands)


def earlier_operand(op, rng):
    if op.operands:
        at = rng.randrange(len(op.operands))
        earlier = [x for other in op.block if other.is_before(op) for x in other.results]
        alike = [x for x in (*op.block.arguments, *earlier) if x.type is op.operands[at].type]
        op.set_operand(at, rng.choice(alike or [op.operands[at]]))


def off_by_one(op, rng):
    number = op.attributes.get("value")
    if isinstance(number, ir.IntegerAttr):
        op.set_attribute("value", ir.IntegerAttr(number.type, number.value + rng.choice((1, -1))))
    elif isinstance(number, ir.FloatAttr):
        op.set_attribute("value", ir.FloatAttr.of(number.type, number.value + 1))


def erased(op, rng):
    if not op.results and not op.is_terminator:
        op.erase()


FAULTS = another_op, swapped_operands, earlier_operand, off_by_one, erased


@define_pass("plant")
def plant(module, *, seed: int = 0):
    """Make one op of some function wrong."""
    rng = random.Random(seed)
    ops = [op for op in module.walk() if op.parent and op.parent is not module]
    rng.choice(FAULTS)(rng.choice(ops), rng)


def argument(spec, rng):
    numbers = rng.integers(spec["low"], spec["low"] + spec["span"], spec["shape"] or ())
    array = np.array(numbers / 2 if "float" in spec["dtype"] else numbers).astype(spec["dtype"])
    return array.item() if spec["shape"] is None else array


def results(module, case, signature):
    """As text, or None if the run is undefined."""
    given = [argument(spec, np.random.default_rng(n)) for n, spec in enumerate(case["args"])]
    try:
        values = irkit.run(
            module, case["entry"], *given, signature=signature, max_steps=10**6
        ).values
    except irkit.interpret.UndefinedBehavior:
        return None
    return repr([np.ma.array(x).tolist() for x in (*values, *given)])


def with_a_fault(case, rng):
    """A pipeline whose fault changes the result, and the last pass before it."""
    module = irkit.parse(case["input"])
    names = [x for x in PIPELINE if "hlo." in case["input"] or "hlo" not in x]
    at = rng.randrange(len(names) + 1)
    before = irkit.apply(module, ",".join(names[:at])) if at else module
    signature = irkit.interpret.running.find_entry(module, case["entry"]).signature
    irkit.apply(module, ",".join(names))
    right = results(module, case, signature) and results(before, case, signature)
    for _ in range(20 if right and "None" not in right else 0):
        fault = f"plant{{seed={rng.randrange(10**9)}}}"
        try:
            if results(irkit.apply(before, fault), case, signature) != right:
                return ",".join([*names[:at], fault, *names[at:]]), at
        except irkit.Error:  # it left invalid IR, which takes no blame to find
            continue
    return None, at


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=sorted(SHARED.glob("corpus/mlir/execute*")))
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cases = [json.loads(line) for path in options.cases for line in open(path)]  # noqa: SIM115
    if not cases:
        return
    rng, outcomes, seconds = random.Random(options.seed), Counter(), []
    while outcomes.total() < options.faults:
        case = rng.choice(cases)
        try:
            pipeline, at = with_a_fault(case, rng)
        except irkit.Error:  # irkit does not lower or run this program
            continue
        if pipeline is None:
            continue
        start = time.process_time()
        found = irkit.blame(case["input"], pipeline, case["entry"])
        seconds.append(time.process_time() - start)
        if found is None or found.pass_name is None:
            outcome = "Cleared" if found is None else "No telling"
        else:
            outcome = "Named" if found.pass_index == at else "Another pass named"
        outcomes[outcome] += 1
        if outcome != "Named":
            print(f"{outcome}: {case['id']} {pipeline}\n{found.summary if found else ''}\n")
    counts = [str(outcomes[name]) for name in OUTCOMES]
    table(
        ["Planted faults", *OUTCOMES, "Median, s", "Longest, s"],
        [[str(options.faults), *counts, f"{np.median(seconds):.2f}", f"{max(seconds):.1f}"]],
    )


if __name__ == "__main__":
    main()
