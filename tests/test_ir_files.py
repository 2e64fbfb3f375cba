"""Runs the files in `ir_files/`, through irkit and through `mlir-opt` to show they are right.

A file's first line is `// irkit-opt: FLAGS`, and `// -----` lines divide it into cases. A case
- with `expected-error` comments must give those errors;
- with an `// expect:` line must turn what is above that line into what is below;
- with neither must print as it is written.
The outer `module { }` and whole-line comments are left out of the comparison. A case that says
`// differs from MLIR: why` is not put to `mlir-opt`.
"""

import re
import shlex
from pathlib import Path

import pytest

from support import irkit_opt, run_tool

FOLDER = Path(__file__).parent / "ir_files"
FILES = pytest.mark.parametrize(
    "path", sorted(FOLDER.rglob("*.mlir")), ids=lambda path: str(path.relative_to(FOLDER))
)


def essence(text):
    text = re.sub(r"(?m)^\s*//.*\n", "", text).strip()
    if found := re.search(r"(?ms)^module \{\n(.*?)^\}$", text):
        text = text[: found.start()] + re.sub(r"(?m)^  ", "", found[1]) + text[found.end() :]
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def cases(path):
    header, _, body = path.read_text(encoding="utf-8").partition("\n")
    assert header.startswith("// irkit-opt:"), "the first line must say what to run"
    flags = ["--allow-unregistered-dialect", *shlex.split(header.partition(":")[2])]
    for case in body.split("// -----\n"):
        source, _, expected = case.partition("// expect:\n")
        yield source, expected or source, flags


def check(run, source, expected, flags):
    has_errors = "expected-error" in source
    done = run(source, *flags, *["--verify-diagnostics"] * has_errors)
    assert done.returncode == 0, f"{source}\n{done.stderr}"
    if not has_errors:
        assert essence(done.stdout) == essence(expected), f"got:\n{done.stdout}"
    return None if has_errors else done.stdout


@FILES
def test_irkit(path):
    for source, expected, flags in cases(path):
        printed = check(irkit_opt, source, expected, flags)
        if printed is not None and not any(flag.startswith("--mlir-") for flag in flags):
            generic = irkit_opt(printed, flags[0], "--mlir-print-op-generic").stdout
            assert irkit_opt(generic, flags[0]).stdout == irkit_opt(printed, flags[0]).stdout != ""


@FILES
def test_mlir_agrees(path):
    for source, expected, flags in cases(path):
        if "// differs from MLIR:" not in source:
            check(lambda *arguments: run_tool("mlir-opt-22", *arguments), source, expected, flags)
