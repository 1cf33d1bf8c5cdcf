//! A log's keys over time.

use std::collections::BTreeMap;

use crate::body::{Kind, Revocation, Rotation};
use crate::{Entry, Kid, PublicKey, Result, Trust, invalid};

/// The trace of all rotations and revocations.
pub const KEYS_TRACE: &str = "urn:nexus:keys";

#[derive(Clone, Debug)]
struct Key {
    kid: Kid,
    public: PublicKey,
    /// The index of the entry that brought it in.
    since: u64,
}

/// The keys of one DID, each endorsed by the one before it, and every revocation in its log.
#[derive(Clone, Debug)]
pub struct KeyHistory {
    earlier: Vec<Key>,
    current: Key,
    /// The index of the entry that revoked each key.
    revoked: BTreeMap<Kid, u64>,
}

impl KeyHistory {
    /// Follows `events` from the key that is spelled out in `did`.
    pub fn replay<'a>(did: &str, events: impl IntoIterator<Item = &'a Entry>) -> Result<Self> {
        let current = Key { kid: Kid::numbered(did, 1), public: PublicKey::of_did(did)?, since: 0 };
        let mut history = Self { earlier: Vec::new(), current, revoked: BTreeMap::new() };
        events.into_iter().try_for_each(|event| history.apply(event))?;
        Ok(history)
    }

    /// Checks and adds a rotation or revocation.
    pub fn apply(&mut self, event: &Entry) -> Result<()> {
        let (envelope, current) = (&event.envelope, self.current.clone());
        let next = match envelope.header.kind {
            Kind::Revocation => None,
            _ => Some(envelope.body().map(|Rotation { kid, public_key }| Key {
                kid,
                public: public_key,
                since: event.index,
            })?),
        };
        let signers: Vec<_> = [&current].into_iter().chain(&next).collect();
        let is_signed_by_all =
            envelope.signatures.iter().map(|signature| &signature.kid).eq(signers.iter().map(|key| &key.kid));
        require!(is_signed_by_all, "entry {} changes keys without the signature of {}", event.index, current.kid);
        envelope
            .verify(|kid| Ok(signers.iter().find(|key| key.kid == *kid).map_or(current.public, |key| key.public)))?;
        match next {
            Some(next) => {
                require!(next.kid == self.next_kid(), "{} is not the next key of this log", next.kid);
                self.earlier.push(std::mem::replace(&mut self.current, next));
            }
            None => {
                let Revocation { kid } = envelope.body()?;
                require!(kid != current.kid, "{kid} revokes itself");
                self.revoked.entry(kid).or_insert(event.index);
            }
        }
        Ok(())
    }

    /// The log's identity.
    pub fn did(&self) -> &str {
        self.current.kid.did()
    }

    /// The key that signs now.
    pub fn current(&self) -> (&Kid, PublicKey) {
        (&self.current.kid, self.current.public)
    }

    /// The name that the next key will have.
    pub fn next_kid(&self) -> Kid {
        Kid::numbered(self.did(), self.earlier.len() + 2)
    }

    /// Every key of the DID, oldest first, revoked or not.
    pub fn keys(&self) -> impl Iterator<Item = (&Kid, PublicKey)> {
        self.earlier.iter().chain([&self.current]).map(|key| (&key.kid, key.public))
    }

    /// Whether the log has revoked this key, its own or another party's.
    pub fn is_revoked(&self, kid: &Kid) -> bool {
        self.revoked.contains_key(kid)
    }

    /// The keys that others should trust: all but the revoked ones.
    pub fn trust(&self) -> Trust {
        Trust(self.keys().filter(|(kid, _)| !self.is_revoked(kid)).map(|(kid, key)| (kid.clone(), key)).collect())
    }

    /// The key named `kid`, if it could sign the entry at `index`. Another party's key comes from `trust`.
    pub fn key_at(&self, kid: &Kid, index: u64, trust: &Trust) -> Result<PublicKey> {
        require!(self.revoked.get(kid).is_none_or(|&revoked| index < revoked), "{kid} was revoked");
        if kid.did() != self.did() {
            return trust.key(kid);
        }
        let key = self.earlier.iter().chain([&self.current]).find(|key| key.kid == *kid && key.since <= index);
        key.map(|key| key.public).ok_or_else(|| invalid(format!("{kid} was not a key of this log")))
    }

    /// A key in `trust` that is the current one, or led to it by rotations.
    pub fn trusted_by(&self, trust: &Trust) -> Result<&Kid> {
        let mut known = None;
        for (kid, key) in self.keys().filter(|(kid, _)| trust.0.contains_key(kid)) {
            require!(trust.key(kid)? == key, "the trust file has another key for {kid}");
            known = Some(kid);
        }
        let known = known.ok_or_else(|| invalid(format!("{} is not in the trust file", self.current.kid)))?;
        // Whoever stole a key on the way could have endorsed their own.
        match self.keys().skip_while(|(kid, _)| *kid != known).find(|(kid, _)| self.is_revoked(kid)) {
            Some((revoked, _)) => Err(invalid(format!("{revoked} was revoked: get a newer trust file from its owner"))),
            None => Ok(known),
        }
    }
}
