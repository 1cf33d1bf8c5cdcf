-- The records that every request adds are kept as MessagePack, in a third of the room. Such a row's `data` is empty.
-- Earlier rows stay as JSON until they change.
ALTER TABLE jobs ADD COLUMN packed BLOB;
ALTER TABLE escrows ADD COLUMN packed BLOB;
ALTER TABLE transfers ADD COLUMN packed BLOB;
ALTER TABLE marks ADD COLUMN packed BLOB;

-- On the entry that begins a call, who called which tool.
ALTER TABLE entries ADD COLUMN agent TEXT;
ALTER TABLE entries ADD COLUMN tool TEXT;
CREATE INDEX calls_by_agent ON entries (agent, time) WHERE agent IS NOT NULL;
CREATE INDEX calls_by_tool ON entries (tool, time) WHERE tool IS NOT NULL;

-- From this version on, an entry's `leaf` is abbreviated, as `src/leaf.rs` says, or empty once it has moved to an archive.

-- A table of records, as in version 1.
CREATE TABLE false_reports (
    number INTEGER PRIMARY KEY,
    name TEXT,
    owner INTEGER,
    state TEXT,
    due INTEGER,
    data TEXT NOT NULL
) STRICT;
CREATE INDEX false_reports_by_due ON false_reports (due) WHERE due IS NOT NULL;
