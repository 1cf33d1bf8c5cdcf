//! A person's ruling on an escalated plan.

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::outlook::Outlook;
use crate::plans::DeclaredPlan;
use crate::team::Ruled;
use crate::{Decision, Guard, ProposedWrite, Replan, Step};

/// Why a ruling is refused when the plan is no longer as the person saw it.
pub const CHANGED: &str = "the plan has changed since it was shown, so nothing was ruled";

/// What the evidence log keeps of a ruling.
#[derive(Serialize)]
struct Detail<'a> {
    by: &'a str,
    replan: Option<&'a Replan>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    proposed: &'a [ProposedWrite],
}

impl Guard {
    /// Lets an escalated plan go on, or ends it. A ruling that names what was `shown` settles just that. Any other
    /// settles the plan's last packet, which is what its actor has put to the person.
    pub fn resolve(&mut self, ruled: &Ruled) -> Result<()> {
        let Ruled { plan: id, may_go_on, by, shown } = ruled;
        if !may_go_on && shown.is_none() {
            return self.close(id, Step::Cancelled, |plan| {
                let replan = plan.standing.as_ref().map(|standing| &standing.replan);
                serde_json::json!(Detail { by, replan, proposed: &[] })
            });
        }
        self.on_plan_in_flight(id, |declared| declared.take_ruling(ruled))
    }
}

impl DeclaredPlan<'_, '_> {
    fn take_ruling(&mut self, Ruled { plan: id, may_go_on, by, shown }: &Ruled) -> Result<()> {
        let outlook = Outlook::of(self.worktree, &self.plan)?;
        ensure!(shown.is_none() || *shown == outlook.fingerprint(), CHANGED);
        let told = self.plan.standing.take().filter(|told| told.decision == Decision::Escalate);
        let standing = match (told, outlook.findings.packet(&self.plan, "")) {
            (Some(told), _) if shown.is_none() => told,
            (_, Some(replan)) if outlook.findings.decision() == Decision::Escalate => {
                outlook.findings.standing(&self.plan, &replan, &self.worktree.disk, self.updates)
            }
            _ => bail!("{id} is not escalated"),
        };
        let step = if *may_go_on {
            self.repin(&standing);
            Step::Resolved
        } else {
            self.plan.is_open = false;
            Step::Cancelled
        };
        let detail = Detail { by, replan: Some(&standing.replan), proposed: &outlook.proposed };
        self.updates.log(step, &self.plan, &detail)
    }
}
