"""The rows and columns of a run that a user names."""

from collections.abc import Sequence

import numpy as np

from ...common.errors import InputError, listing, suggest
from ...warehouse import Pin, Session
from ...warehouse.history.lookup import find_groups, go_id, group_names, label_term
from .labels import Sources
from .run import Rows

_ASPECTS = {"P": "biological process", "F": "molecular function", "C": "cellular component"}


def find_rows(session: Session, sources: Sources, groups: Sequence[str]) -> Rows:
    """By id, or else as every command finds a group: by its name or by a member."""

    def by_id(ids: list[str]) -> dict[str, int]:
        return dict(session.rows("predictions/groups_by_id", snapshot=sources.snapshot, ids=ids))

    asked = [str(group) for group in groups]
    rows = by_id(asked)
    if others := [text for text in asked if text not in rows]:
        _pin(session, sources, "groups")
        ids = [each for each, _ in group_names(session, find_groups(session, others)).values()]
        rows |= by_id(ids)
        if missing := [each for each in ids if each not in rows]:
            raise InputError(
                f"snapshot {sources.snapshot} leaves out {listing(missing)}. See `snapshot show`."
            )
    return np.array(sorted({*rows.values()}), np.intp)


def find_columns(
    session: Session, sources: Sources, terms: Sequence[str], listable: np.ndarray
) -> dict[int, str]:
    """The terms' ids, by their columns."""
    own = session.rows("predictions/terms", snapshot=sources.snapshot)
    columns = {str(key).lower(): at for at, keys in enumerate(own) for key in keys}
    found = {}
    for text in terms:
        if (key := text.strip().lower()) not in columns:
            _pin(session, sources, "go")
            term = go_id(label_term(session, text))
            if (key := term.lower()) not in columns:
                raise InputError(
                    f"the run was not trained on {term}: snapshot {sources.snapshot} keeps "
                    f"{'only some of ' * ('terms' in sources.spec)}the terms that are on at least "
                    f"{sources.spec['min_groups']} groups. Create one with a lower --min-groups "
                    "(`train --model best` works down to 5), or see which groups evolve with the "
                    f"term's: `phylovault links --term {term}`."
                )
        term, name = own[columns[key]]
        if not listable[columns[key]]:
            raise InputError(
                f"GO marks {term} ({name}) as not for annotation, so it is never predicted. "
                "Name a term below it."
            )
        found[columns[key]] = term
    return found


def find_genome(session: Session, sources: Sources, genome: str) -> int:
    """By id or by name, in any letter case."""
    own = session.rows("predictions/genomes", snapshot=sources.snapshot)
    text = str(genome).strip()
    found = [at for at, (code, _) in enumerate(own) if code == text] or [
        at for at, keys in enumerate(own) if text.lower() in (str(key).lower() for key in keys)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        codes = listing(own[at][0] for at in found)
        raise InputError(f"several genomes are named {text!r}. Give one of {codes}.")
    names = [key for keys in own for key in keys if key]
    raise InputError(f"snapshot {sources.snapshot} has no genome {text!r}. {suggest(text, names)}")


def find_aspect(aspect: str) -> str:
    """P, F or C; also from BP, `function`, `cellular_component` and the like."""
    text = aspect.strip().lower().replace("_", " ")
    for letter, name in _ASPECTS.items():
        kind, thing = name.split()
        if text in (name, thing, thing[0], kind[0] + thing[0]):
            return letter
    raise InputError(
        f"unknown aspect {aspect!r}. Choose P (process), F (function) or C (component)."
    )


def _pin(session: Session, sources: Sources, source: str) -> None:
    """Names come from the latest annotations, for the snapshot's own groups and ontology."""
    sources.require(session, source)
    session.pin(Pin(go_as_of=sources.date_of("go"), groups_as_of=sources.date_of("groups")))
