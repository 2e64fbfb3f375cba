"""The SPIR-V lexer, the disassembly and its view. Khronos's tools are the reference."""

import struct

import pytest
import traitlets
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword, Name, Number, String

import irkit
import support
from irkit.formats.spirv.assembly import spell
from irkit.formats.spirv.opcodes import op_classes
from irkit.present.disassembly import Disassembly
from irkit_lexers import SpirvLexer
from jupyter_lab import running_lab
from khronos import installed_grammar, pack, pipe, string
from support import TESTS

SHADERS = sorted((TESTS / "shaders").glob("*.comp"))
MODULE = """
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @total : !spirv.ptr<f32, Private>
  spirv.func @"<b>scale</b>"(%x: f32, %on: i1) "None" {
    %two = spirv.Constant 2.0 : f32
    %again = spirv.Constant 2.0 : f32
    %root = spirv.GL.Sqrt %x : f32
    spirv.BranchConditional %on, ^scale, ^store(%again : f32)
  ^scale:
    %product = spirv.FMul %root, %two : f32
    spirv.Branch ^store(%product : f32)
  ^store(%y: f32):
    %total = spirv.mlir.addressof @total : !spirv.ptr<f32, Private>
    spirv.Store "Private" %total, %y ["Volatile|Aligned", 4] : f32
    spirv.Return
  }
}
"""


def reference(data):
    return pipe("spirv-dis", data, "--raw-id", "--no-indent", "-").decode().splitlines()


def assembly(data):
    return [str(instruction) for instruction in spell(data)]


def compile_shader(shader, folder, *flags):
    path = folder / "shader.spv"
    pipe("glslangValidator", b"", "--target-env", "vulkan1.1", *flags, shader, "-o", path)
    return path


def tokens(text):
    return [(kind, word) for _, kind, word in SpirvLexer().get_tokens_unprocessed(text)]


def find(view, text):
    return next(each for each in view.disassembly.instructions if text in str(each))


def line_with(view, text):
    return next(i for i, line in enumerate(view.disassembly.listing.lines, 1) if text in line)


def test_pygments_finds_the_lexer():
    assert isinstance(get_lexer_by_name("spirv"), SpirvLexer)
    assert isinstance(get_lexer_for_filename("kernel.spvasm"), SpirvLexer)


@pytest.mark.parametrize(
    ("text", "kind", "word"),
    [
        ("%v3uint = OpTypeVector %uint 3", Keyword.Type, "OpTypeVector"),
        ("%5 = OpLabel", Name.Label, "%5"),
        ("%9 = OpExtInst %float %1 Sqrt %8", Name.Builtin, "Sqrt"),
        ("%float_n0_5 = OpConstant %float -5e-01", Number.Float, "-5e-01"),
        ("%7 = OpConstant %half -0x1.8p+0", Number.Float, "-0x1.8p+0"),
        ("%7 = OpTypeImage %float 2D 0", Name.Constant, "2D"),
        ("OpStore %1 %2 Volatile|Aligned 4", Name.Constant, "Aligned"),
        ("OpCapability Opaque", Name.Constant, "Opaque"),
        ('OpName %1 "f(;\\"\nx" ; 0x14', String, '"f(;\\"\nx"'),
        ('OpName %1 "f(;" ; 0x14', Comment.Single, "; 0x14"),
        ("!0x00020011 !1", Number.Integer, "!1"),
    ],
)
def test_tokens(text, kind, word):
    assert (kind, word) in tokens(text)


@pytest.mark.parametrize("flags", [[], ["--raw-id"], ["--offsets", "--comment"]])
@pytest.mark.parametrize("debug_info", ["-g", "-gVS"])
def test_the_lexer_reads_what_spirv_dis_writes(tmp_path, flags, debug_info):
    binary = compile_shader(SHADERS[0], tmp_path, debug_info).read_bytes()
    text = pipe("spirv-dis", binary, *flags, "-").decode()
    found = tokens(text)
    assert "".join(word for _, word in found) == text
    assert all(kind is not Error for kind, _ in found)
    assert all(word.isalnum() or "_" in word for kind, word in found if kind is Name.Constant)


@pytest.mark.parametrize("shader", SHADERS, ids=lambda path: path.stem)
def test_shaders_are_spelled_as_by_spirv_dis_and_linked(tmp_path, shader):
    compiled = Disassembly(compile_shader(shader, tmp_path))
    for disassembly in compiled, Disassembly(compiled.module):
        assert str(disassembly).splitlines() == reference(disassembly.data)
        words = [word for each in disassembly.instructions for word in each.words]
        assert struct.pack(f"<{len(words)}I", *words) == disassembly.data
        for index, each in enumerate(disassembly.instructions):
            if each.parts[0].text in ("OpLoad", "OpIAdd", "OpFMul", "OpBranchConditional"):
                op = disassembly.owners(index)[0]
                assert op.name == f"spirv.{each.parts[0].text[2:]}"
                assert disassembly.indices(op)[0] == index


def test_every_known_instruction_is_spelled_as_by_spirv_dis():
    ids = iter(range(10, 1 << 20))
    samples = {
        "LiteralString": string(b'a "b" \\'),
        "PairIdRefIdRef": [2, 2],
        "PairLiteralIntegerIdRef": [0xFFFFFFFF, 2],
        "LiteralSpecConstantOpInteger": [81, 2, 1, 0],
        "MemoryAccess": [0b1011, 16, 2],
        "Decoration": [11, 28],
        "ExecutionMode": [17, 8, 4, 1],
        "PackedVectorFormat": [0],
        "IdRef": [2],
        "ImageOperands": [0b101, 2, 2, 2],
        "CooperativeMatrixOperands": [0b11],
    }
    instructions = [(21, 1, 32, 1), (43, 1, 2, 7)]
    for entry in installed_grammar()["instructions"]:
        if entry["opname"] not in ("OpExtInst", "OpExtInstImport"):
            words = [entry["opcode"]]
            for operand in entry.get("operands", []):
                kind = operand["kind"]
                sample = [next(ids)] if kind == "IdResult" else samples.get(kind, [1])
                words += sample * (2 if operand.get("quantifier") == "*" else 1)
            instructions.append([331, 2, 38, 2, 2, 2] if words[0] == 331 else words)
    assert len(instructions) > 690
    data = pack(*instructions)
    assert assembly(data) == reference(data)


def test_extended_instructions_have_their_names():
    sets = {"GLSL.std.450": 1, "OpenCL.std": 2}
    instructions = [(11, id, *string(name.encode())) for name, id in sets.items()]
    for id, ((name, opcode), cls) in enumerate(op_classes().items(), 10):
        if name:
            instructions.append(
                (12, 3, id, sets[name], opcode, *[4] * len(cls.declaration.operands))
            )
    assert assembly(pack(*instructions)) == reference(pack(*instructions))


@settings(max_examples=10, deadline=None)
@given(st.lists(st.integers(0, 2**64 - 1), min_size=20, max_size=20))
def test_numbers_are_spelled_as_by_spirv_dis(patterns):
    ids, instructions = iter(range(1, 1 << 20)), []
    for width, fraction in (16, 10), (32, 23), (64, 52):
        sign, infinity = 1 << width - 1, (1 << width - 1) - (1 << fraction)
        edges = [0, 1, 3, sign, sign - 1, infinity, sign | infinity, 1 << fraction]
        for opcode, *details in (22, width), (21, width, 0), (21, width, 1):
            instructions.append((opcode, type := next(ids), *details))
            for bits in edges + [pattern % (1 << width) for pattern in patterns]:
                bits -= (bits & sign) * 2 * (details[1:] == [1])
                words = [bits >> shift & 0xFFFFFFFF for shift in range(0, width, 32)]
                instructions.append((43, type, next(ids), *words))
    assert assembly(pack(*instructions)) == reference(pack(*instructions))


def test_every_kind_of_input_gives_the_same_instructions(tmp_path):
    data = Disassembly(MODULE).data
    swapped = b"".join(data[i : i + 4][::-1] for i in range(0, len(data), 4))
    (tmp_path / "m.spv").write_bytes(data)
    (tmp_path / "m.mlir").write_text(MODULE)
    paths = tmp_path / "m.spv", str(tmp_path / "m.spv"), tmp_path / "m.mlir"
    for x in irkit.parse(MODULE), data, swapped, *paths:
        assert str(Disassembly(x)).splitlines() == reference(data)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (b"", "magic number"),
        (pack((17, 1))[:-4], "word 5, opcode 17"),
        ("missing.spv", "cannot open"),
        ("func.func private @f()", "expected one 'spirv.module'"),
    ],
)
def test_bad_input_is_an_error(x, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.disassemble(x)


def test_a_binary_that_does_not_load_is_listed_with_its_fault():
    view = irkit.disassemble(pack(*[(17, 1)] * 200, (14, 0, 1), (9999, 7), (17, 123456)))
    assert (view.offset, view.op) == (408, None)
    for text in "error: word 408, opcode 9999", "!0x0002270f !7", "OpCapability !123456":
        assert text in repr(view)


@settings(max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(5, 90), st.integers(0, 70)), min_size=1, max_size=4))
def test_a_damaged_binary_keeps_all_its_words(changes):
    data = bytearray(Disassembly(MODULE).data)
    for offset, value in changes:
        struct.pack_into("<H", data, 4 * offset, value)
    disassembly = Disassembly(data)
    words = [word for each in disassembly.instructions for word in each.words]
    assert struct.pack(f"<{len(words)}I", *words) == data


@pytest.mark.parametrize("is_read", [False, True])
def test_the_selection_follows_both_ways(is_read):
    view = irkit.disassemble(Disassembly(MODULE).data if is_read else MODULE)
    view.offset = find(view, "OpFMul").offset + 2
    assert (view.offset, view.op.name) == (find(view, "OpFMul").offset, "spirv.FMul")
    for op, instruction in [
        ("GL.Sqrt", "OpExtInst "),
        ("addressof", "OpVariable"),
        ("spirv.func", "OpFunction "),
        ("2 preds", "OpLabel"),
    ]:
        view.line = line_with(view, op)
        assert instruction in str(view.instruction)
    view.offset = find(view, "OpPhi").offset
    assert view.line == line_with(view, "2 preds")
    view.offset = find(view, '"total"').offset
    assert view.op.name == "spirv.GlobalVariable"
    view.offset = find(view, "OpTypeVoid").offset
    assert (view.line, view.op) == (None, None)
    with pytest.raises(traitlets.TraitError, match="offset must be in"):
        view.offset = 10_000


def test_equal_constants_share_an_instruction():
    disassembly = Disassembly(MODULE)
    index = next(i for i, each in enumerate(disassembly.instructions) if "OpConstant" in str(each))
    assert [op.name for op in disassembly.owners(index)] == ["spirv.Constant"] * 2


def test_fallbacks_are_steady_and_keep_strings_as_text():
    fallbacks = irkit.disassemble(MODULE).fallbacks()
    assert fallbacks == irkit.disassemble(MODULE).fallbacks()
    assert "<b>" not in fallbacks["text/html"]
    lines = fallbacks["text/plain"].splitlines()
    product = next(i for i, line in enumerate(lines) if "OpFMul" in line)
    assert "spirv.FMul" in lines[product - 1] and " 00050085 " in lines[product]
    view = irkit.disassemble(pack((7, 1, *string("é\n\x1b[2J".encode() + b"\xff"))))
    assert '"é\\0A\\1B[2J\\FF"' in str(view)


def test_the_link_in_jupyterlab(tmp_path):
    filler = "".join(f"%f{i} = spirv.FNegate %x : f32\n" for i in range(150))
    text = MODULE.replace("%root =", filler + "%root =")
    with running_lab(tmp_path, support.tool("chromium")) as lab:
        lab.write("binary.ipynb", f"import irkit\nirkit.disassemble({text!r})")
        page = lab.open("binary.ipynb")
        lab.run_all()
        words, ops = page.locator(".ir-binary .ir-words"), page.locator(".ir-binary .ir-ops")
        instruction, op = (pane.locator("[aria-current=true]") for pane in (words, ops))
        words.get_by_text('"<b>scale</b>"').click()
        expect(op).to_contain_text("spirv.func")

        words.press("End")
        words.press("ArrowUp")
        words.press("ArrowUp")
        expect(op).to_contain_text("spirv.Store")
        expect(op).to_be_in_viewport()
        words.press("Home")
        expect(op).to_have_count(0)

        ops.get_by_text("spirv.FMul").click()
        expect(instruction).to_contain_text("OpFMul")
        expect(instruction).to_be_in_viewport()
        instruction.get_by_text("OpFMul").hover()
        expect(words.locator(".ir-marked")).to_have_text(["00050085", "OpFMul"])
        assert lab.errors == []


def test_a_view_outlasts_an_edit():
    module = irkit.parse(MODULE)
    view, unedited = irkit.disassemble(module), irkit.disassemble(MODULE)
    next(op for op in module.walk() if op.name == "spirv.func").erase()
    for line in range(1, len(view.disassembly.listing.lines) + 1):
        view.line = unedited.line = line
        assert (view._shown, str(view)) == (unedited._shown, str(unedited))
