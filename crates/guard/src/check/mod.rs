//! The check: what a plan believes, held against the disk and against other actors.

mod blame;
mod drift;
mod erasure;
mod likely;
mod names;
mod overlap;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use nexus_surface::{Hash, Language};

use crate::code::{Definition, Disk, Memory, Overlay, View};
use crate::plan::{Claim, Plan, Standing};
use crate::rules::Rules;
use crate::state::State;
use crate::team::Known;
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Decision, Finding, Reference, Replan, Repo};

/// The same block is given this many times before a person is asked.
const BLOCKS: u32 = 2;

/// One worktree, with what all checks of it share.
pub struct Desk<'a> {
    pub disk: Disk<'a>,
    pub rules: Rules,
    team: Known,
    in_flight: OnceCell<Vec<Plan>>,
    worktrees: OnceCell<Vec<Disk<'a>>>,
    /// Source files with the time of their last change, newest first.
    by_age: OnceCell<Vec<(i64, String)>>,
}

impl<'a> Desk<'a> {
    pub fn new(state: &'a State<'a>, repo: Repo) -> Result<Self> {
        let disk = Disk::new(state, repo);
        Ok(Self {
            rules: Rules::of(&disk)?,
            disk,
            team: Known::load(state),
            in_flight: OnceCell::new(),
            worktrees: OnceCell::new(),
            by_age: OnceCell::new(),
        })
    }

    pub fn in_flight(&self) -> &[Plan] {
        self.in_flight.get_or_init(|| self.disk.state.in_flight().into_iter().chain(self.team.plans()).collect())
    }

    /// Ignored files that are not code are where secrets live, so no copy of them is kept.
    pub fn follows(&self, path: &str) -> bool {
        let is_ignored = || self.disk.git(&["check-ignore", "--quiet", "--", &format!("./{path}")]).is_some();
        let is_ours = !path.is_empty() && !path.split('/').any(|part| part == "node_modules");
        is_ours && (Language::of(path).is_some() || !self.disk.text(path).is_opaque() && !is_ignored())
    }

    fn worktrees(&self) -> &[Disk<'a>] {
        self.worktrees
            .get_or_init(|| self.disk.repo.others().into_iter().map(|repo| Disk::new(self.disk.state, repo)).collect())
    }
}

/// One check of one plan.
pub struct Check<'a, 's> {
    desk: &'a Desk<'s>,
    plan: &'a Plan,
    memory: &'a Memory<'a>,
    writes: &'a [Write],
    /// The writes are in both views, so that only others' changes tell them apart.
    pub then: Overlay<'a>,
    now: Overlay<'a>,
}

/// What a check found.
#[derive(Default)]
pub struct Findings {
    /// The gravest first.
    pub all: Vec<Finding>,
    /// The decision that each claim alone would get.
    pub by_claim: Vec<Decision>,
    /// The files that the claims lead to now.
    files: BTreeSet<String>,
    gone: Vec<(Reference, Option<Reference>)>,
}

impl<'a, 's> Check<'a, 's> {
    pub fn new(desk: &'a Desk<'s>, plan: &'a Plan, memory: &'a Memory<'a>, writes: &'a [Write]) -> Self {
        let mut then = Overlay { under: memory, files: BTreeMap::new() };
        let mut now = Overlay { under: &desk.disk, files: BTreeMap::new() };
        for Write { path, before, after, expected, .. } in writes.iter().filter(|write| write.is_source()) {
            // Half-way through a series of edits a file may not parse, which is nobody else's doing.
            let parses = |text: &Text| desk.disk.state.source(path, text).surface.is_ok();
            let after = after.as_ref().unwrap_or(before);
            if parses(expected) && parses(after) {
                then.files.insert(path.clone(), expected.clone());
                now.files.insert(path.clone(), after.clone());
            } else {
                now.files.insert(path.clone(), before.clone());
            }
        }
        Self { desk, plan, memory, writes, then, now }
    }

    pub fn run(&self, claims: &[Claim]) -> Findings {
        let mut findings = Findings::default();
        let counts = |finding: &Finding| !self.plan.settled.contains(&finding.key);
        for claim in claims {
            let drift = self.drift(claim);
            let mut found: Vec<_> =
                drift.findings.into_iter().chain(self.overlaps(claim, &drift.current)).filter(counts).collect();
            findings.by_claim.push(found.iter().map(|finding| finding.code.decision()).max().unwrap_or_default());
            findings.all.append(&mut found);
            findings.files.extend(drift.files);
            findings
                .gone
                .extend(drift.successor.map(|successor| (Reference::to(&claim.path, &claim.symbol), successor)));
        }
        for write in self.writes {
            findings.all.extend(self.erasures(write).into_iter().chain(self.name_clashes(write)).filter(counts));
        }
        findings.all.extend(
            self.write_overlaps().into_iter().chain(self.protected()).chain(self.planned_names()).filter(counts),
        );
        findings.all.extend(self.outage().filter(counts));
        let mut keys = HashSet::new();
        findings.all.retain(|finding| keys.insert(finding.key));
        findings.all.sort_by_key(|finding| finding.code);
        findings
    }

    fn rivals(&self) -> impl Iterator<Item = &Plan> {
        self.desk.in_flight().iter().filter(|other| other.owner != self.plan.owner)
    }

    fn outage(&self) -> Option<Finding> {
        let (since, cause) = self.desk.team.outage.as_ref()?;
        let message = format!("The team's server cannot be reached, so teammates' newest work is not seen: {cause}");
        Some(Finding::new(Code::TeamUnreachable, "", None, message, since))
    }

    fn protected(&self) -> Vec<Finding> {
        let planned = self.plan.writes.iter().filter(|_| !self.plan.is_session).map(|write| &write.path);
        let paths = planned.chain(self.writes.iter().map(|write| &write.path));
        let is_protected =
            |path: &&String| self.desk.rules.protects(path, self.desk.disk.repo.root().join(path).is_dir());
        let finding = |path: &String| {
            Finding::new(Code::ProtectedPath, path, None, format!("{path} is protected by .nexus.toml."), ())
        };
        paths.filter(is_protected).map(finding).collect()
    }

    /// The symbols of the current version of a file that `earlier` lacks or has otherwise.
    fn differing(&self, path: &str, earlier: &Text, later: &Text) -> Vec<Definition> {
        let state = self.desk.disk.state;
        let (earlier, later) = (state.source(path, earlier), state.source(path, later));
        let (Ok(old), Ok(new)) = (&earlier.surface, &later.surface) else { return Vec::new() };
        let differs = |symbol: &&nexus_surface::Symbol| {
            old.get(&symbol.name).is_none_or(|old| (&old.contract, old.body) != (&symbol.contract, symbol.body))
        };
        new.symbols.iter().filter(differs).map(|symbol| Definition::new(path, &later, symbol)).collect()
    }
}

impl Findings {
    pub fn decision(&self) -> Decision {
        self.all.iter().map(|finding| finding.code.decision()).max().unwrap_or_default()
    }

    /// Counts a block, and asks for a person once it keeps coming. `place` tells apart writes that are sent together.
    pub fn count_block(&mut self, plan: &mut Plan, place: Hash) {
        const REMEMBERED: usize = 64;
        let blocking = self.all.iter().filter(|finding| finding.code.decision() == Decision::Block);
        let Some(first) = blocking.clone().next() else { return };
        let key = Hash::value((place, blocking.map(|finding| finding.key).collect::<Vec<_>>()));
        let earlier = plan.blocks.iter().position(|(block, _)| *block == key).map_or(0, |at| plan.blocks.remove(at).1);
        plan.blocks.insert(0, (key, earlier.saturating_add(1)));
        plan.blocks.truncate(REMEMBERED);
        if earlier >= BLOCKS {
            let message = format!("{} has met this same block {} times.", plan.actor, earlier + 1);
            self.all.insert(0, Finding::new(Code::RepeatedBlock, &first.path.clone(), None, message, key));
        }
    }

    /// The packet, unless all is well. `acknowledge` says how this actor takes in a change.
    pub fn packet(&self, plan: &Plan, acknowledge: &str) -> Option<Replan> {
        let first = self.all.first()?;
        let instruction = match (first.code, &first.likely) {
            _ if self.decision() == Decision::Escalate => {
                format!("stop and tell the user. A person lets this go on with `nexus plan resolve {}`.", plan.id)
            }
            _ if self.decision() == Decision::Warn => "nothing is blocked. Go on with this in mind.".to_owned(),
            (Code::WouldErase, _) => {
                format!("read {} again, and keep that change in what you write{acknowledge}.", first.path)
            }
            (Code::NameTaken, _) => format!("use the definition that is there, or choose another name{acknowledge}."),
            (_, Some(likely)) if self.all.len() == 1 && !first.is_indirect => {
                format!("use {likely} instead{acknowledge}.")
            }
            _ if plan.is_session => {
                "rewrite the edit to fit the code as it is now. If it fits already, read the changed file and retry."
                    .to_owned()
            }
            _ => format!("fit the plan to the code as it is now{acknowledge}."),
        };
        Some(Replan::new(&self.all, instruction))
    }

    /// What an acknowledgement will need. It keeps the texts that the packet describes.
    pub fn standing(&self, plan: &Plan, replan: &Replan, disk: &Disk) -> Standing {
        let unseen = self.all.iter().filter(|finding| matches!(finding.code, Code::WouldErase | Code::NameTaken));
        let bases: Vec<_> = unseen.map(|finding| finding.path.clone()).collect();
        // The texts of the disk, since a write that was only proposed may never happen.
        let files =
            self.files.iter().chain(&bases).map(|path| (path.clone(), disk.state.hold(&plan.id, &disk.text(path))));
        Standing {
            decision: self.decision(),
            replan: replan.clone(),
            keys: self
                .all
                .iter()
                .filter(|finding| plan.is_session || finding.code.decision() == Decision::Escalate)
                .map(|finding| finding.key)
                .collect(),
            files: files.collect(),
            bases,
            gone: self.gone.clone(),
        }
    }
}
