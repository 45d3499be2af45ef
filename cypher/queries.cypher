// Finding what the parameters of the library's queries name, and watching over the console.

// name: complexes
// By id; failing that by name, or by the accession that its database gave it.
MATCH (c:Complex)
WHERE c.id = $text OR toLower(c.name) = toLower($text) OR c.accession = $text
WITH c
WHERE $taxon IS NULL OR EXISTS { (:Protein {taxon: $taxon})-[:MEMBER_OF]->(c) }
RETURN c.id AS id, c.id = $text AS by_id, c.predicted AS predicted
ORDER BY id;

// name: lingering
// Queries of the shared console that were stopped, and on which the server still works.
SHOW TRANSACTIONS YIELD metaData, status
WHERE metaData.ppikb = 'console' AND status STARTS WITH 'Terminated'
RETURN count(*) AS count;
