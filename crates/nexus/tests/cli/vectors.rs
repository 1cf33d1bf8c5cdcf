//! The reference library's vectors for version 0.5, and those of RFC 8785. They are kept outside the repository.

use std::fs;

use nexus_evidence::pack::v05;
use nexus_evidence::{Digest, Envelope, Kid, SecretKey, Signer, Trust, json};
use serde_json::{Value, json};

use crate::common::{Sandbox, repository};
use crate::pack::{edits, is_verified};

fn read(name: &str) -> String {
    fs::read_to_string(repository().join("../shared/data/receipts").join(name)).unwrap()
}

fn vectors(section: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(&read("receipts-v0.5.json")).unwrap()[section].as_array().unwrap().clone()
}

fn string<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap()
}

fn trust_file() -> String {
    Value::from_iter(vectors("keys").iter().map(|key| (string(key, "kid"), string(key, "public_key_hex")))).to_string()
}

#[test]
#[ignore = "needs ../shared"]
fn canonical_forms_and_hashes_match() {
    for name in ["arrays", "french", "structures", "unicode", "values", "weird"] {
        assert_eq!(
            json::rounded(&read(&format!("jcs/input/{name}.json"))).unwrap(),
            read(&format!("jcs/output/{name}.json"))
        );
    }
    for value in vectors("values") {
        let canonical = json::rounded(string(&value, "json_text")).unwrap();
        assert_eq!(
            (&*canonical, &*Digest::of(&canonical).to_string()),
            (string(&value, "canonical"), string(&value, "sha256"))
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn signatures_match_byte_for_byte() {
    let (keys, trust, mut count) = (vectors("keys"), Trust::parse(&trust_file()).unwrap(), 0);
    for step in vectors("flows")
        .iter()
        .flat_map(|flow| flow.as_object().unwrap().values())
        .filter(|step| step.get("envelope").is_some())
    {
        let envelope = Envelope::parse(&step["envelope"].to_string()).unwrap();
        assert_eq!(json::without(envelope.as_json(), &["signatures"]).unwrap(), string(step, "canonical"));
        assert_eq!(envelope.hash.to_string(), string(step, "hash"));
        assert_eq!(envelope.verify(|kid| trust.key(kid)).is_ok(), envelope.signer().is_some());
        for (signature, expected) in envelope.signatures.iter().zip(step["envelope"]["signatures"].as_array().unwrap())
        {
            let seed: Digest =
                string(keys.iter().find(|key| key["kid"] == signature.kid.0).unwrap(), "seed_hex").parse().unwrap();
            let signer = Signer { kid: Kid(signature.kid.0.clone()), key: SecretKey::from_seed(seed.0) };
            let ours = json!(envelope.countersigned(signature.role, &signer).unwrap());
            assert_eq!(ours["signatures"][envelope.signatures.len()]["value"], expected["value"]);
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
#[ignore = "needs ../shared"]
fn merkle_roots_and_proofs_match() {
    for tree in vectors("merkle") {
        let leaves: Vec<Digest> = serde_json::from_value(tree["leaves"].clone()).unwrap();
        for index in 0..leaves.len() {
            assert_eq!(json!(v05::prove(&leaves, index)), json!([tree["root"], tree["proofs"][index]]));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn packs_verify_unless_changed_or_unproven() {
    let (sandbox, trust) = (Sandbox::new(), Trust::parse(&trust_file()).unwrap());
    sandbox.write("trust.json", trust_file()).write("none.json", "{}");
    for vector in vectors("packs") {
        let pack = &vector["pack"];
        if vector["name"] == "unbatched" {
            assert_eq!(sandbox.faults(pack, "trust.json"), ["inclusion"]);
            continue;
        }
        assert_eq!(
            [sandbox.faults(pack, "trust.json"), sandbox.faults(pack, "none.json")],
            [vec![], vec!["signatures"]]
        );
        // Nothing in 0.5 covers the time of a batch.
        let times = |pack: &Value| {
            pack["inclusionProofs"]
                .as_array()
                .unwrap()
                .iter()
                .map(|proof| proof["batch"]["created_at"].to_string())
                .collect::<String>()
        };
        for edited in edits(pack).into_iter().filter(|edited| times(edited) == times(pack)) {
            assert!(!is_verified(&edited, &trust), "{edited}");
        }
    }
}
