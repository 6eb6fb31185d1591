"""The organisms that have annotation files of their own in GO's archive."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .errors import InputError, listing, suggest


class Organism(NamedTuple):
    name: str
    species: str
    taxa: tuple[int, ...]
    files: tuple[str, ...]  # such as `sgd`, and since June 2026 `YEAST-mod`
    aliases: tuple[str, ...]


@cache
def organisms() -> list[Organism]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    rows = [f"{line}\t".split("\t") for line in lines if not line.startswith("#")][1:]
    return [
        Organism(name, species, (*map(int, taxa.split()),), (*files.split(),), (*also.split(","),))
        for name, species, taxa, files, also, *_ in rows
    ]


def organism_of(taxon: int) -> str | None:
    """The short name of a taxon's organism, such as `yeast` for both 4932 and 559292."""
    return _names_by_taxon().get(taxon)


@cache
def _names_by_taxon() -> dict[int, str]:
    return {taxon: each.name for each in reversed(organisms()) for taxon in each.taxa}


def find_organism(text: str | int) -> Organism:
    """By its common or scientific name, GO's name of its file, its UniProt code or a taxon id."""
    wanted = _plain(re.sub(r"(?i)^\s*(ncbi)?(taxon|txid)\W*", "", str(text)))
    for spellings in (_names, _binomials):
        found = [each for each in organisms() if wanted and wanted in map(_plain, spellings(each))]
        if len(found) == 1:
            return found[0]
        if found:
            choices = listing(f"{each.name} ({each.species})" for each in found)
            raise InputError(f"several organisms fit {text!r}. Name one: {choices}.")
    hint = suggest(str(text), [name for each in organisms() for name in each[:2]])
    raise InputError(f"GO's archive has no organism {text!r}. {hint} See `phylovault organisms`.")


def _names(organism: Organism) -> list[object]:
    codes = [file.partition("-")[0] for file in organism.files]
    return [*organism[:2], *organism.taxa, *organism.files, *codes, *organism.aliases]


def _binomials(organism: Organism) -> list[str]:
    genus, species, *_ = organism.species.split()
    return [genus + species, genus[0] + species]


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())
