//! What linked clones tell each other: paths, names, signatures and hashes, and never a body or a description.

use std::collections::BTreeMap;

use anyhow::Result;
use nexus_surface::{Hash, Kind, Language};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::{Definition, Disk, View};
use crate::plan::{Claim, Plan, Reach};
use crate::state::{Pins, Snapshot};
use crate::{Finding, Guard, PlanStatus, ProposedWrite, Reference, Replan, Repo, status};

/// How far back edits are shared, in milliseconds, and the most changes that are.
const SHARED_FOR: i64 = 24 * 3_600_000;
const CHANGES: usize = 500;
const EDITS: usize = 1_000;
const SIGNATURE_BYTES: usize = 400;

/// A symbol that an actor has changed, whether or not that is pushed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SymbolChange {
    /// Who.
    pub actor: String,
    /// The file.
    pub path: String,
    /// The symbol.
    pub symbol: String,
    /// Its contract and body hashes before. Empty for a new symbol.
    pub from: String,
    /// The same now. Empty for one that is gone.
    pub to: String,
    /// Its signature now.
    pub signature: String,
}

/// What one clone shares.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Shared {
    /// Its plans in flight.
    pub plans: Vec<PlanStatus>,
    /// What its actors have changed lately.
    pub changes: Vec<SymbolChange>,
}

/// A person's ruling on an escalated plan.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ruled {
    /// The plan.
    pub plan: String,
    /// Whether it goes on or ends.
    pub may_go_on: bool,
    /// Who ruled.
    pub by: String,
    /// The plan's `escalation` as it was shown to them.
    pub shown: Option<String>,
}

/// What a clone is told.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Team {
    /// What each other clone shares.
    pub teammates: Vec<Shared>,
    /// The rulings on this clone's plans.
    pub rulings: Vec<Ruled>,
}

/// The team as a clone last knew it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Known {
    pub teammates: Vec<Shared>,
    /// Since when the server cannot be reached, and why.
    pub outage: Option<(i64, String)>,
}

impl Known {
    pub fn load(snapshot: &Snapshot) -> Self {
        snapshot.team().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    /// The teammates' plans, as rivals of the local ones.
    pub fn plans(&self) -> impl Iterator<Item = Plan> {
        self.teammates.iter().flat_map(|teammate| &teammate.plans).map(|shared| {
            let claims = shared.claims.iter().map(|own| Claim {
                path: own.path.clone(),
                symbol: own.symbol.clone(),
                weight: own.weight,
                reach: Reach::Own,
                pinned: 0,
            });
            let (id, actor, is_session) = (shared.plan.clone(), shared.actor.clone(), shared.is_session);
            Plan {
                owner: id.clone(),
                id,
                actor,
                is_session,
                claims: claims.collect(),
                writes: shared.writes.iter().map(|write| Reference::parse(write)).collect(),
                ..Plan::default()
            }
        })
    }
}

pub(crate) fn version(symbol: &nexus_surface::Symbol) -> String {
    format!("{} {}", symbol.contract.hash(), symbol.body)
}

/// Whether a signature has names and types alone: no string, comment, decorator or default, which may hold a secret.
fn is_bare(signature: &str, path: &str) -> bool {
    let after_alias = signature
        .split_once('=')
        .filter(|(name, _)| name.contains("type ") && !name.contains('('))
        .map_or(signature, |(_, rest)| rest);
    !after_alias.replace("=>", "").contains('=')
        && !signature.contains(['"', '`', '/', '#', '@'])
        && (path.ends_with(".rs") || !signature.contains('\''))
}

/// Each symbol that differs between two texts: its name, its versions, and its new signature.
fn differences(snapshot: &Snapshot, path: &str, before: Hash, after: Hash) -> Vec<[String; 4]> {
    snapshot.cached(Hash::value(("differences", nexus_surface::VERSION, path, before, after)), || {
        let (Some(before), Some(after)) = (snapshot.text(before), snapshot.text(after)) else { return Vec::new() };
        let sources = [before, after].map(|text| snapshot.source(path, &text));
        let (Ok(old), Ok(new)) = (&sources[0].surface, &sources[1].surface) else { return Vec::new() };
        let names = old
            .symbols
            .iter()
            .chain(new.symbols.iter().filter(|symbol| old.get(&symbol.name).is_none()))
            .filter(|symbol| symbol.kind != Kind::Test);
        let difference = |name: &String| {
            // What shows the contract of anything else has values in it.
            let shown = new.get(name).filter(|symbol| {
                matches!(symbol.kind, Kind::Function | Kind::Method | Kind::Interface | Kind::Type)
                    && (symbol.signature_end < symbol.span.1
                        || matches!(symbol.kind, Kind::Interface | Kind::Type) && !path.ends_with(".rs"))
            });
            let signature = shown
                .map(|symbol| Definition::new(path, &sources[1], symbol).signature().trim().to_owned())
                .filter(|text| text.len() <= SIGNATURE_BYTES && is_bare(text, path));
            [
                name.clone(),
                old.get(name).map(version).unwrap_or_default(),
                new.get(name).map(version).unwrap_or_default(),
                signature.unwrap_or_default(),
            ]
        };
        names.map(|symbol| difference(&symbol.name)).filter(|[_, from, to, _]| from != to).collect()
    })
}

fn changes(snapshot: &Snapshot, name: &str) -> Result<Vec<SymbolChange>> {
    let done = snapshot.edits_since(snapshot.now - SHARED_FOR).into_iter().take(EDITS).rev();
    let mut edits: Vec<_> = done
        .filter_map(|edit| Some((snapshot.plan(&edit.plan)?.actor.clone(), edit.path, edit.before, edit.after)))
        .collect();
    // A declared plan's edits are only recorded when it completes.
    for plan in snapshot.plans_of_concern().iter().filter(|plan| !plan.is_session) {
        let Some(repo) = Repo::at(&plan.worktree) else { continue };
        let disk = Disk::new(snapshot, repo);
        for (path, belief) in Pins::open(&plan.id, &disk)?.all() {
            let current = disk.text(&path);
            if let Some(base) = belief.base.filter(|base| *base != current.hash) {
                snapshot.remember(&current);
                edits.push((plan.actor.clone(), path, base, current.hash));
            }
        }
    }
    let mut changes = BTreeMap::<_, (usize, SymbolChange)>::new();
    for (at, (actor, path, before, after)) in
        edits.into_iter().filter(|(_, path, ..)| Language::of(path).is_some()).enumerate()
    {
        for [symbol, from, to, signature] in differences(snapshot, &path, before, after) {
            let key = (path.clone(), symbol.clone());
            let from = changes.remove(&key).map_or(from, |(_, earlier)| earlier.from);
            changes.insert(
                key,
                (
                    at,
                    SymbolChange { actor: format!("{actor}@{name}"), path: path.clone(), symbol, from, to, signature },
                ),
            );
        }
    }
    let mut changes: Vec<_> = changes.into_values().filter(|(_, change)| change.from != change.to).collect();
    changes.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    Ok(changes.into_iter().take(CHANGES).map(|(_, change)| change).collect())
}

fn without_code(plan: PlanStatus, name: &str) -> PlanStatus {
    let bare = |finding: Finding| {
        let message =
            format!("{}: {}", finding.code, Reference { path: finding.path.clone(), symbol: finding.symbol.clone() });
        Finding { message, before: None, after: None, ..finding }
    };
    let replan = plan.replan.map(|replan| Replan { changes: replan.changes.into_iter().map(bare).collect(), ..replan });
    PlanStatus {
        actor: format!("{}@{name}", plan.actor),
        description: String::new(),
        worktree: Default::default(),
        replan,
        proposed: plan.proposed.into_iter().map(|write| ProposedWrite { diff: None, is_cut: false, ..write }).collect(),
        ..plan
    }
}

impl Guard {
    /// What this clone tells its team. `name` says whose it is.
    pub fn shared(&mut self, name: &str) -> Result<Shared> {
        self.operate(|worktree, _| {
            let snapshot = worktree.disk.snapshot;
            Ok(Shared {
                plans: status::of(snapshot)?.plans.into_iter().map(|plan| without_code(plan, name)).collect(),
                changes: changes(snapshot, name)?,
            })
        })
    }

    /// Takes in what the server said, or why it said nothing. With `None`, the clone is no longer linked.
    pub fn hear(&mut self, told: Option<Result<Team, String>>) -> Result<()> {
        let rulings = told.iter().flatten().flat_map(|team| team.rulings.clone()).collect::<Vec<_>>();
        self.operate(|worktree, updates| {
            let snapshot = worktree.disk.snapshot;
            let old = Known::load(snapshot);
            let known = match told.clone() {
                None => Known::default(),
                Some(Ok(Team { teammates, .. })) => Known { teammates, outage: None },
                Some(Err(cause)) => Known {
                    outage: Some((old.outage.as_ref().map_or(snapshot.now, |(since, _)| *since), cause)),
                    ..old
                },
            };
            updates.save_team(serde_json::to_string(&known)?);
            Ok(())
        })?;
        // The plan may have ended or moved on since the ruling.
        rulings.iter().for_each(|ruled| _ = self.resolve(ruled));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_signature_of_names_and_types_is_shared() {
        let is_bare = |signature| super::is_bare(signature, "a.ts");
        assert!(["function f(a: string, b: () => void)", "export type Id = { a: number }"].into_iter().all(is_bare));
        assert!(
            !["f(a = 7)", "f(a: 'key')", "f(/* why */ a)", "@auth(key)\nf()", "f(a = () => { go() })"]
                .into_iter()
                .any(is_bare)
        );
    }
}
