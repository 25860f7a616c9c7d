-- Format 1 kept the organiser's bans in the ladder's run alone, and format 2 copied them only as it
-- was served or given a command. While a command waits they are copied, and the run is out of date.
INSERT OR IGNORE INTO bans SELECT key, value FROM json_each(bans_of_the_ladder())
WHERE NOT EXISTS (SELECT 1 FROM commands WHERE NOT done);
