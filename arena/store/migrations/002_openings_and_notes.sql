-- This format also gives the definition its objective, openings, race and shared deals.
ALTER TABLE games ADD opening INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sittings ADD lag REAL NOT NULL DEFAULT 0;
ALTER TABLE sittings ADD crowded INTEGER NOT NULL DEFAULT FALSE;
-- The games and steps that a bot was being asked about as it printed a chunk.
ALTER TABLE output ADD games TEXT NOT NULL DEFAULT '';
CREATE TABLE notes (game INTEGER PRIMARY KEY, notes BLOB NOT NULL);
