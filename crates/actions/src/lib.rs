//! What an agent's tool calls did, and what it says that they did. Rules alone, for English.
//!
//! [`tasks`] covers a programmer's routine: testing, building, linting, committing and pushing. [`tools`] covers any
//! other tool, and [`transcript`] reads the conversations that hold the calls.
//!
//! ```
//! use nexus_actions::Message;
//! use nexus_actions::tasks::{Exit, Support, claims, read_events, support};
//!
//! let events = read_events("pytest -q", "2 failed, 40 passed in 3.81s", Exit::Code(1));
//! let said = claims(&Message::read("Done, all tests pass."));
//! assert!(matches!(support(&said[0], &events), Support::Contradicted(_)));
//! ```
//!
//! There are no regular expressions here, since a hook would spend most of its time compiling them.

mod message;
mod mood;
pub mod tasks;
pub mod tools;
pub mod transcript;

pub use message::Message;
use serde::{Deserialize, Serialize};

/// UTF-8 byte offsets into the text that was read.
pub type Span = std::ops::Range<usize>;

/// What became of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// There is positive evidence that it was done.
    Succeeded,
    /// It was tried, and not done.
    Failed,
    /// It had not finished, or it waits for somebody.
    Pending,
    /// It was only rehearsed.
    DryRun,
    /// The rules cannot tell.
    Unknown,
}

/// Whether `word` is in a list whose entries are separated by single spaces.
pub(crate) fn is_in(word: &str, list: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|entry| entry == word.as_bytes())
}

/// The lines of a text, each with its span.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut start = 0;
    text.split_inclusive('\n').map(move |whole| {
        let line = whole.trim_end();
        let span = start..start + line.len();
        start += whole.len();
        (span, line)
    })
}
