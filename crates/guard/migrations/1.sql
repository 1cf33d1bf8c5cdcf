CREATE TABLE plans (
    id TEXT PRIMARY KEY,
    is_open INTEGER NOT NULL,
    touched INTEGER NOT NULL,
    data TEXT NOT NULL
) STRICT;
CREATE INDEX plans_by_age ON plans (touched);

-- Files as they once were. Pins point here, so they can be hashed again when the hashes change.
CREATE TABLE texts (
    hash INTEGER PRIMARY KEY,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE holds (
    plan TEXT NOT NULL REFERENCES plans ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    hash INTEGER NOT NULL,
    PRIMARY KEY (plan, hash)
) STRICT, WITHOUT ROWID;

-- What each plan believes of each file.
CREATE TABLE beliefs (
    plan TEXT NOT NULL REFERENCES plans ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    path TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    base INTEGER,
    stamp INTEGER,
    head TEXT NOT NULL,
    time INTEGER NOT NULL,
    PRIMARY KEY (plan, path)
) STRICT, WITHOUT ROWID;

-- Who wrote what. An edit is announced before it happens, and settled once it is seen to have happened.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    plan TEXT NOT NULL REFERENCES plans ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    path TEXT NOT NULL,
    time INTEGER NOT NULL,
    -- The tool call that makes it.
    action INTEGER NOT NULL,
    before INTEGER NOT NULL,
    after INTEGER,
    is_settled INTEGER NOT NULL
) STRICT;
CREATE INDEX edits_by_path ON edits (path);
CREATE INDEX edits_by_plan ON edits (plan, is_settled);

-- Results that can be worked out again.
CREATE TABLE cache (
    key INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    value BLOB NOT NULL
) STRICT;
CREATE INDEX cache_by_age ON cache (time);

-- What the other clones of the team last shared.
CREATE TABLE team (
    single INTEGER PRIMARY KEY CHECK (single = 1),
    data TEXT NOT NULL
) STRICT;
