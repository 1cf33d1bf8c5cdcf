//! The check: what a plan believes, held against the disk and against other actors. It changes nothing.
//!
//! Each rule is one file here, and gives findings.

mod blame;
pub mod breaks;
mod callers;
pub mod collisions;
mod discards;
mod drift;
mod erasure;
mod findings;
pub mod gone_names;
mod likely;
mod names;
mod overlap;
pub mod routes;
mod stale_uses;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use anyhow::Result;
pub use discards::Discard;
pub use findings::Findings;
use nexus_surface::Language;

use crate::code::{Definition, Disk, Overlay, View};
use crate::plan::{Claim, Plan};
use crate::rules::Rules;
use crate::state::{Pins, Snapshot};
use crate::team::Known;
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Finding, Reference, Repo};

/// The most symbols of one write that a rule explains.
const MOST_SYMBOLS: usize = 32;

/// One worktree, with what all checks of it share.
pub struct Worktree<'a> {
    pub disk: Disk<'a>,
    pub rules: Rules,
    team: OnceCell<Known>,
    plans_of_concern: OnceCell<Vec<Plan>>,
    others: OnceCell<Vec<Disk<'a>>>,
    /// Source files with the time of their last change, newest first.
    by_age: OnceCell<Vec<(i64, String)>>,
}

impl<'a> Worktree<'a> {
    pub fn new(snapshot: &'a Snapshot, repo: Repo) -> Result<Self> {
        let disk = Disk::new(snapshot, repo);
        Ok(Self {
            rules: Rules::of(&disk)?,
            disk,
            team: OnceCell::new(),
            plans_of_concern: OnceCell::new(),
            others: OnceCell::new(),
            by_age: OnceCell::new(),
        })
    }

    fn team(&self) -> &Known {
        self.team.get_or_init(|| Known::load(self.disk.snapshot))
    }

    /// The plans in flight, here or in the team, that are declared or hold something critical.
    pub fn plans_of_concern(&self) -> &[Plan] {
        let load = || self.disk.snapshot.plans_of_concern().into_iter().chain(self.team().plans()).collect();
        self.plans_of_concern.get_or_init(load)
    }

    /// Ignored files that are not code are where secrets live, so no copy of them is kept.
    pub fn follows(&self, path: &str) -> bool {
        let is_ignored = || self.disk.git(&["check-ignore", "--quiet", "--", &format!("./{path}")]).is_some();
        let is_ours = !path.is_empty() && !path.split('/').any(|part| part == "node_modules");
        is_ours && (Language::of(path).is_some() || !self.disk.text(path).is_opaque() && !is_ignored())
    }

    pub fn protects(&self, path: &str) -> bool {
        self.rules.protects(path, self.disk.repo.root().join(path).is_dir())
    }

    /// The repository's other worktrees.
    fn others(&self) -> &[Disk<'a>] {
        self.others.get_or_init(|| {
            self.disk.repo.others().into_iter().map(|repo| Disk::new(self.disk.snapshot, repo)).collect()
        })
    }
}

/// One check of one plan.
pub struct Check<'a, 's> {
    worktree: &'a Worktree<'s>,
    plan: &'a Plan,
    pins: &'a Pins<'a>,
    writes: &'a [Write],
    /// The writes are in both views, so that only others' changes tell them apart.
    then: Overlay<'a>,
    now: Overlay<'a>,
}

impl<'a, 's> Check<'a, 's> {
    pub fn new(worktree: &'a Worktree<'s>, plan: &'a Plan, pins: &'a Pins<'a>, writes: &'a [Write]) -> Self {
        let mut then = Overlay { under: pins, files: BTreeMap::new() };
        let mut now = Overlay { under: &worktree.disk, files: BTreeMap::new() };
        for write in writes.iter().filter(|write| write.is_source()) {
            let after = write.after.as_ref().unwrap_or(&write.before);
            let parses = |text: &Text| worktree.disk.snapshot.outline(&write.path, text).is_ok();
            // Half-way through a series of edits a file may not parse, which is nobody else's doing.
            if write.parses && (write.expected == *after || parses(&write.expected)) {
                then.files.insert(write.path.clone(), write.expected.clone());
                now.files.insert(write.path.clone(), after.clone());
            } else {
                now.files.insert(write.path.clone(), write.before.clone());
            }
        }
        Self { worktree, plan, pins, writes, then, now }
    }

    /// Runs every rule, on these claims and on the writes.
    pub fn run(&self, claims: &[Claim]) -> Findings {
        let mut findings = Findings::default();
        let counts = |finding: &Finding| !self.plan.settled.contains(&finding.key);
        for claim in claims {
            let drift = self.drift(claim);
            let mut found = self.overlaps(claim, &drift.current);
            found.splice(0..0, drift.findings);
            found.retain(counts);
            findings.by_claim.push(found.iter().map(|finding| finding.code.decision()).max().unwrap_or_default());
            findings.all.append(&mut found);
            findings.files.extend(drift.files);
            if let Some(successor) = drift.successor {
                findings.gone.push((Reference::to(&claim.path, &claim.symbol), successor));
            }
        }
        for write in self.writes.iter().filter(|write| !self.is_private(&write.path)) {
            self.stale_uses(write, &mut findings);
            self.gone_names(write, &mut findings);
            findings.all.extend(self.erasures(write));
            findings.all.extend(self.name_clashes(write));
            findings.all.extend(self.broken_callers(write));
            findings.all.extend(self.same_lines(write));
            findings.all.extend(self.same_number(write));
        }
        findings.all.extend(self.write_overlaps());
        findings.all.extend(self.protected());
        findings.all.extend(self.planned_names());
        findings.all.extend(self.outage());
        findings.all.retain(counts);
        Finding::deduplicate(&mut findings.all);
        findings
    }

    /// A file that is only here because it is protected. No finding may quote it.
    fn is_private(&self, path: &str) -> bool {
        self.worktree.protects(path) && !self.worktree.follows(path)
    }

    fn rivals(&self) -> impl Iterator<Item = &Plan> {
        self.worktree.plans_of_concern().iter().filter(|other| other.owner != self.plan.owner)
    }

    fn outage(&self) -> Option<Finding> {
        let (since, cause) = self.worktree.team().outage.as_ref()?;
        let message = format!("The team's server cannot be reached, so teammates' newest work is not seen: {cause}");
        Some(Finding::new(Code::TeamUnreachable, "", None, message, since))
    }

    fn protected(&self) -> Vec<Finding> {
        let planned = self.plan.planned_writes().iter().map(|write| &write.path);
        let paths = planned.chain(self.writes.iter().map(|write| &write.path));
        let finding = |path: &String| {
            Finding::new(Code::ProtectedPath, path, None, format!("{path} is protected by .nexus.toml."), ())
        };
        paths.filter(|path| self.worktree.protects(path)).map(finding).collect()
    }

    /// The symbols of the current version of a file that `earlier` lacks or has otherwise.
    fn differing(&self, path: &str, earlier: &Text, later: &Text) -> Vec<Definition> {
        let snapshot = self.worktree.disk.snapshot;
        let (earlier, later) = (snapshot.source(path, earlier), snapshot.source(path, later));
        let (Ok(old), Ok(new)) = (&earlier.surface, &later.surface) else { return Vec::new() };
        let differs = |symbol: &&nexus_surface::Symbol| {
            old.get(&symbol.name).is_none_or(|old| (&old.contract, old.body) != (&symbol.contract, symbol.body))
        };
        new.symbols.iter().filter(differs).map(|symbol| Definition::new(path, &later, symbol)).collect()
    }
}
