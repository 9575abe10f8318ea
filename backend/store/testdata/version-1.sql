-- A database of version 1, as sqlite3's .dump writes it. Every later cmend must open it whole, so it never changes.
PRAGMA application_id = 1668113774;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO jobs VALUES(1,'one','Übung 1','2026-09-01T09:00:00Z','done',20,9,1,'',0,'[{"step":10,"steps":20,"loss":1.5}]','','{"current":{"programs":4,"repaired":75,"same":50},"tuned":{"programs":4,"repaired":100,"same":75},"held":"One student.","model":"aa"}',1);
INSERT INTO jobs VALUES(2,'two','Week 2','2026-09-01T09:00:00Z','done',20,9,0,'',0,'[{"step":10,"steps":20,"loss":1.5}]','','{"current":{"programs":4,"repaired":75,"same":50},"tuned":{"programs":4,"repaired":100,"same":75},"held":"One student.","model":"bb"}',1);
INSERT INTO jobs VALUES(3,'three','Week 3','2026-09-01T09:00:00Z','failed',0,9,0,'',0,'[]','The disk is full.','null',1);
INSERT INTO jobs VALUES(4,'four','Week 4','2026-09-01T09:00:00Z','cancelled',0,9,0,'',0,'[]','','null',0);
INSERT INTO jobs VALUES(5,'five','Week 5','2026-09-01T09:00:00Z','running',20,1,0,'aa',2,'[{"step":10,"steps":20,"loss":1.5}]','','null',0);
INSERT INTO jobs VALUES(6,'six','Week 6','2026-09-01T09:00:00Z','waiting',0,1,0,'',0,'[]','','null',0);
CREATE TABLE programs (
    job     TEXT NOT NULL REFERENCES jobs (id),
    name    TEXT NOT NULL,
    "group" TEXT NOT NULL,
    code    TEXT NOT NULL,
    fixed   TEXT NOT NULL
) STRICT;
INSERT INTO programs VALUES('five','ada/a.c','ada','int a','int a;');
INSERT INTO programs VALUES('six','b.c','','int b;','');
CREATE TABLE models (
    id      TEXT PRIMARY KEY, -- the SHA-256 of weights, in hex
    job     TEXT NOT NULL REFERENCES jobs (id),
    created TEXT NOT NULL,
    weights BLOB NOT NULL,
    browser BLOB NOT NULL
) STRICT;
INSERT INTO models VALUES('aa','one','2026-09-01T09:00:00Z',X'0001',X'02');
INSERT INTO models VALUES('bb','two','2026-09-01T09:00:00Z',X'0304',X'05');
CREATE TABLE promotions (
    number      INTEGER PRIMARY KEY,
    model       TEXT NOT NULL REFERENCES models (id),
    promoted    TEXT NOT NULL,
    rolled_back TEXT
) STRICT;
INSERT INTO promotions VALUES(1,'aa','2026-09-01T09:00:00Z',NULL);
INSERT INTO promotions VALUES(2,'bb','2026-09-01T09:00:00Z','2026-09-01T09:00:00Z');
CREATE TABLE counts (
    assignment TEXT NOT NULL,
    kind       TEXT NOT NULL,
    count      INTEGER NOT NULL,
    PRIMARY KEY (assignment, kind)
) STRICT, WITHOUT ROWID;
INSERT INTO counts VALUES('','undeclared-name',1);
INSERT INTO counts VALUES('lab 1','missing-semicolon',7);
CREATE TABLE pairs (
    number INTEGER PRIMARY KEY,
    visit  TEXT NOT NULL, -- random, and shared by the pairs of one visit to a page
    digest BLOB NOT NULL UNIQUE, -- of code and fixed
    code   TEXT NOT NULL,
    fixed  TEXT NOT NULL
) STRICT;
INSERT INTO pairs VALUES(1,'VISIT',X'cc','int c','int c;');
CREATE TABLE settings (
    keep_code INTEGER NOT NULL
) STRICT;
INSERT INTO settings VALUES(1);
CREATE INDEX programs_by_job ON programs (job);
COMMIT;
