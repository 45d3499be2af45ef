from math import comb, log10

import numpy as np
import pandas as pd
import pytest
from goatools.go_enrichment import GOEnrichmentStudy
from goatools.obo_parser import GODag
from scipy import sparse
from scipy.stats import false_discovery_control, hypergeom

from kb.core.annotations import Annotations
from kb.core.sets import ProteinSets
from kb.enrichment import enrich
from kb.enrichment.hypergeometric import overrepresentation
from kb.loaders.read import read_ontology
from tests.complexes.graphs import ANNOTATED, planted

EVERYONE = [protein for clique in planted()[1] for protein in clique]


def annotations_of(terms, ontology):
    rows = [(protein, term, "IDA") for term, proteins in terms.items() for protein in proteins]
    return Annotations.of(pd.DataFrame(rows, columns=["protein", "term", "evidence"]), ontology)


@pytest.mark.parametrize("seed", range(5))
def test_tails_and_rates_equal_scipys_on_both_sides_of_the_mean(seed):
    random = np.random.default_rng(seed)
    members = random.random((12, 300)) < random.random((12, 1)) ** 2
    labels = random.random((300, 60)) < random.random(60) ** 3
    members[0], labels[:, 0], labels[:, 1], labels[:, 2] = True, True, False, members[1]
    tests = overrepresentation(sparse.csr_array(members), sparse.csr_array(labels))
    counts = members.astype(int) @ labels
    p = hypergeom.sf(counts - 1, 300, labels.sum(0), members.sum(1)[:, None])
    fdr = np.ones_like(p)
    fdr[:, labels.any(0)] = false_discovery_control(p[:, labels.any(0)], axis=1)
    assert len(tests) == np.count_nonzero(counts)
    np.testing.assert_allclose(tests["p"], p[tests["set"], tests["label"]], rtol=1e-9)
    np.testing.assert_allclose(tests["fdr"], fdr[tests["set"], tests["label"]], rtol=1e-9)


def test_a_p_too_small_for_a_float_still_ranks():
    inside = sparse.csr_array((np.arange(20_000) < 300)[None])
    (test,) = overrepresentation(inside, inside.T.tocsr()).itertuples()
    assert test.p > 0
    assert test.log_p == pytest.approx(-log10(comb(20_000, 300)))


def test_equals_goatools(write):
    random = np.random.default_rng(0)
    terms, proteins = [f"GO:{i:07}" for i in range(1, 41)], [f"P{i}" for i in range(200)]
    stanzas = [f"[Term]\nid: {term}\nname: term {i}\nnamespace: biological_process\n" for i, term in enumerate(terms)]
    for i in range(1, len(terms)):
        stanzas[i] += f"is_a: {terms[random.integers(i)]}\n"
        stanzas[i] += f"relationship: {['part_of', 'regulates'][i % 2]} {terms[random.integers(i)]}\n"
    obo = write("go.obo", "format-version: 1.2\ndata-version: test\n\n" + "\n".join(stanzas))
    direct = {term: proteins[4 * i : 4 * i + random.integers(3, 12)] for i, term in enumerate(terms)}
    sets = ProteinSets.of(proteins[start : start + 14] for start in range(0, 150, 25))
    ours = enrich(sets, annotations_of(direct, read_ontology(obo)), proteins).terms(every=True)

    by_protein = {p: {term for term in direct if p in direct[term]} for p in set().union(*direct.values())}
    dag = GODag(str(obo), {"relationship"}, prt=None)
    settings = {"relationships": {"part_of"}, "methods": ["fdr_bh"], "alternative": "greater", "log": None}
    study = GOEnrichmentStudy(proteins, by_protein, dag, **settings)
    theirs = {
        (number, result.GO): (result.p_uncorrected, result.p_fdr_bh, sorted(result.study_items))
        for number, members in enumerate(sets)
        for result in study.run_study(members, prt=None)
        if result.p_fdr_bh <= 0.05 and result.study_count > 1
    }
    assert len(ours) == len(theirs) > 10
    for row in ours.itertuples():
        p, fdr, drivers = theirs[row.set, row.term]
        assert (row.p, row.fdr, row.proteins) == (pytest.approx(p, 1e-9, 0), pytest.approx(fdr, 1e-9, 0), drivers)


def test_one_term_stands_for_those_that_the_same_proteins_drive(files):
    annotations = annotations_of(ANNOTATED, read_ontology(files.go))
    a, _, c, d, *_ = files.groups
    found = enrich(ProteinSets.of([a, c, d, [*a[:3], "stranger"]]), annotations, EVERYONE)
    shown = found.terms()
    assert shown["name"].tolist() == ["alpha complex", "gamma work", "alpha complex"]
    assert (shown["similar"][0], shown["related"][0], shown["proteins"][0]) == (3, ["alpha work"], a)
    assert shown["set_size"].tolist() == [6, 6, 3]
    assert set(found.terms(every=True).query("set == 0")["group"]) == {"GO:0000010"}
    assert found.enriched().tolist() == [True, True, False, True]
    assert not found.enriched(specific=True).any()


def test_a_complex_term_names_a_set_before_a_stronger_process(files):
    a, _, c, d, *_ = files.groups
    annotations = annotations_of({"GO:0000010": a[:4], "GO:0000021": a, "GO:0000022": c}, read_ontology(files.go))
    found = enrich(ProteinSets.of([a, c, d]), annotations, EVERYONE)
    assert found.terms()["name"][0] == "alpha work"
    assert found.names() == ["alpha complex", "gamma work", ""]


@pytest.mark.parametrize(("sets", "background"), [([], EVERYONE), ([["AX0", "AX1"]], []), ([[]], ["FX0"])])
def test_nothing_to_test_gives_no_terms(files, sets, background):
    found = enrich(ProteinSets.of(sets), annotations_of(ANNOTATED, read_ontology(files.go)), background)
    assert found.terms().empty
    assert found.names() == [""] * len(sets)
