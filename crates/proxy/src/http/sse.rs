//! Server-sent events, kept as they were written: a parser that gives only their data would lose ids and keep-alives.

use bytes::{Bytes, BytesMut};
use futures_util::{Stream, StreamExt, stream};

use crate::message::MESSAGE_BYTES;

/// One event, with the blank line that ends it.
pub(crate) struct Event(pub Bytes);

impl Event {
    pub fn message(data: &[u8]) -> Self {
        Self(Bytes::from_static(b"event: message\n\n")).with_data(Some(data))
    }

    pub fn keep_alive() -> Self {
        Self(Bytes::from_static(b":\n\n"))
    }

    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let text = self.0.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.0);
        text.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty())
    }

    fn field<'a>(line: &'a [u8], name: &str) -> Option<&'a [u8]> {
        let value = line.strip_prefix(name.as_bytes())?;
        let value = if value.is_empty() { value } else { value.strip_prefix(b":")? };
        Some(value.strip_prefix(b" ").unwrap_or(value))
    }

    /// Its data, unless that is empty.
    pub fn data(&self) -> Option<Bytes> {
        let data = self.lines().filter_map(|line| Self::field(line, "data")).collect::<Vec<_>>().join(&b'\n');
        (!data.trim_ascii().is_empty()).then(|| data.into())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.lines().filter_map(|line| Self::field(line, name)).last()?).ok()
    }

    /// The same event with other data, or none.
    pub fn with_data(&self, data: Option<&[u8]>) -> Self {
        let mut event = Vec::new();
        for line in self.lines().filter(|line| Self::field(line, "data").is_none()) {
            event.extend([line, b"\n"].concat());
        }
        for line in data.into_iter().flat_map(|data| data.split(|&byte| byte == b'\n' || byte == b'\r')) {
            event.extend([b"data: ", line, b"\n"].concat());
        }
        event.push(b'\n');
        Self(event.into())
    }
}

#[derive(Default)]
struct Splitter {
    buffer: BytesMut,
    scanned: usize,
    previous: u8,
    is_line_empty: bool,
}

impl Splitter {
    fn next(&mut self) -> Option<Event> {
        while let Some(&byte) = self.buffer.get(self.scanned) {
            self.scanned += 1;
            let is_second_half = std::mem::replace(&mut self.previous, byte) == b'\r' && byte == b'\n';
            let is_break = byte == b'\n' || byte == b'\r';
            if !is_second_half && std::mem::replace(&mut self.is_line_empty, is_break) && is_break {
                if byte == b'\r' && self.buffer.get(self.scanned) == Some(&b'\n') {
                    (self.scanned, self.previous) = (self.scanned + 1, b'\n');
                }
                return Some(Event(self.buffer.split_to(std::mem::take(&mut self.scanned)).freeze()));
            }
        }
        None
    }
}

/// The events in a stream of bytes. It ends at an error, or at an event that is past the limit.
pub(crate) fn events<E: 'static>(
    chunks: impl Stream<Item = Result<Bytes, E>> + Send + 'static,
) -> impl Stream<Item = Event> + Send {
    stream::unfold((chunks.map(Result::ok).boxed(), Splitter::default()), |(mut chunks, mut splitter)| async move {
        loop {
            if let Some(event) = splitter.next() {
                return Some((event, (chunks, splitter)));
            }
            let chunk = chunks.next().await.flatten().filter(|_| splitter.buffer.len() <= MESSAGE_BYTES)?;
            splitter.buffer.extend_from_slice(&chunk);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn splits_any_line_ending_in_any_chunks() {
        let text =
            b"\xef\xbb\xbfid: 1\r\ndata: a\r\ndata:b\r\n\r\n: ping\n\ndata: c\r\rdatum: x\ndata: d\n\ndata: cut off";
        for size in [1, 2, 7, text.len()] {
            let chunks = stream::iter(text.chunks(size).map(|chunk| Ok::<_, ()>(Bytes::from_static(chunk))));
            let found: Vec<_> = events(chunks).collect().await;
            assert_eq!(found.iter().filter_map(Event::data).collect::<Vec<_>>(), ["a\nb", "c", "d"]);
            assert_eq!(found.iter().flat_map(|event| event.0.clone()).collect::<Vec<_>>(), text[..text.len() - 13]);
            assert_eq!(found[0].with_data(Some(b"x\ny")).0, "id: 1\ndata: x\ndata: y\n\n");
        }
    }
}
