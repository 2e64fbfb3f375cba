"""Declaring ops, traits and interfaces, as a user does in a cell."""

import traceback
from abc import abstractmethod

import pytest

import irkit
from irkit import ir
from irkit.define import (
    I32,
    AnyTensor,
    Commutative,
    InferShape,
    InferType,
    Invalid,
    Op,
    Pure,
    Shape,
    T,
    Value,
    attribute,
    kinds,
    operand,
    optional,
    region,
    returns,
    variadic,
    variadic_returns,
)
from irkit.dialects import arith, scf
from irkit.rewrite import PatternSet, apply_greedily


def errors(text):
    return [diagnostic.message for diagnostic in irkit.diagnose(text)]


def arguments(*types):
    return ir.Block(types).arguments


class Costed(Op):
    @abstractmethod
    def cycles(self): ...

    def is_cheap(self):
        return self.cycles() < 4

    def verify(self):
        if self.cycles() < 0:
            raise Invalid("has a negative cost")


class Binary(Pure):
    lhs: Value = operand(T)
    rhs: Value = operand(T)
    result: Value = returns(T)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class Mix(Binary, Commutative, Costed, name="toy.mix"):
    cost: int = attribute(kinds.Int64, default=1)

    def cycles(self):
        return self.cost

    def verify(self):
        if self.cost > 100:
            raise Invalid("is too dear")


class Cut(Binary, name="toy.cut"): ...


def test_a_family_shares_syntax_and_a_member_adds_traits():
    text = 'func.func @f(%a: i8) {\n %c = arith.constant 1 : i8\n %0 = toy.mix %c, %a : i8\n %1 = toy.cut %c, %0 : i8\n "x.use"(%1) : (i8) -> ()\n return }'
    printed = str(irkit.apply(text, "canonicalize"))
    assert "toy.mix %arg0, %c1_i8 : i8" in printed
    assert "toy.cut %c1_i8, %0 : i8" in printed


def test_the_verify_of_an_interface_runs_beside_the_ops_own():
    text = "func.func @f(%a: i8) {{ %0 = toy.mix %a, %a {{cost = {}}} : i8 return }}"
    assert errors(text.format(-1)) == ["'toy.mix' op has a negative cost"]
    assert errors(text.format(101)) == ["'toy.mix' op is too dear"]
    assert errors(text.format(5)) == []
    assert Mix(*arguments(ir.i8, ir.i8)).is_cheap()


def test_a_missing_method_is_named():
    with pytest.raises(
        irkit.Error, match=r"'toy\.free' does not define `cycles`, which Costed requires"
    ):

        class Free(Costed, name="toy.free"): ...


@pytest.mark.parametrize(
    ("spelling", "message"),
    [
        ("$x $nope", r"'\$nope' is neither a field"),
        ("attr-dict", r"\$x is missing"),
        ("$x", r"type\(\$x\) is missing"),
    ],
)
def test_a_faulty_syntax_string_is_named(spelling, message):
    class Faulty(Op, name="toy.faulty"):
        x: Value = operand()
        syntax = spelling

    with pytest.raises(irkit.Error, match=message):
        irkit.parse("toy.faulty")


class Widen(InferType, name="toy.widen"):
    input: Value = operand()
    result: Value = returns()
    syntax = "$input attr-dict `:` type($input)"

    def infer_types(self):
        return [ir.IntegerType(self.input.type.width * 2)]


class WidenAtLeast(Widen, name="toy.widen_at_least"):
    def are_compatible(self, inferred, declared):
        return declared[0].width >= inferred[0].width


def test_inferred_types_serve_the_constructor_the_parser_and_the_verifier():
    assert Widen(*arguments(ir.i8)).result.type is ir.i16
    assert (
        irkit.parse("func.func @f(%a: i16) { %0 = toy.widen %a : i16 return }")
        .walk()[2]
        .result.type
        is ir.i32
    )
    text = 'func.func @f(%a: i8) {{ %0 = "toy.{}"(%a) : (i8) -> i64 return }}'
    assert errors(text.format("widen"))[0].endswith(
        "inferred type(s) 'i16' are incompatible with return type(s) of operation 'i64'"
    )
    assert errors(text.format("widen_at_least")) == []


def test_inferred_shapes_give_ranked_or_unranked_tensors():
    class Flip(InferShape, name="toy.flip"):
        input: Value = operand(AnyTensor)
        result: Value = returns(AnyTensor)

        def infer_shapes(self):
            type = self.input.type
            return [
                Shape(type.shape[::-1] if isinstance(type, ir.TensorType) else None, type.element)
            ]

    ranked, unranked = arguments(
        ir.TensorType((2, ir.DYNAMIC), ir.f32), ir.UnrankedTensorType(ir.i8)
    )
    assert str(Flip(ranked).result.type) == "tensor<?x2xf32>"
    assert str(Flip(unranked).result.type) == "tensor<*xi8>"


def test_a_type_that_cannot_be_inferred_must_be_given():
    with pytest.raises(TypeError, match="pass result_types="):
        arith.ExtSI(*arguments(ir.i8))


class Launch(Op, name="toy.launch"):
    sizes: tuple = variadic(I32)
    stream: Value | None = optional()
    body: ir.Region = region(default=None)
    fast: bool = attribute(kinds.Unit, default=False)
    label: str | None = attribute(kinds.String, default=None)
    outputs: tuple = variadic_returns()
    syntax = """`[` $sizes `]` (`on` $stream^ `:` type($stream))? oilist(`fast` $fast | `as` $label)
        (`->` type($outputs)^)? attr-dict-with-keyword $body"""


@pytest.mark.parametrize(
    "spelled",
    ["[] {", '[%arg0, %arg0] on %arg1 : f32 fast as "a" {', "[] on %arg0 : i32 attributes {x} {"],
)
def test_variadic_and_optional_fields_print_as_written(spelled):
    module = irkit.parse(f"func.func @f(%arg0: i32, %arg1: f32) {{ toy.launch{spelled}}} return }}")
    assert f"toy.launch[{spelled[1:]}" in str(irkit.parse(module.to_text(generic=True)))


def test_assigning_a_variadic_field_keeps_the_others():
    a, b = arguments(ir.i32, ir.f32)
    op = Launch([a], b)
    op.sizes = [a, a, a]
    assert (op.sizes, op.stream) == ((a, a, a), b)
    op.stream = None
    assert (op.operands, b.is_used) == ((a, a, a), False)


def test_a_loop_takes_its_result_types_from_its_initial_values():
    i, x = arguments(ir.index, ir.f32)
    assert ir.types_of(scf.For(i, i, i, [x], ir.Region()).results) == (ir.f32,)


def test_a_type_is_declared_like_a_dataclass():
    class Grid(ir.Type, name="toy.grid"):
        sizes: tuple[int, ...]
        element: ir.Type
        tag: str = ""

    module = irkit.parse('func.func private @f(!toy.grid<[2, 3], f32, "hot">)')
    assert module.walk()[1].function_type.inputs == (Grid((2, 3), ir.f32, "hot"),)
    assert '!toy.grid<[2, 3], f32, "hot">' in str(module)


def test_running_a_cell_again_keeps_old_ir_and_patterns_matching():
    def cell():
        class Noise(Op, name="toy.noise"):
            syntax = "attr-dict"

        return Noise

    patterns, first = PatternSet(), cell()
    patterns.add(lambda op, rewriter: op.erase(), root=first)
    module = irkit.parse("toy.noise")
    second = cell()
    assert isinstance(module.walk()[1], second)
    apply_greedily(module, patterns)
    assert module.children() == []


def test_generated_code_shows_in_tracebacks():
    with pytest.raises(TypeError) as caught:
        Cut("not a value", None)
    assert "lhs=lhs, rhs=rhs" in "".join(traceback.format_exception(caught.value))


def test_an_invalid_op_prints_in_generic_form():
    module = irkit.parse("func.func @f(%a: i8, %x: f32) { %0 = arith.addi %a, %a : i8 return }")
    module.walk()[2].rhs = module.walk()[1].body.arguments[1]
    assert '"arith.addi"(%arg0, %arg1)' in str(module)
    assert "func.func @f(" in str(module)


def test_a_narrowed_kind_is_checked_for_each_value():
    class Positive(Op, name="narrowed.positive"):
        value: ir.Attribute = attribute(
            kinds.ConstantValue.requiring("positive", lambda number: number.value > 0)
        )

    text = "".join(f'"narrowed.positive"() <{{value = {n}}}> : () -> ()\n' for n in (1, -1))
    assert [fault.line for fault in irkit.diagnose(text)] == [2]
