"""The tutorials as `irkit lab` hands them out. nbval compares their saved outputs."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient

from irkit.cli import lab

NAMES = sorted(path.name for path in lab.tutorials().glob("*.ipynb"))
WITH_FALLBACK = "07-your-compiler.ipynb", "09-substrait.ipynb"
each_tutorial = pytest.mark.parametrize("name", NAMES)


def read(name):
    return nbformat.read(lab.tutorials() / name, as_version=4)


def texts(cell):
    return [output.get("text") or output.data["text/plain"] for output in cell.outputs]


def compared_outputs(cells):
    ignored = "nbval-ignore-output"
    code = [cell for cell in cells if cell.cell_type == "code"]
    return {cell.id: texts(cell) for cell in code if ignored not in cell.metadata.get("tags", ())}


def run_without_extras(notebook, folder):
    """As on a machine with no `mlir-opt`, DataFusion or Arrow."""
    hide = "import sys; sys.modules.update(datafusion=None, pyarrow=None)"
    client = NotebookClient(notebook, store_widget_state=False, coalesce_streams=True)
    client.extra_arguments = [f"--IPKernelApp.exec_lines={hide}"]
    client.execute(cwd=folder, env={**os.environ, "PATH": str(folder)})


@each_tutorial
def test_only_the_solution_passes_the_check(name, tmp_path):
    lab.copy_tutorials(tmp_path)
    notebook = read(name)
    own = list(notebook.cells)
    cells = {cell.id: cell for cell in own}
    [solution] = re.findall(r"(?ms)^```\w+\n(.*?)^```", cells["solution"].source)
    notebook.cells += map(nbformat.v4.new_code_cell, [solution, cells["check"].source])
    run_without_extras(notebook, tmp_path)

    unsolved, solved = texts(cells["check"])[-1], texts(notebook.cells[-1])[-1]
    assert unsolved.startswith("✗ Not yet.") and "raises" not in unsolved
    assert solved.startswith("✓ Solved.")
    if name in WITH_FALLBACK:
        assert compared_outputs(own) == compared_outputs(read(name).cells)


@each_tutorial
def test_it_reads_well_as_saved(name):
    notebook, saved = read(name), (lab.tutorials() / name).read_text(encoding="utf-8")
    assert len(saved) < 120_000
    assert not re.search(r"widget-view|\"irkit\": \{|/(home|tmp|usr|work)/|\d (ms|s)\b", saved)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert set(re.findall(r"\]\(([\w-]+\.ipynb)\)", saved)) <= set(NAMES)
    following = NAMES[(NAMES.index(name) + 1) % len(NAMES)]
    assert f"({following})" in notebook.cells[-1].source
