//! Every call that leaves the server: no redirects, a size and a time limit, and only to addresses it may reach.

use std::fmt;
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::http::HeaderMap;
use nexus_network::address::Reach;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, ClientBuilder, Method, Proxy, RequestBuilder, StatusCode, Url, redirect};
use serde_json::Value;

use crate::access::header;
use crate::chat;

const REPLY_BYTES: usize = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Behind a proxy, names outside may not resolve at all.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(2);

/// Gives only the addresses that may be called, so that the one that is checked is the one that is used.
struct Resolver(bool);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let allows_private = self.0;
        Box::pin(async move {
            let all = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let allowed: Vec<_> = all.filter(|address| Reach::of(address.ip()).is_allowed(allows_private)).collect();
            if allowed.is_empty() {
                Err("it has no address that may be called".into())
            } else {
                Ok(Box::new(allowed.into_iter()) as Addrs)
            }
        })
    }
}

#[derive(Debug)]
pub enum Trouble {
    Unreachable(String),
    Timeout,
    /// It asks to be left alone for this long.
    Busy(Duration),
    /// It says that it could not, or would not, do this.
    Reported(String),
    Rejected(String),
    Chat(chat::Error),
    Failed(String),
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(cause) => write!(f, "cannot connect: {cause}"),
            Self::Timeout => f.write_str("no answer in time"),
            Self::Busy(pause) => write!(f, "it is busy, and asks to be called again in {} s", pause.as_secs()),
            Self::Chat(error) => error.fmt(f),
            Self::Reported(cause) | Self::Rejected(cause) | Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl From<reqwest::Error> for Trouble {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let root = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source())
            .last()
            .map(ToString::to_string)
            .unwrap_or_default();
        match () {
            () if error.is_connect() => Self::Unreachable(root),
            () if error.is_timeout() => Self::Timeout,
            () => Self::Failed(root),
        }
    }
}

/// A pool for each kind of caller, so that a connection that one may use is never lent to one that may not.
#[derive(Default)]
pub struct Outbound {
    public: Pool,
    private: Pool,
    proxied: Pool,
}

#[derive(Default)]
struct Pool(OnceLock<Result<Client, String>>);

pub struct Sending<'a> {
    request: Result<RequestBuilder, Trouble>,
    outbound: &'a Outbound,
    allows_private: bool,
}

pub struct Received {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Pool {
    fn client(&self, configure: impl FnOnce(ClientBuilder) -> ClientBuilder) -> Result<&Client, Trouble> {
        let built = self.0.get_or_init(|| {
            #[allow(deprecated, reason = "a second provider is a large C build")]
            let _already_set = rustls::crypto::ring::default_provider().install_default();
            let client = Client::builder().redirect(redirect::Policy::none()).no_proxy().user_agent("nexus");
            // Servers close idle connections after five seconds, and a call on one that is closing would count as a failure.
            let client = client.pool_idle_timeout(Duration::from_secs(4)).connect_timeout(CONNECT_TIMEOUT);
            configure(client).build().map_err(|cause| cause.to_string())
        });
        built.as_ref().map_err(|cause| Trouble::Failed(cause.clone()))
    }
}

impl Outbound {
    pub fn to(&self, method: Method, url: &str, allows_private: bool, milliseconds: i64) -> Sending<'_> {
        let pool = if allows_private { &self.private } else { &self.public };
        let client = pool.client(|client| client.dns_resolver(Arc::new(Resolver(allows_private))));
        let request = match Url::parse(url).ok().filter(|url| Reach::of_url(url).is_allowed(allows_private)) {
            Some(url) => client.map(|client| client.request(method, url)),
            None => Err(Trouble::Unreachable("its address may not be called".to_owned())),
        };
        let time_limit = Duration::from_millis(milliseconds.max(1) as u64);
        let request = request.map(|request| request.timeout(time_limit));
        Sending { request, outbound: self, allows_private }.header("accept", "application/json")
    }

    /// The client that takes this call through the environment's proxy, if it is to go there.
    async fn proxied(&self, url: &Url, allows_private: bool) -> Result<Option<&Client>, Trouble> {
        let proxy = nexus_egress::proxy_for(url.as_str());
        if proxy == Ok(None) {
            return Ok(None);
        }
        let mut addresses = Vec::new();
        if let Some(name) = url.domain()
            && let Ok(Ok(found)) = tokio::time::timeout(LOOKUP_TIMEOUT, tokio::net::lookup_host((name, 0))).await
        {
            addresses.extend(found.map(|address| address.ip()));
        }
        if !may_use_proxy(url, &addresses, allows_private) {
            return Ok(None);
        }
        proxy.map_err(|cause| Trouble::Unreachable(cause.to_string()))?;
        let by_environment = Proxy::custom(|url| nexus_egress::proxy_for(url.as_str()).ok().flatten());
        self.proxied.client(|client| client.proxy(by_environment)).map(Some)
    }
}

/// A proxy looks a name up again, and may get a forbidden address where this server got `addresses`. With TLS that gains
/// nothing, since the host there has no certificate for the name. Any other call goes direct, under [`Resolver`].
fn may_use_proxy(url: &Url, addresses: &[IpAddr], allows_private: bool) -> bool {
    match (url.domain(), url.scheme(), addresses) {
        (None, ..) => Reach::of_url(url) == Reach::Public,
        (_, "https", []) => allows_private,
        (_, "https", _) => addresses.iter().all(|address| Reach::of(*address) == Reach::Public),
        _ => false,
    }
}

impl Sending<'_> {
    fn change(self, change: impl FnOnce(RequestBuilder) -> RequestBuilder) -> Self {
        Self { request: self.request.map(change), ..self }
    }

    pub fn header(self, name: &'static str, value: &str) -> Self {
        self.change(|request| request.header(name, value))
    }

    pub fn bearer(self, token: Option<&str>) -> Self {
        self.change(|request| token.into_iter().fold(request, RequestBuilder::bearer_auth))
    }

    pub fn body(self, content_type: &str, body: String) -> Self {
        self.header("content-type", content_type).change(|request| request.body(body))
    }

    pub fn json(self, body: &Value) -> Self {
        self.body("application/json", body.to_string())
    }

    pub async fn send(self) -> Result<Received, Trouble> {
        let (direct, request) = self.request?.build_split();
        let request = request?;
        let client = self.outbound.proxied(request.url(), self.allows_private).await?.unwrap_or(&direct);
        let (mut response, mut body) = (client.execute(request).await?, Vec::new());
        while let Some(chunk) = response.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > REPLY_BYTES {
                return Err(Trouble::Failed(format!(
                    "its reply is larger than the limit of {} MiB",
                    REPLY_BYTES >> 20
                )));
            }
        }
        Ok(Received { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
    }
}

impl Received {
    /// The body of an error is left out, so that the server cannot be used to read other hosts' pages.
    pub fn json(&self) -> Result<Value, Trouble> {
        match self.status {
            StatusCode::OK => serde_json::from_slice(chat::without_byte_order_mark(&self.body))
                .map_err(|_| Trouble::Failed("its reply is not JSON".to_owned())),
            status => Err(match chat::pause(status.as_u16(), header(&self.headers, "retry-after")) {
                Some(pause) => Trouble::Busy(pause),
                None => Trouble::Failed(format!("it answered with HTTP {}", status.as_u16())),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxy_gets_only_calls_that_it_cannot_take_to_a_forbidden_address() -> anyhow::Result<()> {
        let cases = [
            ("https://a.example", "192.0.2.1", false, true),
            ("http://192.0.2.1", "", false, true),
            ("https://a.example", "", true, true),
            ("https://a.example", "", false, false),
            ("https://a.example", "192.0.2.1 10.0.0.1", false, false),
            ("https://a.example", "169.254.1.1", true, false),
            ("http://a.example", "192.0.2.1", true, false),
            ("https://10.0.0.1", "", true, false),
        ];
        for (url, addresses, allows_private, expected) in cases {
            let addresses: Vec<IpAddr> = addresses.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
            assert_eq!(may_use_proxy(&url.parse()?, &addresses, allows_private), expected, "{url} at {addresses:?}");
        }
        Ok(())
    }
}
