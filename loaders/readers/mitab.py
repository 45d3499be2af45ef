"""PSI-MITAB 2.5 to 2.8, as IntAct, DIP, BioGRID, MINT and iRefIndex write it."""

import re
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from kb.loaders.identity.keys import ORF, parse
from kb.loaders.parsing import NOT_A_PROTEIN, Claims, Format, Sample, Tally, Weights, convert_distinct
from kb.loaders.parsing.links import note_not_physical, protein_links, protein_methods
from kb.loaders.parsing.tally import NEGATIVE
from kb.loaders.source import Source

_COLUMNS = {
    "id_a": 0, "id_b": 1, "type": 11, "publications": 8, "alt_a": 2, "alt_b": 3, "alias_a": 4, "alias_b": 5,
    "methods": 6, "taxon_a": 9, "taxon_b": 10, "databases": 12, "confidence": 14,
    "molecule_a": 20, "molecule_b": 21, "negative": 35,
}  # fmt: skip
_HEADER = ("(?:ids?|uniqueidentifier(?:for)?)interactora uida", "alt.*a")
_ENTRY = re.compile(r'(?:"[^"]*"|[^|])+')
_PARTS = re.compile(r'(?:([^:"(]*):)?("[^"]*"|[^(]*)(?:\((.*)\))?')
_OTHER_DATABASE = r'(?i)(?:^|\|)"?(?:chebi|chembl|pubchem|complex|complex portal|rnacentral|ddbj/embl/genbank)"?:'
_OTHER_MOLECULE = r'(?i)^(?:psi-mi:)?"?MI:[0-9]+"?\(.*(?:[rd]na|nucle|molecule|gene|complex|sacchar|bioactive|poly a)'
_MI_SCORE = r"(?i)^(?:.*(?:miscore|mint-score|mentha-score):([^|(]*))?.*$"


class CrossReference(NamedTuple):
    """database:value(note), of which a cell holds several."""

    database: str
    value: str
    note: str


def recognise(sample: Sample) -> object:
    return sample.header_with(*_HEADER) or sample.mostly(
        lambda cells: len(cells) >= 11 and "taxid:" in cells[9] + cells[10] and ":" in cells[0] + cells[6]
    )


def read(sample: Sample, tally: Tally) -> Source:
    header = sample.header_with(*_HEADER) or sample.start()
    weights = Weights(tally)
    # IntAct's older extended layout differs after column 15.
    moved = header.present(molecule_a="types?interactora", molecule_b="types?interactorb", negative="negative")
    for batch in tally.batches(header, _COLUMNS | moved):
        batch = _physical(tally, tally.of_written_organism(batch, "taxon_a", "taxon_b"))
        for side in "ab":
            written = batch[f"id_{side}"] + "\t" + batch[f"alt_{side}"] + "\t" + batch[f"alias_{side}"]
            batch = batch.assign(**{side: convert_distinct(written, _subject), f"written_{side}": written})
        batch = tally.identified(batch, "a", "b")
        batch = weights.scored(batch.assign(score=batch["confidence"].str.replace(_MI_SCORE, r"\1", regex=True)), True)
        for side in "ab":
            tally.add("identifiers", _claims(batch.drop_duplicates([f"written_{side}", f"taxon_{side}"]), side))
        rows = batch[["a", "b", "score", "taxon_a", "taxon_b", "physical"]].assign(
            methods=convert_distinct(batch["methods"], _term_names),
            publications=convert_distinct(batch["publications"], _papers),
            databases=convert_distinct(batch["databases"], _term_names),
        )
        tally.add("interactions", rows)
    weights.finish()
    note_not_physical(tally)
    _interactor.cache_clear()
    return tally.source("interactions", sample.named_release(r"-([0-9]+\.[0-9]+\.[0-9]+)\."))


def _physical(tally: Tally, batch: pd.DataFrame) -> pd.DataFrame:
    batch = tally.skip(batch, batch["negative"].str.lower() == "true", NEGATIVE)
    batch = protein_methods(tally, protein_links(tally, batch, "type"))
    other = pd.Series(False, batch.index)
    for side in "ab":
        unknown = batch[f"id_{side}"].str.contains(_OTHER_DATABASE) & ~batch[f"id_{side}"].str.contains("uniprotkb:")
        other |= unknown | batch[f"molecule_{side}"].str.contains(_OTHER_MOLECULE)
    return tally.skip(batch, other, NOT_A_PROTEIN)


def _entries(cell: str) -> list[CrossReference]:
    parts = (found.groups("") for entry in _ENTRY.findall(cell) if (found := _PARTS.match(entry.strip())))
    return [
        CrossReference(db.lower(), value.strip('" '), note.strip('"'))
        for db, value, note in parts
        if value not in ("", "-")
    ]


def _term_names(cell: str) -> str:
    names = (
        entry.note or f"{entry.database.upper()}:{entry.value}".removeprefix("PSI-MI:") for entry in _entries(cell)
    )
    return "|".join(dict.fromkeys(name.replace("|", "/") for name in names))


def _papers(cell: str) -> str:
    entries = _entries(cell)
    papers = [f"pubmed:{entry.value}" for entry in entries if entry.database == "pubmed" and entry.value.isdecimal()]
    return "|".join(dict.fromkeys(papers or [f"doi:{entry.value}" for entry in entries if entry.database == "doi"]))


def _subject(written: str) -> str:
    return _interactor(written)[0]


@lru_cache(maxsize=1 << 16)
def _interactor(written: str) -> tuple[str, dict[str, list[str]]]:
    """From the three cells that name an interactor: its most specific identifier, and all its names by role."""
    primary, alternative, aliases = (_entries(cell) for cell in written.split("\t")[:3])
    roles: dict[str, list[str]] = {"id": [], "secondary": [], "name": [], "synonym": []}
    among_aliases, has_accession = set(aliases), False
    for entry in primary + alternative + aliases:
        value = (
            f"entrez:{entry.value}" if entry.database.startswith("entrez") and entry.value.isdecimal() else entry.value
        )
        namespace = parse(value).namespace
        if role := _role(entry, namespace, entry in among_aliases, has_accession, bool(roles["name"])):
            roles[role].append(value)
            has_accession |= role == "id" and namespace == "uniprot"
    roles = {role: list(dict.fromkeys(values)) for role, values in roles.items()}
    stable = {kind: [v for v in roles["id"] if parse(v).namespace == kind] for kind in ("entrez", "orf", "uniprot")}
    primary_genes = {f"entrez:{entry.value}" for entry in primary}
    stated = [value for value in stable["entrez"] if value in primary_genes]
    # Several genes can encode one protein, and then none of them stands for it.
    genes = stable["entrez"], stable["orf"]
    single = [found for found in genes if found] if max(map(len, genes)) == 1 else []
    written_ids = [f"{e.database or 'dip'}:{e.value}" if e.database or "DIP-" in e.value else e.value for e in primary]
    choices = [stated, *single, stable["uniprot"], roles["id"], written_ids, [""]]
    return next(found[0] for found in choices if found), roles


def _role(entry: CrossReference, namespace: str, is_alias: bool, has_accession: bool, has_name: bool) -> str | None:
    kind = f"{entry.database} {entry.note}".strip()
    if re.fullmatch(ORF, entry.value):
        return "id" if not is_alias or "locus name" in kind else "synonym"
    if namespace and not is_alias and not entry.note.startswith("gene name"):
        later_accession = namespace == "uniprot" and has_accession
        return "secondary" if later_accession or "trembl" in kind else "id"
    # BioGRID's first alternative that is no number is the symbol.
    first_word = entry.database.startswith("entrez") and not is_alias and not has_name and not entry.note
    if kind.endswith("gene name") or entry.database == "hgnc" or first_word:
        return "name"
    return "synonym" if re.match("uniprot|entrez|gene name|locus name|orf name|psi-mi", kind) else None


def _claims(batch: pd.DataFrame, side: str) -> pd.DataFrame:
    claims, written = Claims(batch[side], batch[f"taxon_{side}"]), batch[f"written_{side}"]
    said = [_interactor(cells)[1] for cells in written.tolist()]
    for role in ("id", "secondary", "name", "synonym"):
        claims.add(role, pd.Series(["\t".join(roles[role]) for roles in said], batch.index, "str"), "\t")
    return claims.distinct()


FORMATS = (Format("mitab", "PSI-MITAB", recognise, read),)
