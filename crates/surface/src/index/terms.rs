//! The terms of an index. A stored index has thousands, of which a check needs a few, so each is decoded when it is asked for.

use std::cell::OnceCell;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Term;

#[derive(Clone, Debug)]
pub(super) enum Terms {
    Built(Vec<Term>),
    Stored {
        bytes: Vec<u8>,
        /// Where each term starts in `bytes`.
        starts: Vec<usize>,
        decoded: Vec<OnceCell<Box<Term>>>,
    },
}

impl Default for Terms {
    fn default() -> Self {
        Self::Built(vec![Term::Unknown])
    }
}

impl Terms {
    pub fn get(&self, at: usize) -> Option<&Term> {
        match self {
            Self::Built(terms) => terms.get(at),
            Self::Stored { bytes, starts, decoded } => {
                let encoded = bytes.get(*starts.get(at)?..)?;
                Some(decoded[at].get_or_init(|| Box::new(postcard::from_bytes(encoded).unwrap_or(Term::Unknown))))
            }
        }
    }

    /// The terms of an index that is being built.
    pub fn built(&mut self) -> &mut Vec<Term> {
        match self {
            Self::Built(terms) => terms,
            Self::Stored { .. } => unreachable!("a stored index is never added to"),
        }
    }
}

impl Serialize for Terms {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut bytes, mut starts) = (Vec::new(), Vec::new());
        for term in (0..).map_while(|at| self.get(at)) {
            starts.push(bytes.len());
            bytes = postcard::to_extend(term, bytes).map_err(serde::ser::Error::custom)?;
        }
        (bytes, starts).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Terms {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (bytes, starts) = <(&[u8], Vec<usize>)>::deserialize(deserializer)?;
        Ok(Self::Stored { bytes: bytes.to_vec(), decoded: vec![OnceCell::new(); starts.len()], starts })
    }
}
