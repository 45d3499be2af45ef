// Which predicted complexes are enriched for a GO term, or for one below it?
// $term: term
// $run: complexes run
// example: term=GO:0006281
MATCH (:GOTerm {id: $term})<-[:IS_A|PART_OF*0..]-(t:GOTerm)
WITH DISTINCT t
MATCH (t)<-[e:ENRICHED_FOR]-(c:Complex)
WHERE c.run = $run AND NOT (c)-[:VARIANT_OF]->()
WITH c, t, e ORDER BY e.fdr, t.id
WITH c, collect(t.name)[0] AS best_term, min(e.fdr) AS fdr
RETURN c.name AS complex, c.id AS id, best_term, fdr,
  COLLECT { MATCH (p:Protein)-[:MEMBER_OF]->(c) RETURN p.name ORDER BY p.name } AS members
ORDER BY fdr, id
