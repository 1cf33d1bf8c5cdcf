//! Copies a project from one database to another: a backup, a restore, or a move to PostgreSQL.

use rusqlite::types::Value;

use crate::secrets::CONTENT_KEY;
use crate::{Error, Log, Result, Store, db};

/// Rows are sent on in batches of this many, so that memory does not grow with the log.
const BATCH: usize = 500;

fn copy_table(from: &Log, to: &Log, table: &str) -> Result<()> {
    to.execute(&format!("DELETE FROM {table}"), ())?;
    let mut count = 0;
    from.db.each(&format!("SELECT * FROM {table}"), &(), &mut |row| {
        let values =
            (0..).map_while(|column| row.at(column).ok()).map(|value| Value::try_from(value).map_err(Error::damaged));
        let values: Vec<_> = values.collect::<Result<_>>()?;
        let sql = format!("INSERT INTO {table} VALUES ({})", vec!["?"; values.len()].join(", "));
        count += 1;
        if count % BATCH == 0 { to.execute(&sql, values).map(drop) } else { to.send(&sql, values) }
    })
}

impl Store {
    /// Gives `target`, which must be unused, this store's identity and all that it holds at one moment.
    pub fn copy_to(&mut self, target: &mut Self) -> Result<()> {
        target.db.begin(true)?;
        let to = target.log();
        let copied = self.read(|from| {
            for table in db::tables().iter().filter(|table| *table != "head") {
                if to.value::<i64>(&format!("SELECT 1 FROM {table} LIMIT 1"), ())?.is_some() {
                    return Err(Error::Refused(format!("the target is in use: it has {table}")));
                }
            }
            let (unused, key) =
                (String::from(to.signed_state()?.0.current().1), String::from(from.signed_state()?.0.current().1));
            db::tables().iter().try_for_each(|table| copy_table(from, &to, table))?;
            for name in [&*key, CONTENT_KEY] {
                if from.has_secret(name)? {
                    to.has_secret(name)?.then(|| to.forget_secret(name)).transpose()?;
                    to.add_secret(name, from.secret(name)?)?;
                }
            }
            Ok((unused != key).then_some(unused))
        });
        let unused = target.db.end(copied)?;
        (target.head, target.cache) = Default::default();
        target.home.forget_published();
        unused.map_or(Ok(()), |unused| target.log().forget_secret(&unused))
    }
}
