// Reading complexes back.

// name: of_run
MATCH (:Run {id: $run})-[:PRODUCED]->(c:Complex)
OPTIONAL MATCH (c)-[:VARIANT_OF]->(main)
WITH c, main
WHERE $variants OR main IS NULL
CALL (c) {
  MATCH (p:Protein)-[m:MEMBER_OF]->(c)
  WITH p, m ORDER BY p.name, p.id
  RETURN collect(p.name) AS members, collect(p.id) AS member_ids,
    collect(CASE WHEN m.new THEN p.name END) AS new_members,
    collect(CASE WHEN m.optional THEN p.name END) AS optional_members
}
RETURN c.id AS id, c.rank AS rank, c.name AS name, c.size AS size, c.score AS score, c.density AS density,
  c.status AS status, c.match AS match, c.match_id AS match_id, c.overlap AS overlap, c.go_name AS go_name,
  c.datasets AS datasets, c.publications AS publications, main.id AS variant_of, coalesce(c.variants, 0) AS variants,
  new_members, optional_members, members, member_ids
ORDER BY rank;

// name: one
MATCH (c:Complex {id: $id})
RETURN properties(c) AS properties;

// name: family
// All its forms, the main one first, if it has several.
MATCH (:Complex {id: $id})-[:VARIANT_OF*0..1]->(main)
WHERE (main)<-[:VARIANT_OF]-()
MATCH (main)<-[:VARIANT_OF*0..1]-(c)
RETURN c.id AS id, c.name AS name, c.size AS size, c.score AS score, c.status AS status
ORDER BY c.rank;

// name: members
MATCH (p:Protein)-[m:MEMBER_OF]->(:Complex {id: $id})
RETURN p.id AS id, p.name AS name, p.accession AS accession, p.description AS description,
  coalesce(p.taxon, 0) AS taxon, coalesce(m.new, false) AS new, coalesce(m.optional, false) AS optional
ORDER BY name, id;

// name: edges
// Among the members, each pair once, with its highest weight in the chosen datasets.
MATCH (p:Protein)-[:MEMBER_OF]->(:Complex {id: $id})
WITH collect(p) AS members
UNWIND members AS a
MATCH (a)-[r:INTERACTS_WITH]-(b:Protein)
WHERE b IN members AND a.id < b.id AND ($datasets = [] OR r.dataset IN $datasets) AND (r.physical OR NOT $physical)
WITH a, b, r ORDER BY r.dataset
RETURN a.id AS a, b.id AS b, max(r.weight) AS weight, collect(r.dataset) AS datasets
ORDER BY a, b;

// name: terms
MATCH (:Complex {id: $id})-[e:ENRICHED_FOR]->(t:GOTerm)
RETURN t.id AS term, t.name AS name, t.aspect AS aspect, e.count AS count, e.term_size AS term_size, e.fold AS fold,
  e.p AS p, e.fdr AS fdr, e.similar AS similar, coalesce(e.related, []) AS related, e.proteins AS proteins
ORDER BY e.rank;
