"""mlir-opt, live and through its logs. The same run must tell one story however it is printed."""

import gzip
import lzma
import re
import subprocess

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import irkit
import support
from irkit.cli.main import main as command

AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
ONE_THREAD = "--mlir-disable-threading"
SCOPE = "--mlir-print-ir-module-scope", ONE_THREAD


@pytest.fixture(scope="module")
def opt():
    return support.tool("mlir-opt-22")


@pytest.fixture(scope="module")
def log_of(tmp_path_factory):
    def log_of(text, *flags):
        path = tmp_path_factory.mktemp("log") / "run.log"
        # With threads, mlir-opt 22 now and then hangs on a nested pipeline.
        flags = dict.fromkeys([*flags, ONE_THREAD])
        texts = [text] if isinstance(text, str) else text
        path.write_text("".join(support.run_tool("mlir-opt-22", x, *flags).stderr for x in texts))
        return path

    return log_of


def loop(name, n):
    return f"""func.func @{name}(%m: memref<?xi32>, %x: i32) {{
      %zero = arith.constant 0 : i32
      %same = arith.addi %x, %zero : i32
      affine.for %i = 0 to {n} {{ affine.store %same, %m[%i * {n}] : memref<?xi32> }}
      return
    }}"""


def names(module):
    return [op.name for op in module.walk()]


_functions = st.lists(st.sampled_from("fgh"), unique=True, max_size=2)
_passes = st.lists(st.sampled_from(["canonicalize", "cse", "lower-affine"]), min_size=1, max_size=3)


@settings(max_examples=12, phases=[Phase.generate])
@given(st.lists(_functions, min_size=2, max_size=3), _functions, _passes, _passes)
def test_every_way_of_printing_gives_the_same_steps(opt, log_of, inner, outer, deep, shallow):
    bodies = [[loop(name, 3 + 3 * n + m) for m, name in enumerate(x)] for n, x in enumerate(inner)]
    modules = [
        f"module {{ func.func private @only{n}() {' '.join(x)} }}" for n, x in enumerate(bodies)
    ]
    text = "\n".join([*modules, *[loop(name.upper(), 2) for name in outer]])
    nested = f"builtin.module(func.func({','.join(deep)}),sccp),func.func({','.join(shallow)})"
    pipeline = f"--pass-pipeline=builtin.module(symbol-privatize{{exclude=F,G,H}},{nested},cse)"
    live = irkit.trace(text, pipeline, tool=opt)
    assert live.error is None and all(step.is_exact for step in live.passes)
    assert str(live.result) == support.run_tool(opt, text, pipeline, ONE_THREAD).stdout.strip()
    story = [(step.name, str(step.module)) for step in live.passes]
    located = "--mlir-print-debuginfo"
    for flags in (
        [AFTER],
        [AFTER, *SCOPE],
        [AFTER, BEFORE],
        [AFTER, located],
        [BEFORE],
        [BEFORE, *SCOPE],
    ):
        end = None if AFTER in flags else -1
        steps = irkit.load_dump(log_of(text, pipeline, *flags)).passes[:end]
        if all(step.is_exact for step in steps):
            assert [(step.name, str(step.module)) for step in steps] == story[:end], flags
        else:  # only functions of one name can be mistaken, and only without the module around
            assert SCOPE[0] not in flags and any(sum(x in y for y in inner) > 1 for x in "fgh")


def test_what_a_log_lacks_is_said(log_of):
    text = loop("f", 2) + "memref.global @g : memref<i32>"
    pipeline = "--pass-pipeline=builtin.module(func.func(cse),symbol-dce)"
    first, second = irkit.load_dump(log_of(text, pipeline, AFTER)).passes
    assert (first.is_exact, second.is_exact) == (False, True)
    assert "--mlir-print-ir-module-scope" in first.doubts[0]
    for flags in SCOPE, [BEFORE]:
        first = irkit.load_dump(log_of(text, pipeline, AFTER, *flags)).passes[0]
        assert first.is_exact and "memref.global" in first.text


CALLS = """func.func private @g(%x: f32) -> f32 {
  %zero = arith.constant -0.0 : f32
  %y = math.exp %x : f32
  %z = arith.addf %y, %zero : f32
  return %z : f32
}
func.func @main(%x: f32) -> f32 {
  %y = call @g(%x) : (f32) -> f32
  return %y : f32
}"""


def test_a_pipeline_inside_a_pass(opt, log_of):
    located = log_of(CALLS, "--cse", "--inline", AFTER, "--mlir-print-debuginfo")
    for trace in irkit.trace(CALLS, "--cse --inline", tool=opt), irkit.load_dump(located):
        _, *inner, host = trace.passes
        assert host.name == "inline" and "call @g" in host.before_text
        assert inner and all(x.inside is host and x.path == ("func.func",) for x in inner)
        assert trace.find("call @g")[-1].step is host
        exp = next(op for op in trace.passes[0].module.walk() if op.name == "math.exp")
        assert [op.name for op in trace.lineage(exp).became] == ["math.exp"]


def test_each_compilation_is_a_trace_of_its_own(opt, log_of):
    texts = [loop("f", 2), loop("g", 3), loop("g", 3)]
    flags = "--canonicalize", "--lower-affine", "--convert-scf-to-cf"
    live = irkit.trace(
        "\n// -----\n".join(texts), " ".join(["--split-input-file", *flags]), tool=opt
    )
    for first in live, *(irkit.load_dump(log_of(texts, *flags, x)) for x in (AFTER, BEFORE)):
        assert [trace.title for trace in first.compilations] == ["@f", "@g", "@g"]
        assert [len(trace.passes) for trace in first.compilations] == [3] * 3
        assert "@g" not in first.passes[1].text and "of 3" in repr(first)


STUCK = 'func.func @f(%t: tensor<4xf32>) {\n  %c = arith.constant 1 : i32\n  "toy.use"(%t) : (tensor<4xf32>) -> ()\n  %a = bufferization.alloc_tensor() : tensor<4xf32>\n  "toy.use"(%a) : (tensor<4xf32>) -> ()\n  return\n}'


def test_an_error_is_drawn_under_its_line(opt, log_of):
    flags = "--allow-unregistered-dialect", "--canonicalize", "--one-shot-bufferize"
    live = irkit.trace(STUCK, " ".join(flags), tool=opt)
    again = live.rerun("--one-shot-bufferize", live.passes[0])
    for trace in live, again, irkit.load_dump(log_of(STUCK, *flags, AFTER)):
        error = trace.error.diagnostics[0]
        assert (error.line, error.excerpt()[0]) == (3, STUCK.split("\n")[2])
    assert live.pipeline(1) == "--one-shot-bufferize"
    assert live.reproducer.startswith(f"// RUN: {opt} {flags[0]} {flags[2]} %s")


def test_a_failure_in_the_first_nested_pass_still_has_the_whole_module(opt):
    text = "memref.global @g : memref<i32>\n" + STUCK
    trace = irkit.trace(
        text, "func.func(cse,transform-interpreter)", [opt, "--allow-unregistered-dialect"]
    )
    assert [(step.name, step.failed) for step in trace.passes] == [
        ("cse", False),
        ("transform-interpreter", True),
    ]
    assert "memref.global" in names(trace.input) and "arith.constant" not in trace.passes[1].text


def test_a_list_may_mix_nested_passes_with_those_that_need_nesting(opt):
    trace = irkit.trace(
        loop("f", 8), "func.func(cse),affine-loop-tile{tile-size=2},symbol-dce", tool=opt
    )
    assert names(trace.result).count("affine.for") == 2
    assert [row.ran_on for row in trace.table()] == ["func.func @f"] * 2 + ["builtin.module"]


def test_search_and_the_table_agree_in_every_kind_of_trace(opt, log_of, capsys):
    text, passes = loop("f", 4) + loop("g", 5), ["--cse", "--lower-affine", "--convert-scf-to-cf"]
    log = log_of(text, *passes, BEFORE, AFTER, "--mlir-timing")
    traces = (
        irkit.trace(text, " ".join(passes)),
        irkit.trace(text, " ".join(passes), opt),
        irkit.load_dump(log),
    )
    for trace in traces:
        found = [(x.step.name, x.before, x.after) for x in trace.find("scf.for")]
        assert found == [("lower-affine", 0, 2), ("convert-scf-to-cf", 2, 0)]
        assert [(row.name, row.ran_on, row.change > 0) for row in trace.table()] == [
            (flag[2:], "builtin.module", flag != "--cse") for flag in passes
        ]
        assert all(0 <= row.seconds < 1 for row in trace.table())
    assert command(["grep", str(log), "scf.for"]) == 0 and command(["grep", str(log), "x.y"]) == 1
    assert command(["table", str(log)]) == 0
    assert capsys.readouterr().out.count("convert-scf-to-cf") == 2


def test_an_alias_is_found_as_what_it_stands_for(opt):
    text = "func.func @f(%i: index) -> index { %j = affine.apply affine_map<(d0) -> (d0 * 7)>(%i) return %j : index }"
    trace = irkit.trace(text, "func.func(cse),cse,func.func(lower-affine)", tool=opt)
    assert [(x.step.name, x.before, x.after) for x in trace.find("d0 * 7")] == [
        ("lower-affine", 1, 0)
    ]
    assert [step.changed for step in trace.passes] == [False, False, True]


@pytest.mark.parametrize(("suffix", "compress"), [(".gz", gzip.compress), (".XZ", lzma.compress)])
def test_a_compressed_log(log_of, suffix, compress):
    log = log_of(loop("f", 2), "--cse", AFTER)
    (packed := log.with_suffix(suffix)).write_bytes(compress(log.read_bytes()))
    assert irkit.load_dump(packed).passes[0].text == irkit.load_dump(log).passes[0].text
    packed.write_bytes(packed.read_bytes()[:-20])
    with pytest.raises(irkit.Error, match="cannot decompress"):
        irkit.load_dump(packed)


def test_a_folder_of_phases(tmp_path):
    for number, name in (1, "input"), (10, "vm"), (2, "flow"):
        (tmp_path / f"model_v2.{number}.{name}.mlir").write_text(
            str(irkit.parse(loop("f", number + 1)))
        )
    steps = irkit.load_dump(tmp_path).passes
    assert [step.name for step in steps] == ["input", "flow", "vm"] and "to 11" in steps[2].text


def test_a_reproducer_brings_its_pipeline(opt, tmp_path, capsys):
    path = tmp_path / "crash.mlir"
    flags = "--allow-unregistered-dialect", "--canonicalize", "--one-shot-bufferize"
    support.run_tool(opt, STUCK, *flags, f"--mlir-pass-pipeline-crash-reproducer={path}")
    text, tool = path.read_text(), [opt, flags[0]]
    assert irkit.blame(text, entry="f", tool=tool).pass_name == "one-shot-bufferize"
    assert len(irkit.reduce(text, tool=tool, progress=False).walk()) < len(irkit.parse(text).walk())
    assert command(["table", str(path), f"--tool={' '.join(tool)}"]) == 0
    assert "one-shot-bufferize" in capsys.readouterr().out
    support.run_tool(
        opt, loop("f", 2), "--canonicalize", "--cse", f"--mlir-generate-reproducer={path}"
    )
    assert [step.name for step in irkit.trace(irkit.load(path)).passes] == ["canonicalize", "cse"]
    assert "arith.addi" not in support.irkit_opt(path.read_text(), "--run-reproducer").stdout


FOREIGN = """func.func @f(%x: tensor<4xf32>) -> tensor<2xindex> {
  %shape = shape.shape_of %x : tensor<4xf32> -> tensor<1xindex>
  %size = shape.const_size 7
  %rank = shape.rank %shape : tensor<1xindex> -> index
  %both = shape.const_shape [1, 2] : tensor<2xindex>
  return %both : tensor<2xindex>
}"""


def test_a_tool_gives_exact_types_and_reads_bytecode(opt, tmp_path):
    subprocess.run(
        [opt, "--emit-bytecode", "-o", tmp_path / "f.mlirbc"], input=FOREIGN, text=True, check=True
    )
    with pytest.raises(irkit.Error, match="tool="):
        irkit.load(tmp_path / "f.mlirbc")
    for module in (
        irkit.load(tmp_path / "f.mlirbc", tool=opt),
        irkit.trace(FOREIGN, "symbol-dce", opt).result,
    ):
        size = module.walk()[3]
        assert (str(size.results[0].type), str(size.attributes["value"])) == (
            "!shape.size",
            "7 : index",
        )
        assert "shape.const_size 7" in str(module)


def test_a_module_of_other_bindings(opt):
    class Operation:
        def get_asm(self, enable_debug_info=False, print_generic_op_form=False):
            flags = ["--mlir-print-op-generic"] * print_generic_op_form
            return support.run_tool(opt, FOREIGN, *flags).stdout

    class Module:
        operation = Operation()

    for module in irkit.parse(Module()), irkit.trace(Operation(), "cse").input:
        assert str(module.walk()[3].results[0].type) == "!shape.size"


MATMUL = """
func.func @f(%a: tensor<8x8xf32>, %b: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %empty = tensor.empty() : tensor<8x8xf32>
  %r = linalg.matmul ins(%a, %b : tensor<8x8xf32>, tensor<8x8xf32>) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %r : tensor<8x8xf32>
}"""
SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %t, %l = transform.structured.tile_using_for %m tile_sizes [SIZE] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}"""


def test_two_scripts_part_where_they_are_interpreted(opt):
    pipeline = "--cse --transform-interpreter --canonicalize --one-shot-bufferize"
    a, b = (irkit.trace(MATMUL + SCRIPT.replace("SIZE", n), pipeline, tool=opt) for n in "24")
    assert irkit.diff(a, b).pass_name == "transform-interpreter"


def test_lineage_names_only_true_ancestors(log_of):
    text = "func.func @f(%a: tensor<8xf32>) -> tensor<8xf32> {\n%r = tosa.exp %a : (tensor<8xf32>) -> tensor<8xf32>\nreturn %r : tensor<8xf32> }"
    passes = "cse,func.func(tosa-to-linalg),one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-scf-to-cf,convert-to-llvm"
    flags = f"--pass-pipeline=builtin.module({passes})", AFTER
    trace = irkit.load_dump(log_of(text, *flags, "--mlir-print-debuginfo"))
    lineage = trace.lineage(
        next(op for op in trace.passes[3].module.walk() if op.name == "scf.for")
    )
    assert [[op.name for op in stage.ops] for stage in lineage[:3]] == [
        ["tosa.exp"],
        *[["linalg.generic"]] * 2,
    ]
    lineage = trace.lineage(next(op for op in trace.result.walk() if op.name == "llvm.intr.exp"))
    assert [op.name for op in lineage.came_from] == ["tosa.exp"] and not lineage.advice
    assert [op.name for op in lineage[-2].ops] == ["math.exp"]
    bare = irkit.load_dump(log_of(text, *flags))
    assert "--mlir-print-debuginfo" in repr(bare.lineage(bare.result.walk()[-2]))


@pytest.mark.parametrize(
    "resave", [str.rstrip, lambda log: log[:-1], lambda log: re.sub("\n+", "\n", log)]
)
def test_blank_lines_that_an_editor_drops_change_nothing(log_of, resave):
    path = log_of(loop("f", 4), "--canonicalize", "--lower-affine", "--cse", AFTER)
    expected = [str(step.module) for step in irkit.load_dump(path).passes]
    path.write_text(resave(path.read_text()))
    assert [str(step.module) for step in irkit.load_dump(path).passes] == expected
