-- The records that every request adds are kept as MessagePack, in a third of the room. Such a row's `data` is empty.
-- Earlier rows stay as JSON until they change.
ALTER TABLE jobs ADD COLUMN packed BLOB;
ALTER TABLE escrows ADD COLUMN packed BLOB;
ALTER TABLE transfers ADD COLUMN packed BLOB;
ALTER TABLE marks ADD COLUMN packed BLOB;

-- From this version on, an entry's `leaf` may have its stock phrases abbreviated, as `src/leaf.rs` says.
