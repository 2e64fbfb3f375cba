"""What saving a stepper costs: `python benchmarks/saving.py`. Times are processor time."""

import json
import tempfile
import time
from pathlib import Path

import inputs
import timing

import irkit
from irkit_widgets.stepper import Stepper

PIPELINE = "canonicalize,cse,convert-scf-to-cf"


def timed(work):
    start = time.process_time()
    result = work()
    return result, f"{1000 * (time.process_time() - start):,.0f}"


def kilobytes(size):
    return f"{size / 1000:,.1f}"


def row(ops, page):
    module = irkit.parse(inputs.arith_and_scf(ops, 1, statements=min(ops // 3, 40)))
    trace = irkit.trace(module, PIPELINE)
    stepper, showing = timed(lambda: Stepper(trace))
    saved, recording = timed(stepper.saved)
    kept = "static form" if "stepper" not in saved else "passes" if "note" in saved else "rewrites"
    sizes = [kilobytes(len(json.dumps(part))) for part in (stepper.fallbacks(), saved)]
    _, writing = timed(lambda: trace.save_html(page, rewrites=ops < 5000))
    page_size = kilobytes(page.stat().st_size)
    return [f"{len(module.walk()):,}", kept, showing, recording, *sizes, writing, page_size]


if __name__ == "__main__":
    header = ["Ops", "Saved", "Stepper, ms", "Recording, ms", "Static form, kB", "Recording, kB"]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        row(30, page)  # imports
        sizes = 30, 300, 2000, 100_000
        timing.table([*header, "Page, ms", "Page, kB"], (row(ops, page) for ops in sizes))
