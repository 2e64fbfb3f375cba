"""Small programs for the ops that are not elementwise. A `// =>` gives a line of output.

Each runs as written, and must print the same natively and at each stage of MLIR's lowering.
"""

import re

import pytest

import irkit
from interpret.test_semantics_native import TO_LLVM, mlir_opt, native_output

PRELUDE = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %minus = arith.constant -7 : index
  %nine = arith.constant 9 : i32
  %v = arith.constant dense<[1, -2, 3, 4]> : vector<4xi32>
  %w = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %on = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %grid = memref.get_global @grid : memref<3x4xi32>
"""
DECLARATIONS = """
memref.global @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
func.func private @printMemrefI32(memref<*xi32>)
func.func @swap(%a: i32, %b: index) -> (index, i32) { return %b, %a : index, i32 }
"""


def show(op, type, output):
    """An op with one result, which is printed."""
    return f"%r = {op}\nvector.print %r : {type} // => {output}"


PROGRAMS = {
    "calls": """
        %f = func.constant @swap : (i32, index) -> (index, i32)
        %r:2 = func.call_indirect %f(%nine, %c2) : (i32, index) -> (index, i32)
        vector.print %r#1 : i32 // => 9
    """,
    "blocks": """
        %r = scf.execute_region -> index {
          cf.br ^head(%c0, %c1, %c7 : index, index, index)
        ^head(%a: index, %b: index, %n: index):
          %k = arith.index_cast %n : index to i8
          cf.switch %k : i8, [default: ^step, 0: ^done(%a : index), 255: ^done(%b : index)]
        ^step:
          %sum = arith.addi %a, %b : index
          %less = arith.subi %n, %c1 : index
          cf.br ^head(%b, %sum, %less : index, index, index)
        ^done(%found: index):
          scf.yield %found : index
        }
        vector.print %r : index // => 13
    """,
    "loops": """
        %r:2 = scf.for %i = %minus to %c3 step %c7 iter_args(%a = %c1, %b = %c2) -> (index, index) {
          %sum = arith.addi %a, %c3 : index
          scf.yield %b, %sum : index, index
        }
        vector.print %r#1 : index // => 5
        %lo = arith.constant 120 : i8
        %hi = arith.constant 135 : i8
        %by = arith.constant 10 : i8
        scf.for unsigned %i = %lo to %hi step %by : i8 {
          vector.print %i : i8 // => 120 // => -126
        }
        %p = scf.parallel (%i, %j) = (%c1, %c0) to (%c3, %c7) step (%c1, %c3) init (%c1) -> index {
          %x = arith.muli %i, %j : index
          scf.reduce(%x : index) {
          ^bb0(%a: index, %b: index):
            %sum = arith.addi %a, %b : index
            scf.reduce.return %sum : index
          }
        }
        vector.print %p : index // => 28
        scf.forall (%i) in (2) {
          vector.print %i : index // => 0 // => 1
        }
    """,
    "affine": """
        %a = affine.apply affine_map<(d0)[s0] -> (d0 mod 4 + (d0 floordiv s0) * -10)>(%minus)[%c2]
        vector.print %a : index // => 41
        %m = affine.min affine_map<(d0) -> (d0 ceildiv 2, 5)>(%c7)
        vector.print %m : index // => 4
        %d:3 = affine.delinearize_index %c7 into (2, 3) : index, index, index
        vector.print %d#0 : index // => 1
        %l = affine.linearize_index [%d#2, %d#0, %c2] by (5, %c7) : index
        vector.print %l : index // => 44
        %s = affine.parallel (%i, %j) = (0, 1) to (3, 4) step (1, 2) reduce ("addi") -> i32 {
          %x = affine.load %grid[2 - %i, %j] : memref<3x4xi32>
          affine.yield %x : i32
        }
        vector.print %s : i32 // => 36
        %row = affine.vector_load %grid[1, 1] : memref<3x4xi32>, vector<2xi32>
        affine.vector_store %row, %grid[0, 0] : memref<3x4xi32>, vector<2xi32>
        %x = affine.load %grid[0, 1] : memref<3x4xi32>
        vector.print %x : i32 // => 6
    """,
    "views": """
        !column = memref<2xi32, strided<[4], offset: ?>>
        %column = memref.subview %grid[%c1, 2] [2, 1] [1, 1] : memref<3x4xi32> to !column
        %a = memref.load %column[%c1] : !column
        vector.print %a : i32 // => 10
        %flat = memref.collapse_shape %grid [[0, 1]] : memref<3x4xi32> into memref<12xi32>
        %tall = memref.expand_shape %flat [[0, 1]] output_shape [6, 2]
          : memref<12xi32> into memref<6x2xi32>
        !wide = memref<2x6xi32, strided<[1, 2]>>
        %wide = memref.transpose %tall (i, j) -> (j, i) : memref<6x2xi32> to !wide
        %copy = memref.alloc() : memref<2x6xi32>
        memref.copy %wide, %copy : !wide to memref<2x6xi32>
        %any = memref.cast %copy : memref<2x6xi32> to memref<*xi32>
        func.call @printMemrefI32(%any) : (memref<*xi32>) -> ()
        // => Unranked Memref rank = 2 offset = 0 sizes = [2, 6] strides = [6, 1] data =
        // => [[0,   2,   4,   6,   8,   10],
        // =>  [1,   3,   5,   7,   9,   11]]
        %n = memref.dim %any, %c1 : memref<*xi32>
        vector.print %n : index // => 6
        memref.dealloc %copy : memref<2x6xi32>
        %bytes = memref.alloc() {alignment = 64} : memref<16xi8>
        %words = memref.view %bytes[%c0][%c2] : memref<16xi8> to memref<?xi32>
        memref.store %nine, %words[%c1] : memref<?xi32>
        %c4 = arith.constant 4 : index
        %byte = memref.load %bytes[%c4] : memref<16xi8>
        vector.print %byte : i8 // => 9
    """,
    "atomics": """
        %old = memref.atomic_rmw addi %nine, %grid[%c1, %c1] : (i32, memref<3x4xi32>) -> i32
        vector.print %old : i32 // => 5
        %next = memref.generic_atomic_rmw %grid[%c1, %c1] : memref<3x4xi32> {
        ^bb0(%x: i32):
          %y = arith.muli %x, %x : i32
          memref.atomic_yield %y : i32
        }
        %new = memref.load %grid[%c1, %c1] : memref<3x4xi32>
        vector.print %new : i32 // => 196
    """,
    "stores": """
        vector.maskedstore %grid[%c0, %c0], %on, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
        vector.compressstore %grid[%c1, %c0], %on, %v : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
        vector.scatter %grid[%c2, %c0][%v], %on, %v
          : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
        vector.transfer_write %w, %grid[%c2, %c2] : vector<2x3xi32>, memref<3x4xi32>
        %all = vector.transfer_read %grid[%c0, %c0], %nine : memref<3x4xi32>, vector<3x4xi32>
        vector.print %all : vector<3x4xi32>
        // => ( ( 1, 1, 3, 3 ), ( 1, 3, 6, 7 ), ( 8, 1, 1, 2 ) )
    """,
    "loads": [
        show(
            "vector.load %grid[%c1, %c1] : memref<3x4xi32>, vector<2xi32>",
            "vector<2xi32>",
            "( 5, 6 )",
        ),
        *[
            show(
                f"vector.{name} %grid[%c1, %c0]{indices}, %on, %v : memref<3x4xi32>, {index_type}"
                "vector<4xi1>, vector<4xi32> into vector<4xi32>",
                "vector<4xi32>",
                output,
            )
            for name, indices, index_type, output in [
                ("maskedload", "", "", "( 4, -2, 6, 4 )"),
                ("expandload", "", "", "( 4, -2, 5, 4 )"),
                ("gather", "[%v]", "vector<4xi32>, ", "( 5, -2, 7, 4 )"),
            ]
        ],
        *[
            show(
                f"vector.transfer_read %grid[%c1, %c2], %nine {rest} "
                ": memref<3x4xi32>, vector<2x4xi32>",
                "vector<2x4xi32>",
                output,
            )
            for rest, output in [
                ("", "( ( 6, 7, 9, 9 ), ( 10, 11, 9, 9 ) )"),
                (
                    "{permutation_map = affine_map<(i, j) -> (j, i)>}",
                    "( ( 6, 10, 9, 9 ), ( 7, 11, 9, 9 ) )",
                ),
                (
                    ", %on {permutation_map = affine_map<(i, j) -> (0, j)>, "
                    "in_bounds = [true, false]}",
                    "( ( 6, 9, 9, 9 ), ( 6, 9, 9, 9 ) )",
                ),
            ]
        ],
    ],
    "lanes": [
        show("vector.extract %w[1, %c2] : i32 from vector<2x3xi32>", "i32", "6"),
        show(
            "vector.insert %nine, %w[1, 0] : i32 into vector<2x3xi32>",
            "vector<2x3xi32>",
            "( ( 1, 2, 3 ), ( 9, 5, 6 ) )",
        ),
        show(
            "vector.broadcast %v : vector<4xi32> to vector<2x4xi32>",
            "vector<2x4xi32>",
            "( ( 1, -2, 3, 4 ), ( 1, -2, 3, 4 ) )",
        ),
        show(
            "vector.transpose %w, [1, 0] : vector<2x3xi32> to vector<3x2xi32>",
            "vector<3x2xi32>",
            "( ( 1, 4 ), ( 2, 5 ), ( 3, 6 ) )",
        ),
        show(
            "vector.shuffle %w, %w [3, 0] : vector<2x3xi32>, vector<2x3xi32>",
            "vector<2x3xi32>",
            "( ( 4, 5, 6 ), ( 1, 2, 3 ) )",
        ),
        show(
            "vector.extract_strided_slice %w {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]}"
            " : vector<2x3xi32> to vector<2x2xi32>",
            "vector<2x2xi32>",
            "( ( 2, 3 ), ( 5, 6 ) )",
        ),
        show(
            "vector.bitcast %v : vector<4xi32> to vector<8xi16>",
            "vector<8xi16>",
            "( 1, 0, -2, -1, 3, 0, 4, 0 )",
        ),
        show("vector.bitcast %on : vector<4xi1> to vector<1xi4>", "vector<1xi4>", "( 5 )"),
        show(
            "vector.interleave %v, %v : vector<4xi32> -> vector<8xi32>",
            "vector<8xi32>",
            "( 1, 1, -2, -2, 3, 3, 4, 4 )",
        ),
        show(
            "vector.create_mask %c1, %c2 : vector<2x3xi1>",
            "vector<2x3xi1>",
            "( ( 1, 1, 0 ), ( 0, 0, 0 ) )",
        ),
        show("vector.step : vector<3xindex>", "vector<3xindex>", "( 0, 1, 2 )"),
    ],
    "reductions": [
        *[
            show(f"vector.reduction <{kind}>, %v, %nine : vector<4xi32> into i32", "i32", output)
            for kind, output in {"add": 15, "mul": -216, "maxui": -2, "minui": 1, "and": 0}.items()
        ],
        show(
            "vector.mask %on { vector.reduction <minsi>, %v : vector<4xi32> into i32 }"
            " : vector<4xi1> -> i32",
            "i32",
            "1",
        ),
        show(
            "vector.outerproduct %v, %nine, %v {kind = #vector.kind<maxsi>} : vector<4xi32>, i32",
            "vector<4xi32>",
            "( 9, -2, 27, 36 )",
        ),
        "%acc = arith.constant dense<100> : vector<2x2xi32>\n"
        + show(
            "vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, "
            "affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], "
            'iterator_types = ["parallel", "parallel", "reduction"]} %w, %w, %acc '
            ": vector<2x3xi32>, vector<2x3xi32> into vector<2x2xi32>",
            "vector<2x2xi32>",
            "( ( 114, 132 ), ( 132, 177 ) )",
        ),
    ],
    "llvm": """
        !record = !llvm.struct<(i8, array<2 x i32>, ptr)>
        %one = llvm.mlir.constant(1 : index) : i64
        %p = llvm.alloca %one x !record : (i64) -> !llvm.ptr
        %zero = llvm.mlir.zero : !record
        %full = llvm.insertvalue %nine, %zero[1, 1] : !record
        llvm.store %full, %p : !record, !llvm.ptr
        %q = llvm.getelementptr %p[0, 1, %one] : (!llvm.ptr, i64) -> !llvm.ptr, !record
        %x = llvm.load %q : !llvm.ptr -> i32
        vector.print %x : i32 // => 9
        %a = llvm.ptrtoint %p : !llvm.ptr to i64
        %b = llvm.ptrtoint %q : !llvm.ptr to i64
        %gap = llvm.sub %b, %a : i64
        vector.print %gap : i64 // => 8
        %big = llvm.mlir.constant(2147483647 : i32) : i32
        %sum = "llvm.intr.sadd.with.overflow"(%big, %nine) : (i32, i32) -> !llvm.struct<(i32, i1)>
        %over = llvm.extractvalue %sum[1] : !llvm.struct<(i32, i1)>
        vector.print %over : i1 // => 1
    """,
}
NOT_LOWERED = {
    "multi_reduction": "%acc = arith.constant dense<10> : vector<3xi32>\n"
    + show(
        "vector.multi_reduction <add>, %w, %acc [0] : vector<2x3xi32> to vector<3xi32>",
        "vector<3xi32>",
        "( 15, 17, 19 )",
    ),
    "scan": """
        %start = arith.constant dense<10> : vector<2xi32>
        %r:2 = vector.scan <add>, %w, %start {inclusive = false, reduction_dim = 1}
          : vector<2x3xi32>, vector<2xi32>
        vector.print %r#0 : vector<2x3xi32> // => ( ( 10, 11, 13 ), ( 10, 14, 19 ) )
    """,
    "matrices": """
        %m = llvm.intr.matrix.multiply %v, %v
          {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
          : (vector<4xi32>, vector<4xi32>) -> vector<4xi32>
        vector.print %m : vector<4xi32> // => ( -5, -10, 15, 10 )
    """,
    "realloc": """
        %a = memref.alloc() : memref<2xi32>
        memref.store %nine, %a[%c1] : memref<2xi32>
        %b = memref.realloc %a(%c7) : memref<2xi32> to memref<?xi32>
        %x = memref.load %b[%c1] : memref<?xi32>
        vector.print %x : i32 // => 9
    """,
}
STAGES = [
    TO_LLVM[:4],
    [*TO_LLVM[:5], "--finalize-memref-to-llvm"],
    [*TO_LLVM[:5], "--convert-vector-to-llvm", "--convert-func-to-llvm"],
    TO_LLVM,
]


def module(body):
    if isinstance(body, list):
        body = "\n".join(f"scf.execute_region {{\n{part}\nscf.yield\n}}" for part in body)
    aliases = re.findall(r"^ *!\w+ = .*\n", body, re.M)
    for alias in aliases:
        body = body.replace(alias, "")
    return f"{''.join(aliases)}{DECLARATIONS}func.func @main() {{{PRELUDE}{body}\nreturn\n}}"


def expected(text):
    return [line.rstrip() for line in re.findall(r"// => (.*?)(?=//|$)", text, re.M)]


def lines(output):
    return [line.rstrip() for line in re.sub(r"base@ = \w+ ", "", output).splitlines()]


@pytest.mark.parametrize("name", PROGRAMS | NOT_LOWERED)
def test_output(name):
    text = module((PROGRAMS | NOT_LOWERED)[name])
    assert lines(irkit.run(text).output) == expected(text)


@pytest.mark.parametrize("name", PROGRAMS)
def test_lowered_by_mlir(name):
    text = module(PROGRAMS[name])
    for flags in STAGES:
        lowered = mlir_opt(text, *flags)
        assert lines(irkit.run(lowered).output) == expected(text), flags
    assert lines(native_output(lowered)) == expected(text)
