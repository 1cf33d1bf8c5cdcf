//! W3C Verifiable Credentials 2.0, secured as `vc+jwt` with EdDSA.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Digest, Kid, PublicKey, Result, Signer, invalid, spell_time};

const CONTEXT: &str = "https://www.w3.org/ns/credentials/v2";
const TYPE: &str = "NexusRiskBudget";
const TOKEN_BYTES: usize = 16 << 10;

/// An issuer's grant of a risk budget to an agent.
#[derive(Clone, Debug)]
pub struct Credential {
    /// The issuer's DID.
    pub issuer: String,
    /// The agent's DID.
    pub subject: String,
    /// The subject's other members.
    pub grant: serde_json::Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Claims {
    #[serde(rename = "@context")]
    context: Vec<Value>,
    #[serde(rename = "type")]
    types: Vec<String>,
    issuer: Value,
    valid_from: Option<String>,
    valid_until: String,
    credential_subject: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
struct Protected {
    alg: String,
    kid: Kid,
    crit: Option<Value>,
}

impl Credential {
    /// Signs a credential for `subject`, valid from `now` until `until`.
    pub fn issue(
        signer: &Signer,
        subject: &str,
        grant: &impl Serialize,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<String> {
        let mut credential_subject: serde_json::Map<_, _> = serde_json::from_str(&serde_json::to_string(grant)?)?;
        credential_subject.insert("id".to_owned(), subject.into());
        let claims = Claims {
            context: vec![CONTEXT.into()],
            types: vec!["VerifiableCredential".to_owned(), TYPE.to_owned()],
            issuer: signer.kid.did().into(),
            valid_from: Some(spell_time(now)),
            valid_until: spell_time(until),
            credential_subject,
        };
        let header = json!({ "alg": "EdDSA", "typ": "vc+jwt", "kid": signer.kid }).to_string();
        let signed =
            [header, serde_json::to_string(&claims)?].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)).join(".");
        Ok(format!("{signed}.{}", signer.key.sign_base64(signed.as_bytes())))
    }

    /// Reads a credential that its issuer signed, and that is valid at `now`.
    pub fn verify(token: &str, now: Timestamp, key_of: impl FnOnce(&Kid) -> Result<PublicKey>) -> Result<Self> {
        require!(token.len() <= TOKEN_BYTES, "the credential is longer than {TOKEN_BYTES} bytes");
        let parts =
            token.rsplit_once('.').and_then(|(signed, signature)| Some((signed, signed.split_once('.')?, signature)));
        let (signed, (header, claims), signature) = parts.ok_or_else(|| invalid("the credential is not a JWT"))?;
        let Protected { alg, kid, crit } = decode(header)?;
        require!(alg == "EdDSA" && crit.is_none(), "the credential is not signed with plain EdDSA");
        require!(
            key_of(&kid)?.verifies_base64(signed.as_bytes(), signature),
            "the credential's signature does not match"
        );

        let Claims { context, types, issuer, valid_from, valid_until, credential_subject: mut grant } = decode(claims)?;
        require!(
            context.first().is_some_and(|first| first == CONTEXT) && types.iter().any(|name| name == TYPE),
            "the credential is not a {TYPE}"
        );
        require!(issuer.get("id").unwrap_or(&issuer) == kid.did(), "the credential is not signed by its issuer");
        let time = |text: &str| {
            text.parse::<Timestamp>().map_err(|cause| invalid(format!("the credential has a bad time: {cause}")))
        };
        require!(
            valid_from.as_deref().map(time).transpose()?.is_none_or(|from| from <= now),
            "the credential is not valid yet"
        );
        require!(now <= time(&valid_until)?, "the credential expired at {valid_until}");
        let Some(Value::String(subject)) = grant.remove("id") else {
            return Err(invalid("the credential names no subject"));
        };
        Ok(Self { issuer: kid.did().to_owned(), subject, grant })
    }

    /// How an intent refers to a credential.
    pub fn reference(token: &str) -> String {
        format!("urn:sha256:{}", Digest::of(token))
    }
}

fn decode<T: DeserializeOwned>(part: &str) -> Result<T> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(part).map_err(|_| invalid("the credential is not a JWT"))?;
    serde_json::from_slice(&bytes).map_err(|cause| invalid(format!("the credential is malformed: {cause}")))
}
