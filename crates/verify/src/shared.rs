//! Sources that many cases share, such as a folder of documents. They are read and indexed once.

use std::sync::{Arc, OnceLock};

use nexus_claims::Language;

use crate::read::source::Sources;
use crate::{Case, Error, Models, Options, Report, verify_sharing};

/// Texts that follow each case's own sources. A case gets the verdict that it would get with them written into it.
#[derive(Default)]
pub struct SharedSources {
    texts: Vec<String>,
    /// A text that shows no language of its own is read in that of the case, so there is a reading for each.
    readings: [OnceLock<Arc<Sources>>; Language::ALL.len()],
}

impl SharedSources {
    /// Nothing is read until a case needs it.
    pub fn new(texts: Vec<String>) -> Self {
        Self { texts, ..Self::default() }
    }

    /// The texts, as they were given.
    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    /// The case with the shared texts after its own sources, as its report numbers them.
    pub fn added_to(&self, case: &Case) -> Case {
        let mut whole = case.clone();
        whole.sources.extend_from_slice(&self.texts);
        whole
    }

    /// As [`verify_with`](crate::verify_with), for the case with these texts [added](Self::added_to).
    pub fn verify(&self, case: &Case, models: Option<&dyn Models>, options: Options) -> Result<Report, Error> {
        if self.texts.is_empty() {
            return verify_sharing(case, None, models, options);
        }
        verify_sharing(&self.added_to(case), Some(self), models, options)
    }

    /// Reads `all`, which end with the shared texts.
    pub(crate) fn read(&self, all: &[String], language: Language) -> Arc<Sources> {
        let shared = self.readings[language as usize].get_or_init(|| Arc::new(Sources::read(&self.texts, language)));
        match &all[..all.len() - self.texts.len()] {
            [] => shared.clone(),
            own => Arc::new(Sources::read_before(own, language, Some(shared))),
        }
    }
}
