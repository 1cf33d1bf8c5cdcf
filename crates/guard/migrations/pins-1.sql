-- What one plan believes of each file. The id is the hash of the path.
CREATE TABLE beliefs (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    time INTEGER NOT NULL,
    data TEXT NOT NULL
) STRICT;

-- Which of the files that it has read have had a name, by the hash of that name.
CREATE TABLE names (
    name INTEGER NOT NULL,
    file INTEGER NOT NULL,
    PRIMARY KEY (name, file)
) STRICT, WITHOUT ROWID;

-- What else only this plan needs to know.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    data TEXT NOT NULL
) STRICT, WITHOUT ROWID;
