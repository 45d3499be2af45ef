// Which proteins interact with this one, and who says so?
// $protein: protein
// $min_weight: number = 0
// example: protein=TP53 min_weight=0.9
MATCH (p:Protein {id: $protein})-[r:INTERACTS_WITH]-(q:Protein)
WHERE q <> p
WITH q, r ORDER BY r.dataset
WITH q, max(r.weight) AS weight, collect(r.dataset) AS datasets, collect(r) AS reports
WHERE weight >= $min_weight
// Support as `lookup` has it: each publication counts once, and a source with no score is worth 0.6.
CALL (reports) {
  UNWIND reports AS r
  WITH r, coalesce(r.publications, [r.dataset]) AS sources
  UNWIND sources AS source
  WITH source, max(CASE WHEN r.weight < 1 OR r.score IS NOT NULL THEN r.weight / size(sources) ELSE 0.6 END) AS worth
  RETURN round(sum(worth), 6) AS support
}
RETURN q.name AS protein, q.id AS id, weight, datasets, support
ORDER BY support DESC, protein, id
