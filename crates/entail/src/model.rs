//! A loaded model: pairs of texts in, probabilities out.

use std::fs;

use rten_simd::SimdOp;
use rten_vecmath::Softmax;
use tokenizers::{EncodeOptions, Input, Inputs, Override, Tokenizer};

use crate::config::Config;
use crate::encoder::Encoder;
use crate::files::{CARD, CONFIG, TOKENIZER, WEIGHTS};
use crate::weights::Weights;
use crate::{Error, ModelFiles, card};

/// How a premise bears on a hypothesis. The three sum to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// The hypothesis follows from the premise.
    pub entailment: f32,
    /// The premise does not say.
    pub neutral: f32,
    /// They cannot both be true.
    pub contradiction: f32,
}

/// An entailment model, ready to score from any number of threads.
pub struct Model {
    encoder: Encoder,
    tokenizer: Tokenizer,
    label_order: [usize; 3],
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
        let (label_order, window) = (config.label_order()?, config.window());
        let (tokenizer, encoder) = rayon::join(
            || {
                tokenizers::from_bytes(read(TOKENIZER)?)
                    .map_err(|cause| Error::Unsupported(format!("{TOKENIZER}: {cause}")))
            },
            || Encoder::load(config, Weights::open(&files.path(WEIGHTS))?),
        );
        let languages = card::languages(&fs::read_to_string(files.path(CARD)).unwrap_or_default());
        Ok(Self { encoder: encoder?, tokenizer: tokenizer?, label_order, window, digest: String::new(), languages })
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

    fn probabilities(&self, mut logits: [f32; 3]) -> Result<Scores, Error> {
        if !logits.iter().all(|logit| logit.is_finite()) {
            return Err(Error::Inference("a score is not a number".to_owned()));
        }
        Softmax::new_mut(&mut logits).dispatch();
        let [entailment, neutral, contradiction] = self.label_order.map(|label| logits[label]);
        Ok(Scores { entailment, neutral, contradiction })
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
