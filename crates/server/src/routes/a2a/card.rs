//! This server's own card, and the key that signs it.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::{VERDICT, stated_version};
use crate::agent2agent::Version;
use crate::agent2agent::signature::{Covered, without_0_3};
use crate::api::{Call, Nothing};
use crate::failure::Outcome;

pub const SKILLS: [(&str, &str); 2] = [
    (
        "verify",
        "Asks several providers, checks their answers claim by claim, and returns the best-supported one with the verdict",
    ),
    ("ask", "Asks one provider. Send {\"verification\": \"none\"} under the extension's URI in the metadata"),
];

/// A client that names no version may be of 0.3, and so gets that version's members too.
pub(super) async fn card(call: Call, _: Nothing) -> Outcome<Value> {
    let (base, signer) = (call.app.base_url(), call.app.default.writer.signer());
    let url = format!("{base}/a2a");
    let interface =
        |version: Version| json!({ "url": url, "protocolBinding": "JSONRPC", "protocolVersion": version.as_str() });
    let skill = |(id, text)| json!({ "id": id, "name": id, "description": text, "tags": ["verification"] });
    // Nothing in it is empty, since signers disagree on what to do with that.
    let mut card = json!({
        "name": "Nexus",
        "description": "Verified answers from a network of agents, with signed evidence.",
        "version": env!("CARGO_PKG_VERSION"),
        "supportedInterfaces": [interface(Version::V1_0), interface(Version::V0_3)],
        "capabilities": {
            "streaming": true,
            "extensions": [{ "uri": VERDICT, "description": "The verdict and the trace id, in a task's metadata." }],
        },
        "securitySchemes": {
            "bearer": { "httpAuthSecurityScheme": { "scheme": "bearer" }, "type": "http", "scheme": "bearer" },
        },
        "securityRequirements": [{ "schemes": { "bearer": { "list": ["agent"] } } }],
        "defaultInputModes": ["text/plain", "application/json"],
        "defaultOutputModes": ["text/plain"],
        "skills": SKILLS.map(skill),
        "url": url,
        "preferredTransport": "JSONRPC",
        "protocolVersion": "0.3.0",
        "security": [{ "bearer": ["agent"] }],
    });
    if stated_version(&call).as_deref().and_then(Version::parse) == Some(Version::V1_0) {
        card = without_0_3(card);
    }

    let header =
        json!({ "alg": "EdDSA", "typ": "JOSE", "kid": signer.kid, "jku": format!("{base}/.well-known/jwks.json") });
    let protected = BASE64_URL_SAFE_NO_PAD.encode(header.to_string());
    // Each kind of client checks the part that it knows, which must tell it where to call.
    let mut signatures = Vec::new();
    for Covered { card, payloads } in Covered::all(&card) {
        if card["url"].is_string() || card["supportedInterfaces"].is_array() {
            signatures
                .push(json!({ "protected": protected, "signature": signer.key.sign_jws(&protected, &payloads[0]) }));
        }
    }
    card["signatures"] = signatures.into();
    Ok(card)
}

pub(super) async fn keys(call: Call, _: Nothing) -> Outcome<Value> {
    let signer = call.app.default.writer.signer();
    let x = BASE64_URL_SAFE_NO_PAD.encode(signer.key.public().as_bytes());
    Ok(json!({ "keys": [{ "kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "use": "sig", "kid": signer.kid, "x": x }] }))
}
