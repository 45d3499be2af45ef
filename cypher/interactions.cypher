// The evidence for pairs, and the confidences that were worked out from it.

// name: records
// Pairs with more to them than one report. Each publication is a source, as is each dataset that cites none.
MATCH (a:Protein)
WHERE $taxon = -1 OR coalesce(a.taxon, 0) = $taxon
CALL (a) {
  MATCH (a)-[r:INTERACTS_WITH]-(b)
  WHERE id(a) < id(b)
  WITH b, collect(r) AS records
  WHERE $detailed OR size(records) > 1
  UNWIND records AS r
  WITH b, r
  WHERE r.dataset IN $datasets
  UNWIND coalesce(r.publications, ['dataset ' + r.dataset]) AS source
  WITH b, count(DISTINCT source) AS sources, max(r.coexpression) AS coexpression
  WHERE sources > 1 OR coexpression > 0
  RETURN collect(b.id) AS partners, collect(sources) AS sources, collect(coalesce(coexpression, 0.0)) AS coexpression
}
RETURN a.id AS a, partners AS b, sources, coexpression;

// name: evidence
MATCH (:Protein {id: $a})-[r:INTERACTS_WITH]-(:Protein {id: $b})
WITH DISTINCT r
RETURN properties(r) AS record
ORDER BY r.weight DESC, r.dataset;

// name: shared_complexes
// Curated ones, and of each family of the given run the best form that holds both.
MATCH (:Protein {id: $a})-[:MEMBER_OF]->(c:Complex)
WHERE (c.run IS NULL OR c.run = $run) AND (:Protein {id: $b})-[:MEMBER_OF]->(c)
OPTIONAL MATCH (c)-[:VARIANT_OF]->(main)
WITH c, coalesce(main, c) AS family ORDER BY c.rank
WITH family, collect(c)[0] AS c
RETURN c.id AS id, c.name AS name, c.predicted AS predicted, coalesce(c.run, c.dataset) AS source,
  COUNT { (:Protein)-[:MEMBER_OF]->(c) } AS size
ORDER BY predicted, size, id;

// name: probability
MATCH (:Protein {id: $a})-[r:PREDICTED_INTERACTION {run: $run}]-(:Protein {id: $b})
RETURN r.probability AS probability;

// name: known
MATCH (a:Protein)
CALL (a) {
  MATCH (a)-[r:INTERACTION_CONFIDENCE {run: $run}]->(b)
  RETURN collect(b.id) AS b, collect(r.confidence) AS confidence
}
RETURN a.id AS a, b, confidence;

// name: predicted
// A pair that a dataset has reported since is a prediction no longer.
MATCH (a:Protein)-[r:PREDICTED_INTERACTION {run: $run}]->(b:Protein)
WHERE NOT (a)-[:INTERACTS_WITH]-(b)
RETURN a.id AS a, b.id AS b, a.name AS name_a, b.name AS name_b,
  r.probability AS probability, r.confidence AS confidence, r.reason AS reason
ORDER BY probability DESC, confidence DESC, a, b;

// name: of_protein
MATCH (p:Protein {id: $id})-[r:INTERACTION_CONFIDENCE|PREDICTED_INTERACTION {run: $run}]-(q:Protein)
WITH q, r, r:PREDICTED_INTERACTION AS predicted, p
WHERE NOT predicted OR NOT (p)-[:INTERACTS_WITH]-(q)
RETURN q.id AS partner, q.name AS name, predicted, r.confidence AS confidence, r.probability AS probability,
  r.reason AS reason
ORDER BY predicted, probability DESC, confidence DESC, partner;
