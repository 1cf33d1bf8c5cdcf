//! The callers whose tokens have been looked up before.
//!
//! A token may have been revoked since, by any process. So this serves only operations that check it again in their own
//! transaction, where that costs nothing.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use nexus_evidence::Digest;
use nexus_network::{Caller, Role};

use crate::project::Project;

const REMEMBERED: usize = 16_384;

/// By the hash of the token.
#[derive(Default)]
pub struct KnownCallers(RwLock<HashMap<Digest, (Arc<Project>, Caller)>>);

impl KnownCallers {
    pub fn get(&self, token: Digest) -> Option<(Arc<Project>, Caller)> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&token).cloned()
    }

    pub fn remember(&self, token: Digest, project: &Arc<Project>, caller: &Caller) {
        // An enrol token's agents change while it lives.
        if caller.role == Role::Enrol {
            return;
        }
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= REMEMBERED {
            known.clear();
        }
        known.insert(token, (project.clone(), caller.clone()));
    }

    pub fn forget(&self, token: Option<Digest>) {
        if let Some(token) = token {
            self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&token);
        }
    }
}
