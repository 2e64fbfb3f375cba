"""SPIR-V binaries, against Khronos's compiler, assembler and validator, and `mlir-translate`."""

import contextlib
import inspect
import re
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.cli import translate
from irkit.dialects import spirv
from irkit.formats.spirv import BinaryError, deserialize, serialize
from irkit.formats.spirv.opcodes import Opcode, op_classes
from khronos import assembled, compiled, listing, pipe, validate
from support import TESTS

SHADERS = sorted((TESTS / "shaders").glob("*.comp"))


def words_of(data):
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def packed(words, order="<"):
    return struct.pack(f"{order}{len(words)}I", *words)


def module(body, capabilities="Shader, Linkage"):
    requires = f"#spirv.vce<v1.3, [{capabilities}], []>"
    return irkit.parse(f"spirv.module Logical GLSL450 requires {requires} {{\n{body}\n}}")


@pytest.mark.parametrize("is_optimized", [False, True], ids=["plain", "optimized"])
@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.stem)
def test_shader_survives(path, is_optimized, tmp_path):
    data = compiled(path)
    if is_optimized:
        data = pipe("spirv-opt", data, "-O", "-", "-o", "-")
    (tmp_path / "in.spv").write_bytes(data)
    text = str(irkit.load(tmp_path / "in.spv"))
    parsed = irkit.parse(text)
    assert str(parsed) == text
    irkit.save(parsed, tmp_path / "out.spv")
    validate(written := (tmp_path / "out.spv").read_bytes())

    def effects(data):
        return sorted(
            re.findall(r"Op(?:Store|Atomic\w+|\w+Barrier|\w+Merge|Return\w*)", listing(data))
        )

    assert set(effects(data)) <= set(effects(written))
    assert effects(written) == effects(serialize(deserialize(written).module).data)


def test_either_byte_order():
    data = compiled(SHADERS[0])
    assert str(deserialize(packed(words_of(data), ">")).module) == str(deserialize(data).module)


def test_spans_lead_to_the_instruction():
    read = deserialize(compiled(SHADERS[1]))
    for binary in read, serialize(read.module):
        words, seen = words_of(binary.data), set()
        for op in binary.module.walk():
            if isinstance(op, spirv.IMul | spirv.Store | spirv.Switch):
                [span] = binary.spans[op]
                assert words[span.start] == len(span) << 16 | op.opcode
                seen.add(type(op))
            elif isinstance(op, spirv.Loop):
                assert words[binary.spans[op][0].start] & 0xFFFF == Opcode.LoopMerge
        assert len(seen) == 3


MIXED = """
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%type = OpTypeFunction %int %int %uint
%f = OpFunction %int None %type
%a = OpFunctionParameter %int
%b = OpFunctionParameter %uint
%entry = OpLabel
%same = OpIMul %int %a %a
%mixed = OpIAdd %int %same %b
OpReturnValue %mixed
OpFunctionEnd"""


def test_mixed_signedness_is_cast():
    function = deserialize(assembled(MIXED)).module.walk()[1]
    found = [(op.name, *[str(result.type) for result in op.results]) for op in function.children()]
    assert found == [
        ("spirv.IMul", "si32"),
        ("spirv.Bitcast", "i32"),
        ("spirv.IAdd", "i32"),
        ("spirv.Bitcast", "si32"),
        ("spirv.ReturnValue",),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"ML\xefR" + data, "word 0: not a SPIR-V binary"),
        (lambda data: data[:12], "word 3: the binary ends inside its header"),
        (lambda data: data[:-8], r"word 48, opcode 254 \(OpReturnValue\): .* after 1 of .* 2 words"),
        (lambda data: data[:-4], r"word 25, opcode 54 \(OpFunction\): .* ends inside this function"),
        (lambda data: data + b"\0", "word 51: the binary ends inside a word"),
        (lambda data: data + bytes(4), r"word 51, opcode 0 \(OpNop\): .* cannot have 0 words"),
        (lambda data: data.replace(b"\x84\0\5\0", b"\xcf\0\5\0"), r"word 38, opcode 207 \(OpDPdx\): has too many operands"),
        (lambda data: data.replace(b"\x84\0\5\0", b"\x0f\x27\5\0"), "word 38, opcode 9999: the instruction is not in irkit's grammar"),
    ],
)  # fmt: skip
def test_errors_say_where(change, message):
    with pytest.raises(BinaryError, match=f"^a.spv: error: {message}"):
        deserialize(change(assembled(MIXED)), "a.spv")


def test_types_cannot_explode():
    doubled = "".join(f"%t{i + 1} = OpTypeStruct %t{i} %t{i}\n" for i in range(60))
    with pytest.raises(BinaryError, match="too large"):
        deserialize(assembled("%t0 = OpTypeFloat 32\n" + doubled))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(SHADERS[:4]), st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 260)), min_size=1, max_size=3))  # fmt: skip
def test_damage_gives_an_error_or_a_valid_module(path, changes):
    words = words_of(compiled(path))
    for position, low_half in changes:
        words[position % len(words)] = words[position % len(words)] & ~0xFFFF | low_half
    with contextlib.suppress(BinaryError):
        assert irkit.diagnose(str(deserialize(packed(words)).module)) == []


WRITTEN = """
spirv.SpecConstant @n spec_id(2) = -3 : i16
spirv.SpecConstant @on = true
spirv.SpecConstantComposite @pair (@n, @n) : vector<2xi16>
spirv.GlobalVariable @start initializer(@pair) : !spirv.ptr<vector<2xi16>, Private>
spirv.GlobalVariable @data bind(1, 2) {non_writable} : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<2xf32>> [0, ColMajor, MatrixStride=8]), Block>, StorageBuffer>
spirv.func @outside(f32) "Pure" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "sink", linkage_type = <Import>>}
spirv.func @f(%arg0: f32, %arg1: !spirv.ptr<f32, Function>) -> i64 "DontInline" {
  %0 = spirv.GL.Sqrt %arg0 : f32
  %1 = spirv.FMul %0, %0 {no_contraction} : f32
  spirv.Store "Function" %arg1, %1 ["Volatile|Aligned", 4] : f32
  spirv.FunctionCall @outside(%1) : (f32) -> ()
  spirv.MemoryBarrier <Device>, <AcquireRelease|UniformMemory>
  %cst = spirv.Constant [dense<[1, -2]> : vector<2xsi16>] : !spirv.array<1 x vector<2xsi16>>
  %2 = spirv.CompositeExtract %cst[0 : i32, 1 : i32] : !spirv.array<1 x vector<2xsi16>>
  %3 = spirv.mlir.referenceof @n : i16
  %4 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%3, %3) : (i16, i16) -> i16
  %5 = spirv.SConvert %4 : i16 to i64
  %cst-4294967297_i64 = spirv.Constant -4294967297 : i64
  %6 = spirv.IAdd %5, %cst-4294967297_i64 : i64
  spirv.ReturnValue %6 : i64
}"""


def test_round_trip_is_exact():
    before = module(WRITTEN, "Shader, Linkage, Int16, Int64")
    validate(data := serialize(before).data, "spv1.3")
    assert deserialize(data).module.to_text() == before.walk()[1].detach().to_text()
    assert b"no_contraction" in pipe("mlir-translate-22", data, "--deserialize-spirv")


AWKWARD_CONTROL = """
spirv.func @f(%c: i1, %a: i32, %b: i32) -> i32 "None" {
  %r = spirv.mlir.loop -> i32 {
    spirv.Branch ^header(%a : i32)
  ^header(%i: i32):
    %one = spirv.Constant 1 : i32
    %fresh = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %step = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^join(%a : i32), ^join(%b : i32)
    ^join(%chosen: i32):
      spirv.mlir.merge %chosen : i32
    }
    spirv.BranchConditional %c, ^first, ^merge
  ^second:
    spirv.Branch ^continue
  ^first:
    %next = spirv.IAdd %i, %step : i32
    spirv.Branch ^second
  ^continue:
    spirv.Branch ^header(%next : i32)
  ^merge:
    spirv.mlir.merge %i : i32
  }
  spirv.ReturnValue %r : i32
}"""


def test_control_flow_that_a_binary_cannot_say_directly():
    validate(data := serialize(module(AWKWARD_CONTROL)).data, "spv1.3")
    assert re.search(
        r"(?s)OpVariable \S+ Function\n.*OpLoopMerge.*OpStore|OpVariable.*OpStore.*OpLoopMerge",
        listing(data),
    )


def test_a_huge_splat_is_not_expanded():
    line = "%0 = spirv.Constant dense<{}> : tensor<4000000000xi32> : !spirv.array<4000000000 x i32>"
    assert "OpConstantNull" in listing(serialize(module(line.format(0))).data)
    with pytest.raises(irkit.Error, match="too many for one instruction"):
        serialize(module(line.format(1)))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lambda: irkit.parse("spirv.module Logical GLSL450 {}"), "must have 'vce_triple'"),
        (lambda: irkit.parse("module {}"), "expected one 'spirv.module', but found 0"),
        (lambda: module("spirv.GlobalVariable @g {colour} : !spirv.ptr<f32, Private>"), ":2:1: .*'colour', which is not a SPIR-V decoration"),
        (lambda: module('spirv.func @f(%i: index) "None" { spirv.Return }'), "uses the type 'index'"),
    ],
)  # fmt: skip
def test_what_cannot_be_written(source, message):
    with pytest.raises(irkit.Error, match=message):
        serialize(source())


PLAIN_OPS = sorted(
    {cls.name: cls for cls in op_classes().values() if not cls.is_terminator}.items()
)


def test_every_example_survives():
    """Each op's declaration must be enough to write it and to read it back."""
    values = "%a: i32, %b: i32, %c: i1, %x: f32, %y: f32, %v: vector<4xf32>, %w: vector<4xf32>, %mask: vector<4xi1>"
    for name, cls in PLAIN_OPS:
        example = inspect.cleandoc(cls.__doc__).split("\n\n")[-1]
        if issubclass(cls, spirv.Undef | spirv.SpecConstantOperation) or "Replicate" in name:
            continue  # these are read back as constants, and only where they are used
        if "@" not in example:
            example = f'spirv.func @f({values}) "None" {{\n{example}\nspirv.Return\n}}'
        before = irkit.parse(
            f"spirv.module Physical64 OpenCL requires #spirv.vce<v1.6, [], []> {{{example}}}"
        )
        ops = [
            next(op for op in root.walk() if op.name == name)
            for root in (before, deserialize(serialize(before).data).module)
        ]
        facts = [
            (
                {k: str(v) for k, v in op.attributes.items()},
                irkit.ir.types_of(op.operands + op.results),
            )
            for op in ops
        ]
        assert facts[0] == facts[1], name


def test_commands(tmp_path):
    source, binary, text = (tmp_path / name for name in ("a.mlir", "a.spv", "b.mlir"))
    source.write_text(str(module(AWKWARD_CONTROL)))
    flags = ["--no-implicit-module", "--serialize-spirv"]
    assert translate.main([*flags, str(source), "-o", str(binary)]) == 0
    assert translate.main(["--deserialize-spirv", str(binary), "-o", str(text)]) == 0
    assert "spirv.mlir.loop -> i32" in (through_a_file := text.read_text())
    assert translate.main(["--test-spirv-roundtrip", str(source), "-o", str(text)]) == 0
    assert text.read_text() == through_a_file


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.stem)
def test_shader_stays_valid_under_generic_passes(path, tmp_path):
    (tmp_path / "in.spv").write_bytes(compiled(path))
    optimized = irkit.apply(irkit.load(tmp_path / "in.spv"), "inline,canonicalize,cse")
    validate(serialize(optimized).data)
