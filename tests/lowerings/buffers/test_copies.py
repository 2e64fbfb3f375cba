"""Where copies go and what they say, for shipped ops and for a user's."""

import cProfile

import numpy as np
import pytest

import irkit
from irkit.define import AnyShaped, Value, operand, returns, variadic_returns
from irkit.dialects import arith, memref
from irkit.lowerings.buffers import Access, Accesses, Bufferizable, BufferizableDestination

BOUNDARIES = "one-shot-bufferize{bufferize-function-boundaries}"
T4 = "tensor<4xi32>"


def function(*lines, results=f"{T4}, i32", attribute=""):
    head = f"func.func @f(%t: {T4} {attribute}, %x: i32, %i: index) -> ({results}) {{"
    return "\n".join([head, *lines, "}"])


WRITE = f"%w = tensor.insert %x into %t[%i] : {T4}"
READ = f"%r = tensor.extract %t[%i] : {T4}"
RETURN = f"return %w, %r : {T4}, i32"


def explained(text, pipeline=BOUNDARIES):
    return [step for step in irkit.trace(text, pipeline).passes[0].rewrites if step.reason]


def parts(step):
    return {part: op.name for part, op in step.concerned.items()}


def test_a_read_before_the_write_costs_no_copy():
    assert not explained(function(READ, WRITE, RETURN))


def test_both_steps_of_a_copy_name_the_write_and_the_later_read():
    on_tensors, on_buffers = explained(function(WRITE, READ, RETURN))
    assert on_tensors.reason == on_buffers.reason
    assert on_tensors.reason == (
        "`tensor.insert` on line 2 would overwrite `%t`, which `tensor.extract` on line 3 reads "
        "later."
    )
    assert parts(on_tensors) == {"write": "tensor.insert", "read": "tensor.extract"}
    assert parts(on_buffers) == parts(on_tensors) and "+   memref.copy" in str(on_buffers.diff)


def test_a_read_through_a_view_is_named_and_not_the_view():
    view = f"%v = tensor.cast %t : {T4} to tensor<?xi32>"
    text = function(WRITE, view, "%r = tensor.extract %v[%i] : tensor<?xi32>", RETURN)
    assert parts(explained(text)[0])["read"] == "tensor.extract"


def test_a_read_on_the_next_trip_is_followed_through_its_own_rewrite():
    loop = "scf.for %k = %i to %i step %i {"
    first, second = explained(function(loop, READ, WRITE, "}", "return", results=""))
    assert "reads again on the loop's next trip" in first.reason
    assert second.pattern == "allocate_buffer" and "write" in parts(second)


@pytest.mark.parametrize(
    ("text", "pipeline", "why", "owner"),
    [
        (
            function(READ, WRITE, RETURN),
            "one-shot-bufferize",
            "`bufferize-function-boundaries` is off",
            {"argument": "func.func"},
        ),
        (
            function(READ, WRITE, RETURN, attribute="{bufferization.writable = false}"),
            BOUNDARIES,
            "marked `bufferization.writable = false`",
            {"argument": "func.func"},
        ),
        (
            function(
                f"%k = arith.constant dense<1> : {T4}", WRITE.replace("%t", "%k"), READ, RETURN
            ),
            BOUNDARIES,
            "`%k`, but it is a constant",
            {"constant": "arith.constant"},
        ),
    ],
)
def test_a_copy_names_what_may_not_be_written(text, pipeline, why, owner):
    step = explained(text, pipeline)[0]
    assert why in step.reason and parts(step) == {"write": "tensor.insert", **owner}


def test_a_loop_that_cannot_keep_its_buffer_says_which_copy_is_to_blame():
    loop = f"%l = scf.for %k = %i to %i step %i iter_args(%a = %t) -> {T4} {{"
    body = [line.replace("%t", "%a") for line in (WRITE, READ)]
    text = function(loop, *body, f"scf.yield %w : {T4} }}", "return", results="")
    with pytest.raises(
        irkit.Error, match=r"(?s)not equivalent.*on line 4 reads later.*allow-return"
    ):
        irkit.apply(text, BOUNDARIES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("print-conflicts", "has no option 'print-conflicts'"),
        ("must-infer-memory-space", "has no option"),
        ("analysis-heuristic=fuzzer", "not a valid value for 'analysis-heuristic'"),
        ("unknown-type-conversion=infer-layout-map", "not a valid value"),
        ("buffer-alignment=24", "power of two"),
        ("no-analysis-func-filter=f", "requires 'bufferize-function-boundaries'"),
        ("copy-before-write test-analysis-only", "cannot be used with"),
    ],
)
def test_an_option_is_refused_and_never_ignored(options, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.apply(function(READ, WRITE, RETURN), f"one-shot-bufferize{{{options}}}")


def test_the_analysis_can_annotate_instead():
    text = str(irkit.apply(function(WRITE, READ, RETURN), BOUNDARIES[:-1] + " test-analysis-only}"))
    assert '["none", "false", "none"]' in text and '["true", "none"]' in text
    assert "memref" not in text


def test_why_not_asks_the_patterns():
    module = irkit.parse(function(WRITE, READ, RETURN))
    assert "extract_to_load" in str(irkit.why_not(module.walk()[3], BOUNDARIES))


class Bump(Bufferizable, name="tally.bump"):
    counts: Value = operand()
    at: Value = operand()
    result: Value = returns()

    def accesses(self):
        return Accesses({0: Access(reads=True, writes=True, aliases=[self.result])})

    def bufferize(self, rewriter):
        buffer = rewriter.buffer(self.counts)
        old = rewriter.emit(memref.Load(buffer, [self.at]))
        new = rewriter.emit(arith.AddI(old, rewriter.emit(arith.Constant.of(old.type, 1))))
        rewriter.insert(memref.Store(new, buffer, [self.at]))
        return buffer


class Sort(BufferizableDestination, name="tally.sort"):
    source: Value = operand(AnyShaped)
    dest: Value = operand(AnyShaped)
    outputs: list[Value] = variadic_returns()

    def init_positions(self):
        return [1]


@pytest.mark.parametrize(("is_read_later", "copies"), [(False, 0), (True, 1)])
def test_a_users_op_is_updated_in_place_unless_that_would_show(is_read_later, copies):
    loop = f"""%c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %w = scf.for %k = %c0 to %i step %c1 iter_args(%a = %t) -> {T4} {{
      %b = "tally.bump"(%a, %i) : ({T4}, index) -> {T4}
      scf.yield %b : {T4}
    }}"""
    after = irkit.apply(function(*[READ, loop][:: -1 if is_read_later else 1], RETURN), BOUNDARIES)
    assert str(after).count("memref.copy") == copies and "tensor" not in str(after)
    counts, old = irkit.run(after, "f", np.full(4, 5, np.int32), 0, 3).values
    assert (counts.tolist(), old) == ([5, 5, 5, 8], 5)


def test_a_destination_style_op_needs_no_methods_of_its_own():
    text = function(f'%w = "tally.sort"(%t, %t) : ({T4}, {T4}) -> {T4}', "return", results="")
    assert explained(text)[0].reason.endswith("would overwrite `%t`, which it reads meanwhile.")
    (sort,) = (op for op in irkit.apply(text, BOUNDARIES).walk() if isinstance(op, Sort))
    assert not sort.results and sort.source.op is None and sort.dest.op.name == "memref.alloc"


def test_the_work_grows_about_linearly():
    def calls(length):
        lines = [f"%t0 = tensor.cast %t : {T4} to {T4}"]
        for k in range(length):
            lines += [f"%r{k} = tensor.extract %t{k}[%i] : {T4}"]
            lines += [f"%t{k + 1} = tensor.insert %r{k} into %t{k}[%i] : {T4}"]
        module = irkit.parse(function(*lines, f"return %t{length}, %x : {T4}, i32"))
        with cProfile.Profile() as profile:
            after = irkit.apply(module, BOUNDARIES)
        assert not any(op.name == "memref.copy" for op in after.walk())
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)
    assert calls(1000) < 13 * calls(100)
