"""The same keys lead to the same places in the live stepper and in the saved page."""

import pytest
from playwright.sync_api import expect

import support
from jupyter_lab import running_lab

expect.set_options(timeout=30_000)

SETUP = '''
import irkit
from irkit.rewrite.steps import step
from irkit_widgets.stepper import navigation

navigation._MOST_REWRITES_AT_ONCE = 4
squares = "".join(f"%v{i + 1} = arith.muli %v{i}, %v{i} : i8\\n" for i in range(12))
loops = "affine.for %i = 0 to 4 {}\\n" * 5
program = f"""func.func @f(%x: i8) -> i8 {{
  %zero = arith.constant 0 : i8
  %v0 = arith.addi %x, %zero : i8
  {squares} return %v12 : i8
}}
func.func @g() {{ {loops} return }}"""

@step
def hoist(op):
    op.move_before(op.block.first)

@irkit.rewrite.define_pass("hoist")
def hoist_two(module):
    for op in module.children()[0].children()[:2]:
        hoist(op)

trace = irkit.trace(program, "symbol-dce,lower-affine,symbol-dce,canonicalize,hoist")
trace.save_html("trace.html")
trace
'''
# Each key, or a click on the first fold, with the pass and the counter that it leads to.
TOUR = [
    ("Home", "hoist", "whole pass"),
    ("ArrowUp", "canonicalize", "rewrite 1 of 22"),  # a long pass opens at its first rewrite
    ("ArrowDown", "hoist", "rewrite 1 of 1"),  # and a failed one at its fault
    ("ArrowDown", "hoist", "rewrite 1 of 1"),
    ("ArrowLeft", "canonicalize", "rewrite 22 of 22"),
    ("ArrowUp", "symbol-dce", "whole pass"),
    ("ArrowLeft", "lower-affine", "rewrite 5 of 5"),
    ("ArrowRight", "canonicalize", "rewrite 1 of 22"),  # past the pass that did nothing
    ("fold", "canonicalize", "rewrite 1 of 22"),
    ("d", "canonicalize", "rewrite 1 of 22"),
    ("End", "canonicalize", "rewrite 22 of 22"),
    ("Home", "canonicalize", "whole pass"),
    ("fold", "canonicalize", "whole pass"),
    ("ArrowRight", "canonicalize", "rewrite 1 of 22"),
    ("d", "canonicalize", "rewrite 1 of 22"),
    ("Home", "canonicalize", "whole pass"),
]
SETTLED = """async (view) => {
  do await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  while (view.ariaBusy === "true");
}"""


@pytest.fixture(scope="module")
def steppers(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), support.tool("chromium")) as lab:
        lab.write("trace.ipynb", SETUP)
        live = lab.open("trace.ipynb").locator(".ir-stepper")
        lab.run_all()
        expect(live).to_be_visible()
        saved = lab.browser.new_page(offline=True)
        saved.goto((lab.folder / "trace.html").as_uri())
        yield live, saved.locator(".ir-stepper")
        assert lab.errors == []


def sight(stepper, name, counter):
    expect(stepper.locator(".ir-pass[aria-current=true] .ir-name")).to_have_text(name)
    expect(stepper.locator(".ir-counter")).to_have_text(counter)
    stepper.evaluate(SETTLED)
    parts = ".ir-title, .ir-flag, .ir-diagnostics, .ir-diff .ir-row, .ir-row[aria-current=true]"
    return stepper.locator(parts).filter(visible=True).all_text_contents()


def test_both_steppers_show_the_same_after_each_key(steppers):
    live, saved = (sight(stepper, "hoist", "rewrite 1 of 1") for stepper in steppers)
    assert live == saved and "✗ at fault" in live
    seen = []
    for action, *place in TOUR:
        for stepper in steppers:
            if action == "fold":
                stepper.locator(".ir-diff:visible [data-kind=fold]").first.click()
            else:
                stepper.press(action)
        live, saved = (sight(stepper, *place) for stepper in steppers)
        assert live == saved, (action, place)
        seen.append(live)
    folded, unfolded, on_return = seen[7], seen[8], seen[14]
    assert folded != unfolded == on_return
