-- Times are seconds since 1970. Tokens and sessions are kept as their SHA-256.
CREATE TABLE contest (deadline REAL, closed INTEGER NOT NULL);
INSERT INTO contest VALUES (NULL, FALSE);
CREATE TABLE people (
    name TEXT PRIMARY KEY, folded TEXT NOT NULL UNIQUE, organiser INTEGER NOT NULL,
    token BLOB UNIQUE
);
CREATE TABLE sessions (secret BLOB PRIMARY KEY, name TEXT NOT NULL, expires REAL NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, entrant TEXT NOT NULL, version INTEGER NOT NULL,
    received REAL NOT NULL, suffix TEXT NOT NULL, size INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', verdicts TEXT NOT NULL DEFAULT '[]',
    examined REAL NOT NULL DEFAULT 0,
    UNIQUE (entrant, version)
);
CREATE INDEX submissions_by_state ON submissions (state);
CREATE TABLE sources (id INTEGER PRIMARY KEY, content BLOB NOT NULL);
