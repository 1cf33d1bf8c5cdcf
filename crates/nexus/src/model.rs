//! The entailment model behind `--model`, as the verifier's judge.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use nexus_entail::{DEFAULT_MODEL, Hub, Model, ModelFiles, Progress};
use nexus_server::{Loaded, Loader};
use nexus_verify::{Judge, JudgeError, Language, Scores};

const NO_MODEL: &str = "no entailment model (`--model none` checks by rules alone)";

#[derive(Clone, clap::Args)]
pub struct Args {
    /// The entailment model: a Hugging Face name, a folder, or `none` for rules only
    #[arg(long, env = "NEXUS_MODEL", default_value = DEFAULT_MODEL, value_name = "NAME")]
    pub model: String,
}

pub struct Entailment(Model);

impl Args {
    /// Loads the model, and downloads it first if it is not cached. `None` for rules only.
    pub fn load(&self) -> Result<Option<Entailment>> {
        if self.is_none() {
            return Ok(None);
        }
        Ok(Some(Entailment(Model::load(&self.locate(&Hub::from_env())?).context(NO_MODEL)?)))
    }

    pub fn is_none(&self) -> bool {
        self.model == "none"
    }

    /// For a server, which loads the model when a case first needs it.
    pub fn loader(&self) -> Option<Loader> {
        let args = self.clone();
        let load = move || -> Result<Loaded> {
            let model = args.load()?.context(NO_MODEL)?;
            let digest = model.digest().to_owned();
            Ok((Arc::new(model) as _, digest))
        };
        (!self.is_none()).then(|| Box::new(load) as _)
    }

    pub fn locate(&self, hub: &Hub) -> Result<ModelFiles> {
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
        let files = hub.locate(&self.model, &mut show);
        bar.finish_and_clear();
        files.context(NO_MODEL)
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
