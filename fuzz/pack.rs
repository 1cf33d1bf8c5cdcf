//! Only the pack that was signed verifies, however it is laid out. Start from `crates/nexus/tests/stored`.
#![no_main]

use std::sync::LazyLock;

use nexus_evidence::{Trust, json, pack};

const SIGNED: &str = include_str!("../crates/nexus/tests/stored/1/pack.json");
static TRUST: LazyLock<Trust> =
    LazyLock::new(|| Trust::parse(include_str!("../crates/nexus/tests/stored/1/keys.json")).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    if pack::check(text, &TRUST).is_ok_and(|report| report.is_verified()) {
        assert_eq!(json::exact(text).ok(), json::exact(SIGNED).ok());
    }
});
