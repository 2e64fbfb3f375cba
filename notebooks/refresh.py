"""Runs the tutorials and saves their outputs: `python notebooks/refresh.py [NOTEBOOK ...]`."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True  # or timing would decide where printed text is split
    client.execute(cwd=path.parent)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            # A stepper's recording is large, and holds times, so it would change with every run.
            output.get("metadata", {}).pop("irkit", None)
        if copy := cell.metadata.get("saved_as"):  # what the cell prints where its tool is missing
            (path.parent / copy).write_text(cell.outputs[0].text, encoding="utf-8")
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for tutorial in sys.argv[1:] or sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(Path(tutorial))
