//! The entailment model behind `--model`, as the verifier's judge.

use std::io::IsTerminal;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use nexus_entail::{DEFAULT_MODEL, Hub, Model, Progress};
use nexus_verify::{Judge, JudgeError, Language, Scores};

#[derive(clap::Args)]
pub struct Args {
    /// The entailment model: a Hugging Face name, a folder, or `none` for rules only
    #[arg(long, env = "NEXUS_MODEL", default_value = DEFAULT_MODEL, value_name = "NAME")]
    model: String,
}

pub struct Entailment(Model);

impl Args {
    /// Loads the model, and downloads it first if it is not cached. `None` for rules only.
    pub fn load(&self) -> Result<Option<Entailment>> {
        if self.model == "none" {
            return Ok(None);
        }
        let bar = ProgressBar::no_length();
        bar.set_style(ProgressStyle::with_template("downloading {msg} {bar:30} {bytes}/{total_bytes}, {eta} left")?);
        let mut show = |Progress { file, done, total }: Progress| {
            if bar.message() != file {
                bar.set_message(file.to_owned());
                bar.set_length(total.unwrap_or_default());
                if !std::io::stderr().is_terminal() {
                    anstream::eprintln!("downloading {file} of {}", self.model);
                }
            }
            bar.set_position(done);
        };
        let files = Hub::from_env().locate(&self.model, &mut show);
        bar.finish_and_clear();
        let model = files.and_then(|files| Model::load(&files));
        Ok(Some(Entailment(model.context("no entailment model (`--model none` checks by rules alone)")?)))
    }
}

impl Entailment {
    /// The SHA-256 of the weights.
    pub fn digest(&self) -> &str {
        self.0.digest()
    }
}

impl Judge for Entailment {
    fn covers(&self, language: Language) -> bool {
        self.0.languages().iter().any(|tag| Language::from_tag(tag) == Some(language))
    }

    fn fits(&self, premise: &str, hypothesis: &str) -> Result<bool, JudgeError> {
        Ok(self.0.count_tokens(premise)? + self.0.count_tokens(hypothesis)? <= self.0.window())
    }

    fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<Scores>, JudgeError> {
        let scores = self.0.score(pairs)?.into_iter();
        Ok(scores.map(|scores| Scores { entailment: scores.entailment, contradiction: scores.contradiction }).collect())
    }
}
