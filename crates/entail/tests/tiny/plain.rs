//! The transformer as the papers write it, in floats.

use crate::toy::{BUCKETS, HEADS, HIDDEN, LAYERS, PLACES, Toy};

pub type Rows = Vec<Vec<f32>>;

pub struct Layer {
    pub states: Rows,
    /// For each head and query, the share of each key.
    pub shares: Vec<Rows>,
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sum = 0.0;
    let mut at = 0;
    // An iterator would take most of the time of a build that is not optimised.
    while at < a.len() {
        sum += a[at] * b[at];
        at += 1;
    }
    sum
}

fn softmax(scores: &[f32]) -> Vec<f32> {
    let total: f32 = scores.iter().map(|score| score.exp()).sum();
    scores.iter().map(|score| score.exp() / total).collect()
}

fn gelu(value: f32) -> f32 {
    value * (1.0 + libm::erff(value / std::f32::consts::SQRT_2)) / 2.0
}

fn add(a: &[Vec<f32>], b: &[Vec<f32>]) -> Rows {
    a.iter().zip(b).map(|(a, b)| a.iter().zip(b).map(|(a, b)| a + b).collect()).collect()
}

fn map(rows: &Rows, change: fn(f32) -> f32) -> Rows {
    rows.iter().map(|row| row.iter().copied().map(change).collect()).collect()
}

fn bucket(query: usize, key: usize) -> usize {
    let (distance, exact) = (query as f32 - key as f32, (BUCKETS / 2) as f32);
    let far = ((distance.abs() / exact).ln() / ((PLACES - 1) as f32 / exact).ln() * (exact - 1.0)).ceil() + exact;
    let bucket = if distance.abs() <= exact { distance } else { far.copysign(distance) };
    (bucket + BUCKETS as f32).clamp(0.0, (2 * BUCKETS - 1) as f32) as usize
}

impl Toy {
    fn rows(&self, name: &str) -> Rows {
        let (shape, values) = &self.tensors[name];
        values.chunks(shape[shape.len() - 1]).map(<[f32]>::to_vec).collect()
    }

    fn multiplied(&self, name: &str, inputs: &[Vec<f32>]) -> Rows {
        let (weights, bias) = (self.rows(&format!("{name}.weight")), &self.tensors[&format!("{name}.bias")].1);
        inputs.iter().map(|row| weights.iter().zip(bias).map(|(own, bias)| dot(row, own) + bias).collect()).collect()
    }

    fn normalised(&self, name: &str, mut rows: Rows) -> Rows {
        let [scale, bias] = ["weight", "bias"].map(|part| &self.tensors[&format!("{name}.LayerNorm.{part}")].1);
        for row in &mut rows {
            let mean = row.iter().sum::<f32>() / HIDDEN as f32;
            let deviation = (dot(row, row) / HIDDEN as f32 - mean * mean).sqrt();
            *row = (0..HIDDEN).map(|at| (row[at] - mean) / deviation * scale[at] + bias[at]).collect();
        }
        rows
    }

    pub fn layers(&self, ids: &[usize]) -> Vec<Layer> {
        let table = |name: &str| self.rows(&format!("{}.embeddings.{name}_embeddings.weight", self.root));
        let words = table("word");
        let mut states = Vec::from_iter(ids.iter().map(|&id| words[id].clone()));
        if self.root == "roberta" {
            states = add(&add(&states, &table("position")[2..]), &vec![table("token_type").concat(); ids.len()]);
        }
        states = self.normalised(&format!("{}.embeddings", self.root), states);
        let mut layers = Vec::new();
        for depth in 0..LAYERS {
            let name = |part: &str| format!("{}.encoder.layer.{depth}.{part}", self.root);
            let (context, shares) = self.attend(depth, &states);
            let attended = add(&states, &self.multiplied(&name("attention.output.dense"), &context));
            let attended = self.normalised(&name("attention.output"), attended);
            let expanded = map(&self.multiplied(&name("intermediate.dense"), &attended), gelu);
            states =
                self.normalised(&name("output"), add(&attended, &self.multiplied(&name("output.dense"), &expanded)));
            layers.push(Layer { states: states.clone(), shares });
        }
        layers
    }

    fn attend(&self, depth: usize, states: &Rows) -> (Rows, Vec<Rows>) {
        let project = |part: &str, rows: &Rows| self.multiplied(&self.projection(depth, part), rows);
        let [queries, keys, values] = ["query", "key", "value"].map(|part| project(part, states));
        let positions = self.normalised("deberta.encoder", self.rows("deberta.encoder.rel_embeddings.weight"));
        let [position_queries, position_keys] = ["query", "key"].map(|part| project(part, &positions));
        let (mut context, mut shares) = (vec![Vec::new(); states.len()], vec![Vec::new(); HEADS]);
        for (head, shares) in shares.iter_mut().enumerate() {
            let own = head * HIDDEN / HEADS..(head + 1) * HIDDEN / HEADS;
            let product = |a: &[f32], b: &[f32]| dot(&a[own.clone()], &b[own.clone()]) / (own.len() as f32).sqrt();
            let columns = Vec::from_iter(own.clone().map(|at| Vec::from_iter(values.iter().map(|value| value[at]))));
            for (query, context) in context.iter_mut().enumerate() {
                let score = |key: usize| {
                    let (content, bucket) = (product(&queries[query], &keys[key]), bucket(query, key));
                    if self.root == "roberta" {
                        return content;
                    }
                    let from_query = product(&queries[query], &position_keys[bucket]);
                    (content + from_query + product(&keys[key], &position_queries[bucket])) / 3_f32.sqrt()
                };
                let row = softmax(&Vec::from_iter((0..states.len()).map(score)));
                context.extend(columns.iter().map(|column| dot(&row, column)));
                shares.push(row);
            }
        }
        (context, shares)
    }

    pub fn probabilities(&self, ids: &[usize]) -> Vec<f32> {
        let [pooler, classifier] = self.top();
        let pooled = self.multiplied(pooler, &self.layers(ids)[LAYERS - 1].states[..1]);
        let pooled = map(&pooled, if self.root == "deberta" { gelu } else { f32::tanh });
        softmax(&self.multiplied(classifier, &pooled)[0])
    }
}
