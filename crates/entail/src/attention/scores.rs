//! The scores of some panels of queries against a block of keys.
//!
//! DeBERTa adds two terms to a query's product with a key: the query's with the key of their distance, and the key's
//! with the query of their distance. A panel's lanes are at 16 distances in a row from one key, so both terms are read
//! in runs, and nothing is gathered.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::{KEYS, Projected};
use crate::cpu::{Cpu, vectorised};
use crate::lanes::{Floats, LANES, Words, zeros};
use crate::positions::{Buckets, Positions};

pub(super) struct Scorer<'a> {
    cpu: Cpu,
    projected: &'a Projected,
    relative: Option<(&'a Positions, &'a Buckets)>,
    tokens: usize,
    panels: Range<usize>,
    keys: Range<usize>,
    /// For each key, its products with each panel of queries.
    content: Vec<Words>,
    /// For each key, its products with the queries of the distances that its panel has to these queries.
    key_terms: Vec<Words>,
    /// For each bucket from `first_bucket` on, its key's products with each panel of queries.
    query_terms: Vec<Words>,
    first_bucket: usize,
}

impl<'a> Scorer<'a> {
    pub fn new(
        cpu: Cpu,
        projected: &'a Projected,
        relative: Option<(&'a Positions, &'a Buckets)>,
        tokens: usize,
        most_panels: usize,
    ) -> Self {
        let most_keys = KEYS.min(tokens.next_multiple_of(LANES));
        Self {
            cpu,
            projected,
            relative,
            tokens,
            panels: 0..0,
            keys: 0..0,
            content: zeros(most_keys * most_panels),
            key_terms: zeros(most_keys * (most_panels + 1)),
            query_terms: Vec::new(),
            first_bucket: 0,
        }
    }

    pub fn start_queries(&mut self, panels: Range<usize>) {
        self.panels = panels.clone();
        let Some((positions, buckets)) = self.relative else { return };
        let nearest = distance(panels.start * LANES, self.tokens - 1);
        let reached = buckets.from(nearest, self.tokens - 1 + panels.len() * LANES);
        let bucket_panels = usize::from(reached[0]) / LANES..usize::from(reached[reached.len() - 1]) / LANES + 1;
        self.first_bucket = bucket_panels.start * LANES;
        let size = bucket_panels.len() * LANES * panels.len();
        self.query_terms.resize(size.max(self.query_terms.len()), Words::default());
        for (own, sums) in bucket_panels.zip(self.query_terms.chunks_exact_mut(LANES * panels.len())) {
            positions.keys.multiply(self.cpu, own, &self.projected.queries, panels.clone(), sums);
        }
    }

    pub fn start_keys(&mut self, block: Range<usize>) {
        let (Projected { queries, keys, .. }, count) = (self.projected, self.panels.len());
        for (at, first) in block.clone().step_by(LANES).enumerate() {
            let (own, sums) = (first / LANES, &mut self.content[at * LANES * count..]);
            keys.multiply(self.cpu, own, queries, self.panels.clone(), sums);
            if let Some((positions, buckets)) = self.relative {
                let distances = self.distance_panels(buckets, first);
                let sums = &mut self.key_terms[at * LANES * (count + 1)..];
                keys.multiply(self.cpu, own, &positions.queries, distances, sums);
            }
        }
        self.keys = block;
    }

    /// Writes each key's scores for one panel of the queries, and returns the highest.
    pub fn write(&self, panel: usize, scores: &mut [Floats; KEYS]) -> Floats {
        let scores = &mut scores[..self.keys.len()];
        match self.relative {
            Some((positions, buckets)) => {
                vectorised!(self.cpu, with_positions(self, positions, buckets, panel, scores))
            }
            None => vectorised!(self.cpu, by_content(self, panel, scores)),
        }
    }

    /// The panels of distances that the panel of keys from `first_key` has to the queries.
    fn distance_panels(&self, buckets: &Buckets, first_key: usize) -> Range<usize> {
        buckets.panels_from(distance(self.panels.start * LANES, first_key + LANES), self.panels.len() + 1)
    }
}

fn distance(query: usize, key: usize) -> isize {
    query.cast_signed() - key.cast_signed()
}

#[inline(always)]
fn by_content<S: Simd>(simd: S, scorer: &Scorer, panel: usize, scores: &mut [Floats]) -> Floats {
    let (count, own) = (scorer.panels.len(), panel - scorer.panels.start);
    let query_scale = scorer.projected.queries.scales()[panel].load(simd);
    let key_scales: &[f32] = &bytemuck::cast_slice(scorer.projected.keys.scales())[scorer.keys.clone()];
    let mut highest = f32x16::splat(simd, f32::MIN);
    for (key, (place, &key_scale)) in scores.iter_mut().zip(key_scales).enumerate() {
        let score = scorer.content[key * count + own].as_floats(simd) * query_scale * key_scale;
        highest = highest.max(score);
        place.store(score);
    }
    Floats(highest.to_array())
}

#[inline(always)]
fn with_positions<S: Simd>(
    simd: S,
    scorer: &Scorer,
    positions: &Positions,
    buckets: &Buckets,
    panel: usize,
    scores: &mut [Floats],
) -> Floats {
    let (count, own) = (scorer.panels.len(), panel - scorer.panels.start);
    write_query_terms(simd, scorer, positions, buckets, panel, scores);

    let query_scale = scorer.projected.queries.scales()[panel].load(simd);
    let mut highest = f32x16::splat(simd, f32::MIN);
    for (at, scores) in scores.chunks_mut(LANES).enumerate() {
        let first_key = scorer.keys.start + at * LANES;
        let key_scales = &scorer.projected.keys.scales()[first_key / LANES].0;
        let distances = scorer.distance_panels(buckets, first_key).start + own;
        let distance_scales: &[f32] = bytemuck::cast_slice(&positions.queries.scales()[distances..][..2]);
        let content = &scorer.content[at * LANES * count + own..];
        let key_terms = &scorer.key_terms[at * LANES * (count + 1) + own..];
        for (lane, (place, &key_scale)) in scores.iter_mut().zip(key_scales).enumerate() {
            // The first query is a whole panel further from the first key than where these distances start.
            let run = LANES - lane..2 * LANES - lane;
            let terms: &[i32] = bytemuck::cast_slice(&key_terms[lane * (count + 1)..][..2]);
            let key_term = simd.cvt_f32_i32x16(i32x16::from_slice(simd, &terms[run.clone()]))
                * f32x16::from_slice(simd, &distance_scales[run]);
            let score = (content[lane * count].as_floats(simd) * key_scale + place.load(simd)) * query_scale
                + key_term * key_scale;
            highest = highest.max(score);
            place.store(score);
        }
    }
    Floats(highest.to_array())
}

/// For each key, the products of the queries with the keys of their distances, still without the queries' scale.
///
/// A key takes its lane `n` from the `n`th of 16 distances in a row. That diagonal is built by doubling: lanes from two
/// neighbours are merged, then from two such pairs, and then from four such fours.
#[inline(always)]
fn write_query_terms<S: Simd>(
    simd: S,
    scorer: &Scorer,
    positions: &Positions,
    buckets: &Buckets,
    panel: usize,
    terms: &mut [Floats],
) {
    let (count, own) = (scorer.panels.len(), panel - scorer.panels.start);
    let bucket_scales: &[f32] = bytemuck::cast_slice(positions.keys.scales());
    let reached = buckets.from(distance(panel * LANES, scorer.keys.end - 1), terms.len() + LANES - 1);
    let by_one = mask32x16::from_bitmask(simd, 0xaaaa);
    let by_two = mask32x16::from_bitmask(simd, 0xcccc);
    let by_four = mask32x16::from_bitmask(simd, 0xf0f0);
    let by_eight = mask32x16::from_bitmask(simd, 0xff00);

    // Each ends at its own distance, and so starts three before it.
    let mut fours = [Floats::default(); KEYS + LANES - 1];
    let zero = f32x16::splat(simd, 0.0);
    let (products, first_bucket) = (&scorer.query_terms[own..], scorer.first_bucket);
    let (mut previous, mut pairs) = (zero, [zero; 2]);
    for (four, &bucket) in fours.iter_mut().zip(reached) {
        let bucket = usize::from(bucket);
        let term = products[(bucket - first_bucket) * count].as_floats(simd) * bucket_scales[bucket];
        let pair = by_one.select(term, previous);
        four.store(by_two.select(pair, pairs[0]));
        (previous, pairs) = (term, [pairs[1], pair]);
    }
    // The last key is at the least distance.
    for (term, fours) in terms.iter_mut().rev().zip(fours.windows(LANES)) {
        let low = by_four.select(fours[7].load(simd), fours[3].load(simd));
        let high = by_four.select(fours[15].load(simd), fours[11].load(simd));
        term.store(by_eight.select(high, low));
    }
}
