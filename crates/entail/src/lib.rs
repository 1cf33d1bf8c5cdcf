//! A local entailment model: fetch it, load it, and score pairs of texts.
//!
//! ```no_run
//! use nexus_entail::{ENGLISH_MODEL, Hub, Model};
//!
//! let files = Hub::from_env().locate(ENGLISH_MODEL, &mut |_| {})?;
//! let scores = Model::load(&files)?.score(&[("The fee is waived.", "There is a fee.")])?;
//! assert!(scores[0].contradiction > 0.9);
//! # Ok::<(), nexus_entail::Error>(())
//! ```

mod attention;
mod cache;
mod card;
mod config;
mod cpu;
mod embeddings;
mod encoder;
mod error;
mod files;
mod hub;
mod kernel;
mod lanes;
mod layer;
mod linear;
mod model;
mod ops;
mod positions;
mod prepared;
mod quantise;
mod rotate;
mod stored;
mod tokenizer;
mod unigram;
mod weights;
mod words;

pub use cpu::Cpu;
pub use error::Error;
pub use files::{ENGLISH_MODEL, MULTILINGUAL_LANGUAGES, MULTILINGUAL_MODEL, ModelFiles, READER_MODEL};
pub use hub::{Hub, Progress};
pub use model::{Model, Scores, Settings};
pub use words::WordView;
