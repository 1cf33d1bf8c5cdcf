//! What a card's signature covers, and whether it holds.
//!
//! Signers disagree on the first. The specification keeps required members that are empty, and the official SDKs drop
//! them. They also serve members that they have not signed: Python's those for 0.3, and JavaScript's its security schemes.
//! Python's older releases escape all but ASCII.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ring::signature::{self, RsaPublicKeyComponents, UnparsedPublicKey};
use serde_json::{Value, json};

use super::{children, remove};

/// The members that are signed even when empty, each under the name of the member that holds it.
const REQUIRED_TEXTS: [(&str, &str); 8] = [
    ("", "name"),
    ("", "description"),
    ("", "version"),
    ("skills", "id"),
    ("skills", "name"),
    ("skills", "description"),
    ("provider", "organization"),
    ("provider", "url"),
];
const REQUIRED_LISTS: [(&str, &str); 4] =
    [("", "defaultInputModes"), ("", "defaultOutputModes"), ("", "skills"), ("skills", "tags")];

/// One reading of what a signature covers.
pub struct Covered {
    /// Only this may be believed of a card whose signature holds.
    pub card: Value,
    /// Its spellings as a JWS payload. The first is that of RFC 8785.
    pub payloads: Vec<String>,
}

impl Covered {
    /// Every reading of this card.
    pub fn all(served: &Value) -> Vec<Self> {
        let mut whole = served.clone();
        remove(&mut whole, &["signatures"]);
        let current = by_specification(&without_0_3(whole.clone()), "");
        let pruned = without_empty(&current).unwrap_or_default();
        let mut without_schemes = pruned.clone();
        remove(&mut without_schemes, &["securitySchemes"]);
        let cards = [
            current,
            pruned,
            without_schemes,
            without_empty(&as_0_3(whole.clone())).unwrap_or_default(),
            without_empty(&whole).unwrap_or_default(),
            whole,
        ];
        let mut all: Vec<Self> = Vec::new();
        for card in cards {
            if all.iter().all(|known| known.card != card) {
                let spellings = nexus_evidence::json::rounded(&card.to_string()).into_iter().chain([in_ascii(&card)]);
                all.push(Self { payloads: spellings.map(|text| BASE64_URL_SAFE_NO_PAD.encode(text)).collect(), card });
            }
        }
        all
    }
}

/// The card without what is there for clients of 0.3.
pub fn without_0_3(mut card: Value) -> Value {
    let old = ["url", "preferredTransport", "protocolVersion", "additionalInterfaces", "security"];
    remove(&mut card, &old);
    remove(&mut card, &["supportsAuthenticatedExtendedCard"]);
    if let Some(capabilities) = card.get_mut("capabilities") {
        remove(capabilities, &["stateTransitionHistory"]);
    }
    for skill in children(&mut card, "/skills") {
        remove(skill, &["security"]);
    }
    for scheme in children(&mut card, "/securitySchemes").into_iter().filter_map(Value::as_object_mut) {
        scheme.retain(|name, _| name.ends_with("SecurityScheme"));
    }
    card
}

/// The members of 0.3, without those that have their default.
fn as_0_3(mut card: Value) -> Value {
    remove(&mut card, &["supportedInterfaces", "securityRequirements"]);
    for (name, default) in [("protocolVersion", "0.3.0"), ("preferredTransport", "JSONRPC")] {
        if card[name] == default {
            remove(&mut card, &[name]);
        }
    }
    for scheme in children(&mut card, "/securitySchemes").into_iter().filter_map(Value::as_object_mut) {
        scheme.retain(|name, _| name != "type" && !name.ends_with("SecurityScheme"));
    }
    card
}

/// Section 8.4.1: a member with its default is left out, unless it is required or was optional and set.
fn by_specification(value: &Value, holder: &str) -> Value {
    let members = match value {
        Value::Object(members) if holder != "params" => members,
        Value::Array(items) => return items.iter().map(|item| by_specification(item, holder)).collect(),
        other => return other.clone(),
    };
    let mut kept = json!({});
    for (name, member) in members {
        let is_default = match (name.as_str(), member) {
            ("documentationUrl" | "iconUrl", _) => member.is_null(),
            ("required" | "pkceRequired", Value::Bool(false)) | (_, Value::Null) => true,
            ("securitySchemes" | "schemes", Value::Object(map)) => map.is_empty(),
            _ => member == "" || member.as_array().is_some_and(Vec::is_empty),
        };
        if !is_default {
            kept[name] = by_specification(member, name);
        }
    }
    for (required, empty) in [(&REQUIRED_TEXTS[..], json!("")), (&REQUIRED_LISTS[..], json!([]))] {
        for (_, name) in required.iter().filter(|(owner, _)| *owner == holder) {
            if kept.get(name).is_none() {
                kept[name] = empty.clone();
            }
        }
    }
    kept
}

fn without_empty(value: &Value) -> Option<Value> {
    let kept: Value = match value {
        Value::Object(members) => {
            members.iter().filter_map(|(name, member)| Some((name.clone(), without_empty(member)?))).collect()
        }
        Value::Array(items) => items.iter().filter_map(without_empty).collect(),
        other => other.clone(),
    };
    let is_empty = kept.is_null() || kept == "" || kept == json!([]) || kept == json!({});
    if is_empty { None } else { Some(kept) }
}

/// As Python's `json.dumps` writes it with sorted keys.
fn in_ascii(card: &Value) -> String {
    let (mut sorted, mut text) = (card.clone(), String::new());
    sorted.sort_all_objects();
    for unit in sorted.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => text.push(byte.into()),
            _ => _ = write!(text, "\\u{unit:04x}"),
        }
    }
    text
}

/// Whether `signature` holds under a JSON Web Key. `None` if the key is not one for this algorithm.
pub fn holds(key: &Value, algorithm: &str, message: &[u8], signature: &[u8]) -> Option<bool> {
    let part = |name: &str| BASE64_URL_SAFE_NO_PAD.decode(key[name].as_str()?).ok();
    let on_curve = |algorithm| {
        let point = [vec![4], part("x")?, part("y")?].concat();
        Some(UnparsedPublicKey::new(algorithm, point).verify(message, signature))
    };
    let by_rsa =
        |algorithm| Some(RsaPublicKeyComponents { n: part("n")?, e: part("e")? }.verify(algorithm, message, signature));
    let verified = match (algorithm, key["crv"].as_str()) {
        ("EdDSA" | "Ed25519", Some("Ed25519")) => {
            UnparsedPublicKey::new(&signature::ED25519, part("x")?).verify(message, signature)
        }
        ("ES256", Some("P-256")) => on_curve(&signature::ECDSA_P256_SHA256_FIXED)?,
        ("ES384", Some("P-384")) => on_curve(&signature::ECDSA_P384_SHA384_FIXED)?,
        ("RS256", _) => by_rsa(&signature::RSA_PKCS1_2048_8192_SHA256)?,
        ("RS384", _) => by_rsa(&signature::RSA_PKCS1_2048_8192_SHA384)?,
        ("RS512", _) => by_rsa(&signature::RSA_PKCS1_2048_8192_SHA512)?,
        ("PS256", _) => by_rsa(&signature::RSA_PSS_2048_8192_SHA256)?,
        _ => return None,
    };
    Some(verified.is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payloads(card: &Value) -> Vec<String> {
        let encoded = Covered::all(card).into_iter().flat_map(|covered| covered.payloads);
        encoded.filter_map(|payload| String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(payload).ok()?).ok()).collect()
    }

    #[test]
    fn the_specification_keeps_what_is_required_or_set() {
        let card = json!({
            "name": "a", "version": "1", "iconUrl": "", "signatures": [{}], "url": "old", "skills": [{ "id": "s", "examples": [] }],
            "capabilities": { "streaming": false, "extensions": [{ "uri": "u", "required": false, "params": { "k": "" } }] },
        });
        let expected = concat!(
            r#"{"capabilities":{"extensions":[{"params":{"k":""},"uri":"u"}],"streaming":false},"defaultInputModes":[],"#,
            r#""defaultOutputModes":[],"description":"","iconUrl":"","name":"a","#,
            r#""skills":[{"description":"","id":"s","name":"","tags":[]}],"version":"1"}"#,
        );
        assert_eq!(payloads(&card)[0], expected);
    }

    #[test]
    fn python_escapes_all_but_ascii() {
        let card = json!({ "name": "café 😀\u{7f}", "description": "", "a": 1.0 });
        assert!(payloads(&card).contains(&r#"{"a":1.0,"name":"caf\u00e9 \ud83d\ude00\u007f"}"#.to_owned()));
    }
}
