// The user's own columns, and sets by name.

// name: of_all
MATCH (p:Protein)-[r:HAS_VALUES]->(:Dataset {id: $dataset})
RETURN collect(p.id) AS ids, collect([column IN $columns | r[column]]) AS rows;

// name: of_proteins
UNWIND $ids AS id
MATCH (p:Protein {id: id})
CALL (p) { MATCH (p)-[r:HAS_VALUES {dataset: $dataset}]->() RETURN r }
RETURN collect(p.id) AS ids, collect([column IN $columns | r[column]]) AS rows;

// name: of_protein
MATCH (:Protein {id: $id})-[r:HAS_VALUES]->()
RETURN properties(r) AS values;

// name: named_sets
MATCH (s:GeneSet|Complex)
WHERE s.dataset IS NOT NULL AND ($text IN [s.dataset, s.id, s.accession] OR toLower(s.name) = toLower($text))
MATCH (p:Protein)-[:MEMBER_OF]->(s)
WHERE $taxon = -1 OR coalesce(p.taxon, 0) = $taxon
RETURN s.id AS id, s.dataset AS dataset, collect(p.id) AS members
ORDER BY id;
