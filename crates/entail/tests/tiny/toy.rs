//! Writes a model with random weights.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use nexus_entail::{Cpu, Error, Hub, Model, Settings};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use tempfile::TempDir;

pub const HIDDEN: usize = 72;
pub const HEADS: usize = 3;
pub const LAYERS: usize = 2;
pub const BUCKETS: usize = 20;
pub const PLACES: usize = 200;
const WIDE: usize = 800;
const WORDS: usize = 50;
pub const START: usize = WORDS;
pub const END: usize = WORDS + 1;

pub struct Toy {
    pub folder: TempDir,
    /// `deberta` or `roberta`.
    pub root: &'static str,
    pub tensors: HashMap<String, (Vec<usize>, Vec<f32>)>,
    seed: u64,
}

impl Toy {
    pub fn new(root: &'static str) -> Self {
        let mut toy = Self { folder: TempDir::new().unwrap(), root, tensors: HashMap::new(), seed: 1 };
        toy.random(&format!("{root}.embeddings.word_embeddings.weight"), &[END + 1, HIDDEN], 0.0, 1.0);
        toy.random("roberta.embeddings.position_embeddings.weight", &[PLACES, HIDDEN], 0.0, 1.0);
        toy.random("roberta.embeddings.token_type_embeddings.weight", &[1, HIDDEN], 0.0, 1.0);
        toy.random("deberta.encoder.rel_embeddings.weight", &[2 * BUCKETS, HIDDEN], 0.0, 1.0);
        toy.norm("deberta.encoder");
        toy.norm(&format!("{root}.embeddings"));
        for depth in 0..LAYERS {
            let layer = format!("{root}.encoder.layer.{depth}");
            for part in ["query", "key", "value"] {
                toy.dense(&toy.projection(depth, part), HIDDEN, HIDDEN);
            }
            toy.dense(&format!("{layer}.attention.output.dense"), HIDDEN, HIDDEN);
            toy.norm(&format!("{layer}.attention.output"));
            toy.dense(&format!("{layer}.intermediate.dense"), HIDDEN, WIDE);
            toy.dense(&format!("{layer}.output.dense"), WIDE, HIDDEN);
            toy.norm(&format!("{layer}.output"));
        }
        let [pooler, classifier] = toy.top();
        toy.dense(pooler, HIDDEN, HIDDEN);
        toy.dense(classifier, HIDDEN, 3);
        toy.save();
        toy
    }

    pub fn projection(&self, depth: usize, part: &str) -> String {
        let suffix = if self.root == "deberta" { "_proj" } else { "" };
        format!("{}.encoder.layer.{depth}.attention.self.{part}{suffix}", self.root)
    }

    pub fn top(&self) -> [&'static str; 2] {
        if self.root == "deberta" {
            ["pooler.dense", "classifier"]
        } else {
            ["classifier.dense", "classifier.out_proj"]
        }
    }

    pub fn load(&self, cpu: Cpu, cache: Option<&Path>) -> Result<Model, Error> {
        let files = Hub::from_env().locate(self.folder.path().to_str().unwrap(), &mut |_| {})?;
        Model::load_with(&files, &Settings { cache: cache.map(Path::to_owned), cpu })
    }

    fn random(&mut self, name: &str, shape: &[usize], centre: f32, spread: f32) {
        let value = |_| {
            self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            centre + spread * ((self.seed >> 40) as f32 / (1 << 23) as f32 - 1.0)
        };
        let values = (0..shape.iter().product::<usize>()).map(value).collect();
        self.tensors.insert(name.to_owned(), (shape.to_vec(), values));
    }

    fn dense(&mut self, name: &str, inputs: usize, outputs: usize) {
        self.random(&format!("{name}.weight"), &[outputs, inputs], 0.0, 2.2 / (inputs as f32).sqrt());
        self.random(&format!("{name}.bias"), &[outputs], 0.0, 0.2);
    }

    fn norm(&mut self, name: &str) {
        self.random(&format!("{name}.LayerNorm.weight"), &[HIDDEN], 1.0, 0.3);
        self.random(&format!("{name}.LayerNorm.bias"), &[HIDDEN], 0.0, 0.2);
    }

    pub fn save(&self) {
        let write = |name: &str, bytes: Vec<u8>| fs::write(self.folder.path().join(name), bytes).unwrap();
        let views = self.tensors.iter().map(|(name, (shape, values))| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytemuck::cast_slice(values)).unwrap())
        });
        write("model.safetensors", safetensors::serialize(views, None).unwrap());
        let config = json!({
            "model_type": if self.root == "deberta" { "deberta-v2" } else { "roberta" },
            "hidden_size": HIDDEN, "intermediate_size": WIDE, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS,
            "max_position_embeddings": PLACES, "position_buckets": BUCKETS, "vocab_size": END + 1, "pad_token_id": 1,
            "hidden_act": "gelu", "layer_norm_eps": 1e-7, "relative_attention": true, "share_att_key": true,
            "position_biased_input": false, "norm_rel_ebd": "layer_norm", "pos_att_type": ["p2c", "c2p"],
            "id2label": { "0": "entailment", "1": "neutral", "2": "contradiction" },
        });
        write("config.json", config.to_string().into());
        let mut vocabulary = HashMap::from([("<s>".to_owned(), START), ("</s>".to_owned(), END)]);
        vocabulary.extend((0..WORDS).map(|id| (format!("w{id}"), id)));
        let tokenizer = json!({
            "version": "1.0",
            "pre_tokenizer": { "type": "WhitespaceSplit" },
            "post_processor": { "type": "BertProcessing", "cls": ["<s>", START], "sep": ["</s>", END] },
            "model": {
                "type": "WordPiece", "vocab": vocabulary, "unk_token": "w0",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            },
        });
        write("tokenizer.json", tokenizer.to_string().into());
    }
}

/// The ids of a text of `count` words, and the text.
pub fn text(count: usize) -> (Vec<usize>, String) {
    let ids = Vec::from_iter((0..count).map(|at| (at * at + at / 7 + count) % WORDS));
    let text = Vec::from_iter(ids.iter().map(|id| format!("w{id}"))).join(" ");
    (ids, text)
}
