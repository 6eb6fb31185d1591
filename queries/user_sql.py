"""Check SQL that users write, and rewrite its time travel."""

import sys
from collections.abc import Callable, Mapping
from datetime import date

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from ..common.errors import QueryError, suggest
from .definitions import dated_relations

MOST_CHARACTERS = 1_000_000
_FRAMES_FOR_100_LEVELS = 4_000  # Python's default lets sqlglot parse only 40 levels of brackets.

_QUERIES = (exp.Query, exp.Values, exp.Pivot, exp.Describe, exp.Summarize, exp.Show)
_WRITES = (
    exp.Insert,
    exp.Update,
    exp.Delete,
    exp.Merge,
    exp.Copy,
    exp.Create,
    exp.Into,
    exp.Command,
)
# Other table functions can write logs, checkpoint, or run SQL that was never checked.
_PURE_FUNCTIONS = {
    "range",
    "generate_series",
    "unnest",
    "explode",
    "json_each",
    "clade",
    "clade_at",
}
_READING_PREFIXES = ("read_", "duckdb_", "pragma_", "parquet_", "glob")


Narrow = Callable[[date | None, dict[str, str]], str | None]


def pinned_query(
    text: str,
    day_of: Callable[[str], date],
    *,
    may_read_files: bool,
    params: Mapping[str, object] | None = None,
    narrow: Narrow | None = None,
) -> str:
    """Accept one query, and turn each `at (version => …)` into a call of the relation's macro.

    `day_of` gives the day that a year or a date stands for. `narrow` may give a query to stand in
    for `group_terms` on a day, where the user wants only the rows with certain values.
    """
    tree = _parse(text)
    if not isinstance(tree, _QUERIES) or tree.find(*_WRITES):
        raise QueryError(
            "only queries are accepted here, such as `select term from terms where …`."
        )
    _check_table_functions(tree, may_read_files)
    is_rewritten = False
    for table in list(tree.find_all(exp.Table)):
        day = day_of(_version(table)) if table.args.get("when") else None
        alias = table.args.get("alias") or exp.TableAlias(this=table.this)
        wanted = _wanted_group_terms(table, params or {})
        if narrow and wanted and (stand_in := narrow(day, wanted)):
            table.replace(exp.Subquery(this=_parse(stand_in), alias=alias))
        elif day:
            argument = exp.cast(exp.Literal.string(day), "date")
            table.set("this", exp.Anonymous(this=f"{table.name}_at", expressions=[argument]))
            table.set("alias", alias)
            table.set("when", None)
        else:
            continue
        is_rewritten = True
    # If possible as typed, so that DuckDB's messages point into the user's own text.
    return tree.sql(dialect="duckdb") if is_rewritten else text


def condition(text: str) -> str:
    """Accept one SQL condition, fit to be placed in a `where` clause."""
    tree = _parse(text)
    if not isinstance(tree, exp.Condition) or tree.find(*_WRITES):
        raise QueryError(
            f"{text!r} is not a SQL condition, such as \"evidence in ('IDA', 'IMP')\"."
        )
    _check_table_functions(tree, may_read_files=False)
    return tree.sql(dialect="duckdb", comments=False)


def _parse(text: str) -> exp.Expr:
    if len(text) > MOST_CHARACTERS:
        raise QueryError(f"the SQL is longer than the limit of {MOST_CHARACTERS:,} characters.")
    too_deep = QueryError("the SQL is nested too deeply. Name its steps in `with`.")
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_FOR_100_LEVELS))
    try:
        trees = sqlglot.parse(text, dialect="duckdb")
    except ParseError as error:
        if "recursion depth" in str(error):
            raise too_deep from None
        at = error.errors[0] if error.errors else None
        place = f" at line {at['line']}, column {at['col']}, near {at['highlight']!r}" if at else ""
        raise QueryError(f"the SQL has a syntax error{place}.") from None
    except SqlglotError:
        raise QueryError("the SQL has a quote or a comment that is never closed.") from None
    except RecursionError:
        raise too_deep from None
    trees = [tree for tree in trees if tree and not isinstance(tree, exp.Semicolon)]
    if len(trees) != 1:
        raise QueryError(f"expected one query, found {len(trees)} statements.")
    return trees[0]


def _check_table_functions(tree: exp.Expr, may_read_files: bool) -> None:
    macros = {f"{name}_at" for name in dated_relations()}
    for source in tree.find_all(exp.Table, exp.Lateral):
        call = source.this.expression if isinstance(source.this, exp.Dot) else source.this
        if not isinstance(call, exp.Func):
            continue
        name = (call.name if isinstance(call, exp.Anonymous) else call.sql_name()).lower()
        if name in _PURE_FUNCTIONS | macros:
            continue
        if not name.startswith(_READING_PREFIXES):
            raise QueryError(f"{name}() is not allowed in a query. {suggest(name, sorted(macros))}")
        if not may_read_files:
            raise QueryError(
                f"{name}() is not allowed: this query may read the warehouse, but not files."
            )


def _version(table: exp.Table) -> str:
    name = table.name.lower()
    dated = dated_relations()
    if name not in dated:
        raise QueryError(f"{table.name} has no versions to choose from. {suggest(name, dated)}")
    version = table.args["when"].expression
    while isinstance(version, exp.Cast):
        version = version.this
    if not isinstance(version, exp.Literal):
        raise QueryError(
            f"the version of {name} must be a year or a quoted date, as in "
            "`at (version => 2013)` or `at (version => '2013-01-31')`."
        )
    return version.name


def _wanted_group_terms(table: exp.Table, params: Mapping[str, object]) -> dict[str, str]:
    """By column, the text that every row must have, in a plain `from group_terms … where`."""
    select = table.parent_select
    extras = {key for key, value in table.args.items() if value} - {"this", "alias", "when"}
    if not (
        table.name.lower() == "group_terms"
        and isinstance(table.parent, exp.From)
        and select is table.parent.parent
        and select is not None
        and not (extras or table.alias_column_names or select.args.get("sample"))
        and all(cte.alias.lower() != "group_terms" for cte in table.root().find_all(exp.CTE))
        and all(
            join.side in ("", "LEFT") and join.method in ("", "NATURAL")
            for join in select.args.get("joins") or ()
        )
        and (where := select.args.get("where"))
    ):
        return {}
    wanted = {}
    for test in where.this.flatten() if isinstance(where.this, exp.And) else [where.this]:
        if isinstance(test, exp.EQ) and isinstance(column := test.this, exp.Column):
            other = test.expression
            value = other.name if other.is_string else None
            value = params.get(other.name) if isinstance(other, exp.Placeholder) else value
            if isinstance(value, str) and column.table in ("", table.alias_or_name):
                wanted[column.name.lower()] = value
    return wanted
