"""Every query of the library against an answer that is worked out in Python from the rows that were loaded."""

import json
import re
from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement, pairwise
from math import prod

import networkx as nx
import pandas as pd
import pytest

from kb import Selection
from kb.cypher import library as query_library
from kb.graph.layers import Edges, Nodes
from kb.graph.runs import Result
from kb.store import runs
from kb.store.snapshot import Snapshot
from tests.pair_world import PROCESS, World, accession

W = World()
NET, P, Q = W.network, "GENE00", "GENE01"
LISTED = ["GENE00", "GENE01", "GENE02", "GENE06", "GENE07"]
TERM, OTHER_TERM = "GO:1000003", "GO:1000009"
GUESSES = [(gene, f"GO:1{i:06}", i / 32) for i, gene in enumerate(W.genes[42:])]
ALL = {"limit": 1000}
CASES = []


@pytest.fixture(scope="module")
def loaded(module_kb, tmp_path_factory):
    kb, human = module_kb, Selection(taxon="human")
    kb.load(*W.write(tmp_path_factory.mktemp("world")))
    kb.complexes.predict("mcl", human)
    kb.interactions.score(human, candidates=30)
    kb.centrality.compute(human)
    guesses = pd.DataFrame(GUESSES, columns=["gene", "term", "score"]).assign(id=lambda t: t.index.astype("str"))
    proteins = [kb.protein(gene).id for gene in guesses["gene"]]
    result = Result(
        [Nodes("FunctionPrediction", guesses[["id", "score"]])],
        [
            Edges(
                "Protein",
                "HAS_PREDICTION",
                "FunctionPrediction",
                pd.DataFrame({"start": proteins, "end": guesses["id"]}),
            ),
            Edges(
                "FunctionPrediction",
                "OF_TERM",
                "GOTerm",
                pd.DataFrame({"start": guesses["id"], "end": guesses["term"]}),
            ),
        ],
    )
    runs.perform(Snapshot(kb.store, human), lambda: result, kind="functions", method="guess", uses=[])
    return kb


def answers(columns, **values):
    """The function gives the rows of the query of its name, in these columns and in any order."""

    def register(expected):
        CASES.append(pytest.param(expected, columns.split(), values, id=expected.__name__))
        return expected

    return register


def weight(a, b):
    return NET.edges[a, b]["weight"]


def datasets(a, b):
    return sorted(W.records[min(a, b), max(a, b)])


def upward(terms):
    return {above for term in terms for above in nx.descendants(W.ontology, term) | {term}}


def own_terms(gene):
    return {term for other, term, _ in W.annotations if other == gene}


def holders(term):
    return {gene for gene in W.genes if term in upward(own_terms(gene))}


def aspect(term):
    return W.ontology.nodes[term]["aspect"]


def links_into(group):
    return Counter(q for p in group for q in NET[p] if q not in group)


def strong(minimum):
    return nx.subgraph_view(NET, filter_edge=lambda a, b: weight(a, b) >= minimum)


@answers("protein weight datasets", protein=accession(P), min_weight=0.4)
def partners(kb):
    return [(q, weight(P, q), datasets(P, q)) for q in strong(0.4)[P]]


@answers("protein weight_a weight_b", a=P.lower(), b="HGNC:101")
def shared_partners(kb):
    return [(q, weight(P, q), weight(Q, q)) for q in nx.common_neighbors(NET, P, Q)]


@answers("path steps strength", a=P, b="GENE57", min_weight=0.3)
def shortest_paths(kb):
    paths = nx.all_shortest_paths(strong(0.3), P, "GENE57")
    return [(path, len(path) - 1, prod(weight(*step) for step in pairwise(path))) for path in paths]


@answers("protein_a protein_b weight datasets", proteins=", ".join(LISTED))
def interactions_among(kb):
    return [(a, b, weight(a, b), datasets(a, b)) for a, b in combinations(LISTED, 2) if NET.has_edge(a, b)]


@answers("protein links partners linked", proteins=LISTED)
def connectors(kb):
    return [(q, n, NET.degree[q], sorted(set(NET[q]) & set(LISTED))) for q, n in links_into(LISTED).items() if n > 1]


@answers("protein_a protein_b weight", protein=P, min_weight=0.3)
def interactions_among_partners(kb):
    return [(*sorted(pair), weight(*pair)) for pair in strong(0.3).subgraph(strong(0.3)[P]).edges]


@answers("protein jaccard", protein=P, **ALL)
def similar_partners(kb):
    return [(q, value) for _, q, value in nx.jaccard_coefficient(NET, [(P, q) for q in NET if q != P]) if value]


@answers("protein partners", taxon="human", min_weight=0.5, limit=7)
def hubs(kb):
    return sorted(strong(0.5).degree, key=lambda row: (-row[1], row[0]))[:7]


@answers("protein_a protein_b weight datasets")
def replicated_interactions(kb):
    return [(a, b, max(w.values()), sorted(w)) for (a, b), w in W.records.items() if a != b and len(w) > 1]


@answers("dataset_a dataset_b shared")
def dataset_overlap(kb):
    shared = Counter(both for edge in NET.edges for both in combinations_with_replacement(datasets(*edge), 2))
    return [(*both, count) for both, count in shared.items()]


@answers("protein_a protein_b weight", dataset="screen")
def new_interactions(kb):
    return [(*pair, weights["screen"]) for pair, weights in W.records.items() if list(weights) == ["screen"]]


@answers("protein weight datasets")
def homodimers(kb):
    return [(a, max(weights.values()), sorted(weights)) for (a, b), weights in W.records.items() if a == b]


@answers("protein_a protein_b", pubmed=1000002)
def paper_interactions(kb):
    return [pair for pair, papers in W.papers.items() if "1000002" in papers]


@answers("protein_a taxon_a protein_b taxon_b")
def cross_species_interactions(kb):
    return [("GENE40", 9606, "P03126", 333760)]


@answers("term aspect direct", protein=P)
def protein_terms(kb):
    return [(term, aspect(term), term in own_terms(P)) for term in upward(own_terms(P))]


@answers("protein evidence", term=PROCESS)
def proteins_with_term(kb):
    codes = defaultdict(set)
    for gene, term, code in W.annotations:
        if PROCESS in upward([term]):
            codes[gene].add(code)
    return [(gene, sorted(its)) for gene, its in codes.items()]


@answers("term proteins", term=f"Term {TERM[3:]}")
def subterms(kb):
    return [(child, len(holders(child))) for child in W.ontology.predecessors(TERM)]


@answers("term", a=P, b="GENE12")
def shared_terms(kb):
    shared = upward(own_terms(P)) & upward(own_terms("GENE12"))
    return [(term,) for term in shared if not nx.ancestors(W.ontology, term) & shared]


@answers("protein weight", protein="GENE06", term=f"go:9{TERM[4:]}")
def partners_with_term(kb):
    return [(q, weight("GENE06", q)) for q in holders(TERM) & set(NET["GENE06"])]


@answers("term partners", protein=P, aspect="BP", **ALL)
def partner_terms(kb):
    counts = Counter(term for q in NET[P] for term in own_terms(q) - upward(own_terms(P)))
    return [row for row in counts.items() if aspect(row[0]) == "biological_process"]


@answers("protein links share", term=TERM, min_links=2, **ALL)
def term_candidates(kb):
    return [(q, links, links / NET.degree[q]) for q, links in links_into(holders(TERM)).items() if links > 1]


@answers("protein_a protein_b weight", term_a=TERM, term_b=OTHER_TERM)
def term_crosstalk(kb):
    first, second = holders(TERM), holders(OTHER_TERM)
    return [(a, b, weight(a, b)) for a in first - second for b in second - first if NET.has_edge(a, b)]


@answers("protein partners", taxon=9606, **ALL)
def unannotated_hubs(kb):
    return list(NET.degree(set(W.genes) - holders(PROCESS)))


@answers("protein denied annotated")
def disputed_annotations(kb):
    return [(gene, denied, term) for gene, denied in W.denials for term in own_terms(gene) if denied in upward([term])]


@answers("protein interacts complexes", protein=P)
def complex_mates(kb):
    shared = {q: sorted(name for name, members in W.complexes.items() if {P, q} <= set(members)) for q in W.genes[1:]}
    return [(q, NET.has_edge(P, q), names) for q, names in shared.items() if names]


@answers("protein inside outside", complex="Module 2")
def complex_members(kb):
    members = set(W.complexes["module 2"])
    return [(p, len(set(NET[p]) & members), len(set(NET[p]) - members)) for p in members]


@answers("protein links partners", complex="module 0")
def complex_neighbours(kb):
    return [(q, links, NET.degree[q]) for q, links in links_into(W.complexes["module 0"]).items() if links > 1]


@answers("complex found subunits missing", proteins=LISTED)
def complexes_in_list(kb):
    missing = {name: sorted(set(members) - set(LISTED)) for name, members in W.complexes.items()}
    rows = [
        (name, len(members) - len(missing[name]), len(members), missing[name]) for name, members in W.complexes.items()
    ]
    return [row for row in rows if row[1] > 1]


@answers("protein complexes")
def shared_subunits(kb):
    return [row for row in Counter(p for members in W.complexes.values() for p in members).items() if row[1] > 1]


@answers("members", min_size=4)
def novel_complexes(kb):
    return [(row.members,) for row in kb.complexes.table().itertuples() if row.status == "novel" and row.size >= 4]


@answers("id fdr", term=PROCESS)
def complexes_for_term(kb):
    terms = {id: kb.complexes.get(id).terms for id in kb.complexes.table()["id"]}
    rates = {
        id: [row.fdr for row in table.itertuples() if PROCESS in upward([row.term])] for id, table in terms.items()
    }
    return [(id, min(fdrs)) for id, fdrs in rates.items() if fdrs]


@answers("protein term score", term=TERM, min_score=0.25)
def predicted_with_term(kb):
    return [(gene, term, score) for gene, term, score in GUESSES if TERM in upward([term]) and score >= 0.25]


@answers("protein_a protein_b confidence", min_weight=0.7, **ALL)
def doubtful_interactions(kb):
    rows = kb.interactions.confidences()[["name_a", "name_b", "confidence"]].to_numpy()
    return [(a, b, confidence) for a, b, confidence in rows if confidence < 0.5 and weight(a, b) >= 0.7]


def best_predicted(kb):
    return kb.interactions.predicted()["name_b"][0]


@answers("protein probability", protein=best_predicted)
def predicted_partners(kb):
    rows = kb.interactions.predicted()[["name_a", "name_b", "probability"]].to_numpy()
    p = best_predicted(kb)
    return [(b if a == p else a, probability) for a, b, probability in rows if p in (a, b)]


@answers("protein partners betweenness", max_partners=5, **ALL)
def bottlenecks(kb):
    human = NET.subgraph(W.genes)
    betweenness = nx.betweenness_centrality(human, normalized=False)
    return [(p, human.degree[p], value) for p, value in betweenness.items() if value and human.degree[p] <= 5]


@answers("protein score interacts", protein=P)
def similar_structures(kb):
    scores = defaultdict(list)
    for (a, b), score in W.scores.items():
        if W.chains[a] == P != W.chains[b]:
            scores[W.chains[b]].append(score)
    return [(q, max(its), NET.has_edge(P, q)) for q, its in scores.items()]


@answers("protein partners", **ALL)
def hubs_without_structure(kb):
    return list(NET.degree(set(NET) - set(W.chains.values())))


@answers("protein domains", protein=P)
def shared_domains(kb):
    shared = {q: sorted(name for name, members in W.domains.items() if {P, q} <= set(members)) for q in W.genes[1:]}
    return [row for row in shared.items() if row[1]]


def comparable(rows):
    return sorted(tuple(round(cell, 5) if isinstance(cell, float) else cell for cell in row) for row in rows)


@pytest.mark.parametrize(("expected", "columns", "values"), CASES)
def test_a_query_gives_the_independent_answer(loaded, expected, columns, values):
    rows = expected(loaded)
    assert rows, "the case must have something to find"
    values = {name: value(loaded) if callable(value) else value for name, value in values.items()}
    answer = loaded.queries.run(expected.__name__, **values)
    assert comparable(answer[columns].itertuples(index=False)) == comparable(rows)


def test_every_query_is_tested_and_declares_its_parameters():
    library = query_library.library()
    assert {case.id for case in CASES} == set(library)
    assert len(library) >= 25
    for query in library.values():
        body = re.sub(r"//.*", "", query.cypher)
        assert query.question.endswith("?")
        assert set(re.findall(r"\$(\w+)", body)) == {parameter.name for parameter in query.parameters}
        assert set(query.example) <= {parameter.name for parameter in query.parameters}


def test_a_path_from_a_protein_to_itself_is_no_error(loaded):
    assert loaded.queries.run("shortest_paths", a=P, b=accession(P)).empty


def test_filled_in_text_gives_the_same_answer_and_keeps_values_as_text(loaded):
    text = loaded.queries.text("connectors", proteins=LISTED)
    assert loaded.cypher(text).to_frame().equals(loaded.queries.run("connectors", proteins=LISTED))
    odd = 'O\'Neil "x" \\u0022 \\ $text\n//'
    assert loaded.cypher(query_library.Query("", "", (), {}, "RETURN $text").with_values({"text": odd})).rows == [[odd]]


def test_the_command_lists_and_runs(loaded, ppikb):
    assert "partners protein=PROTEIN [min_weight=0]" in ppikb("query").out
    rows = json.loads(ppikb("query", "partners", f"protein={P}", "min-weight=0.4", "--json").out)
    assert sorted(row["weight"] for row in rows) == sorted(row[1] for row in partners(loaded))
    assert "Left out as unknown: NOSUCH" in ppikb("query", "interactions-among", f"proteins={P},{Q},NOSUCH").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["partnrs"], "did you mean partners"),
        (["partners"], "protein is needed"),
        (["partners", P], "is not NAME=VALUE"),
        (["partners", f"gene={P}"], "no parameter 'gene'"),
        (["partners", "protein=GENE0O"], "did you mean"),
        (["partners", f"protein={P}", "min_weight=700"], "from 0 to 1"),
        (["partners", f"protein={P}", "min_weight=nan"], "from 0 to 1"),
        (["hubs", "limit=-1"], "whole number"),
        (["subterms", "term=term 100000"], "did you mean"),
        (["complex_members", "complex=nothing"], "no complex"),
        (["novel_complexes", "run=nothing"], "there is no run"),
        (["unannotated_hubs", "aspect=place"], "not an aspect"),
    ],
)
def test_bad_requests_get_one_message(loaded, ppikb, arguments, message):
    outcome = ppikb("query", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
