"""Runs the manual's `python` and `sh` blocks. Those of one page share variables and files.

A page starts with the files of `doc_files`, and those of the folder there that is named after it.
A `text` block after one that ends in `print` is its output. A command must succeed,
unless its comment says `exits with N`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest

import irkit
import support
from support import TESTS

ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FILES = ROOT / "tests/doc_files"
INSTALLS_OR_SERVES = re.compile(r"(make|git|cd|pip|python3?|source|irkit lab|jupyter)\b")


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples_in(page):
    """Each as Python."""
    for language, code in re.findall(r"(?ms)^```(python|sh)\n(.*?)^```", text_of(page)):
        if language == "python":
            yield code
            continue
        for command in code.replace("\\\n", "").splitlines():
            if command and not INSTALLS_OR_SERVES.match(command):
                [status] = re.findall(r"#.*exits with (\d)", command) or [0]
                call = f'__import__("subprocess").call({command!r}, shell=True)'
                yield f"assert {call} == {status}, {command!r}"


def lay_out_files(page, folder):
    shutil.copytree(FILES, folder, dirs_exist_ok=True)
    if (own := FILES / page.stem).is_dir():
        shutil.copytree(own, folder, dirs_exist_ok=True)
    shutil.copy(FILES / "kernel.mlir", folder / "program.mlir")


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples_in(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    lay_out_files(page, tmp_path)
    examples = list(examples_in(page))
    if mlir_opt := shutil.which("mlir-opt-22"):
        (tmp_path / "mlir-opt").symlink_to(mlir_opt)
    runnable = [example for example in examples if mlir_opt or "mlir-opt" not in example]
    path = os.pathsep.join([str(tmp_path), sysconfig.get_path("scripts"), *os.get_exec_path()])
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(runnable)],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for output in re.findall(r"(?ms)^print[^\n]*\n```\n\n```text\n(.*?)^```", text_of(page)):
        assert output in done.stdout
    if runnable != examples:
        support.tool("mlir-opt-22")  # says why the rest is skipped


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page.parent / file if file else page, anchor)
        for page in [*PAGES, ROOT / "docs/reference/README.md"]
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text_of(page))
    ]
    assert links
    assert [file for file, _ in links if not file.exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors_of(link[0])] == []


def test_the_readme_lists_every_page_and_tutorial():
    readme = text_of(ROOT / "README.md")
    files = [*PAGES[1:], *ROOT.glob("notebooks/*.ipynb")]
    assert [file for file in files if f"({file.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_index_leads_to_every_page():
    index = text_of(ROOT / "docs/README.md")
    assert [
        page for page in PAGES[1:] if page.stem != "README" and f"({page.name}" not in index
    ] == []


def test_the_changelog_and_the_extension_have_this_version():
    version = tomllib.loads(text_of(ROOT / "pyproject.toml"))["project"]["version"]
    assert f"\n## {version}\n" in text_of(ROOT / "CHANGELOG.md")
    assert json.loads(text_of(ROOT / "widgets/irkit_widgets/package.json"))["version"] == version


def test_the_api_page_names_every_public_function():
    page = text_of(ROOT / "docs/api.md")
    names = set(irkit.__all__) - {"load_ipython_extension"}
    assert [name for name in names if not re.search(rf"`(irkit\.)?{name}\b", page)] == []
