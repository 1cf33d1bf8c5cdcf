//! A loaded model: pairs of texts in, probabilities out.

use std::fs;

use rten_simd::SimdOp;
use rten_vecmath::Softmax;
use tokenizers::{EncodeOptions, Input, Inputs, Override, Tokenizer};

use crate::config::{Config, Labels, MAX_READ_TOKENS};
use crate::encoder::Encoder;
use crate::files::{CARD, CONFIG, TOKENIZER, WEIGHTS};
use crate::weights::Weights;
use crate::words::{self, WordView};
use crate::{Error, ModelFiles, card};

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

/// An entailment model, ready to score from any number of threads.
pub struct Model {
    encoder: Encoder,
    tokenizer: Tokenizer,
    labels: Labels,
    window: usize,
    digest: String,
    languages: Vec<String>,
}

impl Model {
    /// Loads the files, and checks them against their pinned digests.
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        // A damaged file is reported as damaged, not by whatever it broke.
        let (digest, model) = rayon::join(|| files.checked_digest(), || Self::load_unchecked(files));
        let digest = digest?;
        Ok(Self { digest, ..model? })
    }

    fn load_unchecked(files: &ModelFiles) -> Result<Self, Error> {
        let read = |name| fs::read(files.path(name)).map_err(Error::io(files.path(name)));
        let config = Config::parse(&read(CONFIG)?)?;
        let (labels, window) = (config.labels()?, config.window());
        let (tokenizer, encoder) = rayon::join(
            || {
                tokenizers::from_bytes(read(TOKENIZER)?)
                    .map_err(|cause| Error::Unsupported(format!("{TOKENIZER}: {cause}")))
            },
            || Encoder::load(config, Weights::open(&files.path(WEIGHTS))?),
        );
        let languages = match files.pin {
            Some(pin) => pin.languages.iter().map(|&tag| tag.to_owned()).collect(),
            None => card::languages(&fs::read_to_string(files.path(CARD)).unwrap_or_default()),
        };
        Ok(Self { encoder: encoder?, tokenizer: tokenizer?, labels, window, digest: String::new(), languages })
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
        self.window
    }

    /// The length of `text` in tokens, with the separators of a single text.
    pub fn count_tokens(&self, text: &str) -> Result<usize, Error> {
        Ok(self.encode(Input::Single(text.to_owned()))?.len())
    }

    /// Scores each (premise, hypothesis). A pair's scores are the same in any batch.
    pub fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<Scores>, Error> {
        let mut sequences = Vec::with_capacity(pairs.len());
        for &(premise, hypothesis) in pairs {
            let ids = self.encode(Input::Pair(premise.to_owned(), hypothesis.to_owned()))?;
            if ids.is_empty() {
                return Err(Error::Unsupported("its tokenizer adds no separators".to_owned()));
            } else if ids.len() > self.window {
                return Err(Error::TooLong { tokens: ids.len(), window: self.window });
            }
            sequences.push(ids);
        }
        self.encoder.logits(&sequences)?.into_iter().map(|logits| self.probabilities(logits)).collect()
    }

    /// Whether it tells a contradiction from a premise that does not say.
    pub fn is_three_way(&self) -> bool {
        self.labels.contradiction.is_some()
    }

    /// Reads a premise and the words of a text in one pass through the first `depth` layers.
    ///
    /// Returns, for each word, what each layer makes of it.
    pub fn read(&self, premise: &str, words: &[&str], depth: usize) -> Result<Vec<Vec<WordView>>, Error> {
        let mut ids = self.encode(Input::Single(premise.to_owned()))?;
        let &[_, .., separator] = &ids[..] else {
            return Err(Error::Unsupported("its tokenizer adds no separators".to_owned()));
        };
        let premise = 1..ids.len() - 1;
        let mut tokens_of_words = Vec::with_capacity(words.len());
        for &word in words {
            let start = ids.len();
            match &self.encode(Input::Single(word.to_owned()))?[..] {
                [_, own @ .., _] if !own.is_empty() => ids.extend(own),
                _ => ids.push(separator),
            }
            tokens_of_words.push(start..ids.len());
        }
        ids.push(separator);
        if ids.len() > MAX_READ_TOKENS {
            return Err(Error::TooLong { tokens: ids.len(), window: MAX_READ_TOKENS });
        }
        let mut views = vec![Vec::with_capacity(depth); words.len()];
        self.encoder.states(&ids, &premise, depth, |states, focus| {
            let layer = words::views(states, ids.len(), focus, &premise, &tokens_of_words)?;
            for (views, view) in views.iter_mut().zip(layer) {
                views.push(view);
            }
            Ok(())
        })?;
        Ok(views)
    }

    fn probabilities(&self, mut logits: Vec<f32>) -> Result<Scores, Error> {
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(Error::Inference("a score is not a number".to_owned()));
        }
        Softmax::new_mut(&mut logits).dispatch();
        let entailment = logits[self.labels.entailment];
        let contradiction = self.labels.contradiction.map_or(0.0, |label| logits[label]);
        Ok(Scores { entailment, neutral: (1.0 - entailment - contradiction).max(0.0), contradiction })
    }

    fn encode(&self, input: Input) -> Result<Vec<u32>, Error> {
        // "[SEP]" in a user's text stays text, and nothing is cut off whatever tokenizer.json asks.
        let mut options = EncodeOptions::default();
        options.encode_special_tokens = true;
        options.padding = Override::Off;
        options.truncation = Override::Off;
        let encodings = self.tokenizer.encode(Inputs::Single(input), &options).wait();
        let encodings = encodings.map_err(|cause| Error::Inference(cause.to_string()))?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
    }
}
