//! What clients of timmeck/nexus expect. That is a Python server for agent networks, whose HTTP API this server keeps.
//!
//! [`errors`] and [`query`] hold its habits, which apply to many routes. The other files are routes that show Nexus's own
//! records in its shapes. The service and the `network` crate know nothing of this folder.

mod analytics;
mod audit;
mod cards;
mod challenges;
mod discovery;
pub mod errors;
pub mod health;
mod history;
mod litellm;
pub mod query;
mod schemas;
mod stats;
mod sybil;

use crate::api::Api;

/// The interactions after which an agent counts as mature.
const MATURE_INTERACTIONS: u64 = 5;

pub fn add(api: &mut Api) {
    analytics::add(api);
    audit::add(api);
    cards::add(api);
    challenges::add(api);
    discovery::add(api);
    health::add(api);
    history::add(api);
    litellm::add(api);
    schemas::add(api);
    stats::add(api);
    sybil::add(api);
}
