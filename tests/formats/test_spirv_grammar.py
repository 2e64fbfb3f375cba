"""irkit's tables against the installed grammar, and each of their instructions through a binary."""

import re
from collections import defaultdict

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import irkit
from irkit.dialects.spirv import grammar
from irkit.dialects.spirv.availability import FEATURE_NEEDS, implied_by
from irkit.dialects.spirv.enum_kinds import Mask
from irkit.dialects.spirv.grammar.extended import SETS
from irkit.dialects.spirv.grammar.operands import (
    ENUMS,
    Expected,
    brought_by,
    case_needs,
    parameters,
)
from irkit.dialects.spirv.long_enums import Capability, Extension
from irkit.formats.spirv import deserialize, serialize
from irkit.formats.spirv.assembly import spell
from khronos import installed_grammar, pack, string

KINDS = {
    "IdRef": "id", "IdScope": "id", "IdMemorySemantics": "id", "PairIdRefIdRef": "id",
    "LiteralInteger": "literal", "LiteralString": "string", "LiteralContextDependentNumber": "number",
    "LiteralExtInstInteger": "extended", "LiteralSpecConstantOpInteger": "opcode",
    "PairLiteralIntegerIdRef": "case", "PairIdRefLiteralInteger": "member",
}  # fmt: skip


def kinds(operands):
    given = [each for each in operands if not each["kind"].startswith("IdResult")]
    return tuple(
        KINDS.get(each["kind"], each["kind"]) + each.get("quantifier", "") for each in given
    )


def grouped(entries, key):
    """A number may have several names."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry[key]].append(entry)
    return groups.items()


def enumerants(kind):
    return next(e for e in installed_grammar()["operand_kinds"] if e["kind"] == kind)["enumerants"]


def capabilities(entries):
    numbers = {each["enumerant"]: each["value"] for each in enumerants("Capability")}
    names = {name for entry in entries for name in entry.get("capabilities", ())}
    return {Capability.from_number(numbers[name]).case for name in names}


def assert_needs(needs, entries):
    """A version or an extension may be left to the capability, which then must have one."""
    wanted, sources = capabilities(entries), {"v" + each.get("version", "") for each in entries}
    sources.update(name for each in entries for name in each.get("extensions", ()))
    assert {name for need in needs for name in need if name in Capability.cases} == wanted
    others = {name for need in needs for name in need} - wanted
    assert others <= sources
    if not others and not sources & {"v", "v1.0"} and sources != {"vNone"}:
        assert wanted
        assert all(FEATURE_NEEDS.keys() & {name, *implied_by(name)} for name in wanted)


def test_core_instructions_are_those_of_the_specification():
    for opcode, entries in grouped(installed_grammar()["instructions"], "opcode"):
        form, operands = grammar.find(opcode), entries[0].get("operands", [])
        assert form.title in [entry["opname"] for entry in entries]
        assert grammar.titled(form.title) is form
        results = [each["kind"] for each in operands if each["kind"].startswith("IdResult")]
        assert results == ["IdResultType"] * form.has_type + ["IdResult"] * form.has_result
        assert kinds(operands) in (form.operands, ("literal",) * (form.name == "TypeFloat"))
        assert_needs(form.needs, entries)


@pytest.mark.parametrize("title", SETS)
def test_extended_instructions_are_those_of_the_specification(title):
    file = {"OpenCL.std": "opencl.std.100"}.get(title, title.lower().replace("_", "-"))
    entries = installed_grammar(f"extinst.{file}")["instructions"]
    assert entries
    for entry in entries:
        form = grammar.find(entry["opcode"], title)
        assert form.name == entry["opname"]
        if form.is_non_semantic:
            assert {kind.rstrip("?*") for kind in kinds(entry.get("operands", []))} <= {"id"}
        else:
            assert form.operands == kinds(entry.get("operands", []))
        assert capabilities([entry]) <= {name for need in form.needs for name in need}


def test_enumerations_are_those_of_the_specification():
    used = {kind.rstrip("?*") for form in grammar.forms() for kind in form.operands}
    used.update(k.rstrip("*") for name in ENUMS for each in parameters(name).values() for k in each)
    assert used - set(KINDS.values()) <= set(ENUMS)
    for kind in {each["kind"] for each in installed_grammar()["operand_kinds"]} & set(ENUMS):
        for number, entries in grouped(enumerants(kind), "value"):
            value = ENUMS[kind].from_number(int(str(number), 0))
            names = [entry["enumerant"] for entry in entries]
            assert value.word in names or value.word in (f"Dim{names[0]}", "BlockingPipesALTERA")
            assert tuple(brought_by(value)) == kinds(entries[0].get("parameters", []))
            extensions = {name for entry in entries for name in entry.get("extensions", ())}
            assert extensions <= set(Extension.cases)
            if kind == "Capability":
                assert capabilities(entries) <= set(implied_by(value.word))
                assert extensions <= {n for need in FEATURE_NEEDS.get(value.word, ()) for n in need}
            elif case_needs(kind):
                assert_needs(case_needs(kind).get(value.word, ()), entries)


VOID, WORD, SIGNATURE, CONSTANT, SET, FUNCTION, PARAMETER, LABEL, RESULT = range(1, 10)
STRUCTURAL = re.compile(
    "Op(Nop|Undef|Function.*|Label|Phi|Branch.*|Switch|.*Merge|ExtInst.*|MemoryModel|.*Name|Return.*"
    "|.*Decorat.*|Type.*|Variable|Bitcast|Copy(Object|Logical)|String|Alias.*|.*Constant.*)"
)


def operand_words(form, random):
    expected, words = Expected(form.operands), []
    for position in range(40):
        if not expected or (position >= len(form.operands) and is_complete(expected)):
            break
        kind = expected.take()
        if kind in ENUMS:
            number = random.choice(list(ENUMS[kind].cases.values()))
            value = ENUMS[kind].from_number(
                1 << number if issubclass(ENUMS[kind], Mask) else number
            )
            expected.add(brought_by(value))
            words.append(value.number)
        elif kind == "string":
            words += string(random.choice([b"", b'%0 "@a"\n', "é".encode()]))
        else:
            words.append(random.choice([PARAMETER, CONSTANT]) if kind == "id" else 4)
    return words


def is_complete(expected):
    try:
        expected.finish()
    except irkit.Error:
        return False
    return True


def around(form, words):
    """A binary whose one function holds the instruction."""
    head = [WORD] * form.has_type + [RESULT] * form.has_result
    extended = [12, *head, SET, form.opcode]
    instruction = [*(extended if form.instruction_set else [form.opcode, *head]), *words]
    return pack(
        *[(11, SET, *string(form.instruction_set.encode())), (14, 0, 1), (19, VOID)],
        *[(21, WORD, 32, 0), (33, SIGNATURE, VOID, WORD), (43, WORD, CONSTANT, 2)],
        *[(54, VOID, FUNCTION, 0, SIGNATURE), (55, WORD, PARAMETER), (248, LABEL)],
        *[instruction, *[(253,)] * (not form.ends_block), (56,)],
    )


def first_of_body(data):
    """Its spelling, with each id replaced by the name of the instruction that defines it."""
    instructions = spell(data)
    names = {f"%{each.result}": each.parts[0].text for each in instructions}
    position = [each.parts[0].text for each in instructions].index("OpLabel") + 1
    return [names.get(part.text, part.text) for part in instructions[position].parts]


@settings(max_examples=2, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_every_instruction_loads_prints_and_is_written_back(random):
    forms = [form for title in ("", *SETS) for form in grammar.forms(title)]
    forms = [form for form in forms if not STRUCTURAL.fullmatch(form.title)]
    assert len(forms) > 900
    for form in forms:
        data = around(form, operand_words(form, random))
        text = str(deserialize(data).module)
        assert first_of_body(serialize(irkit.parse(text)).data) == first_of_body(data), text
