// Finding what the parameters of the library's queries name.

// name: complexes
// By id; failing that by name, or by the accession that its database gave it.
MATCH (c:Complex)
WHERE c.id = $text OR toLower(c.name) = toLower($text) OR c.accession = $text
WITH c
WHERE $taxon IS NULL OR EXISTS { (:Protein {taxon: $taxon})-[:MEMBER_OF]->(c) }
RETURN c.id AS id, c.id = $text AS by_id, c.predicted AS predicted
ORDER BY id;
