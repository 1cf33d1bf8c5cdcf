//! Anchoring with a time-stamp authority.

mod algorithms;
mod token;

use std::time::Duration;

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cms::cert::x509::Certificate;
use cms::cert::x509::ext::pkix::ExtendedKeyUsage;
use cms::cert::x509::spki::AlgorithmIdentifierOwned;
use der::asn1::{ObjectIdentifier, OctetString};
use der::{Any, Decode, Encode, Sequence};
use nexus_evidence::Digest;
use nexus_evidence::pack::Outcome;
use rustls_pki_types::{CertificateDer, UnixTime};
use token::{Imprint, Stamp, Unsupported};
use webpki::{EndEntityCert, KeyUsage};

use crate::http::post;

static TIME_STAMPING: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.3.8");

#[derive(Sequence)]
struct Request {
    version: u8,
    imprint: Imprint,
    nonce: u64,
    wants_certificate: bool,
}

/// Returns the token, as DER in Base64.
pub(crate) fn anchor(url: &str, digest: Digest) -> Result<String> {
    let algorithm = AlgorithmIdentifierOwned { oid: algorithms::SHA256, parameters: Some(Any::null()) };
    let imprint = Imprint { algorithm, digest: OctetString::new(digest.0)? };
    let request = Request { version: 1, imprint, nonce: rand::random(), wants_certificate: true };
    let reply = post(url, "application/timestamp-query", &request.to_der()?)?;
    let reply = Vec::<Any>::from_der(&reply).context("the authority's reply is not a time-stamp response")?;
    let [_status, token] = &reply[..] else {
        bail!(
            "the authority refused: {}",
            reply.first().and_then(stated_cause).as_deref().unwrap_or("it gave no cause")
        )
    };
    let token = token.to_der()?;
    Stamp::open(&token, digest)?;
    Ok(BASE64_STANDARD.encode(token))
}

fn stated_cause(status: &Any) -> Option<String> {
    let members: Vec<Any> = status.decode_as().ok()?;
    Some(members.get(1)?.decode_as::<Vec<String>>().ok()?.join(" "))
}

pub(crate) fn check(token: &str, roots: &[CertificateDer], digest: Digest) -> Result<(Outcome, String)> {
    let unchecked = |cause: &str| Ok((Outcome::Unchecked, format!("a time stamp is not confirmed: {cause}")));
    let Stamp { time, signer, certificates } = match Stamp::open(&BASE64_STANDARD.decode(token)?, digest) {
        Err(cause) if cause.is::<Unsupported>() => return unchecked(&cause.to_string()),
        stamp => stamp?,
    };
    if roots.is_empty() {
        return unchecked("give its authority's root with --tsa-root");
    }
    if !is_for_time_stamps(&signer) {
        return unchecked("its signer's certificate is not for time stamps");
    }
    let anchors: Vec<_> = roots.iter().filter_map(|root| webpki::anchor_from_trusted_cert(root).ok()).collect();
    // The certificate had to be valid when it signed, not now.
    let at = UnixTime::since_unix_epoch(Duration::from_secs(time.as_second().try_into()?));
    // The library would require the usage of each issuer too, which RFC 3161 does not.
    let usage = KeyUsage::required_if_present(TIME_STAMPING.as_bytes());
    let signer = EndEntityCert::try_from(&signer)?;
    match signer.verify_for_usage(&algorithms::all(), &anchors, &certificates, at, usage, None, None) {
        Ok(_) => Ok((Outcome::Ok, format!("confirmed by a trusted time-stamp authority at {time}"))),
        Err(cause) => unchecked(&format!("its authority is not under the given roots ({cause})")),
    }
}

fn is_for_time_stamps(certificate: &[u8]) -> bool {
    let usage = Certificate::from_der(certificate).and_then(|parsed| parsed.tbs_certificate.get::<ExtendedKeyUsage>());
    usage.is_ok_and(|usage| usage.is_some_and(|(_is_critical, usage)| usage.0.contains(&TIME_STAMPING)))
}
