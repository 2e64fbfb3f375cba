"""irkit leaves the process that it runs in as it found it."""

import gc
import subprocess
import sys
import threading
import weakref

import pytest

import irkit
from irkit import ir
from irkit.ir.bulk import deep_recursion
from irkit.rewrite import define_pass

TEXT = "func.func @main() { return }"


@pytest.mark.parametrize(
    "run", [irkit.apply, irkit.trace, irkit.blame, lambda x, p: irkit.why_not(irkit.parse(x), p)]
)
def test_a_users_pass_runs_with_the_collector_on(run):
    seen = []
    define_pass("peek")(lambda module: seen.append(gc.isenabled()))
    run(TEXT, "peek")
    assert seen and all(seen)


def test_runs_that_overlap_put_the_recursion_limit_back():
    limit, blocks = sys.getrecursionlimit(), [deep_recursion(), deep_recursion(more=50_000)]
    for block in blocks:
        block.__enter__()
    blocks[0].__exit__()
    assert sys.getrecursionlimit() == limit + 50_000
    blocks[1].__exit__()
    assert sys.getrecursionlimit() == limit


def test_a_limit_that_a_pass_sets_is_kept(request):
    request.addfinalizer(lambda limit=sys.getrecursionlimit(): sys.setrecursionlimit(limit))  # noqa: B008
    define_pass("deepen")(lambda module: sys.setrecursionlimit(5000))
    irkit.apply(TEXT, "deepen")
    assert sys.getrecursionlimit() == 5000


def test_one_trace_can_be_read_from_several_threads(request):
    request.addfinalizer(lambda old=sys.getswitchinterval(): sys.setswitchinterval(old))  # noqa: B008
    sys.setswitchinterval(1e-5)
    lines = [f"%s{i + 1} = arith.addi %s{i}, %s0 : i32" for i in range(60)]
    text = "\n".join(["func.func @f(%s0: i32) -> i32 {", *lines, "return %s60 : i32 }"])
    questions = [
        lambda trace: trace.input,
        lambda trace: trace.result,
        lambda trace: trace.passes[0].rewrites[30].diff,
        lambda trace: trace.passes[1].diff,
        lambda trace: trace.lineage(trace.input.walk()[9]),
        lambda trace: trace.passes[0].rewrites_in("f"),
    ]
    alone, shared = (irkit.trace(text, "convert-arith-to-llvm,convert-func-to-llvm") for _ in "ab")
    answers = {ask: [] for ask in questions}
    threads = [
        threading.Thread(
            target=lambda ask=ask: answers[ask].extend(str(ask(shared)) for _ in range(8))
        )
        for ask in questions
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert answers == {ask: [str(ask(alone))] * 8 for ask in questions}


LONG = "7" * 5000


@pytest.mark.parametrize(
    "attribute",
    [
        f'"{LONG}"',
        f"@s{LONG}",
        f"#other.thing<{LONG}>",
        f"array<i8: {', '.join(LONG)}>",
        f'{{key = ["{LONG}"]}}',
        f"(tensor<2x!other.thing<{LONG}>>) -> ()",
        f'!llvm.struct<"{LONG}", (i8)>',
    ],
    ids=lambda text: text[:12],
)
def test_bulky_attributes_are_freed(attribute):
    module = irkit.parse(f"module attributes {{x.y = {attribute}}} {{}}")
    assert LONG[:9] in str(module).replace(", ", "")
    found = weakref.ref(module.attributes["x.y"])
    del module
    gc.collect()
    assert found() is None


def test_small_attributes_are_kept_only_up_to_a_number():
    names = [ir.StringAttr(f"name {n}") for n in range(10_000)]
    assert all(ir.StringAttr(name.value) is name for name in names)
    last = weakref.ref(names[-1])
    del names
    assert last() is None


@pytest.mark.parametrize(
    ("module", "allowed"),
    [("irkit", "support"), ("irkit.ir", "support ir"), ("irkit.text", "support ir define text")],
)
def test_a_layer_loads_nothing_above_it(module, allowed):
    code = f"import sys, {module}; print(*{{m.split('.')[1] for m in sys.modules if m.startswith('irkit.')}})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded and set(loaded) <= set(allowed.split())
