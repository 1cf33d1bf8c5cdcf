//! What one layer makes of each word of a text that was read after a premise.

use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;

use crate::Error;
use crate::attention::Focus;
use crate::ops::add;

/// One word after one layer. Each figure is the mean over the word's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct WordView {
    /// The layer's output.
    pub state: Vec<f32>,
    /// For each head, the share of its attention that goes to the premise.
    pub attention: Vec<f32>,
    /// For each head, the most attention that goes to one token of the premise.
    pub peak_attention: Vec<f32>,
    /// The cosine with the most similar token of the premise.
    pub likeness: f32,
}

/// `states` has a row for each of `length` tokens, and `focus` starts at the end of the premise.
pub(crate) fn views(
    states: &[f32],
    length: usize,
    focus: &[Vec<Focus>],
    premise: &Range<usize>,
    words: &[Range<usize>],
) -> Result<Vec<WordView>, Error> {
    let hidden = states.len() / length;
    let likeness = likeness(states, hidden, premise)?;
    let mut views = Vec::with_capacity(words.len());
    for tokens in words {
        let share = (tokens.len() as f32).recip();
        let after_premise = tokens.start - premise.end..tokens.end - premise.end;
        let mean_by_head = |pick: fn(&Focus) -> f32| -> Vec<f32> {
            focus.iter().map(|head| head[after_premise.clone()].iter().map(pick).sum::<f32>() * share).collect()
        };
        let mut sum = vec![0.0; hidden];
        for token in tokens.clone() {
            add(&mut sum, &states[token * hidden..][..hidden]);
        }
        views.push(WordView {
            state: sum.into_iter().map(|sum| sum * share).collect(),
            attention: mean_by_head(|focus| focus.total),
            peak_attention: mean_by_head(|focus| focus.peak.max(0.0)),
            likeness: likeness[after_premise.clone()].iter().sum::<f32>() * share,
        });
    }
    Ok(views)
}

/// For each token after the premise, its highest cosine with a token of the premise.
fn likeness(states: &[f32], hidden: usize, premise: &Range<usize>) -> Result<Vec<f32>, Error> {
    let later = states.len() / hidden - premise.end;
    if premise.is_empty() {
        return Ok(vec![0.0; later]);
    }
    let mut directions = states.to_vec();
    for row in directions.chunks_exact_mut(hidden) {
        let inverse_length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON).recip();
        row.iter_mut().for_each(|value| *value *= inverse_length);
    }
    let (before, after) = directions[premise.start * hidden..].split_at(premise.len() * hidden);
    let mut cosines = vec![0.0; later * premise.len()];
    GemmExecutor::<f32, f32, f32>::new().gemm(
        &mut cosines,
        GemmInputA::Unpacked(Matrix::from_data([later, hidden], after)),
        GemmInputB::Unpacked(Matrix::from_data([premise.len(), hidden], before).transposed()),
        GemmOptions::default(),
    )?;
    Ok(cosines.chunks_exact(premise.len()).map(|row| row.iter().copied().fold(-1.0, f32::max)).collect())
}
