//! Calling a node or an authority.
//!
//! Many authorities are at plain `http` URLs. The blocking client asks a proxy for a tunnel even to those, which proxies
//! refuse, so this uses the other.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use reqwest::{Client, Proxy, redirect};

const TIMEOUT: Duration = Duration::from_secs(20);
const REPLY_BYTES: usize = 4 << 20;

static CLIENT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| {
    #[allow(deprecated, reason = "a second provider is a large C build")]
    let _already_set = rustls::crypto::ring::default_provider().install_default();
    let proxy = Proxy::custom(|url| nexus_egress::proxy_for(url.as_str()).ok().flatten());
    // Each call has a runtime of its own, which no connection outlives.
    let client = Client::builder().pool_max_idle_per_host(0).redirect(redirect::Policy::none());
    client.proxy(proxy).timeout(TIMEOUT).user_agent("nexus").build()
});

/// A URL's host, and its port if it names one. The rest may be a secret.
pub(crate) fn host(url: &str) -> String {
    // A service's name is stored, so a default port that is spelled out stays in it.
    let authority =
        url.split_once("://").map_or("", |(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or_default());
    authority.rsplit('@').next().unwrap_or_default().to_owned()
}

pub(crate) fn post(url: &str, content_type: &str, body: &[u8]) -> Result<Vec<u8>> {
    nexus_egress::proxy_for(url)?;
    let client = CLIENT.as_ref().map_err(|cause| anyhow!("{cause}"))?;
    let unreached = |cause: reqwest::Error| anyhow!(cause.without_url()).context(format!("cannot reach {}", host(url)));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let request = client.post(url).header("content-type", content_type).body(body.to_vec());
        let mut response = request.send().await.map_err(unreached)?;
        ensure!(response.status().is_success(), "{} answered with HTTP {}", host(url), response.status());
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreached)? {
            reply.extend_from_slice(&chunk);
            ensure!(reply.len() <= REPLY_BYTES, "{} sent more than {} MiB", host(url), REPLY_BYTES >> 20);
        }
        Ok(reply)
    })
}
