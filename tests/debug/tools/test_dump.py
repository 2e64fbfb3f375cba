"""Logs and folders of IR dumps."""

import time

import pytest

import irkit


def dump(name, body, when="After", suffix=""):
    return f"// -----// IR Dump {when} {name.title()}Pass ({name}){suffix} //----- //\n{body}\n\n"


def function(name, *lines):
    return "\n  ".join([f"func.func @{name}(%arg0: i32) {{", *lines, "return"]) + "\n}"


def module(*functions, head="module"):
    return f"{head} {{\n  " + "\n".join(functions).replace("\n", "\n  ") + "\n}"


def step(letter):
    return f"zoo.{letter} %arg0"


def changes(run):
    return [row.sign + row.text.strip() for row in run.diff if row.sign != " "]


def kinds(ir):
    return "".join([op.name[4:] for op in ir.walk() if op.dialect == "zoo"])


@pytest.fixture
def load(tmp_path):
    def load(*pieces):
        data = pieces[0] if isinstance(pieces[0], bytes) else "".join(pieces).encode()
        (tmp_path / "log").write_bytes(data)
        return irkit.load_dump(tmp_path / "log")

    return load


START = dump("start", module(function("f", step("a")), function("g", step("a"))))
NESTED = [
    dump("one", function("g", step("b"))),
    dump("one", function("f", step("a"))),
    dump("two", function("g", step("b"))),
    dump("one", function("g", step("d"))),
    dump("two", function("f", step("a"))),
    dump("one", function("f", step("c"))),
]


def test_functions_go_back_into_their_module(load):
    trace = load(START, *NESTED)
    assert [(run.name, kinds(run.module), run.outcome) for run in trace.passes] == [
        ("start", "aa", ""),
        ("one", "ab", "changed"),
        ("two", "ab", "no change"),
        ("one", "cd", "changed"),
    ]
    assert changes(trace.passes[1]) == ["-zoo.a %arg0", "+zoo.b %arg0"]
    with pytest.raises(irkit.Error, match="does not hold the IR before"):
        trace.input  # noqa: B018


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: ("\x1b[1;32m" + text.replace("\n", "\x1b[0m\x1b[K\n\x1b[2m")).encode(),
        lambda text: text.replace("\n", "  \n").replace("IR Dump", "IR\xa0Dump").encode(),
        lambda text: b"caf\xe9 {\n" + text.replace("\n\n", "\n\nstep 3 of 4 {\n  50%\n").encode(),
        lambda text: text.replace("  return", "[thread 2] hello\n  return").encode(),
        lambda text: text.replace("-----// ", "*** ").replace("//----- //", "***").encode(),
        lambda text: text.replace("Pass (one)", "Pass: one{x=1}").encode(),
    ],
)
def test_logs_as_people_have_them(load, encode):
    trace = load(encode("".join([START, *NESTED])))
    assert [run.name for run in trace.passes] == ["start", "one", "two", "one"]
    assert str(trace.result) == module(function("f", step("c")), function("g", step("d")))


def test_after_change_leaves_passes_out(load):
    f, g = (dump("two", function(name, step("c"))) for name in "fg")
    trace = load(START, f, dump("one", function("g", step("b"))), g)
    assert [(run.name, kinds(run.module)) for run in trace.passes[1:]] == [
        ("one", "ab"),
        ("two", "cc"),
    ]


def test_before_all(load):
    a, b = (module(function("f", step(letter))) for letter in "ab")
    trace = load(dump("one", a, "Before"), dump("two", b, "Before"))
    assert [kinds(trace.input), kinds(trace.passes[0].module)] == ["a", "b"]
    assert "zoo.b" in trace.passes[1].before_text
    with pytest.raises(irkit.Error, match="does not hold the IR after 'two'"):
        trace.result  # noqa: B018
    both = load(dump("one", a, "Before"), dump("one", b))
    assert [changes(run) for run in both.passes] == [["-zoo.a %arg0", "+zoo.b %arg0"]]


def test_lineage_where_each_state_is_dumped_twice(load):
    a, b = (module(function("f", step("a"), step(letter))) for letter in "ab")
    trace = load(dump("one", a, "Before"), dump("one", a), dump("two", a, "Before"), dump("two", b))
    op = next(op for op in trace.passes[1].before.walk() if op.name == "zoo.a")
    assert [stage.after for stage in trace.lineage(op)] == ["input", "one", "two"]


def test_module_scope_keeps_each_dumps_aliases(load):
    def scoped(name, symbol, factors, f, g):
        aliases = [
            f"#map{i or ''} = affine_map<(d0) -> (d0 * {n})>\n" for i, n in enumerate(factors)
        ]
        body = "".join(aliases) + module(function("f", f), function("g", g))
        return dump(name, body, suffix=f" ('func.func' operation: @{symbol})")

    trace = load(
        scoped("one", "f", [2, 3], "zoo.a #map", "zoo.a #map1"),
        scoped("two", "f", [3], "zoo.b", "zoo.a #map"),
        scoped("one", "g", [5], "zoo.b", "zoo.a #map"),
        scoped("two", "g", [5], "zoo.b", "zoo.a #map"),
    )
    first = trace.passes[0].module.to_text(local_scope=True)
    assert first.index("d0 * 2") < first.index("d0 * 5")
    assert changes(trace.passes[1]) == ["-zoo.a affine_map<(d0) -> (d0 * 2)>", "+zoo.b"]


def test_inner_modules(load):
    def inner(letter):
        return module(function("k", step(letter)), head="module @inner")

    trace = load(
        dump("start", module(inner("a"), function("f", step("a")))),
        dump("one", function("k", step("b"))),
        dump("two", inner("c")),
        dump("three", function("k", step("d"))),
    )
    assert [kinds(run.module) for run in trace.passes] == ["aa", "ba", "ca", "da"]


def test_a_tree_of_files(tmp_path):
    files = {f"{n}_p{n}.mlir": dump(f"p{n}", module(function("f", step("a")))) for n in range(11)}
    files["func_func_f/9_0_inner.mlir"] = dump("inner", function("f", step("b")))
    for name, text in files.items():
        (path := tmp_path / "builtin_module_no-symbol-name" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    passes = irkit.load_dump(tmp_path).passes
    assert [(run.name, kinds(run.module)) for run in passes[-3:]] == [
        ("p9", "a"),
        ("inner", "b"),
        ("p10", "a"),
    ]


def test_renumbering_is_no_change(load):
    def chain(first, count):
        return [f"%{n + 1} = arith.muli %{n}, %arg0 : i32" for n in range(first, first + count)]

    before = function("f", "%0 = zoo.dead", "%1 = zoo.old", *chain(1, 50), "zoo.use %51")
    after = function("f", "%0 = zoo.new", *chain(0, 50), "zoo.use %50")
    run = load(dump("one", before), dump("two", after)).passes[1]
    assert changes(run) == ["-%0_old = zoo.dead", "-%0 = zoo.old", "+%0 = zoo.new"]


def test_a_changed_operand_shows_though_the_text_is_the_same(load):
    before = function("f", "%0 = zoo.a", "%1 = zoo.b", "zoo.use %0")
    after = function("f", "%0 = zoo.b", "zoo.use %0")
    run = load(dump("one", before), dump("two", after)).passes[1]
    assert changes(run) == ["-%0_old = zoo.a", "-zoo.use %0_old", "+zoo.use %0"]


def test_locations_tell_equal_ops_apart_and_give_lineage(load):
    def located(*ops):
        return function("f", *[f'zoo.{op} loc("m.py":{line}:1)' for op, line in ops])

    trace = load(
        dump("one", located(("a", 1), ("a", 2))),
        dump("two", located(("b", 1), ("c", 1), ("a", 2))),
    )
    assert changes(trace.passes[1]) == ["-zoo.a", "+zoo.b", "+zoo.c"]
    first, second = (op for op in trace.passes[0].module.walk() if op.name == "zoo.a")
    assert [op.name for op in trace.lineage(first).became] == ["zoo.b", "zoo.c"]
    assert [op.name for op in trace.lineage(second).became] == ["zoo.a"]


def test_a_failed_pass_has_the_tools_error(load):
    failed = dump("one", function("f")).replace("Pass (", "Pass Failed (")
    trace = load(START, "\x1b[1min.mlir:3:8: \x1b[0;31merror: \x1b[0mno way\n  x\n  ^\n", failed)
    assert [run.failed for run in trace.passes] == [False, True]
    assert str(trace.error) == "in.mlir:3:8: error: no way"
    assert "no way" in trace._repr_mimebundle_()["text/plain"]


def test_an_error_that_the_tool_went_on_from_is_no_failure(load):
    trace = load(START, "error: no cache\n", NESTED[0])
    assert trace.passes[1].diagnostics[0].message == "no cache"
    assert kinds(trace.result) == "ab"


def test_a_crash_after_the_last_dump(load):
    trace = load(START, "opt: a.cpp:1: f(): Assertion `x' failed.\nStack dump:\n")
    assert [run.failed for run in trace.passes] == [False, True]
    assert "Assertion `x' failed" in str(trace.error)
    assert "zoo.a" in trace._repr_mimebundle_()["text/plain"]


def test_a_log_cut_anywhere_still_shows(load):
    text = "".join([START, *NESTED[:2]])
    for end in range(START.index("\n"), len(text), 7):
        trace = load(text[:end])
        assert trace.passes[0].name == "start"
        assert all(row.sign in " +-" for run in trace.passes for row in run.diff)


def test_what_is_no_log(load, tmp_path):
    with pytest.raises(irkit.Error, match="found no IR dump"):
        load(function("f"))
    with pytest.raises(irkit.Error, match="cannot open"):
        irkit.load_dump(tmp_path / "missing")


def test_a_large_log_lists_its_passes_without_reading_them(load):
    body = module(function("f", *[step("a")] * 60_000))
    log = "".join([dump(f"p{n}", body.replace("zoo.a", "zoo.b", n // 2)) for n in range(20)])
    irkit.parse("")._repr_mimebundle_()
    began = time.process_time()
    shown = load(log)._repr_mimebundle_()["text/plain"]
    assert time.process_time() - began < 2
    assert (shown.count("no change"), shown.count("changed")) == (10, 9)


def test_the_op_inside_a_mask_keeps_its_unnamed_result(tmp_path):
    (tmp_path / "a.log").write_text("""// -----// IR Dump After CSE (cse) //----- //
func.func @f(%v: vector<3xf32>, %on: vector<3xi1>) -> f32 {
  %r = vector.mask %on { vector.reduction <add>, %v : vector<3xf32> into f32 } : vector<3xi1> -> f32
  return %r : f32
}
""")
    module = irkit.load_dump(tmp_path / "a.log").passes[0].module
    module.verify()
    assert all(op.is_registered for op in module.walk())


def test_the_lines_of_a_long_attribute_stay(load):
    long = "#zoo.composite<2xi8, [\n    1 : i8,\n]>"
    start = dump("start", f"#both = {long}\n" + module(function("f", "zoo.a #both"), function("g")))
    trace = load(start, dump("one", function("f", f"zoo.a {long}").replace("\n  ]", "\n]")))
    assert [kinds(run.module) for run in trace.passes] == ["a", "a"]
    assert not trace.passes[1].changed and not changes(trace.passes[1])


def test_ops_without_symbols_replace_themselves_in_any_order(load):
    def start(*letters):
        return "zoo.start {\n  " + "\n  ".join([f"zoo.{x} @{letters[0]}" for x in letters]) + "\n}"

    first = dump("start", module(start("a", "x"), start("b", "x")))
    one = [dump("one", start(x)) for x in "ab"]
    two = [dump("two", start(x, "y")) for x in "ab"]
    for order in [*one, *two], [one[1], two[1], one[0], two[0]]:
        trace = load(first, *order)
        texts = [kinds(run.module).replace("start", "") for run in trace.passes]
        assert texts == ["axbx", "ab", "ayby"] and all(run.is_exact for run in trace.passes)


def test_a_wrapper_is_no_pass_but_shows_what_an_outer_pass_hid(load):
    whole = module(
        function("f", step("b")), function("g", step("a")), head="module attributes {n = 1}"
    )
    wrapper = dump("nest", whole).replace("NestPass", "detail::OpPipelineAdaptorPass")
    trace = load(START, *[dump(x, function("f", step("b"))) for x in ("one", "two")], wrapper)
    assert [(run.name, run.is_exact) for run in trace.passes[1:]] == [("one", False), ("two", True)]
    assert "n = 1" in trace.passes[2].text


def test_the_dumps_of_llvm_are_no_passes(load):
    llvm = "; *** IR Dump After InstCombinePass on f ***\ndefine void @f() {\n  ret void\n}\n"
    trace = load(START, llvm, llvm.removeprefix("; "), NESTED[0], llvm)
    assert [(run.name, kinds(run.module)) for run in trace.passes] == [
        ("start", "aa"),
        ("one", "ab"),
    ]
