//! Records the requests that are turned away for their token, at a rate that cannot fill the log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use nexus_evidence::body::Denial;
use nexus_store::new_trace_id;

use crate::notary::Notary;
use crate::{locked, warn};

const WINDOW: Duration = Duration::from_secs(60);
/// In each window this many get an entry each, and the rest get one together.
const RECORDED: u64 = 10;

/// When the window began, and how many have been turned away in it.
#[derive(Default)]
pub(super) struct Denials(Mutex<Option<(Instant, u64)>>);

async fn log(notary: &Notary, reason: &str, token: Option<String>, requests: u64) {
    let denial = Denial { mcp_deployment_id: notary.server.clone(), reason: reason.to_owned(), requests, token };
    notary.writer.write(move |tx| tx.record(&new_trace_id(), &denial, &[]).map(drop)).await.unwrap_or_else(warn);
}

impl Denials {
    pub async fn record(&self, notary: &Notary, reason: &str, token_id: Option<String>) {
        let count = {
            let mut window = locked(&self.0);
            let (_, count) = window.get_or_insert_with(|| (Instant::now(), 0));
            *count += 1;
            *count
        };
        if count <= RECORDED {
            log(notary, reason, token_id, 1).await;
        }
    }

    /// Ends the window if it is over, or if the proxy is stopping.
    pub async fn sweep(&self, notary: &Notary, is_stopping: bool) {
        let ended = locked(&self.0).take_if(|(start, _)| is_stopping || start.elapsed() >= WINDOW);
        if let Some((_, count)) = ended
            && count > RECORDED
        {
            log(notary, "unknown-token", None, count - RECORDED).await;
        }
    }
}
