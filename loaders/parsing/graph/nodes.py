"""Which protein each node of a graph stands for."""

import re

import pandas as pd

from kb.errors import InputError
from kb.loaders.identity.keys import parse
from kb.loaders.parsing.cells import convert_distinct, first_filled, taxon_of, to_taxa
from kb.loaders.parsing.claims import entrez_ids
from kb.loaders.parsing.conditions import named_column
from kb.loaders.parsing.graph import Graph
from kb.loaders.parsing.sample import Header, column_key
from kb.loaders.parsing.tally import Tally
from kb.loaders.parsing.vocabulary import IDENTIFIER_COLUMNS, TAXON_COLUMN

NODE_ID = "node id"  # stands among the attributes for the id that edges refer to
RUNNING_NUMBER = (
    r"(?i:(?:n|v|node|vertex)?[-_ ]?[0-9]+(?:\.0)?(?:::?n?[0-9]+)*|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
# Attributes by their key, best first. A protein goes by the first stable identifier, else by the first name.
_NAMES = ("displayname", IDENTIFIER_COLUMNS["symbol"], "name", "sharedname", "protein(?:name)?", "(?:node)?label")
_OWN_IDS = ("nodeid", "id", "idoriginal")
_STABLE_IDS = (
    *("(?:stringdb)?databaseidentifier", "represents", *_OWN_IDS),
    *(IDENTIFIER_COLUMNS[kind] for kind in ("hgnc", "entrez", "orf", "sgd", "mgi", "uniprot", "ensembl", "string")),
    *_NAMES,
)
_TYPE = "(?:stringdb)?(?:node|molecule|interactor|entity|biopax)?(?:type|kind)"
# Types by their key. Networks call a protein a gene, a bait or a kinase too, so only what it is not can be listed.
_OTHER_TYPE = re.compile(
    r"(?:chemical)?compound|chemical(?:entity)?|(?:small|simple)(?:molecule|chemical)(?:reference)?|drug|metabolite"
    r"|[a-z]*[rd]na(?:gene|region)?(?:reference)?|.*nucleicacid|(?:protein|macromolecular)?complex"
    r"|(?:protein|gene)?family|group|(?:go)?term|pathway|phenotype|stimulus|disease|reaction|(?:biological)?process"
)
_OTHER_ID = re.compile(
    r"(?i)(?:chebi|chembl|cid|sid|pubchem[\w. ]*|cas|kegg[. ]compound|drugbank|hmdb|rnacentral|mirbase|go|fplx):"
    r"|(?:signor:)?SIGNOR-(?:C|PF|PH|ST)[0-9]|(?:complex ?portal:)?CPX-[0-9]|(?:stitchdb:)?(?:-1\.)?CID[ms01][0-9]{8}"
)
_LINKED = re.compile(r"https?://identifiers\.org/([\w.]+)[/:]")
_PREFIX = re.compile(r"(?i)(?:uniprot knowledgebase|stringdb|hgnc\.symbol|genecards):|hgnc:(?![0-9]+$)")


def describe_nodes(tally: Tally, graph: Graph) -> tuple[pd.DataFrame, str]:
    """By node id: `protein`, `symbol`, `taxon` and `other` (it is no protein); and in words, the attributes taken.

    `protein` is empty where nothing names a node, and `symbol` unless it goes by a stable identifier.
    """
    for end in sorted({*graph.sources, *graph.targets} - {*graph.node_ids, ""}):
        graph.add_node(end, {})
    nodes = _Nodes(graph)
    if chosen := tally.options.id_column:
        attribute = nodes.header.names[named_column(tally.sample, nodes.header, chosen)]
        stable, names = {}, {attribute: nodes.column(attribute)}
    else:
        stable, names = nodes.stable_ids(), nodes.names()
    candidates = [*stable.items(), *names.items()]
    protein = first_filled(nodes.nothing, *(cells for _, cells in candidates))
    name, other = first_filled(nodes.nothing, *names.values()), nodes.are_no_proteins()
    if not (other.any() or (protein != "").any()):
        listed = ", ".join(map(repr, nodes.header.names[:12]))
        cause = (
            "has nodes with numbers but no names: give them the attribute `name`, or `entrez` for Entrez ids, "
            f"or tell `ppikb load` which attribute names them with --id-column ({listed})"
        )
        raise InputError(tally.sample.path, cause)
    taken = first_filled(nodes.nothing, *(cells.mask(cells != "", attribute) for attribute, cells in candidates))
    said = " or ".join(f"`{attribute}`" for attribute in taken[~other & (taken != "")].value_counts().index)
    symbol = name.mask(other | (name == protein) | convert_distinct(name, _is_stable, "bool"), "")
    shown = next((attribute for attribute, cells in names.items() if ((cells == symbol) & (cells != "")).any()), "")
    said += f", with symbols from `{shown}`" if shown else ""
    protein = protein.mask(other, first_filled(name, protein))  # to be told among the skipped rows
    table = pd.DataFrame({"protein": protein, "symbol": symbol, "taxon": nodes.taxa(protein), "other": other})
    return _by_id(tally, table, graph.node_ids), said


def names_no_protein(cells: pd.Series) -> pd.Series:
    """Whether each is an identifier of a compound, an RNA, a complex, a family or a term."""
    return convert_distinct(cells, lambda cell: bool(_OTHER_ID.match(_without_prefix(cell))), "bool")


def organisms_of(identifiers: pd.Series) -> pd.Series:
    return convert_distinct(identifiers, lambda cell: parse(cell).taxon, "int64")


class _Nodes:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.header = Header(names=(NODE_ID, *(name for name in graph.nodes.header.names if name != NODE_ID)))
        self.nothing = pd.Series("", range(len(graph.node_ids)), "str")

    def column(self, attribute: str) -> pd.Series:
        if attribute == NODE_ID:
            return pd.Series(self.graph.node_ids, dtype="str")
        return self.graph.nodes.column(attribute)

    def matching(self, *patterns: str) -> dict[str, pd.Series]:
        """For each pattern, the first attribute that it matches."""
        found = (self.header.find(pattern) for pattern in patterns)
        return {self.header.names[i]: self.column(self.header.names[i]) for i in found if i is not None}

    def stable_ids(self) -> dict[str, pd.Series]:
        found = {}
        for attribute, cells in self.matching(*_STABLE_IDS).items():
            if re.fullmatch(IDENTIFIER_COLUMNS["entrez"], column_key(attribute)) and not _counts_up(cells):
                cells = entrez_ids(cells)
            found[attribute] = convert_distinct(cells, _stable_id)
        return found

    def names(self) -> dict[str, pd.Series]:
        """Without running numbers. Labels that most nodes share are classes, and phrases are a last resort."""
        words, phrases = dict[str, pd.Series](), dict[str, pd.Series]()
        for attribute, cells in self.matching(*_NAMES, "represents", *_OWN_IDS).items():
            cells = convert_distinct(cells, _without_prefix)
            cells = cells if self.graph.is_own_export else cells.mask(cells.str.fullmatch(RUNNING_NUMBER), "")
            filled = cells[cells != ""]
            if 2 * filled.nunique() > len(filled):
                (phrases if filled.str.contains(r"\s").mean() > 0.5 else words)[attribute] = cells
        return words | phrases

    def are_no_proteins(self) -> pd.Series:
        other = self.column(NODE_ID).isin(self.graph.groups)
        for attribute in filter(lambda name: re.fullmatch(_TYPE, column_key(name)), self.header.names):
            other |= convert_distinct(self.column(attribute), _is_other_type, "bool")
        for cells in self.matching("represents", "name", *_OWN_IDS).values():
            other |= names_no_protein(cells)
        return other

    def taxa(self, proteins: pd.Series) -> pd.Series:
        """What the identifier gives away, else what the node says, else what the network says."""
        taxa = organisms_of(proteins)
        for cells in self.matching(TAXON_COLUMN, "stringdbspecies").values():
            taxa = taxa.where(taxa > 0, to_taxa(cells))
        about = Header(names=tuple(self.graph.about))
        if (position := about.find(TAXON_COLUMN)) is not None:
            # NDEx writes "Human, 9606, Homo sapiens"; a list of several species says nothing of any one node.
            stated = {taxon_of(part.strip()) for part in re.split("[,;|]", self.graph.about[about.names[position]])}
            taxa = taxa.where(taxa > 0, stated.pop() if len(stated) == 1 else 0)
        return taxa


def _by_id(tally: Tally, table: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    table = table.assign(id=pd.Series(ids, dtype="str")).drop_duplicates(["id", "protein"])
    table = table[table["id"] != ""].set_index("id")
    if not table.index.is_unique:
        raise InputError(
            tally.sample.path, f"gives different nodes the id {table.index[table.index.duplicated()][0]!r}"
        )
    return table


def _counts_up(cells: pd.Series) -> bool:
    """Whether numbers only count the nodes, whatever their attribute is called."""
    numbers = pd.to_numeric(cells, errors="coerce")
    return bool(numbers.max() <= len(cells))


def _is_other_type(cell: str) -> bool:
    return _OTHER_TYPE.fullmatch(column_key(cell[:200])) is not None


def _without_prefix(cell: str) -> str:
    """
    >>> _without_prefix("hgnc:TP53"), _without_prefix("http://identifiers.org/ncbigene/7157")
    ('TP53', 'ncbigene:7157')
    """
    cell = _LINKED.sub(r"\1:", cell)
    return cell[found.end() :] if (found := _PREFIX.match(cell)) else cell


def _stable_id(cell: str) -> str:
    bare = _without_prefix(cell)
    return bare if _is_stable(bare) else ""


def _is_stable(cell: str) -> bool:
    parsed = parse(cell)
    return bool(parsed.namespace or parsed.taxon)
