-- The log. The columns before `leaf` repeat what is in it, or follow from it, and `nexus log audit` checks them.
CREATE TABLE entries (
    position INTEGER PRIMARY KEY,
    -- The hashes of the subtrees that end here, by level, 32 bytes each.
    hashes BLOB NOT NULL,
    trace_id TEXT NOT NULL,
    time INTEGER NOT NULL,
    leaf TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_trace ON entries (trace_id);
CREATE INDEX entries_by_time ON entries (time);
-- The upper levels of the tree on few pages, so that a proof in a large log reads little more than in a small one.
CREATE INDEX upper_hashes ON entries (position, hashes) WHERE position % 16 = 15;

-- The signed checkpoint of the whole log, replaced in each transaction that appends.
CREATE TABLE head (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    checkpoint TEXT NOT NULL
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
    created INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE anchors (
    service TEXT NOT NULL,
    size INTEGER NOT NULL,
    checkpoint TEXT NOT NULL,
    anchor TEXT NOT NULL,
    PRIMARY KEY (service, size)
) STRICT;
