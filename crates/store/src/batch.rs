//! Several writes in one transaction, of which each may fail alone.

use crate::{Result, Store, Tx};

impl Store {
    /// Runs the writes in order, and commits those that succeed. The outer error is the database's, and fails them all.
    pub(crate) fn write_batch<T>(
        &mut self,
        writes: impl IntoIterator<Item = impl FnOnce(&mut Tx) -> Result<T>>,
    ) -> Result<Vec<Result<T>>> {
        let writes = writes.into_iter();
        let is_alone = writes.size_hint().1 == Some(1);
        self.write(|tx| {
            let mut results = Vec::new();
            for write in writes {
                // A write that is alone is undone with its transaction, which saves the savepoint.
                let result = if is_alone { Ok(write(tx)?) } else { tx.attempt(write)? };
                results.push(result);
            }
            Ok(results)
        })
    }
}

impl Tx<'_> {
    /// Runs `write`, and undoes all that it did if it fails.
    fn attempt<T>(&mut self, write: impl FnOnce(&mut Tx) -> Result<T>) -> Result<Result<T>> {
        let frontier = self.head.frontier.clone();
        let history = self.head.history.clone();
        self.cache.borrow_mut().begin_attempt();
        self.db.begin_attempt();

        let result = write(self);
        if result.is_ok() {
            self.db.keep_attempt()?;
            self.cache.borrow_mut().keep_attempt();
        } else {
            self.db.undo_attempt()?;
            self.cache.borrow_mut().undo_attempt();
            self.head.frontier = frontier;
            self.head.history = history;
            // These are read again from the database when they are needed.
            self.head.content_key = None;
            self.head.last_leaves.clear();
        }
        Ok(result)
    }
}
