//! From a model's files to the form in which it runs, by way of the cache.

use std::fs;

use sha2::{Digest, Sha256};

use crate::cache::{Entry, Stamp};
use crate::config::Config;
use crate::cpu::Cpu;
use crate::encoder::Encoder;
use crate::files::{CONFIG, TOKENIZER, sha256};
use crate::stored::stored;
use crate::tokenizer::Vocabulary;
use crate::weights::{Weights, WeightsFile};
use crate::{Error, ModelFiles};

pub(crate) struct Prepared {
    /// The SHA-256 of each required file.
    pub digests: Vec<String>,
    pub config: String,
    pub vocabulary: Vocabulary,
    pub encoder: Encoder,
}

stored!(Prepared { digests, config, vocabulary, encoder });

impl Prepared {
    pub fn load(cpu: Cpu, files: &ModelFiles, weights: &WeightsFile, cached: Option<&Entry>) -> Result<Self, Error> {
        let stamp = |weights| {
            let of = |name| fs::metadata(files.path(name)).map_err(Error::io(files.path(name)));
            Ok::<_, Error>(Stamp::of(&[of(CONFIG)?, of(TOKENIZER)?, weights]))
        };
        let before = stamp(weights.file.metadata().map_err(Error::io(&weights.path))?)?;
        if let Some(prepared) = cached.and_then(|entry| entry.read::<Self>(&before)) {
            files.check(&prepared.digests)?;
            return Ok(prepared);
        }
        before.settle();
        let prepared = Self::new(cpu, files, weights)?;
        // The weights were read once by name for their digest, and once through the open file for their values.
        if !stamp(fs::metadata(&weights.path).map_err(Error::io(&weights.path))?)?.is_same(&before) {
            return Err(Error::Changed(files.folder.clone()));
        }
        if let Some(entry) = cached {
            _ = entry.write(&before, &prepared);
        }
        Ok(prepared)
    }

    fn new(cpu: Cpu, files: &ModelFiles, weights: &WeightsFile) -> Result<Self, Error> {
        let read = |name| fs::read(files.path(name)).map_err(Error::io(files.path(name)));
        let (config, tokenizer) = (read(CONFIG)?, read(TOKENIZER)?);
        let digest = || sha256(&weights.path);
        let encoder = || {
            let config = Config::parse(&config)?;
            config.labels()?;
            Encoder::prepare(cpu, &config, &Weights::new(weights)?)
        };
        let (digest, (vocabulary, encoder)) =
            rayon::join(digest, || rayon::join(|| Vocabulary::prepare(&tokenizer), encoder));
        let digests = vec![hex::encode(Sha256::digest(&config)), hex::encode(Sha256::digest(&tokenizer)), digest?];
        // A damaged file is reported as damaged, not by whatever it broke.
        files.check(&digests)?;
        let config = String::from_utf8_lossy(&config).into_owned();
        Ok(Self { digests, config, encoder: encoder?, vocabulary: vocabulary? })
    }
}
