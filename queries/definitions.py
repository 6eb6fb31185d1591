"""Turn the `.sql` files into the statements that define a warehouse's tables, macros and views.

A file in `relations/` is one query. Its opening comment describes the relation, and the comment
beside a column describes the column. If it passes `(as_of)`, it also becomes a macro `NAME_at`.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

lazy from sqlglot import exp, parse_one

from . import identifier, labelling, literal, sql_names, sql_text


@dataclass(frozen=True)
class Relation:
    name: str
    query: str
    description: str
    dated: bool
    comments: dict[str, str]


@cache
def digest() -> str:
    """Changes whenever a definition does, so that a warehouse can tell that its own are stale."""
    names = [name for folder in ("schema", "rules", "relations") for name in sql_names(folder)]
    text = labelling.filled_in("".join(name + sql_text(name) for name in names))
    return hashlib.sha256(text.encode()).hexdigest()


def tables() -> str:
    return "".join(map(sql_text, sql_names("schema")))


def rules() -> str:
    return labelling.filled_in("".join(map(sql_text, sql_names("rules"))))


def views() -> str:
    return ";\n".join(_view_statements())


def _view_statements() -> Iterator[str]:
    for relation in relations():
        name, query = relation.name, relation.query
        if relation.dated:
            yield f"create or replace macro {name}_at(as_of) as table\n{query}"
            query = f"from {name}_at(_pinned_day())"
        yield f"create or replace view {name} as\n{query}"
        yield f"comment on view {name} is {literal(relation.description)}"
        for column, comment in relation.comments.items():
            yield f"comment on column {name}.{identifier(column)} is {literal(comment)}"


@cache
def dated_relations() -> list[str]:
    """The names of the relations that depend on the day, found without parsing them."""
    dated = [name for name in sql_names("relations") if "(as_of)" in sql_text(name)]
    return [name.removeprefix("relations/") for name in dated]


@cache
def relations() -> list[Relation]:
    """The public relations. A column without a comment takes the first one given for its name."""
    found = [_read(name) for name in sql_names("relations")]
    glossary: dict[str, str] = {}
    for relation in found:
        glossary = {name: text for name, text in relation.comments.items() if text} | glossary
    for relation in found:
        for name, text in relation.comments.items():
            relation.comments[name] = text or glossary[name]
    return found


def _read(name: str) -> Relation:
    lines = sql_text(name).splitlines()
    header = list(takewhile(lambda line: line.startswith("--"), lines))
    query = "\n".join(lines[len(header) :])
    tree = parse_one(query, dialect="duckdb", into=exp.Select)
    return Relation(
        name=name.removeprefix("relations/"),
        query=query,
        description=" ".join(line.removeprefix("--").strip() for line in header),
        dated=name.removeprefix("relations/") in dated_relations(),
        comments={
            column.alias_or_name: " ".join(
                comment.strip() for node in column.walk() for comment in node.comments or ()
            )
            for column in tree.expressions
        },
    )
