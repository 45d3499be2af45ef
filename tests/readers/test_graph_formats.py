"""GraphML, Cytoscape's JSON, CX and CX2."""

import gzip
import json

import networkx as nx
import pandas as pd
import pytest

from kb.errors import InputError, KbError
from kb.loaders.parsing import documents
from kb.loaders.read import formats
from kb.loaders.readers import graphml as graphml_reader
from kb.output import exchange
from tests.readers.examples import EXAMPLES
from tests.readers.parsed import archive, cells, claims, edges

TP53, MDM2 = "9606.ENSP00000269305", "9606.ENSP00000258149"
NAMED = {52: {"name": "TP53"}, 53: {"name": "MDM2"}, 54: {"name": "EP300"}}


def graphml(nodes, links, about):
    graph = nx.MultiGraph(**about)
    graph.add_nodes_from(nodes.items())
    graph.add_edges_from(links)
    return "\n".join(nx.generate_graphml(graph))


def cyjs(nodes, links, about):
    elements = {
        "nodes": [{"data": {"id": str(node), **values}} for node, values in nodes.items()],
        "edges": [{"data": {"source": str(a), "target": str(b), **values}} for a, b, values in links],
    }
    return json.dumps({"format_version": "1.0", "data": about, "elements": elements}, indent=1)


def cx(nodes, links, about):
    def attributes(owners):
        return [{"po": owner, "n": name, "v": value} for owner, values in owners for name, value in values.items()]

    aspects = {
        "numberVerification": [{"longNumber": 2**48 - 1}],
        "edgeAttributes": attributes((i, values) for i, (*_, values) in enumerate(links)),
        "edges": [{"@id": i, "s": a, "t": b} for i, (a, b, _) in enumerate(links)],
        "nodes": [{"@id": node} for node in nodes],
        "nodeAttributes": attributes(nodes.items()),
        "networkAttributes": [{"n": name, "v": value} for name, value in about.items()],
    }
    return json.dumps([{name: items} for name, items in aspects.items()])


def cx2(nodes, links, about):
    fragments = [{"edges": [{"id": i, "s": a, "t": b, "v": values}]} for i, (a, b, values) in enumerate(links)]
    listed = [{"id": node, "v": values} for node, values in nodes.items()]
    return json.dumps([{"CXVersion": "2.0"}, {"networkAttributes": [about]}, {"nodes": listed}, *fragments])


@pytest.fixture(params=[graphml, cyjs, cx, cx2])
def network(request, read):
    """network(nodes, links, about, **options) writes a graph in each format and reads it."""

    def read_graph(nodes, links=((52, 53, {}),), about=None, **options):
        source = read(request.param(nodes, links, about or {}), **options)
        assert source.format == request.param.__name__
        return source

    return read_graph


def pairs(source):
    return cells(source, "interactions", "a", "b")


def test_names_and_score(network):
    links = [(52, 53, {"SUID": 90, "score": 900, "EdgeBetweenness": 4.0}), (52, 54, {"SUID": 91, "score": 400})]
    source = network(NAMED, links)
    assert edges(source) == [("TP53", "MDM2", 0.9), ("TP53", "EP300", 0.4)]
    assert source.notes[0].startswith("Proteins are named by `name`, and the score is `score`.")
    assert edges(network(NAMED, links, min_score=0.5)) == [("TP53", "MDM2", 0.9)]
    assert [weight for *_, weight in edges(network(NAMED, links, weight_column="none"))] == [1, 1]
    assert cells(network(NAMED, links, weight_column="edgebetweenness"), "interactions", "score")[0] == (4,)
    with pytest.raises(InputError, match=r"no column 'w'.*score"):
        network(NAMED, links, weight_column="w")


def test_only_a_score_by_name_is_the_weight(network):
    assert edges(network(NAMED, [(52, 53, {"EdgeBetweenness": 0.5, "pvalue": 0.1})])) == [("TP53", "MDM2", 1)]
    links = [(52, 53, {"MI score": 0.5, "author score": 0.25})]
    with pytest.raises(InputError, match=r"several scores .* --weight-column"):
        network(NAMED, links)
    assert edges(network(NAMED, links, weight_column="author score")) == [("TP53", "MDM2", 0.25)]


@pytest.mark.parametrize(
    "values",
    [({}, {}), ({"name": "1"}, {"name": "2"}), ({"label": "n0"}, {"label": "Node 1"}), ({"GeneID": 1}, {"GeneID": 2})],
)
def test_a_running_number_is_no_entrez_id(network, values):
    with pytest.raises(InputError, match=r"numbers but no names.*--id-column \('node id'"):
        network(dict(zip((52, 53), values, strict=True)))


def test_numbers_that_are_said_to_be_entrez_ids(network):
    assert pairs(network({52: {"entrez": 7157}, 53: {"entrez": 4193.0}})) == [("entrez:7157", "entrez:4193")]
    assert pairs(network({7157: {}, 4193: {}}, [(7157, 4193, {})], id_column="node id")) == [("7157", "4193")]


def test_an_edge_to_a_node_without_a_name_is_skipped(network):
    source = network({**NAMED, 55: {}}, [(52, 53, {}), (52, 55, {}), (52, 99, {})])
    assert pairs(source) == [("TP53", "MDM2")]
    assert source.skipped["reason"].tolist() == ["no identifier"] * 2


def test_classes_and_descriptions_are_no_names(read):
    nodes = {name: {"label": "kinase", "name": f"the {name} protein"} for name in ("CDK1", "CDK2", "WEE1")}
    assert pairs(read(graphml(nodes, [("CDK1", "WEE1", {})], {}))) == [("CDK1", "WEE1")]


@pytest.mark.parametrize(
    ("represents", "protein"),
    [
        ("uniprot knowledgebase:P04637", "P04637"),
        ("http://identifiers.org/ncbigene/7157", "ncbigene:7157"),
        ("hgnc:11998", "hgnc:11998"),
        ("hgnc.symbol:TP53", "TP53"),
        ("hprd:01859", "TP53"),
        ("17", "TP53"),
    ],
)
def test_represents(network, represents, protein):
    source = network({**NAMED, 52: {"name": "TP53", "represents": represents}})
    assert pairs(source) == [(protein, "MDM2")]
    assert protein == "TP53" or claims(source, protein) == {("TP53", "name")}


@pytest.mark.parametrize(
    "values",
    [
        *({"type": kind} for kind in ("SmallMolecule", "miRNA", "complex", "proteinfamily", "phenotype")),
        {"stringdb::node type": "compound"},
        *({"represents": written} for written in ("chebi:CHEBI:15422", "signor:SIGNOR-PF11", "CID:6076")),
    ],
)
def test_other_molecules(network, values):
    nodes = {**NAMED, 52: {"name": "TP53", "type": "gene"}, 54: {"name": "X", **values}}
    source = network(nodes, [(52, 53, {}), (52, 54, {})])
    assert pairs(source) == [("TP53", "MDM2")]
    assert source.skipped[["reason", "text"]].to_numpy().tolist() == [["not a protein", "TP53 X"]]


def test_kinds_of_link(network):
    said = [{"interaction": kind} for kind in ("in-complex-with", "up-regulates activity", "pd", "Dosage Rescue")]
    said += [{"method": "text mining"}, {"predicted": True}, {"type": "coexpression"}]
    source = network(NAMED, [(52, 53, values) for values in said])
    assert source.tables["interactions"]["physical"].tolist() == [True, False, False, False, False]
    assert source.skipped["reason"].tolist() == ["not a protein", "genetic interaction"]


@pytest.mark.parametrize(
    ("link", "about", "physical"),
    [
        ("pp", {}, False),
        ("pp", {"network type": "full STRING network"}, False),
        ("pp", {"network type": "physical subnetwork"}, True),
        ("ppp", {}, True),
    ],
)
def test_stringapp(network, link, about, physical):
    nodes = {
        node: {"name": protein, "stringdb::database identifier": protein, "display name": symbol, "query term": "x"}
        for node, protein, symbol in ((52, TP53, "TP53"), (53, MDM2, "MDM2"))
    }
    values = {"interaction": link, "stringdb::score": 0.99, "stringdb::experiments": 0.8}
    source = network(nodes, [(52, 53, values)], about)
    assert cells(source, "interactions", "a", "b", "weight", "taxon_a", "physical") == [
        (TP53, MDM2, 0.99, 9606, physical)
    ]
    assert claims(source, TP53) == {("TP53", "name")}
    assert "`stringdb::database identifier`, with symbols from `display name`" in source.notes[0]


def test_organisms(network):
    nodes, links = {**NAMED, 54: {"name": "Ep300", "species": "Mus musculus"}}, [(52, 53, {}), (52, 54, {})]
    source = network(nodes, links, {"organism": "Human, 9606, Homo sapiens"}, taxon="human")
    assert (cells(source, "interactions", "b", "taxon_b"), source.filtered) == (
        [("MDM2", 9606)],
        {"another organism": 1},
    )
    assert cells(network(NAMED, about={"organism": "human, mouse"}), "interactions", "taxon_a") == [(0,)]


def test_a_network_without_edges(network):
    with pytest.raises(InputError, match="without edges"):
        network(NAMED, [])


def test_cytoscapes_graphml_shares_keys_between_nodes_and_edges(read):
    source = read(
        """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
        <graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key attr.name="name" for="node" id="name"/><key attr.name="name" for="edge" id="name"/>
        <key attr.name="weight" for="edge" id="w"><default>0.25</default></key>
        <graph edgedefault="directed" id="STRING network - caf\xe9">
        <edge source="71" target="72"><data key="name">TP53 (pp) MDM2</data></edge>
        <edge source="72" target="71"><data key="w">0.5</data></edge>
        <hyperedge><endpoint node="71"/><endpoint node="72"/></hyperedge>
        <node id="71"><data key="name">TP53</data></node><node id="72"><data key="name"><![CDATA[MDM2]]></data></node>
        </graph></graphml>""".encode("latin-1")
    )
    expected = [(6, "TP53", 0.25, False), (7, "MDM2", 0.5, False)]
    assert cells(source, "interactions", "line", "a", "weight", "physical") == expected
    assert source.skipped["line"].tolist() == [8]


def test_yeds_labels_and_groups(read):
    def shape(*labels):
        drawn = "".join(f"<y:NodeLabel>{label}<y:LabelModel>\n</y:LabelModel></y:NodeLabel>" for label in labels)
        return f'<data key="d6"><y:ShapeNode>{drawn}</y:ShapeNode></data>'

    source = read(
        f"""<graphml xmlns:y="http://www.yworks.com/xml/graphml"><key for="node" id="d6" yfiles.type="nodegraphics"/>
        <graph><node id="n0">{shape("TP53", "P")}</node>
        <node id="n1">{shape("Ligases")}<graph id="n1:"><node id="n1::n0">{shape("", "MDM2")}</node></graph></node>
        <edge source="n0" target="n1::n0"/><edge source="n0" target="n1"/>
        <edge source="n0" target="n0"><data key="d9"><y:EdgeLabel>genetic</y:EdgeLabel></data></edge>
        </graph></graphml>"""
    )
    assert pairs(source) == [("TP53", "MDM2")]
    assert source.skipped["reason"].tolist() == ["not a protein", "genetic interaction"]


def test_our_own_graphml(read):
    ids, names = ["HGNC:11998", "NCBIGene:4193", "9606.MINE", "9606.12"], ["TP53", "MDM2", "MINE", "12"]
    nodes = pd.DataFrame({"id": ids, "name": names, "accession": ["P04637", "Q00987", None, None], "taxon": 9606})
    links = pd.DataFrame({"a": ids[0], "b": ids[1:], "weight": [0.9, 1.0, 1e-05], "confidence": 0.5})
    source = read(b"".join(exchange.graphml(nodes, links)))
    assert edges(source) == [(ids[0], ids[1], 0.9), (ids[0], ids[2], 1), (ids[0], "12", 1e-05)]
    assert claims(source, ids[0]) == {("TP53", "name")}


@pytest.mark.parametrize("wrap", [lambda items: items, lambda items: {"elements": items}])
def test_cyjs_as_one_list(read, wrap):
    nodes = [{"data": {"id": "TP53", "parent": "box"}}, {"group": "nodes", "data": {"id": "box", "source": "x"}}]
    links = [{"data": {"source": "TP53", "target": target}} for target in ("MDM2", "box", "A\ud800")]
    source = read(json.dumps(wrap(nodes + links)))
    assert cells(source, "interactions", "line", "a", "b") == [(1, "TP53", "MDM2")]
    assert source.skipped["reason"].tolist() == ["not a protein", "not UTF-8 text"]
    assert source.notes[0].endswith("Line numbers here count the edges.")


def test_networkxs_cyjs(read):
    graph = nx.Graph([("TP53", "MDM2", {"weight": 0.5})], name="mine")
    assert edges(read(json.dumps(nx.cytoscape_data(graph)))) == [("TP53", "MDM2", 0.5)]


def test_cx2_aliases_and_defaults(read):
    declared = {
        "nodes": {"name": {"a": "n"}, "represents": {"a": "r"}, "type": {"d": "string", "v": "chemical"}},
        "edges": {"interaction": {"a": "i"}, "score": {"a": "sc", "d": "double", "v": 0.25}},
    }
    nodes = {
        0: {"n": "TP53", "r": "uniprot:P04637", "type": "protein"},
        1: {"n": "MDM2", "type": "protein"},
        2: {"n": "ATP"},
    }
    aspects = json.loads(cx2(nodes, [(0, 1, {"sc": 0.5}), (1, 0, {}), (0, 1, {"i": "gi"}), (0, 2, {})], {}))
    aspects.insert(1, {"attributeDeclarations": [declared]})
    assert edges(read(json.dumps(aspects))) == [("uniprot:P04637", "MDM2", 0.5), ("MDM2", "uniprot:P04637", 0.25)]


@pytest.mark.parametrize("name", ["graphml", "cyjs", "cx", "cx2"])
def test_packed_files_and_other_formats(read, name):
    content = EXAMPLES[name].encode()
    for packed in (gzip.compress(content), archive({"net": content}), b"\xef\xbb\xbf\n" + content):
        assert pairs(read(packed)) == [("TP53", "MDM2")]
    for other in {format.name for format in formats()} - {name, "list", "maxquant"}:  # which take its proteins
        with pytest.raises(KbError):
            read(content, format=other)


@pytest.mark.parametrize("write_graph", [cx2, lambda *graph: graphml(*graph).replace("\n", "")], ids=["json", "xml"])
def test_one_line_may_be_longer_than_a_tables(read, write_graph):
    nodes = {**NAMED, 54: {"name": "EP300", "image": "x" * (17 << 20)}}
    assert pairs(read(write_graph(nodes, [(52, 53, {})], {}))) == [("TP53", "MDM2")]


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(documents, "MAX_JSON_BYTES", 1 << 20)
    monkeypatch.setattr(graphml_reader, "MAX_BYTES", 1 << 20)
    for name in ("graphml", "cx"):
        with pytest.raises(InputError, match="larger than the limit of 1 MB"):
            read(gzip.compress(EXAMPLES[name].encode() + b" " * (1 << 20)))
    monkeypatch.undo()
    with pytest.raises(InputError, match="tag longer than the limit of 8 MB"):
        read(f'<graphml><graph id="{"x" * (17 << 20)}"/></graphml>')


def test_entities_are_never_expanded_or_fetched(read, write):
    body = '<graphml><graph><edge source="A&x;" target="B"/></graph></graphml>'
    outside = write("outside.dtd", '<!ENTITY x "FETCHED">').as_uri()
    for declared in ('<!ENTITY y "ha"><!ENTITY x "&y;&y;">', f'<!ENTITY x SYSTEM "{outside}">'):
        with pytest.raises(InputError, match="line 2: declares XML entities"):
            read(f'<?xml version="1.0"?>\n<!DOCTYPE graphml [{declared}]>{body}')
    assert pairs(read(f'<!DOCTYPE graphml SYSTEM "{outside}">{body}')) == [("A", "B")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (EXAMPLES["graphml"][:-25], "line 6: is not valid XML, or is cut short"),
        ("<graphml>" + "<a>" * 300, "line 1: is nested deeper"),
        (EXAMPLES["cx2"][:-5], "line 2: is not valid JSON, or is cut short"),
        ('{"elements": ' + "[" * 100_000, "line 1: is nested too deeply"),
        ('{"elements": {\n"edges": [1]}}', "line 2: is not valid Cytoscape JSON: `edges` must be a list of objects"),
        (
            '[{"nodes": []},\n{"status": [{"success": false, "error": "timeout"}]}]',
            "line 2: says that writing it failed",
        ),
        (EXAMPLES["cx"].replace('"@id": 2', '"@id": 1'), "gives different nodes the id '1'"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=rf"file\.txt.*{message}"):
        read(content)
