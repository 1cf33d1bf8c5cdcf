//! JSON-RPC messages stay JSON when a receipt goes in, and a stream's events do not depend on how it is cut.
#![no_main]
#![allow(dead_code)]

#[path = "../crates/proxy/src/message.rs"]
mod message;
#[path = "../crates/proxy/src/http/sse.rs"]
mod sse;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use message::{Object, RECEIPT};

fn data(bytes: &[u8], chunk: usize) -> Vec<Bytes> {
    let chunks: Vec<_> = bytes.chunks(chunk).map(|chunk| Ok::<_, ()>(Bytes::copy_from_slice(chunk))).collect();
    let events: Vec<_> = futures_executor::block_on(sse::events(stream::iter(chunks)).collect());
    events.iter().filter_map(|event| event.data()).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(data(bytes, 1), data(bytes, 4096));
    _ = str::from_utf8(bytes).map(message::items);
    if let Some(object) = Object::from_bytes(bytes) {
        _ = (
            object.request_id(),
            object.response_id(),
            object.ambiguous(&["method", "params"]),
            object.without_receipt(),
        );
        let marked = object.with_meta(RECEIPT, "7");
        assert_eq!(Object::parse(&marked).and_then(|marked| marked.meta(RECEIPT)), Some("7"));
    }
});
