//! A server as two queues of messages, and the framing of messages as lines.

use bytes::Bytes;
use nexus_evidence::body::Status;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use crate::message::{MESSAGE_BYTES, id_key};

/// The most messages that wait in one direction.
pub(crate) const QUEUE: usize = 64;
const BUFFER_BYTES: usize = 64 << 10;
/// How much of each end of an overlong line is searched for its id.
const END_BYTES: usize = 256;

/// A connection to a server. Dropping `to_server` ends it.
pub(crate) struct Pipe {
    pub to_server: mpsc::Sender<Bytes>,
    pub from_server: mpsc::Receiver<Incoming>,
}

pub(crate) enum Incoming {
    Message(Bytes),
    Lost(Loss),
}

/// A message that will not come, or cannot be delivered.
pub(crate) struct Loss {
    /// The request that it belongs to; `null` if that is not known.
    pub id: String,
    pub status: Status,
    pub note: String,
    /// The server's own error response, if it gave one.
    pub reply: Option<Bytes>,
}

/// Sends on each line that is not blank, until either end closes.
pub(crate) async fn read_lines(source: impl AsyncRead + Unpin, lines: mpsc::Sender<Incoming>) -> std::io::Result<()> {
    let mut source = BufReader::with_capacity(BUFFER_BYTES, source);
    loop {
        let mut line = Vec::new();
        if (&mut source).take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        let incoming = if line.len() > MESSAGE_BYTES && !line.ends_with(b"\n") {
            let head = line[..END_BYTES].to_vec();
            while !line.ends_with(b"\n") {
                line.drain(..line.len() - END_BYTES);
                if (&mut source).take(BUFFER_BYTES as u64).read_until(b'\n', &mut line).await? == 0 {
                    break;
                }
            }
            let id = id_at_either_end(&head, &line[line.len() - END_BYTES..]).unwrap_or("null".to_owned());
            let note = format!("a message is larger than the limit of {} MiB", MESSAGE_BYTES >> 20);
            Incoming::Lost(Loss { id, status: Status::Unknown, note, reply: None })
        } else {
            let line = Bytes::from(line);
            match line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line).trim_ascii() {
                [] => continue,
                message => Incoming::Message(line.slice_ref(message)),
            }
        };
        if lines.send(incoming).await.is_err() {
            return Ok(());
        }
    }
}

/// The id of a message, if it stands before or after the nested value that makes the message long.
fn id_at_either_end(head: &[u8], tail: &[u8]) -> Option<String> {
    let (head, tail) = (String::from_utf8_lossy(head), String::from_utf8_lossy(tail));
    let before = head.trim_start().strip_prefix('{').and_then(|members| members.split(['{', '[']).next());
    let after = tail.trim_end().strip_suffix('}').and_then(|members| members.rsplit(['}', ']']).next());
    before.into_iter().chain(after).find_map(|members| {
        let value = members.split_once("\"id\"")?.1.trim_start().strip_prefix(':')?;
        let mut values = serde_json::Deserializer::from_str(value).into_iter::<&serde_json::value::RawValue>();
        Some(id_key(values.next()?.ok()?.get()))
    })
}

/// Writes each message as one line, until the queue closes.
pub(crate) async fn write_lines(
    mut sink: impl AsyncWrite + Unpin,
    mut messages: mpsc::Receiver<Bytes>,
) -> std::io::Result<()> {
    let mut batch = Vec::new();
    while messages.recv_many(&mut batch, QUEUE).await > 0 {
        let mut lines = Vec::with_capacity(batch.iter().map(|message| message.len() + 1).sum());
        for message in batch.drain(..) {
            // In JSON a line break is only ever space. A reader that ends a line there could find a second message.
            lines.extend(message.iter().map(|&byte| if byte == b'\n' || byte == b'\r' { b' ' } else { byte }));
            lines.push(b'\n');
        }
        sink.write_all(&lines).await?;
        sink.flush().await?;
    }
    Ok(())
}
