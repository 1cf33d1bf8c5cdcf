//! Prints the verdict on each line's case, with the scores of another program: `judge_with COMMAND…`.
//!
//! `scripts/benchmark.py` runs it with PyTorch, to learn what eight bits cost in accuracy.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result};
use nexus_entail::{DEFAULT_MODEL, Hub, Model};
use nexus_verify::{Judge, JudgeError, Language, Scores};

struct Other(Model, Mutex<(ChildStdin, BufReader<ChildStdout>)>);

impl Judge for Other {
    fn covers(&self, language: Language) -> bool {
        language == Language::English
    }

    fn fits(&self, premise: &str, hypothesis: &str) -> Result<bool, JudgeError> {
        Ok(self.0.count_tokens(premise)? + self.0.count_tokens(hypothesis)? <= self.0.window())
    }

    fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<Scores>, JudgeError> {
        let (input, output) = &mut *self.1.lock().map_err(|cause| cause.to_string())?;
        // One at a time, since padding would cost more than a batch saves.
        let score = |pair| {
            writeln!(input, "{}", serde_json::json!([pair]))?;
            let [[entailment, _, contradiction]]: [[f32; 3]; 1] =
                serde_json::from_str(&output.lines().next().ok_or("it ended")??)?;
            Ok(Scores { entailment, contradiction })
        };
        pairs.iter().map(score).collect()
    }
}

fn main() -> Result<()> {
    let mut child =
        Command::new("env").args(std::env::args_os().skip(1)).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new)).context("no pipes")?;
    let other = Other(Model::load(&Hub::from_env().locate(DEFAULT_MODEL, &mut |_| {})?)?, pipes.into());
    for line in std::io::stdin().lines() {
        println!("{}", nexus_verify::verify(&serde_json::from_str(&line?)?, Some(&other))?.verdict);
    }
    drop(other);
    Ok(child.wait().map(drop)?)
}
