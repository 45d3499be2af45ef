"""The public sources of an organism: where each one is, and how it becomes a file that a reader takes."""

import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode

from kb.core.organisms import NAMES, species
from kb.download.transfer import DownloadError
from kb.loaders.downloads.cache import Copy, Downloads, NotCovered

UNIPROT = "https://rest.uniprot.org/uniprotkb/search"
STRING_VERSION = "https://string-db.org/api/json/version"
STRING = "https://stringdb-downloads.org/download/{table}.v{version}/{taxon}.{table}.v{version}.txt.gz"
BIOGRID = "https://downloads.thebiogrid.org/Download/BioGRID/Latest-Release/BIOGRID-ORGANISM-LATEST.tab3.zip"
GO = "https://current.geneontology.org/ontology/go-basic.obo"
GO_ANNOTATIONS = "https://current.geneontology.org/annotations/gaf/{mnemonic}-uniprot.gaf.gz"
GOA_PROTEOMES = "https://ftp.ebi.ac.uk/pub/databases/GO/goa/proteomes/{file}"
COMPLEX_PORTAL = "https://ftp.ebi.ac.uk/pub/databases/intact/complex/current/complextab/{taxon}.tsv"
SIFTS = "https://ftp.ebi.ac.uk/pub/databases/msd/sifts/flatfiles/tsv/pdb_chain_uniprot.tsv.gz"
REACTOME = "https://reactome.org/download/current/UniProt2Reactome_All_Levels.txt"

UNIPROT_FIELDS = (
    "accession,id,reviewed,protein_name,gene_primary,gene_synonym,gene_oln,gene_orf,organism_id,"
    "xref_geneid,xref_refseq,xref_string,xref_hgnc,xref_mgi,xref_sgd,sequence"
)
STRING_TABLES = {
    "string": ("protein.physical.links.detailed", "string-links"),
    "string_info": ("protein.info", "string-info"),
    "string_aliases": ("protein.aliases", "string-aliases"),
}
STRING_MIN_SCORE = 0.4  # STRING's "medium confidence", the default of its site


@dataclass(frozen=True)
class Organism:
    """How the sites name an organism. Some file it under its reference strain."""

    strain: int
    string_taxon: int
    mnemonic: str = ""  # UniProt's; the GO Consortium names its files by it
    reviewed: bool = False  # Swiss-Prot covers the proteome

    @property
    def taxon(self) -> int:
        return species(self.strain)

    @property
    def name(self) -> str:
        return re.sub(r"\W+", "_", NAMES.get(self.taxon, str(self.taxon)).lower())


ORGANISMS = {
    9606: Organism(9606, 9606, "HUMAN", reviewed=True),
    10090: Organism(10090, 10090, "MOUSE", reviewed=True),
    4932: Organism(559292, 4932, "YEAST", reviewed=True),
    4896: Organism(284812, 284812, "SCHPO", reviewed=True),
    562: Organism(83333, 511145, "ECOLI", reviewed=True),
    10116: Organism(10116, 10116, "RAT"),
    7955: Organism(7955, 7955, "DANRE"),
    7227: Organism(7227, 7227, "DROME"),
    6239: Organism(6239, 6239, "CAEEL"),
    3702: Organism(3702, 3702, "ARATH"),
    44689: Organism(44689, 44689, "DICDI"),
    **{species(strain): Organism(strain, strain) for strain in (224308, 83332, 208964, 237561, 36329, 39947)},
}


def organism_of(taxon: int) -> Organism:
    return ORGANISMS.get(species(taxon), Organism(taxon, taxon))


@dataclass(frozen=True)
class Fetched:
    """A file ready to load as the dataset `name`."""

    name: str
    format: str  # named, so that a site's error message is not taken for some other kind of table
    path: Path
    url: str
    release: str
    min_score: float | None = None
    of_organism: bool = True


def uniprot(organism: Organism, downloads: Downloads) -> list[Fetched]:
    url = _uniprot_search(organism)
    copy = downloads.uniprot_table(url)
    return [Fetched(f"{organism.name}_uniprot", "uniprot-tsv", copy.path, url, copy.release)]


def string(organism: Organism, downloads: Downloads) -> list[Fetched]:
    version = _string_version(downloads)
    fetched = []
    for name, (table, format) in STRING_TABLES.items():
        url = STRING.format(table=table, version=version, taxon=organism.string_taxon)
        with _if_covered(url):
            path = downloads.file(url).path
        floor = STRING_MIN_SCORE if name == "string" else None
        fetched.append(Fetched(f"{organism.name}_{name}", format, path, url, f"v{version}", floor))
    return fetched


def biogrid(organism: Organism, downloads: Downloads) -> list[Fetched]:
    copy = downloads.file(BIOGRID)
    with _unpacking(BIOGRID, downloads), zipfile.ZipFile(copy.path) as archive:
        members = [name for name in sorted(archive.namelist()) if _is_about(organism.taxon, archive, name)]
        if not members:
            raise NotCovered(BIOGRID, f"the archive has no file for taxon {organism.taxon}")
        table = _excerpt(copy, organism.taxon, _joined(archive, members))
    release = re.search(r"-([\d.]+)\.tab3", members[0])
    return [Fetched(f"{organism.name}_biogrid", "biogrid", table, BIOGRID, release[1] if release else copy.release)]


def go(organism: Organism, downloads: Downloads) -> list[Fetched]:
    if organism.mnemonic:
        url = GO_ANNOTATIONS.format(mnemonic=organism.mnemonic)
    else:
        url = GOA_PROTEOMES.format(file=quote(_goa_file(organism, downloads), safe=""))
    ontology = replace(_plain("gene_ontology", "obo", GO, downloads), of_organism=False)
    return [ontology, _plain(f"{organism.name}_go", "gaf", url, downloads)]


def complex_portal(organism: Organism, downloads: Downloads) -> list[Fetched]:
    url = COMPLEX_PORTAL.format(taxon=organism.strain)
    with _if_covered(url):
        return [_plain(f"{organism.name}_complexportal", "complex-portal", url, downloads)]


def sifts(organism: Organism, downloads: Downloads) -> list[Fetched]:
    """SIFTS covers the whole PDB and names no organism, so UniProt's accessions pick the rows."""
    (accessions, version), copy = _accessions(organism, downloads), downloads.file(SIFTS)
    with _unpacking(SIFTS, downloads):
        table = _excerpt(copy, organism.taxon, _chains_of(accessions, copy.path, organism.taxon), version)
    return [Fetched(f"{organism.name}_sifts", "sifts", table, SIFTS, copy.release)]


def reactome(organism: Organism, downloads: Downloads) -> list[Fetched]:
    """Human pathways hold pathogens' proteins too, which UniProt's accessions leave out."""
    with _if_covered(REACTOME):
        copy = downloads.file(REACTOME)
    accessions, version = _accessions(organism, downloads)
    with _unpacking(REACTOME, downloads):
        table = _excerpt(copy, organism.taxon, _pathways_of(accessions, copy.path, organism.taxon), version)
    return [Fetched(f"{organism.name}_reactome", "reactome", table, REACTOME, copy.release)]


# Each raises NotCovered for an organism that its site does not cover.
SOURCES: dict[str, Callable[[Organism, Downloads], list[Fetched]]] = {
    "uniprot": uniprot,
    "string": string,
    "biogrid": biogrid,
    "go": go,
    "complexportal": complex_portal,
    "reactome": reactome,
    "sifts": sifts,
}


@contextmanager
def _if_covered(url: str) -> Iterator[None]:
    """For a site that has one file for each organism that it covers, or a mirror that may lack a file."""
    try:
        yield
    except DownloadError as error:
        if error.status == HTTPStatus.NOT_FOUND:
            raise NotCovered(url, "the server answered 404 Not Found") from error
        raise


@contextmanager
def _unpacking(url: str, downloads: Downloads) -> Iterator[None]:
    downloads.progress(f"Taking the organism's rows from {url.rpartition('/')[2]}", None)
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error) as error:
        downloads.forget(url)
        raise DownloadError(url, "the archive is damaged") from error
    except OSError as error:
        raise DownloadError(url, f"it cannot be unpacked in the cache: {error.strerror}") from error


def _uniprot_search(organism: Organism) -> str:
    entries = "reviewed:true" if organism.reviewed else "reviewed:true OR keyword:KW-1185"  # or reference proteome
    query = f"(organism_id:{organism.strain}) AND ({entries})"
    return f"{UNIPROT}?{urlencode({'query': query, 'fields': UNIPROT_FIELDS, 'format': 'tsv', 'size': 500})}"


def _accessions(organism: Organism, downloads: Downloads) -> tuple[set[bytes], str]:
    """The organism's, and the checksum of the table that they are from."""
    entries = downloads.uniprot_table(_uniprot_search(organism))
    return {line.partition(b"\t")[0] for line in entries.path.read_bytes().splitlines()}, entries.sha256


def _plain(name: str, format: str, url: str, downloads: Downloads) -> Fetched:
    copy = downloads.file(url)
    return Fetched(name, format, copy.path, url, copy.release)


def _string_version(downloads: Downloads) -> str:
    answer = downloads.file(STRING_VERSION, "STRING-version.json").path.read_bytes()
    try:
        version = str(json.loads(answer)[0]["string_version"])
    except (ValueError, LookupError, TypeError):
        version = ""
    if not re.fullmatch(r"\d+\.\d+[a-z]?", version):
        downloads.forget(STRING_VERSION)
        raise DownloadError(STRING_VERSION, "the answer names no version of STRING")
    return version


def _goa_file(organism: Organism, downloads: Downloads) -> str:
    url = GOA_PROTEOMES.format(file="proteome2taxid")
    for line in downloads.file(url).path.read_text(encoding="utf-8", errors="replace").splitlines():
        fields = line.split("\t")  # organism, taxon, file
        if len(fields) > 2 and fields[1] == str(organism.strain):
            return fields[2]
    raise NotCovered(url, f"no annotations are listed for taxon {organism.strain}")


def _is_about(taxon: int, archive: zipfile.ZipFile, member: str) -> bool:
    """BioGRID names files by Latin name. Only an organism's own file has pairs with both proteins from it."""
    with archive.open(member) as lines:
        header = lines.readline().split(b"\t")
        columns = [place for place, title in enumerate(header) if title.startswith(b"Organism ID Interactor")]
        for line in islice(lines, 5000):
            fields = line.rstrip().split(b"\t")
            taxa = [species(int(fields[at])) for at in columns if at < len(fields) and fields[at].isdigit()]
            if taxa == [taxon, taxon]:
                return True
    return False


def _joined(archive: zipfile.ZipFile, members: list[str]) -> Iterator[bytes]:
    """One table from the files of a species' strains."""
    for number, member in enumerate(members):
        with archive.open(member) as lines:
            if number:
                lines.readline()
            yield from iter(partial(lines.read, 1 << 20), b"")


def _chains_of(accessions: Container[bytes], table: Path, taxon: int) -> Iterator[bytes]:
    """The rows of SIFTS that name these proteins, under its lines of release and column names."""
    found = False
    with gzip.open(table) as lines:
        yield from islice(lines, 2)
        for line in lines:
            fields = line.split(b"\t", 3)  # entry, chain, accession, ranges
            if len(fields) > 2 and fields[2].partition(b"-")[0] in accessions:
                found = True
                yield line
    if not found:
        raise NotCovered(SIFTS, f"it has no chain of taxon {taxon}")


def _pathways_of(accessions: Container[bytes], table: Path, taxon: int) -> Iterator[bytes]:
    with table.open("rb") as lines:
        rows = [line for line in lines if line.partition(b"\t")[0].partition(b"-")[0] in accessions]
    if not rows:
        raise NotCovered(REACTOME, f"it has no pathway of taxon {taxon}")
    yield from rows


def _excerpt(whole: Copy, taxon: int, content: Iterator[bytes], version: str = "") -> Path:
    """An organism's part of a download, kept beside it. No time or name goes into it, so its checksum repeats."""
    prefix = f"{whole.path.name.partition('.')[0]}_{taxon}_"
    excerpt = whole.path.with_name(f"{prefix}{whole.sha256[:8]}{version[:8]}.txt.gz")
    if not excerpt.exists():
        for outdated in excerpt.parent.glob(f"{prefix}*"):
            outdated.unlink(missing_ok=True)
        with TemporaryDirectory(dir=excerpt.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file, gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                packed.writelines(content)
            draft.replace(excerpt)
    return excerpt
