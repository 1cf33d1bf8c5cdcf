//! The life of a declared plan.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use nexus_surface::{Hash, Language};
use serde::Serialize;

use crate::check::{Check, Worktree};
use crate::code::{self, Lookup, Noting, View};
use crate::plan::{Claim, Plan, Reach, Standing};
use crate::state::{Pending, Pins, Snapshot, Updates};
use crate::stopped::StoppedCall;
use crate::text::Text;
use crate::write::Write;
use crate::{Change, Decision, Guard, Reference, Replan, Repo, Step, Weight, ground, scan, status};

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

/// One operation on a plan that was declared, or on a session's by a person.
pub(crate) struct DeclaredPlan<'a, 's> {
    pub worktree: &'a Worktree<'s>,
    pub updates: &'a mut Updates,
    pub plan: Plan,
    pins: Pins<'a>,
}

fn open_plan(snapshot: &Snapshot, id: &str) -> Result<Plan> {
    let plan = snapshot.current_plan(id).with_context(|| format!("there is no plan `{id}` (see `nexus status`)"))?;
    ensure!(plan.is_open, "{id} has ended. Declare a new plan");
    Ok(Plan::clone(&plan))
}

/// Takes in the edits that a plan announced and that show on the disk, and returns each.
pub(crate) fn settle(pins: &mut Pins) -> Vec<(Pending, Text, Text)> {
    let mut settled = Vec::new();
    for pending in std::mem::take(&mut pins.pending) {
        match pending.shown_on(pins.disk()) {
            Some((before, after)) => {
                pins.take_edit(&pending.path, &before, &after, true);
                settled.push((pending, before, after));
            }
            None => pins.pending.push(pending),
        }
    }
    settled
}

impl DeclaredPlan<'_, '_> {
    fn save(self) {
        self.updates.save_plan(self.plan);
        self.updates.save_pins(self.pins);
    }

    fn settle(&mut self) {
        for (pending, before, after) in settle(&mut self.pins) {
            self.updates.add_edit(&self.plan.id, &pending.path, &before, &after, &pending.added);
        }
    }

    /// Pins a claim and everything that it leads to.
    fn pin(&mut self, Reference { path, symbol }: Reference, weight: Weight) -> Option<(Claim, Pin)> {
        let (symbol, view) = (symbol?, Noting::new(&self.pins));
        let Lookup::Found(found) = code::find(&view, &path, &symbol) else { return None };
        let (contract, body) = (found.contract.hash().to_string(), found.body.to_string());
        code::closure(&view, found, Reach::Members);
        for file in view.into_paths() {
            self.pins.pin_if_new(&file);
        }
        let pin = Pin { path: path.clone(), symbol: symbol.clone(), weight, contract, body };
        Some((Claim { path, symbol, weight, reach: Reach::Members, pinned: self.worktree.disk.snapshot.now }, pin))
    }

    /// Pins the plan to what its last packet showed, whatever has happened since.
    pub fn repin(&mut self, standing: &Standing) {
        let snapshot = self.worktree.disk.snapshot;
        self.plan.settled.extend(&standing.keys);
        self.plan.blocks.clear();
        for (path, hash) in standing.files.iter().filter(|_| !self.plan.is_session) {
            let Some(text) = snapshot.text(*hash) else { continue };
            if Language::of(path).is_none() || snapshot.source(path, &text).surface.is_ok() {
                self.pins.pin(path, &text);
            }
            if standing.bases.contains(path) {
                self.pins.set_base(path, &text);
            }
        }
        for claim in std::mem::take(&mut self.plan.claims) {
            let claimed = Reference::to(&claim.path, &claim.symbol);
            let renewed = match standing.gone.iter().find(|(gone, _)| *gone == claimed) {
                Some((_, Some(successor))) => self.pin(successor.clone(), claim.weight).map(|(claim, _)| claim),
                Some((_, None)) => None,
                None => Some(Claim { pinned: snapshot.now, ..claim }),
            };
            self.plan.claims.extend(renewed);
        }
    }

    fn declare(&mut self, uses: &[(Reference, Weight)]) -> Result<Declared> {
        let (disk, scanned) = (&self.worktree.disk, OnceCell::new());
        let root = disk.repo.root();
        let mut wanted = BTreeMap::new();
        for (reference, weight) in uses {
            for found in ground::ground(disk, reference, &|| scanned.get_or_init(|| scan(root).unwrap_or_default()))? {
                let weight = if self.worktree.rules.is_critical(&found.path) { Weight::Critical } else { *weight };
                wanted.entry(found).and_modify(|known| *known = weight.max(*known)).or_insert(weight);
            }
        }
        let (claims, pins) = wanted.into_iter().filter_map(|(found, weight)| self.pin(found, weight)).unzip();
        self.plan.claims = claims;
        for Reference { path, .. } in &self.plan.writes {
            let mut files = vec![path.clone()];
            if root.join(path).is_dir() {
                let folder = root.join(path);
                let below = scan::source_files(&folder).flatten().take(REFERENCES);
                files = below.map(|file| scan::name(root, file.path())).collect();
            }
            for file in files.iter().filter(|file| self.worktree.follows(file)) {
                self.pins.set_base(file, &disk.text(file));
            }
        }
        let declared = Declared {
            plan: self.plan.id.clone(),
            claims: pins,
            writes: self.plan.writes.iter().map(Reference::to_string).collect(),
            description: self.plan.description.clone(),
        };
        self.updates.log(Step::Declared, &self.plan, &declared)?;
        Ok(declared)
    }

    fn check(&mut self, changes: &[Change], acknowledge: &str) -> Result<Verdict> {
        let worktree = self.worktree;
        self.settle();
        let changes = changes.iter().filter(|change| worktree.follows(&change.path) || worktree.protects(&change.path));
        let changes: Vec<_> = changes.cloned().collect();
        let writes: Vec<_> = changes.iter().map(|change| Write::new(change, &self.pins)).collect();
        let mut findings = Check::new(worktree, &self.plan, &self.pins, &writes).run(&self.plan.claims);
        findings.count_block(&mut self.plan, Hash::default());
        let (decision, replan) = (findings.decision(), findings.packet(&self.plan, &format!(", then {acknowledge}")));
        self.plan.standing =
            replan.as_ref().map(|replan| findings.standing(&self.plan, replan, &worktree.disk, self.updates));
        if let Some(standing) = self.plan.standing.as_mut().filter(|_| decision > Decision::Warn && !changes.is_empty())
        {
            let call = StoppedCall { changes, ..StoppedCall::default() };
            standing.call = call.keep(|path| worktree.follows(path), self.updates);
        }
        for path in &findings.files {
            self.pins.pin_if_new(path);
        }
        match &replan {
            Some(replan) if decision > Decision::Warn => self.updates.log(Step::of(decision), &self.plan, replan)?,
            _ => {
                self.plan.blocks.clear();
                for write in writes.iter().filter(|write| worktree.follows(&write.path)) {
                    self.announce(write);
                }
            }
        }
        Ok(Verdict { decision, agi: status::agi(&self.plan.claims, &findings.by_claim), adi: 0.0, replan })
    }

    fn announce(&mut self, write: &Write) {
        let Some(after) = &write.after else { return };
        let pending = Pending {
            path: write.path.clone(),
            time: self.worktree.disk.snapshot.now,
            before: self.pins.hold(&write.before),
            after: Some(self.pins.hold(after)),
            added: write.added_names(&self.pins),
            ..Pending::default()
        };
        self.pins.pending.retain(|earlier| (&earlier.path, earlier.after) != (&pending.path, pending.after));
        self.pins.pending.push(pending);
    }

    /// What has changed in the files that it meant to write is put down to its actor. Returns those files.
    fn claim_writes(&mut self) -> Vec<String> {
        let disk = &self.worktree.disk;
        self.settle();
        let mut written = Vec::new();
        for path in self.pins.all().into_keys() {
            let Some(base) = self.pins.base(&path) else { continue };
            // What others were seen to write meanwhile is theirs.
            let theirs = disk.snapshot.edits_of(&path).into_iter().find(|edit| {
                let is_here = disk.snapshot.plan(&edit.plan).is_some_and(|other| other.worktree == self.plan.worktree);
                is_here && edit.plan != self.plan.id && edit.time >= self.plan.declared
            });
            let before = theirs.and_then(|edit| disk.snapshot.text(edit.after)).unwrap_or(base);
            if before != disk.text(&path) {
                self.updates.add_edit(&self.plan.id, &path, &before, &disk.text(&path), &[]);
                written.push(path);
            }
        }
        written
    }
}

impl Guard {
    /// Works on a plan in its own worktree, which need not be this one.
    fn on_plan<T>(&mut self, id: &str, work: impl Fn(&mut DeclaredPlan) -> Result<T>) -> Result<T> {
        self.operate(|here, updates| {
            let snapshot = here.disk.snapshot;
            let root = open_plan(snapshot, id)?.worktree;
            let repo = Repo::at(&root).with_context(|| format!("the worktree {} is gone", root.display()))?;
            let worktree = &Worktree::new(snapshot, repo)?;
            let pins = Pins::lock(id, &worktree.disk)?;
            let mut declared = DeclaredPlan { worktree, updates, plan: open_plan(snapshot, id)?, pins };
            let result = work(&mut declared)?;
            declared.save();
            Ok(result)
        })
    }

    pub(crate) fn on_plan_in_flight<T>(
        &mut self,
        id: &str,
        work: impl Fn(&mut DeclaredPlan) -> Result<T>,
    ) -> Result<T> {
        self.on_plan(id, |declared| {
            let is_in_flight = declared.plan.is_in_flight(declared.worktree.disk.snapshot.now);
            ensure!(is_in_flight, "{id} expired after four idle hours. Declare a new plan");
            work(declared)
        })
    }

    /// Ends a plan without a look at its worktree, which may be gone.
    pub(crate) fn close(&mut self, id: &str, step: Step, detail: impl Fn(&Plan) -> serde_json::Value) -> Result<()> {
        self.operate(|here, updates| {
            let plan = open_plan(here.disk.snapshot, id)?;
            updates.log(step, &plan, &detail(&plan))?;
            updates.save_plan(Plan { is_open: false, standing: None, ..plan });
            Ok(())
        })
    }

    /// Grounds and pins a plan's claims, and puts it in flight.
    pub fn declare(&mut self, Intent { actor, description, uses, writes }: Intent) -> Result<Declared> {
        ensure!(!actor.trim().is_empty() && actor.len() <= ACTOR_BYTES, "an actor's name has 1 to {ACTOR_BYTES} bytes");
        ensure!(
            description.len() <= DESCRIPTION_BYTES,
            "the description is longer than the limit of {DESCRIPTION_BYTES} bytes"
        );
        ensure!(uses.len().max(writes.len()) <= REFERENCES, "a plan uses and writes at most {REFERENCES} things each");
        ensure!(!uses.is_empty() || !writes.is_empty(), "the plan names no symbol that exists, and nothing to write");
        self.operate(|worktree, updates| {
            let disk = &worktree.disk;
            let plan = Plan {
                id: format!("plan-{}", Hash(rand::random())),
                owner: actor.clone(),
                actor: actor.clone(),
                worktree: disk.repo.root().to_owned(),
                description: description.clone(),
                declared: disk.snapshot.now,
                commit: disk.commit().map(str::to_owned),
                writes: writes.clone(),
                is_open: true,
                ..Plan::default()
            };
            updates.tidies = true;
            let mut new = DeclaredPlan { worktree, updates, pins: Pins::lock(&plan.id, disk)?, plan };
            let declared = new.declare(&uses)?;
            new.save();
            Ok(declared)
        })
    }

    /// Checks a plan, with any writes that it is about to make. `acknowledge` says how its actor takes in a change.
    pub fn check(&mut self, id: &str, changes: &[Change], acknowledge: &str) -> Result<Verdict> {
        let verdict = self.on_plan_in_flight(id, |declared| declared.check(changes, acknowledge))?;
        let adi = self.operate(|here, _| status::current_adi(here.disk.snapshot))?;
        Ok(Verdict { adi, ..verdict })
    }

    /// Re-pins a plan to what its last packet showed, and returns that packet. An escalated plan stays as it is.
    pub fn acknowledge(&mut self, id: &str) -> Result<Option<(Decision, Replan)>> {
        self.on_plan_in_flight(id, |declared| {
            let Some(standing) = declared.plan.standing.clone() else { return Ok(None) };
            if standing.decision != Decision::Escalate {
                declared.repin(&standing);
                declared.plan.standing = None;
                declared.updates.log(Step::Acknowledged, &declared.plan, &standing.replan)?;
            }
            Ok(Some((standing.decision, standing.replan)))
        })
    }

    /// Ends a plan. What has changed in the files that it meant to write is put down to its actor.
    pub fn complete(&mut self, id: &str) -> Result<()> {
        let plan = self.operate(|here, _| open_plan(here.disk.snapshot, id))?;
        if plan.is_session || Repo::at(&plan.worktree).is_none() {
            return self.close(id, Step::Completed, |_| serde_json::json!({ "written": [] }));
        }
        self.on_plan(id, |declared| {
            let written = declared.claim_writes();
            (declared.plan.is_open, declared.plan.standing) = (false, None);
            declared.updates.log(Step::Completed, &declared.plan, &serde_json::json!({ "written": written }))
        })
    }
}
