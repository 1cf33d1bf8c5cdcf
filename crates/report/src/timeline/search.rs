//! Filtering and counting a timeline.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jiff::Timestamp;
use nexus_store::{Log, Result, Search};
use rust_decimal::Decimal;

use super::label::{CALL, Label};
use super::{Item, Row, Timeline};

const MOST_WORDS: usize = 8;
/// A word of this length that has a digit may be an id or a hash, which no label has.
const ID_LENGTH: usize = 8;
const MOST_ENTRIES_WITH_ID: usize = 200;
const MOST_CHOICES: usize = 2_000;

/// Which rows to find. They must pass every part.
#[derive(Clone, Debug, Default)]
pub struct TimelineFilter {
    /// Only those from this time on.
    pub since: Option<Timestamp>,
    /// Only those from before this time.
    pub until: Option<Timestamp>,
    /// `call`, or the kind of an entry.
    pub kind: Option<String>,
    /// Only those that name this agent.
    pub agent: Option<String>,
    /// Only calls of this tool.
    pub tool: Option<String>,
    /// A call's outcome, a verdict, or the step of a plan.
    pub outcome: Option<String>,
    /// Each of these words is in the row, or is an id in one of its entries. Their order and case do not matter.
    pub words: String,
}

/// What some rows add up to.
#[derive(Default)]
pub struct Tally<'a> {
    /// How many there are.
    pub rows: u64,
    /// By kind, how many have each outcome.
    pub outcomes: BTreeMap<&'static str, BTreeMap<&'a str, u64>>,
    /// What the calls cost.
    pub cost: Decimal,
    /// What providers were paid, less what rulings took back.
    pub credits_paid: Decimal,
}

/// One page of the rows that pass a filter.
pub struct Found<'a> {
    /// Newest first.
    pub items: Vec<Item>,
    /// The index before which the next page starts, if there is one.
    pub next: Option<u64>,
    /// Of all pages.
    pub tally: Tally<'a>,
    /// One of the words is an id that older entries may have too, so rows may be missing.
    pub may_miss_ids: bool,
}

/// The values that the filters can have.
#[derive(Default)]
pub struct Choices<'a> {
    /// `call`, and the kinds of other entries.
    pub kinds: BTreeSet<&'a str>,
    /// The names of agents.
    pub agents: BTreeSet<&'a str>,
    /// The names of tools.
    pub tools: BTreeSet<&'a str>,
    /// Outcomes of calls, verdicts, and steps of plans.
    pub outcomes: BTreeSet<&'a str>,
}

/// One word of a search.
struct Word {
    /// For each label, whether its text has the word.
    in_label: Vec<bool>,
    /// The rows that have it as an id.
    rows: HashSet<u64>,
    /// No label has it, and not all entries were searched for it.
    may_miss_ids: bool,
}

impl TimelineFilter {
    fn admits(&self, label: &Label) -> bool {
        self.kind.as_ref().is_none_or(|kind| kind == label.kind)
            && self.agent.as_ref().is_none_or(|agent| label.agents.contains(agent))
            && (self.tool.is_none() || self.tool == label.tool)
            && (self.outcome.is_none() || self.outcome == label.outcome)
    }
}

impl<'a> Tally<'a> {
    fn add(&mut self, row: &Row, label: &'a Label) {
        self.rows += 1;
        if let Some(outcome) = &label.outcome {
            *self.outcomes.entry(label.kind).or_default().entry(outcome).or_default() += 1;
        }
        let sum = if label.kind == CALL { &mut self.cost } else { &mut self.credits_paid };
        *sum = sum.saturating_add(row.amount);
    }
}

impl Timeline {
    /// At most `limit` rows from before the index `before`. What they say is read from the signed entries again.
    pub fn find(&self, log: &Log, filter: &TimelineFilter, before: Option<u64>, limit: usize) -> Result<Found<'_>> {
        let period = filter.since.unwrap_or(Timestamp::MIN).as_millisecond()
            ..filter.until.unwrap_or(Timestamp::MAX).as_millisecond();
        let is_admitted: Vec<bool> = self.labels.iter().map(|label| filter.admits(label)).collect();
        // SQLite would end a pattern at a NUL.
        let typed = filter.words.replace(char::is_control, " ");
        let words = typed.split_whitespace().take(MOST_WORDS).map(|word| self.look_up(log, word));
        let words = words.collect::<Result<Vec<Word>>>()?;

        let mut tally = Tally::default();
        let mut page = Vec::new();
        let mut next = None;
        for (&index, row) in self.rows.iter().rev() {
            let has_word = |word: &Word| word.in_label[row.label] || word.rows.contains(&index);
            if !is_admitted[row.label] || !period.contains(&row.time) || !words.iter().all(has_word) {
                continue;
            }
            tally.add(row, &self.labels[row.label]);
            if before.is_some_and(|before| index >= before) {
                continue;
            }
            if page.len() < limit {
                page.push(index);
            } else {
                next = page.last().copied();
            }
        }

        let mut items = Vec::new();
        for index in page {
            let (calls, others) = log.calls_and_others(index..index + 1)?;
            items.extend(calls.into_iter().find(|call| call.index == index).map(|call| Item::Call(Box::new(call))));
            items.extend(others.into_iter().map(|entry| Item::Entry(Box::new(entry))));
        }
        Ok(Found { items, next, tally, may_miss_ids: words.iter().any(|word| word.may_miss_ids) })
    }

    /// One tally from each of `times` to the next. They must be in order.
    pub fn tallies(&self, times: &[Timestamp]) -> Vec<Tally<'_>> {
        let times: Vec<i64> = times.iter().map(|time| time.as_millisecond()).collect();
        let mut tallies: Vec<Tally> = times.windows(2).map(|_| Tally::default()).collect();
        for row in self.rows.values() {
            let span = times.partition_point(|time| *time <= row.time).checked_sub(1);
            if let Some(tally) = span.and_then(|span| tallies.get_mut(span)) {
                tally.add(row, &self.labels[row.label]);
            }
        }
        tallies
    }

    /// Past a bound on their number, a name can still be searched for.
    pub fn choices(&self) -> Choices<'_> {
        let mut is_used = vec![false; self.labels.len()];
        for row in self.rows.values() {
            is_used[row.label] = true;
        }
        let mut choices = Choices::default();
        for (label, _) in self.labels.iter().zip(is_used).filter(|(_, is_used)| *is_used) {
            choices.kinds.insert(label.kind);
            choices.outcomes.extend(label.outcome.as_deref());
            if choices.agents.len() < MOST_CHOICES {
                choices.agents.extend(label.agents.iter().map(String::as_str));
            }
            if choices.tools.len() < MOST_CHOICES {
                choices.tools.extend(label.tool.as_deref());
            }
        }
        choices
    }

    fn look_up(&self, log: &Log, word: &str) -> Result<Word> {
        let lower_case = word.to_lowercase();
        let in_label: Vec<bool> = self.labels.iter().map(|label| label.text.contains(&lower_case)).collect();

        let mut entries = log.trace(word)?;
        let mut may_miss_ids = entries.len() > MOST_ENTRIES_WITH_ID;
        if entries.is_empty() && word.len() >= ID_LENGTH && word.contains(|letter: char| letter.is_ascii_digit()) {
            let search = Search { text: word.to_owned(), limit: MOST_ENTRIES_WITH_ID, ..Search::default() };
            let (found, older) = log.search(&search)?;
            entries = found;
            may_miss_ids = older.is_some() && !in_label.contains(&true);
        }
        let mut rows = HashSet::new();
        for entry in entries.iter().rev().take(MOST_ENTRIES_WITH_ID) {
            let (calls, _) = log.calls_and_others(entry.index..entry.index + 1)?;
            rows.insert(entry.index);
            rows.extend(calls.iter().map(|call| call.index));
        }
        Ok(Word { in_label, rows, may_miss_ids })
    }
}
