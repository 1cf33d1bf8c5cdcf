//! Findings, the decision that they add up to, and the replan packet that explains it.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use nexus_surface::Hash;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Reference;

/// The most that a packet takes as JSON. Code runs to a token for every two or three bytes.
const PACKET_BYTES: usize = 4_800;
const EXCERPT_BYTES: usize = 500;
const NAME_BYTES: usize = 200;

/// What the guard says to a plan. Of several, the last in this order counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Nothing that it relies on has changed.
    #[default]
    Allow,
    /// It may go on, but should know something.
    Warn,
    /// It must take in a change first.
    Block,
    /// A person decides.
    Escalate,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["allow", "warn", "block", "escalate"][*self as usize])
    }
}

macro_rules! codes {
    ($($code:ident $name:literal $decision:ident,)*) => {
        /// The stable name of a kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Code {
            $(#[allow(missing_docs)] #[serde(rename = $name)] $code,)*
        }

        impl Code {
            /// The decision that it calls for.
            pub fn decision(self) -> Decision {
                match self { $(Self::$code => Decision::$decision,)* }
            }
        }

        impl fmt::Display for Code {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$code => $name,)* })
            }
        }
    };
}

codes! {
    ProtectedPath "protected-path" Escalate,
    CriticalOverlap "critical-overlap" Escalate,
    RepeatedBlock "repeated-block" Escalate,
    Removed "removed" Block,
    Moved "moved" Block,
    ContractChanged "contract-changed" Block,
    NameTaken "name-taken" Block,
    WouldErase "would-erase" Block,
    WouldDiscard "would-discard" Block,
    Unparsed "unparsed" Warn,
    BreaksCaller "breaks-caller" Warn,
    MayNotFit "may-not-fit" Warn,
    NameGone "name-gone" Warn,
    OthersStash "others-stash" Warn,
    OtherWorktree "other-worktree" Warn,
    SameLines "same-lines" Warn,
    NumberTaken "number-taken" Warn,
    UnattributedChange "unattributed-change" Warn,
    ChangedElsewhere "changed-elsewhere" Warn,
    PlannedElsewhere "planned-elsewhere" Warn,
    AddedElsewhere "added-elsewhere" Warn,
    TeamUnreachable "team-unreachable" Warn,
    DistantChange "distant-change" Warn,
    CompatibleChange "compatible-change" Warn,
    BodyChanged "body-changed" Warn,
}

/// One thing that a plan should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// Its kind.
    pub code: Code,
    /// The file.
    pub path: String,
    /// The symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// What happened.
    pub message: String,
    /// Who did it: an actor, a git author, or `unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The code as the plan knew it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The code now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The likely new name or place, as `PATH#SYMBOL`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely: Option<String>,
    /// The use that no longer fits, as `PATH:LINE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub used_at: Option<String>,
    /// The same for the same change, and another once the code changes again.
    #[serde(skip)]
    pub(crate) key: Hash,
    #[serde(skip)]
    pub(crate) successor: Option<Reference>,
    /// The plan does not name the symbol, but one whose contract does.
    #[serde(skip)]
    pub(crate) is_indirect: bool,
}

impl Finding {
    /// `version` tells this change of the symbol from the next.
    pub(crate) fn new(
        code: Code,
        path: &str,
        symbol: Option<&str>,
        message: String,
        version: impl std::hash::Hash,
    ) -> Self {
        let key = Hash::value((code, path, symbol, version));
        let (path, symbol) = (path.to_owned(), symbol.map(str::to_owned));
        Self {
            code,
            path,
            symbol,
            message,
            by: None,
            before: None,
            after: None,
            likely: None,
            used_at: None,
            key,
            successor: None,
            is_indirect: false,
        }
    }

    /// Keeps each finding once, and puts the gravest first.
    pub(crate) fn deduplicate(findings: &mut Vec<Self>) {
        findings.sort_by_key(|finding| finding.code);
        let (mut keys, mut elsewhere) = (HashSet::new(), HashSet::new());
        findings.retain(|finding| {
            // Its hashes and its uses may both show that a symbol has changed in another worktree.
            let change = (finding.path.clone(), finding.symbol.clone(), finding.by.clone());
            keys.insert(finding.key) && (finding.code != Code::ChangedElsewhere || elsewhere.insert(change))
        });
    }

    /// The file that has the use.
    pub(crate) fn using_file(&self) -> Option<&str> {
        Some(self.used_at.as_ref()?.rsplit_once(':')?.0)
    }

    pub(crate) fn by(self, who: &str) -> Self {
        Self { by: Some(who.to_owned()), ..self }
    }

    pub(crate) fn showing(self, before: &str, after: &str) -> Self {
        let (before, after) = crate::lines::excerpts(before, after);
        let shown = |text: String| (!text.is_empty()).then(|| clipped(&text, EXCERPT_BYTES));
        Self { before: shown(before), after: shown(after), ..self }
    }
}

fn clipped(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}

/// What broke, who did it, and what to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replan {
    /// The gravest first.
    pub changes: Vec<Finding>,
    /// What did not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<String>,
    /// The one thing to do next.
    pub instruction: String,
}

impl Replan {
    /// Later findings lose their code, and then their place, to keep it short.
    pub(crate) fn new(findings: &[Finding], instruction: String) -> Self {
        const REST_BYTES: usize = 400;
        let size = |finding: &Finding| serde_json::to_string(finding).map_or(0, |json| json.len() + 1);
        let instruction = clipped(&instruction, 4 * NAME_BYTES);
        let whole = PACKET_BYTES - REST_BYTES - 100 - instruction.len();
        let (mut changes, mut room) = (Vec::new(), whole);
        for finding in findings {
            let mut finding = Finding { message: clipped(&finding.message, 3 * NAME_BYTES), ..finding.clone() };
            for name in
                [&mut finding.symbol, &mut finding.by, &mut finding.likely, &mut finding.used_at].into_iter().flatten()
            {
                *name = clipped(name, NAME_BYTES);
            }
            if size(&finding) + if changes.is_empty() { 0 } else { whole / 3 } > room {
                (finding.before, finding.after) = (None, None);
            }
            let Some(left) = room.checked_sub(size(&finding)) else { break };
            room = left;
            changes.push(finding);
        }
        let rest = &findings[changes.len()..];
        let files: BTreeSet<_> = rest.iter().map(|finding| finding.path.as_str()).collect();
        let more = format!("{} more changes, in {}", rest.len(), Vec::from_iter(files).join(", "));
        Self { changes, more: (!rest.is_empty()).then(|| clipped(&more, REST_BYTES)), instruction }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code, self.message)?;
        for (label, value) in [("by:", &self.by), ("before:", &self.before), ("after:", &self.after)] {
            if let Some(value) = value {
                write!(f, "\n  {label:<8}{}", value.replace('\n', "\n          "))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Replan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in &self.changes {
            writeln!(f, "{finding}")?;
        }
        self.more.iter().try_for_each(|more| writeln!(f, "And {more}."))?;
        write!(f, "Next: {}", self.instruction)
    }
}
