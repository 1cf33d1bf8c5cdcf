//! The models behind `--model`.

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use nexus_entail::{Hub, ModelFiles, Progress};
use nexus_models::{Choice, LocalModels, NO_MODEL};
use nexus_verify::Models;

const AUTO: &str = "auto";
const NONE: &str = "none";

#[derive(Clone, clap::Args)]
pub struct Args {
    /// `auto` for the models that suit each case, `none` for rules only, or an entailment model's Hugging Face name or
    /// folder
    #[arg(long, env = "NEXUS_MODEL", default_value = AUTO, value_name = "NAME")]
    pub model: String,
}

impl Args {
    /// `None` for rules only.
    pub fn choice(&self) -> Option<Choice> {
        match self.model.as_str() {
            NONE => None,
            AUTO => Some(Choice::ByLanguage),
            name => Some(Choice::Named(name.to_owned())),
        }
    }

    pub fn is_none(&self) -> bool {
        self.choice().is_none()
    }

    /// Each model is downloaded and loaded when a case first needs it.
    pub fn models(&self) -> Option<Arc<dyn Models>> {
        Some(Arc::new(LocalModels::new(self.choice()?, locate)))
    }

    /// As [`models`](Self::models), but a model that was named and cannot be had is reported at once.
    pub fn checked_models(&self) -> Result<Option<Arc<dyn Models>>> {
        if let Some(Choice::Named(name)) = self.choice() {
            locate(&name).context(NO_MODEL)?;
        }
        Ok(self.models())
    }

    /// Downloads the models that most cases need, unless they are cached.
    pub fn fetch(&self) -> Result<()> {
        for name in self.choice().iter().flat_map(Choice::usual_models) {
            locate(name).context(NO_MODEL)?;
        }
        Ok(())
    }
}

fn locate(name: &str) -> Result<ModelFiles, nexus_entail::Error> {
    let bar = ProgressBar::no_length();
    let style = ProgressStyle::with_template("downloading {msg} {bar:30} {bytes}/{total_bytes}, {eta} left");
    bar.set_style(style.expect("the template is a constant"));
    let mut show = |Progress { file, done, total }: Progress| {
        if bar.message() != file {
            bar.set_message(file.to_owned());
            bar.set_length(total.unwrap_or_default());
            if !std::io::stderr().is_terminal() {
                anstream::eprintln!("downloading {file} of {name}");
            }
        }
        bar.set_position(done);
    };
    let files = Hub::from_env().locate(name, &mut show);
    bar.finish_and_clear();
    files
}
