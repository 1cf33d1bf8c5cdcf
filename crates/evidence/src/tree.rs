//! The RFC 6962 Merkle tree.

use std::cell::RefCell;

use tlog_tiles::{Hash, HashReader};

use crate::{Checkpoint, Digest, Invalid, Result};

/// The hash of a leaf with these bytes.
pub fn leaf_hash(leaf: &[u8]) -> Digest {
    Digest(tlog_tiles::record_hash(leaf).0)
}

fn parent(left: Digest, right: Digest) -> Digest {
    Digest(tlog_tiles::node_hash(Hash(left.0), Hash(right.0)).0)
}

/// A complete subtree.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The index of its last leaf.
    pub last_leaf: u64,
    /// It has 2 to this power leaves.
    pub level: u8,
}

/// The right edge of a tree, which is all that is needed to add to it.
#[derive(Clone, Debug, Default)]
pub struct Frontier {
    size: u64,
    /// The roots of the largest complete subtrees, from the left.
    peaks: Vec<Digest>,
}

impl Frontier {
    /// The edge of a stored tree of `size` leaves.
    pub fn load<E>(
        size: u64,
        read: impl FnMut(Node) -> std::result::Result<Digest, E>,
    ) -> std::result::Result<Self, E> {
        let levels = (0..64).rev().filter(|level| size >> level & 1 == 1);
        let peaks = levels.map(|level| Node { last_leaf: (size >> level << level) - 1, level }).map(read);
        Ok(Self { size, peaks: peaks.collect::<std::result::Result<_, _>>()? })
    }

    /// The edge of a tree of `size` leaves, from its [`peaks`](Self::peaks).
    pub fn from_peaks(size: u64, peaks: Vec<Digest>) -> Result<Self> {
        require!(peaks.len() == size.count_ones() as usize, "a tree of {size} entries has not {} peaks", peaks.len());
        Ok(Self { size, peaks })
    }

    /// The roots of the largest complete subtrees, from the left.
    pub fn peaks(&self) -> &[Digest] {
        &self.peaks
    }

    /// The number of leaves.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Adds a leaf. Returns the hashes of the subtrees that it completes, by level, starting with its own.
    pub fn push(&mut self, leaf: Digest) -> Vec<Digest> {
        let (mut completed, mut top) = (vec![leaf], leaf);
        for left in self.peaks.drain(self.peaks.len() - self.size.trailing_ones() as usize..).rev() {
            top = parent(left, top);
            completed.push(top);
        }
        self.peaks.push(top);
        self.size += 1;
        completed
    }

    /// The root hash.
    pub fn root(&self) -> Digest {
        self.peaks.iter().copied().rev().reduce(|right, left| parent(left, right)).unwrap_or_else(|| Digest::of(""))
    }
}

/// What a proof shows about a tree.
#[derive(Clone, Copy)]
pub enum Claim {
    /// It has the leaf at this index.
    Includes(u64),
    /// It starts with the tree of this size.
    Extends(u64),
}

/// Proves `claim` of a stored tree of `size` leaves.
pub fn prove<E: From<Invalid>>(
    claim: Claim,
    size: u64,
    read: impl Fn(Node) -> std::result::Result<Digest, E>,
) -> std::result::Result<Vec<Digest>, E> {
    struct Reader<F, E>(F, RefCell<Option<E>>);
    impl<F: Fn(Node) -> std::result::Result<Digest, E>, E> HashReader for Reader<F, E> {
        fn read_hashes(&self, indexes: &[u64]) -> std::result::Result<Vec<Hash>, tlog_tiles::Error> {
            let nodes = indexes.iter().map(|&index| tlog_tiles::split_stored_hash_index(index));
            let hashes = nodes.map(|(level, nth)| self.0(Node { last_leaf: ((nth + 1) << level) - 1, level }));
            hashes.map(|hash| Ok(Hash(hash?.0))).collect::<std::result::Result<_, E>>().map_err(|cause| {
                self.1.replace(Some(cause));
                tlog_tiles::Error::IndexesNotInTree
            })
        }
    }
    let reader = Reader(read, RefCell::new(None));
    let proof = match claim {
        Claim::Includes(index) => tlog_tiles::prove_record(size, index, &reader),
        Claim::Extends(earlier) => tlog_tiles::prove_tree(size, earlier, &reader),
    };
    match proof {
        Ok(proof) => Ok(proof.into_iter().map(|hash| Digest(hash.0)).collect()),
        Err(cause) => Err(reader.1.take().unwrap_or_else(|| Invalid(format!("no such proof: {cause}")).into())),
    }
}

/// Checks a proof of `claim`. `hash` is that of the leaf, or the root of the earlier tree.
pub fn check(claim: Claim, hash: Digest, proof: &[Digest], tree: &Checkpoint) -> Result<()> {
    let (proof, root, hash) = (proof.iter().map(|hash| Hash(hash.0)).collect(), Hash(tree.root.0), Hash(hash.0));
    match claim {
        Claim::Includes(index) => {
            let holds = tlog_tiles::check_record(&proof, tree.size, root, index, hash).is_ok();
            require!(holds, "entry {index} is not in the signed tree");
        }
        Claim::Extends(size) => {
            let holds = tlog_tiles::check_tree(&proof, tree.size, root, size, hash).is_ok();
            require!(holds, "the log does not start with the one of {size} entries");
        }
    }
    Ok(())
}
