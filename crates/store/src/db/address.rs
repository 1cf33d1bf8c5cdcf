//! Reading a PostgreSQL URL as libpq does, and as hosting providers write it.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;

use super::tls::{Check, Tls};
use crate::{Error, Result};

/// These are for other clients and poolers, and change nothing about a connection of ours.
const IGNORED: [&str; 11] = [
    "client_encoding",
    "connection_limit",
    "fallback_application_name",
    "gssencmode",
    "krbsrvname",
    "pool_timeout",
    "schema",
    "sslcompression",
    "sslsni",
    "supa",
    "uselibpqcompat",
];

/// The settings that the client library does not know.
#[derive(Default)]
struct TlsSettings {
    mode: Option<String>,
    root: Option<String>,
    certificate: Option<String>,
    key: Option<String>,
}

/// `variable` reads the environment, where libpq finds what the URL leaves out.
pub(super) fn read(url: &str, variable: &dyn Fn(&str) -> Option<String>) -> Result<(Config, Tls)> {
    let (rest, settings) = take_tls_settings(url.trim())?;
    let mut config: Config =
        rest.parse().map_err(|cause| refused(&format!("is not a PostgreSQL URL: {}", Error::from(cause))))?;
    let or_variable = |given: Option<String>, name| given.or_else(|| variable(name)).filter(|value| !value.is_empty());
    // Whoever names a root in the URL means it to be checked.
    let default_mode = if settings.root.is_some() { "require" } else { "prefer" };
    let root = or_variable(settings.root, "PGSSLROOTCERT");
    // The form `host=… sslmode=require` has no query, so the library has read its mode.
    let parsed_mode = match config.get_ssl_mode() {
        SslMode::Require => Some("require".to_owned()),
        SslMode::Disable => Some("disable".to_owned()),
        _ => None,
    };
    let mode = or_variable(settings.mode.or(parsed_mode), "PGSSLMODE");
    let mode = mode.as_deref().unwrap_or(default_mode);
    let names_system = root.as_deref() == Some("system");
    let root_file = root.filter(|_| !names_system).map(PathBuf::from);
    let (ssl_mode, check) = match (mode, root_file) {
        ("disable", _) => (SslMode::Disable, Check::Nothing),
        ("allow" | "prefer", _) => (SslMode::Prefer, Check::Nothing),
        ("no-verify", _) => (SslMode::Require, Check::Nothing),
        ("require" | "verify-ca", Some(file)) => (SslMode::Require, Check::Issuer(file)),
        ("verify-full", Some(file)) => (SslMode::Require, Check::IssuerAndName(file)),
        // Anyone can get a certificate from a public authority, so only the name makes it worth checking.
        ("require" | "verify-ca" | "verify-full", None) => (SslMode::Require, Check::SystemRoots),
        (other, _) => return Err(refused(&format!("has the sslmode `{other}`, which PostgreSQL does not have"))),
    };
    config.ssl_mode(ssl_mode);
    let identity = match (or_variable(settings.certificate, "PGSSLCERT"), or_variable(settings.key, "PGSSLKEY")) {
        (Some(certificate), Some(key)) => Some((certificate.into(), key.into())),
        (None, None) => None,
        _ => return Err(refused("needs both sslcert and sslkey, or neither")),
    };
    Ok((config, Tls { check, identity }))
}

/// The `url` crate cannot do this, since a URL may name several hosts.
fn take_tls_settings(url: &str) -> Result<(String, TlsSettings)> {
    let mut settings = TlsSettings::default();
    // A password may have a `?` in it.
    let after_password = url.find('@').unwrap_or(0);
    let query_start = url[after_password..].find('?').filter(|_| url.contains("://"));
    let Some(query_start) = query_start.map(|offset| after_password + offset) else {
        return Ok((url.replace("sslmode=verify-full", "sslmode=require"), settings));
    };
    let mut kept = Vec::new();
    for parameter in url[query_start + 1..].split('&').filter(|parameter| !parameter.is_empty()) {
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        let value = percent_decode_str(value).decode_utf8_lossy().into_owned();
        match (name, &*value) {
            ("sslmode", _) => settings.mode = Some(value),
            ("ssl", "true" | "1" | "require") => _ = settings.mode.get_or_insert("require".to_owned()),
            ("sslrootcert", _) => settings.root = Some(value),
            ("sslcert", _) => settings.certificate = Some(value),
            ("sslkey", _) => settings.key = Some(value),
            ("pgbouncer", "true") => {
                return Err(refused(
                    "is that of a transaction pooler, and Nexus needs session locks: use the direct URL",
                ));
            }
            ("gssencmode", "require") => return Err(refused("requires GSSAPI, which Nexus does not have")),
            _ if IGNORED.contains(&name) => {}
            _ => kept.push(parameter),
        }
    }
    Ok((format!("{}?{}", &url[..query_start], kept.join("&")), settings))
}

fn refused(problem: &str) -> Error {
    Error::Refused(format!("NEXUS_DATABASE_URL {problem}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_has_its_check() {
        let file = || PathBuf::from("/my ca.pem");
        let cases = [
            ("postgres://u:p@h/db", SslMode::Prefer, Check::Nothing),
            ("postgres://u:a?sslmode=disable@h/db", SslMode::Prefer, Check::Nothing),
            ("postgresql://u@h/db?sslmode=require&channel_binding=require", SslMode::Require, Check::SystemRoots),
            ("postgres://u@a,b:6/db?sslmode=verify-full&sslrootcert=system", SslMode::Require, Check::SystemRoots),
            ("postgres://u@h/db?sslmode=verify-ca", SslMode::Require, Check::SystemRoots),
            ("postgres://u@h/db?ssl=true&schema=public", SslMode::Require, Check::SystemRoots),
            ("postgres://u@h/db?sslrootcert=/my%20ca.pem", SslMode::Require, Check::Issuer(file())),
            (
                "postgres://h?sslrootcert=/my%20ca.pem&sslmode=verify-full",
                SslMode::Require,
                Check::IssuerAndName(file()),
            ),
            ("host=h user=u sslmode=verify-full", SslMode::Require, Check::SystemRoots),
        ];
        for (url, mode, check) in cases {
            let read = read(url, &|_| None).map(|(config, tls)| (config.get_ssl_mode(), tls.check));
            assert_eq!(read.ok(), Some((mode, check)), "{url}");
        }
    }
}
