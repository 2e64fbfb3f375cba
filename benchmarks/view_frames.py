"""Times some actions inside real JupyterLab, from the event to the frame that shows the answer."""

from pathlib import Path

from view_actions import PLACES, WORDS

from jupyter_lab import running_lab

SETUP = f"""
import sys; sys.path.append({str(Path(__file__).resolve().parent)!r})
import anywidget, inputs, irkit
module = irkit.parse(inputs.arith_and_scf(OPS, seed=1))
trace, log = irkit.trace(module, "cse,convert-scf-to-cf"), irkit.load_dump(LOG)
irkit.graph("")  # imports the widgets and starts Graphviz

class Empty(anywidget.AnyWidget):
    _esm = '''export default {{ render({{ model, el }}) {{
      Object.assign(el, {{ id: "empty", textContent: "0" }});
      el.onclick = () => model.send(+el.textContent);
      model.on("msg:custom", (count) => (el.textContent = count));
    }} }}'''
empty = Empty()
empty.on_msg(lambda _, count, buffers: empty.send(count + 1))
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
CLICK_LINE = "all('.ir-diff .ir-row:not([data-kind=fold])')[{}].click()".format
ON_VALUE = """const p = $('.ir-pane'), top = p.getBoundingClientRect().top;
const values = [...p.querySelectorAll('.ir-value:nth-child(1)')];
values.filter((v) => v.getBoundingClientRect().top > top)[{1}]
  .dispatchEvent(new MouseEvent('{0}', {{ bubbles: true }}))""".format
SEARCH = "const s = $('.irkit [type=search]'); s.value = '{}'; s.oninput()".format
CLICK_NODE = """for (const type of ['pointerdown', 'pointerup'])
  all('{}')[{}].dispatchEvent(new PointerEvent(type, {{ bubbles: true, pointerId: 1 }}))""".format
KEY = "$('.ir-stepper').dispatchEvent(new KeyboardEvent('keydown', {{ key: '{}' }}))".format

# For each view's cell: the rows of the table, each with what has to change and the actions.
VIEWS = {
    ("An empty widget", "empty"): {
        "first paint": ("#empty", [RUN_CELL]),
        "round trip": ("#empty", ["$('#empty').click()"] * 9),
    },
    ("Listing", "module"): {
        "first paint": (".ir-row", [RUN_CELL]),
        "scroll": (".ir-row", [*map(SCROLL, PLACES)]),
        "hover": (".ir-card", [ON_VALUE("mouseover", i) for i in range(5)]),
        "search": (".ir-matches", [*map(SEARCH, WORDS[:3])]),
        "generic form": (".ir-row", [PRESS("Generic")] * 4),
    },
    ("Listing", "(module)"): {"first lines": (".jp-OutputArea-output pre", [RUN_CELL])},
    ("Stepper", "trace"): {
        "first paint": (".ir-diff .ir-row", [RUN_CELL]),
        "next rewrite": (".ir-detail", ["$('.ir-next').click()"] * 9),
        "jump with the slider": (".ir-detail", [*map(SLIDE, PLACES)]),
        "lineage": (".ir-relatives", [*map(CLICK_LINE, range(2, 5))]),
    },
    ("Long log", "log"): {
        "first paint": (".ir-diff .ir-row", [RUN_CELL]),
        "next pass": (".ir-detail", [KEY("ArrowDown")] * 9),
        "search": (".ir-said", [*map(SEARCH, ["arith.muli", "memref.copy", "%"])]),
    },
    ("Graph", "irkit.graph(module)"): {
        "first paint": (".node", [RUN_CELL]),
        "open a region": (".ir-summary", [CLICK_NODE(".node.closed", 0)] * 3),
        "select": (".ir-spoken", [CLICK_NODE(".node.op", i) for i in range(5)]),
        "slice": (".ir-summary", [PRESS("Show only the backward")] * 4),
        "search": (".ir-bar [role=status]", [*map(SEARCH, WORDS[:3])]),
    },
}


def frame_times(home, chromium, ops, log):
    """Each row's name and milliseconds. After its first paint, a view is left to work ahead."""
    with running_lab(home, chromium) as lab:
        setup = SETUP.replace("OPS", str(ops)).replace("LOG", repr(str(log)))
        lab.write("views.ipynb", setup, *(cell for _, cell in VIEWS))
        page = lab.open("views.ipynb")
        page.evaluate(f"async () => {{ await {RUN_CELL} }}")
        for number, ((view, cell), rows) in enumerate(VIEWS.items(), 1):
            lab.command("notebook:clear-all-cell-outputs")
            page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {number}")
            for row, (selector, actions) in rows.items():
                yield f"{view}: {row}", [page.evaluate(TIME, [x, selector]) for x in actions]
                if cell != "empty":
                    page.wait_for_selector(".irkit[data-ready=true]", timeout=300_000)
