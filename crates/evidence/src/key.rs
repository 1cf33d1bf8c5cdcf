//! Ed25519 keys, their names, and the set of them that a checker trusts.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ed25519_dalek::{Signature, SigningKey, VerifyingKey};
#[cfg(not(target_family = "wasm"))]
use ring::signature::Ed25519KeyPair;
use serde::{Deserialize, Serialize};

use crate::{Digest, Invalid, Result, invalid, json};

const DID_PREFIX: &str = "did:nexus:z";
/// The multicodec tag of an Ed25519 public key, as in `did:key`.
const ED25519_TAG: [u8; 2] = [0xed, 0x01];

/// A key's name: `DID#label`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Kid(pub String);

impl Kid {
    /// The name of the key with this number, from 1, of `did`.
    pub fn numbered(did: &str, number: usize) -> Self {
        Self(format!("{did}#key-{number}"))
    }

    /// Whose key it is.
    pub fn did(&self) -> &str {
        self.0.split_once('#').map_or(&self.0, |(did, _)| did)
    }
}

impl fmt::Display for Kid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A public key, written as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PublicKey(VerifyingKey);

impl PublicKey {
    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        VerifyingKey::try_from(bytes).ok().map(Self)
    }

    /// The key itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }

    /// The DID of an identity whose first key this is.
    pub fn did(&self) -> String {
        DID_PREFIX.to_owned() + &bs58::encode([&ED25519_TAG[..], self.as_bytes()].concat()).into_string()
    }

    /// The first key of `did`, which is spelled out in it.
    pub fn of_did(did: &str) -> Result<Self> {
        let mut bytes = [0; 34];
        let length = did.strip_prefix(DID_PREFIX).and_then(|key| bs58::decode(key).onto(&mut bytes).ok());
        let key = length.and_then(|length| Self::from_bytes(bytes[..length].strip_prefix(&ED25519_TAG)?));
        key.ok_or_else(|| invalid(format!("`{did}` is not a did:nexus")))
    }

    pub(crate) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_slice(signature).is_ok_and(|signature| self.0.verify_strict(message, &signature).is_ok())
    }

    pub(crate) fn verifies_base64(&self, message: &[u8], signature: &str) -> bool {
        BASE64_URL_SAFE_NO_PAD.decode(signature).is_ok_and(|signature| self.verifies(message, &signature))
    }
}

impl TryFrom<String> for PublicKey {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self> {
        let key = hex::decode(text.trim()).ok().and_then(|bytes| Self::from_bytes(&bytes));
        key.ok_or_else(|| invalid("expected an Ed25519 public key as 64 hex digits"))
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        hex::encode(key.as_bytes())
    }
}

/// A private key. It has no `Debug` or `Serialize`, so that it cannot reach a log by accident.
#[derive(Clone)]
pub struct SecretKey {
    /// It signs in two thirds of the time that dalek takes, and dalek verifies strictly.
    #[cfg(not(target_family = "wasm"))]
    pair: Arc<Ed25519KeyPair>,
    #[cfg(target_family = "wasm")]
    pair: Arc<SigningKey>,
    public: PublicKey,
}

impl SecretKey {
    /// The key for 32 random bytes.
    pub fn from_seed(seed: [u8; 32]) -> Self {
        #[cfg(not(target_family = "wasm"))]
        let pair = Ed25519KeyPair::from_seed_unchecked(&seed).expect("a seed has 32 bytes");
        #[cfg(target_family = "wasm")]
        let pair = SigningKey::from_bytes(&seed);
        Self { pair: Arc::new(pair), public: PublicKey(SigningKey::from_bytes(&seed).verifying_key()) }
    }

    /// Its public half.
    pub fn public(&self) -> PublicKey {
        self.public
    }

    /// The signature of a JWS, whose two parts are in Base64url.
    pub fn sign_jws(&self, protected: &str, payload: &str) -> String {
        self.sign_base64(format!("{protected}.{payload}").as_bytes())
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn sign(&self, message: &[u8]) -> [u8; 64] {
        ed25519_dalek::Signer::sign(&*self.pair, message).to_bytes()
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn sign(&self, message: &[u8]) -> [u8; 64] {
        let mut signature = [0; 64];
        signature.copy_from_slice(self.pair.sign(message).as_ref());
        signature
    }

    pub(crate) fn sign_base64(&self, message: &[u8]) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(self.sign(message))
    }
}

/// A private key with its name.
#[derive(Clone)]
pub struct Signer {
    /// The name.
    pub kid: Kid,
    /// The key.
    pub key: SecretKey,
}

impl Signer {
    /// `key` as the first key of an identity of its own.
    pub fn first(key: SecretKey) -> Self {
        Self { kid: Kid::numbered(&key.public().did(), 1), key }
    }
}

/// Public keys by name: the content of a trust file.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Trust(pub BTreeMap<Kid, PublicKey>);

impl Trust {
    /// Reads one or more objects of `{KID: HEX}`, so that trust files can be joined by appending.
    pub fn parse(text: &str) -> Result<Self> {
        let mut trust = Self::default();
        for object in serde_json::Deserializer::from_str(text).into_iter::<&serde_json::value::RawValue>() {
            for (kid, key) in json::members(object?.get())? {
                let key = serde_json::from_str::<String>(key).ok().and_then(|key| PublicKey::try_from(key).ok());
                let key =
                    key.ok_or_else(|| invalid(format!("`{kid}` is not an Ed25519 public key as 64 hex digits")))?;
                let earlier = trust.0.insert(Kid(kid.to_string()), key);
                require!(earlier.is_none_or(|earlier| earlier == key), "`{kid}` has two different keys");
            }
        }
        Ok(trust)
    }

    /// The key with this name.
    pub fn key(&self, kid: &Kid) -> Result<PublicKey> {
        self.0.get(kid).copied().ok_or_else(|| invalid(format!("{kid} is not in the trust file")))
    }
}

/// What is signed for a digest: it names the kind of thing first, so that no signature fits another kind.
pub(crate) fn message(domain: &str, digest: Digest) -> Vec<u8> {
    [domain.as_bytes(), b"\n", &digest.0].concat()
}
