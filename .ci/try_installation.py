"""Does what a new user does first, with the irkit on PATH, in the current folder."""

import json
import re
import subprocess
import sys
import sysconfig
import time
import urllib.request
from importlib.metadata import version
from pathlib import Path

import nbclient
import nbformat
from pygments.lexers import get_lexer_by_name

import irkit

TOUR = Path("irkit-tutorials/01-tour.ipynb")
PLAN = """substrait.plan version 0 : 85 : 0 { relation as ["a"] {
  %0 = named_table @t as ["a"] : rel<si64>
  yield %0 : rel<si64>
} }"""
OFFLINE = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
]


def server_of(lab):
    deadline = time.monotonic() + 90
    while lab.poll() is None and time.monotonic() < deadline:
        if "is running at" in Path("lab.log").read_text():
            return json.loads(next(Path.home().rglob("jpserver-*.json")).read_text())
        time.sleep(0.2)
    raise SystemExit(f"irkit lab did not start:\n{Path('lab.log').read_text()}")


def try_lab():
    with open("lab.log", "w") as log:
        lab = subprocess.Popen(["irkit", "lab", *OFFLINE], stdout=log, stderr=log)
    try:
        server = server_of(lab)
        for page, wanted in [
            ("lab", "anywidget"),
            ("lab", "lab/entry.js"),
            ("lab/extensions/irkit_widgets/lab/plugins.js", "export const plugins"),
            (f"api/contents/{TOUR.name}", "import irkit"),
        ]:
            with urllib.request.urlopen(f"{server['url']}{page}?token={server['token']}") as reply:
                assert wanted in reply.read().decode(), f"/{page} lacks '{wanted}'"
        question = {"method": "check", "text": "arith.adi", "arguments": []}
        address = f"{server['url']}irkit/language?token={server['token']}"
        with urllib.request.urlopen(address, json.dumps(question).encode()) as reply:
            assert json.load(reply)["result"]["squiggles"]
    finally:
        lab.terminate()
        lab.wait(30)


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
try_lab()
try_tour()
try_the_rest()
