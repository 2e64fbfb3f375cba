"""Shaders and binaries that need the general ops."""

import re
from collections import Counter

import numpy as np
import pytest

import irkit
from irkit.formats.spirv import BinaryError, deserialize, serialize
from irkit.interpret.errors import Unsupported
from khronos import assembled, compiled, listing, pack, pipe, string, validate
from support import TESTS

FEATURES = TESTS / "shaders/features"
NEEDS_1_4 = (".rahit", ".task")
VARIANTS = [
    pytest.param(path, *variant, id=f"{path.name}-{''.join(variant)}")
    for path in sorted(FEATURES.iterdir())
    for variant in [("vulkan1.1", "-g"), ("vulkan1.3", ""), ("vulkan1.3", "-O")]
    if variant[0] != "vulkan1.1" or path.suffix not in NEEDS_1_4
] + [
    pytest.param(FEATURES / name, "vulkan1.2", flag, id=name + flag)
    for name in ("discard.frag", "patch.tesc")
    for flag in ("-gV", "-gVS")
]
REARRANGED = re.compile(
    r"Op(Type|Constant|Spec|Undef|Name|MemberName|Source|ExtInstImport|ExecutionModeId|\w*Decorate)"
)
"""These are shared, rebuilt where they are used, or only comments."""


def counts(data):
    found = re.findall(r"(?m)^ *(?:%\S+ = )?(OpExtInst \S+ \S+ \w+|Op\w+)", listing(data))
    return Counter(name.rpartition(" ")[2] for name in found if not REARRANGED.match(name))


def decorations(data):
    found = re.findall(r"Op(?:Member)?Decorate\w* \S+ (?:\d+ )?([^%\n]*)", listing(data))
    return set(found) - {"BuiltIn WorkgroupSize"}


def through_text(data):
    text = str(deserialize(data).module)
    assert str(irkit.parse(text).walk()[1].detach()) == text
    return serialize(irkit.parse(text)).data


@pytest.mark.parametrize(("path", "environment", "flag"), VARIANTS)
def test_a_shader_loses_nothing(path, environment, flag):
    data = compiled(path, environment, *[flag] * flag.startswith("-g"))
    if flag == "-O":
        data = pipe("spirv-opt", data, "-O", "-", "-o", "-")
    validate(written := through_text(data), environment)
    assert not counts(data) - counts(written)
    assert decorations(data) == decorations(written)
    assert listing(data).count(" NonUniform\n") <= listing(written).count(" NonUniform\n")

    module = deserialize(data).module
    target = f"#spirv.target_env<{module.vce}, #spirv.resource_limits<>>"
    text = str(module).replace(
        f"requires {module.vce}", f"attributes {{spirv.target_env = {target}}}"
    )
    updated = irkit.apply(text, "inline,canonicalize,cse,spirv.module(spirv-update-vce)")
    validate(serialize(updated).data, environment)
    assert set(module.vce.capabilities) <= set(updated.walk()[1].vce.capabilities)


def test_a_print_keeps_its_text_and_its_values():
    data = compiled(FEATURES / "printf.frag")
    text = str(deserialize(data).module)
    assert re.search(r'DebugPrintf"\("\\22%v4f\\22\\0A\\09%d", %\d+, 3 : si32\)', text)
    assert b'"%v4f"\n\t%d\0' in through_text(data)


BY_HAND = """
OpCapability Shader
OpCapability VariablePointers
OpExtension "SPV_GOOGLE_hlsl_functionality1"
OpExtension "SPV_KHR_non_semantic_info"
OpExtension "SPV_TEST_not_yet_invented"
%set = OpExtInstImport "NonSemantic.Private"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "first"
OpEntryPoint GLCompute %main "second"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %group NonWritable
%group = OpDecorationGroup
OpGroupDecorate %group %data
OpDecorateId %data CounterBuffer %counter
OpDecorateString %data UserSemantic "one"
OpDecorateString %data UserSemantic "two"
OpMemberDecorateString %block 0 UserSemantic "three"
OpMemberDecorate %block 0 Offset 0
OpDecorate %block Block
OpDecorate %strided ArrayStride 4
OpDecorate %joined NoContraction
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%block = OpTypeStruct %float
%pointer = OpTypePointer StorageBuffer %block
%strided = OpTypePointer StorageBuffer %float
%zero = OpConstant %int 0
%half = OpSpecConstant %float 0.5
%rounded = OpSpecConstantOp %float QuantizeToF16 %half
%nowhere = OpConstantNull %strided
%data = OpVariable %pointer StorageBuffer
%counter = OpVariable %pointer StorageBuffer
%main = OpFunction %void None %signature
%entry = OpLabel
%note = OpExtInst %void %set 7 %float %zero
%more = OpExtInst %void %set 8 %note %nowhere
OpBranch %next
%next = OpLabel
%joined = OpPhi %float %rounded %entry
%member = OpAccessChain %strided %counter %zero
OpStore %member %joined
OpReturn
OpFunctionEnd
%after = OpExtInst %void %set 9 %main
"""


def test_what_glslang_does_not_emit():
    validate(data := assembled(BY_HAND), "spv1.3")
    validate(written := through_text(data), "spv1.3")
    assert set(counts(data) - counts(written)) == {"OpDecorationGroup"}
    assert decorations(data) == decorations(written)
    for kept in '"second"', "SPV_TEST_not_yet_invented", "QuantizeToF16", "OpConstantNull":
        assert kept in listing(written)


def test_cases_from_a_later_grammar_are_kept_by_number():
    later = [(17, 9001), (16, 5, 9002, 7), (71, 4, 9003, 8, 9), (71, 4, 11, 9004)]
    data = pack(
        *[later[0], (14, 0, 1), (15, 5, 5, *string(b"main")), *later[1:]],
        *[(19, 1), (33, 2, 1), (20, 7), (32, 3, 9005, 7), (59, 3, 4, 9005)],
        *[(54, 1, 5, 0, 2), (248, 6), (253,), (56,)],
    )
    written = str(irkit.disassemble(through_text(data)))
    for kept in "OpCapability !9001", "!9002 !7", "!9003 !8 !9", "BuiltIn !9004", "Pointer !9005":
        assert kept in written


def test_a_cycle_of_pointers_alone_is_an_error():
    with pytest.raises(BinaryError, match=r"OpTypePointer.* nested more than 100"):
        deserialize(pack((14, 0, 1), (39, 1, 5349), (32, 1, 5349, 1), (59, 1, 2, 5349)))


def test_densely_recursive_structs_cannot_explode():
    pointers = range(1, 30)
    with pytest.raises(BinaryError, match="too large"):
        deserialize(
            pack(
                *[(14, 0, 1), *[(39, id, 5349) for id in pointers]],
                *[(30, 100 + id, *pointers) for id in pointers],
                *[*[(32, id, 5349, 100 + id) for id in pointers], (59, 1, 99, 5349)],
            )
        )


def test_a_long_chain_of_constants_is_an_error():
    sums = [(52, 1, id + 1, 128, id, id) for id in range(2, 5000)]
    with pytest.raises(BinaryError, match="nested too deeply"):
        deserialize(pack((14, 0, 1), (21, 1, 32, 0), (50, 1, 2, 1), *sums, (28, 9000, 1, 5000)))
    line = 'spirv.GlobalOp @c{} "OpSpecConstantOp"("Not", @c{}) : i32\n'
    body = "".join(line.format(i, (i + 1) % 5000) for i in range(5000))
    header = "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [], []>"
    with pytest.raises(irkit.Error, match="too many symbols that come later"):
        serialize(irkit.parse(f"{header} {{{body}}}"))


def test_running_names_the_instruction():
    with pytest.raises(Unsupported, match=r"GLSL\.std\.450 Modf"):
        irkit.run(
            deserialize(compiled(FEATURES / "modf.comp")).module, "main", np.zeros(80, np.uint8)
        )


@pytest.mark.parametrize("flag", ["-g", "-gVS"])
def test_debug_information_does_not_change_a_run(flag, tmp_path):
    (path := tmp_path / "a.comp").write_text(
        """#version 450
        layout(local_size_x = 3, local_size_x_id = 0) in;
        layout(binding = 0) buffer B { int v[]; };
        void main() { v[gl_LocalInvocationID.x] += 5; }"""
    )
    numbers = np.arange(4, dtype=np.int32)
    irkit.run(deserialize(compiled(path, "vulkan1.3", flag)).module, "main", numbers)
    assert numbers.tolist() == [5, 6, 7, 3]


def in_function(line):
    return f'spirv.func @f(%x: f32) "None" {{\n{line}\nspirv.Return\n}}'


def test_passes_leave_general_ops_alone():
    source = in_function('spirv.Op "OpDPdx"(%x) : (f32) -> f32\n' * 2)
    assert str(irkit.apply(source, "canonicalize,cse")).count("OpDPdx") == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('spirv.Op "OpDPdz"()', "unknown instruction 'OpDPdz'"),
        ('spirv.Op "OpDPdx"()', "OpDPdx has too few operands"),
        ('spirv.Op "OpDPdx"(1 : i32, 2 : i32)', "OpDPdx has too many operands"),
        ('spirv.Op "OpLoad"(@f, "Aligned")', "too few operands: the next is of kind 'literal'"),
        ('spirv.Op "OpLoad"(@f, "Crooked")', '"Crooked" where a valid MemoryAccess belongs'),
        ('spirv.Op "OpLine"("a", %x, 1) : (f32) -> ()', "a value where a 32-bit number belongs"),
        ('spirv.Op "OpDPdx"(@g)', "@g, which is not in the module"),
        ('%r = spirv.Op "OpNoLine"() : () -> f32', "cannot have a result"),
        ('spirv.Op "OpTerminateInvocation"()', "must be the last operation"),
        ('spirv.Op "OpLabel"()', "cannot stand for OpLabel"),
        ('%r = spirv.Undef : !spirv.type<"OpLoad">', "does not declare a type"),
    ],
)
def test_a_general_op_must_follow_the_grammar(line, message):
    with pytest.raises(irkit.Error, match=f"(?s):2:.*{message}"):
        irkit.parse(in_function(line))
