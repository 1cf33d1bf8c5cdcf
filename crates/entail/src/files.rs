//! A model's files on disk, and the digests pinned for the models that Nexus is measured with.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::Error;

/// The entailment model for English.
pub const ENGLISH_MODEL: &str = PINS[0].name;
/// The small model that reads a whole answer beside its sources.
pub const READER_MODEL: &str = PINS[1].name;
/// The entailment model for other languages.
pub const MULTILINGUAL_MODEL: &str = PINS[2].name;
/// The languages on the multilingual model's card, as ISO 639-1 codes.
pub const MULTILINGUAL_LANGUAGES: [&str; 27] = [
    "en", "zh", "ja", "ar", "ko", "de", "fr", "es", "pt", "hi", "id", "it", "tr", "ru", "bn", "ur", "mr", "ta", "vi",
    "fa", "pl", "uk", "nl", "sv", "he", "sw", "ps",
];

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const CARD: &str = "README.md";
pub(crate) const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

#[derive(Debug)]
pub(crate) struct Pin {
    pub name: &'static str,
    pub commit: &'static str,
    pub languages: &'static [&'static str],
    /// SHA-256, in the order of `REQUIRED`.
    pub digests: [&'static str; 3],
}

pub(crate) const PINS: [Pin; 4] = [
    Pin {
        name: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        commit: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        languages: &["en"],
        digests: [
            "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
            "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        ],
    },
    Pin {
        name: "cross-encoder/nli-deberta-v3-xsmall",
        commit: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
        languages: &["en"],
        digests: [
            "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
            "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
            "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        ],
    },
    Pin {
        name: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        commit: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
        languages: &MULTILINGUAL_LANGUAGES,
        digests: [
            "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
            "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
            "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
        ],
    },
    Pin {
        name: "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        commit: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        languages: &["en"],
        digests: [
            "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d",
            "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
            "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
        ],
    },
];

/// A folder with `config.json`, `tokenizer.json` and `model.safetensors`.
#[derive(Debug)]
pub struct ModelFiles {
    pub(crate) folder: PathBuf,
    pub(crate) pin: Option<&'static Pin>,
}

impl ModelFiles {
    /// Where the files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// Holds the digests of the required files against the pinned ones, if there are any.
    pub(crate) fn check(&self, digests: &[String]) -> Result<(), Error> {
        let Some(pin) = self.pin else { return Ok(()) };
        for ((file, expected), found) in REQUIRED.iter().zip(pin.digests).zip(digests) {
            if found != expected {
                let file = format!("{} (delete it to fetch it again)", self.path(file).display());
                return Err(Error::Digest { file, expected: expected.to_owned(), found: found.clone() });
            }
        }
        Ok(())
    }
}

pub(crate) fn expect_digest(path: &Path, expected: &str, shown_as: &str) -> Result<(), Error> {
    match sha256(path)? {
        found if found == expected => Ok(()),
        found => Err(Error::Digest { file: shown_as.to_owned(), expected: expected.to_owned(), found }),
    }
}

pub(crate) fn sha256(path: &Path) -> Result<String, Error> {
    let mut file = File::open(path).map_err(Error::io(path))?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 18]);
    loop {
        match file.read(&mut buffer).map_err(Error::io(path))? {
            0 => return Ok(hex::encode(hasher.finalize())),
            count => hasher.update(&buffer[..count]),
        }
    }
}
