// What the dashboard's pages read besides the other areas' reports.

// name: counts
// All from the count store, so that no size of graph makes it slow.
RETURN COUNT { (:Protein) } AS proteins, COUNT { ()-[:INTERACTS_WITH]->() } AS interactions,
  COUNT { ()-[:ANNOTATED_WITH]->() } AS annotations, COUNT { (:Complex) } - COUNT { ()-[:VARIANT_OF]->() } AS complexes,
  COUNT { (:FunctionPrediction) } AS predictions, COUNT { (:Structure) } AS structures;

// name: hubs
// Reports are counted for free; distinct partners only for the proteins that have most reports.
MATCH (p:Protein)
WITH p, COUNT { (p)-[:INTERACTS_WITH]-() } AS reports
WHERE reports > 0
WITH p ORDER BY reports DESC, p.id LIMIT 5 * $limit
RETURN p.id AS id, p.name AS name, p.description AS description,
  COUNT { MATCH (p)-[:INTERACTS_WITH]-(q) WHERE q <> p RETURN DISTINCT q } AS partners
ORDER BY partners DESC, name
LIMIT $limit;

// name: partners
MATCH (:Protein {id: $id})-[r:INTERACTS_WITH]-(q:Protein)
WITH q, r ORDER BY r.dataset
WITH q, max(coalesce(r.weight, 1.0)) AS score, collect(DISTINCT r.dataset) AS sources, max(r.physical) AS physical,
  collect(r.methods) AS methods, collect(r.publications) AS publications
RETURN collect([q.id, q.name, q.description, score, id(q), sources, physical, methods, publications]) AS rows;

// name: among
// Each pair once, with what every dataset says about it.
MATCH (p:Protein)
WHERE p.id IN $ids
WITH collect(p) AS proteins, collect(id(p)) AS nodes
UNWIND proteins AS a
MATCH (a)-[r:INTERACTS_WITH]->(b)
WHERE id(b) IN nodes AND a <> b
WITH CASE WHEN a.id < b.id THEN [a.id, b.id] ELSE [b.id, a.id] END AS pair, r
ORDER BY r.dataset
WITH pair, max(coalesce(r.weight, 1.0)) AS weight, collect(properties(r)) AS evidence
ORDER BY pair
RETURN collect(pair + [weight, evidence]) AS rows;

// name: confidences_among
MATCH (a:Protein)-[r:INTERACTION_CONFIDENCE {run: $run}]-(b:Protein)
WHERE a.id IN $ids AND b.id IN $ids AND a.id < b.id
RETURN a.id AS a, b.id AS b, r.confidence AS weight;

// name: in_common
// What several of the proteins share: a curated complex or one of the given run, or a GO term that few others have.
// A variant stands for its family.
MATCH (p:Protein)-[:MEMBER_OF]->(c:Complex)
WHERE p.id IN $ids AND (c.run IS NULL OR c.run = $run)
WITH c, collect(p.id) AS members, CASE c.status WHEN 'novel' THEN 3 ELSE 2 END AS fewest
WHERE size(members) >= fewest
OPTIONAL MATCH (c)-[:VARIANT_OF]->(main)
RETURN coalesce(main.id, c.id) AS id, coalesce(main.name, c.name) AS name, members, fewest, COUNT { (c)<-[:MEMBER_OF]-() } AS size
UNION ALL
MATCH (p:Protein)-[:ANNOTATED_WITH]->(t:GOTerm)
WHERE p.id IN $ids
WITH t, collect(DISTINCT p.id) AS members
WITH t, members, COUNT { (t)<-[:ANNOTATED_WITH]-() } AS size
WHERE size(members) >= 3 AND size <= $largest
RETURN t.id AS id, coalesce(t.name, t.id) AS name, members, 3 AS fewest, size;

// name: complexes
// Every curated complex, and those of the given runs. Of variants, those that are known complexes in their own right.
MATCH (c:Complex)
WHERE (c.run IS NULL OR c.run IN $runs) AND (c.name = c.match OR NOT (c)-[:VARIANT_OF]->())
WITH c, COUNT { (:Protein)-[:MEMBER_OF]->(c) } AS size
ORDER BY c.predicted, c.rank, c.id
RETURN collect([c.id, c.name, c.accession, size, coalesce(c.status, CASE WHEN c.predicted THEN 'predicted' ELSE 'curated' END),
  coalesce(c.run, c.dataset)]) AS rows;

// name: curated
MATCH (p:Protein)-[:MEMBER_OF]->(c:Complex {dataset: $dataset})
WITH c, p ORDER BY p.name, p.id
RETURN c.id AS id, c.name AS name, count(p) AS size, collect(p.name) AS members, collect(p.id) AS member_ids
ORDER BY toLower(name), id;

// name: term
MATCH (t:GOTerm {id: $id})
RETURN t.id AS id, coalesce(t.name, t.id) AS name, t.aspect AS aspect;

// name: term_relatives
MATCH (t:GOTerm {id: $id})-[r:IS_A|PART_OF]-(other:GOTerm)
RETURN other.id AS term, other.name AS name, toLower(type(r)) AS relation, startNode(r) = t AS parent
ORDER BY toLower(name);

// name: term_annotations
MATCH (p:Protein)-[r:ANNOTATED_WITH]->(:GOTerm {id: $id})
RETURN p.id AS protein, $id AS term, coalesce(r.evidence, '') AS evidence;

// name: term_complexes
MATCH (c:Complex)-[e:ENRICHED_FOR]->(:GOTerm {id: $id})
WHERE c.run IN $runs AND NOT (c)-[:VARIANT_OF]->()
RETURN c.id AS id, c.name AS name, c.status AS status, c.size AS size, e.count AS count, e.fdr AS fdr, c.run AS run
ORDER BY fdr, id;

// name: term_predictions
MATCH (p:Protein)-[:HAS_PREDICTION]->(f:FunctionPrediction)-[:OF_TERM]->(:GOTerm {id: $id})
WHERE f.run IN $runs
RETURN p.id AS id, p.name AS name, f.score AS score, f.reasons AS reasons, f.run AS run
ORDER BY score DESC, name;

// name: gene_sets
MATCH (s:GeneSet)
WHERE s.dataset IS NOT NULL AND NOT s.dataset IN $tables
WITH s ORDER BY s.dataset, toLower(s.name), s.id
RETURN collect([s.id, s.accession, s.name, s.kind, s.dataset, s.size]) AS rows;

// name: gene_set
MATCH (s:GeneSet)
WHERE s.dataset IS NOT NULL AND ($text IN [s.id, s.accession] OR toLower(s.name) = toLower($text))
RETURN s.id AS id, s.accession AS accession, s.name AS name, s.kind AS kind, s.dataset AS collection
ORDER BY id;

// name: gene_set_members
MATCH (p:Protein)-[:MEMBER_OF]->(:GeneSet {id: $id})
RETURN p.id AS id, p.name AS name, p.description AS description, coalesce(p.taxon, 0) AS taxon
ORDER BY name, id;

// name: gene_sets_alike
// By the Jaccard index.
MATCH (s:GeneSet {id: $id})<-[:MEMBER_OF]-(:Protein)-[:MEMBER_OF]->(other:GeneSet|Complex)
WHERE other.dataset IS NOT NULL
WITH s, other, count(*) AS shared
WHERE shared > 1
RETURN other.id AS id, other.name AS name, other.dataset AS collection, other:Complex AS is_complex, shared,
  other.size AS size
ORDER BY toFloat(shared) / (s.size + other.size - shared) DESC, id
LIMIT $limit;
