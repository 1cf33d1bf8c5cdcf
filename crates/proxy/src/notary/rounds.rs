//! Calls that wait for the user's input. The next round joins the same trace, and is not charged again.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use nexus_evidence::{Digest, json};
use nexus_store::Logged;

use super::Request;
use crate::locked;

/// A round that comes later, or after a restart, is a new call.
const KEPT_FOR: Duration = Duration::from_secs(3600);
const MOST: usize = 4096;

#[derive(Default)]
pub(super) struct Rounds(Mutex<HashMap<Digest, (Logged, Instant)>>);

fn canonical(json: &str) -> Digest {
    Digest::of(json::exact(json).as_deref().unwrap_or(json))
}

/// What every round of one call has in common.
pub(super) fn subject(agent: &str, request: &Request) -> Digest {
    Digest::of_parts(&[&Digest::of(agent).0, &Digest::of(&request.tool).0, &canonical(&request.arguments).0])
}

fn key(subject: Digest, state: Option<&str>) -> Digest {
    Digest::of_parts(&[&subject.0, &canonical(state.unwrap_or_default()).0])
}

impl Rounds {
    pub fn remember(&self, subject: Digest, state: Option<&str>, execution: Logged) {
        let mut rounds = locked(&self.0);
        if rounds.len() >= MOST {
            rounds.retain(|_, (_, since)| since.elapsed() < KEPT_FOR);
        }
        if rounds.len() < MOST {
            rounds.insert(key(subject, state), (execution, Instant::now()));
        }
    }

    /// The execution that asked for this request's input. It can be answered once.
    pub fn take(&self, subject: Digest, request: &Request) -> Option<Logged> {
        request.inputs.as_ref().or(request.state.as_ref())?;
        let (execution, since) = locked(&self.0).remove(&key(subject, request.state.as_deref()))?;
        (since.elapsed() < KEPT_FOR).then_some(execution)
    }
}
