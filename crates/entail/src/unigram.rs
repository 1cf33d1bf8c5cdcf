//! SentencePiece's unigram model, over a sorted table that needs no building when it is loaded.
//!
//! The library builds a trie at each start, which takes longer than judging a case.

use bytemuck::{Pod, Zeroable};

use crate::stored::{Section, stored};

/// What stands for a space, and starts each word.
pub(crate) const SPACE: &str = "\u{2581}";
/// How much worse than the rarest piece an unknown character scores.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Piece {
    /// The logarithm of its probability.
    score: f64,
    id: u32,
    start: u32,
}

pub(crate) struct Unigram {
    /// In the order of their texts. The last stands for unknown characters, and starts where the texts end.
    pieces: Section<Piece>,
    texts: Section<u8>,
}

stored!(Unigram { pieces, texts });

/// The best way to spell a word up to some place.
#[derive(Clone, Copy)]
struct Path {
    score: f64,
    last_start: usize,
    last_id: u32,
}

impl Unigram {
    /// `vocabulary` is in the order of the ids. No text is ever spelt with a piece that `is_special`.
    pub fn new(vocabulary: &[(String, f64)], unknown: u32, is_special: impl Fn(&str) -> bool) -> Self {
        let mut sorted = Vec::from_iter(vocabulary.iter().zip(0..).filter(|((text, _), _)| !is_special(text)));
        sorted.sort_unstable_by_key(|&((text, _), id)| (text, std::cmp::Reverse(id)));
        sorted.dedup_by_key(|((text, _), _)| text);
        let (mut pieces, mut texts) = (Vec::with_capacity(sorted.len() + 1), Vec::new());
        for ((text, score), id) in sorted {
            pieces.push(Piece { score: *score, id, start: texts.len() as u32 });
            texts.extend(text.as_bytes());
        }
        let rarest = vocabulary.iter().map(|(_, score)| *score).fold(f64::INFINITY, f64::min);
        pieces.push(Piece { score: rarest - UNKNOWN_PENALTY, id: unknown, start: texts.len() as u32 });
        Self { pieces: pieces.into(), texts: texts.into() }
    }

    /// Appends the ids of a normalised text.
    pub fn encode(&self, text: &str, ids: &mut Vec<u32>) {
        if text.is_empty() {
            return;
        }
        let spaced = text.replace(' ', SPACE);
        for word in spaced.strip_prefix(SPACE).unwrap_or(&spaced).split(SPACE) {
            self.encode_word(&[SPACE, word].concat(), ids);
        }
    }

    /// The likeliest spelling, by Viterbi's algorithm.
    fn encode_word(&self, word: &str, ids: &mut Vec<u32>) {
        let unknown = self.pieces[self.pieces.len() - 1];
        let mut paths = vec![Path { score: f64::NEG_INFINITY, last_start: 0, last_id: unknown.id }; word.len() + 1];
        paths[0].score = 0.0;
        for (start, character) in word.char_indices() {
            let mut extend = |length: usize, piece: Piece| {
                let score = paths[start].score + piece.score;
                if score > paths[start + length].score {
                    paths[start + length] = Path { score, last_start: start, last_id: piece.id };
                }
            };
            let mut is_known = false;
            self.each_prefix(&word.as_bytes()[start..], |length, piece| {
                is_known |= length == character.len_utf8();
                extend(length, piece);
            });
            if !is_known {
                extend(character.len_utf8(), unknown);
            }
        }
        let (mut backwards, mut end) = (Vec::new(), word.len());
        while end > 0 {
            backwards.push(paths[end].last_id);
            end = paths[end].last_start;
        }
        backwards.dedup_by(|a, b| a == b && *a == unknown.id);
        ids.extend(backwards.iter().rev());
    }

    /// Visits the pieces that `text` starts with, each with its length.
    fn each_prefix(&self, text: &[u8], mut visit: impl FnMut(usize, Piece)) {
        let (pieces, texts) = (&*self.pieces, &*self.texts);
        let text_of = |at: usize| &texts[pieces[at].start as usize..pieces[at + 1].start as usize];
        let (mut low, mut high) = (0, pieces.len() - 1);
        for (place, byte) in text.iter().enumerate() {
            low = first_where(low, high, |at| text_of(at).get(place) >= Some(byte));
            high = first_where(low, high, |at| text_of(at).get(place) > Some(byte));
            if low == high {
                return;
            }
            if text_of(low).len() == place + 1 {
                visit(place + 1, pieces[low]);
            }
        }
    }
}

/// A binary search for where `holds` starts to be true. `high` if it never does.
fn first_where(mut low: usize, mut high: usize, holds: impl Fn(usize) -> bool) -> usize {
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
