-- A world of 2 MB that does not compress, so that its snapshot takes a while.
-- @setup
CREATE TABLE ballast(bytes);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 2000) INSERT INTO ballast SELECT randomblob(1000) FROM n;
