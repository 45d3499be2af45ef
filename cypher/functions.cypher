// Predicted functions.

// name: negations
MATCH (p:Protein)-[:NOT_ANNOTATED_WITH]->(t:GOTerm)
WHERE $taxon = -1 OR coalesce(p.taxon, 0) = $taxon
RETURN DISTINCT p.id AS protein, t.id AS term, '' AS evidence;

// name: of_run
MATCH (:Run {id: $run})-[:PRODUCED]->(f:FunctionPrediction)<-[:HAS_PREDICTION]-(p:Protein)
RETURN p.name AS protein, p.id AS id, f.aspect AS aspect, f.term AS term, f.name AS name, f.score AS score,
  f.known AS known, f.reasons AS reasons
ORDER BY score DESC, protein, id, term;

// name: of_protein
MATCH (p:Protein {id: $id})-[:HAS_PREDICTION]->(f:FunctionPrediction {run: $run})
RETURN p.name AS protein, p.id AS id, f.aspect AS aspect, f.term AS term, f.name AS name, f.score AS score,
  f.known AS known, f.reasons AS reasons
ORDER BY score DESC, term;
