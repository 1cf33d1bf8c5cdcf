//! The pack of a period: every entry that the log has from one time to another, checked as it is read.
//!
//! The entries have no proofs of their own. Added to the edge of the tree before them, they must give a tree that the
//! signed one extends, so none can be changed, added or left out. One entry from before the period and one from after
//! it show that the run covers the whole period.

mod run;
mod traces;

use std::fmt;
use std::io::Read;

use run::Run;
use serde::de::{Error as _, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::check::{Origin, check_anchors, check_origin};
use super::{Anchored, Check, Disclosure, Outcome, Proven, Report, Seal, sealed};
use crate::calls::{Call, Totals};
use crate::{Digest, Result, Signer, Trust, invalid};

/// The value of `format` in a period's pack.
pub const FORMAT: &str = "nexus-period-1";
/// The format is named within this many bytes of the start.
pub const START_BYTES: usize = 128;

/// What a period's pack says before its entries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Period {
    /// The period's first moment.
    pub since: String,
    /// The first moment after it.
    pub until: String,
    /// The signed note that the entries lead to.
    pub checkpoint: String,
    /// Every rotation and revocation, in order.
    pub key_history: Vec<Proven>,
    /// The index of the first entry.
    pub first: u64,
    /// The index after the last entry.
    pub end: u64,
    /// The peaks of the tree of the entries before `first`.
    pub peaks: Vec<Digest>,
    /// The proof that the checkpoint's tree extends the tree of the entries before `end`.
    pub proof: Vec<Digest>,
    /// Outside records of a checkpoint that has all the entries.
    pub anchors: Vec<Anchored>,
}

impl Period {
    /// The start of the pack. Items with commas between them follow, and then `]}`.
    pub fn opening(&self, signer: &Signer) -> Result<String> {
        let period = sealed(FORMAT, &serde_json::to_string(self)?, signer)?;
        Ok(format!(r#"{{"format":"{FORMAT}","period":{period},"entries":["#))
    }
}

/// One item of `entries`, from the entry's leaf.
pub fn item(leaf: &str, disclosures: &[Disclosure]) -> Result<String> {
    if disclosures.is_empty() {
        return Ok(format!(r#"{{"entry":{leaf}}}"#));
    }
    Ok(format!(r#"{{"entry":{leaf},"disclosures":{}}}"#, serde_json::to_string(disclosures)?))
}

/// What happened in a period.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The log's DID.
    pub did: String,
    /// The period's first moment.
    pub since: String,
    /// The first moment after it.
    pub until: String,
    /// How many entries it has.
    pub entries: u64,
    /// The calls that began in it.
    pub totals: Totals,
    /// Each loss of entries that the log recorded in it.
    pub losses: Vec<String>,
}

/// Whether a file that starts with these bytes is a period's pack, of any version.
pub fn is_start_of_pack(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(START_BYTES)]).replace(char::is_whitespace, "");
    start.starts_with(r#"{"format":"nexus-period-"#)
}

/// Checks a period's pack, and gives `visit` each call that began in the period, not quite in order. The calls mean
/// something only if the pack is verified.
pub fn check(pack: impl Read, trust: &Trust, visit: &mut dyn FnMut(Call)) -> Report {
    let mut reader = Reader { trust, visit, report: Report::default(), has_read_entries: false };
    let mut json = serde_json::Deserializer::from_reader(std::io::BufReader::with_capacity(1 << 20, pack));
    let read = json.deserialize_map(&mut reader).and_then(|()| json.end());
    let mut report = reader.report;
    match read {
        Err(cause) => report.add("format", Err(cause.into())),
        Ok(()) if !reader.has_read_entries => report.add("format", Err(invalid("the pack has no entries"))),
        Ok(()) => report.checks.insert(0, Check { name: "format", status: Outcome::Ok, detail: FORMAT.to_owned() }),
    }
    report
}

struct Reader<'a> {
    trust: &'a Trust,
    visit: &'a mut dyn FnMut(Call),
    report: Report,
    has_read_entries: bool,
}

fn expect_member<'de, A: MapAccess<'de>>(members: &mut A, name: &str) -> std::result::Result<(), A::Error> {
    match members.next_key::<String>()? {
        Some(key) if key == name => Ok(()),
        _ => Err(A::Error::custom("the members must be `format`, `period` and `entries`, in that order")),
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a period's pack")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        #[derive(Deserialize)]
        struct Sealed {
            seal: Seal,
        }
        expect_member(&mut members, "format")?;
        let format: String = members.next_value()?;
        if format != FORMAT {
            return Err(A::Error::custom(format!(
                "the format is `{format}`, and this version of Nexus reads `{FORMAT}`"
            )));
        }
        expect_member(&mut members, "period")?;
        let text: Box<RawValue> = members.next_value()?;
        let period: Period = serde_json::from_str(text.get()).map_err(A::Error::custom)?;
        let Sealed { seal } = serde_json::from_str(text.get()).map_err(A::Error::custom)?;
        let origin = Origin {
            format: FORMAT,
            sealed: text.get(),
            seal: &seal,
            key_history: &period.key_history,
            checkpoint: &period.checkpoint,
        };

        expect_member(&mut members, "entries")?;
        match check_origin(&origin, self.trust, &mut self.report) {
            Some((history, tree)) => {
                let mut run = Run::new(&period, (&history, &tree), self.trust, self.visit).map_err(A::Error::custom)?;
                members.next_value_seed(&mut run)?;
                run.finish(&mut self.report);
                check_anchors(&period.anchors, period.end, (&history, &tree), self.trust, &mut self.report);
            }
            None => _ = members.next_value::<IgnoredAny>()?,
        }
        self.has_read_entries = true;
        Ok(())
    }
}
