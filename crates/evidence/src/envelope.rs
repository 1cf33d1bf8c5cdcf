//! A signed statement: ours, or one of version 0.5.

use std::sync::Arc;

use jiff::Timestamp;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::body::{Body, Kind};
use crate::key::message;
use crate::{Digest, Kid, PublicKey, Result, Signer, invalid, json};

/// The most that an envelope from outside may take, so that nobody can fill the log with one.
const ENVELOPE_BYTES: usize = 32 << 10;
const TRACE_ID_BYTES: usize = 128;
const SIGNATURES: usize = 8;

/// The rules that an envelope was signed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    /// Ours.
    #[serde(rename = "nexus-1")]
    Nexus,
    /// That of `@trustagentai/a2a-core`.
    #[serde(rename = "0.5")]
    V05,
}

/// In what capacity a key signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The party that makes the statement.
    Proxy,
    /// The calling agent, countersigning.
    Agent,
    /// A third party.
    Witness,
}

/// The members that every envelope has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// What it states.
    #[serde(rename = "envelope_type")]
    pub kind: Kind,
    /// How it is signed.
    #[serde(rename = "spec_version")]
    pub version: Version,
    /// The call or decision that it belongs to.
    pub trace_id: String,
    /// When it was signed, by the signer's clock.
    pub timestamp: String,
    /// Who signs. Unlike `signatures`, this is signed itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    signers: Vec<Named>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Named {
    role: Role,
    kid: Kid,
}

/// One key's signature on an envelope.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    /// In what capacity.
    pub role: Role,
    /// Which key.
    pub kid: Kid,
    alg: String,
    signed_digest: Digest,
    value: String,
}

/// An envelope that is well formed. Whether it is genuine is for [`verify`](Self::verify) to say.
#[derive(Clone, Debug)]
pub struct Envelope {
    /// Its common members.
    pub header: Header,
    /// Its signatures, in order.
    pub signatures: Vec<Signature>,
    /// The hash of all but its signatures, by which other envelopes refer to it.
    pub hash: Digest,
    canonical: Arc<RawValue>,
}

/// A time as envelopes spell it: UTC, with milliseconds.
pub fn spell_time(time: Timestamp) -> String {
    format!("{time:.3}")
}

impl Envelope {
    /// Makes and signs an envelope.
    pub fn sign<B: Body>(
        version: Version,
        trace_id: &str,
        time: Timestamp,
        body: &B,
        signers: &[(Role, &Signer)],
    ) -> Result<Self> {
        #[derive(Serialize)]
        struct Unsigned<'a, B> {
            #[serde(flatten)]
            header: &'a Header,
            #[serde(flatten)]
            body: &'a B,
        }
        let named = signers.iter().map(|&(role, signer)| Named { role, kid: signer.kid.clone() }).collect();
        let (trace_id, timestamp) = (trace_id.to_owned(), spell_time(time));
        let header = Header { kind: B::KIND, version, trace_id, timestamp, signers: named };
        let unsigned = json::exact(&serde_json::to_string(&Unsigned { header: &header, body })?)?;
        let hash = Digest::of(&unsigned);
        let signatures: Vec<_> = signers.iter().map(|&(role, signer)| signature(version, hash, role, signer)).collect();
        let canonical = with_signatures(&unsigned, &serde_json::to_string(&signatures)?)?;
        Ok(Self { header, signatures, hash, canonical: RawValue::from_string(canonical)?.into() })
    }

    /// Reads an envelope. Members that are not known are kept, and count towards its hash.
    pub fn parse(text: &str) -> Result<Self> {
        require_size(text)?;
        Self::read(serde_json::from_str(text).map_err(|cause| invalid(cause.to_string()))?)
    }

    /// Every read of a log comes through here, so this goes over the text as few times as it can.
    fn read(given: Box<RawValue>) -> Result<Self> {
        require_size(given.get())?;
        let canonical = match json::unless_rounded(&given)? {
            Some(text) if text == given.get() => given,
            Some(text) => RawValue::from_string(text)?,
            None => return Err(invalid("an envelope has a number that its hash would round")),
        };
        let members = json::members(canonical.get())?;
        let hash = Digest::of(json::object_without(&members, &["signatures", "entry_hash"])?);
        let header: Header = serde_json::from_str(canonical.get())?;
        let signatures: Vec<Signature> = match members.iter().find(|(key, _)| key == "signatures") {
            Some((_, list)) => serde_json::from_str(list)?,
            None => return Err(invalid("an envelope lacks `signatures`")),
        };
        let is_plain = (1..=TRACE_ID_BYTES).contains(&header.trace_id.len())
            && header.trace_id.bytes().all(|byte| byte.is_ascii_graphic());
        require!(is_plain, "a trace id is 1 to {TRACE_ID_BYTES} visible ASCII characters");
        require!(signatures.len() <= SIGNATURES, "an envelope has more than {SIGNATURES} signatures");
        Ok(Self { header, signatures, hash, canonical: canonical.into() })
    }

    /// The same 0.5 envelope with one more signature.
    pub fn countersigned(&self, role: Role, signer: &Signer) -> Result<Self> {
        let members = json::members(self.as_json())?;
        let earlier = members.iter().find(|(key, _)| key == "signatures").map_or("[]", |(_, list)| list);
        let mut signatures: Vec<Box<RawValue>> = serde_json::from_str(earlier)?;
        signatures.push(serde_json::value::to_raw_value(&signature(self.header.version, self.hash, role, signer))?);
        let unsigned = json::without(self.as_json(), &["signatures"])?;
        Self::parse(&with_signatures(&unsigned, &serde_json::to_string(&signatures)?)?)
    }

    /// Checks every signature under the key that `key_of` gives for its name. Returns the first `proxy` signer.
    pub fn verify(&self, mut key_of: impl FnMut(&Kid) -> Result<PublicKey>) -> Result<&Kid> {
        let signed = self.signatures.iter().map(|each| Named { role: each.role, kid: each.kid.clone() });
        let is_as_named = self.header.version == Version::V05 || signed.eq(self.header.signers.iter().cloned());
        require!(is_as_named, "the signatures are not those of the signers that the envelope names");
        let message = signed_bytes(self.header.version, self.hash);
        for Signature { kid, alg, signed_digest, value, .. } in &self.signatures {
            let key = key_of(kid)?;
            let holds = alg == "EdDSA" && *signed_digest == self.hash && key.verifies_base64(&message, value);
            require!(holds, "the signature of {kid} does not match the {}", self.header.kind);
        }
        self.signer().ok_or_else(|| invalid(format!("the {} is not signed", self.header.kind)))
    }

    /// The key that makes the statement, unchecked.
    pub fn signer(&self) -> Option<&Kid> {
        self.signatures.iter().find(|signature| signature.role == Role::Proxy).map(|signature| &signature.kid)
    }

    /// Whether a key of `did` signed in `role`, unchecked.
    pub fn is_signed_by(&self, role: Role, did: &str) -> bool {
        self.signatures.iter().any(|signature| signature.role == role && signature.kid.did() == did)
    }

    /// What it states, if it is of that kind.
    pub fn body<B: Body>(&self) -> Result<B> {
        require!(self.header.kind == B::KIND, "expected an envelope of kind {}, found {}", B::KIND, self.header.kind);
        serde_json::from_str(self.as_json()).map_err(|cause| invalid(format!("malformed {}: {cause}", B::KIND)))
    }

    /// The whole envelope in canonical form.
    pub fn as_json(&self) -> &str {
        self.canonical.get()
    }
}

fn require_size(text: &str) -> Result<()> {
    require!(text.len() <= ENVELOPE_BYTES, "an envelope has {} bytes; the limit is {ENVELOPE_BYTES}", text.len());
    Ok(())
}

fn signed_bytes(version: Version, hash: Digest) -> Vec<u8> {
    match version {
        Version::Nexus => message("nexus-envelope-1", hash),
        Version::V05 => hash.0.to_vec(),
    }
}

fn signature(version: Version, hash: Digest, role: Role, signer: &Signer) -> Signature {
    let value = signer.key.sign_base64(&signed_bytes(version, hash));
    Signature { role, kid: signer.kid.clone(), alg: "EdDSA".to_owned(), signed_digest: hash, value }
}

fn with_signatures(unsigned: &str, signatures: &str) -> Result<String> {
    Ok(json::exact(&["{\"signatures\":", signatures, ",", &unsigned[1..]].concat())?)
}

impl Serialize for Envelope {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        RawValue::serialize(&self.canonical, serializer)
    }
}

impl<'de> Deserialize<'de> for Envelope {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::read(Box::<RawValue>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
