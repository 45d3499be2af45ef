from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd
import pytest

from kb.core.annotations import Annotations
from kb.core.network import Network
from kb.core.ontology import Ontology
from kb.core.sets import ProteinSets
from kb.interactions import topology
from kb.interactions.features import PairEvidence, PairFeatures

NAMES = [f"P{i:02}" for i in range(16)]
TERMS = [
    ("GO:0008150", "process", "biological_process", None),
    ("GO:0000001", "repair", "biological_process", "GO:0008150"),
    ("GO:0000002", "excision", "biological_process", "GO:0000001"),
    ("GO:0000003", "growth", "biological_process", "GO:0008150"),
    ("GO:0003674", "function", "molecular_function", None),
    ("GO:0005488", "binding", "molecular_function", "GO:0003674"),
    ("GO:0005515", "protein binding", "molecular_function", "GO:0005488"),
    ("GO:0000004", "kinase binding", "molecular_function", "GO:0005515"),
    ("GO:0005575", "component", "cellular_component", None),
    ("GO:0005634", "nucleus", "cellular_component", "GO:0005575"),
    ("GO:0000005", "membrane", "cellular_component", "GO:0005575"),
    ("GO:0032991", "complex", "cellular_component", "GO:0005575"),
    ("GO:0000006", "repair complex", "cellular_component", "GO:0032991"),
]


def annotations(*rows):
    terms = pd.DataFrame(TERMS, columns=["id", "name", "aspect", "parent"])
    links = [(term, parent, "is_a") for term, _, _, parent in TERMS if parent]
    links.append(("GO:0000006", "GO:0005634", "part_of"))
    ontology = Ontology(terms, pd.DataFrame(links, columns=["child", "parent", "relation"]))
    return Annotations.of(pd.DataFrame(rows, columns=["protein", "term", "evidence"]), ontology)


def random_case(seed):
    random = np.random.default_rng(seed)
    edges = {
        pair: float(np.float32(random.uniform(0.1, 1))) for pair in combinations(NAMES, 2) if random.random() < 0.3
    }
    domains = [[name for name in NAMES if random.random() < 0.25] for _ in range(5)]
    return edges, domains


def features_of(edges, domains=None, **more):
    network = Network.from_edges(*zip(*edges, strict=True), list(edges.values()))
    return PairFeatures(PairEvidence(network, domains=domains and ProteinSets.of(domains), **more))


def values(features, pairs):
    a, b = zip(*pairs, strict=True)
    return features.of(features.positions(list(a)), features.positions(list(b)))


def by_definition(edges, domains, a, b, hub_degree):
    weight = {pair: w for (x, y), w in edges.items() if {x, y} != {a, b} for pair in ((x, y), (y, x))}
    partners = {name: [y for x, y in weight if x == name] for name in NAMES}
    strength = {name: sum(weight[name, y] for y in partners[name]) for name in NAMES}
    inner = [name for name in NAMES if name not in (a, b) and 0 < len(partners[name]) <= hub_degree]

    def walk(*path):
        steps = [weight.get(step, 0) for step in pairwise(path)]
        return np.prod(steps) / np.prod([strength[name] for name in path[1:-1]])

    def ends(domain):
        return sum(len(partners[name]) for name in domain)

    chance = (strength[a] + 1) * (strength[b] + 1) / (sum(weight.values()) + 1)
    lifts = [
        (sum(x in first and y in second for x, y in weight) + 1) / (ends(first) * ends(second) / len(weight) + 1)
        for first, second in product(domains, domains)
        if a in first and b in second
    ]
    return (
        sum(walk(a, u, b) for u in inner) / chance,
        sum(walk(a, u, v, b) for u, v in product(inner, inner)) / chance,
        max(lifts, default=np.nan),
    )


@pytest.mark.parametrize(("seed", "hub_degree"), [(0, 1000), (1, 1000), (2, 5)])
def test_network_features_equal_their_definitions(seed, hub_degree, monkeypatch):
    monkeypatch.setattr(topology, "HUB_DEGREE", hub_degree)
    edges, domains = random_case(seed)
    pairs = list(combinations(NAMES, 2))
    found = values(features_of(edges, domains), pairs)[["shared_neighbours", "paths_of_three", "domain_pairs"]]
    expected = [by_definition(edges, domains, a, b, hub_degree) for a, b in pairs]
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_no_feature_sees_the_edge_that_it_scores():
    edges, domains = random_case(3)
    whole = values(features_of(edges, domains), edges)
    for row, pair in enumerate(edges):
        rest = features_of({other: weight for other, weight in edges.items() if other != pair}, domains)
        np.testing.assert_allclose(values(rest, [pair]).iloc[0], whole.iloc[row], rtol=1e-9)


def test_hiding_edges_equals_never_having_loaded_them():
    edges, domains = random_case(4)
    hidden, pairs = list(edges)[::4], list(combinations(NAMES, 2))
    records = pd.DataFrame(list(edges), columns=["a", "b"]).assign(sources=3, coexpression=0.5)
    whole = features_of(edges, domains, records=records)
    reduced = whole.without(*(whole.positions(list(ends)) for ends in zip(*hidden, strict=True)))
    left = {pair: weight for pair, weight in edges.items() if pair not in hidden}
    never = features_of(left, domains, records=records[records.index % 4 > 0])
    pd.testing.assert_frame_equal(values(reduced, pairs), values(never, pairs))
    assert values(whole, hidden)["further_sources"].eq(2).all()
    assert not values(reduced, hidden)[["further_sources", "coexpression"]].any(axis=None)


def test_the_order_of_a_pair_and_of_the_list_does_not_matter():
    features, pairs = features_of(*random_case(5)), list(combinations(NAMES, 2))
    backwards = values(features, [(b, a) for a, b in reversed(pairs)])
    np.testing.assert_allclose(backwards[::-1], values(features, pairs))


def test_go_similarity_is_the_cosine_of_information_weighted_ancestors():
    known = annotations(
        ("A", "GO:0000002", "IDA"), ("B", "GO:0000001", "IEA"), ("C", "GO:0000003", "IMP"), ("D", "GO:0000003", "IMP")
    )
    features = features_of({("A", "B"): 1, ("B", "E"): 1}, annotations=known)
    found = values(features, [("A", "B"), ("A", "C"), ("C", "D"), ("A", "E"), ("A", "stranger")])
    expected = [np.log(2) / np.hypot(np.log(2), np.log(4)), 0, 1, np.nan, np.nan]
    np.testing.assert_allclose(found["biological_process"], expected)
    a, b = features.positions(["A"]), features.positions(["B"])
    details = features.details(a[0], b[0], features.walks.between(a, b))
    assert details["biological_process"] == "both: repair (2 proteins)"


def test_annotations_that_restate_an_interaction_change_nothing():
    plain = [("A", "GO:0000002", "IDA"), ("B", "GO:0000003", "IDA"), ("C", "GO:0000005", "IDA")]
    plain += [(protein, "GO:0005634", "IDA") for protein in "ABD"]
    restating = [("GO:0000002", "IPI"), ("GO:0000001", "IGI"), ("GO:0000004", "IDA"), ("GO:0000006", "IDA")]
    more = [(protein, *row) for protein in "AB" for row in restating]
    before, after = (
        values(features_of({("A", "B"): 1}, annotations=annotations(*rows)), combinations("ABCD", 2))
        for rows in (plain, plain + more)
    )
    pd.testing.assert_frame_equal(before, after)
    assert before["cellular_component"][0] == pytest.approx(1)


def test_structural_similarity_is_read_in_either_order():
    structures = pd.DataFrame({"a": ["C"], "b": ["A"], "score": [0.7]})
    found = values(features_of({("A", "B"): 1}, structures=structures), [("A", "C"), ("C", "A"), ("A", "B")])
    assert found["structural_similarity"].tolist() == [0.7, 0.7, 0]
