//! The checks on a period's entries, made as they stream by.

use std::fmt;

use jiff::Timestamp;
use serde::de::{DeserializeSeed, Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::traces::Traces;
use super::{Period, Summary};
use crate::body::Kind;
use crate::calls::{Call, Totals};
use crate::pack::check::inclusion;
use crate::pack::{Check, Disclosure, Outcome, Report};
use crate::tree::{self, Claim, Frontier};
use crate::{Checkpoint, Digest, Entry, Invalid, KeyHistory, Result, Trust, invalid, summary};

/// Entries are checked this many at a time, or as many as have this many bytes, on all cores.
const BATCH_ENTRIES: usize = 1_024;
const BATCH_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    entry: Entry,
    #[serde(default)]
    disclosures: Vec<Disclosure>,
}

/// What each entry is checked against.
struct Rules<'a> {
    since: Timestamp,
    until: Timestamp,
    history: &'a KeyHistory,
    trust: &'a Trust,
}

/// An item, with what can be found of it alone.
struct Examined {
    entry: Entry,
    time: Timestamp,
    leaf: Digest,
    is_in_period: bool,
    signatures: Result<()>,
    /// `None` if it discloses nothing.
    content: Option<Result<()>>,
}

impl Rules<'_> {
    fn examine(&self, item: &RawValue) -> Result<Examined> {
        let Item { entry, disclosures } = serde_json::from_str(item.get())?;
        let time = parse_time(&entry.time)?;
        let is_in_period = (self.since..self.until).contains(&time);
        let mut signatures = Ok(());
        // Of an entry beside the period only its time matters, and its signers may be strangers to the checker.
        if is_in_period {
            let verified = entry.envelope.verify(|kid| self.history.key_at(kid, entry.index, self.trust));
            signatures = verified.map(drop).map_err(|fault| invalid(format!("entry {}: {fault}", entry.index)));
        }
        let check =
            |disclosure: &Disclosure| disclosure.check((disclosure.index == entry.index).then_some(&entry.envelope));
        let content = (!disclosures.is_empty()).then(|| disclosures.iter().try_for_each(check));
        Ok(Examined { leaf: entry.hash()?, entry, time, is_in_period, signatures, content })
    }

    fn examine_all(&self, items: &[Box<RawValue>]) -> Vec<Result<Examined>> {
        let examine_some = |items: &[Box<RawValue>]| Vec::from_iter(items.iter().map(|item| self.examine(item)));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if cores == 1 || items.len() < 2 * cores {
            return examine_some(items);
        }
        std::thread::scope(|scope| {
            let shares = items.chunks(items.len().div_ceil(cores));
            let threads: Vec<_> = shares.map(|share| scope.spawn(move || examine_some(share))).collect();
            let failed = |_| vec![Err(invalid("an entry could not be checked"))];
            threads.into_iter().flat_map(|thread| thread.join().unwrap_or_else(failed)).collect()
        })
    }
}

fn parse_time(text: &str) -> Result<Timestamp> {
    text.parse().map_err(|_| invalid(format!("`{text}` is not a time")))
}

/// The entries so far. Each check keeps its first fault.
pub struct Run<'a> {
    period: &'a Period,
    tree: &'a Checkpoint,
    rules: Rules<'a>,
    visit: &'a mut dyn FnMut(Call),
    frontier: Frontier,
    traces: Traces<'a>,
    summary: Summary,
    /// The times of the first entry and of the latest.
    ends: Option<(Timestamp, Timestamp)>,
    order: Result<()>,
    signatures: Result<()>,
    links: Result<()>,
    content: Option<Result<()>>,
}

fn keep_first_fault(check: &mut Result<()>, next: Result<()>) {
    if check.is_ok() {
        *check = next;
    }
}

impl<'a> Run<'a> {
    pub fn new(
        period: &'a Period,
        (history, tree): (&'a KeyHistory, &'a Checkpoint),
        trust: &'a Trust,
        visit: &'a mut dyn FnMut(Call),
    ) -> Result<Self> {
        require!(period.first <= period.end && period.end <= tree.size, "the period's entries lie outside the tree");
        require!(tree.size < 1 << 62, "no log has {} entries", tree.size);
        Ok(Self {
            period,
            tree,
            rules: Rules { since: parse_time(&period.since)?, until: parse_time(&period.until)?, history, trust },
            visit,
            frontier: Frontier::from_peaks(period.first, period.peaks.clone())?,
            traces: Traces::new(history.did()),
            summary: Summary {
                did: history.did().to_owned(),
                since: period.since.clone(),
                until: period.until.clone(),
                entries: 0,
                totals: Totals::default(),
                losses: Vec::new(),
            },
            ends: None,
            order: Ok(()),
            signatures: Ok(()),
            links: Ok(()),
            content: None,
        })
    }

    fn add(&mut self, Examined { entry, time, leaf, is_in_period, signatures, content }: Examined) {
        let expected = self.frontier.size();
        if entry.index != expected {
            keep_first_fault(&mut self.order, Err(invalid(format!("entry {expected} is missing, or out of order"))));
        }
        self.frontier.push(leaf);
        self.ends = Some((self.ends.map_or(time, |(first, _)| first), time));
        keep_first_fault(&mut self.signatures, signatures);
        if let Some(content) = content {
            keep_first_fault(self.content.get_or_insert(Ok(())), content);
        }
        if !is_in_period {
            return;
        }
        self.summary.entries += 1;
        match entry.envelope.header.kind {
            Kind::Resumption => self.summary.losses.push(format!("{}: {}", entry.time, summary::of(&entry.envelope))),
            Kind::Rotation | Kind::Revocation
                if !self.period.key_history.iter().any(|proven| proven.entry.index == entry.index) =>
            {
                let fault = invalid(format!("entry {} is left out of the key history", entry.index));
                keep_first_fault(&mut self.signatures, Err(fault));
            }
            _ => {}
        }
        self.with_traces(|traces, visit| traces.add(entry, visit));
    }

    /// Runs `work` with the visitor that counts each call.
    fn with_traces(&mut self, work: impl FnOnce(&mut Traces, &mut dyn FnMut(Call)) -> Result<()>) {
        let linked = work(&mut self.traces, &mut |call| {
            self.summary.totals.add(&call);
            (self.visit)(call);
        });
        keep_first_fault(&mut self.links, linked);
    }

    fn inclusion(&self) -> Result<String> {
        self.order.clone()?;
        let (found, end) = (self.frontier.size(), self.period.end);
        require!(found >= end, "the entries from {found} on are missing");
        require!(found == end, "there are more entries than the seal names");
        if end > 0 {
            let extends = tree::check(Claim::Extends(end), self.frontier.root(), &self.period.proof, self.tree);
            require!(extends.is_ok(), "an entry was changed: they are not those of the signed tree");
        }
        inclusion(&self.period.key_history, self.tree)?;
        Ok(format!("these {} entries follow each other in that tree", end - self.period.first))
    }

    fn completeness(&self) -> Result<String> {
        let starts_before = self.period.first == 0 || self.ends.is_some_and(|(first, _)| first < self.rules.since);
        require!(starts_before, "nothing shows that the log has no earlier entry of the period");
        let ends_after = self.ends.is_some_and(|(_, last)| last >= self.rules.until);
        let is_end_of_log = self.period.end == self.tree.size;
        require!(ends_after || is_end_of_log, "nothing shows that the log has no later entry of the period");
        let (since, until) = (&self.period.since, &self.period.until);
        let caveat = if ends_after { "" } else { ", up to the end of the signed tree" };
        Ok(format!("no entry from {since} until {until} is left out{caveat}"))
    }

    pub fn finish(mut self, report: &mut Report) {
        self.with_traces(|traces, visit| traces.finish(visit));
        let (inclusion, completeness) = (self.inclusion(), self.completeness());
        // The ends of a run that is not the signed one show nothing.
        let is_moot = inclusion.is_err() && completeness.is_ok();
        report.add("inclusion", inclusion);
        if is_moot {
            let detail = "entries that are not the signed ones cannot show that none is left out".to_owned();
            report.checks.push(Check { name: "period", status: Outcome::Unchecked, detail });
        } else {
            report.add("period", completeness);
        }
        let say = |text: &str| text.to_owned();
        report.add(
            "signatures",
            self.signatures.map(|()| say("every envelope is signed by this log, or by a key in the trust file")),
        );
        let linked = self.links.map(|()| say("each envelope answers an earlier one, and comes from the right party"));
        report.add("links", linked);
        if self.traces.unlinked > 0 {
            let detail = format!("{} entries go on from calls that began or ended earlier", self.traces.unlinked);
            report.checks.push(Check { name: "older links", status: Outcome::Unchecked, detail });
        }
        if let Some(content) = self.content {
            report.add("content", content.map(|()| say("all disclosed content is what was signed")));
        }
        report.period = Some(self.summary);
    }
}

impl<'de> DeserializeSeed<'de> for &mut Run<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, entries: D) -> std::result::Result<(), D::Error> {
        entries.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Run<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of entries")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        let mut is_at_end = false;
        while !is_at_end {
            let mut batch: Vec<Box<RawValue>> = Vec::new();
            let mut bytes = 0;
            while !is_at_end && batch.len() < BATCH_ENTRIES && bytes < BATCH_BYTES {
                match items.next_element::<Box<RawValue>>()? {
                    Some(item) => {
                        bytes += item.get().len();
                        batch.push(item);
                    }
                    None => is_at_end = true,
                }
            }
            for examined in self.rules.examine_all(&batch) {
                let index = self.frontier.size();
                let unreadable = |Invalid(cause)| A::Error::custom(format!("entry {index} cannot be read: {cause}"));
                self.add(examined.map_err(unreadable)?);
            }
        }
        Ok(())
    }
}
