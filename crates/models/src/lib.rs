//! The verifier's local models, each loaded when a case first needs it.
//!
//! ```no_run
//! use nexus_models::{Choice, LocalModels};
//!
//! let models = LocalModels::new(Choice::ByLanguage, |name| nexus_entail::Hub::from_env().locate(name, &mut |_| {}));
//! let report = nexus_verify::verify(&nexus_verify::Case::default(), Some(&models));
//! ```

mod head;
mod judge;
mod lazy;
mod reader;

use nexus_entail::{ENGLISH_MODEL, MULTILINGUAL_LANGUAGES, MULTILINGUAL_MODEL, Model, ModelFiles, READER_MODEL};
use nexus_verify::{Judge, ModelError, Models, Reader};

pub use crate::head::Head;
use crate::judge::EntailmentJudge;
use crate::lazy::Lazy;
pub use crate::reader::WordReader;

/// Which models to use.
#[derive(Clone, Debug)]
pub enum Choice {
    /// The reader and the English judge for English, and the multilingual judge for other languages.
    ByLanguage,
    /// One judge, by its name on the hub or its folder. It looks at every statement.
    Named(String),
}

impl Choice {
    /// The names of the models that most cases need.
    pub fn usual_models(&self) -> Vec<&str> {
        match self {
            Self::ByLanguage => vec![ENGLISH_MODEL, READER_MODEL],
            Self::Named(name) => vec![name],
        }
    }
}

/// How the message opens when a model cannot be had.
pub const NO_MODEL: &str = "no entailment model (`--model none` checks by rules alone)";

type Locate = dyn Fn(&str) -> Result<ModelFiles, nexus_entail::Error> + Send + Sync;

/// Models on this machine.
pub struct LocalModels {
    choice: Choice,
    locate: Box<Locate>,
    /// The English judge, or the one that was named.
    judge: Lazy<EntailmentJudge>,
    multilingual: Lazy<EntailmentJudge>,
    reader: Lazy<WordReader>,
}

impl LocalModels {
    /// `locate` finds the files of a model, and downloads them if it must.
    pub fn new(
        choice: Choice,
        locate: impl Fn(&str) -> Result<ModelFiles, nexus_entail::Error> + Send + Sync + 'static,
    ) -> Self {
        Self { choice, locate: Box::new(locate), judge: Lazy::new(), multilingual: Lazy::new(), reader: Lazy::new() }
    }

    /// The reader for English.
    pub fn word_reader(&self) -> Result<&WordReader, ModelError> {
        self.reader.get(|| WordReader::new(self.load(READER_MODEL)?))
    }

    fn load(&self, name: &str) -> Result<Model, ModelError> {
        let model = (self.locate)(name).and_then(|files| Model::load(&files));
        model.map_err(|cause| format!("{NO_MODEL}: {cause}").into())
    }
}

impl Models for LocalModels {
    fn judge(&self, language: &str) -> Result<Option<&dyn Judge>, ModelError> {
        let (slot, name) = match &self.choice {
            Choice::Named(name) => (&self.judge, name.as_str()),
            Choice::ByLanguage if language == "en" => (&self.judge, ENGLISH_MODEL),
            Choice::ByLanguage if MULTILINGUAL_LANGUAGES.contains(&language) => {
                (&self.multilingual, MULTILINGUAL_MODEL)
            }
            Choice::ByLanguage => return Ok(None),
        };
        let judge = slot.get(|| Ok(EntailmentJudge(self.load(name)?)))?;
        Ok(judge.covers(language).then_some(judge))
    }

    fn reader(&self, language: &str) -> Result<Option<&dyn Reader>, ModelError> {
        match self.choice {
            Choice::ByLanguage if language == "en" => Ok(Some(self.word_reader()?)),
            _ => Ok(None),
        }
    }
}
