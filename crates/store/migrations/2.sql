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

-- The kinds that every call or request adds are left out. `COMMON_KINDS` in `src/log.rs` is the same list.
CREATE INDEX rare_entries ON entries (kind, position)
    WHERE kind NOT IN ('intent', 'acceptance', 'execution', 'acknowledgement', 'request', 'verdict', 'settlement', 'erasure');

-- The last number that version 1 gave a record. Only records up to it can have free text in plain.
ALTER TABLE head ADD COLUMN serial_of_version_1 INTEGER NOT NULL DEFAULT 0;
UPDATE head SET serial_of_version_1 = serial;
