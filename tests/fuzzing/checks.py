"""What must hold for any input. A check returns whether its file was accepted.

What was read must print, and that text must parse. Whatever else is asked of it may be refused,
but only with an `irkit.Error`.
"""

from functools import cache

import irkit
from irkit import substrait
from irkit.formats.files import read_source
from irkit.formats.llvm_ir import to_llvm_ir
from irkit.formats.spirv import serialize
from irkit.formats.substrait import export_plan
from sql_queries import make_tables

TO_LOOPS = [
    "canonicalize",
    "stablehlo-legalize-to-linalg",
    "convert-elementwise-to-linalg",
    "linalg-decompose",
    "linalg-fuse-elementwise-ops",
    "one-shot-bufferize{bufferize-function-boundaries}",
    "convert-linalg-to-loops",
    "convert-complex-to-standard",
]
_PLAN_PASSES = "substrait-upgrade,substrait-push-down-filters,substrait-prune-columns,cse"
_ARGUMENTS = [(), ("si32",), ("decimal<38, 2>?",), ("string", "string?"), ("list<f64>", "si64")]


def _asked(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except irkit.Error as error:
        assert str(error)
        return None


def module(path):
    if (loaded := _asked(irkit.load, path)) is None:
        return False
    irkit.parse(text := str(loaded))
    if "llvm." in text:
        _asked(to_llvm_ir, loaded)
    if "spirv.module" in text:
        _asked(serialize, loaded)
    if "substrait.plan" in text:
        _asked(export_plan, loaded, "binary" if path.suffix == ".pb" else "json")
        for function in substrait.warnings, substrait.to_sql, substrait.explain:
            _asked(function, loaded)
        _asked(irkit.apply, loaded, _PLAN_PASSES)
    return True


def tensor_text(path):
    """Recovery finds an error just where the parser does, and each pass leaves valid IR."""
    faults = irkit.diagnose(read_source(str(path)).text)
    assert all(map(str, faults))
    loaded = _asked(irkit.load, path)
    assert (loaded is None) == any(fault.severity == "error" for fault in faults)
    if loaded is None:
        return False
    irkit.parse(str(loaded))
    irkit.parse(loaded.to_text(generic=True))
    for name in TO_LOOPS:
        loaded = _asked(irkit.apply, loaded, name) or loaded
    return True


def log(path):
    if (first := _asked(irkit.load_dump, path)) is None:
        return False
    for trace in first.compilations[-2:]:
        assert repr(trace) and repr(trace.table()) and repr(trace.find("arith", "f"))
        assert repr(trace.find("%"))
        for run in trace.passes[-4:]:
            assert run.is_exact != bool(run.doubts)
            list(run.diff)
            for name in "text", "before_text", "changed", "outcome":
                _asked(getattr, run, name)
        _asked(getattr, trace, "input")
        if last := _asked(getattr, trace.passes[-1], "module"):  # a dump is parsed only now
            assert str(last) and repr(_asked(trace.lineage, last.walk()[-1]))
    return True


def reproducer(path):
    traces = [_asked(irkit.trace, read_source(str(path)).text)]
    if loaded := _asked(irkit.load, path):
        traces.append(_asked(irkit.trace, loaded))
    for trace in filter(None, traces):
        if trace.error and not isinstance(trace.error, irkit.Error):
            raise trace.error
        assert repr(trace) and bool(trace.reproducer) == trace.has_reproducer
    return any(traces)


@cache
def _engine():
    return substrait.engine(make_tables(1))


def query(path):
    text = read_source(str(path)).text
    if (plan := _asked(_engine().plan, text, optimize=len(text) % 2 == 0)) is None:
        return False
    irkit.parse(str(plan))
    _asked(substrait.to_sql, plan)
    return True


def _calling(urn, name, types):
    row = ", ".join(types)
    values = [f"%a{i}" for i in range(len(types))]
    reads = [
        f"{value} = field_reference %row[{i}] : !substrait.struct<{row}>"
        for i, value in enumerate(values)
    ]
    quoted = irkit.ir.StringAttr
    return f"""substrait.plan {{
      extension_urn @file at {quoted(urn)}
      extension_function @f at @file[{quoted(name)}]
      relation {{
        %t = named_table @t as [{", ".join(map(str, map(quoted, values)))}] : rel<{row}>
        %p = project %t : rel<{row}> -> rel<{", ".join([*types, "unknown"])}> {{
        ^bb0(%row: !substrait.struct<{row}>):
          {" ".join(reads)}
          %r = call @f({", ".join(values)}) {{nonconforming}} : ({row}) -> unknown
          yield %r : unknown
        }}
        yield %p : rel<{", ".join([*types, "unknown"])}>
      }}
    }}"""


def extension(path):
    """Each function is also called, so that its signature is matched and its type derived."""
    if (added := _asked(substrait.add_extension, path)) is None:
        return False
    try:
        assert repr(added)
        for name in list(added.functions)[:2]:
            for types in _ARGUMENTS:
                if data := _asked(substrait.to_bytes, _calling(added.urn, name, types)):
                    substrait.warnings(irkit.parse(str(substrait.from_plan(data))))
    finally:
        substrait.remove_extension(added)
    return True
