import json
from hashlib import sha256

import pytest

from kb import starter
from kb.api.datasets import Request, load
from kb.core.selection import Selection
from kb.errors import KbError
from kb.graph.runs import Result
from kb.store import runs
from kb.store.snapshot import Snapshot
from tests.data import real
from tests.graph_checks import column, snapshot
from tests.server import public_sites as sites
from tests.server.web import Answer

LINKS = sites.string_path("physical.links.detailed")
ALL_BUT_BIOGRID = ["uniprot,string,go,complexportal,reactome,sifts"]


@pytest.fixture
def yeast(site):
    sites.publish_yeast(site)
    return site


def outcomes(report):
    return {change.report.dataset.name: change.report.outcome for change in report.changes}


def test_build_joins_the_sources_and_update_says_what_changed(kb, ppikb, yeast):
    built = ppikb("build", "Yeast", "--json")
    assert built.code == 0, built.err
    datasets = {dataset["name"]: dataset for dataset in json.loads(built.out)["datasets"]}
    assert sorted(column(kb, "MATCH (p:Protein) RETURN p.name")) == sorted(gene[1] for gene in sites.GENES)
    partners = "MATCH (:Protein {name: 'SUP35'})-[r:INTERACTS_WITH]-(p) RETURN r.dataset + ' ' + p.name"
    assert sorted(column(kb, partners)) == ["yeast_biogrid PAB1", "yeast_biogrid SUP45", "yeast_string SUP45"]
    assert column(kb, "MATCH (p)-[:ANNOTATED_WITH]->() MATCH (p)-[:MEMBER_OF]->(:Complex) RETURN count(p)") == [2]
    assert column(kb, "MATCH (s:Structure) OPTIONAL MATCH (p)-[:HAS_STRUCTURE]->(s) RETURN p.name") == ["ACT1"]
    pathways = "MATCH (p)-[:MEMBER_OF]->(s:GeneSet) RETURN s.accession + ' ' + p.name ORDER BY p.name"
    assert column(kb, pathways) == ["R-SCE-72764 SUP35", "R-SCE-72764 SUP45"]
    releases = {"yeast_uniprot": "2026_01", "yeast_string": "v12.0", "yeast_biogrid": "5.0.250"}
    assert {name: datasets[name]["release"] for name in releases} == releases
    assert datasets["yeast_string"]["sha256"] == sha256(yeast.files[LINKS]).hexdigest()
    assert datasets["yeast_string"]["url"] == f"https:/{LINKS}"

    yeast.log.clear()
    assert set(outcomes(kb.build.organism(559292)).values()) == {"unchanged"}
    assert yeast.log == []
    assert set(outcomes(kb.build.update()).values()) == {"unchanged"}
    assert [path for path, status in yeast.log if status != 304] == [sites.UNIPROT]

    about = {"kind": "complexes", "method": "test", "selection": Selection(taxon=4932)}
    run = runs.perform(Snapshot(kb.store, about.pop("selection")), Result, **about, uses=["interactions"])
    kb.drop("yeast_string_info")
    yeast.files[sites.BIOGRID] = sites.small_biogrid([(0, 1), (0, 2), (0, 3)], "5.0.251")
    said = ppikb("update").out
    assert "yeast_biogrid: updated; release 5.0.250 -> 5.0.251, 3 rows stored (+1), 4 proteins (+1)" in said
    assert "yeast_string: up to date (release v12.0)" in said
    assert f"Now stale: {run.id}." in said
    assert "yeast_string_info" not in said
    assert "yeast_biogrid NAM7" in column(kb, partners)


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        (sites.COMPLEXES, Answer(status=404), "559292.tsv: the server answered 404.*--skip complexportal"),
        (sites.ONTOLOGY, Answer(b"\n<!DOCTYPE html><title>Maintenance</title>"), "a web page.*--skip go"),
        (sites.GAF, Answer(sites.gaf(), cut=True), "transfer was cut short"),
        (sites.GAF, Answer(sites.gaf()[:-20]), "archive is damaged or cut short"),
        (sites.BIOGRID, Answer(sites.small_biogrid([(0, 1)])[:-30]), "archive is damaged or cut short"),
        (sites.SIFTS, Answer(b""), "sent nothing"),
        (sites.STRING_VERSION, Answer(b'[{"string_version": "../../x"}]'), "names no version"),
        (sites.ONTOLOGY, Answer(b"Service temporarily unavailable\n"), "go-basic.obo sent cannot be read"),
        (sites.COMPLEXES, Answer(b"error\tquota exceeded\n"), "559292.tsv sent cannot be read"),
    ],
)
def test_a_bad_answer_is_named_loads_nothing_and_is_not_kept(kb, yeast, path, answer, cause):
    yeast.files[path] = answer
    for _ in range(2):
        yeast.log.clear()
        with pytest.raises(KbError, match=cause):
            kb.build.organism("yeast")
    assert {asked for asked, _ in yeast.log} == {path}
    assert kb.datasets() == []


def test_uniprot_pages_must_add_up(kb, yeast):
    yeast.files[sites.UNIPROT] = sites.uniprot_pages(yeast, sites.uniprot_table(), promised=6)
    with pytest.raises(KbError, match="5 of 6 entries arrived"):
        kb.build.organism("yeast")


def test_a_failed_update_keeps_the_graph_and_a_passing_fault_is_retried(kb, yeast):
    yeast.faults[sites.BIOGRID] += [Answer(status=503), Answer(yeast.files[sites.BIOGRID], cut=True)]
    kb.build.organism("yeast", skip=ALL_BUT_BIOGRID)
    before = snapshot(kb)
    del yeast.files[sites.BIOGRID]
    with pytest.raises(KbError, match="404"):
        kb.build.update()
    assert snapshot(kb) == before


def test_a_users_dataset_of_the_same_name_is_overwritten_only_on_request(kb, yeast, write):
    kb.load(write("yeast_biogrid.tsv", "YAL001C\tYAL002W\n"))
    with pytest.raises(KbError, match="nothing here was downloaded"):
        kb.build.update()
    with pytest.raises(KbError, match="--replace"):
        kb.build.organism("yeast", skip=ALL_BUT_BIOGRID)
    assert outcomes(kb.build.organism("yeast", skip=ALL_BUT_BIOGRID, replace=True)) == {"yeast_biogrid": "replaced"}


def test_another_taxon_takes_the_sources_that_cover_it(kb, yeast):
    proteomes = f"{sites.EBI}/GO/goa/proteomes"
    yeast.files |= {
        sites.UNIPROT: sites.uniprot_pages(yeast, sites.uniprot_table(5141).replace("4932.", "5141.")),
        f"{proteomes}/proteome2taxid": b"Other\t51410\t1.other.goa\nNeurospora crassa\t5141\t2.N_crassa.goa\n",
        f"{proteomes}/2.N_crassa.goa": sites.gaf(5141),
    }
    report = kb.build.organism("5141")
    assert report.not_covered == ["string", "biogrid", "complexportal"]
    assert column(kb, "MATCH (p)-[:ANNOTATED_WITH]->() RETURN DISTINCT p.taxon") == [5141]


def test_a_taxon_that_uniprot_lacks_stops_before_the_large_downloads(kb, yeast):
    yeast.files[sites.UNIPROT] = sites.uniprot_pages(yeast, sites.UNIPROT_HEADER)
    with pytest.raises(KbError, match="no entry under this taxon"):
        kb.build.organism(123456)
    assert len(yeast.log) == 1


def test_the_full_string_network_displaces_the_starters_excerpt(kb, site, write):
    load(kb.store, [Request(write("excerpt.tsv", "TP53\tMDM2\n"), "starter_string", origin=starter.ORIGIN)])
    sites.publish_yeast(site)
    for table in ("physical.links.detailed", "info", "aliases"):
        text = sites.gzip.decompress(site.files[sites.string_path(table)]).replace(b"4932.", b"9606.")
        site.files[sites.string_path(table, taxon=9606)] = sites.packed(text)
    report = kb.build.organism("human", skip=["uniprot,biogrid,go,complexportal,reactome,sifts"])
    assert report.dropped == ["starter_string"]
    assert "starter_string" not in [dataset.name for dataset in kb.datasets()]


@pytest.mark.parametrize("arguments", [["marmot"], ["yeast", "--skip", "intact"], ["0"]])
def test_a_mistyped_request_asks_no_site(ppikb, site, arguments):
    assert ppikb("build", *arguments).code == 2
    assert site.log == []


def test_real_samples_build_one_graph(kb, yeast):
    def sample(name):
        return real(f"formats/{name}").read_bytes()

    yeast.files |= {
        sites.UNIPROT: sites.uniprot_pages(yeast, sample("uniprot_2022plus.tsv").decode(), size=200),
        LINKS: sites.packed(sample("string_physical.links.detailed.txt")),
        sites.string_path("info"): sites.packed(sample("string_protein.info.txt")),
        sites.string_path("aliases"): sites.packed(sample("string_protein.aliases.txt")),
        sites.BIOGRID: sites.biogrid_archive({"Saccharomyces_cerevisiae_S288c": sample("biogrid_tab3.txt")}),
        sites.ONTOLOGY: sample("go_head.obo"),
        sites.GAF: sites.packed(sample("goa_yeast_gaf21.gaf")),
        sites.COMPLEXES: sample("complextab_yeast.tsv"),
        sites.SIFTS: real("structure_formats/sifts_pdb_chain_uniprot.yeast.tsv.gz").read_bytes(),
    }
    datasets = {change.report.dataset.name: change.report.dataset for change in kb.build.organism("yeast").changes}
    assert datasets["yeast_uniprot"].rows == 520
    assert all(d.rows == d.stored + d.merged + sum(d.skipped.values()) for d in datasets.values())
    assert all(datasets[f"yeast_{name}"].stored for name in ("string", "biogrid", "complexportal", "sifts"))
    assert column(kb, "MATCH (p:Protein) RETURN DISTINCT p.taxon") == [4932]
