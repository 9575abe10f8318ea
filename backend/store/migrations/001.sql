-- A released migration never changes: add the next number. Times are RFC 3339, in UTC.

PRAGMA application_id = 1668113774; -- "cmen"

CREATE TABLE jobs (
    number    INTEGER PRIMARY KEY, -- the order of the queue
    id        TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL,
    created   TEXT NOT NULL,
    state     TEXT NOT NULL,
    steps     INTEGER NOT NULL, -- 0 for the default
    programs  INTEGER NOT NULL,
    skipped   INTEGER NOT NULL, -- uploaded files that could not be read
    rival     TEXT NOT NULL DEFAULT '', -- the model that served when it first started; '' for the server's own
    crashes   INTEGER NOT NULL DEFAULT 0, -- starts since it last made progress or was paused
    curve     TEXT NOT NULL DEFAULT '[]', -- JSON
    error     TEXT NOT NULL DEFAULT '',
    outcome   TEXT NOT NULL DEFAULT 'null', -- JSON, once it is done
    forgotten INTEGER NOT NULL DEFAULT 0 -- 1 once the trainer has deleted its own copy
) STRICT;

-- Only until their job ends.
CREATE TABLE programs (
    job     TEXT NOT NULL REFERENCES jobs (id),
    name    TEXT NOT NULL,
    "group" TEXT NOT NULL,
    code    TEXT NOT NULL,
    fixed   TEXT NOT NULL
) STRICT;
CREATE INDEX programs_by_job ON programs (job);

CREATE TABLE models (
    id      TEXT PRIMARY KEY, -- the SHA-256 of weights, in hex
    job     TEXT NOT NULL REFERENCES jobs (id),
    created TEXT NOT NULL,
    weights BLOB NOT NULL,
    browser BLOB NOT NULL
) STRICT;

-- The last one that is not rolled back is serving.
CREATE TABLE promotions (
    number      INTEGER PRIMARY KEY,
    model       TEXT NOT NULL REFERENCES models (id),
    promoted    TEXT NOT NULL,
    rolled_back TEXT
) STRICT;

CREATE TABLE counts (
    assignment TEXT NOT NULL,
    kind       TEXT NOT NULL,
    count      INTEGER NOT NULL,
    PRIMARY KEY (assignment, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE pairs (
    number INTEGER PRIMARY KEY,
    visit  TEXT NOT NULL, -- random, and shared by the pairs of one visit to a page
    digest BLOB NOT NULL UNIQUE, -- of code and fixed
    code   TEXT NOT NULL,
    fixed  TEXT NOT NULL
) STRICT;

-- One row.
CREATE TABLE settings (
    keep_code INTEGER NOT NULL
) STRICT;
INSERT INTO settings VALUES (0);
