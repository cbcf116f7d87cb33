-- Inserts, an index, a join and a sort.
CREATE TABLE t(id INTEGER PRIMARY KEY, name TEXT, size INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300000)
INSERT INTO t SELECT i, printf('row %d', i * 7919 % 100003), i % 1000 FROM n;
CREATE INDEX by_name ON t(name);
SELECT count(*) FROM t a JOIN t b ON a.name = b.name WHERE a.size < 300;
SELECT count(*) FROM (SELECT group_concat(upper(name)) FROM t GROUP BY size ORDER BY 1);
