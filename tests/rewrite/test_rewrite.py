"""The greedy driver, conversions, and pipelines."""

import pytest

import irkit
from irkit import define, ir
from irkit.dialects import arith, func
from irkit.rewrite import (
    Declined,
    PatternSet,
    Target,
    TypeConverter,
    apply_greedily,
    convert,
    define_pass,
)
from irkit.rewrite.pipeline import parse_pipeline

TEXT = """
func.func @f(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  %product = arith.muli %sum, %b : i32
  return %product : i32
}
"""


def names(module):
    return [op.name for op in module.walk()[2:]]


def test_a_pattern_may_return_ops_that_it_has_not_inserted():
    patterns, module = PatternSet(), irkit.parse(TEXT)

    @patterns.add
    def expand(op: arith.AddI, rewriter):
        return arith.OrI(arith.XOrI(op.lhs, op.rhs).result, op.rhs)

    assert apply_greedily(module, patterns)
    module.verify()
    assert names(module) == ["arith.xori", "arith.ori", "arith.muli", "func.return"]
    assert module.walk()[2].location.line == 3


def test_a_rewrite_loop_names_its_patterns():
    patterns = PatternSet()

    @patterns.add
    def there(op: arith.AddI, rewriter):
        """x + y -> x - y"""
        return arith.SubI(op.lhs, op.rhs)

    @patterns.add
    def back(op: arith.SubI, rewriter):
        return arith.AddI(op.lhs, op.rhs)

    with pytest.raises(irkit.Error, match="these keep applying: back, there") as caught:
        apply_greedily(irkit.parse(TEXT), patterns)
    assert caught.value.diagnostics[0].line == 3
    assert "there: x + y -> x - y" in str(caught.value)


def test_a_pattern_that_grows_the_ir_for_ever_is_stopped():
    patterns = PatternSet()

    @patterns.add
    def grow(op: arith.MulI, rewriter):
        return arith.MulI(arith.MulI(op.lhs, op.rhs).result, op.rhs)

    with pytest.raises(irkit.Error, match="grow"):
        apply_greedily(irkit.parse(TEXT), patterns)


def test_adding_a_pattern_again_replaces_it():
    patterns, module = PatternSet(), irkit.parse(TEXT)
    for new in arith.AndI, arith.OrI:

        @patterns.add
        def swap(op: arith.AddI, rewriter, new=new):
            return new(op.lhs, op.rhs)

    apply_greedily(module, patterns)
    assert names(module)[0] == "arith.ori"


def test_one_function_may_be_added_for_several_roots():
    patterns = PatternSet()
    for root in arith.AddI, arith.MulI:
        patterns.add(root=root)(lambda op, rewriter: op.lhs)
    assert [len(patterns.matching(root)) for root in (arith.AddI, arith.MulI)] == [1, 1]


def test_a_pattern_without_a_root_is_refused():
    with pytest.raises(irkit.Error, match="annotate its first parameter"):
        PatternSet().add(lambda op, rewriter: None)


def widening(*roots):
    patterns = PatternSet()
    patterns.add(lambda op, rewriter: type(op)(*rewriter.operands), root=roots, name="widen")
    target = Target().legal_if("arith", lambda op: op.result.type is ir.i64)
    return patterns, target, TypeConverter(lambda type: ir.i64 if type is ir.i32 else None)


def test_a_conversion_leaves_one_cast_for_each_value_at_its_border():
    module = irkit.parse(TEXT)
    convert(module, *widening(arith.AddI, arith.MulI))
    module.verify()
    cast = "builtin.unrealized_conversion_cast"
    assert names(module) == [cast, cast, "arith.addi", "arith.muli", cast, "func.return"]


def test_a_failed_conversion_lists_what_is_left_and_why():
    patterns, target, types = widening(arith.AddI)

    @patterns.add
    def shift(op: arith.MulI, rewriter):
        return Declined("the factor is no power of two")

    with pytest.raises(irkit.Error) as caught:
        convert(irkit.parse(TEXT.replace("i32", "i8")), patterns, target, types)
    assert [(d.line, d.notes[0].message) for d in caught.value.diagnostics] == [
        (3, "widen declined: the type 'i8' cannot be converted"),
        (4, "shift declined: the factor is no power of two"),
    ]


@define_pass("test-tag", anchor="func.func")
def tag(op, *, key="x.tag", sizes=(), deep=False):
    op.set_attribute(key, ir.DenseArrayAttr(ir.i64, (*sizes, deep)))


@pytest.mark.parametrize(
    "pipeline",
    [
        "cse,test-tag{sizes=1,2 deep}",
        "--cse -test-tag='sizes=1,2 deep=true'",
        "builtin.module(cse, func.func( test-tag{ sizes={1, 2} deep=1 } ))",
        "func.func(cse),any(test-tag{deep sizes=1,2})",
        "--pass-pipeline='builtin.module(cse,test-tag{sizes=1,2 deep})'",
    ],
)
def test_pipelines_are_spelled_as_for_mlir_opt(pipeline):
    assert [invocation.name for invocation in parse_pipeline(pipeline)] == ["cse", "test-tag"]
    function = irkit.apply(TEXT, pipeline).walk()[1]
    assert function.attributes["x.tag"].values == (1, 2, 1)


def test_nesting_picks_the_ops_that_a_pass_runs_on():
    text = "func.func private @outer()\nmodule { func.func private @inner() }"
    module = irkit.apply(text, "builtin.module(builtin.module(func.func(test-tag)))")
    assert ["x.tag" in op.attributes for op in module.walk() if isinstance(op, func.Func)] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        (
            "cse,canonicalise",
            r"1:5: error: 'canonicalise' does not refer(.|\n)*did you mean 'canonicalize'",
        ),
        ("test-tag{size=1}", "did you mean 'sizes'"),
        ("test-tag{deep=maybe}", "'maybe' is not a valid value"),
        ("func.func(cse", "unbalanced parentheses"),
        ("cse)", r"unexpected '\)'"),
        ("cse{", "missing closing"),
        ("llvm.func(test-tag)", "runs on 'func.func', not on 'llvm.func'"),
        ("fnuc.func(cse)", "did you mean 'func.func'"),
    ],
)
def test_a_faulty_pipeline_is_explained(pipeline, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.apply(TEXT, pipeline)


def test_the_result_of_each_pass_is_verified_and_the_argument_is_kept():
    @define_pass("test-break")
    def swap_order(module):
        module.walk()[2].move_after(module.walk()[3])

    module = irkit.parse(TEXT)
    before = str(module)
    with pytest.raises(irkit.Error, match=r"does not dominate(.|\n)*before the pass 'test-break'"):
        irkit.apply(module, "test-break,cse")
    assert str(module) == before


@pytest.mark.parametrize(
    ("pipeline", "advice"),
    [
        ("cse canonicalize", "separate passes with commas"),
        ("affine-loop-tile=4", "options go in braces"),
        ("affine-loop-tile(tile-size=4)", "options go in braces"),
        ("convert-memref-to-llvm", "write 'finalize-memref-to-llvm'"),
        ("gpu-kernel-outlining", "--list-passes"),
    ],
)
def test_a_slip_in_a_pipeline_gets_advice(pipeline, advice):
    with pytest.raises(irkit.Error, match=advice):
        parse_pipeline(pipeline)


def test_a_target_takes_one_name_as_well_as_a_list():
    with pytest.raises(irkit.Error, match=r"failed to legalize operation 'arith\.addi'"):
        convert(irkit.parse(TEXT), PatternSet(), Target(illegal="arith"))


def test_a_declaration_that_would_do_nothing_is_refused():
    with pytest.raises(TypeError, match="a pass needs a name"):
        define_pass(lambda op: None)
    with pytest.raises(irkit.Error, match="the name goes with the bases"):

        class Misnamed(ir.Op):
            name = "toy.misnamed"


def test_a_function_that_a_sweep_left_alone_is_not_swept_again():
    patterns, visits = PatternSet(), []

    @patterns.add
    def count_visits(op: func.Return, rewriter):
        visits.append(op.parent.sym_name)

    busy = "func.func @busy() {\n %dead = arith.constant 1 : i8\n return\n}"
    apply_greedily(irkit.parse(TEXT + busy), patterns)
    assert visits == ["f", "busy", "busy"]


def test_casts_of_many_arguments_stand_as_those_of_few():
    def casts(count):
        arguments = ", ".join(f"%a{n}: index" for n in range(count))
        sums = "\n".join(f"%s{n} = arith.addi %a{n * 3 % 7}, %a{n % 5} : index" for n in range(9))
        lowered = irkit.apply(
            f"func.func @f({arguments}) {{\n{sums}\nreturn\n}}", "convert-arith-to-llvm"
        )
        return str(lowered).splitlines()[2:]

    assert casts(40) == casts(7)


def test_a_limit_on_rewrites_leaves_the_rest_to_later_sweeps():
    function = (
        "func.func @f{}(%a: i8) -> i8 {{\n %r = arith.andi %a, %a : i8\n return %r : i8\n}}\n"
    )
    module = irkit.apply(
        "".join(map(function.format, range(3))), "canonicalize{max-num-rewrites=1}"
    )
    assert "arith.andi" not in names(module)


def test_a_later_sweep_keeps_what_an_isolated_op_uses():
    class Launch(define.IsolatedFromAbove, define.NoTerminator, name="sweeps.launch"):
        size: ir.Value = define.operand()
        body: ir.Region = define.region()

    text = """
    %size = arith.constant 4 : i8
    "sweeps.launch"(%size) ({ ^bb0: }) : (i8) -> ()
    func.func @f(%c: i1, %a: i8) -> i8 {
      %same = arith.andi %a, %a : i8
      cf.cond_br %c, ^one, ^other
    ^one:
      return %same : i8
    ^other:
      return %a : i8
    }
    """
    constant, launch, _ = irkit.apply(text, "canonicalize").children()
    assert launch.size is constant.result


def test_canonicalize_erases_dead_code_without_simplifying_it():
    text = """
    func.func @f(%a: i8, %c: i1) {
      %same = arith.andi %a, %a : i8
      %chosen = scf.if %c -> i8 { scf.yield %same : i8 } else { scf.yield %a : i8 }
      %unused = arith.muli %chosen, %a : i8
      return
    }
    """
    trace = irkit.trace(text, "canonicalize")
    assert [step.pattern for step in trace.passes[0].rewrites] == ["erase_dead_op"] * 3
    assert names(trace.result) == ["func.return"]
