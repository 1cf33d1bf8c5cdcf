//! What the `framing` fuzzer checks. It is here because the parsers are private.

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, stream};

use crate::http::sse;
use crate::message::{self, Object, RECEIPT};

/// Panics if a stream's events depend on how it is cut, or if a message does not stay JSON when a receipt goes in.
pub fn check_framing(bytes: &[u8]) {
    assert_eq!(event_data(bytes, 1), event_data(bytes, 4096));
    if let Ok(text) = str::from_utf8(bytes) {
        _ = message::items(text);
    }
    let Some(object) = Object::from_bytes(bytes) else { return };
    _ = object.request_id();
    _ = object.response_id();
    _ = object.ambiguous(&["method", "params"]);
    _ = object.without_receipt();
    let marked = object.with_meta(RECEIPT, "7");
    assert_eq!(Object::parse(&marked).and_then(|marked| marked.meta(RECEIPT)), Some("7"));
}

fn event_data(bytes: &[u8], chunk_size: usize) -> Vec<Bytes> {
    let chunks: Vec<_> = bytes.chunks(chunk_size).map(|chunk| Ok::<_, ()>(Bytes::copy_from_slice(chunk))).collect();
    let events = sse::events(stream::iter(chunks)).collect::<Vec<_>>().now_or_never();
    events.expect("chunks in memory are always ready").iter().filter_map(|event| event.data()).collect()
}

#[test]
fn a_stream_and_a_message_pass() {
    check_framing(b"event: message\r\ndata: {}\r\n\r\n:\n\n");
    check_framing(br#"{"id":1,"method":"tools/call","params":{}}"#);
}
