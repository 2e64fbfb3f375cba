"""The tutorials as `irkit lab` hands them out. nbval compares their saved outputs."""

import lzma
import os
import re

import nbformat
import pytest
from nbclient import NotebookClient

from irkit.cli import lab
from wrong_answers import WRONG_ANSWERS

NAMES = sorted(path.name for path in lab.tutorials().glob("*.ipynb"))
WITH_FALLBACK = "09-substrait.ipynb", "11-real-miscompile.ipynb"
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


def cell_of(answer, solution):
    return answer if isinstance(answer, str) else solution.replace(*answer)


@each_tutorial
def test_only_the_solution_passes_the_check(name, tmp_path):
    lab.copy_tutorials(tmp_path)
    notebook = read(name)
    own = list(notebook.cells)
    cells = {cell.id: cell for cell in own}
    [solution] = re.findall(r"(?ms)^```\w+\n(.*?)^```", cells["solution"].source)
    wrong = WRONG_ANSWERS[name.removesuffix(".ipynb")]
    answers = [solution, *[cell_of(answer, solution) for answer, _ in wrong], solution]
    sources = [source for answer in answers for source in (answer, cells["check"].source)]
    notebook.cells += map(nbformat.v4.new_code_cell, sources)
    run_without_extras(notebook, tmp_path)

    [unsolved] = texts(cells["check"])
    assert unsolved.startswith("✗ Not yet.") and "raises" not in unsolved
    first, *refusals, last = [texts(cell)[-1] for cell in notebook.cells[len(own) + 1 :: 2]]
    assert first.startswith("✓ Solved.") and last == first
    said = zip(refusals, wrong, strict=True)
    assert [x for x, (_, hint) in said if not (x.startswith("✗ Not yet.") and hint in x)] == []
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


def test_every_data_file_is_copied_and_names_no_machine(tmp_path):
    lab.copy_tutorials(tmp_path)
    files = [path for path in (lab.tutorials() / "data").iterdir() if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 200_000
    for path in files:
        data = (tmp_path / "data" / path.name).read_bytes()
        text = lzma.decompress(data) if path.suffix == ".xz" else data
        assert not re.search(rb"/(home|root|tmp|usr|work)/", text), path.name
