// Sequences and homologues. Of a protein's sequences, that of its own accession serves, or else the longest.

// name: sequences
MATCH (p:Protein)-[r:HAS_SEQUENCE]->()
WITH p, r ORDER BY coalesce(r.record = p.accession, false) DESC, r.length DESC, r.sequence
WITH p, collect(r)[0] AS r
RETURN p.id AS id, coalesce(p.taxon, 0) AS taxon, r.sequence AS sequence
ORDER BY id;

// name: sequence
MATCH (p:Protein {id: $id})-[r:HAS_SEQUENCE]->()
RETURN r.sequence AS sequence
ORDER BY coalesce(r.record = p.accession, false) DESC, r.length DESC, r.sequence
LIMIT 1;

// name: of_protein
MATCH (p:Protein {id: $id})-[r:HOMOLOGOUS_TO]-(q:Protein)
WHERE q <> p
WITH q, r ORDER BY r.bits DESC, r.dataset
WITH q, collect(r)[0] AS r
RETURN q.id AS id, q.name AS name, q.description AS description, q.taxon AS taxon,
  r.bits AS bits, r.evalue AS evalue, r.identity AS identity, coalesce(r.run, r.dataset) AS source
ORDER BY bits DESC, name, id;

// name: all
MATCH (p:Protein)
CALL (p) {
  MATCH (p)-[r:HOMOLOGOUS_TO]->(q:Protein)
  WHERE q <> p AND ($run IS NULL OR r.run = $run)
  RETURN collect(q.id) AS b, collect(r.bits) AS bits, collect(r.evalue) AS evalue,
    collect(coalesce(r.identity, 0.0 / 0.0)) AS identity
}
WITH * WHERE b <> []
RETURN p.id AS a, b, bits, evalue, identity;
