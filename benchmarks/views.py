"""Times the views in real JupyterLab: `python benchmarks/views.py`. It needs `chromium`.

First paint runs from running a cell whose module or trace is ready to the frame that shows it.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))

from jupyter_lab import running_lab  # noqa: E402

SETUP = f"""
import sys; sys.path.append({str(HERE)!r})
import irkit, inputs
module = irkit.parse(inputs.arith_and_scf(PROGRAM))
trace = irkit.trace(module, "canonicalize,cse,convert-scf-to-cf")
irkit.graph("")  # imports the widgets and starts Graphviz
print(len(module.walk()), "ops;", "; ".join(map(repr, trace.passes)))
"""

# Milliseconds from an action until the frame after the text of some elements has changed.
TIME = """async ([action, selector]) => {
  const $ = (selector) => document.querySelector(selector);
  const read = () => [...document.querySelectorAll(selector)].map((e) => e.textContent).join("");
  const frame = () => new Promise(requestAnimationFrame);
  const before = read(), start = performance.now();
  new Function("$", action)($);
  while ([before, ""].includes(read()) && performance.now() - start < 60000) await frame();
  await frame();
  return performance.now() - start;
}"""
RUN_CELL = "jupyterapp.commands.execute('notebook:run-cell-and-select-next')"
SLIDE = (
    "const s = $('.ir-slider'); s.value = s.max * {}; s.dispatchEvent(new Event('input'))".format
)
SCROLL = "const p = $('.ir-listing .ir-pane'); p.scrollTop = p.scrollHeight * {}".format
OPEN_PASS = "$('.ir-pass:nth-child({})').click()".format
CLICK_LINE = "$('.ir-diff [data-index=\"{}\"]').click()".format
ON_VALUE = """const p = $('.ir-listing .ir-pane'), top = p.getBoundingClientRect().top;
const values = [...p.querySelectorAll('.ir-value:nth-child(1)')];
values.filter((v) => v.getBoundingClientRect().top > top)[{1}]
  .dispatchEvent(new MouseEvent('{0}', {{ bubbles: true }}))""".format
SEARCH = "const s = $('.ir-listing input'); s.value = '{}'; s.oninput()".format
PRESS = "$('.ir-listing [title^=\"{}\"]').click()".format
PLACES = [0.9, 0.1, 0.7, 0.3, 0.5]


def start(lab, program, *cells):
    """A page whose first cell has run, and a function that times actions in it."""
    name = f"{lab.opened}.ipynb"
    lab.write(name, SETUP.replace("PROGRAM", program), *cells)
    page = lab.open(name)

    def report(name, selector, *actions):
        times = [page.evaluate(TIME, [action, selector]) for action in actions]
        print(f"  {name:32}{statistics.median(times):7.0f} ms, worst {max(times):.0f}", flush=True)

    page.evaluate(f"async () => {{ await {RUN_CELL} }}")
    print(page.locator(".jp-OutputArea-output").inner_text().strip())
    return page, report


def measure_stepper(page, report):
    report("stepper: first paint", ".ir-diff .ir-row", RUN_CELL)
    report("stepper: next rewrite", ".ir-detail", *["$('.ir-next').click()"] * 15)
    report("stepper: unfold", ".ir-sides", "$('.ir-diff [data-kind=fold]').click()")
    report("stepper: jump with the slider", ".ir-detail", *map(SLIDE, PLACES))
    report("stepper: open another pass", ".ir-detail", *map(OPEN_PASS, [3, 1, 3, 1]))
    page.evaluate(TIME, [SLIDE(0.5), ".ir-detail"])
    report("stepper: diff of a whole pass", ".ir-detail", SLIDE(0))
    report("stepper: lineage", ".ir-relatives", *map(CLICK_LINE, range(2, 7)))


def measure_one_function(lab, ops):
    print("In one function: ", end="")
    measure_stepper(*start(lab, f"1, seed=1, statements={ops // 4}, keeps_all=True", "trace"))


def measure(lab, ops):
    page, report = start(lab, f"{ops}, seed=1", "module", "trace", "irkit.graph(module)")
    report("listing: first paint", ".ir-listing .ir-row", RUN_CELL)
    report(
        "listing: scroll far", ".ir-listing .ir-row", *map(SCROLL, PLACES if ops > 1000 else [0.9])
    )
    page.wait_for_timeout(500)  # for the rest of the rows in sight
    report("listing: hover", ".ir-card", *map(ON_VALUE, ["mouseover"] * 5, range(5)))
    report("listing: click", ".ir-cursor", *map(ON_VALUE, ["click"] * 5, range(5)))
    report("listing: search", ".ir-matches", *map(SEARCH, ["addi", "scf.for", "muli"]))
    report("listing: fold all", ".ir-listing .ir-row", *[PRESS("Fold or")] * 4)
    report("listing: generic form", ".ir-listing .ir-row", *[PRESS("Generic")] * 2)
    measure_stepper(page, report)
    report("graph: first paint", ".ir-graph .node", RUN_CELL)


if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("chromium is missing: apt-get install chromium")
    with tempfile.TemporaryDirectory() as home, running_lab(Path(home), chromium) as lab:
        for size in map(int, sys.argv[1:] or (100, 100_000)):
            measure(lab, size)
        measure_one_function(lab, size)
