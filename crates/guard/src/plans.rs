//! The life of a declared plan.

use std::cell::OnceCell;

use anyhow::{Context, Result, bail, ensure};
use nexus_surface::{Hash, Language};
use serde::Serialize;

use crate::check::{Check, Desk};
use crate::code::{self, Lookup, Memory, View};
use crate::plan::{Claim, Plan, Reach, Standing};
use crate::state::State;
use crate::write::Write;
use crate::{Change, Decision, Guard, Reference, Replan, Repo, Step, Weight, ground, scan, session, status};

/// The bounds on one plan.
const REFERENCES: usize = 2_000;
const ACTOR_BYTES: usize = 128;
const DESCRIPTION_BYTES: usize = 16 << 10;

/// What an actor says that it is about to do.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// Who it is.
    pub actor: String,
    /// What it will do, in plain words.
    pub description: String,
    /// What it relies on. A reference with an empty path is looked for in every file.
    pub uses: Vec<(Reference, Weight)>,
    /// What it will write.
    pub writes: Vec<Reference>,
}

/// A symbol with the hashes that it was pinned to.
#[derive(Clone, Debug, Serialize)]
pub struct Pin {
    /// Its file.
    pub path: String,
    /// Its name.
    pub symbol: String,
    /// The weight of the claim that pins it.
    pub weight: Weight,
    /// The hash of its contract.
    pub contract: String,
    /// The hash of its body.
    pub body: String,
}

/// A plan that is now in flight.
#[derive(Clone, Debug, Serialize)]
pub struct Declared {
    /// Its id, which is also its trace in the evidence log.
    pub plan: String,
    /// Its claims.
    pub claims: Vec<Pin>,
    /// What it will write.
    pub writes: Vec<String>,
    /// What it is about.
    pub description: String,
}

/// The result of a check.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// What the actor may do.
    pub decision: Decision,
    /// How far the plan's claims have drifted, from 0 to 1.
    pub agi: f64,
    /// The share of the files in flight that have an invalidated claim.
    pub adi: f64,
    /// Why, unless all is well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replan: Option<Replan>,
}

fn in_flight(state: &State, id: &str) -> Result<Plan> {
    let plan = state.plan(id).with_context(|| format!("there is no plan `{id}` (see `nexus status`)"))?;
    ensure!(plan.is_open, "{id} has ended. Declare a new plan");
    ensure!(plan.is_in_flight(state.now), "{id} expired after four idle hours. Declare a new plan");
    Ok(Plan::clone(&plan))
}

fn desk<'a>(state: &'a State<'a>, plan: &Plan) -> Result<Desk<'a>> {
    Desk::new(
        state,
        Repo::at(&plan.worktree).with_context(|| format!("the worktree {} is gone", plan.worktree.display()))?,
    )
}

/// Pins a claim and everything that it leads to.
fn pin(memory: &Memory, Reference { path, symbol }: Reference, weight: Weight) -> Option<(Claim, Pin)> {
    let symbol = symbol?;
    let Lookup::Found(found) = code::find(memory, &path, &symbol) else { return None };
    let pin = Pin {
        path: path.clone(),
        symbol: symbol.clone(),
        weight,
        contract: found.contract.hash().to_string(),
        body: found.body.to_string(),
    };
    code::closure(memory, found, Reach::Members);
    Some((Claim { path, symbol, weight, reach: Reach::Members, pinned: memory.disk().state.now }, pin))
}

/// Pins the plan to what its last packet showed, whatever has happened since.
fn repin(plan: &mut Plan, standing: &Standing, desk: &Desk) {
    let (state, memory) = (desk.disk.state, Memory::of(&plan.id, &desk.disk));
    plan.settled.extend(&standing.keys);
    plan.blocks.clear();
    for (path, text) in standing.files.iter().filter(|_| !plan.is_session).map(|(path, hash)| (path, state.text(*hash)))
    {
        if Language::of(path).is_none() || state.source(path, &text).surface.is_ok() {
            memory.pin(path, &text);
        }
        if standing.bases.contains(path) {
            memory.set_base(path, &text);
        }
    }
    let renew = |claim: Claim| match standing
        .gone
        .iter()
        .find(|(gone, _)| *gone == Reference::to(&claim.path, &claim.symbol))
    {
        Some((_, successor)) => pin(&memory, successor.clone()?, claim.weight).map(|(claim, _)| claim),
        None => Some(Claim { pinned: state.now, ..claim }),
    };
    plan.claims = std::mem::take(&mut plan.claims).into_iter().filter_map(renew).collect();
}

impl Guard {
    /// Grounds and pins a plan's claims, and puts it in flight.
    pub fn declare(&mut self, Intent { actor, description, uses, writes }: Intent) -> Result<Declared> {
        ensure!(!actor.trim().is_empty() && actor.len() <= ACTOR_BYTES, "an actor's name has 1 to {ACTOR_BYTES} bytes");
        ensure!(
            description.len() <= DESCRIPTION_BYTES,
            "the description is longer than the limit of {DESCRIPTION_BYTES} bytes"
        );
        ensure!(uses.len().max(writes.len()) <= REFERENCES, "a plan uses and writes at most {REFERENCES} things each");
        ensure!(!uses.is_empty() || !writes.is_empty(), "the plan names no symbol that exists, and nothing to write");
        let repo = self.repo.clone();
        self.transact(|state, journal| {
            state.tidy();
            let (id, worktree) = (format!("plan-{}", Hash(rand::random())), repo.root().to_owned());
            let (desk, scanned) = (Desk::new(state, repo)?, OnceCell::new());
            let memory = Memory::of(&id, &desk.disk);
            let mut wanted = std::collections::BTreeMap::new();
            for (reference, weight) in uses {
                for found in ground::ground(&desk.disk, &reference, &|| {
                    scanned.get_or_init(|| scan(&worktree).unwrap_or_default())
                })? {
                    let weight = if desk.rules.is_critical(&found.path) { Weight::Critical } else { weight };
                    wanted.entry(found).and_modify(|known| *known = weight.max(*known)).or_insert(weight);
                }
            }
            let (claims, pins) = wanted.into_iter().filter_map(|(found, weight)| pin(&memory, found, weight)).unzip();
            for Reference { path, .. } in &writes {
                let files = if worktree.join(path).is_dir() {
                    scan::source_files(&worktree.join(path))
                        .flatten()
                        .take(REFERENCES)
                        .map(|file| scan::name(&worktree, file.path()))
                        .collect()
                } else {
                    vec![path.clone()]
                };
                files
                    .iter()
                    .filter(|file| desk.follows(file))
                    .for_each(|file| memory.set_base(file, &desk.disk.text(file)));
            }
            let declared = Declared {
                plan: id.clone(),
                claims: pins,
                writes: writes.iter().map(Reference::to_string).collect(),
                description: description.clone(),
            };
            let plan = Plan {
                id,
                owner: actor.clone(),
                actor,
                worktree,
                description,
                declared: state.now,
                claims,
                writes,
                is_open: true,
                ..Plan::default()
            };
            state.save(&plan);
            journal.note(Step::Declared, &plan, &declared)?;
            Ok(declared)
        })
    }

    /// Checks a plan, with any writes that it is about to make. `acknowledge` says how its actor takes in a change.
    pub fn check(&mut self, id: &str, changes: &[Change], acknowledge: &str) -> Result<Verdict> {
        self.transact(|state, journal| {
            let mut plan = in_flight(state, id)?;
            let desk = desk(state, &plan)?;
            let memory = Memory::of(id, &desk.disk);
            memory.settle();
            let changes =
                changes.iter().filter(|change| desk.follows(&change.path) || desk.rules.protects(&change.path, false));
            let writes: Vec<_> = changes.map(|change| Write::new(change, &memory)).collect();
            let check = Check::new(&desk, &plan, &memory, &writes);
            let mut findings =
                check.run(&[plan.claims.clone(), session::claims_of(&desk, &check, &memory, &writes)].concat());
            findings.count_block(&mut plan, Hash::default());
            let (decision, replan) = (findings.decision(), findings.packet(&plan, &format!(", then {acknowledge}")));
            plan.standing = replan.as_ref().map(|replan| findings.standing(&plan, replan, &desk.disk));
            match &replan {
                Some(replan) if decision > Decision::Warn => journal.note(Step::of(decision), &plan, replan)?,
                _ => {
                    plan.blocks.clear();
                    for Write { path, before, after, .. } in
                        writes.iter().filter(|write| write.after.is_some() && desk.follows(&write.path))
                    {
                        state.add_edit(id, path, Hash::default(), (before, after.as_ref()), false);
                    }
                }
            }
            state.save(&plan);
            Ok(Verdict {
                decision,
                agi: status::agi(&plan.claims, &findings.by_claim),
                adi: status::of(state).adi,
                replan,
            })
        })
    }

    /// Re-pins a plan to what its last packet showed, and returns that packet. An escalated plan stays as it is.
    pub fn acknowledge(&mut self, id: &str) -> Result<Option<(Decision, Replan)>> {
        self.transact(|state, journal| {
            let mut plan = in_flight(state, id)?;
            let Some(standing) = plan.standing.clone() else { return Ok(None) };
            if standing.decision != Decision::Escalate {
                let desk = desk(state, &plan)?;
                repin(&mut plan, &standing, &desk);
                plan.standing = None;
                state.save(&plan);
                journal.note(Step::Acknowledged, &plan, &standing.replan)?;
            }
            Ok(Some((standing.decision, standing.replan)))
        })
    }

    /// A person's ruling on an escalated plan: it goes on as its last packet showed, or it ends.
    pub fn resolve(&mut self, id: &str, may_go_on: bool, by: &str) -> Result<()> {
        self.transact(|state, journal| {
            let mut plan = in_flight(state, id)?;
            // The person may be looking at the status, before the plan's actor has checked it.
            let standing =
                plan.standing.take().filter(|standing| standing.decision == Decision::Escalate).or_else(|| {
                    let desk = desk(state, &plan).ok()?;
                    let findings = status::peek(&desk, &plan);
                    Some(findings.standing(&plan, &findings.packet(&plan, "")?, &desk.disk))
                        .filter(|now| now.decision == Decision::Escalate)
                });
            match (&standing, may_go_on) {
                (Some(standing), true) => {
                    let desk = desk(state, &plan)?;
                    repin(&mut plan, standing, &desk);
                }
                (None, true) => bail!("{id} is not escalated"),
                (_, false) => plan.is_open = false,
            }
            state.save(&plan);
            let ruling = serde_json::json!({ "by": by, "replan": standing.map(|standing| standing.replan) });
            journal.note(if may_go_on { Step::Resolved } else { Step::Cancelled }, &plan, &ruling)
        })
    }

    /// Ends a plan. What has changed in the files that it meant to write is put down to its actor.
    pub fn complete(&mut self, id: &str) -> Result<()> {
        self.transact(|state, journal| {
            let mut plan = state
                .plan(id)
                .filter(|plan| plan.is_open)
                .map_or_else(|| in_flight(state, id), |plan| Ok(Plan::clone(&plan)))?;
            let mut written = Vec::new();
            if let Some(desk) = desk(state, &plan).ok().filter(|_| !plan.is_session) {
                let memory = Memory::of(id, &desk.disk);
                memory.settle();
                for path in memory.paths() {
                    // What others were seen to write meanwhile is theirs.
                    let theirs = state
                        .edits("path = ? AND plan != ? AND time >= ? AND after NOT NULL", (&path, id, plan.declared));
                    let theirs = theirs
                        .iter()
                        .find(|edit| state.plan(&edit.plan).is_some_and(|other| other.worktree == plan.worktree));
                    let before = memory
                        .base(&path)
                        .map(|base| theirs.and_then(|edit| edit.after).map_or(base, |after| state.text(after)));
                    if let Some(before) = before.filter(|before| *before != desk.disk.text(&path)) {
                        state.add_edit(id, &path, Hash::default(), (&before, Some(&desk.disk.text(&path))), true);
                        written.push(path);
                    }
                }
            }
            (plan.is_open, plan.standing) = (false, None);
            state.save(&plan);
            journal.note(Step::Completed, &plan, &serde_json::json!({ "written": written }))
        })
    }
}
