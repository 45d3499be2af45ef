// Bringing the graph in line with its sources. {{owner}} is the property `dataset` or `run`.
// Nothing here detaches a node: relationships that users made are never ours to delete.
// The index hints are for plans that were made while the graph was still small.

// name: node_digests
MATCH (n:{{label}})
WHERE n.digest IS NOT NULL OR n.retired
RETURN collect(n.id) AS ids, collect(coalesce(n.digest, '')) AS digests;

// name: owned_nodes
MATCH (n:{{label}})
WHERE n.{{owner}} = $owner
RETURN collect(n.id) AS ids;

// name: owned_edges
// An owner's relationships by number, in a list for each node that they start at.
MATCH (n:{{label}})
CALL (n) { MATCH (n)-[r:{{types}}]->() WHERE r.{{owner}} = $owner RETURN collect(id(r)) AS edges }
WITH edges
WHERE edges <> []
RETURN edges;

// name: owned_edges_at_proteins
// The same for some proteins. With the arrow `>`, those that start there; with none, those that end there too.
UNWIND $ids AS id
MATCH (n:Protein {id: id})
USING INDEX n:Protein(id)
CALL (n) { MATCH (n)-[r:{{types}}]-{{arrow}}() WHERE r.{{owner}} = $owner RETURN collect(id(r)) AS edges }
RETURN edges;

// name: delete_edges
// The owner is checked again, since Neo4j gives a deleted relationship's number to a new one.
UNWIND $edges AS edge
MATCH ()-[r]->()
WHERE id(r) = edge AND r.{{owner}} = $owner
DELETE r;

// name: retire_edges
// As delete_edges, but one with a property of a user's leaves a copy, so that an upgrade that dies loses nothing.
UNWIND $edges AS edge
MATCH (a)-[r]->(b)
WHERE id(r) = edge AND r.{{owner}} = $owner
FOREACH (_ IN CASE WHEN any(key IN keys(r) WHERE NOT key IN $ours) THEN [1] ELSE [] END |
  CREATE (a)-[copy:KB_RETIRED]->(b)
  SET copy = properties(r), copy.retired_type = type(r), copy.retired_from = $owner
  REMOVE copy.dataset, copy.run, copy.shared)
DELETE r;

// name: restore_edges
// A copy whose relationship was not written again stays, as a retired node does.
MATCH (a)-[copy:KB_RETIRED]->(b)
MATCH (a)-[r]-(b)
WHERE type(r) = copy.retired_type AND coalesce(r.dataset, r.run) = copy.retired_from
  AND all(key IN ['evidence', 'qualifier', 'measure'] WHERE coalesce(r[key], '') = coalesce(copy[key], ''))
WITH copy, r, properties(r) AS ours
SET r += properties(copy)
SET r += ours
REMOVE r.retired_type, r.retired_from
WITH DISTINCT copy
DELETE copy;

// name: rename_proteins
UNWIND $renames AS rename
MATCH (p:Protein {id: rename[0]})
USING INDEX p:Protein(id)
SET p.id = rename[1];

// name: put_nodes
UNWIND $rows AS row
MERGE (n:{{label}} {id: row.id})
SET n += row
REMOVE n.retired;

// name: create_edges
// Each node is matched once and then found by its position, which is twice as fast as matching the ends of each row.
CALL () { UNWIND $start_ids AS id MATCH (n:{{start}} {id: id}) USING INDEX n:{{start}}(id) RETURN collect(n) AS starts }
CALL () { UNWIND $end_ids AS id MATCH (n:{{end}} {id: id}) USING INDEX n:{{end}}(id) RETURN collect(n) AS ends }
WITH starts, ends
WHERE size(starts) = size($start_ids) AND size(ends) = size($end_ids)
UNWIND range(0, size($starts) - 1) AS i
WITH starts[$starts[i]] AS a, ends[$ends[i]] AS b, i
CREATE (a)-[:{{type}} { {{properties}} }]->(b);

// name: unlink_datasets
MATCH (:Run)-[used:USED]->(dataset:Dataset)
WHERE dataset.id IN $ids
DELETE used;

// name: link_datasets
MATCH (run:Run), (dataset:Dataset)
WHERE dataset.dataset IN run.datasets AND run.run IS NOT NULL
MERGE (run)-[:USED {run: run.id}]->(dataset);

// name: delete_nodes
// A node that carries something of a user's stays, marked as retired, and comes back into use with its source.
UNWIND $ids AS id
MATCH (n:{{label}} {id: id})
USING INDEX n:{{label}}(id)
WITH n, EXISTS { (n)--() } OR size(labels(n)) > 1
  OR ($properties IS NOT NULL AND any(key IN keys(n) WHERE NOT key IN $properties)) AS wanted
FOREACH (_ IN CASE WHEN wanted THEN [1] ELSE [] END |
  SET n.retired = true
  REMOVE n.digest, n.keys, n.key_ranks, n.dataset, n.run)
FOREACH (_ IN CASE WHEN wanted THEN [] ELSE [1] END | DELETE n);
