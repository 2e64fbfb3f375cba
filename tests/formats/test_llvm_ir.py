"""Translation to LLVM IR, held against `mlir-translate` and run with `lli`."""

import math
import re
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from define.test_declared_ops import SHIPPED
from irkit.cli import translate
from irkit.formats.llvm_ir import to_llvm_ir
from irkit.ir import registry
from irkit.reference import summary_and_example
from support import run_tool


def translated(text):
    return to_llvm_ir(irkit.parse(text))


def output_of(name, text, *flags):
    done = run_tool(name, text, *flags)
    assert done.returncode == 0, f"{done.stderr}\n{text}"
    return done.stdout


def normalized(llvm_ir):
    """As LLVM prints it, without names, metadata numbers or the order of declarations."""
    text = output_of("opt-22", llvm_ir, "-S", "-passes=strip")
    groups = dict(re.findall(r"(?m)^attributes (#\d+) = (.*)", text))
    text = re.sub(r"!\d+| +; preds.*", "", re.sub(r"#\d+", lambda m: groups[m[0]], text))
    skipped = (";", "!", " =", "source_filename", "attributes")
    lines = [line for line in text.split("\n") if line and not line.startswith(skipped)]
    unordered = ("declare", "%", "$", "@")
    return sorted(lines, key=lambda line: line if line.startswith(unordered) else "")


def assert_as_mlir(text):
    expected = output_of("mlir-translate-22", text, "--mlir-to-llvmir")
    assert normalized(translated(text)) == normalized(expected)


CONTEXT = """
llvm.func @f{}(%a: i32, %b: i32, %c: i1, %x: f32, %y: f32, %v: vector<4xf32>, %w: vector<4xf32>,
    %mask: vector<4xi1>, %p: !llvm.ptr, ...) {{
  {}
  llvm.return
}}
"""
# Examples that belong at the top of a module, that LLVM's verifier refuses, that irkit drops, or
# that MLIR folds or gives a default alignment.
APART = re.compile(
    r"llvm\.(func|comdat.*|mlir\.(global.*|alias|ifunc|addressof)|dso.*|block.*|landingpad"
    r"|linker_options|module_flags|extractvalue|intr\.(coro\.id|lifetime.*|ptrmask|threadlocal.*"
    r"|.*fptrunc|vp\.(fpext|fpto.i|inttoptr|.itofp|trunc)|dbg.*|.*noalias.*|matrix\.column.*))"
)


def test_the_example_of_each_op():
    classes = [registry.ops[n] for n in SHIPPED if n.startswith("llvm.") and not APART.fullmatch(n)]
    examples = [summary_and_example(cls)[1] for cls in classes if not cls.is_terminator]
    assert len(examples) > 200
    assert_as_mlir("".join(CONTEXT.format(*numbered) for numbered in enumerate(examples)))


INSTRUCTIONS = r"""
llvm.mlir.global thread_local @mine(0 : i32) : i32
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @llvm.sqrt.f32(f32) -> f32
llvm.func fastcc @narrow(i8 {llvm.signext}) -> (i16 {llvm.zeroext})
llvm.func @flags(%a: i32, %x: f32, %c: i1, %p: !llvm.ptr, %q: !llvm.ptr<3>, %n: i8, %i: i64,
    %s: vector<[4]xf32>, %v: vector<4xf32>, %mask: vector<4xi1>) {
  %0 = llvm.mul %a, %a overflow<nsw, nuw> : i32
  %1 = llvm.or disjoint %a, %0 : i32
  %2 = llvm.zext nneg %1 : i32 to i64
  %3 = llvm.trunc %2 overflow<nuw> : i64 to i8
  %4 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<nnan, arcp>} : f32
  %5 = llvm.fcmp "_true" %x, %4 {fastmathFlags = #llvm.fastmath<fast>} : f32
  %6 = llvm.select %c, %x, %4 {fastmathFlags = #llvm.fastmath<nsz>} : i1, f32
  %7 = llvm.intr.sqrt(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %8 = llvm.getelementptr inbounds|nuw %q[%a, 2] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>,
      !llvm.array<4 x f64>
  %9 = llvm.alloca %a x i8 {alignment = 16} : (i32) -> !llvm.ptr
  %10 = llvm.bitcast %9 : !llvm.ptr to !llvm.ptr
  llvm.intr.lifetime.start %10 : !llvm.ptr
  %11 = llvm.load volatile %p atomic syncscope("agent") acquire {alignment = 4} : !llvm.ptr -> i32
  llvm.store %a, %p {nontemporal} : i32, !llvm.ptr
  %12 = llvm.atomicrmw volatile _xor %p, %a seq_cst {alignment = 8} : !llvm.ptr, i32
  %13 = llvm.cmpxchg weak %p, %a, %0 release acquire : !llvm.ptr, i32
  %14 = llvm.shufflevector %s, %s [0, 0] : vector<[4]xf32>
  %15 = llvm.shufflevector %v, %v [7, -1, 0] : vector<4xf32>
  %16 = llvm.call @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  %17 = llvm.call fastcc tail @narrow(%n) {no_unwind}
      : (i8 {llvm.signext}) -> (i16 {llvm.zeroext})
  llvm.call %p() ["tag"(%a : i32)] : !llvm.ptr, () -> ()
  %18 = llvm.inline_asm has_side_effects asm_dialect = intel operand_attrs = [{elementtype = i32}]
      "mov $0, $1\0A", "=r,*m" %p : (!llvm.ptr) -> i32
  %19 = llvm.mlir.addressof @mine : !llvm.ptr
  %20 = "llvm.intr.threadlocal.address"(%19) : (!llvm.ptr) -> !llvm.ptr
  %21 = llvm.intr.ptrmask %p, %i : (!llvm.ptr, i64) -> !llvm.ptr
  %22 = llvm.intr.masked.load %q, %mask {alignment = 8 : i32}
      : (!llvm.ptr<3>, vector<4xi1>) -> vector<4xf32>
  "llvm.intr.memmove"(%p, %q, %i) <{isVolatile = true, arg_attrs = [{llvm.align = 4}, {}, {}]}>
      : (!llvm.ptr, !llvm.ptr<3>, i64) -> ()
  %23 = llvm.intr.fabs(%s) : (vector<[4]xf32>) -> vector<[4]xf32>
  %true = llvm.mlir.constant(true) : i1
  llvm.intr.assume %true ["align"(%p, %i : !llvm.ptr, i64)] : i1
  %id = llvm.mlir.constant(1) : i64
  %size = llvm.mlir.constant(0 : i32) : i32
  llvm.call_intrinsic "llvm.experimental.stackmap"(%id, %size, %p) : (i64, i32, !llvm.ptr) -> ()
  llvm.return
}
"""

CONTROL_FLOW = """
llvm.mlir.global external constant @type_info() : !llvm.ptr
llvm.func @personality(...) -> i32
llvm.func @may_throw(i32) -> i32
llvm.func @catches(%a: i32) -> i32 attributes {personality = @personality} {
  %type = llvm.mlir.addressof @type_info : !llvm.ptr
  %0 = llvm.invoke @may_throw(%a) to ^done unwind ^pad : (i32) -> i32
^done:
  llvm.return %0 : i32
^pad:
  %1 = llvm.landingpad cleanup (catch %type : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %1 : !llvm.struct<(ptr, i32)>
}
llvm.func @jumps(%a: i8) -> i8 {
  %0 = llvm.blockaddress <function = @jumps, tag = <id = 3>> : !llvm.ptr
  llvm.indirectbr %0 : !llvm.ptr, [^tagged(%a : i8)]
^tagged(%1: i8):
  llvm.blocktag <id = 3>
  llvm.switch %1 : i8, ^done [-1: ^done, 4: ^done]
^done:
  llvm.return %1 : i8
}
"""

CONSTANTS = r"""
llvm.mlir.global @bit(true) : i32
llvm.mlir.global @unsigned(200 : ui8) : i32
llvm.mlir.global @cut(257 : index) : i8
llvm.mlir.global @wide(-170141183460469231731687303715884105728 : i128) : i128
llvm.mlir.global @half(1.5 : f16) : f16
llvm.mlir.global @brain(-2.0 : bf16) : bf16
llvm.mlir.global @tiny(1.0 : f8E4M3FN) : i8
llvm.mlir.global @signalling(0xFF800001 : f32) : f32
llvm.mlir.global @extended(0.1 : f80) : f80
llvm.mlir.global @quad(0.1 : f128) : f128
llvm.mlir.global @text("a\"\\\00\FF\C3\A9")
llvm.mlir.global @grid(dense<[[1, 2], [0, 0], [5, 5]]> : tensor<3x2xi16>)
    : !llvm.array<3 x array<2 x i16>>
llvm.mlir.global @rows(dense<[[1.0, 2.0], [3.0, 3.0]]> : vector<2x2xf32>)
    : !llvm.array<2 x vector<2xf32>>
llvm.mlir.global @same(dense<-0.0> : tensor<2x3xf64>) : !llvm.array<2 x array<3 x f64>>
llvm.mlir.global @bits(dense<[true, false]> : vector<2xi1>) : vector<2xi1>
llvm.mlir.global @complex(dense<[(1.0, 2.0), (3.0, 3.0)]> : tensor<2xcomplex<f32>>)
    : !llvm.array<2 x struct<(f32, f32)>>
llvm.mlir.global @sparse(sparse<[[0, 1], [1, 0]], [7, 8]> : tensor<2x2xi32>)
    : !llvm.array<2 x array<2 x i32>>
llvm.mlir.global @blob(dense_resource<blob> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.func @records() -> !llvm.array<3 x struct<"my \"pair\"", packed (i32, f32)>> {
  %0 = llvm.mlir.constant([[1 : i32, 2.0 : f32], #llvm.zero, #llvm.undef])
      : !llvm.array<3 x struct<"my \"pair\"", packed (i32, f32)>>
  llvm.return %0 : !llvm.array<3 x struct<"my \"pair\"", packed (i32, f32)>>
}
llvm.func @scalable() -> vector<[4]xi32> {
  %0 = llvm.mlir.constant(dense<3> : vector<[4]xi32>) : vector<[4]xi32>
  llvm.return %0 : vector<[4]xi32>
}
{-# dialect_resources: {builtin: {blob: "0x0400000001000000FFFFFFFF"}} #-}
"""

INITIALIZERS = """
llvm.mlir.global @table(dense<[1, 2, 3, 4]> : tensor<4xi32>) : !llvm.array<4 x i32>
llvm.mlir.global @linked() : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)> {
  %base = llvm.mlir.addressof @table : !llvm.ptr
  %third = llvm.getelementptr inbounds %base[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %from = llvm.ptrtoint %base : !llvm.ptr to i64
  %to = llvm.ptrtoint %third : !llvm.ptr to i64
  %distance = llvm.sub %to, %from : i64
  %short = llvm.trunc %distance : i64 to i32
  %six = llvm.mlir.constant(6 : i32) : i32
  %square = llvm.mul %six, %six : i32
  %real = llvm.sitofp %square : i32 to f64
  %row = llvm.mlir.zero : !llvm.array<2 x i32>
  %shared = llvm.insertvalue %short, %row[0] : !llvm.array<2 x i32>
  %other = llvm.insertvalue %square, %shared[1] : !llvm.array<2 x i32>
  %0 = llvm.mlir.poison : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
  %1 = llvm.insertvalue %third, %0[0] : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
  %2 = llvm.insertvalue %shared, %1[1] : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
  %3 = llvm.insertvalue %other, %2[2] : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
  %4 = llvm.insertvalue %six, %3[2, 0] : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
  %5 = llvm.insertvalue %real, %4[3] : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
  llvm.return %5 : !llvm.struct<(ptr, array<2 x i32>, array<2 x i32>, f64)>
}
llvm.mlir.global @lanes() : vector<2xi32> {
  %0 = llvm.mlir.constant(dense<[3, 4]> : vector<2xi32>) : vector<2xi32>
  %one = llvm.mlir.constant(1 : i32) : i32
  %1 = llvm.insertelement %one, %0[%one : i32] : vector<2xi32>
  %2 = llvm.shufflevector %0, %1 [3, 1] : vector<2xi32>
  %3 = llvm.shl %0, %2 : vector<2xi32>
  llvm.return %3 : vector<2xi32>
}
llvm.mlir.alias weak hidden @second : i32 {
  %0 = llvm.mlir.addressof @table : !llvm.ptr
  %1 = llvm.getelementptr %0[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return %1 : !llvm.ptr
}
"""

LINKING = r"""
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu", llvm.module_asm = ["nop"],
    llvm.data_layout = "e-m:e-i64:64"} {
  llvm.comdat @groups { llvm.comdat_selector @"odd \"one\"" largest }
  llvm.mlir.global weak_odr protected local_unnamed_addr constant @"7 \\ \FF"(1 : i32)
      comdat(@groups::@"odd \"one\"")
      {addr_space = 2 : i32, alignment = 32, section = ".mine", dso_local} : i32
  llvm.mlir.global extern_weak @maybe() : i8
  llvm.mlir.global @"42"() {externally_initialized, target_specific_attrs = [["a", "b"]]} : i8
  llvm.func spir_kernelcc @kernel(!llvm.ptr {llvm.byval = i64, llvm.align = 8},
      !llvm.ptr {llvm.nocapture, llvm.dereferenceable = 4, other.note},
      i32 {llvm.range = #llvm.constant_range<i32, -1, 5>})
      attributes {reqd_work_group_size = array<i32: 1, 2, 3>}
  llvm.func weak @start() vscale_range(1, 4) attributes {
      no_inline, optimize_none, arm_streaming, arm_in_za, no_nans_fp_math = true, alignment = 16,
      target_cpu = "znver2", target_features = #llvm.target_features<["+avx", "-sse4a"]>,
      frame_pointer = #llvm.framePointerKind<all>, garbageCollector = "shadow-stack",
      section = ".init", passthrough = ["cold", "mine", ["key", "value"], ["alignstack", "8"]]} {
    llvm.return
  }
  llvm.func @allocate(i64) -> !llvm.ptr attributes {
      passthrough = [["allocsize", "4294967295"], ["allockind", "9"], ["memory", "114"]]}
  llvm.func @choose() -> !llvm.ptr {
    %0 = llvm.dso_local_equivalent @start : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.mlir.ifunc external @best : !llvm.func<void ()>, !llvm.ptr @choose
  llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [#llvm.zero]
  llvm.mlir.global_ctors ctors = [@start], priorities = [2 : i32], data = [#llvm.zero]
}
"""


@pytest.mark.parametrize("name", ["INSTRUCTIONS", "CONTROL_FLOW", "CONSTANTS", "LINKING"])
def test_says_what_mlir_translate_says(name):
    assert_as_mlir(globals()[name])


def printed_by(llvm_ir, computations):
    """Runs instructions that each give an i32, and returns the numbers."""
    lines = [
        f"%r{i} = {text}\ncall i32 (ptr, ...) @printf(ptr @format, i32 %r{i})"
        for i, text in enumerate(computations)
    ]
    harness = '@format = constant [4 x i8] c"%d \\00"\ndeclare i32 @printf(ptr, ...)\n'
    harness += "define i32 @main() {\n" + "\n".join(lines) + "\nret i32 0\n}"
    return [int(word) for word in output_of("lli-22", llvm_ir + harness).split()]


def test_initializers_are_worked_out():
    text = translated(INITIALIZERS)
    words = [("linked", 2), ("linked", 3), ("linked", 4), ("linked", 5), ("lanes", 0), ("lanes", 1)]
    loads = [f"load i32, ptr getelementptr (i32, ptr @{name}, i32 {i})" for name, i in words]
    assert printed_by(text, [*loads, "load i32, ptr @second"]) == [8, 0, 6, 36, 6, 64, 2]
    assert "double 36.0 }" in text


def test_a_constructor_keeps_its_key():
    text = translated(LINKING.replace("data = [#llvm.zero]", "data = [@maybe]"))
    assert "{ i32 2, ptr @start, ptr @maybe }" in text  # MLIR writes null


def test_every_calling_convention():
    cases = registry.attributes["#llvm.cconv"].cases
    usable = [case for case in cases if case != "x86_intrcc"]
    assert_as_mlir("\n".join(f"llvm.func {case} @{case}()" for case in usable))


def test_settings_of_the_module():
    text = translated("""
    module attributes {llvm.ident = "me", dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big",
        #dlti.dl_entry<i64, dense<[32, 64]> : vector<2xi64>>, index = 32,
        !llvm.ptr<1> = dense<32> : vector<3xi64>, "dlti.stack_alignment" = 128 : i64>} {
      llvm.linker_options ["-l", "m"]
      llvm.module_flags [#llvm.mlir.module_flag<max, "level", 2 : i32>]
    }""")
    printed = output_of("opt-22", text, "-S")
    assert 'target datalayout = "E-i64:32:64-p1:32:32:32-S128"' in printed
    for node in '!{!"me"}', '!{!"-l", !"m"}', '!{i32 7, !"level", i32 2}':
        assert node in printed


@settings(max_examples=5, derandomize=True, deadline=None)
@given(st.lists(st.floats(), min_size=40), st.lists(st.floats(width=32), min_size=40))
def test_floats_keep_their_bits(doubles, singles):
    edges = [math.inf, -0.0, 1e-45, 1e22, 5e-324]
    numbers = [("f64", struct.pack(">d", value)) for value in doubles + edges]
    numbers += [("f32", struct.pack(">f", value)) for value in singles + edges]
    line = "llvm.mlir.global @g{0}(0x{2} : {1}) : {1}\n"
    assert_as_mlir("".join(line.format(i, t, raw.hex()) for i, (t, raw) in enumerate(numbers)))


def test_two_edges_to_one_block_keep_their_values():
    text = translated("""
    llvm.func @pick(%c: i1, %n: i32) -> i32 {
      %1 = llvm.mlir.constant(1 : i32) : i32
      %2 = llvm.mlir.constant(2 : i32) : i32
      %4 = llvm.mlir.constant(4 : i32) : i32
      llvm.cond_br %c, ^choose(%1, %2 : i32, i32), ^choose(%2, %1 : i32, i32)
    ^done(%r: i32):
      %sum = llvm.add %r, %later : i32
      llvm.return %sum : i32
    ^choose(%x: i32, %y: i32):
      %later = llvm.mul %x, %4 : i32
      llvm.switch %n : i32, ^done(%x : i32) [0: ^done(%y : i32), 1: ^done(%4 : i32)]
    ^unreached(%z: i32):
      llvm.br ^done(%z : i32)
    }""")
    calls = [f"call i32 @pick(i1 {c}, i32 {n})" for c in ("true", "false") for n in range(3)]
    assert printed_by(text, calls) == [6, 8, 5, 9, 12, 10]


def test_a_lowered_loop_runs(tmp_path):
    source = """
    func.func @main() -> i32 {
      %zero = arith.constant 0 : i32
      %sum = affine.for %i = 0 to 10 iter_args(%partial = %zero) -> i32 {
        %term = arith.index_cast %i : index to i32
        %next = arith.addi %partial, %term : i32
        affine.yield %next : i32
      }
      return %sum : i32
    }"""
    pipeline = "lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts"
    irkit.save(irkit.apply(source, pipeline), str(tmp_path / "sum.ll"))
    assert run_tool("lli-22", "", str(tmp_path / "sum.ll")).returncode == 45


def test_a_filter_is_worked_out_to_a_constant():
    filtering = """
      %empty = llvm.mlir.undef : !llvm.array<1 x ptr>
      %allowed = llvm.insertvalue %type, %empty[0] : !llvm.array<1 x ptr>
      %0 ="""
    text = CONTROL_FLOW.replace("%0 =", filtering, 1)
    text = text.replace("catch %type : !llvm.ptr", "filter %allowed : !llvm.array<1 x ptr>")
    assert "filter [1 x ptr] [ptr @type_info]" in output_of("opt-22", translated(text), "-S")


def test_huge_splats_stay_small():
    text = translated("""
    llvm.mlir.global @zeros(dense<0> : tensor<99999x99999xi32>)
        : !llvm.array<99999 x array<99999 x i32>>
    llvm.mlir.global @ones(dense<1> : vector<1000000000xi8>) : vector<1000000000xi8>
    """)
    assert text.split("\n")[:2] == [
        "@zeros = global [99999 x [99999 x i32]] zeroinitializer",
        "@ones = global <1000000000 x i8> splat (i8 1)",
    ]


def test_an_expression_cannot_double_without_end():
    lines = [f"%v{i + 1} = llvm.add %v{i}, %v{i} : i64" for i in range(80)]
    start = "%p = llvm.mlir.addressof @g : !llvm.ptr %v0 = llvm.ptrtoint %p : !llvm.ptr to i64"
    with pytest.raises(irkit.Error, match="too long to write out"):
        translated(
            f"llvm.mlir.global @g() : i64 {{ {start} {' '.join(lines)} llvm.return %v80 : i64 }}"
        )


def in_function(line):
    return f"llvm.func @f(%a: i32, %p: !llvm.ptr) {{\n{line}\nllvm.return }}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nfunc.func private @f()", "for op: func.func"),
        ("\nmodule {}\nmodule {}", "failed for operation: builtin.module"),
        (in_function("%0 = arith.constant 1 : i32"), "for op: arith.constant"),
        (in_function('"llvm.unheard_of"() : () -> ()'), "llvm.unheard_of"),
        (in_function("%0 = llvm.mlir.zero : !llvm.struct<(index)>"), "the type 'index'"),
        (in_function("llvm.store %a, %p {alignment = 3} : i32, !llvm.ptr"), "an alignment of 3"),
        ("\nllvm.func @f(i32 {llvm.novel})", "the parameter attribute 'llvm.novel'"),
        ("\nllvm.func @f() attributes {nvvm.kernel}", "the attribute 'nvvm.kernel'"),
        ('\nllvm.func @f() attributes {passthrough = [["cold", "1"]]}', "the LLVM attribute"),
        ('\nllvm.func @"a\\00"()', "a name with a null byte"),
        ("\nllvm.mlir.global @g(@missing) : !llvm.ptr", "which the module does not declare"),
        ("\nllvm.mlir.global @g(1.0 : f32) : f64", "as a constant of type 'f64'"),
        ("\nllvm.mlir.global @g(dense<1> : tensor<3xi8>) : !llvm.array<2 x i8>", "cannot use"),
        ("\nllvm.mlir.global @g(dense_resource<no> : tensor<1xi8>) : !llvm.array<1 x i8>", "data"),
        ('\nllvm.mlir.global @g() : !llvm.struct<"s", (struct<"s">)>', "contains itself"),
        (
            "\nllvm.mlir.global @g(dense<1> : tensor<999999999xi8>) : !llvm.array<999999999 x i8>",
            "too large to write out",
        ),
        (
            "llvm.mlir.global @g() : i64 { %p = llvm.mlir.addressof @g : !llvm.ptr "
            "%a = llvm.ptrtoint %p : !llvm.ptr to i64\n"
            "%b = llvm.mul %a, %a : i64 llvm.return %b : i64 }",
            "'llvm.mul' op cannot be translated to LLVM IR in a constant",
        ),
    ],
)
def test_what_has_no_translation_is_an_error_at_its_op(text, message):
    with pytest.raises(irkit.Error) as caught:
        translated(text)
    (diagnostic,) = caught.value.diagnostics
    assert (diagnostic.line, message in diagnostic.message) == (2, True), diagnostic


def test_the_command(tmp_path, capsys):
    source, output = tmp_path / "in.mlir", tmp_path / "out.ll"
    source.write_text(
        "llvm.func @a()\n// -----\n"
        '// expected-error@+1 {{for op: my.op}}\n"my.op"() : () -> ()\n// -----\nllvm.func @b()\n'
    )
    flags = [str(source), "-o", str(output), "--split-input-file", "--allow-unregistered-dialect"]
    assert translate.main(flags) == 1
    assert "expected one translation, out of: --mlir-to-llvmir" in capsys.readouterr().err
    assert translate.main([*flags, "--mlir-to-llvmir", "--cse"]) == 1
    assert "unknown flag '--cse'" in capsys.readouterr().err
    assert translate.main([*flags, "--mlir-to-llvmir"]) == 1
    assert "in.mlir:4:1: error: cannot be converted" in capsys.readouterr().err
    assert not output.exists()
    assert translate.main([*flags, "-mlir-to-llvmir", "-verify-diagnostics"]) == 0
    assert output.read_text() == "declare void @a()\ndeclare void @b()\n"
