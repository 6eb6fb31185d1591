"""One organism's history: `sync` from a mirror of real files, and `enrich` over it."""

import gzip
import shutil
from pathlib import Path

from .inputs import Inputs
from .measure import Cost, call, cli, median, script, show, timed

YEARS = range(2005, 2027)
GENES = "motA motB cheA cheB cheR cheW cheY cheZ tap tar trg tsr aer fliA fliC fliD fliG fliM fliN"
GENES += " flgB flgC flgE flgG flgK flgL flgM flhA flhB ycgR ompF"


def _sync(inputs: Inputs, db: Path) -> Cost:
    mirror = inputs.kept("go-mirror", lambda folder: _write_mirror(folder, inputs.data))
    years = f"{YEARS[0]}-{YEARS[-1]}"
    return cli(db, "sync", "--organism", "ecoli", "--years", years, "--mirror", mirror)


def _write_mirror(mirror: Path, data: Path) -> None:
    """The real files take turns, so that every year changes both the annotations and GO."""
    ontologies, gafs = sorted(data.glob("go/go-20*")), sorted(data.glob("ecoli-gaf/*"))
    for before_last, year in enumerate(reversed(YEARS)):
        folder = mirror / f"release.geneontology.org/{year}-01-01"
        (folder / "ontology").mkdir(parents=True)
        (folder / "annotations").mkdir()
        obo, gaf = (files[-1 - before_last % len(gafs)] for files in (ontologies, gafs))
        with gzip.open(obo) as packed, (folder / "ontology/go-basic.obo").open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        shutil.copyfile(gaf, folder / "annotations/ecocyc.gaf.gz")


def sync(inputs: Inputs) -> None:
    """One organism from a local mirror"""
    show(f"{len(YEARS)} years of *E. coli* and GO", _sync(inputs, inputs.fresh("ours.duckdb")))


def enrichment(inputs: Inputs) -> None:
    """30 genes of *E. coli*. Peer: goatools, from its files"""
    db = inputs.kept("ecoli-years.duckdb", lambda db: _sync(inputs, db))
    (genes := inputs.fresh("genes.txt")).write_text(GENES.replace(" ", "\n"))
    folder = inputs.work / f"go-mirror/release.geneontology.org/{YEARS[-1]}-01-01"
    gaf = inputs.fresh("ecocyc.gaf")
    gaf.write_bytes(gzip.decompress((folder / "annotations/ecocyc.gaf.gz").read_bytes()))
    files = folder / "ontology/go-basic.obo", gaf, genes
    ours = median(lambda: cli(db, "enrich", genes, "--evidence", "all"))
    show("One list, command", ours, script("enrichment.goatools", *files))
    ours = median(lambda: call("enrichment.phylovault", db, genes).result)
    show("One list, Python", ours, call("enrichment.goatools", *files).result)
    show("`--against`, command", median(lambda: cli(db, "enrich", genes, "--against", 2023)))
    show(f"`--history` of {len(YEARS)} releases, command", cli(db, "enrich", genes, "--history"))


def phylovault(db: Path, genes: Path) -> Cost:
    import pandas  # noqa: F401  Neither side's imports are timed.

    from phylovault.studies import enrich
    from phylovault.warehouse import Warehouse

    return timed(enrich, Warehouse(db), genes, evidence="all")._replace(result=None)


def goatools(obo: Path, gaf: Path, genes: Path) -> Cost:
    import scipy.stats  # noqa: F401
    from goatools.anno.gaf_reader import GafReader
    from goatools.go_enrichment import GOEnrichmentStudy
    from goatools.obo_parser import GODag

    def study() -> None:
        ontology = GODag(str(obo), optional_attrs={"relationship"}, prt=None)
        reader, symbols = GafReader(str(gaf), prt=None), set(Path(genes).read_text().split())
        terms = reader.get_id2gos(namespace="all", prt=None)
        listed = {each.DB_ID for each in reader.associations if each.DB_Symbol in symbols}
        options = {"relationships": {"part_of"}, "methods": ["fdr_bh"], "alternative": "greater"}
        GOEnrichmentStudy(terms, terms, ontology, log=None, **options).run_study(listed, prt=None)

    return timed(study)
