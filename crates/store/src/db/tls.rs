//! TLS to PostgreSQL, with each of libpq's ways to check a server.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres::{Client, Config, config::SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::der::{Decode, Encode};

use crate::{Error, Result};

/// What a server's certificate must show.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Check {
    /// Nothing, so the connection is safe only from those who just listen.
    Nothing,
    /// That it is from an authority in this file.
    Issuer(PathBuf),
    IssuerAndName(PathBuf),
    /// That it is from an authority that the system trusts, and has the host's name.
    SystemRoots,
}

#[derive(Clone)]
pub(super) struct Tls {
    pub check: Check,
    /// The files of the client's certificate and key.
    pub identity: Option<(PathBuf, PathBuf)>,
}

impl Tls {
    /// Must run inside a runtime, which then drives the connection.
    pub async fn connect(&self, mut config: Config) -> Result<Client> {
        let connector = MakeRustlsConnect::new(self.client_config()?);
        let mut connected = config.connect(connector.clone()).await;
        // A server that offers TLS may still take this client only without it.
        if config.get_ssl_mode() == SslMode::Prefer && connected.as_ref().is_err_and(may_work_without_tls) {
            connected = config.ssl_mode(SslMode::Disable).connect(connector).await.or(connected);
        }
        let (client, connection) = connected.map_err(|cause| self.explain(cause))?;
        tokio::spawn(connection);
        Ok(client)
    }

    fn client_config(&self) -> Result<ClientConfig> {
        #[allow(deprecated, reason = "a second provider is a large C build")]
        let provider = Arc::new(crypto::ring::default_provider());
        let algorithms = provider.signature_verification_algorithms;
        let failed = |cause: rustls::Error| Error::Database(cause.to_string());
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().map_err(failed)?;
        let own = |roots, checks_name| Arc::new(Verifier { roots, checks_name, algorithms });
        let builder = match &self.check {
            Check::SystemRoots => builder.with_platform_verifier().map_err(failed)?,
            Check::Nothing => builder.dangerous().with_custom_certificate_verifier(own(None, false)),
            Check::Issuer(file) => {
                builder.dangerous().with_custom_certificate_verifier(own(Some(certificates(file)?), false))
            }
            Check::IssuerAndName(file) => {
                builder.dangerous().with_custom_certificate_verifier(own(Some(certificates(file)?), true))
            }
        };
        let mut config = match &self.identity {
            None => builder.with_no_client_auth(),
            Some((certificate, key)) => {
                let key = PrivateKeyDer::from_pem_file(key).map_err(|cause| unreadable(key, &cause))?;
                builder.with_client_auth_cert(certificates(certificate)?, key).map_err(failed)?
            }
        };
        // `sslnegotiation=direct` needs this.
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(config)
    }

    fn explain(&self, cause: tokio_postgres::Error) -> Error {
        let advice = match (tls_error(&cause), &self.check) {
            (Some(rustls::Error::InvalidCertificate(CertificateError::NotValidForNameContext { .. })), _) => {
                "If the certificate names no host, use `sslmode=verify-ca&sslrootcert=FILE`, with its CA in FILE"
            }
            (Some(rustls::Error::InvalidCertificate(_)), Check::SystemRoots) => {
                "If the server has a CA of its own, get that from your provider, and add `sslrootcert=FILE` to the URL"
            }
            (Some(rustls::Error::InvalidCertificate(_)), _) => "Check that `sslrootcert` holds this server's CA",
            _ => return cause.into(),
        };
        match Error::from(cause) {
            Error::Database(problem) => Error::Database(format!("{problem}. {advice}")),
            other => other,
        }
    }
}

fn tls_error(cause: &tokio_postgres::Error) -> Option<&rustls::Error> {
    std::error::Error::source(cause)?.downcast_ref::<std::io::Error>()?.get_ref()?.downcast_ref()
}

/// The handshake failed, or `pg_hba.conf` has no line for it.
fn may_work_without_tls(cause: &tokio_postgres::Error) -> bool {
    tls_error(cause).is_some()
        || cause.code() == Some(&tokio_postgres::error::SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let text = std::fs::read(file).map_err(Error::io(file))?;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let read: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text).collect();
    match read.map_err(|cause| unreadable(file, &cause))? {
        none if none.is_empty() => Err(unreadable(file, &"it has no PEM certificate")),
        all => Ok(all),
    }
}

fn unreadable(file: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::Refused(format!("cannot use {}: {cause}", file.display()))
}

#[derive(Debug)]
struct Verifier {
    /// `None` takes any certificate.
    roots: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        // A self-signed certificate is given as its own root, which the library does not take as a chain.
        if let Some(roots) = self.roots.as_ref().filter(|roots| !roots.contains(certificate)) {
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(roots.iter().cloned());
            let parsed = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&parsed, &store, intermediates, now, self.algorithms.all)?;
        }
        if self.checks_name {
            verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    /// Goes by the key alone, since the library reads no certificate of version 1, which `openssl x509 -req` makes.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let parsed = x509_cert::Certificate::from_der(certificate);
        let key = parsed.and_then(|parsed| parsed.tbs_certificate.subject_public_key_info.to_der());
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
