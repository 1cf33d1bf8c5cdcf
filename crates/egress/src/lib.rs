//! How every HTTP client of Nexus leaves the machine.
//!
//! Certificates are checked against the system's roots. The proxy is the one that `HTTPS_PROXY`, `HTTP_PROXY` or
//! `ALL_PROXY` names, unless `NO_PROXY` lists the host. Loopback is always called directly.

use std::net::IpAddr;

use hyper_util::client::proxy::matcher::Matcher;
use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// A variable that names a proxy which cannot be used. Its value is left out, since it may hold a password.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0} is not the URL of an HTTP proxy: change it, or list the host in NO_PROXY")]
pub struct BadProxy(String);

/// Whether a URL's host is this machine.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The URL of the proxy for a call to `url`, or `None` if the call goes direct.
pub fn proxy_for(url: &str) -> Result<Option<String>, BadProxy> {
    choose_proxy(url, &|name| std::env::var(name).ok())
}

/// The settings of a blocking client that calls `url`. It follows no redirect, since the next host may need another
/// proxy.
pub fn client_for(url: &str) -> Result<ConfigBuilder<AgentScope>, BadProxy> {
    let proxy = proxy_for(url)?.and_then(|proxy| ureq::Proxy::new(&proxy).ok());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    Ok(Agent::config_builder().proxy(proxy).tls_config(tls).max_redirects(0))
}

fn choose_proxy(url: &str, environment: &dyn Fn(&str) -> Option<String>) -> Result<Option<String>, BadProxy> {
    // As in curl, the name in lower case comes first.
    let variable = |name: &str| {
        [name.to_owned(), name.to_ascii_uppercase()].into_iter().find_map(|name| {
            let value = environment(&name)?.trim().to_owned();
            (!value.is_empty()).then_some((name, value))
        })
    };
    let target: Uri = url.parse().unwrap_or_default();
    let Some(host) = target.host() else { return Ok(None) };
    if is_loopback(host) || variable("no_proxy").is_some_and(|(_, list)| is_listed(&target, &list)) {
        return Ok(None);
    }
    let own = if target.scheme_str() == Some("https") { "https_proxy" } else { "http_proxy" };
    let Some((name, value)) = variable(own).or_else(|| variable("all_proxy")) else { return Ok(None) };
    let proxy = if value.contains("://") { value } else { format!("http://{value}") };
    let is_http = proxy.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    if is_http && ureq::Proxy::new(&proxy).is_ok() { Ok(Some(proxy)) } else { Err(BadProxy(name)) }
}

fn is_listed(target: &Uri, list: &str) -> bool {
    // The library reads `.example.com`, but not `*.example.com`.
    Matcher::builder().all("http://proxy").no(list.replace("*.", ".")).build_lossy().intercept(target).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &str) -> Result<Option<String>, BadProxy> {
        let environment = |name: &str| {
            variables.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        };
        choose_proxy(url, &environment)
    }

    #[test]
    fn the_usual_variables_pick_the_proxy() {
        let cases = [
            ("https://a.example", "", None),
            ("https://a.example", "HTTPS_PROXY=http://p:1 ALL_PROXY=socks5://q", Some("http://p:1")),
            ("https://a.example", "HTTPS_PROXY=http://p:1 https_proxy=q:2", Some("http://q:2")),
            ("https://a.example", "https_proxy= ALL_PROXY=http://me:pw@p:1", Some("http://me:pw@p:1")),
            ("https://a.example", "HTTP_PROXY=http://p:1", None),
            ("http://a.example", "HTTPS_PROXY=http://p:1", None),
            ("http://a.example", "HTTP_PROXY=http://p:1 NO_PROXY=b.example", Some("http://p:1")),
            ("http://a.example", "HTTP_PROXY=http://p:1 NO_PROXY=b.example,example", None),
            ("http://a.example", "HTTP_PROXY=http://p:1 no_proxy=*.example", None),
            ("http://10.1.2.3", "HTTP_PROXY=http://p:1 NO_PROXY=10.0.0.0/8", None),
            ("http://10.1.2.3", "HTTP_PROXY=http://p:1 NO_PROXY=*", None),
            ("http://127.0.0.2:9", "ALL_PROXY=http://p:1", None),
            ("https://LOCALHOST", "ALL_PROXY=socks5://p:1", None),
            ("http://[::1]:9", "ALL_PROXY=http://p:1", None),
        ];
        for (url, variables, proxy) in cases {
            assert_eq!(chosen(url, variables), Ok(proxy.map(str::to_owned)), "{url} with {variables}");
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_never_bypassed() {
        for value in ["socks5://me:secret@p:1", "http://[", "ftp://p"] {
            assert_eq!(chosen("https://a.example", &format!("ALL_PROXY={value}")), Err(BadProxy("ALL_PROXY".into())));
        }
    }
}
