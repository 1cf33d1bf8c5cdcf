//! How a leaf is stored: as text, at about half its length.
//!
//! Canonical JSON has no control characters, so each is free to stand for something. Names, ids and outcomes stay as they
//! are, and SQL can search for them. A leaf with no control character, as version 1 stored it, expands to itself.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use crate::{Error, Result};

/// Followed by a hash in Base64, which the leaf has in hex.
const HASH: char = '\u{1}';
/// The leaf's first DID, again.
const SAME_DID: char = '\u{2}';
const FIRST_PHRASE: u8 = 3;
/// Followed by a letter, for each phrase that has no character of its own.
const LATER_PHRASE: u8 = 0x1f;
const SHORT_PHRASES: u8 = LATER_PHRASE - FIRST_PHRASE;
const HEX_DIGITS: usize = 64;
const BASE64_DIGITS: usize = 43;

/// Stored databases depend on this list, so it may only grow at its end.
const PHRASES: [&str; 48] = [
    r#"{"envelope":{""#,
    r#"","envelope_type":""#,
    r#"envelope_type":"IntentEnvelope","expires_at":""#,
    r#"","initiator":{"did":""#,
    r#""},"payload":{"args_hash":""#,
    r#"","nonce":""#,
    r#","signatures":[{"alg":"EdDSA","kid":""#,
    r#"","role":"proxy","signed_digest":""#,
    r#"","value":""#,
    r#""}],"signers":[{"kid":""#,
    r#"","role":"proxy"}],"spec_version":"nexus-1",""#,
    r#"","mcp_deployment_id":""#,
    r#"","tool_name":""#,
    r#"","tool_schema_hash":""#,
    r#","timestamp":""#,
    r#"","trace_id":"urn:uuid:"#,
    r#""},"index":"#,
    r#","parents":["#,
    r#"],"time":""#,
    r#"","envelope_type":"AcceptanceReceipt","intent_hash":""#,
    r#"","policy_eval":{""#,
    r#""},"policy_eval_hash":""#,
    r#"","envelope_type":"ExecutionEnvelope","intent_hash":""#,
    r#"","result":{"output_hash":""#,
    r#"{"envelope":{"acceptance_hash":""#,
    r#"{"envelope":{"actor":""#,
    r#"","detail_hash":""#,
    r#"","party_id":""#,
    r#"","facts":{""#,
    r#"{"envelope":{"cost":""#,
    r#"","decision":""#,
    r#"","policy_eval":{"agent":""#,
    r#"","grant":{""#,
    r#"per_call":""#,
    r#"per_day":""#,
    r#"tools":[""#,
    r#"},"policy":""#,
    r#"","spent":""#,
    r#"","name":""#,
    r#"","role":"proxy"}],"spec_version":"nexus-1","target":{"did":""#,
    r#"","role":"proxy"}],"spec_version":"nexus-1","status":""#,
    r#"","role":"proxy"}],"spec_version":"nexus-1","timestamp":""#,
    r#"request_id":""#,
    r#"capability":""#,
    r#"","consumer":""#,
    r#"","providers":[{"agent_id":""#,
    r#"","price":"#,
    r#"}],"request_id":""#,
];

/// The fast finder takes longer to build than a short command takes to run, so it is used only after this many leaves.
const FEW_LEAVES: usize = 64;

fn finder() -> &'static AhoCorasick {
    static SMALL: LazyLock<AhoCorasick> = LazyLock::new(|| build_finder(AhoCorasickKind::NoncontiguousNFA));
    static FAST: LazyLock<AhoCorasick> = LazyLock::new(|| build_finder(AhoCorasickKind::DFA));
    static LEAVES: AtomicUsize = AtomicUsize::new(0);
    if LEAVES.fetch_add(1, Ordering::Relaxed) < FEW_LEAVES { &SMALL } else { &FAST }
}

fn build_finder(kind: AhoCorasickKind) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    // A prefilter would stop at each quotation mark, and a leaf is full of those.
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(kind)).prefilter(false);
    builder.build(PHRASES).expect("a few short phrases fit any automaton")
}

/// Where the first DID in the text ends, and that DID.
fn first_did(text: &str) -> Option<(usize, &str)> {
    const PREFIX: &str = "did:nexus:";
    let start = text.find(PREFIX)?;
    let key_length = text[start + PREFIX.len()..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    let end = start + PREFIX.len() + key_length;
    Some((end, &text[start..end]))
}

fn is_lower_hex(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub(crate) fn abbreviate(leaf: &str) -> String {
    let text = match first_did(leaf) {
        Some((end, did)) => leaf[..end].to_owned() + &leaf[end..].replace(did, SAME_DID.encode_utf8(&mut [0; 4])),
        None => leaf.to_owned(),
    };
    let mut packed = String::with_capacity(text.len());
    for piece in text.split_inclusive('"') {
        let mut hash = [0; HEX_DIGITS / 2];
        match piece.strip_suffix('"') {
            Some(hex)
                if hex.len() == HEX_DIGITS && is_lower_hex(hex) && hex::decode_to_slice(hex, &mut hash).is_ok() =>
            {
                packed.push(HASH);
                BASE64_URL_SAFE_NO_PAD.encode_string(hash, &mut packed);
                packed.push('"');
            }
            _ => packed.push_str(piece),
        }
    }
    let mut stored = String::with_capacity(packed.len());
    finder().replace_all_with(&packed, &mut stored, |phrase, _, stored| {
        let number = phrase.pattern().as_u32() as u8;
        match number.checked_sub(SHORT_PHRASES) {
            Some(later) => stored.extend([LATER_PHRASE, b'A' + later].map(char::from)),
            None => stored.push(char::from(FIRST_PHRASE + number)),
        }
        true
    });
    stored
}

pub(crate) fn expand(stored: &str) -> Result<String> {
    let damaged = || Error::damaged("an entry cannot be read");
    let mut leaf = String::with_capacity(2 * stored.len());
    let mut rest = stored;
    while let Some(at) = rest.bytes().position(|byte| byte < b' ') {
        leaf.push_str(&rest[..at]);
        let code = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        if char::from(code) == HASH {
            let (digits, after) = rest.split_at_checked(BASE64_DIGITS).ok_or_else(damaged)?;
            let (mut hash, mut hex) = ([0; HEX_DIGITS / 2], [0; HEX_DIGITS]);
            BASE64_URL_SAFE_NO_PAD.decode_slice(digits, &mut hash).map_err(|_| damaged())?;
            hex::encode_to_slice(hash, &mut hex).map_err(|_| damaged())?;
            leaf.push_str(str::from_utf8(&hex).map_err(|_| damaged())?);
            rest = after;
        } else if char::from(code) == SAME_DID {
            let did = first_did(&leaf).ok_or_else(damaged)?.1.to_owned();
            leaf.push_str(&did);
        } else if code == LATER_PHRASE {
            let (letter, after) = rest.split_at_checked(1).ok_or_else(damaged)?;
            let number = usize::from(SHORT_PHRASES) + usize::from(letter.as_bytes()[0].wrapping_sub(b'A'));
            leaf.push_str(PHRASES.get(number).ok_or_else(damaged)?);
            rest = after;
        } else {
            leaf.push_str(PHRASES.get(usize::from(code.wrapping_sub(FIRST_PHRASE))).ok_or_else(damaged)?);
        }
    }
    leaf.push_str(rest);
    Ok(leaf)
}

/// How a hash that starts with `text` starts when it is stored. `None` if `text` is no start of a hash.
pub(crate) fn start_of_hash(text: &str) -> Option<String> {
    // Six hex digits are three bytes, and so four digits of Base64 whatever follows.
    let whole = text.get(..text.len() - text.len() % 6).filter(|whole| !whole.is_empty() && is_lower_hex(text))?;
    Some(format!("{HASH}{}", BASE64_URL_SAFE_NO_PAD.encode(hex::decode(whole).ok()?)))
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn any_text_without_control_characters_comes_back() {
        let hash = "0123456789abcdef".repeat(4);
        let odd = ["\"", "\\\"", "é", "did:nexus:", "did:nexus:zAb", "did", "#key-1", "A", &hash, &hash[1..], ":"];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..5_000 {
            let pieces = (0..rng.random_range(0..12)).map(|_| {
                let list: &[&str] = if rng.random_bool(0.7) { &odd } else { &PHRASES };
                *list.choose(&mut rng).unwrap()
            });
            let text: String = pieces.collect();
            assert_eq!(expand(&abbreviate(&text)).unwrap(), text);
        }
        assert!(abbreviate(&format!("\"{hash}\"")).contains(&start_of_hash(&hash[..14]).unwrap()));
    }
}
