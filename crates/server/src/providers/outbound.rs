//! Every call that leaves the server: no redirects, no proxy, a size and a time limit, and only to addresses it may reach.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::http::HeaderMap;
use nexus_network::address::Reach;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url, redirect};
use serde_json::Value;

use crate::access::header;
use crate::chat;

const REPLY_BYTES: usize = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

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

/// Two pools, so that a connection that one caller may use is never lent to one that may not.
#[derive(Default)]
pub struct Outbound([OnceLock<Result<Client, String>>; 2]);

pub struct Sending(Result<RequestBuilder, Trouble>);

pub struct Received {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Outbound {
    pub fn to(&self, method: Method, url: &str, allows_private: bool, milliseconds: i64) -> Sending {
        let client = self.0[usize::from(allows_private)].get_or_init(|| {
            #[allow(deprecated, reason = "a second provider is a large C build")]
            let _already_set = rustls::crypto::ring::default_provider().install_default();
            let client = Client::builder()
                .redirect(redirect::Policy::none())
                .no_proxy()
                .dns_resolver(Arc::new(Resolver(allows_private)));
            // Servers close idle connections after five seconds, and a call on one that is closing would count as a failure.
            let client =
                client.pool_idle_timeout(Duration::from_secs(4)).connect_timeout(CONNECT_TIMEOUT).user_agent("nexus");
            client.build().map_err(|cause| cause.to_string())
        });
        let url = Url::parse(url).ok().filter(|url| Reach::of_url(url).is_allowed(allows_private));
        Sending(match (client, url) {
            (Ok(client), Some(url)) => Ok(client
                .request(method, url)
                .header("accept", "application/json")
                .timeout(Duration::from_millis(milliseconds.max(1) as u64))),
            (Err(cause), _) => Err(Trouble::Failed(cause.clone())),
            (_, None) => Err(Trouble::Unreachable("its address may not be called".to_owned())),
        })
    }
}

impl Sending {
    pub fn header(self, name: &'static str, value: &str) -> Self {
        Self(self.0.map(|request| request.header(name, value)))
    }

    pub fn bearer(self, token: Option<&str>) -> Self {
        Self(self.0.map(|request| token.into_iter().fold(request, RequestBuilder::bearer_auth)))
    }

    pub fn body(self, content_type: &str, body: String) -> Self {
        Self(self.header("content-type", content_type).0.map(|request| request.body(body)))
    }

    pub fn json(self, body: &Value) -> Self {
        self.body("application/json", body.to_string())
    }

    pub async fn send(self) -> Result<Received, Trouble> {
        let (mut response, mut body) = (self.0?.send().await?, Vec::new());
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
            StatusCode::OK => {
                serde_json::from_slice(&self.body).map_err(|_| Trouble::Failed("its reply is not JSON".to_owned()))
            }
            status => Err(match chat::pause(status.as_u16(), header(&self.headers, "retry-after")) {
                Some(pause) => Trouble::Busy(pause),
                None => Trouble::Failed(format!("it answered with HTTP {}", status.as_u16())),
            }),
        }
    }
}
