"""Random queries that have one right answer, on tables with nulls and duplicates."""

import datetime
import math
import random
import re
from decimal import Decimal

import duckdb
import pyarrow as pa

import irkit
from irkit import substrait

PASSES = [
    "substrait-upgrade",
    "substrait-push-down-filters",
    "substrait-prune-columns",
    "substrait-emit-deduplication",
    "cse",
    "canonicalize",
]
SETTINGS = {"threads": 1, "disable_database_invalidation": True}
DAYS = [datetime.date(2020, 1, 31), datetime.date(2020, 2, 29), datetime.date(2021, 12, 5)]
COLUMNS = {
    "a": ("int", pa.int64(), [0, 1, 2, 2, 3, -4]),
    "b": ("int", pa.int32(), [1, 1, 2, 5]),
    "f": ("float", pa.float64(), [0.5, 1.0, 2.5, -1.25]),
    "m": ("decimal", pa.decimal128(9, 2), [Decimal("1.25"), Decimal("2.00"), Decimal("-0.10")]),
    "s": ("text", pa.string(), ["", "ab", "Ab", "b c", "it's", "é%"]),
    "d": ("date", pa.date32(), DAYS),
    "k": ("bool", pa.bool_(), [True, False]),
    "p": (
        "struct",
        pa.struct([("x", pa.int64()), ("y", pa.string())]),
        [{"x": 1, "y": "ab"}, {"x": None, "y": "z"}, {"x": 2, "y": None}],
    ),
}
KINDS = ["int"] * 5 + ["text", "text", "date", "float", "decimal", "bool"]
LITERALS = {
    "int": ["0", "1", "2", "3", "(-4)"],
    "float": ["0.5e0", "2.5e0"],
    "decimal": ["CAST(2 AS DECIMAL(9, 2))", "1.25", "0.1"],
    "text": ["'ab'", "''", "'it''s'", "'b'"],
    "date": [f"DATE '{day}'" for day in DAYS],
    "bool": ["TRUE", "FALSE"],
}
FORMS = {
    "int": [
        *("<int> + <int>", "<int> - <int>", "<int> * 2", "<int> % 3", "- <int>", "abs(<int>)"),
        *("length(<text>)", "strpos(<text>, 'b')", "CAST(<bool> AS INT)", "CAST(<float> AS INT)"),
        *[f"extract({part} FROM <date>)" for part in ("year", "month", "day", "dow", "quarter")],
        *("greatest(<int>, <int>)", "least(<int>, <int>)", "<date> - <date>"),
        *("<int> // 2", "CAST(<decimal> AS INT)"),
    ],
    "float": [
        "<float> + <int>",
        "<float> * <float>",
        "<float> / 2",
        "<int> / 4",
        "<decimal> / 2",
        "coalesce(<float>, <decimal>)",
        "floor(<float>)",
        "round(<float>)",
    ],
    "decimal": [
        "<decimal> + <decimal>",
        "<decimal> * 2",
        "abs(<decimal>)",
        "<int> * 0.1",
        "ceil(<decimal>)",
        "round(<decimal>, 1)",
    ],
    "text": [
        *("<text> || <text>", "concat(<text>, <text>)", "upper(<text>)", "lower(<text>)"),
        *("substring(<text>, 2, 2)", "substring(<text> FROM 1 FOR 1)", "trim(<text>)"),
        *("replace(<text>, 'b', 'xx')", "left(<text>, 1)", "CAST(<int> AS VARCHAR)"),
    ],
    "date": [
        *("CAST(<date> + INTERVAL '1' MONTH AS DATE)", "CAST(<date> - INTERVAL '3 days' AS DATE)"),
        *("CAST(date_trunc('month', <date>) AS DATE)", "<date> + 29"),
    ],
    "bool": [
        *["<any> <sign> <any>"] * 8,
        *["<bool> AND <bool>", "<bool> OR <bool>"] * 2,
        *("NOT <bool>", "<any> IS <not> NULL", "<bool> IS <not> TRUE", "<int> <sign> <float>"),
        *("<decimal> <sign> <float>", "<date> + INTERVAL 1 MONTH <sign> <date>"),
        *("<any> IS <not> DISTINCT FROM <any>", "<any> <not> BETWEEN <any> AND <any>"),
        *("<any> <not> IN (<any>, <any>)", "<int> <not> IN (1, 2, NULL)"),
        *("<text> <not> LIKE '%b%'", "<text> <not> ILIKE 'a_'", "<text> LIKE '%!%' ESCAPE '!'"),
    ],
}
EVERY_KIND = [
    *("CASE WHEN <bool> THEN <same> ELSE <same> END", "CASE <int> WHEN 1 THEN <same> END"),
    *("coalesce(<same>, <same>)", "nullif(<same>, <same>)"),
]
SIGNS = ["=", "=", "<>", "<", "<=", ">", ">="]
JOINS = ["JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN"]
SET_OPERATORS = [
    f"{word}{all}" for word in ("UNION", "EXCEPT", "INTERSECT") for all in ("", " ALL")
]


def make_tables(seed):
    rng, tables = random.Random(seed), {}
    for name, size in ("t", 7), ("u", 5), ("v", rng.choice([0, 1, 3, 4])):
        rows = [
            {
                n: rng.choice(choices) if rng.random() < 0.78 else None
                for n, (_, _, choices) in COLUMNS.items()
            }
            for _ in range(size)
        ]
        schema = pa.schema([(name, type) for name, (_, type, _) in COLUMNS.items()])
        tables[name] = pa.Table.from_pylist(rows + rows[:2], schema)
    return tables


class Queries:
    """A scope is a list of (expression, kind)."""

    def __init__(self, seed):
        self.rng, self.aliases, self.subqueries = random.Random(seed), 0, 0

    def pick(self, choices):
        return self.rng.choice(choices)

    def chance(self, odds):
        return self.rng.random() < odds

    def alias(self):
        self.aliases += 1
        return f"r{self.aliases}"

    def leaf(self, kind, scope):
        columns = [text for text, each in scope if each == kind]
        return self.pick(columns if columns and self.chance(0.85) else LITERALS[kind])

    def value(self, kind, scope, depth=1):
        if depth <= 0 or self.chance(0.15 if kind == "bool" else 0.55):
            return self.leaf(kind, scope)
        kinds, form = (
            {"any": self.pick(KINDS), "same": kind},
            self.pick(FORMS[kind] * 2 + EVERY_KIND),
        )

        def fill(found):
            if found[1] in ("sign", "not"):
                return self.pick(SIGNS if found[1] == "sign" else ["", "NOT"])
            return self.value(kinds.get(found[1], found[1]), scope, depth - 1)

        return f"({re.sub(r'<([a-z]+)>', fill, form)})"

    def may_nest(self, odds):
        self.subqueries += (does := self.subqueries < 3 and self.chance(odds))
        return does

    def condition(self, scope, odds=0.4):
        if not self.may_nest(odds):
            return self.value("bool", scope, 2)
        kind, no = self.pick(KINDS[:8]), self.pick(["", "NOT "])
        left, outer = self.value(kind, scope), scope * self.chance(0.6)
        test = self.pick(
            [
                lambda: f"{no}EXISTS ({self.query([kind], outer)})",
                lambda: f"{left} {no}IN ({self.query([kind], outer)})",
                lambda: (
                    f"{left} {self.pick(SIGNS)} {self.pick(['ANY', 'ALL'])} ({self.query([kind], outer)})"
                ),
                lambda: f"{left} {self.pick(SIGNS)} {self.scalar(kind, outer)}",
            ]
        )()
        return (
            f"({test}) {self.pick(['AND', 'OR'])} {self.value('bool', scope)}"
            if self.chance(0.3)
            else test
        )

    def scalar(self, kind, outer):
        source, scope = self.table()
        where = self.where(scope, outer)
        if self.chance(0.2):
            return f"(SELECT {self.leaf(kind, scope)} AS o FROM {source}{where} ORDER BY o NULLS LAST LIMIT 1)"
        return f"(SELECT {self.aggregate(kind, scope)} FROM {source}{where})"

    def where(self, scope, outer):
        terms = [self.condition(scope + outer)] * self.chance(0.3 if outer else 0.6)
        if outer and self.chance(0.85):
            terms.append(self.link(scope, outer))
        return (
            " WHERE " + " AND ".join(f"({t})" if " OR " in t else t for t in terms) if terms else ""
        )

    def link(self, left, right):
        kind = self.pick(KINDS[:8])
        sign = self.pick(["=", "=", "=", "=", "<", ">=", "<>", "IS NOT DISTINCT FROM"])
        return f"{self.leaf(kind, left)} {sign} {self.leaf(kind, right)}"

    def table(self, outer=(), depth=0):
        alias = self.alias()
        if depth > 0 and self.may_nest(0.25):
            kinds = ["int", *self.rng.choices(KINDS, k=2)]
            scope = [(f"{alias}.c{i}", kind) for i, kind in enumerate(kinds)]
            return f"{'LATERAL ' * bool(outer)}({self.query(kinds, list(outer))}) AS {alias}", scope
        scope = [(f"{alias}.{name}", kind) for name, (kind, _, _) in COLUMNS.items() if name != "p"]
        scope += [(f"{alias}.p.x", "int"), (f"{alias}.p['y']", "text")] * self.chance(0.25)
        return f"{self.pick('tttuuv')} AS {alias}", scope

    def source(self):
        text, scope = self.table(depth=1)
        if len(scope) > 3 and self.chance(0.06):
            other, more = self.table()
            using = f"{text} {self.pick(JOINS[:-1])} {other} USING (a)"
            return using, [*scope, *more, *[("a", "int")] * 4]
        for _ in range(self.pick([0, 0, 0, 1, 1, 2])):
            join = self.pick(JOINS)
            is_lateral = join in ("JOIN", "LEFT JOIN", "CROSS JOIN") and self.chance(0.25)
            other, more = self.table(scope * is_lateral, 1)
            on = self.link(scope, more)
            if self.chance(0.3):
                on = f"({on}) {self.pick(['AND', 'AND', 'OR'])} ({self.condition(scope + more, 0.1)})"
            text += f" {join} {other}" + f" ON {on}" * (join != "CROSS JOIN")
            scope = scope + more
        return text, scope

    def aggregate(self, kind, scope):
        own = [text for text, each in scope if each == kind]
        value = self.value(kind, scope) if own else LITERALS[kind][0]
        distinct = "DISTINCT " * self.chance(0.25)
        calls = {
            "int": [
                f"sum({distinct}{value})",
                "count(*)",
                f"count({distinct}{self.leaf(self.pick(KINDS), scope)})",
            ],
            "float": [f"avg({distinct}{self.leaf('int', scope)})", f"sum({value})"],
            "decimal": [f"sum({value})"],
            "bool": [f"bool_and({value})", f"bool_or({value})"],
        }.get(kind, []) * 2 + [f"min({value})", f"max({value})"]
        return self.pick(calls) + f" FILTER (WHERE {self.value('bool', scope)})" * self.chance(0.2)

    def way(self):
        return self.pick(["", " NULLS FIRST", " DESC NULLS FIRST", " DESC"])

    def frame(self, unit, amounts):
        ends = ["UNBOUNDED PRECEDING", *[f"{n} PRECEDING" for n in amounts[::-1]], "CURRENT ROW"]
        ends += [*[f"{n} FOLLOWING" for n in amounts], "UNBOUNDED FOLLOWING"]
        first = self.rng.randrange(len(ends) - 1)
        return f" {unit} BETWEEN {ends[first]} AND {self.pick(ends[max(first, 1) :])}"

    def window(self, kind, scope):
        keys = [text for text, _ in scope]
        over = f"PARTITION BY {self.pick(keys)} " * self.chance(0.5)
        total = f"{over}ORDER BY " + ", ".join(
            k + self.way() for k in self.rng.sample(keys, len(keys))
        )
        value, nulls = self.leaf(kind, scope), " IGNORE NULLS" * self.chance(0.4)
        key, key_kind = self.pick(scope)
        tied = f"{over}ORDER BY {key}{self.way()}"
        amounts = {"int": ["1", "2"], "float": ["0.5", "1.5"], "date": ["INTERVAL '29' DAY"]}.get(
            key_kind, []
        )
        ends = f"{self.pick(['first_value', 'last_value'])}({value}{nulls})"
        choices = [
            f"{self.aggregate(kind, scope)} OVER ({self.pick([over, tied])})",
            f"{self.aggregate(kind, scope)} OVER ({total}{self.frame('ROWS', ['1', '2'])})",
            f"{self.aggregate(kind, scope)} OVER ({tied}{self.frame('RANGE', amounts)})",
            f"{self.pick(['lag', 'lead'])}({value}{self.pick(['', ', 2'])}{nulls}) OVER ({total})",
            f"{self.pick([ends, f'nth_value({value}, 2{nulls})'])} OVER ({total}{self.frame('ROWS', ['1'])})",
        ]
        if kind == "int":
            choices += [f"{self.pick(['row_number()', 'ntile(3)'])} OVER ({total})"]
            choices += [f"{self.pick(['rank', 'dense_rank'])}() OVER ({tied})"]
            choices += [f"count(*) OVER ({tied}{self.frame('GROUPS', ['1'])})"] * self.chance(0.5)
        return self.pick(choices)

    def grouped(self, kinds, scope):
        keys = list(dict.fromkeys(self.rng.choices(scope, k=self.pick([0, 1, 1, 2, 2, 3]))))
        names = [text for text, _ in keys]
        subsets = [self.rng.sample(names, self.rng.randint(0, len(names))) for _ in range(2)]
        sets = ", ".join(f"({', '.join(each)})" for each in [*subsets, names[::-1]])
        listed = ", ".join(names)
        by = self.pick(
            [listed, listed, f"ROLLUP ({listed})", f"CUBE ({listed})", f"GROUPING SETS ({sets})"]
        )
        items = []
        for kind in kinds:
            choices = [
                self.aggregate(kind, scope),
                *[text for text, each in keys if each == kind] * 2,
            ]
            choices += [f"grouping({', '.join(names[::-1][:2])})"] * (
                kind == "int" and by != listed and bool(keys)
            )
            items.append(self.pick(choices))
        having = f" HAVING {self.aggregate('int', scope)} {self.pick(SIGNS)} 2" * self.chance(0.3)
        return items, f" GROUP BY {by}" * bool(keys) + having

    def select(self, kinds, outer):
        source, scope = self.source()
        where, rest = self.where(scope, outer), ""
        if self.chance(0.3):
            items, rest = self.grouped(kinds, scope)
        else:
            items = [self.value(kind, scope + outer * self.chance(0.1), 2) for kind in kinds]
            i = self.rng.randrange(len(kinds))
            if self.chance(0.3):
                items[i] = self.window(kinds[i], scope)
            elif self.may_nest(0.15):
                items[i] = (
                    self.condition(scope, 1) if kinds[i] == "bool" else self.scalar(kinds[i], scope)
                )
        listed = ", ".join(f"{item} AS c{i}" for i, item in enumerate(items))
        return f"SELECT {'DISTINCT ' * self.chance(0.15)}{listed} FROM {source}{where}{rest}"

    def query(self, kinds, outer, is_ordered=False):
        text = self.select(kinds, outer)
        while self.may_nest(0.15):
            text += f" {self.pick(SET_OPERATORS)} {self.select(kinds, outer)}"
        if is_ordered or self.chance(0.1):
            order = self.rng.sample(range(len(kinds)), len(kinds))
            text += " ORDER BY " + ", ".join(
                self.pick([f"c{i}", str(i + 1)]) + self.way() for i in order
            )
            text += self.pick(
                ["", " LIMIT 0", " LIMIT 3", " LIMIT 3", " LIMIT 2 OFFSET 1", " OFFSET 2"]
            )
        return text


def make_query(seed):
    """The SQL, and whether it orders its rows."""
    maker = Queries(seed)
    kinds, is_ordered = maker.rng.choices(KINDS, k=maker.pick([1, 2, 3])), maker.chance(0.3)
    text = maker.query(kinds, [], is_ordered)
    if maker.chance(0.08) and " u AS" in text:
        text = (
            f"WITH w AS (SELECT * FROM u WHERE a IS NOT NULL OR k) {text.replace(' u AS', ' w AS')}"
        )
    return text, is_ordered


def rows_of(table, is_ordered):
    def plain(cell):
        if not isinstance(cell, int | float | Decimal):
            return cell
        return round(float(cell), 6) + 0.0 if math.isfinite(cell) else str(cell)

    rows = [
        tuple(map(plain, row)) for row in zip(*[c.to_pylist() for c in table.columns], strict=True)
    ]
    return rows if is_ordered else sorted(rows, key=repr)


class Trial:
    """Compares irkit's rows with those of DuckDB, which runs the original SQL."""

    def __init__(self, tables):
        self.engine, self.duckdb = substrait.engine(tables), duckdb.connect(config=SETTINGS)
        for name, table in tables.items():
            self.duckdb.from_arrow(table).create(name)

    def outcome(self, query, is_ordered=False, *, optimize=True, passes=()):
        """`same`, `no answer` if DuckDB has none, `refused: ...` or `wrong: ...`."""
        try:
            expected = rows_of(self.duckdb.sql(query).to_arrow_table(), is_ordered)
        except duckdb.Error:
            return "no answer"
        try:
            plan = self.engine.plan(query, optimize=optimize)
            plans = {"as planned": plan}
            if passes:
                rewritten = substrait.to_bytes(irkit.apply(plan, ",".join(passes)))
                plans["after the passes"] = substrait.from_plan(rewritten)
            for stage, each in plans.items():
                if (rows := rows_of(self.engine.execute(each), is_ordered)) != expected:
                    return f"wrong: {stage}, {rows[:8]} for {expected[:8]}"
        except irkit.Error as error:
            return f"refused: {error}"
        return "same"
