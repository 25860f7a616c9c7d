-- A closed run keeps the table that it stored, so each table gets today's shape.
-- Its basis began with the number of its method. What cannot be read was only ever a cache.
DELETE FROM run WHERE key = 'tally' AND CASE
    WHEN json_valid(value) THEN substr(json_extract(value, '$.basis'), 1, 4) NOT IN ('(1, ', '(3, ')
    ELSE TRUE
END;
-- Method 1 knew only round-robins by place, and counted a draw as a win.
UPDATE run SET value = json_set(
    value,
    '$.basis', replace(json_extract(value, '$.basis'), ', [(', ', ''place'', None, [('),
    '$.scores_against', json('{}'),
    '$.repeats', 0,
    '$.repeating', json('{}'),
    '$.forfeit_score', NULL,
    '$.settled', json('false')
)
WHERE key = 'tally' AND json_extract(value, '$.basis') LIKE '(1, %';
UPDATE run SET value = json_set(
    value,
    '$.method', CAST(substr(json_extract(value, '$.basis'), 2, 1) AS INTEGER),
    '$.basis', '(' || substr(json_extract(value, '$.basis'), 5),
    '$.lines', json((
        SELECT json_group_array(json_insert(
            line.value,
            '$.dropped_after', NULL,
            '$.score.draws', 0,
            '$.score.rating',
            json_extract(line.value, '$.score.mu') - 3 * json_extract(line.value, '$.score.sigma'),
            '$.score.score_adjusted',
            json(CASE json_type(run.value, '$.forfeit_score') WHEN 'null' THEN 'false' ELSE 'true' END)
        ))
        FROM json_each(run.value, '$.lines') AS line
    ))
)
WHERE key = 'tally';
-- An older run cannot say whether its feedback gave shared deals away, so later entrants get others.
INSERT INTO run SELECT 'deal_set', '1' FROM run WHERE key = 'definition';
-- The definition names its format, which until now followed from other keys and from the bots.
UPDATE run SET value = json_set(value, '$.format', CASE
    WHEN json_array_length(value, '$.roles') THEN 'roles'
    WHEN json_type(value, '$.design') = 'object' THEN 'balanced'
    WHEN EXISTS (SELECT 1 FROM bots WHERE json_extract(record, '$.baseline')) THEN 'gauntlet'
    WHEN json_extract(value, '$.top') THEN 'race'
    ELSE 'round-robin'
END)
WHERE key = 'definition';
-- A run that began in format 1 lacks these two.
UPDATE run SET value = json_insert(value, '$.limits.notes_mb', 16) WHERE key = 'definition';
UPDATE run SET value = json_set(
    value,
    '$.draws_chance',
    json(CASE WHEN draws_chance(json_remove(value, '$.draws_chance')) THEN 'true' ELSE 'false' END)
)
WHERE key = 'definition' AND json_extract(value, '$.draws_chance') IS NULL;
