//! JSON-RPC messages stay JSON when a receipt goes in, and a stream's events do not depend on how it is cut.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| nexus_proxy::fuzz::check_framing(bytes));
