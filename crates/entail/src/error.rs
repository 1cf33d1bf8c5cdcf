use std::path::PathBuf;

/// Why a model could not be had or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The name is neither a folder nor a Hugging Face name.
    #[error("`{0}` is neither a folder nor a Hugging Face model name such as `owner/model`")]
    BadName(String),
    /// The model is not cached and `HF_HUB_OFFLINE` forbids a download.
    #[error("`{0}` is not in the model cache, and HF_HUB_OFFLINE forbids a download")]
    Offline(String),
    /// The hub could not be reached, or refused.
    #[error("cannot download {url}: {cause}")]
    Download {
        /// What was asked for.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// A file is not the one that was pinned.
    #[error("{file} has SHA-256 {found}, not the expected {expected}")]
    Digest {
        /// The file's address, or its place in the cache.
        file: String,
        /// The digest that it should have.
        expected: String,
        /// The digest that it has.
        found: String,
    },
    /// A model's file is no longer what was checked.
    #[error("{} has changed or is damaged since its digest was checked", .0.display())]
    Changed(PathBuf),
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: std::io::Error,
    },
    /// The files are not an entailment model that this crate can run.
    #[error("not a usable entailment model: {0}")]
    Unsupported(String),
    /// A pair is longer than the model's window. Pairs are never cut off: the caller splits them.
    #[error("a pair of {tokens} tokens is past the model's window of {window}")]
    TooLong {
        /// The pair's length.
        tokens: usize,
        /// The most that fits.
        window: usize,
    },
    /// The tokenizer or the arithmetic failed.
    #[error("the model failed: {0}")]
    Inference(String),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
