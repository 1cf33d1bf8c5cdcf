-- Each plan's pins move to a database of its own, and texts and cached results to files, so that actors do not wait for
-- each other. `state/upgrade.rs` has copied them by now.
DROP TABLE beliefs;
DROP TABLE holds;
DROP TABLE texts;
DROP TABLE cache;

-- It is declared, or holds something critical, so other actors' checks must see it.
ALTER TABLE plans ADD COLUMN concerns_others INTEGER NOT NULL DEFAULT TRUE;
CREATE INDEX plans_of_concern ON plans (touched) WHERE concerns_others AND is_open;

-- Only edits that have happened are kept here.
DELETE FROM edits WHERE NOT is_settled OR after IS NULL;
DROP INDEX edits_by_plan;
ALTER TABLE edits DROP COLUMN is_settled;
ALTER TABLE edits DROP COLUMN action;
-- The top-level names that it adds, each between two line breaks.
ALTER TABLE edits ADD COLUMN added TEXT NOT NULL DEFAULT '';
