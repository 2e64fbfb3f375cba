"""Inputs that are not the project's own. Without `../shared` their rows are left out."""

import json
import random
import runpy
from itertools import count
from pathlib import Path

SHARED = Path(__file__).absolute().parents[2] / "shared"


def _generator():
    script = SHARED / "tools/programs.py"
    return runpy.run_path(script) if script.exists() else None


def mixed_programs():
    """A generator of arith, affine, scf, memref and vector programs, or None."""
    if not (generator := _generator()):
        return None
    return lambda ops, seed: generator["program"](seed, max(ops // 108, 1))


def mixed_functions():
    """Ever new functions of those programs, or none."""
    generator, rng = _generator(), random.Random()
    for number in count() if generator else ():
        yield generator["Function"](rng).text(f"f{number}")


def llvm_tests():
    """Small modules from LLVM's own tests."""
    cases = SHARED / "corpus/mlir/text.jsonl"
    lines = cases.read_text().splitlines() if cases.exists() else []
    return [json.loads(line)["input"] for line in lines]


def plan_folders():
    """Real Substrait plans, by producer."""
    return sorted({plan.parent for plan in SHARED.glob("corpus/plans/*/*.json")})
