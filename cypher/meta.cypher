// The Meta node, the writers' lock and the stored sources.

// name: state
MATCH (meta:Meta {id: 'ppikb'})
RETURN meta.schema_version AS version, meta.revision AS revision, meta.pending AS pending;

// name: start_times
SHOW DATABASES YIELD name, lastStartTime
RETURN name, toString(lastStartTime) AS started
ORDER BY name, started;

// name: any_node
MATCH (n:{{labels}})
RETURN labels(n) AS labels
LIMIT 1;

// name: unique_id
CREATE CONSTRAINT {{name}} IF NOT EXISTS FOR (n:{{label}}) REQUIRE n.id IS UNIQUE;

// name: await_indexes
CALL db.awaitIndexes(300);

// name: claim
MERGE (meta:Meta {id: 'ppikb'})
ON CREATE SET meta.schema_version = $version, meta.revision = randomUUID(), meta.runs = 0
MERGE (:KbLock {id: 'ppikb'});

// name: lock
// Held by an open transaction, so that the server frees it the moment that its holder dies.
MATCH (lock:KbLock {id: 'ppikb'})
SET lock.held = true;

// name: take_lease
MATCH (meta:Meta {id: 'ppikb'})
SET meta.writer = $token;

// name: check_lease
// Ends every writing transaction: a writer that lost the lock, as in a change of cluster leader, commits nothing.
// Locking Meta also makes two overlapping batches commit in turn, so that they cannot deadlock on shared nodes.
MATCH (meta:Meta {id: 'ppikb'})
SET meta.writer = meta.writer
RETURN meta.writer = $token AS held;

// name: mark
MATCH (meta:Meta {id: 'ppikb'})
SET meta.pending = $pending, meta.revision = randomUUID();

// name: commit
MATCH (meta:Meta {id: 'ppikb'})
SET meta.pending = null, meta.revision = randomUUID();

// name: upgraded
MATCH (meta:Meta {id: 'ppikb'})
SET meta.schema_version = $version, meta.upgrade_report = $report;

// name: next_run_number
MATCH (meta:Meta {id: 'ppikb'})
SET meta.runs = meta.runs + 1
RETURN meta.runs AS number;

// name: replan
// Plans made for an empty graph are a hundred times slower on a full one.
CALL db.prepareForReplanning();

// name: sources
MATCH (source:KbSource)
RETURN source.entry AS entry
ORDER BY source.id;

// name: put_sources
UNWIND $sources AS row
MERGE (source:KbSource {id: row.id})
SET source.entry = row.entry;

// name: delete_sources
MATCH (source:KbSource)
WHERE source.id IN $ids
DELETE source;

// name: table
MATCH (part:KbTable {source: $source})
WHERE part.name = $name
RETURN part.data AS data
ORDER BY part.position;

// name: put_table_part
CREATE (:KbTable {source: $source, name: $name, position: $position, data: $data});

// name: delete_tables
// All of a source's tables where no name is given.
MATCH (part:KbTable {source: $source})
WHERE $name IS NULL OR part.name = $name
DELETE part;
