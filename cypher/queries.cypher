// Finding what the parameters of the library's queries name, and watching over the console.

// name: complexes
// By id; failing that, a loaded one or one of the given runs, by name or by its database's accession.
MATCH (c:Complex)
WHERE c.id = $text OR ((c.run IS NULL OR c.run IN $runs) AND (toLower(c.name) = toLower($text) OR c.accession = $text))
WITH c
WHERE $taxon IS NULL OR EXISTS { (:Protein {taxon: $taxon})-[:MEMBER_OF]->(c) }
RETURN c.id AS id, c.id = $text AS by_id, c.predicted AS predicted
ORDER BY id;

// name: lingering
// Queries of the shared console that were stopped, and on which the server still works.
SHOW TRANSACTIONS YIELD metaData, status
WHERE metaData.ppikb = 'console' AND status STARTS WITH 'Terminated'
RETURN count(*) AS count;
