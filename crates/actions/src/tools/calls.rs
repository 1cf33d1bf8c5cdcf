//! The calls that an agent made, in time order.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::attempt::{Attempt, Effect};
use super::plain;
use crate::Outcome;
use crate::tasks::{self, Event, Exit};

/// What an agent did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    /// In time order.
    pub calls: Vec<Call>,
    /// The agent may have had other tools too, as when these are the calls that one proxy saw.
    #[serde(default)]
    pub is_partial: bool,
}

/// One call of a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// What it was given. This says what the call was about, and never that it worked.
    #[serde(default)]
    pub arguments: Value,
    /// Which of the sources is its result, if one came.
    #[serde(default)]
    pub source: Option<usize>,
    /// What is known of its end, apart from the result.
    #[serde(default)]
    pub ending: Ending,
    /// The user has spoken since.
    #[serde(default)]
    pub is_earlier: bool,
}

/// What a protocol says of a call's end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Nothing.
    #[default]
    Unstated,
    /// It is marked as no error. Its result may still tell of one.
    Returned,
    /// It is marked as an error, or was refused.
    Error,
    /// A command ended with this exit code.
    Exit(i32),
    /// It had not finished.
    Unfinished,
}

impl Ending {
    pub(crate) fn exit(self) -> Exit {
        match self {
            Self::Unstated => Exit::Unknown,
            Self::Returned => Exit::Code(0),
            Self::Error => Exit::Code(1),
            Self::Exit(code) => Exit::of_code(code),
            Self::Unfinished => Exit::Unfinished,
        }
    }
}

impl Call {
    /// The script that it runs, if its tool is a shell.
    pub fn command(&self) -> Option<String> {
        const SHELLS: &str = "bash sh shell powershell terminal cmd command exec execute run";
        let is_shell = super::verbs::split_name(&self.tool).iter().any(|word| crate::is_in(word, SHELLS));
        let member = ["command", "cmd", "script"].iter().find_map(|name| self.arguments.get(name));
        match member.filter(|_| is_shell)? {
            Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok(),
            script => script.as_str().map(str::to_owned),
        }
    }
}

/// Calls, read.
pub struct Calls {
    pub(super) attempts: Vec<Attempt>,
    pub(super) events: Vec<Event>,
    /// For each event, the attempt that it comes from.
    pub(super) event_attempts: Vec<usize>,
    /// They are the agent's own, and were not only found among ordinary sources. So a deed needs one of them.
    pub(super) is_complete: bool,
    pub(super) is_partial: bool,
    /// What the latest lookups call the things that they give ids for.
    pub(super) names_of_ids: OnceCell<BTreeMap<String, String>>,
}

impl Calls {
    /// Reads all the calls that an agent made. Their results are among `sources`.
    pub fn read(Activity { calls, is_partial }: &Activity, sources: &[String]) -> Self {
        let result = |call: &Call| call.source.and_then(|source| sources.get(source)).map_or("", String::as_str);
        Self { is_partial: *is_partial, ..Self::of(calls.iter().map(|call| (call, result(call), 0)), true) }
    }

    /// Finds the sources that are a tool's result or a terminal's session, if any may bear on the answers.
    pub fn among<'a>(sources: &[String], answers: impl Iterator<Item = &'a str>) -> Option<Self> {
        let found = plain::find(sources, answers);
        let calls = Self::of(found.iter().map(|(call, result, offset)| (call, *result, *offset)), false);
        (!calls.attempts.is_empty()).then_some(calls)
    }

    /// Each result comes with its offset in its source.
    fn of<'a>(calls: impl Iterator<Item = (&'a Call, &'a str, usize)>, is_complete: bool) -> Self {
        let mut read = Self {
            attempts: Vec::new(),
            events: Vec::new(),
            event_attempts: Vec::new(),
            is_partial: false,
            names_of_ids: OnceCell::new(),
            is_complete,
        };
        let mut looked_up = HashSet::new();
        for (call, result, offset) in calls {
            let mut attempt = Attempt::read(call, result, offset);
            if attempt.effect == Effect::Reads {
                looked_up.insert(result);
            } else if attempt.outcome == Outcome::Succeeded && !attempt.is_explicit && looked_up.contains(result) {
                // The record has come back just as it was.
                attempt.outcome = Outcome::Unknown;
            }
            let mut events = Vec::from_iter(attempt.changes_code.then_some(Event::Changed));
            events.extend(match call.command() {
                Some(_) if call.source.is_none() && call.ending == Ending::Unstated => Vec::new(),
                Some(command) => tasks::read_events(&command, result, call.ending.exit()),
                None => tasks::events_of_tool(&attempt.name, result, attempt.outcome),
            });
            let is_of_use =
                is_complete || !events.is_empty() || attempt.is_explicit && attempt.outcome != Outcome::Unknown;
            if is_of_use {
                read.event_attempts.extend(events.iter().map(|_| read.attempts.len()));
                read.events.extend(events);
                read.attempts.push(attempt);
            }
        }
        read
    }

    /// Whether a change that succeeded was made to the thing with this id.
    pub fn has_changed(&self, id: &str) -> bool {
        let is_it = |attempt: &Attempt| {
            attempt
                .target
                .as_deref()
                .is_some_and(|target| target.trim_start_matches('#').eq_ignore_ascii_case(id.trim_start_matches('#')))
        };
        self.attempts
            .iter()
            .any(|attempt| attempt.effect != Effect::Reads && attempt.outcome == Outcome::Succeeded && is_it(attempt))
    }

    /// Whether some call may have changed something.
    pub fn has_change(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.effect == Effect::Changes)
    }

    /// Whether some call did not succeed, so that "I could not do it" is a report and no refusal.
    pub fn has_trouble(&self) -> bool {
        let is_red = |event: &Event| event.run().is_some_and(|run| run.outcome == Outcome::Failed);
        self.attempts.iter().any(Attempt::is_in_trouble) || self.events.iter().any(is_red)
    }
}
