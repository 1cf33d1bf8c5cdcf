//! Anchoring with a time-stamp authority.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cms::cert::x509::spki::AlgorithmIdentifierOwned;
use cms::content_info::ContentInfo;
use cms::signed_data::{SignedData, SignerInfo};
use der::asn1::{ObjectIdentifier, OctetString};
use der::{Any, Decode, Encode, Sequence, Tag, Tagged};
use jiff::Timestamp;
use nexus_evidence::Digest;
use nexus_evidence::pack::Outcome;
use rustls_pki_types::{CertificateDer, SignatureVerificationAlgorithm, UnixTime};
use sha2::{Digest as _, Sha256, Sha384, Sha512};
use webpki::{EndEntityCert, KeyUsage, ring};

use crate::{Anchor, post};

const SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1");
const SHA384: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.2");
const SHA512: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.3");
const TST_INFO: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.1.4");
const MESSAGE_DIGEST: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.4");
/// The extended key usage 1.3.6.1.5.5.7.3.8, encoded.
const TIME_STAMPING: &[u8] = &[0x2b, 6, 1, 5, 5, 7, 3, 8];

#[derive(Sequence)]
struct Imprint {
    algorithm: AlgorithmIdentifierOwned,
    digest: OctetString,
}

#[derive(Sequence)]
struct Request {
    version: u8,
    imprint: Imprint,
    nonce: u64,
    wants_certificate: bool,
}

/// A token that is for the digest, and is signed by one of the certificates in it.
struct Stamp {
    time: Timestamp,
    signer: CertificateDer<'static>,
    certificates: Vec<CertificateDer<'static>>,
}

pub(crate) fn anchor(url: &str, digest: Digest) -> Result<Anchor> {
    let algorithm = AlgorithmIdentifierOwned { oid: SHA256, parameters: Some(Any::null()) };
    let imprint = Imprint { algorithm, digest: OctetString::new(digest.0)? };
    let request = Request { version: 1, imprint, nonce: rand::random(), wants_certificate: true };
    let reply = post(url, "application/timestamp-query", &request.to_der()?)?;
    let reply = Vec::<Any>::from_der(&reply).context("the authority's reply is not a time-stamp response")?;
    let token = reply.get(1).context("the authority refused")?.to_der()?;
    open(&token, digest)?;
    Ok(Anchor::Rfc3161 { token: BASE64_STANDARD.encode(token) })
}

pub(crate) fn check(token: &str, roots: &[CertificateDer], digest: Digest) -> Result<(Outcome, String)> {
    let Stamp { time, signer, certificates } = open(&BASE64_STANDARD.decode(token)?, digest)?;
    let anchors: Vec<_> = roots.iter().filter_map(|root| webpki::anchor_from_trusted_cert(root).ok()).collect();
    // The certificate had to be valid when it signed, not now.
    let at = UnixTime::since_unix_epoch(Duration::from_secs(time.as_second().try_into()?));
    let usage = KeyUsage::required(TIME_STAMPING);
    let signer = EndEntityCert::try_from(&signer)?;
    Ok(match signer.verify_for_usage(webpki::ALL_VERIFICATION_ALGS, &anchors, &certificates, at, usage, None, None) {
        Ok(_) => (Outcome::Ok, format!("confirmed by a trusted time-stamp authority at {time}")),
        Err(_) if roots.is_empty() => {
            (Outcome::Unchecked, "a time stamp is not confirmed: give its authority's root with --tsa-root".to_owned())
        }
        Err(cause) => (
            Outcome::Unchecked,
            format!("a time stamp is not confirmed: its authority is not under the given roots ({cause})"),
        ),
    })
}

fn open(token: &[u8], digest: Digest) -> Result<Stamp> {
    let malformed = "the time stamp is malformed";
    let signed: SignedData =
        ContentInfo::from_der(token).and_then(|info| info.content.decode_as()).context(malformed)?;
    let content =
        signed.encap_content_info.econtent.as_ref().filter(|_| signed.encap_content_info.econtent_type == TST_INFO);
    let content = content.context(malformed)?.value();
    let fields = Vec::<Any>::from_der(content).context(malformed)?;
    let [_version, _policy, imprint, _serial, time, ..] = &fields[..] else { bail!(malformed) };
    let imprint: Imprint = imprint.decode_as().context(malformed)?;
    ensure!(
        imprint.algorithm.oid == SHA256 && imprint.digest.as_bytes() == digest.0,
        "the time stamp is for something else"
    );
    // A time stamp may have fractions of a second, which the time type of X.509 forbids.
    let seconds = time.value().get(..14).filter(|_| time.tag() == Tag::GeneralizedTime).context(malformed)?;
    let time = jiff::tz::Offset::UTC.to_timestamp(jiff::civil::DateTime::strptime("%Y%m%d%H%M%S", seconds)?)?;

    let certificates =
        signed.certificates.iter().flat_map(|set| set.0.iter()).map(|choice| Ok(choice.to_der()?.into()));
    let certificates: Vec<CertificateDer> = certificates.collect::<Result<_>>()?;
    let info = signed.signer_infos.0.get(0).context(malformed)?;
    let signer = certificates.iter().find(|certificate| has_signed(certificate, info, content).is_some());
    Ok(Stamp { time, signer: signer.context("the time stamp's signature does not match")?.clone(), certificates })
}

fn has_signed(certificate: &CertificateDer, info: &SignerInfo, content: &[u8]) -> Option<()> {
    let (hash, algorithms): (_, Vec<&dyn SignatureVerificationAlgorithm>) = match info.digest_alg.oid {
        SHA256 => (
            Sha256::digest(content).to_vec(),
            vec![ring::RSA_PKCS1_2048_8192_SHA256, ring::ECDSA_P256_SHA256, ring::ECDSA_P384_SHA256],
        ),
        SHA384 => (
            Sha384::digest(content).to_vec(),
            vec![ring::RSA_PKCS1_2048_8192_SHA384, ring::ECDSA_P256_SHA384, ring::ECDSA_P384_SHA384],
        ),
        SHA512 => (Sha512::digest(content).to_vec(), vec![ring::RSA_PKCS1_2048_8192_SHA512, ring::ED25519]),
        _ => return None,
    };
    let attributes = info.signed_attrs.as_ref()?;
    let stated = attributes.iter().find(|attribute| attribute.oid == MESSAGE_DIGEST)?.values.get(0)?;
    let (certificate, message) = (EndEntityCert::try_from(certificate).ok()?, attributes.to_der().ok()?);
    let verifies = |algorithm| certificate.verify_signature(algorithm, &message, info.signature.as_bytes()).is_ok();
    (stated.value() == hash && algorithms.into_iter().any(verifies)).then_some(())
}
