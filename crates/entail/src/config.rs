//! A model's `config.json`, checked against what the encoder implements.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Error;
use crate::attention::HEAD;
use crate::kernel::RUN;

/// Entailment models are trained on pairs up to this long, whatever their position tables allow.
const MAX_WINDOW: usize = 512;
/// Relative positions reach any distance, so a DeBERTa can read, though not classify, a text this long.
pub(crate) const MAX_READ_TOKENS: usize = 2048;
const MAX_LAYERS: usize = 64;
const MAX_HIDDEN: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum Family {
    #[serde(rename = "deberta-v2")]
    Deberta,
    #[serde(rename = "roberta", alias = "xlm-roberta")]
    Roberta,
}

/// The positions of a classifier's outputs.
#[derive(Clone, Copy)]
pub(crate) struct Labels {
    pub entailment: usize,
    /// A two-way classifier has none.
    pub contradiction: Option<usize>,
}

#[derive(Deserialize)]
pub(crate) struct Config {
    #[serde(rename = "model_type")]
    pub family: Family,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    pub vocab_size: usize,
    #[serde(default)]
    pub pad_token_id: usize,
    #[serde(default)]
    pub position_buckets: i32,
    id2label: BTreeMap<usize, String>,
    #[serde(skip)]
    other: serde_json::Map<String, serde_json::Value>,
}

impl Config {
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        let unreadable = |cause| Error::Unsupported(format!("config.json: {cause}"));
        let other = serde_json::from_slice(json).map_err(unreadable)?;
        let config = Self { other, ..serde_json::from_slice(json).map_err(unreadable)? };
        config.check()?;
        Ok(config)
    }

    /// What the names of the encoder's tensors start with.
    pub fn root(&self) -> &'static str {
        match self.family {
            Family::Deberta => "deberta",
            Family::Roberta => "roberta",
        }
    }

    /// The hidden size, padded for the kernels.
    pub fn width(&self) -> usize {
        self.hidden_size.next_multiple_of(RUN)
    }

    pub fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }

    /// What turns the product of a query and a key into a power of two for the softmax.
    pub fn sharpness(&self) -> f32 {
        let terms = if self.family == Family::Deberta { 3 } else { 1 };
        std::f32::consts::LOG2_E / ((terms * self.head_size()) as f32).sqrt()
    }

    /// The most tokens in a pair.
    pub fn window(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position()).min(MAX_WINDOW)
    }

    /// RoBERTa numbers its positions from just past the padding id.
    pub fn first_position(&self) -> usize {
        match self.family {
            Family::Deberta => 0,
            Family::Roberta => self.pad_token_id.saturating_add(1),
        }
    }

    /// How many outputs the classifier has.
    pub fn label_count(&self) -> usize {
        self.id2label.len()
    }

    /// Which outputs mean what. The order differs between models.
    pub fn labels(&self) -> Result<Labels, Error> {
        let find = |names: &[&str]| {
            let is_named = |name: &String| names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted));
            self.id2label.iter().find(|(at, name)| is_named(name) && **at < self.label_count()).map(|(at, _)| *at)
        };
        let entailment = find(&["entailment", "entailed", "supported", "consistent", "faithful"]);
        match (self.label_count(), entailment, find(&["contradiction"])) {
            (2, Some(entailment), _) => Ok(Labels { entailment, contradiction: None }),
            (3, Some(entailment), contradiction @ Some(_)) => Ok(Labels { entailment, contradiction }),
            _ => Err(Error::Unsupported(format!(
                "its labels are {:?}, not entailment with one other, or with neutral and contradiction",
                self.id2label.values().collect::<Vec<_>>()
            ))),
        }
    }

    /// An option that the encoder ignored would give plausible but wrong scores, so each is refused.
    fn check(&self) -> Result<(), Error> {
        let is = |name: &str, value: serde_json::Value| self.other.get(name) == Some(&value);
        let absent_or = |name: &str, value| !self.other.contains_key(name) || is(name, value);
        let both_position_terms = self.other.get("pos_att_type").is_some_and(|terms| {
            let terms = terms.to_string();
            terms.contains("c2p") && terms.contains("p2c")
        });
        let heads = self.num_attention_heads;
        let mut needs = vec![
            ("hidden_act", is("hidden_act", "gelu".into())),
            ("hidden_size", (1..=MAX_HIDDEN).contains(&self.hidden_size)),
            ("num_attention_heads", self.hidden_size.is_multiple_of(heads) && self.hidden_size.div_ceil(HEAD) <= heads),
            ("intermediate_size", self.intermediate_size > 0),
            ("num_hidden_layers", (1..=MAX_LAYERS).contains(&self.num_hidden_layers)),
            ("max_position_embeddings", self.window() >= 128),
            ("position_embedding_type", absent_or("position_embedding_type", "absolute".into())),
        ];
        if self.family == Family::Deberta {
            needs.extend([
                ("relative_attention", is("relative_attention", true.into())),
                ("share_att_key", is("share_att_key", true.into())),
                ("position_biased_input", is("position_biased_input", false.into())),
                ("norm_rel_ebd", is("norm_rel_ebd", "layer_norm".into())),
                ("pos_att_type", both_position_terms),
                ("position_buckets", (2..=MAX_WINDOW as i32).contains(&self.position_buckets)),
                ("position_buckets", self.position_buckets as usize / 2 + 1 < self.max_position_embeddings),
                ("max_relative_positions", absent_or("max_relative_positions", (-1).into())),
                ("type_vocab_size", absent_or("type_vocab_size", 0.into())),
                ("conv_kernel_size", absent_or("conv_kernel_size", 0.into())),
                ("pooler_hidden_act", absent_or("pooler_hidden_act", "gelu".into())),
            ]);
        }
        match needs.iter().find(|(_, met)| !met) {
            Some((name, _)) => Err(Error::Unsupported(format!("config.json: its `{name}` is not supported"))),
            None => Ok(()),
        }
    }
}
