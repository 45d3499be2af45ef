// Finding proteins, and what is known about one.

// name: by_key
// Each row has the identifier as typed, its key, and the key as a Lucene term.
UNWIND $wanted AS wanted
CALL (wanted) {
  MATCH (p:Protein {id: wanted.text})
  WHERE p.keys IS NOT NULL AND NOT wanted.key IN p.keys
  RETURN p, 0 AS rank, true AS exact
  UNION ALL
  CALL db.index.fulltext.queryNodes('ppikb_protein_keys', wanted.term) YIELD node AS p
  WITH p, [i IN range(0, size(p.keys) - 1) WHERE p.keys[i] = wanted.key][0] AS i
  WHERE i IS NOT NULL
  RETURN p, p.key_ranks[i] AS rank, p.aliases[i] = wanted.text AS exact
}
RETURN wanted.position AS position, rank, exact,
  p.id AS id, p.name AS name, p.accession AS accession, p.description AS description, p.taxon AS taxon;

// name: best_studied
UNWIND $ids AS id
MATCH (p:Protein {id: id})
WITH p, COUNT { (p)-[:ANNOTATED_WITH]->() } + COUNT { (p)-[:INTERACTS_WITH]-() } AS known
ORDER BY known DESC, p.name, p.id
RETURN p.id AS id, p.name AS name, p.accession AS accession, p.description AS description, p.taxon AS taxon;

// name: similar_keys
CALL db.index.fulltext.queryNodes('ppikb_protein_keys', $search, {limit: 1000}) YIELD node AS p
WHERE $taxon IS NULL OR coalesce(p.taxon, 0) = $taxon
RETURN p.id AS id, p.name AS name, p.accession AS accession, p.description AS description, p.taxon AS taxon,
  p.keys AS keys, p.key_ranks AS ranks, COUNT { (p)-[:INTERACTS_WITH]-() } AS degree;

// name: aliases
MATCH (p:Protein {id: $id})
RETURN p.aliases AS aliases;

// name: annotations
MATCH (:Protein {id: $id})-[r:ANNOTATED_WITH|NOT_ANNOTATED_WITH]->(t:GOTerm)
WITH t, type(r) = 'NOT_ANNOTATED_WITH' AS negated, r
ORDER BY r.evidence, r.dataset
WITH t, negated, collect(DISTINCT nullIf(r.evidence, '')) AS evidence, collect(DISTINCT r.dataset) AS datasets,
  collect(DISTINCT nullIf(r.qualifier, '')) AS qualifiers, count(r.shared) = count(r) AS shared
ORDER BY t.aspect, negated, toLower(t.name)
RETURN collect([t.id, t.name, t.aspect, negated, evidence, qualifiers, datasets, shared]) AS rows;

// name: reports
// As pull.reports, for one protein.
MATCH (:Protein {id: $id})-[r:INTERACTS_WITH]-(q:Protein)
RETURN collect(id(q)) AS nodes, collect(CASE WHEN r.weight < 1 OR r.score IS NOT NULL THEN r.weight ELSE 0.0 END) AS scores,
  collect(coalesce(r.publications, [])) AS publications;

// name: partners
// $contenders are the node and the support of each partner that may make the cut; $all are the nodes of all.
MATCH (p:Protein {id: $id})
UNWIND $contenders AS contender
MATCH (q)
WHERE id(q) = contender[0]
CALL (p, q) {
  MATCH (q)-[:INTERACTS_WITH]-(shared)
  WHERE id(shared) IN $all
  WITH DISTINCT shared
  WHERE shared <> q AND shared <> p AND q <> p
  RETURN count(shared) AS shared
}
CALL (p, q) {
  MATCH (p)-[r:INTERACTS_WITH]-(q)
  WITH r ORDER BY r.dataset
  RETURN max(coalesce(r.weight, 1.0)) AS weight, collect(r.dataset) AS datasets, max(r.physical) AS physical,
    collect(r.methods) AS methods, collect(r.publications) AS publications
}
WITH q, weight, contender[1] AS support, shared, datasets, physical, methods, publications
ORDER BY support DESC, shared DESC, q.name, q.id
LIMIT $limit
RETURN collect([q.id, q.name, weight, support, shared, datasets, physical, methods, publications]) AS rows;

// name: sets
// Curated complexes and gene sets, and the complexes of the given run: main forms, then variants by how well they match.
MATCH (:Protein {id: $id})-[:MEMBER_OF]->(s:Complex|GeneSet)
WHERE s.run IS NULL OR s.run = $run
WITH s, COLLECT { MATCH (m:Protein)-[:MEMBER_OF]->(s) WHERE s:Complex RETURN m.name ORDER BY m.name } AS members
OPTIONAL MATCH (s)-[:VARIANT_OF]->(main)
WITH s, members, main
ORDER BY coalesce(s.predicted, false), s.run, main IS NOT NULL,
  CASE WHEN main IS NOT NULL THEN s.overlap END DESC, s.score DESC,
  CASE WHEN s:GeneSet THEN s.size END, s.id
RETURN s:Complex AS is_complex, s.id AS id, s.name AS name, coalesce(s.predicted, false) AS predicted,
  coalesce(s.run, s.dataset) AS source, s.score AS score, s.status AS status, s.kind AS kind, members,
  s.accession AS accession, s.size AS size,
  main.id AS variant_of;

// name: predictions
MATCH (:Protein {id: $id})-[:HAS_PREDICTION]->(f:FunctionPrediction {run: $run})
RETURN f.term AS term, f.name AS name, f.aspect AS aspect, f.score AS score, f.run AS run, f.reasons AS reasons
ORDER BY score DESC, term;

// name: structures
MATCH (:Protein {id: $id})-[:HAS_STRUCTURE]->(s:Structure)
RETURN DISTINCT s.id AS id, s.has_coordinates AS has_coordinates
ORDER BY has_coordinates DESC, id;
