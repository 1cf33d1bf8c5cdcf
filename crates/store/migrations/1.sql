-- Written for SQLite. For PostgreSQL, the types are widened and the table options dropped.

-- The log. The other columns repeat what is in `leaf`, or follow from it, and `nexus log audit` checks them.
CREATE TABLE entries (
    position INTEGER PRIMARY KEY,
    -- The hashes of the subtrees that end here, by level, 32 bytes each.
    hashes BLOB NOT NULL,
    trace_id TEXT NOT NULL,
    time INTEGER NOT NULL,
    kind TEXT NOT NULL,
    leaf TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_trace ON entries (trace_id);
CREATE INDEX entries_by_time ON entries (time);
-- The upper levels of the tree on few pages, so that a proof in a large log reads little more than in a small one.
CREATE INDEX upper_hashes ON entries (position, hashes) WHERE position % 16 = 15;

-- The signed checkpoint of the whole log, replaced in each transaction that appends.
CREATE TABLE head (
    single INTEGER PRIMARY KEY CHECK (single = 1),
    checkpoint TEXT NOT NULL,
    -- Counts the transactions that changed a record, by which a process knows that its cache is stale.
    version INTEGER NOT NULL,
    -- The last number that a record was given.
    serial INTEGER NOT NULL
) STRICT;

-- The salts and content behind the commitments, encrypted.
CREATE TABLE contents (
    position INTEGER NOT NULL,
    part TEXT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (position, part)
) STRICT;

-- Calls with no outcome yet, by the entry that opened them. `owner` is the process that waits for it.
CREATE TABLE open_calls (
    position INTEGER PRIMARY KEY,
    owner TEXT,
    deadline INTEGER
) STRICT;

CREATE TABLE nonces (
    id BLOB PRIMARY KEY,
    kept_until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX nonces_by_age ON nonces (kept_until);

-- `total` runs over all of an agent's rows, so that any window is one subtraction.
CREATE TABLE spending (
    agent TEXT NOT NULL,
    time INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (agent, time)
) STRICT, WITHOUT ROWID;

CREATE TABLE tools (
    server TEXT NOT NULL,
    name TEXT NOT NULL,
    approved TEXT NOT NULL,
    latest TEXT NOT NULL,
    approved_definition TEXT NOT NULL,
    latest_definition TEXT NOT NULL,
    PRIMARY KEY (server, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    created INTEGER NOT NULL,
    scope TEXT NOT NULL,
    expires INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_scope ON tokens (scope);

CREATE TABLE anchors (
    service TEXT NOT NULL,
    size INTEGER NOT NULL,
    checkpoint TEXT NOT NULL,
    anchor TEXT NOT NULL,
    PRIMARY KEY (service, size)
) STRICT;

-- The other projects. Only the default project has any.
CREATE TABLE projects (
    name TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- Each table of records is made from this one. `data` is the record as JSON, and the other columns are for finding it.
-- RECORDS: agents standings wallets policies totals peers members jobs escrows transfers marks slashes reviews notes shared
CREATE TABLE RECORD (
    number INTEGER PRIMARY KEY,
    name TEXT,
    owner INTEGER,
    state TEXT,
    due INTEGER,
    data TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX RECORD_by_name ON RECORD (name) WHERE name IS NOT NULL;
CREATE INDEX RECORD_by_owner ON RECORD (owner, number) WHERE owner IS NOT NULL;
CREATE INDEX RECORD_by_state ON RECORD (state, number) WHERE state IS NOT NULL;
CREATE INDEX RECORD_by_due ON RECORD (due) WHERE due IS NOT NULL;
