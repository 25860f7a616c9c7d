ALTER TABLE contest ADD paused INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE contest ADD season INTEGER NOT NULL DEFAULT 1;
-- The flags of `arena serve` that are kept, as JSON, and the way from here to the tournament file.
ALTER TABLE contest ADD options TEXT NOT NULL DEFAULT '{}';
ALTER TABLE contest ADD file BLOB;
-- An upgrade must not publish a game that its organiser has kept private so far.
UPDATE contest SET options = '{"share_game":false}' WHERE EXISTS (SELECT 1 FROM people);

-- A team is a row of people too. Its members name it.
ALTER TABLE people ADD team TEXT;
CREATE TABLE invitation (code BLOB NOT NULL, places INTEGER NOT NULL, per_hour INTEGER NOT NULL);
CREATE TABLE registrations (at REAL NOT NULL);
CREATE TABLE bans (name TEXT PRIMARY KEY, reason TEXT NOT NULL);
CREATE TABLE commands (
    id INTEGER PRIMARY KEY AUTOINCREMENT, given REAL NOT NULL, author TEXT NOT NULL,
    action TEXT NOT NULL, target TEXT NOT NULL, detail TEXT NOT NULL, done INTEGER NOT NULL
);

ALTER TABLE submissions ADD sender TEXT;
ALTER TABLE submissions ADD copy_of INTEGER;
ALTER TABLE submissions ADD automatic INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE submissions ADD disqualified TEXT;
CREATE TABLE results (
    submission INTEGER PRIMARY KEY, season INTEGER NOT NULL, summary TEXT NOT NULL, evidence TEXT
);

CREATE TABLE practice (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entrant TEXT NOT NULL, rival TEXT NOT NULL,
    games INTEGER NOT NULL, asked REAL NOT NULL, state TEXT NOT NULL DEFAULT 'queued',
    version INTEGER, remark TEXT NOT NULL DEFAULT ''
);
CREATE TABLE practice_games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, practice INTEGER NOT NULL, place INTEGER NOT NULL,
    score REAL NOT NULL, forfeited INTEGER NOT NULL, page BLOB NOT NULL
);
CREATE INDEX games_of_practice ON practice_games (practice);
