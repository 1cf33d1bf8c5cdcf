//! A further connection, which is made when it is first needed. A short command needs one at most, and in PostgreSQL each
//! takes longer to make than the command's own work.

use crate::db::Access;
use crate::{Place, Result, Store};

pub(crate) struct OnDemand {
    pub place: Place,
    store: Option<Store>,
}

impl OnDemand {
    pub fn beside(store: &Store) -> Self {
        Self { place: store.place.clone(), store: None }
    }

    pub fn store(&mut self) -> Result<&mut Store> {
        match &mut self.store {
            Some(store) => Ok(store),
            none => {
                // A standby would do for reading, but would lag behind the writer.
                let mut store = Store::find(&self.place, Access::Write)?;
                store.check()?;
                Ok(none.insert(store))
            }
        }
    }
}
