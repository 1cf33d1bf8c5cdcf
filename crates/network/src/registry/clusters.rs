//! Flagging agents that are much alike, since they may be one party.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use nexus_store::Log;

use super::Agent;
use crate::event::RegistryEvent;
use crate::{Event, Id, Result};

/// The share of their words that two listings must have in common to be flagged.
const ALIKE: f64 = 0.85;

/// The words of a listing. Capabilities' names alone do not count, since all rivals for a job share those.
fn words(agent: &Agent) -> HashSet<String> {
    let texts = agent.capabilities.iter().map(|capability| &capability.description).chain([&agent.description]);
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).filter(|word| !word.is_empty());
    let mut words: HashSet<_> = words.take(200).map(str::to_lowercase).collect();
    if !words.is_empty() {
        words.extend(agent.capabilities.iter().map(|capability| capability.name.to_lowercase()));
    }
    words
}

fn overlap(first: &HashSet<String>, second: &HashSet<String>) -> f64 {
    2.0 * first.intersection(second).count() as f64 / (first.len() + second.len()).max(1) as f64
}

/// The share of their words that two listings have in common, from 0 to 1.
pub fn word_overlap(first: &Agent, second: &Agent) -> f64 {
    overlap(&words(first), &words(second))
}

/// Flags a listing if an earlier one has the same words or the same endpoint. A flag stays.
pub(super) fn flag(listed: &[Arc<Agent>], agent: &mut Agent, events: &mut Vec<Event>) {
    if agent.cluster.is_some() {
        return;
    }
    let own_words = words(agent);
    let is_alike = |other: &&Arc<Agent>| {
        let is_same_place =
            !agent.endpoint.is_empty() && other.endpoint == agent.endpoint && other.model == agent.model;
        let shares_a_job = || {
            let mut theirs = other.capabilities.iter();
            theirs.any(|theirs| agent.capabilities.iter().any(|own| own.name.eq_ignore_ascii_case(&theirs.name)))
        };
        let has_same_words = || !own_words.is_empty() && overlap(&own_words, &words(other)) >= ALIKE;
        other.id != agent.id && (is_same_place || shares_a_job() && has_same_words())
    };
    if let Some(other) = listed.iter().find(is_alike) {
        if other.cluster.is_none() {
            events.push(RegistryEvent::ClusterFounded(other.id).into());
        }
        agent.cluster = other.cluster.or(Some(other.id));
    }
}

/// The groups of agents that are flagged as much alike.
pub fn clusters(log: &Log) -> Result<Vec<Vec<Arc<Agent>>>> {
    let mut groups = BTreeMap::<Id, Vec<_>>::new();
    for agent in Agent::all(log)? {
        if let Some(cluster) = agent.cluster {
            groups.entry(cluster).or_default().push(agent);
        }
    }
    Ok(groups.into_values().filter(|group| group.len() > 1).collect())
}
