//! Judges each line's case with our scores and with another program's: `second_opinion EVERY COMMAND…`.
//!
//! `scripts/benchmark.py` runs it with a peer in fp32, to learn what eight bits cost in accuracy. That is slow, so it gets
//! the cases that a shift of our scores moves to or from `pass`, and one in `EVERY` as a control.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result};
use nexus_entail::{ENGLISH_MODEL, Hub, Model};
use nexus_verify::{Case, Judge, ModelError, Models, Reader, Report, Scores, Verdict};

/// The factor by which the odds of every entailment and contradiction are shifted, each way.
const SHIFT: f32 = 1.5;

type Scorer<'a> = dyn FnMut(&[(&str, &str)]) -> Result<Vec<Scores>> + Send + 'a;

struct With<'a>(&'a Model, Mutex<&'a mut Scorer<'a>>);

impl Models for With<'_> {
    fn judge(&self, language: &str) -> Result<Option<&dyn Judge>, ModelError> {
        Ok((language == "en").then_some(self))
    }

    fn reader(&self, _: &str) -> Result<Option<&dyn Reader>, ModelError> {
        Ok(None)
    }
}

impl Judge for With<'_> {
    fn digest(&self) -> &str {
        self.0.digest()
    }

    fn is_three_way(&self) -> bool {
        true
    }

    fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError> {
        if self.0.count_tokens(premise)? + self.0.count_tokens(hypothesis)? > self.0.window() {
            return Ok(None);
        }
        Ok(self.1.lock().map_err(|cause| cause.to_string())?(&[(premise, hypothesis)])?.pop())
    }
}

fn judge<'a>(case: &Case, model: &'a Model, scorer: &'a mut Scorer<'a>) -> Result<Report> {
    Ok(nexus_verify::verify(case, Some(&With(model, scorer.into())))?)
}

fn shifted(probability: f32, factor: f32) -> f32 {
    probability * factor / (probability * factor + 1.0 - probability)
}

fn main() -> Result<()> {
    let every: usize = std::env::args().nth(1).context("no arguments")?.parse()?;
    let mut child =
        Command::new("env").args(std::env::args_os().skip(2)).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let mut output = BufReader::new(output).lines();
    let model = Model::load(&Hub::from_env().locate(ENGLISH_MODEL, &mut |_| {})?)?;

    for (at, line) in std::io::stdin().lines().enumerate() {
        let (case, mut known) = (serde_json::from_str(&line?)?, HashMap::new());
        let key = |&(premise, hypothesis): &(&str, &str)| (premise.to_owned(), hypothesis.to_owned());
        let mut ours = |(for_entailment, for_contradiction)| {
            judge(&case, &model, &mut |pairs| {
                let new = Vec::from_iter(pairs.iter().copied().filter(|pair| !known.contains_key(&key(pair))));
                known.extend(new.iter().map(key).zip(model.score(&new)?));
                let scores = pairs.iter().map(|pair| known[&key(pair)]).map(|scores| Scores {
                    entailment: shifted(scores.entailment, for_entailment),
                    contradiction: shifted(scores.contradiction, for_contradiction),
                });
                Ok(scores.collect())
            })
        };
        let (report, mut is_close) = (ours((1.0, 1.0))?, false);
        let (up, down) = (SHIFT, SHIFT.recip());
        for shift in [(up, up), (up, down), (down, up), (down, down)] {
            is_close |= (ours(shift)?.verdict == Verdict::Pass) != (report.verdict == Verdict::Pass);
        }

        let mut both = Vec::new();
        // One at a time, since padding would cost more than a batch saves.
        let mut ask = |pair: &(&str, &str)| {
            writeln!(input, "{}", serde_json::json!([pair]))?;
            let [[entailment, _, contradiction]]: [[f32; 3]; 1] =
                serde_json::from_str(&output.next().context("it ended")??)?;
            if let Some(own) = known.get(&key(pair)) {
                both.extend([(own.entailment, entailment), (own.contradiction, contradiction)]);
            }
            Ok(Scores { entailment, contradiction })
        };
        let is_asked = is_close || at.is_multiple_of(every);
        let theirs = is_asked.then(|| judge(&case, &model, &mut |pairs| pairs.iter().map(&mut ask).collect()));
        let theirs = theirs.transpose()?;
        println!("{}", serde_json::json!({ "ours": report, "theirs": theirs, "close": is_close, "scores": both }));
    }
    drop(input);
    Ok(child.wait().map(drop)?)
}
