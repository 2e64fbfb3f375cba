"""What users wait for. Each feature takes text, prepares off the clock, and returns the work."""

import tempfile
from functools import partial
from pathlib import Path

import irkit
from irkit.lowerings.spirv_kernel import TO_VULKAN
from irkit.present.graph import draw

TO_LLVM = (
    "lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,"
    "reconcile-unrealized-casts"
)
TO_LINALG = "stablehlo-legalize-to-linalg,convert-elementwise-to-linalg"
TO_BUFFERS = "one-shot-bufferize{bufferize-function-boundaries}"
TRACED = "canonicalize,cse,convert-scf-to-cf"
ARGUMENTS = 3, 5

_scratch = tempfile.TemporaryDirectory()


def _file(name):
    return Path(_scratch.name, name)


def parse(text):
    return partial(irkit.parse, text)


def to_text(text):
    return irkit.parse(text).to_text


def clone(text):
    return irkit.parse(text).clone


def passes(pipeline, after=""):
    return lambda text: partial(irkit.apply, irkit.apply(text, after), pipeline)


def trace(text):
    module = irkit.parse(text)
    return lambda: str(irkit.trace(module, TRACED).passes[-1].diff)


def diff(text):
    return partial(irkit.diff, text, str(irkit.apply(text, TRACED)))


def lineage(text):
    traced = irkit.trace(text, TRACED)
    return partial(traced.lineage, traced.input.walk()[-2])


def load_dump(text):
    dumps = [
        f"// -----// IR Dump After Pass ({run.name}) //----- //\n{run.module}\n\n"
        for run in irkit.trace(text, TRACED).passes
    ]
    (path := _file("after-all.log")).write_text("".join(dumps))
    return lambda: str(irkit.load_dump(path).passes[-1].diff)


def graph(kind):
    return lambda text: partial(draw, irkit.parse(text), kind=kind)


def run(text):
    return partial(irkit.run, irkit.parse(text), "main", *ARGUMENTS)


def _has_product(module):
    return any(op.name == "arith.muli" for op in module.walk())


def blame(text):
    """Every pass is right, so every pass is run."""
    return partial(irkit.blame, irkit.parse(text), TO_LLVM, "main", ARGUMENTS)


def blame_a_rewrite(text):
    return partial(irkit.blame, irkit.parse(text), TO_LLVM, check=_has_product)


def reduce(text):
    return partial(irkit.reduce, irkit.parse(text), _has_product, progress=False)


def save(name, pipeline=""):
    return lambda text: partial(irkit.save, irkit.apply(text, pipeline), _file(name))


def load(name, pipeline=""):
    def prepare(text):
        save(name, pipeline)(text)()
        return partial(irkit.load, _file(name))

    return prepare


def plan_view(text):
    return partial(irkit.substrait.explain, irkit.parse(text))


FEATURES = {
    "Parse": parse,
    "Print": to_text,
    "Clone": clone,
    "`canonicalize`": passes("canonicalize"),
    "`cse`": passes("cse"),
    "`inline`": passes("inline"),
    "`symbol-dce`": passes("symbol-dce"),
    "Loop passes": passes(
        "affine-loop-tile{tile-size=2},affine-loop-normalize,affine-loop-unroll,"
        "loop-invariant-code-motion"
    ),
    "`loop-invariant-code-motion`": passes("loop-invariant-code-motion"),
    "`canonicalize` on branches": passes("canonicalize", after="convert-scf-to-cf"),
    "Lower to linalg": passes(TO_LINALG),
    "Fuse": passes("linalg-fuse-elementwise-ops", after=TO_LINALG),
    "Tile": passes("linalg-tile{tile-sizes=4,4}", after=TO_LINALG),
    "Bufferize": passes(TO_BUFFERS, after=TO_LINALG),
    "Lower to loops": passes("convert-linalg-to-loops", after=f"{TO_LINALG},{TO_BUFFERS}"),
    "Lower complex numbers": passes("convert-complex-to-standard"),
    "Lower to LLVM": passes(TO_LLVM),
    "Lower to SPIR-V": passes(TO_VULKAN),
    "Trace, with a pass's diff": trace,
    "Diff": diff,
    "Lineage": lineage,
    "Load a dump, with a diff": load_dump,
    "Data flow graph": graph("data"),
    "Control flow graph": graph("control"),
    "Call graph": graph("calls"),
    "Run": run,
    "Blame, no fault": blame,
    "Blame a rewrite": blame_a_rewrite,
    "Reduce": reduce,
    "Write LLVM IR": save("out.ll", TO_LLVM),
    "Write SPIR-V": save("out.spv", TO_VULKAN),
    "Read SPIR-V": load("out.spv", TO_VULKAN),
    "Write Substrait": save("out.pb"),
    "Read Substrait": load("out.pb"),
    "Substrait passes": passes(
        "substrait-upgrade,substrait-push-down-filters,substrait-prune-columns,"
        "substrait-emit-deduplication"
    ),
    "Plan view": plan_view,
}
