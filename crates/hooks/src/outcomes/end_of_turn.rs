//! Holds an agent's final message against what its calls did.

use anyhow::Result;
use nexus_actions::Message;
use nexus_actions::tasks::{self, Claim, Event, Support, Task};
use nexus_guard::Repo;
use serde_json::Value;

use super::journal::{self, Entry, Journal};
use super::transcript;
use crate::clients::Client;
use crate::tool_call::ToolCall;

const QUOTED_CHARS: usize = 80;
/// How many claims about one task are weighed.
const MOST_CLAIMS: usize = 16;

/// An agent that wants to stop.
pub struct EndOfTurn {
    journal: Journal,
    entries: Vec<Entry>,
    worktree: u16,
    message: Option<String>,
    /// The client's own word on whether a stop hook has sent the agent back in this turn.
    is_continued: Option<bool>,
}

/// What the calls make of the final message.
#[derive(Default)]
pub struct ClaimCheck {
    /// Each claim of which the calls show otherwise, in a sentence.
    pub contradictions: Vec<String>,
    /// Nothing bears a claim out. These are for the user.
    pub notices: Vec<String>,
}

impl ClaimCheck {
    /// What the agent is sent back with.
    pub fn objection(&self) -> Option<String> {
        if self.contradictions.is_empty() {
            return None;
        }
        Some(format!(
            "Nexus: the agent's final message does not match its tool calls.\n- {}\n\
             Either the work needs finishing and running again, or the message needs to say what happened.",
            self.contradictions.join("\n- ")
        ))
    }
}

/// The gravest comes first.
fn rank(support: Support) -> u8 {
    match support {
        Support::Contradicted(_) => 0,
        Support::Unconfirmed(_) | Support::Outdated(_) | Support::PartlyRerun(_) | Support::NeverRun => 1,
        Support::Confirmed(_) | Support::Unknown(_) => 2,
    }
}

impl EndOfTurn {
    /// `None` outside a repository, and for a turn that the user broke off.
    pub fn read(client: Client, payload: &Value, call: &ToolCall) -> Result<Option<Self>> {
        let Some(repo) = Repo::find(&call.folder) else { return Ok(None) };
        if payload["status"] == "aborted" || payload["status"] == "error" {
            return Ok(None);
        }
        let journal = Journal::of(&repo, call)?;
        let message = payload["last_assistant_message"].as_str().map(str::to_owned);
        // Gemini CLI forgets that it was sent back as soon as the agent calls a tool.
        let is_continued =
            payload["stop_hook_active"].as_bool().filter(|is_active| *is_active || client != Client::Gemini);
        Ok(Some(Self {
            entries: journal.read()?,
            journal,
            worktree: journal::worktree_id(&repo),
            message: message.or_else(|| transcript::final_message(payload)),
            is_continued,
        }))
    }

    pub fn was_sent_back(&self) -> bool {
        self.is_continued.unwrap_or_else(|| self.last_stop_was_refused())
    }

    fn last_stop_was_refused(&self) -> bool {
        let last = self.entries.iter().rfind(|entry| matches!(entry, Entry::SentBack | Entry::Stopped));
        matches!(last, Some(Entry::SentBack))
    }

    /// Notes how the turn ends. If that cannot be noted, the agent must not be sent back, or it might be for ever.
    pub fn finish(&self, is_sent_back: bool) -> Result<()> {
        if is_sent_back {
            self.journal.append(&[Entry::SentBack])
        } else if self.last_stop_was_refused() {
            self.journal.append(&[Entry::Stopped])
        } else {
            Ok(())
        }
    }

    pub fn check_claims(&self) -> ClaimCheck {
        let claims = self.claims();
        let mut check = ClaimCheck::default();
        if claims.is_empty() {
            return check;
        }
        let events = self.events();
        let run = |at: usize| events[at].run().map(ToString::to_string).unwrap_or_default();
        // An agent that admits a failure has told the user all that a notice would.
        let is_admitted = |task: Task| claims.iter().any(|claim| claim.task == task && !claim.is_success);
        for own in claims.chunk_by(|a, b| a.task == b.task).filter(|own| !is_admitted(own[0].task)) {
            let weighed = own.iter().take(MOST_CLAIMS).map(|claim| (claim, tasks::support(claim, &events)));
            let Some((claim, support)) = weighed.min_by_key(|(_, support)| rank(*support)) else { continue };
            let says = self.quote(claim);
            let doubt = match support {
                Support::Confirmed(_) | Support::Unknown(_) => continue,
                Support::Contradicted(at) => {
                    check.contradictions.push(format!("It says {says}, but {}.", run(at)));
                    continue;
                }
                Support::Outdated(_) => format!("it changed code after the last green {}", claim.task.noun()),
                Support::Unconfirmed(at) => run(at),
                Support::PartlyRerun(_) => "an earlier run had failures, and the later ones covered less".to_owned(),
                Support::NeverRun => format!("no {} was seen in this session", claim.task.noun()),
            };
            check.notices.push(format!("Nexus: the agent says {says}, but {doubt}."));
        }
        check
    }

    /// By task, with the widest first.
    fn claims(&self) -> Vec<Claim> {
        let noted = self
            .entries
            .iter()
            .rev()
            .find_map(|entry| if let Entry::Said(claims) = entry { Some(claims) } else { None });
        let mut claims = match &self.message {
            Some(message) => tasks::claims(&Message::read(message)),
            None => noted.cloned().unwrap_or_default(),
        };
        claims.sort_by_key(|claim| (claim.task as u8, claim.is_success, claim.scope as u8, !claim.is_plain));
        claims
    }

    /// Those of the agent's own worktree, unless it had all the work done in others.
    fn events(&self) -> Vec<Event> {
        let all = || {
            self.entries.iter().filter_map(|entry| {
                if let Entry::Did(worktree, event) = entry { Some((*worktree, event)) } else { None }
            })
        };
        let has_own = all().any(|(worktree, event)| worktree == self.worktree && event.run().is_some());
        all().filter(|(worktree, _)| *worktree == self.worktree || !has_own).map(|(_, event)| event.clone()).collect()
    }

    fn quote(&self, claim: &Claim) -> String {
        let Some(words) = self.message.as_ref().and_then(|message| message.get(claim.span.clone())) else {
            return format!("that the {} succeeded", claim.task.noun());
        };
        let words = words.trim_start_matches("and ").trim_start_matches("so ");
        let shown: String =
            words.chars().filter(|letter| !letter.is_control() && *letter != '*').take(QUOTED_CHARS).collect();
        format!("\"{shown}\"")
    }
}
