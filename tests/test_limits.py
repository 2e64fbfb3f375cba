"""Each reader takes what real users bring, and refuses the rest under a cap on memory and time."""

import json
import struct
import subprocess
import sys
import tracemalloc

import pytest

import irkit
from irkit.formats import files

huge_shapes = pytest.importorskip("huge_shapes", reason="the caps need POSIX")

CAPPED = """
import resource, sys, irkit
is_sql = (path := sys.argv[1]).endswith(".sql")  # its engines reserve far more than they use
resource.setrlimit(resource.RLIMIT_DATA if is_sql else resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    if is_sql:
        import pyarrow
        irkit.substrait.from_sql(open(path).read(), {"t": pyarrow.table({"a": [1]})})
    else:
        irkit.load_dump(path).result if path.endswith(".log") else irkit.load(path)
except irkit.Error as error:
    print(error)
"""
HEADER = "// -----// IR Dump After CSE (cse) //----- //\n"


def attribute(text):
    return f'"t.a"() {{a = {text}}} : () -> ()'


def binary(*instructions):
    """Ids 1 to 5 are void, a function type, bool, true and i32."""
    start = [(17, 1), (14, 0, 1), (19, 1), (33, 2, 1), (20, 3), (41, 3, 4), (21, 5, 32, 0)]
    words = [w for op, *rest in (*start, *instructions) for w in (len(rest) + 1 << 16 | op, *rest)]
    return struct.pack(f"<{len(words) + 5}I", 0x07230203, 0x10300, 0, 99999, 0, *words)


def nested_selections(depth):
    down = [[(248, 10 + i), (247, 9000 + i, 0), (250, 4, 11 + i, 9000 + i)] for i in range(depth)]
    up = [[(249, 9000 + i), (248, 9000 + i)] for i in reversed(range(depth))]
    body = [each for part in (*down, [(248, 10 + depth)], *up) for each in part]
    return binary((54, 1, 6, 0, 2), *body, (253,), (56,))


def doubling_plan(step):
    """Forty trees, each made of the one before."""
    schema = {"names": ["a"], "struct": {"types": [{"bool": {}}]}}
    trees = [{"read": {"baseSchema": schema, "namedTable": {"names": ["t"]}}}]
    trees += [step({"reference": {"subtreeOrdinal": i}}) for i in range(40)]
    return json.dumps({"relations": [{"rel": tree} for tree in trees]})


def pair_up(rows):
    column = {"selection": {"directReference": {"structField": {}}, "rootReference": {}}}
    pair = {"nested": {"struct": {"fields": [column, column]}}}
    common = {"emit": {"outputMapping": [1]}}
    return {"project": {"input": rows, "expressions": [pair], "common": common}}


TOO_MUCH = {
    "regions.mlir": (lambda: "module {\n" * 50_000, "nested more than 1000"),
    "unknown ops.mlir": (lambda: "t.a {\n t.b\n" * 50_000, "nested more than 1000"),
    "types.mlir": (lambda: attribute("tuple<" * 50_000), "nested more than 1000"),
    "aliases.mlir": (
        lambda: '#l0 = loc("a")\n' + "".join(f'#l{i + 1} = loc("a"(#l{i}))\n' for i in range(9000)),
        "nested more than 1000",
    ),
    "rank.mlir": (lambda: attribute(f"dense<1> : tensor<{'999x' * 10**6}i8>"), "1000 dimensions"),
    "width.mlir": (lambda: attribute("1 : i16777216"), "limited to 16777215 bits"),
    "digits.mlir": (lambda: attribute("9" * 10**7), "more than 4000 digits"),
    "elements.mlir": (
        lambda: attribute(f"dense<[{'-1, ' * 4999}0]> : tensor<5000xi16777215>"),
        "the constant takes more than",
    ),
    "regions.log": (lambda: HEADER + "module {\n" + " t.a {\n" * 30_000, "nested more than 1000"),
    "headers.log": (lambda: "IR Dump After " * 10**6, "found no IR dump"),
    "selections.spv": (lambda: nested_selections(8000), "nested more than 800"),
    "width.spv": (lambda: binary((21, 6, 1 << 31, 0)), "bits are not supported"),
    "types.spv": (lambda: binary(*[(29, i + 1, i) for i in range(5, 500)]), "nested more than 100"),
    "nulls.spv": (
        lambda: binary(
            (43, 5, 6, 250_000), (23, 7, 5, 2), (28, 8, 7, 6), *[(46, 8, i) for i in range(9, 999)]
        ),
        "too large",
    ),
    "columns.json": (
        lambda: doubling_plan(lambda rows: {"cross": {"left": rows, "right": rows}}),
        "more than 100000 columns",
    ),
    "structs.json": (lambda: doubling_plan(pair_up), "too large"),
    "digits.json": (lambda: '{"version": ' + "9" * 10**7, "not valid JSON"),
}


def refusal(path):
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused(name, tmp_path):
    make, message = TOO_MUCH[name]
    (tmp_path / name).write_bytes(data if isinstance(data := make(), bytes) else data.encode())
    assert message in refusal(tmp_path / name)


@pytest.mark.parametrize("suffix", [".mlir", ".log", ".spv", ".pb"])
def test_a_huge_file_is_refused_unread(suffix, tmp_path):
    with (path := tmp_path / f"sparse{suffix}").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    assert "more than 2,147,483,648 bytes" in refusal(path)


def test_an_endless_stream_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    with pytest.raises(irkit.Error, match="more than 1,000 bytes"):
        irkit.load("/dev/zero")


@pytest.mark.parametrize(
    ("size", "actions"),
    [
        (10**9, [name for name in huge_shapes.ACTIONS if name != "run natively"]),
        (2**62, ["fold", "tile", "translate", "run", "run lowered", "run natively"]),
    ],
    ids=["a billion", "2^62"],
)
def test_a_huge_shape_costs_nothing_or_is_refused_at_its_op(size, actions):
    command = [sys.executable, huge_shapes.__file__, str(size), *actions]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line for line in lines if "FAULT" in line] == []
    outcomes = dict(line.split(": ", 1) for line in lines)
    assert len(outcomes) == len(actions) * len(dict(huge_shapes.programs(size)))
    assert outcomes["splat, fold"] == outcomes["matmul, tile"] == outcomes["fill, fold"] == "done"
    assert "memory budget" in outcomes["hlo.iota, run"]
    assert "too large to write out" in outcomes["sparse, translate"]
    assert "a list of more than 65,536 numbers" in outcomes["hlo.axes, fold"]


@pytest.mark.parametrize(
    "name", ["splat", "sparse", "global", "insert", "softmax", "hlo.iota", "hlo.pad", "tosa.add"]
)
def test_a_run_takes_little_more_memory_than_its_tensor(name):
    irkit.run(dict(huge_shapes.programs(4))[name])  # for what it imports
    text = dict(huge_shapes.programs(2048))[name]
    tracemalloc.start()
    try:
        irkit.run(text)
        assert tracemalloc.get_traced_memory()[1] < 3.5 * 2048 * 2048 * 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("constant", "expected"),
    [
        ("sparse<[[1, 0], [0, 1], [1, 0]], [3, 4, 5]>", [[0, 4], [3, 0]]),
        ("sparse<[[1, 1], [1, 1]], [3, 4]>", [[0, 0], [0, 3]]),
        ("sparse<[[0, 0], [1, 1]], 7>", [[7, 0], [0, 7]]),
        ("sparse<>", [[0, 0], [0, 0]]),
    ],
)
@pytest.mark.parametrize("engine", ["checked", "native"])
def test_the_first_value_for_an_index_counts(constant, expected, engine):
    text = f"""memref.global @g : memref<2x2xi32> = {constant}
    func.func @main() -> (tensor<2x2xi32>, memref<2x2xi32>) {{
      %t = arith.constant {constant} : tensor<2x2xi32>
      %m = memref.get_global @g : memref<2x2xi32>
      return %t, %m : tensor<2x2xi32>, memref<2x2xi32> }}"""
    assert [x.tolist() for x in irkit.run(text, engine=engine).values] == [expected] * 2


def test_blame_makes_up_no_empty_tensor_with_a_huge_side():
    text = f"func.func @main(%t: tensor<{2**62}x0xi64>) {{ return }}"
    assert "too large to make up" in repr(irkit.blame(text, "cse"))


def cube(count):
    return f"select count(*) from t group by cube({', '.join(f'a + {n}' for n in range(count))})"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (cube(13), "more than 4,096 grouping sets"),
        (cube(40), "grouping set count of 65535 exceeded"),
        (f"select a{' + a' * 5000} from t", "depth limit of 1000 exceeded"),
    ],
    ids=["sets", "more sets", "depth"],
)
def test_too_large_a_query_is_refused(query, message, tmp_path):
    (path := tmp_path / "query.sql").write_text(query)
    assert message in refusal(path)


def test_200_nested_regions_work_throughout(tmp_path):
    loops = "".join(f"affine.for %i{n} = 0 to 1 {{\n" for n in range(200))
    store = "affine.store %x, %m[%i0 + %i199] : memref<1xi32>"
    module = irkit.parse(f"""func.func @main() -> i32 {{
      %x = arith.constant 7 : i32
      %m = memref.alloca() : memref<1xi32>
      {loops} {store} {"}" * 200}
      %r = affine.load %m[0] : memref<1xi32>
      return %r : i32 }}""")
    assert str(irkit.parse(module.to_text(generic=True))) == str(module)
    pipeline = "cse,lower-affine,loop-invariant-code-motion,convert-scf-to-cf,canonicalize"
    trace = irkit.trace(module, pipeline)
    assert [irkit.run(run.module).values for run in trace.passes] == [(7,)] * 5
    assert "scf.for" in str(trace.passes[1].diff)
    for shown in module, trace, irkit.diff(module, trace.passes[1].module), irkit.graph(module):
        bundle = shown._repr_mimebundle_()
        assert (bundle[0] if isinstance(bundle, tuple) else bundle)["text/html"]
    (log := tmp_path / "a.log").write_text(f"{HEADER}{module}\n{HEADER}{trace.passes[1].module}\n")
    assert "scf.for" in str(irkit.load_dump(log).passes[1].diff)


def test_200_nested_selections_are_read_and_written(tmp_path):
    (path := tmp_path / "a.spv").write_bytes(nested_selections(200))
    irkit.save(str(irkit.load(path)), path)
    assert str(irkit.load(path)).count("spirv.mlir.selection") == 200
