-- Format 1 kept the organiser's bans in the ladder's run alone, and format 2 copied them only as it
-- was served or given a command. While a command waits they are copied, and the run is out of date.
INSERT OR IGNORE INTO bans SELECT key, value FROM json_each(bans_of_the_ladder())
WHERE NOT EXISTS (SELECT 1 FROM commands WHERE NOT done);

-- The last --deadline was not kept, so any deadline in the record may have been that flag.
UPDATE contest SET options = json_set(options, '$.deadline_flags', json((
    SELECT json_group_array(CASE WHEN abs(strftime('%s', detail) - given) < 2 THEN 'now' ELSE detail END)
    FROM commands WHERE action = 'deadline'
)));

-- A member's row is now named by the team, a line break and the member, so teams can share a name.
UPDATE sessions SET name = (SELECT team || char(10) || name FROM people WHERE name = sessions.name)
WHERE name IN (SELECT name FROM people WHERE team NOT NULL);
UPDATE people SET name = team || char(10) || name,
    folded = (SELECT folded FROM people AS it WHERE it.name = people.team) || char(10) || folded
WHERE team NOT NULL;
