//! A loaded model: pairs of texts in, probabilities out.

use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::cache::Entry;
use crate::config::{Config, Family, Labels, MAX_READ_TOKENS};
use crate::encoder::{Encoder, Pass};
use crate::files::{CARD, WEIGHTS};
use crate::hub::user_cache;
use crate::prepared::Prepared;
use crate::tokenizer::Tokenizer;
use crate::weights::WeightsFile;
use crate::words::{Layout, WordView};
use crate::{Cpu, Error, ModelFiles, card};

/// How a premise bears on a hypothesis. The three sum to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// The hypothesis follows from the premise.
    pub entailment: f32,
    /// The premise does not say.
    pub neutral: f32,
    /// They cannot both be true. Always 0 from a two-way classifier.
    pub contradiction: f32,
}

/// How to load a model. Neither choice changes a score.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where to keep the model in its prepared form. With none, each load hashes and quantises its files.
    pub cache: Option<PathBuf>,
    /// The instructions to run on.
    pub cpu: Cpu,
}

impl Settings {
    /// The fastest instructions, and `nexus/models` in `XDG_CACHE_HOME` or `~/.cache`.
    pub fn from_env() -> Self {
        let cache = user_cache().filter(|folder| folder.is_absolute());
        Self { cache: cache.map(|folder| folder.join("nexus").join("models")), cpu: Cpu::best() }
    }
}

/// An entailment model, ready to score from any number of threads.
pub struct Model {
    cpu: Cpu,
    config: Config,
    encoder: Encoder,
    weights: WeightsFile,
    cached: Option<Entry>,
    tokenizer: Tokenizer,
    labels: Labels,
    digest: String,
    languages: Vec<String>,
}

impl Model {
    /// Loads the files, and checks them against their pinned digests.
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        Self::load_with(files, &Settings::from_env())
    }

    /// As [`load`](Self::load), with other settings than the environment's.
    pub fn load_with(files: &ModelFiles, settings: &Settings) -> Result<Self, Error> {
        let cpu = settings.cpu;
        let weights = WeightsFile::open(&files.path(WEIGHTS))?;
        let cached = settings.cache.as_ref().and_then(|cache| Entry::new(cache, &files.folder, cpu));
        let Prepared { mut digests, config, vocabulary, encoder } =
            Prepared::load(cpu, files, &weights, cached.as_ref())?;
        let config = Config::parse(config.as_bytes())?;
        let languages = match files.pin {
            Some(pin) => pin.languages.iter().map(|&tag| tag.to_owned()).collect(),
            None => card::languages(&fs::read_to_string(files.path(CARD)).unwrap_or_default()),
        };
        let (tokenizer, labels) = (Tokenizer::new(vocabulary)?, config.labels()?);
        let digest = digests.pop().unwrap_or_default();
        Ok(Self { cpu, config, encoder, weights, cached, tokenizer, labels, digest, languages })
    }

    /// The SHA-256 of the weights, in hex.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The language tags that the model's card declares; English when it declares none.
    pub fn languages(&self) -> &[String] {
        &self.languages
    }

    /// The most tokens in a pair, separators included.
    pub fn window(&self) -> usize {
        self.config.window()
    }

    /// The length of `text` in tokens, with the separators of a single text.
    pub fn count_tokens(&self, text: &str) -> Result<usize, Error> {
        Ok(self.tokenizer.single(text)?.len())
    }

    /// Scores each (premise, hypothesis). A pair's scores are the same in any batch.
    pub fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<Scores>, Error> {
        let mut sequences = Vec::with_capacity(pairs.len());
        for &(premise, hypothesis) in pairs {
            let ids = self.tokenizer.pair(premise, hypothesis)?;
            if ids.is_empty() {
                return Err(Error::Unsupported("its tokenizer adds no separators".to_owned()));
            } else if ids.len() > self.window() {
                return Err(Error::TooLong { tokens: ids.len(), window: self.window() });
            }
            sequences.push(ids);
        }
        in_pool(|| sequences.par_iter().map(|ids| self.probabilities(&self.start(ids)?.logits()?)).collect())
    }

    /// Whether it tells a contradiction from a premise that does not say.
    pub fn is_three_way(&self) -> bool {
        self.labels.contradiction.is_some()
    }

    /// Reads a premise and the words of a text in one pass through the first `depth` layers.
    ///
    /// Returns, for each word, what each layer makes of it.
    pub fn read(&self, premise: &str, words: &[&str], depth: usize) -> Result<Vec<Vec<WordView>>, Error> {
        if self.config.family != Family::Deberta {
            return Err(Error::Unsupported("only a DeBERTa reads long texts".to_owned()));
        }
        let mut ids = self.tokenizer.single(premise)?;
        let &[_, .., separator] = &ids[..] else {
            return Err(Error::Unsupported("its tokenizer adds no separators".to_owned()));
        };
        let mut layout = Layout { premise: 1..ids.len() - 1, tokens: Vec::with_capacity(words.len()) };
        for &word in words {
            let (start, own) = (ids.len(), self.tokenizer.bare(word)?);
            ids.extend(if own.is_empty() { vec![separator] } else { own });
            layout.tokens.push(start..ids.len());
        }
        ids.push(separator);
        if ids.len() > MAX_READ_TOKENS {
            return Err(Error::TooLong { tokens: ids.len(), window: MAX_READ_TOKENS });
        }
        in_pool(|| {
            let mut views = vec![Vec::new(); words.len()];
            let mut pass = self.start(&ids)?;
            for _ in 0..depth.min(pass.layers_left()) {
                let heads = pass.advance(Some(&layout.premise))?;
                for (views, view) in views.iter_mut().zip(layout.views(self.cpu, &self.config, pass.states(), &heads)) {
                    views.push(view);
                }
            }
            Ok(views)
        })
    }

    fn start(&self, ids: &[u32]) -> Result<Pass<'_>, Error> {
        let pass = Pass::new(self.cpu, &self.config, &self.encoder, &self.weights, ids);
        if let (Err(Error::Changed(_)), Some(entry)) = (&pass, &self.cached) {
            // So that the next load hashes the file, and says what to do about it.
            entry.delete();
        }
        pass
    }

    fn probabilities(&self, logits: &[f32]) -> Result<Scores, Error> {
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(Error::Inference("a score is not a number".to_owned()));
        }
        let probability =
            |label: usize| logits.iter().map(|logit| libm::expf(logit - logits[label])).sum::<f32>().recip();
        let entailment = probability(self.labels.entailment);
        let contradiction = self.labels.contradiction.map_or(0.0, probability);
        Ok(Scores { entailment, neutral: (1.0 - entailment - contradiction).max(0.0), contradiction })
    }
}

/// From outside the pool, each parallel step would put this thread to sleep and wake it again.
fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::scope(|_| work())
}
