"""Times the views: `python benchmarks/views.py [OPS [TABLE...]]`, as in `views.py 10000 graph`.

Each table but the last gives the kernel's processor time for every action of a view, which holds on
a busy machine too. The last, `browser`, needs `chromium`.
"""

import gc
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

import inputs
import module_actions
import view_actions as actions
from timing import table
from view_frames import frame_times

import irkit
from widgets.long_log import long_log

PIPELINE = "canonicalize,cse,convert-scf-to-cf"
LONG_LOOP = """func.func @main(%lo: index, %hi: index, %by: index, %x: f32) -> f32 {
  %sum = scf.for %i = %lo to %hi step %by iter_args(%part = %x) -> f32 {
    %more = arith.addf %part, %x : f32
    scf.yield %more : f32
  }
  return %sum : f32
}"""


def spell(times):
    """The median, and the slowest where that is much slower or over the target."""
    if not times:
        return ""
    median, slowest = statistics.median(times), max(times)
    return f"{median:,.0f}" + f" ({slowest:,.0f})" * (slowest > max(100, 1.2 * median))


def show(title, tour, subjects):
    """A column for each subject, which is made only in its turn so that none weighs on another."""
    columns = {}
    for name, make in subjects.items():
        reader, arguments = actions.Reader(), make()
        gc.collect()
        tour(reader, *arguments)
        reader.leave()
        columns[name] = reader.times
        del reader, arguments
    rows = dict.fromkeys([row for times in columns.values() for row in times])
    order = [row.partition(": ")[0] for row in rows]
    rows = sorted(rows, key=lambda row: order.index(row.partition(": ")[0]))
    cells = [[row, *[spell(times[row]) for times in columns.values()]] for row in rows]
    table([f"{title}, ms in the kernel", *columns], cells)


def log_around_a_pass(text, path):
    with path.open("w") as log:
        for side, module in (
            ("Before", irkit.parse(text)),
            ("After", irkit.apply(text, "canonicalize")),
        ):
            log.write(
                f"// -----// IR Dump {side} Canonicalizer (canonicalize) //----- //\n{module}\n"
            )
    return irkit.load_dump(path)


def compared(text, *pipelines):
    return lambda: [irkit.diff(*[irkit.trace(text, pipeline) for pipeline in pipelines])]


def main(folder, ops, wanted):
    many = inputs.arith_and_scf(ops, seed=1)
    one = inputs.arith_and_scf(1, seed=1, statements=ops // 4, keeps_all=True)
    (log := folder / "long.log").write_text(long_log(3000, functions=4, ops=40))
    (other := folder / "other.log").write_text(log.read_text().replace("memref.copy", "test.copy"))
    irkit.graph("")  # starts Graphviz

    def shapes(make, *more):
        return {
            "Many functions": lambda: (make(many), *more),
            "One function": lambda: (make(one), *more),
        }

    logs = shapes(lambda text: log_around_a_pass(text, folder / "pass.log"))
    tables = {
        "Listing": (module_actions.listing, shapes(irkit.parse)),
        "Stepper": (actions.stepper, shapes(lambda x: irkit.trace(x, PIPELINE), "symbol-dce")),
        "Log": (actions.stepper, logs | {"3,000 passes": lambda: [irkit.load_dump(log)]}),
        "Graph": (module_actions.graph, shapes(irkit.parse)),
        "Watch": (
            module_actions.watch,
            {"Many functions": lambda: [irkit.watch(many + LONG_LOOP, "main", 0, 100_000, 1, 1.0)]},
        ),
        "Comparison": (
            actions.comparison,
            {
                "Many functions, alike": compared(many, "cse,symbol-dce", "symbol-dce,cse"),
                "Many, unlike": compared(many, "cse", "canonicalize"),
                "One function, unlike": compared(one, "cse", "canonicalize"),
                "3,000 passes": lambda: [irkit.diff(*map(irkit.load_dump, (log, other)))],
            },
        ),
    }
    for title, (tour, subjects) in tables.items():
        if title.lower() in wanted or not wanted:
            show(title, tour, subjects)
    if "browser" in wanted or not wanted:
        chromium = shutil.which("chromium") or sys.exit("chromium is missing")
        rows = ([row, spell(times)] for row, times in frame_times(folder, chromium, ops, log))
        table(["In JupyterLab", "ms from the event to the frame"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        main(Path(home), int(sys.argv[1]) if sys.argv[1:] else 100_000, sys.argv[2:])
