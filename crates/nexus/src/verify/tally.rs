//! The counts of a run: its verdicts, how they compare with the file's labels, and whether that is good enough.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use nexus_intake::{FailOn, Label};
use nexus_verify::Verdict;

use crate::Outcome;
use crate::terminal::count;

#[derive(Default)]
pub struct Tally {
    pub verdicts: BTreeMap<Verdict, usize>,
    /// The records that got no verdict.
    pub bad: usize,
    /// The verdicts of the cases that should pass, and of those that should not.
    sound: BTreeMap<Verdict, usize>,
    wrong: BTreeMap<Verdict, usize>,
    unknown_labels: usize,
}

/// What a run must reach for exit code 0.
#[derive(Clone, Copy)]
pub struct Gate {
    fail_on: Option<FailOn>,
    min_pass_rate: Option<f64>,
}

impl Gate {
    pub fn new(fail_on: Option<FailOn>, min_pass_rate: Option<f64>) -> Self {
        let fail_on = if min_pass_rate.is_some() { fail_on } else { fail_on.or(Some(FailOn::Inconclusive)) };
        Self { fail_on, min_pass_rate }
    }

    /// Whether a case with this verdict counts against the run.
    pub fn counts_against(&self, verdict: Verdict) -> bool {
        self.fail_on.unwrap_or(FailOn::Inconclusive).rejects(verdict)
    }
}

pub fn parse_rate(text: &str) -> Result<f64> {
    let rate = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    match rate {
        Ok(rate) if (0.0..=1.0).contains(&rate) => Ok(rate),
        _ => bail!("give a share from 0 to 1, such as 0.9, or a percentage, such as 90%"),
    }
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict, label: Option<Label>) {
        *self.verdicts.entry(verdict).or_default() += 1;
        match label {
            Some(Label::Sound) => *self.sound.entry(verdict).or_default() += 1,
            Some(Label::Wrong) => *self.wrong.entry(verdict).or_default() += 1,
            Some(Label::Unknown) => self.unknown_labels += 1,
            None => {}
        }
    }

    pub fn cases(&self) -> usize {
        total(&self.verdicts) + self.bad
    }

    pub fn outcome(&self, gate: Gate) -> Outcome {
        let is_rejected = |verdict: &Verdict| gate.fail_on.is_some_and(|fail_on| fail_on.rejects(*verdict));
        if self.bad > 0 {
            Outcome::BadInput
        } else if self.verdicts.keys().any(is_rejected) || self.falls_short(gate) {
            Outcome::NotGreen
        } else {
            Outcome::Green
        }
    }

    pub fn falls_short(&self, gate: Gate) -> bool {
        // 7 of 100 must reach 7%, however each of the two was rounded.
        const ROUNDING: f64 = 1e-12;
        let rate = with(&self.verdicts, Verdict::Pass) as f64 / self.cases().max(1) as f64;
        gate.min_pass_rate.is_some_and(|least| rate + ROUNDING < least)
    }

    pub fn pass_rate(&self, gate: Gate) -> Option<String> {
        let needed = (gate.min_pass_rate? * 1e6).round() / 1e4;
        let relation = if self.falls_short(gate) { "below" } else { "which reaches" };
        Some(format!(
            "Passed {}, {relation} the {needed}% needed",
            share(with(&self.verdicts, Verdict::Pass), self.cases())
        ))
    }

    /// How often the verdict was what the label says. A wrong case is caught by any verdict but `pass`.
    pub fn against_labels(&self) -> Vec<String> {
        let (sound, wrong) = (total(&self.sound), total(&self.wrong));
        let passed = with(&self.sound, Verdict::Pass);
        let caught = wrong - with(&self.wrong, Verdict::Pass);
        let mut lines = Vec::new();
        if sound + wrong > 0 {
            lines.push(format!("By the labels, right on {}", share(passed + caught, sound + wrong)));
        }
        if wrong > 0 {
            lines.push(format!("  wrong cases caught: {}; {} passed", share(caught, wrong), wrong - caught));
        }
        if sound > 0 {
            lines.push(format!(
                "  sound cases passed: {}; {} failed",
                share(passed, sound),
                with(&self.sound, Verdict::Fail)
            ));
        }
        if self.unknown_labels > 0 {
            let labels = count(self.unknown_labels, "label");
            lines.push(format!("Left out {labels} that cannot be read: use true or pass for a sound case, and false or fail for a wrong one"));
        }
        lines
    }
}

fn total(verdicts: &BTreeMap<Verdict, usize>) -> usize {
    verdicts.values().sum()
}

fn with(verdicts: &BTreeMap<Verdict, usize>, verdict: Verdict) -> usize {
    verdicts.get(&verdict).copied().unwrap_or_default()
}

/// Rounded down, so that 100% means all.
fn share(part: usize, whole: usize) -> String {
    let tenths = 1000 * part / whole.max(1);
    format!("{part} of {whole} ({}%)", tenths as f64 / 10.0)
}
