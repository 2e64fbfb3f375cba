"""Parsing, verifying and printing, beside xDSL."""

import compileall
import io
import subprocess
import sys
from pathlib import Path

from inputs import arith_and_scf
from timing import side_by_side, table
from xdsl.context import Context
from xdsl.dialects import arith, builtin, func, scf
from xdsl.parser import Parser
from xdsl.printer import Printer

import irkit

context = Context()
for dialect in arith.Arith, builtin.Builtin, func.Func, scf.Scf:
    context.load_dialect(dialect)


def xdsl_parse(text):
    module = Parser(context, text).parse_module()
    module.verify()
    return module


def row(work, ops, ours, theirs):
    per_op = (f"{1e6 * time / ops:.1f}" for time in (ours, theirs))
    return work, f"{ops:,}", *per_op, f"{theirs / ours:.1f}"


def rows():
    for ops, runs in (100, 30), (10_000, 15), (100_000, 2):
        texts = [arith_and_scf(ops, seed) for seed in range(runs + 1)]
        size = sum(len(irkit.parse(text).walk()) for text in texts[1:]) // runs
        parsers = irkit.parse, xdsl_parse
        yield row("parse and verify", size, *side_by_side(parsers, zip(texts)))
        if ops == 10_000:
            generic = [irkit.parse(text).to_text(generic=True) for text in texts]
            yield row("the same, generic form", size, *side_by_side(parsers, zip(generic)))
            printers = lambda ours, _: str(ours), lambda _, m: Printer(io.StringIO()).print_op(m)
            modules = ((irkit.parse(text), xdsl_parse(text)) for text in texts[:4])
            yield row("print", size, *side_by_side(printers, modules))


def command(name, *flags):
    path = Path(sys.executable).with_name(name)
    return lambda text: subprocess.run(
        [path, *flags], input=text, capture_output=True, text=True, check=True
    )


if __name__ == "__main__":
    compileall.compile_dir(Path(irkit.__file__).parent, quiet=1)  # as installing a wheel does
    table(["Work", "Ops", "irkit, µs/op", "xDSL, µs/op", "Times faster"], rows())
    small = [arith_and_scf(1, seed, statements=6) for seed in range(8)]
    ours, theirs = side_by_side(list(map(command, ["irkit-opt", "xdsl-opt"])), zip(small))
    times = f"{1e3 * ours:.0f}", f"{1e3 * theirs:.0f}", f"{theirs / ours:.1f}"
    table(
        ["Command", "irkit-opt, ms", "xdsl-opt, ms", "Times faster"], [("a ten-line file", *times)]
    )
