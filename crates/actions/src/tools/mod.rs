//! Calls of any tool, and an answer's statements that something was done.
//!
//! Each [`Call`] is read into an attempt: what it could have done, and how it ended. Each statement that something was
//! done is a deed. [`Calls::review`] matches the deeds to the attempts.

mod aside;
mod attempt;
mod calls;
mod deed;
mod facts;
mod matching;
mod plain;
mod result;
mod review;
pub(crate) mod verbs;

pub use calls::{Activity, Call, Calls, Ending};
pub use facts::{Fact, Facts, Origin, Vocabulary};
pub(crate) use result::is_bad_news;
pub use review::{Evidence, Review, Standing};
pub use verbs::is_past_verb;
