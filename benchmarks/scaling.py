"""How time grows with ten times the input: `python benchmarks/scaling.py [WORD...]`.

It lists the rows that grow most. With words, as in `scaling.py llvm blocks`, it measures only the
rows that have them all, and their peak memory too, which takes several times as long.
"""

import gc
import statistics
import sys
import time
import tracemalloc
from functools import partial

import shapes
import tensor_shapes
from features import FEATURES
from timing import table

LIMIT = 13
WORST = 8
LONG_ENOUGH = 0.2
"""Seconds after which a piece of work is not repeated."""

ROWS = [
    ("Parse", shapes.one_huge_block, 5000),
    ("Parse", shapes.blocks, 1000),
    ("Parse", shapes.operands_of_one_op, 2000),
    ("Parse", shapes.nested_conditionals, 90),
    ("Parse", shapes.dense_constant, 50_000),
    ("Print", shapes.one_huge_block, 5000),
    ("Print", shapes.blocks, 1000),
    ("Print", shapes.dense_constant, 50_000),
    ("Clone", shapes.uses_of_one_value, 5000),
    ("Clone", shapes.blocks, 1000),
    ("`canonicalize`", shapes.one_huge_block, 2000),
    ("`canonicalize`", shapes.uses_of_one_value, 5000),
    ("`canonicalize`", shapes.chain_of_constants, 1000),
    ("`canonicalize`", shapes.blocks, 500),
    ("`canonicalize`", shapes.nested_conditionals, 90),
    ("`canonicalize`", shapes.vector_inserts, 500),
    ("`canonicalize`", shapes.lane_never_written, 1000),
    ("`canonicalize`", shapes.dense_constant, 10_000),
    ("`canonicalize`", shapes.nest_around_a_store, 90),
    ("`canonicalize`", shapes.nested_loops, 90),
    ("`canonicalize`", shapes.carried_values, 200),
    ("`canonicalize`", shapes.cases_of_a_switch, 100),
    ("`canonicalize`", tensor_shapes.tosa_chain, 1000),
    ("`canonicalize`", tensor_shapes.stablehlo_chain, 300),
    ("`canonicalize` on branches", shapes.nested_conditionals, 60),
    ("`cse`", shapes.one_huge_block, 3000),
    ("`cse`", shapes.global_buffers, 500),
    ("`inline`", shapes.functions, 100),
    ("`inline`", shapes.private_calls, 80),
    ("`inline`", shapes.public_calls, 900),
    ("`inline`", shapes.calls_between_blocks, 60),
    ("`inline`", shapes.calls_in_conditionals, 60),
    ("`symbol-dce`", shapes.global_buffers, 500),
    ("Loop passes", shapes.affine_loops, 30),
    ("`loop-invariant-code-motion`", shapes.nested_loops, 90),
    ("`loop-invariant-code-motion`", shapes.invariants_in_a_nest, 90),
    ("Lower to linalg", tensor_shapes.stablehlo_chain, 30),
    ("Lower to linalg", tensor_shapes.stablehlo_fan, 100),
    ("Lower to linalg", tensor_shapes.stablehlo_functions, 50),
    ("Lower to linalg", tensor_shapes.stablehlo_concatenation, 100),
    ("Fuse", tensor_shapes.elementwise_chain, 80),
    ("Fuse", tensor_shapes.elementwise_sum, 80),
    ("Fuse", tensor_shapes.elementwise_ladder, 80),
    ("Fuse", tensor_shapes.elementwise_fan, 100),
    ("Fuse", tensor_shapes.reshaped_chain, 30),
    ("Fuse", tensor_shapes.stablehlo_chain, 30),
    ("Fuse", tensor_shapes.tensor_functions, 40),
    ("Tile", tensor_shapes.matmul_chain, 40),
    ("Tile", tensor_shapes.dynamic_chain, 40),
    ("Tile", tensor_shapes.elementwise_fan, 40),
    ("Tile", tensor_shapes.tensor_functions, 20),
    ("Bufferize", tensor_shapes.elementwise_chain, 60),
    ("Bufferize", tensor_shapes.elementwise_fan, 60),
    ("Bufferize", tensor_shapes.matmul_chain, 60),
    ("Bufferize", tensor_shapes.updates_in_place, 60),
    ("Bufferize", tensor_shapes.updated_slices, 30),
    ("Bufferize", tensor_shapes.updated_elements, 60),
    ("Bufferize", tensor_shapes.loops_in_turn, 30),
    ("Bufferize", tensor_shapes.loops_in_a_nest, 60),
    ("Bufferize", tensor_shapes.carried_tensors, 40),
    ("Bufferize", tensor_shapes.conditional_updates, 40),
    ("Bufferize", tensor_shapes.tensor_functions, 30),
    ("Bufferize", tensor_shapes.tensor_call_chain, 30),
    ("Lower to loops", tensor_shapes.stablehlo_chain, 20),
    ("Lower to loops", tensor_shapes.dynamic_chain, 50),
    ("Lower to loops", tensor_shapes.elementwise_fan, 50),
    ("Lower to loops", tensor_shapes.tensor_functions, 30),
    ("Lower complex numbers", shapes.complex_chain, 200),
    ("Lower to LLVM", shapes.one_huge_block, 1000),
    ("Lower to LLVM", shapes.uses_of_one_value, 5000),
    ("Lower to LLVM", shapes.operands_of_one_op, 2000),
    ("Lower to LLVM", shapes.blocks, 400),
    ("Lower to LLVM", shapes.nested_conditionals, 90),
    ("Lower to LLVM", shapes.functions, 200),
    ("Lower to LLVM", shapes.global_buffers, 100),
    ("Lower to LLVM", shapes.affine_loops, 20),
    ("Lower to LLVM", shapes.vector_inserts, 200),
    ("Lower to SPIR-V", shapes.kernel, 100),
    ("Trace, with a pass's diff", shapes.random_functions, 1000),
    ("Trace, with a pass's diff", shapes.one_huge_block, 1000),
    ("Diff", shapes.random_functions, 500),
    ("Diff", shapes.one_huge_block, 500),
    ("Lineage", shapes.one_huge_block, 1000),
    ("Lineage", shapes.chain_of_constants, 1000),
    ("Load a dump, with a diff", shapes.random_functions, 1000),
    ("Load a dump, with a diff", shapes.one_huge_block, 1000),
    ("Data flow graph", shapes.one_huge_block, 3000),
    ("Control flow graph", shapes.blocks, 500),
    ("Call graph", shapes.functions, 300),
    ("Run", shapes.uses_of_one_value, 500),
    ("Run", shapes.blocks, 200),
    ("Run", shapes.functions, 100),
    ("Run", shapes.global_buffers, 100),
    ("Blame, no fault", shapes.functions, 30),
    ("Blame a rewrite", shapes.uses_of_one_value, 500),
    ("Reduce", shapes.random_functions, 500),
    ("Reduce", shapes.uses_of_one_value, 500),
    ("Write LLVM IR", shapes.blocks, 500),
    ("Write LLVM IR", shapes.global_buffers, 100),
    ("Write SPIR-V", shapes.kernel, 100),
    ("Read SPIR-V", shapes.kernel, 100),
    ("Write Substrait", shapes.wide_plan, 500),
    ("Write Substrait", shapes.union_of_tables, 200),
    ("Read Substrait", shapes.wide_plan, 500),
    ("Read Substrait", shapes.deep_plan, 20),
    ("Read Substrait", shapes.chained_trees, 300),
    ("Substrait passes", shapes.chained_trees, 300),
    ("Substrait passes", shapes.wide_plan, 300),
    ("Substrait passes", shapes.deep_plan, 50),
    ("Substrait passes", shapes.union_of_tables, 50),
    ("Plan view", shapes.wide_plan, 500),
    ("Plan view", shapes.deep_plan, 50),
]
"""A feature, a shape, and the smaller size."""


def processor_seconds(prepare):
    """The least of a few runs, since a busy machine only adds to it. None gains from another."""
    times = []
    while len(times) < 5 and sum(times) < LONG_ENOUGH:
        work = prepare()
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(prepare):
    """Of what Python allocates during the work, its result included."""
    work = prepare()
    gc.collect()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth(measure, feature, shape, size):
    """How many times as much the larger input takes, and how much that is."""
    FEATURES[feature](shape(size // 10))()  # for imports and generated code
    small, large = (measure(partial(FEATURES[feature], shape(n))) for n in (size, 10 * size))
    return large / small, large


def time_cells(row, factor, seconds):
    feature, shape, size = row
    about = feature, shape.__name__.replace("_", " "), f"{10 * size:,}"
    return *about, f"{seconds * 1e3:,.0f}", f"{factor:.1f}"


def all_cells(row):
    factor, peak = growth(peak_bytes, *row)
    return *time_cells(row, *growth(processor_seconds, *row)), f"{peak / 1e6:.1f}", f"{factor:.1f}"


def main(words):
    header = ["Work", "Input", "Size", "ms", "Times a tenth"]
    if words:
        chosen = [
            (feature, shape, size)
            for feature, shape, size in ROWS
            if all(word.lower() in f"{feature} {shape.__name__}".lower() for word in words)
        ]
        if not chosen:
            sys.exit(f"no row has the words: {' '.join(words)}")
        table([*header, "Peak MB", "Times a tenth"], map(all_cells, chosen))
        return
    measured = {row: growth(processor_seconds, *row) for row in ROWS}
    factors = [factor for factor, _ in measured.values()]
    counts = len(ROWS), sum(factor <= LIMIT for factor in factors)
    table(
        ["Pairs of work and input", f"Within {LIMIT} times", "Median growth"],
        [(*map(str, counts), f"{statistics.median(factors):.1f}")],
    )
    worst = sorted(ROWS, key=measured.get, reverse=True)[:WORST]
    table(header, [time_cells(row, *measured[row]) for row in worst])


if __name__ == "__main__":
    main(sys.argv[1:])
