"""Find the term, protein or group that a user names."""

import logging
import re
from collections.abc import Iterable, Sequence
from datetime import date

from ...common.errors import InputError, WarehouseError, listing, suggest
from ..storage.session import Session

log = logging.getLogger("phylovault")

_MOST_LISTED = 10


def go_id(term_no: int) -> str:
    return f"GO:{term_no:07}"


def named(key: str, name: str | None) -> str:
    return f"{key} ({name})" if name else key


def find_term(session: Session, text: str) -> int:
    """The number of a term that any release holds, live or not: by id, name or words of a name."""
    return _find_term(session, text)[0]


def label_term(
    session: Session, text: str, group_no: int | None = None, keys: Sequence[int] = ()
) -> int:
    """The number of the live term that stands for this one at the pinned day.

    Words that fit several names are settled by the terms of a group and of its proteins' `keys`.
    """
    term_no, successor_no, is_root = _find_term(session, text, group_no, keys)
    if is_root:
        raise InputError(f"{text} is a root of the ontology, and never a label. Name a term below.")
    if successor_no is None:
        log.warning("%s is obsolete or not yet defined in the ontology in force", go_id(term_no))
    elif successor_no != term_no:
        log.warning("%s now stands for %s", go_id(successor_no), go_id(term_no))
    return successor_no or term_no


def _find_term(
    session: Session, text: str, group_no: int | None = None, keys: Sequence[int] = ()
) -> tuple[int, int | None, bool]:
    found = session.rows("lookup/term", text=text)
    if len({successor_no or term_no for term_no, successor_no, *_ in found}) > 1:
        ids = listing(go_id(row[0]) for row in found)
        raise InputError(f"several terms are named {text!r}. Give one id: {ids}.")
    is_id = re.fullmatch(r"\s*(GO[:_]?)?\d+\s*", text, re.IGNORECASE)
    # A term that was live once has a history, but no group can have it now.
    is_meant = found and (found[-1][1] or (found[-1][3] and group_no is None))
    if not (is_id or is_meant) and (words := re.findall(r"[^\W_]+", text.lower())):
        fitting = session.rows("lookup/terms_with_words", words=words, group_no=group_no, keys=keys)
        if len(fitting) == 1:
            log.warning("%r is taken as %s (%s)", text, go_id(fitting[0][0]), fitting[0][1])
            return fitting[0][0], fitting[0][0], False
        if fitting and not found:
            terms = listing((f"{name} ({go_id(no)})" for no, name in fitting), _MOST_LISTED)
            raise InputError(f"several terms fit {text!r}. Give one: {terms}.")
    if found:
        return found[-1][:3]
    names = [] if is_id else [name for (name,) in session.rows("lookup/similar_terms", text=text)]
    hint = suggest(text, names) if names else "An id looks like GO:0006412."
    raise InputError(f"no release holds the term {text!r}. {hint}")


def match_proteins(session: Session, texts: Iterable[str]) -> dict[str, list[int]]:
    """The keys of the proteins that each text names: by id, former accession, symbol or synonym."""
    return _match(session, texts, "proteins_by_id", "proteins_by_name", "proteins_by_synonym")


def find_protein(session: Session, text: str) -> int:
    """The key of the one protein that a text names."""
    if keys := match_proteins(session, [text])[text]:
        return sole_protein(session, text, keys)
    raise InputError(f"no release holds a protein {text!r}. Give an accession or a gene symbol.")


def sole_protein(session: Session, text: str, keys: list[int]) -> int:
    if len(keys) == 1:
        return keys[0]
    found = session.rows("lookup/protein_organisms", keys=keys[:_MOST_LISTED])
    proteins = "; ".join(f"{protein} ({organism})" for _, protein, organism in found)
    rest = f"; and {len(keys) - len(found):,} more" if len(keys) > len(found) else ""
    raise InputError(f"several proteins are called {text!r}. Give one id: {proteins}{rest}.")


def require_groups(session: Session) -> date:
    """The date of the groups release in force."""
    if release := session.value("lookup/groups_release"):
        return release
    raise WarehouseError("no groups are loaded. Run `load oma`, `load groups` or `sync`.")


def match_groups(session: Session, texts: Iterable[str]) -> dict[str, list[int]]:
    """The numbers of the groups that each text names: by id, member, name or member's protein."""
    steps = ("id", "spelling", "member", "accession", "name")
    found = _match(session, texts, *(f"groups_by_{step}" for step in steps))
    proteins = match_proteins(session, [text for text, groups in found.items() if not groups])
    if pairs := [(text, key) for text, keys in proteins.items() for key in keys]:
        asked, keys = zip(*pairs, strict=True)
        for text, group_no in session.rows("lookup/groups_of_proteins", texts=asked, keys=keys):
            found[text].append(group_no)
    return found


def find_group(session: Session, text: str) -> int:
    """The number of the one group that a text names."""
    return find_groups(session, [text])[0]


def find_groups(session: Session, texts: Sequence[str]) -> list[int]:
    """`find_group` for many texts at once."""
    found = match_groups(session, texts)
    for text, groups in found.items():
        if len(groups) != 1:
            raise _several_groups(session, text, groups) if groups else _no_group(session, text)
    return [found[text][0] for text in texts]


def group_names(session: Session, group_nos: Iterable[int]) -> dict[int, tuple[str, str | None]]:
    """The id and the name of each group."""
    rows = session.rows("lookup/group_names", group_nos=[*map(int, group_nos)])
    return {group_no: (group_id, name) for group_no, group_id, name, _ in rows}


def _several_groups(session: Session, text: str, groups: list[int]) -> InputError:
    keys = match_proteins(session, [text])[text][: 10 * _MOST_LISTED]
    proteins = {key: rest for key, *rest in session.rows("lookup/protein_organisms", keys=keys)}
    held = session.rows("lookup/groups_of_proteins", texts=[*map(str, keys)], keys=keys)
    notes = {group_no: "{} of {}".format(*proteins[int(key)]) for key, group_no in held}
    options = [
        named(group_id, ": ".join(filter(None, (name, notes.get(group_no)))))
        for group_no, (group_id, name) in group_names(session, groups).items()
    ]
    ids = listing(options, _MOST_LISTED)
    return InputError(f"several groups fit {text!r}. Give one id: {ids}.")


def _no_group(session: Session, text: str) -> InputError:
    release = require_groups(session)
    if match_proteins(session, [text])[text]:
        return InputError(f"the protein {text} is in no group of the release of {release}.")
    similar = [name for (name,) in session.rows("lookup/similar_groups", text=text)]
    hint = f"Did you mean {similar[0]!r}?" if similar else "The relation `groups` lists them."
    return InputError(
        f"the groups release of {release} has no group {text!r}, by id, name or member. {hint}"
    )


def _match(session: Session, texts: Iterable[str], *steps: str) -> dict[str, list[int]]:
    """Each text's matches from the first of the statements that has any."""
    found = {text: [] for text in texts}
    by_stripped = {text.strip(): [] for text in found}
    for step in steps:
        if left := [text for text, matches in by_stripped.items() if text and not matches]:
            for text, number in sorted(session.rows(f"lookup/{step}", texts=left)):
                by_stripped[text].append(number)
    return {text: by_stripped[text.strip()] for text in found}
