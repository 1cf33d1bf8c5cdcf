//! `nexus otlp`: sends each call to an OpenTelemetry receiver as a span, at least once.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use nexus_evidence::Digest;
use nexus_report::otlp::{Batch, Export, rejections};
use nexus_store::Store;
use serde_json::json;
use url::Url;

use super::cursor::Cursor;
use crate::terminal::{self, Output, count};
use crate::{Outcome, home};

const POLL: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(after_help = "Headers come from OTEL_EXPORTER_OTLP_HEADERS, and the service's name from OTEL_SERVICE_NAME.")]
pub struct Args {
    /// The receiver's OTLP/HTTP address, to which /v1/traces is added [env: OTEL_EXPORTER_OTLP_ENDPOINT]
    #[arg(value_name = "URL")]
    endpoint: Option<String>,
    /// Keep running, and wait for a receiver that is down
    #[arg(long)]
    follow: bool,
    /// Also send each call's arguments and output
    #[arg(long)]
    with_content: bool,
}

struct Receiver {
    url: String,
    headers: Vec<(String, String)>,
    agent: ureq::Agent,
}

/// Why a batch was not taken.
enum Failure {
    /// It may be taken later, after this long if the receiver says.
    ForNow(anyhow::Error, Option<Duration>),
    ForGood(anyhow::Error),
}

impl Receiver {
    fn new(endpoint: Option<String>) -> Result<Self> {
        let with_path =
            |base: String| format!("{}/v1/traces", base.trim_end_matches('/').trim_end_matches("/v1/traces"));
        let url = endpoint
            .map(with_path)
            .or_else(|| home::variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"))
            .or_else(|| home::variable("OTEL_EXPORTER_OTLP_ENDPOINT").map(with_path))
            .context("name the receiver, such as http://localhost:4318, or set OTEL_EXPORTER_OTLP_ENDPOINT")?;
        if !Url::parse(&url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            bail!("the receiver's address must start with http:// or https://");
        }
        let listed = home::variable("OTEL_EXPORTER_OTLP_TRACES_HEADERS")
            .or_else(|| home::variable("OTEL_EXPORTER_OTLP_HEADERS"));
        let mut headers = Vec::new();
        for pair in listed.iter().flat_map(|listed| listed.split(',')).filter(|pair| !pair.trim().is_empty()) {
            let (name, value) = pair.split_once('=').context("OTLP's headers are NAME=VALUE, with commas between")?;
            let value = percent_encoding::percent_decode_str(value.trim()).decode_utf8_lossy();
            headers.push((name.trim().to_owned(), value.into_owned()));
        }
        let settings = nexus_egress::client_for(&url)?;
        // A redirect would drop the spans, and fetch some page instead.
        let agent =
            settings.max_redirects(0).http_status_as_error(false).timeout_global(Some(TIMEOUT)).build().new_agent();
        Ok(Self { url, headers, agent })
    }

    /// Returns how many of the spans the receiver dropped.
    fn send(&self, batch: &Batch) -> Result<usize, Failure> {
        let mut request = self.agent.post(&self.url).content_type("application/x-protobuf");
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let unreachable = |cause| Failure::ForNow(anyhow!("the receiver cannot be reached: {cause}"), None);
        let mut response = request.send(&batch.body[..]).map_err(unreachable)?;
        let status = response.status();
        if !status.is_success() {
            let cause = anyhow!("the receiver answered with HTTP {status}");
            let seconds = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
            // These are the statuses that OTLP lets a client try again.
            let may_retry = matches!(status.as_u16(), 429 | 502 | 503 | 504);
            return Err(if may_retry {
                Failure::ForNow(cause, seconds.map(Duration::from_secs))
            } else {
                Failure::ForGood(cause)
            });
        }
        if response.body().mime_type().is_some_and(|kind| kind.to_ascii_lowercase().contains("html")) {
            return Err(Failure::ForGood(anyhow!("the receiver answered with a web page, so it is no OTLP receiver")));
        }
        let Some((dropped, why)) = rejections(&response.body_mut().read_to_vec().unwrap_or_default()) else {
            return Ok(0);
        };
        terminal::warning(&format!("the receiver dropped {dropped} spans: {why}"));
        Ok(dropped.try_into().unwrap_or_default())
    }

    fn send_patiently(&self, batch: &Batch, waits: bool) -> Result<usize> {
        let mut pause = FIRST_PAUSE;
        loop {
            match self.send(batch) {
                Ok(dropped) => return Ok(dropped),
                Err(Failure::ForNow(cause, asked)) if waits => {
                    terminal::warning(&format!("{cause}. Trying again"));
                    std::thread::sleep(asked.unwrap_or(pause).clamp(FIRST_PAUSE, 10 * LONGEST_PAUSE));
                    pause = LONGEST_PAUSE.min(2 * pause);
                }
                Err(Failure::ForNow(cause, _) | Failure::ForGood(cause)) => {
                    return Err(cause.context("the calls that are left will be sent by the next run"));
                }
            }
        }
    }
}

/// Each log has a cursor for each receiver.
fn cursor_of(store: &mut Store, receiver: &Receiver) -> Result<Cursor> {
    let did = store.read(|log| log.did())?;
    std::fs::create_dir_all(store.home().path(""))?;
    let name = format!("otlp-{:.12}.cursor", Digest::of(format!("{did} {}", receiver.url)));
    let path = store.home().path(&name);
    store.read(|log| Cursor::open(path, log))
}

pub fn run(Args { endpoint, follow, with_content }: Args, out: &mut Output) -> Result<Outcome> {
    let receiver = Receiver::new(endpoint)?;
    let service = home::variable("OTEL_SERVICE_NAME").unwrap_or_else(|| "nexus".to_owned());
    let export = Export { service, has_content: with_content };
    let mut store = home::open_existing()?;
    let mut cursor = cursor_of(&mut store, &receiver)?;
    let (mut sent, mut dropped) = (0, 0);
    home::recover(&mut store);
    let mut has_missed_archive = false;
    loop {
        let pruned = store.read(|log| log.pruned())?;
        if let Some(until) = pruned.until.filter(|_| cursor.next_index() < pruned.before_index && !has_missed_archive) {
            terminal::warning(&format!("calls from before {until} moved to an archive pack before they were sent"));
            has_missed_archive = true;
        }
        let batch = store.read(|log| export.batch(log, cursor.next_index()))?;
        if batch.next_index == cursor.next_index() {
            if !follow {
                break;
            }
            std::thread::sleep(POLL);
            home::recover(&mut store);
            continue;
        }
        if batch.spans > 0 {
            dropped += receiver.send_patiently(&batch, follow)?;
            sent += batch.spans;
        }
        store.read(|log| cursor.advance(batch.next_index, log))?;
    }
    out.result(&json!({ "sent": sent, "dropped": dropped }), format!("sent {}", count(sent, "call")))?;
    Ok(if dropped == 0 && !has_missed_archive { Outcome::Green } else { Outcome::NotGreen })
}
