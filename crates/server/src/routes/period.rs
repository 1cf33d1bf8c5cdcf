//! The pack of a period, sent as it is written.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use nexus_store::{Error, PeriodExport, Place, Store};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, mpsc};

use super::timeline::time;
use crate::api::{Api, Call, Input, Output, STAFF};
use crate::failure::{Failure, Outcome};

/// Each export has a thread and a connection of its own, so that a slow download holds up no other read.
static EXPORTS: Semaphore = Semaphore::const_new(2);
const PIECE_BYTES: usize = 256 << 10;
/// A client that takes no piece for this long is given up.
const PATIENCE: Duration = Duration::from_secs(60);

inputs! {
    PeriodQuery {
        /// The period's first moment, such as 2026-01-01T00:00:00Z. By default, all that is in no archive.
        since: Option<String>,
        /// The first moment after it. By default, and at the latest, now.
        until: Option<String>,
        /// Add the arguments and outputs, with their salts.
        disclose: Option<bool>,
    }
}

type Piece = Result<Bytes, Error>;

/// Hands what is written to the response.
struct Pieces(mpsc::Sender<Piece>);

impl Pieces {
    fn send(&self, piece: Piece) -> io::Result<()> {
        let sent = Handle::current().block_on(self.0.send_timeout(piece, PATIENCE));
        sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Write for &Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(Ok(Bytes::copy_from_slice(bytes)))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_pack(place: &Place, export: PeriodExport, pieces: &Pieces) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(PIECE_BYTES, pieces);
    let written = Store::connect(place)?.read(|log| log.export_period(export, &mut out));
    if written.is_ok() {
        // Only a client that has gone makes this fail.
        _ = out.flush();
    }
    // What is left of a pack that failed is not sent.
    drop(out.into_parts());
    written.map(drop)
}

async fn export(call: Call, input: Input) -> Outcome<Output> {
    let PeriodQuery { since, until, disclose } = input.parse()?;
    let since = match since {
        Some(since) => time(&since)?,
        None => call.project.writer.read(|log| log.pruned()).await?.until.unwrap_or(Timestamp::UNIX_EPOCH),
    };
    // A pack must not seem to vouch for a time that is yet to come.
    let now = Timestamp::now() + SignedDuration::from_millis(1);
    let until = until.as_deref().map(time).transpose()?.unwrap_or(now).min(now);
    let export = PeriodExport { since, until, discloses: disclose == Some(true), breaks_lines: true };

    let permit = EXPORTS.try_acquire().map_err(|_| Failure::overloaded())?;
    let (sender, mut receiver) = mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        let pieces = Pieces(sender);
        if let Err(cause) = write_pack(&call.project.place, export, &pieces) {
            _ = pieces.send(Err(cause));
        }
        drop(permit);
    });

    // A refusal comes before the first piece, and gets its status. A later fault breaks the download off.
    let first = match receiver.recv().await {
        Some(Ok(first)) => first,
        Some(Err(Error::Refused(cause))) => return Err(Failure::invalid(cause)),
        Some(Err(cause)) => return Err(cause.into()),
        None => return Err(Failure::unavailable("the pack could not be written")),
    };
    let pieces = stream::iter([Ok(first)]).chain(stream::poll_fn(move |context| receiver.poll_recv(context)));
    Ok(Output::Other(([(CONTENT_TYPE, "application/json")], Body::from_stream(pieces)).into_response()))
}

pub fn add(api: &mut Api) {
    api.raw::<PeriodQuery, Value>(
        ("GET /api/evidence/period", STAFF, "Export all entries of a period as one pack"),
        Box::new(|call, input| export(call, input).boxed()),
    );
}
