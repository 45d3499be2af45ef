// Which predicted complexes match none that is known?
// $run: complexes run
// $min_size: integer = 3
MATCH (:Run {id: $run})-[:PRODUCED]->(c:Complex {status: 'novel'})
WHERE NOT (c)-[:VARIANT_OF]->()
WITH c, COLLECT { MATCH (p:Protein)-[:MEMBER_OF]->(c) RETURN p.name ORDER BY p.name } AS members
WHERE size(members) >= $min_size
RETURN c.name AS complex, c.id AS id, c.score AS score, members
ORDER BY score DESC, size(members) DESC, id
