import subprocess
import sys

from irkit import reference
from support import TESTS

SAVED = TESTS.parent / "docs/reference"


def contents(folder):
    return {page.name: page.read_text(encoding="utf-8") for page in folder.iterdir()}


def test_the_saved_reference_is_fresh(tmp_path):
    # In a process of its own, since other tests declare ops and patterns.
    subprocess.run([sys.executable, "-m", "irkit.reference", tmp_path], check=True)
    fresh, saved = contents(tmp_path), contents(SAVED)
    stale = sorted(name for name in fresh | saved if fresh.get(name) != saved.get(name))
    assert not stale, "run: python -m irkit.reference docs/reference"


def test_an_entry_has_what_the_op_declares():
    pages = reference.pages()
    entry = pages["arith.md"].partition("### `arith.addi`")[2].partition("###")[0]
    assert "```mlir\n%r = arith.addi %a, %b : i32\n```" in entry
    assert "- Operands: `lhs`, `rhs` (signless-integer-like)" in entry
    assert "- Attributes: `overflow=()` (`#arith.overflow`)" in entry
    assert "Commutative" in entry and "x + 0 -> x" in entry
    assert r"y \* -1" in entry
    assert "| `#arith.overflow` | `flags` | Any of `nsw`, `nuw` |" in pages["arith.md"]
    assert "`top-down=true`" in pages["passes.md"]
