"""The tables of format 1."""

APPLICATION_ID = 0x53544C52

BODIES = "CREATE TABLE bodies (body INTEGER PRIMARY KEY, record BLOB, terms BLOB, vector BLOB)"

TABLES = f"""
CREATE TABLE spaces (
    space INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, lest a process take one index for another
    name TEXT NOT NULL UNIQUE,
    dimensions INTEGER NOT NULL DEFAULT 0,
    generation INTEGER NOT NULL DEFAULT 0,
    slots INTEGER NOT NULL DEFAULT 0,
    retired INTEGER NOT NULL DEFAULT 0,  -- rows of the retirements table
    scrubbed INTEGER NOT NULL DEFAULT 0,  -- of those, how many are wiped from the blocks
    sealed INTEGER NOT NULL DEFAULT 0  -- slots in blocks that will not be joined again
);

-- What filters look at. A record with no text is kept whole in `inline`.
CREATE TABLE records (
    space INTEGER NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    key TEXT NOT NULL,
    speaker TEXT NOT NULL,
    session TEXT NOT NULL,
    tags TEXT,
    at INTEGER NOT NULL,
    arrival INTEGER NOT NULL,
    expiry INTEGER NOT NULL,
    place INTEGER NOT NULL,
    sensitivity INTEGER NOT NULL,
    slot INTEGER,
    body INTEGER,
    inline BLOB
);
CREATE UNIQUE INDEX by_id ON records (space, id);
CREATE INDEX by_path ON records (space, path, kind, sensitivity, expiry);
CREATE INDEX by_kind ON records (space, kind) WHERE kind != 'fact';
CREATE INDEX by_key ON records (space, key, path) WHERE key != '';
CREATE INDEX by_session ON records (space, session, arrival) WHERE session != '';
CREATE INDEX by_place ON records (space, place) WHERE place != 0;

CREATE TABLE refs (
    space INTEGER NOT NULL, ref TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (space, ref, id)
) WITHOUT ROWID;

-- Text lives only here. Rows are appended, and overwritten with zeros in place, but never moved:
-- when SQLite rebalances a page it can leave a copy of a row behind, even with secure_delete.
{BODIES};

-- The search index, which can be rebuilt from the rest. An open process catches up by reading
-- the blocks and the retirements that it has not seen.
CREATE TABLE blocks (
    space INTEGER NOT NULL, last INTEGER NOT NULL, columns BLOB NOT NULL, postings BLOB NOT NULL, codes BLOB NOT NULL
);
CREATE UNIQUE INDEX by_last ON blocks (space, last);
CREATE TABLE retirements (
    space INTEGER NOT NULL, number INTEGER NOT NULL, slot INTEGER NOT NULL, PRIMARY KEY (space, number)
) WITHOUT ROWID;
"""
