-- A closed run keeps the table that it stored, so a table now holds its method and its ratings.
UPDATE run SET value = json_set(
    value,
    '$.method', 3,
    '$.basis', '(' || substr(json_extract(value, '$.basis'), length('(3, ') + 1),
    '$.lines', json((
        SELECT json_group_array(json_set(
            line.value,
            '$.score.rating',
            json_extract(line.value, '$.score.mu') - 3 * json_extract(line.value, '$.score.sigma'),
            '$.score.score_adjusted',
            json(CASE json_type(run.value, '$.forfeit_score') WHEN 'null' THEN 'false' ELSE 'true' END)
        ))
        FROM json_each(run.value, '$.lines') AS line
    ))
)
WHERE key = 'tally' AND CASE WHEN json_valid(value) THEN json_extract(value, '$.basis') LIKE '(3, %' END
    AND json_type(value, '$.scores_against') = 'object';
