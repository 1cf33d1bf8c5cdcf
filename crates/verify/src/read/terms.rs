//! Terms: what finds the statements to compare. They never prove two things equal.

use std::hash::BuildHasher;

use nexus_claims::Claim;
use rustc_hash::FxBuildHasher;

/// A content word or a normalised value.
pub(crate) type Term = u64;

pub(crate) fn word_term(key: &str) -> Term {
    FxBuildHasher.hash_one(key)
}

pub(crate) fn claim_term(claim: &Claim) -> Term {
    FxBuildHasher.hash_one(claim.key())
}

/// A set of terms.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Terms(Vec<Term>);

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let mut terms = Vec::from_iter(terms);
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}

impl Terms {
    pub fn iter(&self) -> impl Iterator<Item = Term> + Clone {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, term: Term) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    pub fn shared(&self, other: &Self) -> usize {
        let (few, many) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        few.iter().filter(|&term| many.has(term)).count()
    }

    /// Dice's coefficient: 1 for the same terms, 0 for none in common.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.shared(other) as f32 / (self.len() + other.len()).max(1) as f32
    }

    /// Whether one holds all of the other, which is not empty.
    pub fn nests(&self, other: &Self) -> bool {
        let shared = self.shared(other);
        shared > 0 && shared == self.len().min(other.len())
    }

    /// Whether this holds all of `other`.
    pub fn covers(&self, other: &Self) -> bool {
        self.shared(other) == other.len()
    }

    /// The share of these terms that `other` has.
    pub fn share_in(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.len().max(1) as f32
    }

    pub fn with(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }

    pub fn without(&self, other: &Self) -> Self {
        self.iter().filter(|&term| !other.has(term)).collect()
    }

    pub fn common(&self, other: &Self) -> Self {
        self.iter().filter(|&term| other.has(term)).collect()
    }
}
