//! Text to token ids.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, json};
use tokenizers::pipeline::{Model, Normalize};
use tokenizers::{EncodeOptions, Override, Token};

use crate::Error;
use crate::files::TOKENIZER;
use crate::stored::stored;
use crate::unigram::{SPACE, Unigram};

/// A tokenizer in the form that loads fastest.
pub(crate) struct Vocabulary {
    /// What the library loads. Beside `unigram`, it has only the normaliser and the separators.
    json: String,
    unigram: Option<Unigram>,
}

stored!(Vocabulary { json, unigram });

/// All of `tokenizer.json` but its model.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Pipeline {
    version: Value,
    added_tokens: Vec<AddedToken>,
    normalizer: Value,
    pre_tokenizer: Value,
    post_processor: Value,
}

#[derive(Deserialize)]
struct AddedToken {
    content: String,
    #[serde(default)]
    special: bool,
}

impl Pipeline {
    /// Whether it splits at spaces and does nothing else, as SentencePiece does.
    fn is_plain(&self) -> bool {
        let splitter = match self.pre_tokenizer["pretokenizers"].as_array().map(Vec::as_slice) {
            Some([only]) => only,
            _ => &self.pre_tokenizer,
        };
        let absent_or = |name: &str, value: Value| splitter[name].is_null() || splitter[name] == value;
        self.version == "1.0"
            && self.added_tokens.iter().all(|token| token.special)
            && splitter["type"] == "Metaspace"
            && splitter["replacement"] == SPACE
            && absent_or("prepend_scheme", "always".into())
            && absent_or("split", true.into())
    }
}

impl Vocabulary {
    pub fn prepare(file: &[u8]) -> Result<Self, Error> {
        let json = tokenizers::canonicalize_str(str::from_utf8(file).map_err(unusable)?).map_err(unusable)?;
        let library = tokenizers::from_json(&json).map_err(unusable)?;
        let pipeline: Pipeline = serde_json::from_slice(file).unwrap_or_default();
        if let Model::Unigram(model) = library.get_model()
            && let Some(unknown) = model.unk_id()
            && !model.byte_fallback()
            && pipeline.is_plain()
        {
            let is_special = |text: &str| pipeline.added_tokens.iter().any(|token| token.content == text);
            let rest = json!({
                "version": pipeline.version,
                "normalizer": pipeline.normalizer,
                "post_processor": pipeline.post_processor,
                "model": { "type": "Unigram", "unk_id": 0, "vocab": [["?", 0.0]] },
            });
            let json = tokenizers::canonicalize_str(&rest.to_string()).map_err(unusable)?;
            return Ok(Self { json, unigram: Some(Unigram::new(model.vocab(), unknown, is_special)) });
        }
        Ok(Self { json, unigram: None })
    }
}

pub(crate) struct Tokenizer {
    library: tokenizers::Tokenizer,
    unigram: Option<Unigram>,
}

impl Tokenizer {
    pub fn new(vocabulary: Vocabulary) -> Result<Self, Error> {
        Ok(Self { library: tokenizers::from_json(&vocabulary.json).map_err(unusable)?, unigram: vocabulary.unigram })
    }

    /// The ids of one text, with its separators.
    pub fn single(&self, text: &str) -> Result<Vec<u32>, Error> {
        let template = self.library.get_post_processor().single();
        Ok([ids(&template.prefix), self.bare(text)?, ids(&template.suffix)].concat())
    }

    /// The ids of two texts, with their separators.
    pub fn pair(&self, first: &str, second: &str) -> Result<Vec<u32>, Error> {
        let template = self.library.get_post_processor().pair();
        let (first, second) = (self.bare(first)?, self.bare(second)?);
        Ok([ids(&template.prefix), first, ids(&template.infix), second, ids(&template.suffix)].concat())
    }

    /// The ids of a text alone. "[SEP]" in it stays text, and nothing is cut off whatever `tokenizer.json` asks.
    pub fn bare(&self, text: &str) -> Result<Vec<u32>, Error> {
        let failed = |cause: tokenizers::Error| Error::Inference(cause.to_string());
        let Some(unigram) = &self.unigram else {
            let mut options = EncodeOptions::no_specials().with_encode_special_tokens(true);
            options.padding = Override::Off;
            options.truncation = Override::Off;
            let mut tokens = Vec::new();
            self.library.encode_into(text, &options, &mut tokens).map_err(failed)?;
            return Ok(tokens.iter().map(|token| token.id()).collect());
        };
        let mut text = Cow::Borrowed(text);
        for normaliser in self.library.get_normalizers() {
            text = Cow::Owned(normaliser.normalize(&text).map_err(failed)?.into_owned());
        }
        let mut ids = Vec::new();
        unigram.encode(&text, &mut ids);
        Ok(ids)
    }
}

fn ids(separators: &[(Token, u8)]) -> Vec<u32> {
    separators.iter().map(|(token, _)| token.id()).collect()
}

fn unusable(cause: impl std::fmt::Display) -> Error {
    Error::Unsupported(format!("{TOKENIZER}: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ENGLISH_MODEL, Hub, MULTILINGUAL_MODEL};

    const TEXTS: [&str; 12] = [
        "",
        "  \n ",
        "The café in Zürich charges €4,50 — 日本茶 is extra.",
        "  Two  spaces,\ta tab,\r\nand a no-break\u{a0}space. ",
        "1000000 00000 111111111 aaaaaaa ......",
        "\u{2581}starts with the mark\u{2581}\u{2581}twice",
        "unknown \u{10fffd}\u{10fffc}signs\u{e000} 🧑‍🚀 <0x41>",
        "ｆｕｌｌ－ｗｉｄｔｈ ﬁne e\u{301} ½ \u{200b}",
        "https://example.org/a_b?c=d#e fn main() { x += 1; }",
        "Donaudampfschifffahrtsgesellschaftskapitän",
        "مرحبا بالعالم. Привет, мир. नमस्ते दुनिया",
        "\0\u{7} control",
    ];

    fn both(name: &str) -> (Tokenizer, Tokenizer) {
        let file = std::fs::read(Hub::from_env().locate(name, &mut |_| {}).unwrap().path(TOKENIZER)).unwrap();
        let ours = Tokenizer::new(Vocabulary::prepare(&file).unwrap()).unwrap();
        assert!(ours.unigram.is_some());
        (ours, Tokenizer { library: tokenizers::from_bytes(file).unwrap(), unigram: None })
    }

    #[test]
    fn the_table_gives_the_ids_of_the_library_but_for_separators() {
        for name in [ENGLISH_MODEL, MULTILINGUAL_MODEL] {
            let (ours, theirs) = both(name);
            for text in TEXTS {
                assert_eq!(ours.pair(text, TEXTS[2]).unwrap(), theirs.pair(text, TEXTS[2]).unwrap(), "{text}");
                assert_eq!(ours.single(text).unwrap(), theirs.single(text).unwrap(), "{text}");
            }
            let separators = ours.single("").unwrap();
            assert!(ours.bare("a [SEP] b[CLS]").unwrap().iter().all(|id| !separators.contains(id)));
        }
    }
}
