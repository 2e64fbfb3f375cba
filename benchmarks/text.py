"""Parsing, verifying and printing beside xDSL, with memory and start-up."""

import gc
import statistics
import tracemalloc
from itertools import islice

import inputs
import reference
from peers import command, compile_irkit, xdsl_parse, xdsl_print
from timing import fresh_inputs, ratio, seconds, side_by_side, table

import irkit
from irkit.ir import registry


def generic(shape):
    return lambda ops, seed: irkit.parse(shape(ops, seed)).to_text(generic=True)


SHAPES = [
    ("Functions of `arith` and `scf`, 100 ops", inputs.arith_and_scf, 100),
    ("The same, 10,000 ops", inputs.arith_and_scf, 10_000),
    ("The same, 100,000 ops", inputs.arith_and_scf, 100_000),
    ("The same, 10,000 ops in generic form", generic(inputs.arith_and_scf), 10_000),
    ("One block of 10,000 ops", inputs.one_block, 10_000),
    ("10,000 ops in blocks of five", inputs.many_blocks, 10_000),
    ("10,000 ops in loops 50 deep", inputs.deep_nests, 10_000),
]


def read_and_print(texts):
    """The number of ops, the times of irkit and xDSL to parse them, and those to print them."""
    ours, theirs = [], []
    times = [
        seconds(ours.extend, map(irkit.parse, texts)),
        seconds(theirs.extend, map(xdsl_parse, texts)),
        seconds(list, map(str, ours)),
        seconds(list, map(xdsl_print, theirs)),
    ]
    return sum(len(module.walk()) for module in ours), *times


def row(name, batches, summarize=statistics.median, units=None):
    ops, *times = map(summarize, zip(*map(read_and_print, batches), strict=True))
    return name, ratio(*times[:2], units or ops), ratio(*times[2:], units or ops)


def warm_row(name, texts, units=None):
    read_and_print(texts[:1])
    return row(name, zip(texts[1:]), units=units)


def xdsl_reads(text):
    try:
        xdsl_parse(text)
    except Exception:
        return False
    return True


def small_file_rows():
    """Both have imported their dialects. irkit has read nothing, so it generates its code here."""
    if texts := list(filter(xdsl_reads, reference.llvm_tests())):
        registry.load_all()
        batches = [texts[start : start + 200] for start in range(0, len(texts), 200)]
        yield row(f"{len(texts):,} of LLVM's tests, each read once", batches, sum)


def speed_rows():
    yield from small_file_rows()
    functions = filter(xdsl_reads, reference.mixed_functions())
    if all(texts := ["".join(islice(functions, 140)) for _ in range(4)]):
        yield warm_row("Mixed functions, 10,000 ops", texts)
    for name, shape, ops in SHAPES:
        yield warm_row(name, fresh_inputs(shape, ops))
    yield warm_row(
        "Dense constants, per element", fresh_inputs(inputs.dense_constants, 10_000), 10_000
    )


def bytes_kept(parse, text):
    gc.collect()
    tracemalloc.start()
    module = parse(text)
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del module
    return size


def memory_rows():
    for name, shape in ("Functions", inputs.arith_and_scf), ("One block", inputs.one_block):
        text = fresh_inputs(shape, 10_000)[1]
        ours, theirs = (bytes_kept(parse, text) for parse in (irkit.parse, xdsl_parse))
        ops = len(irkit.parse(text).walk())
        yield name, f"{ours / ops:,.0f}", f"{theirs / ops:,.0f}", f"{ours / theirs:.2f}"


def start_up_row():
    compile_irkit()
    small = [inputs.arith_and_scf(1, seed, statements=6) for seed in range(12)]
    ours, theirs = side_by_side(list(map(command, ["irkit-opt", "xdsl-opt"])), zip(small))
    return "A ten-line file", f"{1e3 * ours:.0f}", f"{1e3 * theirs:.0f}", f"{theirs / ours:.1f}"


if __name__ == "__main__":
    table(["Text", "Parse and verify", "Print"], speed_rows())
    table(["Memory", "irkit, bytes/op", "xDSL, bytes/op", "Share"], memory_rows())
    table(["Start-up", "`irkit-opt`, ms", "`xdsl-opt`, ms", "Times faster"], [start_up_row()])
