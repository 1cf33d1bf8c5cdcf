//! The plan that hooks keep for an agent that declares none: what it reads is pinned, and each write is checked.

mod edits;
pub(crate) mod lost;
mod reading;
mod routes;
mod usage;

use std::ops::Range;

use anyhow::Result;
use nexus_surface::{Hash, Language};

use crate::check::{Check, Desk, Findings};
use crate::code::{Memory, View};
use crate::plan::{Claim, Plan, Stopped};
use crate::write::Write;
use crate::{Change, Code, Decision, Guard, Journal, Reference, Replan, Step, Weight, lines};

/// How many of its latest claims and written files a session shows.
const SHOWN: usize = 24;

/// One tool call, as far as it touches the worktree.
#[derive(Debug, Default)]
pub struct Action {
    /// The same before and after the call, and another for another call.
    pub id: Hash,
    /// The files that it shows the agent, with the lines, from 0.
    pub reads: Vec<(String, Range<usize>)>,
    /// Files that it shows only pieces of, as a search does.
    pub glimpses: Vec<String>,
    /// What it writes.
    pub changes: Vec<Change>,
    /// Files that it may write.
    pub suspects: Vec<String>,
    /// It may write files that it does not name.
    pub is_sweeping: bool,
    /// The plans that it declared.
    pub plans: Vec<String>,
}

/// What the guard says to a tool call.
#[derive(Debug, Default)]
pub struct Ruling {
    /// After the call, this is a warning at most.
    pub decision: Decision,
    /// Why, unless all is well.
    pub replan: Option<Replan>,
}

struct Session<'a, 's> {
    desk: &'a Desk<'s>,
    plan: Plan,
    memory: &'a Memory<'a>,
}

impl Guard {
    fn session<T>(&mut self, actor: &str, work: impl FnOnce(&mut Session, &mut Journal) -> Result<T>) -> Result<T> {
        let repo = self.repo.clone();
        self.transact(|state, journal| {
            let id = format!("plan-{}", Hash::value((actor, repo.root())));
            let plan = state.plan(&id).map(|plan| Plan::clone(&plan)).unwrap_or_else(|| {
                state.tidy();
                let (actor, worktree) = (actor.to_owned(), repo.root().to_owned());
                Plan {
                    id,
                    owner: actor.clone(),
                    actor,
                    worktree,
                    is_session: true,
                    declared: state.now,
                    ..Plan::default()
                }
            });
            let desk = Desk::new(state, repo)?;
            let memory = Memory::of(&plan.id, &desk.disk);
            let mut session = Session { desk: &desk, plan: Plan { is_open: true, ..plan }, memory: &memory };
            let result = work(&mut session, journal)?;
            state.save(&session.plan);
            Ok(result)
        })
    }

    /// Rules on a tool call that is about to run. With `holds_warning`, a warning waits for [`after`](Self::after).
    pub fn before(&mut self, actor: &str, action: &Action, holds_warning: bool) -> Result<Ruling> {
        self.session(actor, |session, journal| {
            session.settle_announced();
            if !action.changes.is_empty() {
                session.memory.survey();
            }
            let changes = action
                .changes
                .iter()
                .filter(|change| session.follows(&change.path) || session.desk.rules.protects(&change.path, false));
            let writes: Vec<_> = changes.map(|change| Write::new(change, session.memory)).collect();
            let mut ruling = session.rule(&writes, action.id, journal)?;
            if ruling.decision != Decision::Block {
                session.announce(&writes, action);
                session.look(action, journal)?;
            }
            if holds_warning && ruling.decision == Decision::Warn {
                session.plan.held = std::mem::take(&mut ruling).replan;
            }
            Ok(ruling)
        })
    }

    /// Takes in a tool call that has run, and says what was wrong with writes that could not be checked before.
    /// Unless the client `can_answer` now, that waits for the next call.
    pub fn after(&mut self, actor: &str, action: &Action, can_answer: bool) -> Result<Ruling> {
        self.session(actor, |session, journal| {
            let overtaken = session.overtaken_writes(action);
            let mut findings = session.examine(&overtaken);
            session.settle_announced();
            let unchecked = session.unchecked_writes(action);
            findings.all.append(&mut session.examine(&unchecked).all);
            findings
                .all
                .retain(|finding| finding.code.decision() > Decision::Warn || session.plan.settled.insert(finding.key));
            let instruction =
                "this write has already happened. Check it against the above, and tell the user of anything lost.";
            let late = (!findings.all.is_empty()).then(|| Replan::new(&findings.all, instruction.to_owned()));
            if let Some(replan) = late.as_ref().filter(|_| findings.decision() > Decision::Warn) {
                journal.note(Step::Noticed, &session.plan, replan)?;
            }
            session.settle_action(action, &unchecked, journal)?;
            session.look(action, journal)?;
            session.adopt(&action.plans);
            session.plan.held = late.or(session.plan.held.take());
            let replan = session.plan.held.take_if(|_| can_answer);
            Ok(Ruling { decision: if replan.is_some() { Decision::Warn } else { Decision::Allow }, replan })
        })
    }

    /// Takes a session out of flight. What it has read is kept, since it may be resumed.
    pub fn leave(&mut self, actor: &str) -> Result<()> {
        self.session(actor, |session, _| {
            session.plan.is_open = false;
            Ok(())
        })
    }
}

/// The claims that the new text of these writes makes.
pub(crate) fn claims_of(desk: &Desk, check: &Check, memory: &Memory, writes: &[Write]) -> Vec<Claim> {
    let stale = if writes.iter().any(Write::is_source) { memory.changed() } else { Vec::new() };
    for path in stale.iter().filter(|path| Language::of(path).is_some() && memory.source(path).surface.is_err()) {
        // Nothing was learnt from a file that did not parse.
        memory.pin(path, &desk.disk.text(path));
    }
    let claim = |((path, symbol), reach): ((String, String), _)| {
        let weight = if desk.rules.is_critical(&path) { Weight::Critical } else { Weight::Medium };
        Claim {
            pinned: memory.belief(&path).map_or(desk.disk.state.now, |belief| belief.time),
            path,
            symbol,
            weight,
            reach,
        }
    };
    writes.iter().flat_map(|write| usage::of(&check.then, write, &stale)).map(claim).collect()
}

impl Session<'_, '_> {
    fn follows(&self, path: &str) -> bool {
        self.memory.belief(path).is_some() || self.desk.follows(path)
    }

    fn examine(&mut self, writes: &[Write]) -> Findings {
        if writes.is_empty() {
            return Findings::default();
        }
        let check = Check::new(self.desk, &self.plan, self.memory, writes);
        let claims = claims_of(self.desk, &check, self.memory, writes);
        let mut findings = check.run(&claims);
        findings.all.splice(0..0, lost::check(self.desk, &self.plan, self.memory, writes).all);
        let is_again = |old: &Claim| claims.iter().any(|new| (&new.path, &new.symbol) == (&old.path, &old.symbol));
        self.plan.claims.retain(|old| !is_again(old));
        self.plan
            .claims
            .splice(0..0, claims.into_iter().filter(|claim| writes.iter().all(|write| write.path != claim.path)));
        self.plan.claims.truncate(SHOWN);
        for path in writes.iter().map(|write| &write.path) {
            self.plan.writes.retain(|old| old.path != *path);
            self.plan.writes.insert(0, Reference { path: path.clone(), symbol: None });
        }
        self.plan.writes.truncate(SHOWN);
        findings
    }

    fn rule(&mut self, writes: &[Write], action: Hash, journal: &mut Journal) -> Result<Ruling> {
        if writes.is_empty() {
            return Ok(Ruling::default());
        }
        let mut findings = self.examine(writes);
        // Edits that are sent together aim at different lines, so only a rewrite of the stopped one shows that its author
        // has read the packet.
        let is_rewritten = |stopped: &&Stopped| {
            stopped.action != action
                && writes.iter().any(|write| write.path == stopped.path && lines::overlap(&write.lines, &stopped.lines))
        };
        let taken: Vec<_> = self.plan.stopped.iter().filter(is_rewritten).map(|stopped| stopped.finding).collect();
        self.plan.stopped.retain(|stopped| !taken.contains(&stopped.finding));
        self.plan.settled.extend(&taken);
        findings.all.retain(|finding| !taken.contains(&finding.key));

        findings.count_block(
            &mut self.plan,
            Hash::value(writes.iter().map(|write| (&write.path, write.lines.start)).collect::<Vec<_>>()),
        );
        let (decision, replan) = (findings.decision(), findings.packet(&self.plan, ", then retry"));
        let earlier = self.plan.standing.take();
        for finding in &findings.all {
            match finding.code {
                _ if decision == Decision::Warn => _ = self.plan.settled.insert(finding.key),
                code if code == Code::ContractChanged || finding.is_indirect => {
                    self.plan.stopped.extend(writes.iter().map(|write| Stopped {
                        finding: finding.key,
                        action,
                        path: write.path.clone(),
                        lines: write.lines.clone(),
                    }))
                }
                _ => {}
            }
        }
        self.plan.stopped.drain(..self.plan.stopped.len().saturating_sub(8 * SHOWN));
        match (&replan, earlier) {
            (Some(replan), _) if decision > Decision::Warn => {
                self.plan.standing = Some(findings.standing(&self.plan, replan, &self.desk.disk));
                journal.note(Step::of(decision), &self.plan, replan)?;
            }
            (_, Some(earlier)) if earlier.decision == Decision::Block => {
                // A name that is gone no longer counts against a plan that has stopped using it.
                self.plan
                    .claims
                    .retain(|claim| earlier.gone.iter().all(|(gone, _)| !gone.names(&claim.path, &claim.symbol)));
                journal.note(Step::Acknowledged, &self.plan, &earlier.replan)?;
            }
            (_, earlier) => self.plan.standing = earlier,
        }
        Ok(Ruling { decision, replan })
    }

    /// A plan that this session declared is its own, so its edits do not count against that plan.
    fn adopt(&self, plans: &[String]) {
        let state = self.desk.disk.state;
        for plan in
            plans.iter().filter_map(|id| state.plan(id)).filter(|plan| !plan.is_session && plan.owner == plan.actor)
        {
            state.save(&Plan { owner: self.plan.owner.clone(), ..Plan::clone(&plan) });
        }
    }
}
