"""Where MLIR's default lowering trades a result away, irkit's keeps it."""

import math
import re

import numpy as np
import pytest

import irkit
from irkit.lowerings.spirv_kernel import TO_VULKAN
from native import lowered, printed_everywhere

LEAST, GREATEST = -(1 << 63), (1 << 63) - 1


def calling(parameters, body, prelude=""):
    """A `main` that passes constants to a function, so that no pass sees them."""
    constants = "".join(f"%{k} = arith.constant {v} : {t}\n" for k, (t, v) in parameters.items())
    names, types = (
        ", ".join(f"%{k}" for k in parameters),
        ", ".join(t for t, _ in parameters.values()),
    )
    signature = ", ".join(f"%{k}: {t}" for k, (t, _) in parameters.items())
    return f"""{prelude}
    func.func @f({signature}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      return
    }}
    func.func @main() {{
      {constants}
      call @f({names}) : ({types}) -> ()
      return
    }}"""


GRID = 'memref.global "private" @g : memref<3x2xi32> = dense<[[1, 2], [3, 4], [5, 6]]>'


def test_a_stride_may_turn_out_negative():
    view = "memref<3x2xi32, strided<[?, 1], offset: 4>>"
    body = f"""%g = memref.get_global @g : memref<3x2xi32>
      %v = memref.subview %g[2, 0] [3, 2] [%step, 1] : memref<3x2xi32> to {view}
      %x = memref.load %v[%c1, %c1] : {view}
      memref.store %x, %v[%c1, %c0] : {view}
      %old = memref.atomic_rmw addi %x, %v[%c1, %c1] : (i32, {view}) -> i32
      %row = vector.load %v[%c1, %c0] : {view}, vector<2xi32>
      vector.print %row : vector<2xi32>
      %all = vector.transfer_read %v[%c0, %c0], %x : {view}, vector<3x2xi32>
      vector.print %all : vector<3x2xi32>"""
    printed = printed_everywhere(calling({"step": ("index", -1)}, body, GRID))
    assert printed == "( 4, 8 )\n( ( 5, 6 ), ( 4, 8 ), ( 1, 2 ) )\n"


@pytest.mark.parametrize("start", [1 << 32, (1 << 39) - 1, GREATEST])
@pytest.mark.parametrize("options", ["", "full-unroll"])
def test_a_far_read_gives_the_padding(start, options):
    body = "%g = memref.get_global @g : memref<3x2xi32>\n"
    for n, (at, map) in enumerate(
        [("%c0, %far", "i, j"), ("%far, %c0", "i, j"), ("%far, %c0", "0, i")]
    ):
        body += f"""%r{n} = vector.transfer_read %g[{at}], %pad {{in_bounds = [{str("0" in map).lower()}, false],
            permutation_map = affine_map<(i, j) -> ({map})>}} : memref<3x2xi32>, vector<2x2xi32>
          vector.print %r{n} : vector<2x2xi32>\n"""
    text = calling({"far": ("index", start), "pad": ("i32", 9)}, body, GRID)
    pipeline = f"convert-vector-to-scf{{{options}}},convert-vector-to-llvm"
    assert printed_everywhere(text, pipeline) == "( ( 9, 9 ), ( 9, 9 ) )\n" * 3


@pytest.mark.parametrize(("bound", "bit"), [((1 << 39) - 1, 1), (1 - (1 << 32), 0), (LEAST, 0)])
@pytest.mark.parametrize("first", ["", "canonicalize,"])
def test_a_mask_reads_all_bits_of_its_bound(bound, bit, first):
    body = """%m = vector.create_mask %n : vector<4xi1>
      %s = vector.extract_strided_slice %m {offsets = [1], sizes = [2], strides = [1]}
          : vector<4xi1> to vector<2xi1>
      vector.print %s : vector<2xi1>"""
    pipeline = f"{first}convert-vector-to-scf,convert-vector-to-llvm"
    assert (
        printed_everywhere(calling({"n": ("index", bound)}, body), pipeline)
        == f"( {bit}, {bit} )\n"
    )


ACCESSES = {
    "load": "%r = vector.load %m[%c1] : M, V",
    "store": "vector.store %v, %m[%c1] : M, V",
    "maskedload": "%r = vector.maskedload %m[%c1], %on, %v : M, K, V into V",
    "maskedstore": "vector.maskedstore %m[%c1], %on, %v : M, K, V",
    "expandload": "%r = vector.expandload %m[%c1], %on, %v : M, K, V into V",
    "compressstore": "vector.compressstore %m[%c1], %on, %v : M, K, V",
    "gather": "%r = vector.gather %m[%c1] [%at], %on, %v : M, vector<8xi32>, K, V into V",
    "scatter": "vector.scatter %m[%c1] [%at], %on, %v : M, vector<8xi32>, K, V",
    "transfer_read": "%r = vector.transfer_read %m[%late], %x, %on : M, V",
    "transfer_write": "vector.transfer_write %v, %m[%late] : V, M",
}


@pytest.mark.parametrize("element", ["i1", "i4", "i12", "i24", "f4E2M1FN", "f80"])
def test_lanes_lie_where_the_elements_of_a_memref_do(element):
    width = {"f4E2M1FN": 4, "f80": 80}.get(element) or int(element[1:])
    bits = f"i{width}"

    def cast(name, source, types):
        return f"%{name} = arith.bitcast {source} : {types[0]} to {types[1]}\n"

    body = (
        cast("v", "%bits", [f"vector<8x{bits}>", "V"])
        + f"%x = vector.extract %v[0] : {element} from V\n"
    )
    body += "%m = memref.alloca() : M\n%size = arith.constant 10 : index\n"
    resize = "extui" if width < 64 else "trunci"
    for name, access in ACCESSES.items():
        is_read = access.startswith("%r")
        element_of = (
            f"vector.extract %r[%i] : {element} from V" if is_read else "memref.load %m[%i] : M"
        )
        body += f"""scf.for %i = %c0 to %size step %c1 {{
            %half = arith.shrui %i, %c1 : index
            %n = arith.index_cast %half : index to {bits}
            {cast("e", "%n", [bits, element])}
            memref.store %e, %m[%i] : M
          }}
          {access.replace("%r", f"%{name}")}
          %end_{name} = arith.constant {8 if is_read else 10} : index
          scf.for %i = %c0 to %end_{name} step %c1 {{
            %e = {element_of.replace("%r", f"%{name}")}
            {cast("n", "%e", [element, bits])}
            %wide = arith.{resize} %n : {bits} to i64
            vector.print %wide : i64
          }}\n"""
    for letter, type in (
        ("M", f"memref<10x{element}>"),
        ("V", f"vector<8x{element}>"),
        ("K", "vector<8xi1>"),
    ):
        body = re.sub(rf"\b{letter}\b", type, body)
    parameters = {
        "bits": (f"vector<8x{bits}>", "dense<[1, 0, 0, 1, 1, 1, 0, 1]>"),
        "on": ("vector<8xi1>", "dense<[1, 1, 0, 1, 0, 1, 1, 1]>"),
        "at": ("vector<8xi32>", "dense<[7, 1, 0, 3, 2, 5, 8, 4]>"),
        "late": ("index", 4),
    }
    printed = printed_everywhere(calling(parameters, body)).split()
    assert printed[:8] == [str(i // 2 % (1 << width)) for i in range(1, 9)]


@pytest.mark.parametrize("shape", ["8xi1", "2x3xi32", "2x5xi4"])
@pytest.mark.parametrize("options", ["", "target-rank=0"])
def test_a_transfer_through_a_buffer_keeps_its_lanes(shape, options):
    *sizes, element = shape.split("x")
    lanes = (np.arange(math.prod(map(int, sizes))) * 5 // 3 % 2).reshape(list(map(int, sizes)))
    at = ", ".join(["%c0"] * len(sizes))
    body = f"""%m = memref.alloca() : memref<{shape}>
      vector.transfer_write %v, %m[{at}] : vector<{shape}>, memref<{shape}>
      %last = memref.load %m[{at.replace("c0", "c1")}] : memref<{shape}>
      vector.print %last : {element}
      %r = vector.transfer_read %m[{at}], %last : memref<{shape}>, vector<{shape}>
      vector.print %r : vector<{shape}>"""
    text = calling({"v": (f"vector<{shape}>", f"dense<{lanes.tolist()}>")}, body)
    printed = printed_everywhere(text, f"convert-vector-to-scf{{{options}}},convert-vector-to-llvm")
    assert re.findall(r"\d", printed)[1:] == list(map(str, lanes.flat))


def test_vectors_are_not_taken_to_be_more_aligned_than_they_are():
    text = """func.func @f(%m: memref<8xf32>) -> (vector<8xf32>, memref<2xvector<8xf32>>) {
      %whole = vector.type_cast %m : memref<8xf32> to memref<vector<8xf32>>
      %v = memref.load %whole[] : memref<vector<8xf32>>
      %a = memref.alloca() {alignment = 4} : memref<2xvector<8xf32>>
      return %v, %a : vector<8xf32>, memref<2xvector<8xf32>>
    }"""
    found = {op.name: op.alignment for op in lowered(text).walk() if hasattr(op, "alignment")}
    assert (found["llvm.load"], found["llvm.alloca"]) == (4, 32)


@pytest.mark.parametrize(("type", "bits"), [("f16", 6), ("f32", 13), ("f64", 30)])
def test_a_fused_multiply_add_rounds_once(type, bits):
    vector, e = f"vector<2x{type}>", 2.0**-bits
    numbers = {"a": 1 + e, "b": 1 - e, "c": -1.0}
    body = f"%r = vector.fma %a, %b, %c : {vector}\nvector.print %r : {vector}"
    text = calling({k: (vector, f"dense<{n!r}>") for k, n in numbers.items()}, body)
    assert printed_everywhere(text, level="-O0") == f"( {-e * e:g}, {-e * e:g} )\n"
    assert "fmuladd" not in str(lowered(text))


@pytest.mark.parametrize("first", ["", "canonicalize,"])
def test_floats_are_summed_in_the_order_written(first):
    def contract(acc):
        return f"""vector.contract {{iterator_types = ["parallel", "reduction"], indexing_maps = [
          affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}}
          %a, %b, {acc} : vector<1x2xf32>, vector<2xf32> into vector<1xf32>"""

    body = f"""%zero = arith.constant dense<0.0> : vector<1xf32>
      %r = {contract("%c")}
      %p = {contract("%zero")}
      %s = arith.addf %p, %c : vector<1xf32>
      vector.print %r : vector<1xf32>
      vector.print %s : vector<1xf32>"""
    parameters = {
        "a": ("vector<1x2xf32>", "dense<[[-1.0e8, 1.0]]>"),
        "b": ("vector<2xf32>", "dense<1.0>"),
        "c": ("vector<1xf32>", "dense<1.0e8>"),
    }
    pipeline = f"{first}convert-vector-to-scf,convert-vector-to-llvm"
    assert printed_everywhere(calling(parameters, body), pipeline) == "( 1 )\n( 0 )\n"


def in_shader(lines, *numbers):
    text = f"""func.func @f(%m: memref<3xf32>) {{
      %x = affine.load %m[0] : memref<3xf32>
      {lines}
      affine.store %r, %m[0] : memref<3xf32>
      return
    }}"""
    memory = np.array([*numbers, 0, 0][:3], np.float32)
    irkit.run(irkit.apply(text, TO_VULKAN), "f", memory)
    return memory[0]


def test_a_shader_sums_from_the_accumulator():
    lines = """%v = affine.vector_load %m[1] : memref<3xf32>, vector<2xf32>
      %r = vector.reduction <add>, %v, %x : vector<2xf32> into f32"""
    assert in_shader(lines, 1e8, -1e8, 1) == 1


def test_a_shader_takes_the_exact_logarithm_of_a_power_of_two():
    powers = range(-30, 31, 3)
    assert [in_shader("%r = math.log2 %x : f32", 2.0**n) for n in powers] == list(powers)


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (-0.0, -1, -math.inf),
        (-math.inf, 0.5, math.inf),
        (-math.inf, 3, -math.inf),
        (-1, math.nan, math.nan),
        (-1, math.inf, 1),
        (-2, 0.5, math.nan),
        (-2, -3, -0.125),
    ],
)
def test_a_shader_raises_negative_numbers_as_c_does(x, y, expected):
    lines = "%y = affine.load %m[1] : memref<3xf32>\n%r = math.powf %x, %y : f32"
    np.testing.assert_equal(in_shader(lines, x, y), expected)
