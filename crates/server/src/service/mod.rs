//! The operations that HTTP and the command line share, as typed methods of [`Service`].
//!
//! A route decides which roles may call an operation. Within that, an operation shows a caller only what it may see.

// The shapes' members are named for what they are, and a doc comment on one would go into the OpenAPI document.
#![allow(missing_docs)]

pub mod agents;
pub mod highlights;
pub mod members;
pub mod peers;
pub mod requests;
pub mod response;
pub mod review_view;
pub mod reviews;
pub mod wallets;

use std::sync::Arc;

use nexus_evidence::Digest;
use nexus_network::{Caller, Command, Id, Result};
use nexus_store::{Log, Tx};

use crate::App;
use crate::failure::Outcome;
use crate::project::Project;

/// One project, as one caller sees it.
#[derive(Clone)]
pub struct Service {
    pub(crate) app: Arc<App>,
    pub(crate) project: Arc<Project>,
    pub(crate) caller: Caller,
    /// The hash of the caller's token, if a request has yet to check that it is still valid.
    pub(crate) unconfirmed: Option<Digest>,
}

impl Service {
    /// One look at the log.
    async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Log, &Self) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let service = self.clone();
        Ok(self.project.read(move |log| work(log, &service)).await?)
    }

    /// Gives a command as this caller.
    fn execute<C: Command>(&self, tx: &mut Tx, command: C) -> Result<C::Outcome> {
        nexus_network::execute(tx, &self.app.settings, &self.caller, command)
    }

    /// One write, which is durable when this returns.
    async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx, &Self) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let service = self.clone();
        Ok(self.project.write(move |tx| work(tx, &service)).await?)
    }
}

inputs! {
    Paging {
        limit: Option<u32>,
        /// The `next` of the page before.
        before: Option<Id>,
    }
    Queue {
        limit: Option<u32>,
    }
    #[derive(Default)]
    Window {
        limit: Option<u32>,
        offset: Option<u32>,
    }
}

impl Window {
    fn cut<T>(&self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.offset.unwrap_or(0) as usize).take(self.limit.unwrap_or(u32::MAX) as usize).collect()
    }
}

/// How many items a page has.
pub(crate) fn page_size(limit: Option<u32>, usual: usize) -> usize {
    limit.map_or(usual, |limit| limit.clamp(1, 1_000) as usize)
}
