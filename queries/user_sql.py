"""Check SQL that users write, and rewrite its time travel."""

import sys
from collections.abc import Callable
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
_LABELS = ("protein_terms", "group_terms", "term_counts")
_READING_PREFIXES = ("read_", "duckdb_", "pragma_", "parquet_", "glob")


def pinned_query(
    text: str,
    day_of: Callable[[str], date],
    on_labels: Callable[[date | None], None],
    *,
    may_read_files: bool,
) -> str:
    """Accept one query, and turn each `at (version => …)` into a call of the relation's macro.

    `day_of` gives the day that a year or a date stands for. `on_labels` is told each day whose
    labels the query reads, with None for the pinned one.
    """
    tree = _parse(text)
    if not isinstance(tree, _QUERIES) or tree.find(*_WRITES):
        raise QueryError(
            "only queries are accepted here, such as `select term from terms where …`."
        )
    _check_table_functions(tree, may_read_files)
    for table in tree.find_all(exp.Table):
        if table.name.lower() in _LABELS:
            on_labels(day_of(_version(table)) if table.args.get("when") else None)
    dated = [table for table in tree.find_all(exp.Table) if table.args.get("when")]
    for table in dated:
        day = exp.cast(exp.Literal.string(day_of(_version(table)).isoformat()), "timestamp")
        table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this))
        table.set("this", exp.Anonymous(this=f"{table.name}_at", expressions=[day]))
        table.set("when", None)
    # If possible as typed, so that DuckDB's messages point into the user's own text.
    return tree.sql(dialect="duckdb") if dated else text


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
