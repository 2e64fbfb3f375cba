"""How every benchmark here takes and shows its times."""

import gc
import os
import random
import re
import statistics
import sys
import time
from pathlib import Path

SIZES = {100: 30, 10_000: 3, 100_000: 1}
"""How many inputs are timed at each number of ops."""


def fresh_inputs(shape, ops):
    """One to warm up with, and then those to time. Their seeds are new in every run."""
    sizes = [min(ops, 10_000), *[ops] * SIZES[ops]]
    return [shape(size, random.getrandbits(32)) for size in sizes]


def seconds(work, *arguments):
    """Wall time of one call. Garbage from earlier calls is collected first, off the clock."""
    gc.collect()
    start = time.perf_counter()
    result = work(*arguments)
    elapsed = time.perf_counter() - start
    del result
    return elapsed


def side_by_side(contenders, inputs):
    """Each contender's median time. They take turns, so that a busy spell hits them alike.

    The first input only warms them up; each later one is new to both.
    """
    times = [[seconds(work, *each) for work in contenders] for each in inputs][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def ratio(ours, theirs, ops):
    """How many times faster irkit is, and its own µs/op."""
    return f"{theirs / ours:.1f}× ({1e6 * ours / ops:.1f})"  # noqa: RUF001


def table(header, rows):
    """Print a table. If $PAGE names a Markdown file, replace its table of the same header too."""
    lines = ["| " + " | ".join(header) + " |", "|" + "---|" * len(header)]
    print(*lines, sep="\n")
    for row in rows:
        lines.append("| " + " | ".join(row) + " |")
        print(lines[-1], flush=True)
    print()
    if "PAGE" in os.environ:
        page = Path(os.environ["PAGE"])
        old = rf"^{re.escape(lines[0])}\n(\|.*\n)*"
        text, count = re.subn(old, lambda _: "\n".join(lines) + "\n", page.read_text(), flags=re.M)
        if count != 1:
            sys.exit(f"{page} needs one table that starts with {lines[0]}")
        page.write_text(text)
