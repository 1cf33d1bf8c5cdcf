//! What the guard has to say to a client, in no client's words.

use nexus_guard::Decision;

use crate::tool_call::Moment;

/// The guard's ruling on one tool call.
#[derive(Debug, Default)]
pub struct Reply {
    /// When the hook ran.
    pub moment: Moment,
    /// The gravest decision of any worktree that the call touches.
    pub decision: Decision,
    /// The replan packet: what changed, and what to do.
    pub packet: String,
    /// What the user should know at the end of a turn, though the agent is not sent back.
    pub notices: Vec<String>,
    /// Why the guard could not do all of its job.
    pub faults: Vec<String>,
}

impl Reply {
    /// The faults, as a message for the user.
    pub(crate) fn fault_notice(&self) -> Option<String> {
        if self.faults.is_empty() { None } else { Some(self.faults.join("\n")) }
    }

    /// The notices and then the faults, as a message for the user at the end of a turn.
    pub(crate) fn stop_notice(&self) -> Option<String> {
        let lines = [&self.notices[..], &self.faults[..]].concat();
        if lines.is_empty() { None } else { Some(lines.join("\n")) }
    }

    /// The packet and then the faults, as a message for the user.
    pub(crate) fn full_notice(&self) -> String {
        match self.fault_notice() {
            Some(faults) => format!("{}\n{faults}", self.packet),
            None => self.packet.clone(),
        }
    }

    /// The message for the user of a client that cannot ask them, and so must tell them of an escalation.
    pub(crate) fn escalation_notice(&self) -> Option<String> {
        if self.decision == Decision::Escalate { Some(self.full_notice()) } else { self.fault_notice() }
    }
}
