//! Cases as other tools write them, and their results as programs read them.
//!
//! The command line, the HTTP route and the MCP tool all read through this crate. [`cases`] splits a file into
//! records, [`Entry::read`] makes a case of one, and [`CaseResult`] is what goes back.
//!
//! ```
//! use nexus_intake::{Entry, Fields, cases};
//!
//! let file = "question,answer,contexts\nHow long?,60 days,\"['It is 30 days.']\"\n";
//! let fields = Fields::default();
//! let entry = Entry::read(&cases(file.as_bytes(), &fields)?[0], &fields)?;
//! assert_eq!(entry.case.sources, ["It is 30 days."]);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod answers;
mod entry;
mod fields;
mod file;
mod frame;
mod label;
mod literal;
mod members;
mod record;
mod result;
mod schema;
mod sources;
mod table;

pub use entry::Entry;
pub use fields::{Field, Fields};
pub use file::{UnknownFormat, cases};
pub use label::Label;
pub use record::{Position, Record, json_records};
pub use result::{CaseError, CaseResult, FailOn};
pub use schema::case_schema;
pub use sources::{Location, SourceName, SourceNames};
