"""Does what a new user does first, with the irkit on PATH, in the current folder."""

import re
import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

import nbclient
import nbformat
from pygments.lexers import get_lexer_by_name

import irkit

TOUR = Path("work/01-tour.ipynb")
"""`irkit lab` has put it there, in `try_in_browser.py`."""
PLAN = """substrait.plan version 0 : 85 : 0 { relation as ["a"] {
  %0 = named_table @t as ["a"] : rel<si64>
  yield %0 : rel<si64>
} }"""


def try_extension():
    done = subprocess.run(["jupyter", "labextension", "list"], capture_output=True, text=True)
    listed = re.sub(r"\x1b\[\d*m", "", done.stdout + done.stderr)
    assert f"irkit_widgets v{version('irkit-mlir')} enabled OK" in listed, listed
    package = Path(sysconfig.get_path("purelib"), "irkit_widgets")
    served = Path(sys.prefix, "share/jupyter/labextensions/irkit_widgets")
    for file in *package.rglob("*.js"), *package.rglob("*.css"):
        assert (served / file.relative_to(package)).read_bytes() == file.read_bytes()


def try_tour():
    tour = nbformat.read(TOUR, as_version=4)
    nbclient.execute(tour, cwd=TOUR.parent, timeout=120)
    outputs = [output for cell in tour.cells for output in cell.get("outputs", ())]
    assert any("text/html" in output.get("data", ()) for output in outputs)


def try_the_rest():
    """What reaches a dependency or a command that the tour may not."""
    assert "<svg" in irkit.graph("func.func @f() { return }").svg
    assert get_lexer_by_name("mlir")
    for name in "plan.json", "plan.textpb", "plan.pb":
        irkit.save(PLAN, name)
        assert str(irkit.load(name)) == str(irkit.parse(PLAN))
    for command in "irkit-opt", "irkit-translate":
        subprocess.run([command, "--version"], check=True, stdout=subprocess.DEVNULL)


assert Path(irkit.__file__).is_relative_to(Path.cwd()), f"this is not the venv's: {irkit.__file__}"
try_extension()
try_tour()
try_the_rest()
