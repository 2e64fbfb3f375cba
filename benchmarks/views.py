"""Times the views in real JupyterLab: `python benchmarks/views.py [OPS]`. It needs `chromium`.

All timing is done inside the page, from an event until the frame that shows the kernel's whole
answer has been drawn. First paint starts by running a cell whose module or trace is ready.

`python benchmarks/views.py log` times only the stepper of a log of 3,000 passes.
`python benchmarks/views.py kernel [OPS]` needs no browser: it gives the processor time that the
kernel takes for each action in the stepper, which holds on a busy machine too.
"""

import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))

import inputs  # noqa: E402

import irkit  # noqa: E402
from irkit_widgets.stepper import Stepper  # noqa: E402
from jupyter_lab import running_lab  # noqa: E402
from widgets.long_log import long_log  # noqa: E402

SETUP = f"""
import sys; sys.path.append({str(HERE)!r})
import anywidget, inputs, irkit
module = irkit.parse(inputs.arith_and_scf(PROGRAM))
pipeline = "canonicalize,cse,convert-scf-to-cf"
with open("passes.log", "w") as log:
    for name, state in ("Before", module), ("After", irkit.apply(module, "canonicalize")):
        print("// -----// IR Dump", name, "Canonicalizer (canonicalize) //----- //", file=log)
        print(state, file=log)
del state
dump, trace = irkit.load_dump("passes.log"), irkit.trace(module, pipeline)
irkit.graph("")  # imports the widgets and starts Graphviz

class Empty(anywidget.AnyWidget):
    _esm = '''export default {{ render({{ model, el }}) {{
      Object.assign(el, {{ id: "empty", textContent: "0" }});
      el.onclick = () => model.send(+el.textContent);
      model.on("msg:custom", (count) => (el.textContent = count));
    }} }}'''
empty = Empty()
empty.on_msg(lambda _, count, buffers: empty.send(count + 1))
print(f"{{len(module.walk()):,}} ops")
"""

# A message that is posted in an animation frame arrives once that frame has been drawn.
TIME = """async ([action, selector]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const $ = (selector) => document.querySelector(selector);
  const read = () => all(selector).map((e) => e.textContent + (e.style.transform ?? "")).join("");
  await new Promise((resolve) => setTimeout(resolve, 100 + 17 * Math.random()));
  const before = read(), start = performance.now();
  new Function("$", "all", action)($, all);
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - start > 30000) throw new Error(`nothing came of ${action}`);
  } while ($(".irkit[aria-busy=true]") || [before, ""].includes(read()));
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => { port1.onmessage = resolve; port2.postMessage(0) });
  return performance.now() - start;
}"""
RUN_CELL = "jupyterapp.commands.execute('notebook:run-cell')"
PRESS = "$('.irkit [title^=\"{}\"]').click()".format
SLIDE = (
    "const s = $('.ir-slider'); s.value = s.max * {}; s.dispatchEvent(new Event('input'))".format
)
SCROLL = "const p = $('.ir-pane'); p.scrollTop = p.scrollHeight * {}".format
OPEN_PASS = "all('.ir-pass')[{} - 1].click()".format
CLICK_LINE = "all('.ir-diff .ir-row:not([data-kind=fold])')[{}].click()".format
ON_VALUE = """const p = $('.ir-pane'), top = p.getBoundingClientRect().top;
const values = [...p.querySelectorAll('.ir-value:nth-child(1)')];
values.filter((v) => v.getBoundingClientRect().top > top)[{1}]
  .dispatchEvent(new MouseEvent('{0}', {{ bubbles: true }}))""".format
SEARCH = "const s = $('.irkit [type=search]'); s.value = '{}'; s.oninput()".format
CLICK_NODE = """for (const type of ['pointerdown', 'pointerup'])
  all('{}')[{}].dispatchEvent(new PointerEvent(type, {{ bubbles: true, pointerId: 1 }}))""".format
PLACES = [0.9, 0.1, 0.7, 0.3, 0.5]
WORDS = ["addi", "scf.for", "muli"]

# Each view's cell, and for each row of the table: what has to change, and the actions.
VIEWS = {
    ("Empty widget", "empty"): {
        "first paint": ("#empty", [RUN_CELL]),
        "round trip": ("#empty", ["$('#empty').click()"] * 15),
    },
    ("Stepper", "trace"): {
        "first paint": (".ir-diff .ir-row", [RUN_CELL]),
        "next rewrite": (".ir-detail", ["$('.ir-next').click()"] * 15),
        "working ahead while idle": (".irkit[data-ready=true]", [""]),
        "unfold": (".ir-sides", ["$('.ir-diff [data-kind=fold]').click()"]),
        "jump with the slider": (".ir-detail", [*map(SLIDE, PLACES)]),
        "diff of a whole pass": (".ir-detail", [SLIDE(0)]),
        "open a pass": (".ir-detail", [*map(OPEN_PASS, [2, 3, 1, 3, 2, 1, 3])]),
        "lineage": (".ir-relatives", [*map(CLICK_LINE, range(2, 7))]),
    },
    ("Log", "dump"): {"first paint": (".ir-diff .ir-row", [RUN_CELL])},
    ("Listing", "module"): {
        "first paint": (".ir-row", [RUN_CELL]),
        "scroll far": (".ir-row", [*map(SCROLL, PLACES)]),
        "hover": (".ir-card", [ON_VALUE("mouseover", i) for i in range(5)]),
        "click": (".ir-cursor", [ON_VALUE("click", i) for i in range(5)]),
        "search": (".ir-matches", [*map(SEARCH, WORDS)]),
        "fold all": (".ir-row", [PRESS("Fold or")] * 4),
        "generic form": (".ir-row", [PRESS("Generic")] * 4),
    },
    ("Graph", "irkit.graph(module)"): {
        "first paint": (".node", [RUN_CELL]),
        "zoom": (".ir-stage", [PRESS("Zoom in"), PRESS("Zoom out")] * 2),
        "open a region": (".ir-summary", [CLICK_NODE(".node.closed", 0)] * 3),
        "select": (".ir-spoken", [CLICK_NODE(".node.op", i) for i in range(5)]),
        "slice": (".ir-summary", [PRESS("Show only the backward")] * 4),
        "other kind": (".ir-summary", [*map(PRESS, ["Control", "Calls", "Data"])]),
        "search": (".ir-bar [role=status]", [*map(SEARCH, WORDS)]),
    },
}
KEY = "$('.ir-stepper').dispatchEvent(new KeyboardEvent('keydown', {{ key: '{}' }}))".format
LONG_LOG = {
    "first paint": (".ir-diff .ir-row", [RUN_CELL]),
    "next pass": (".ir-detail", [KEY("ArrowDown")] * 15),
    "jump with the slider": (".ir-detail", [*map(SLIDE, PLACES)]),
    "counting while idle": (".irkit[data-ready=true]", [""]),
    "next pass, once counted": (".ir-detail", [KEY("ArrowDown")] * 15),
    "search": (".ir-said", [*map(SEARCH, ["arith.muli", "memref.copy", "%"])]),
    "next match": (".ir-detail", [KEY("n")] * 5),
    "passes that grew most": (".ir-said", [KEY("m")]),
}


def spell(times):
    """The median, and the slowest where that is much slower."""
    median, slowest = statistics.median(times), max(times)
    return f"{median:.0f}" + f" ({slowest:.0f})" * (slowest > max(100, 1.2 * median))


def measure(lab, program, table):
    """Add a column to the table, and give the module's size."""
    name = f"{lab.opened}.ipynb"
    lab.write(name, SETUP.replace("PROGRAM", program), *(cell for _, cell in VIEWS))
    page = lab.open(name)
    page.evaluate(f"async () => {{ await {RUN_CELL} }}")
    size = page.locator(".jp-OutputArea-output").last.inner_text().strip()
    for number, ((view, _), rows) in enumerate(VIEWS.items(), 1):
        lab.command("notebook:clear-all-cell-outputs")
        page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {number}")
        for row, (selector, actions) in rows.items():
            times = [page.evaluate(TIME, [action, selector]) for action in actions]
            table[f"{view}: {row}"].append(spell(times))
    lab.command("notebook:shutdown-kernel")
    return size


def timed(action, *arguments):
    """The processor's milliseconds."""
    start = time.process_time()
    action(*arguments)
    return 1000 * (time.process_time() - start)


def action_times(trace, last_pass=None):
    """For each action in a stepper whose reader has paused once."""
    views, times = [], defaultdict(list)
    times["first paint"].append(timed(lambda: views.append(Stepper(trace))))
    [view], passes = views, range(len(trace.passes))

    def do(row, action, *arguments):
        times[row].append(timed(action, *arguments))

    def pause():
        has_more = [True]
        while has_more[-1]:
            do("wait for idle work", lambda: has_more.append(view._work_ahead()))

    def on_row(action, is_fold):
        version, rows = view._panes["diff"]
        found = [x for x in range(len(rows)) if (rows.hidden(x) is not None) == is_fold]
        return lambda: (
            found and action("diff", version, found[min(len(found) - 1, 3 * (not is_fold))])
        )

    def tour(suffix):
        for index in [passes[int(len(passes) * place)] for place in PLACES]:
            do("open a pass" + suffix, view.go_to, index)
            last = view._overview["passes"][index]["rewrites"]
            for place in PLACES if last > 1 else ():
                do("jump with the slider" + suffix, view._go, index, int(last * place))
                do("next rewrite" + suffix, view._go, index, int(last * place) + 1)
            do("lineage" + suffix, on_row(view._lineage, False))
            do("unfold" + suffix, on_row(view._unfold, True))

    pause()
    tour("")
    for mode in "split", "graph", "unified":
        do(f"{mode} mode", view._set, "mode", mode)
    for word in WORDS:
        do("search", view._set, "query", word)
        do("next match", view.next_match)
    do("all IR", view._set, "whole", True)
    for _ in range(3):
        do("next line that matches", view._next_line, 1)
    view.query = ""
    tour(", in all IR")
    view.whole = False
    do("choose a function", view._set, "function", list(view._navigation.survey.functions)[-1])
    pause()
    tour(", in a function")
    if last_pass:
        do("run with a quick last pass", view.run, ",".join([*trace.spellings[:-1], last_pass]))
        do("back", view._back)
    return times


def measure_kernel(ops, folder):
    texts = {
        "many functions": inputs.arith_and_scf(ops, seed=1),
        "one function": inputs.arith_and_scf(1, seed=1, statements=ops // 4, keeps_all=True),
    }
    irkit.graph("")  # starts Graphviz
    pipeline, columns = "canonicalize,cse,convert-scf-to-cf", {}
    for name, text in texts.items():
        columns[name] = action_times(irkit.trace(text, pipeline), "symbol-dce")
    (log := folder / "long.log").write_text(long_log(3000, functions=4, ops=40))
    columns["3,000 passes"] = action_times(irkit.load_dump(log))
    print(f"| ms in the kernel | {' | '.join(columns)} |\n|---|---|---|---|")
    for row in columns["many functions"]:
        print(
            f"| {row} | {' | '.join(spell(x[row]) if x[row] else '' for x in columns.values())} |"
        )


def kernel_times(log):
    """For the rows of `LONG_LOG` that need the kernel."""
    trace, views = irkit.load_dump(log), []
    times = {"first paint": [timed(lambda: views.append(Stepper(trace)) or views[0].fallbacks())]}
    [view], last = views, len(trace.passes) - 1
    times["next pass"] = [timed(view.go_to, index) for index in range(1, 16)]
    times["jump with the slider"] = [timed(view.go_to, int(last * place)) for place in PLACES]
    times["counting while idle"] = [timed(lambda: all(iter(view._work_ahead, False)))]
    times["next pass, once counted"] = [timed(view.go_to, view.pass_index + 1) for _ in range(15)]
    times["search"] = [timed(view._set, "query", x) for x in ("arith.muli", "memref.copy", "%")]
    times["next match"] = [timed(view.next_match) for _ in range(5)]
    return times


def measure_long_log(lab):
    (log := lab.folder / "long.log").write_text(long_log(3000, functions=4, ops=40))
    setup = "import irkit\nirkit.graph('')\ntrace = irkit.load_dump('long.log')"
    lab.write("long.ipynb", setup, "trace")
    page, kernel = lab.open("long.ipynb"), kernel_times(log)
    page.evaluate(f"async () => {{ await {RUN_CELL} }}")
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    print(f"| ms, 3,000 passes in {log.stat().st_size / 1e6:.0f} MB | In all | Kernel |")
    print("|---|---|---|")
    for row, (selector, actions) in LONG_LOG.items():
        times = [page.evaluate(TIME, [action, selector]) for action in actions]
        print(f"| {row} | {spell(times)} | {spell(kernel.get(row, [0]))} |")


def measure_modules(lab, ops):
    table = defaultdict(list)
    many = measure(lab, f"{ops}, seed=1", table)
    one = measure(lab, f"1, seed=1, statements={ops // 4}, keeps_all=True", table)
    print(f"| ms | {many} in many functions | {one} in one function |\n|---|---|---|")
    for row, cells in table.items():
        print(f"| {row} | {' | '.join(cells)} |")
    print()


if __name__ == "__main__":
    if sys.argv[1:2] == ["kernel"]:
        with tempfile.TemporaryDirectory() as home:
            sys.exit(measure_kernel(int(sys.argv[2]) if sys.argv[2:] else 100_000, Path(home)))
    chromium = shutil.which("chromium") or sys.exit("chromium is missing: apt-get install chromium")
    with tempfile.TemporaryDirectory() as home, running_lab(Path(home), chromium) as lab:
        if sys.argv[1:] != ["log"]:
            measure_modules(lab, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        measure_long_log(lab)
