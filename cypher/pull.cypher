// The inputs of the methods. Each gives one record a protein, with lists: ten times faster than one a relationship.

// name: network
// Partners are named by node number, which saves reading and sending a string for each edge.
MATCH (a:Protein)
WHERE $taxon = -1 OR coalesce(a.taxon, 0) = $taxon
CALL (a) {
  MATCH (a)-[r:{{type}}]->(b)
  WHERE {{filter}}
  RETURN collect(id(b)) AS partners, collect(coalesce(r.{{weight}}, 1.0)) AS weights
}
RETURN id(a) AS node, coalesce(a.id, a.name) AS protein, partners, weights;

// name: reports
// The same with each report's dataset, and its publications if any dataset has them. 0 stands for no score.
MATCH (a:Protein)
WHERE $taxon = -1 OR coalesce(a.taxon, 0) = $taxon
CALL (a) {
  MATCH (a)-[r:INTERACTS_WITH]->(b)
  WHERE {{filter}}
  RETURN collect(id(b)) AS partners,
    collect(CASE WHEN r.weight < 1 OR r.score IS NOT NULL THEN r.weight ELSE 0.0 END) AS weights,
    collect(coalesce($numbers[r.dataset], 0)) AS datasets,
    collect(CASE WHEN $cited THEN coalesce(r.publications, []) END) AS publications
}
RETURN id(a) AS node, coalesce(a.id, a.name) AS protein, partners, weights, datasets, publications;

// name: annotations
MATCH (p:Protein)-[r:ANNOTATED_WITH]->(t:GOTerm)
WHERE $taxon = -1 OR coalesce(p.taxon, 0) = $taxon
WITH p, collect(t.id) AS term, collect(coalesce(r.evidence, '')) AS evidence
RETURN p.id AS protein, term, evidence;

// name: curated_complexes
MATCH (p:Protein)-[:MEMBER_OF]->(s:Complex {predicted: false})
WHERE ($taxon = -1 OR coalesce(p.taxon, 0) = $taxon) AND ($datasets IS NULL OR s.dataset IN $datasets)
WITH s, collect(p.id) AS members
RETURN s.id AS id, s.accession AS accession, s.name AS name, s.dataset AS dataset, members
ORDER BY id;

// name: gene_sets
MATCH (p:Protein)-[:MEMBER_OF]->(s:GeneSet {kind: $kind})
WHERE ($taxon = -1 OR coalesce(p.taxon, 0) = $taxon) AND ($datasets IS NULL OR s.dataset IN $datasets)
WITH s, collect(p.id) AS members
RETURN s.id AS id, s.accession AS accession, s.name AS name, s.dataset AS dataset, members
ORDER BY id;

// name: proteins
MATCH (p:Protein)
WHERE p.digest IS NOT NULL
RETURN collect([p.id, p.name, p.accession, p.description, coalesce(p.taxon, 0), p.written_as]) AS rows;

// name: proteins_by_id
UNWIND $ids AS id
MATCH (p:Protein {id: id})
RETURN collect([p.id, p.name, p.accession, p.description, coalesce(p.taxon, 0), p.written_as]) AS rows;
