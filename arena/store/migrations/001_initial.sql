CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE bots (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    number INTEGER NOT NULL, table_key TEXT NOT NULL, rotation INTEGER NOT NULL,
    deal BLOB NOT NULL, bots TEXT NOT NULL, scores TEXT NOT NULL, places TEXT NOT NULL,
    absent TEXT NOT NULL, forfeited TEXT NOT NULL, decisions INTEGER NOT NULL,
    actions BLOB NOT NULL, move_times BLOB NOT NULL, faults TEXT NOT NULL,
    seal BLOB NOT NULL, retired INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX schedule ON games (number, table_key, rotation) WHERE NOT retired;
CREATE TABLE voids (
    number INTEGER NOT NULL, table_key TEXT NOT NULL, rotation INTEGER NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX voids_of_table ON voids (table_key, rotation);
CREATE TABLE output (bot TEXT NOT NULL, version INTEGER NOT NULL, chunk BLOB NOT NULL);
CREATE TABLE sittings (
    id INTEGER PRIMARY KEY, began TEXT NOT NULL, sandbox TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0, starts INTEGER NOT NULL DEFAULT 0
);
