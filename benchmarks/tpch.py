"""Checks that TPC-H plans give DataFusion's rows after a trip through irkit's text, and after
each pass: `python benchmarks/tpch.py FOLDER`, for a folder of binary plans (`*.pb`).

The expected rows come from the file's own bytes, which irkit has not touched.
"""

import argparse
import math
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pyarrow as pa
from datafusion import SessionConfig, SessionContext
from datafusion.substrait import Consumer, Serde

import irkit
import irkit.substrait

PASSES = [
    f"substrait-{name}"
    for name in ("upgrade", "push-down-filters", "prune-columns", "emit-deduplication")
]
PIPELINES = {"text": None, **{name: name for name in PASSES}, "all passes": ",".join(PASSES)}


def generate(folder, scale):
    program = Path(sysconfig.get_path("scripts"), "tpchgen-cli")
    subprocess.run([program, "parquet", "-s", scale, "-o", folder], check=True)
    return {path.stem: path for path in Path(folder).glob("*.parquet")}


def run_untouched(path, tables):
    session = SessionContext(SessionConfig().with_target_partitions(1))
    for name, table in tables.items():
        session.register_parquet(name, table)
    logical = Consumer.from_substrait_plan(session, Serde.deserialize_bytes(path.read_bytes()))
    return session.create_dataframe_from_logical_plan(logical).to_arrow_table()


def heading(table):
    """A view is only another way to store strings."""
    types = [pa.string() if type == pa.string_view() else type for type in table.schema.types]
    return table.column_names, types


def are_same(left, right):
    """In names, types and order too. A sum of floats may differ in its last digits."""
    cells = [[cell for column in table for cell in column.to_pylist()] for table in (left, right)]
    return (
        heading(left) == heading(right)
        and left.num_rows == right.num_rows
        and all(
            a == b or (type(a) is type(b) is float and math.isclose(a, b, rel_tol=1e-12))
            for a, b in zip(*cells, strict=True)
        )
    )


def problems(path, expected, engine):
    for label, pipeline in PIPELINES.items():
        try:
            module = irkit.apply(irkit.load(path), pipeline) if pipeline else irkit.load(path)
            if not are_same(expected, engine.execute(irkit.parse(str(module)))):
                yield f"{label}: other rows"
        except irkit.Error as error:
            yield f"{label}: {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", default="0.05", help="TPC-H's scale factor")
    arguments = parser.parse_args()
    if not (paths := sorted(arguments.folder.glob("*.pb"))):
        parser.error(f"there is no *.pb file in {arguments.folder}")
    passed = 0
    with tempfile.TemporaryDirectory() as folder:
        tables = generate(folder, arguments.scale)
        engine = irkit.substrait.engine(tables)
        for path in paths:
            expected = run_untouched(path, tables)
            found = list(problems(path, expected, engine))
            print(f"{path.stem}: {expected.num_rows:5} rows", *found or ["same"], sep="  ")
            passed += not found
    print(f"{passed} of {len(paths)} plans keep their rows after: {', '.join(PIPELINES)}")
    return passed < len(paths)


if __name__ == "__main__":
    sys.exit(main())
