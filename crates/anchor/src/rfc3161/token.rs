//! Reading a time-stamp token, and checking its own signature.

use anyhow::{Context, Result, bail, ensure};
use cms::cert::x509::spki::AlgorithmIdentifierOwned;
use cms::content_info::ContentInfo;
use cms::signed_data::{EncapsulatedContentInfo, SignerInfo, SignerInfos};
use der::asn1::{ObjectIdentifier, OctetString};
use der::{Any, Decode, Encode, Reader, Sequence, SliceReader, Tag, TagNumber, Tagged};
use jiff::Timestamp;
use nexus_evidence::Digest;
use rustls_pki_types::CertificateDer;
use webpki::EndEntityCert;

use super::algorithms::{Hash, SHA256};

const TST_INFO: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.1.4");
const MESSAGE_DIGEST: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.4");
const CERTIFICATES: Tag = Tag::ContextSpecific { constructed: true, number: TagNumber::N0 };
const MOST_CERTIFICATES: usize = 16;
const MALFORMED: &str = "the time stamp is malformed";

#[derive(Sequence)]
pub(super) struct Imprint {
    pub algorithm: AlgorithmIdentifierOwned,
    pub digest: OctetString,
}

/// A token that is for the digest, and is signed by one of the certificates in it.
pub(super) struct Stamp {
    pub time: Timestamp,
    pub signer: CertificateDer<'static>,
    pub certificates: Vec<CertificateDer<'static>>,
}

/// The token may be sound, but Nexus cannot tell.
#[derive(Debug, thiserror::Error)]
#[error("it is signed with a digest or key that Nexus does not check")]
pub(super) struct Unsupported;

impl Stamp {
    pub fn open(token: &[u8], digest: Digest) -> Result<Self> {
        // The library's `SignedData` refuses a certificate that is listed twice, as authorities do list their own.
        let signed: Vec<Any> =
            ContentInfo::from_der(token).and_then(|info| info.content.decode_as()).context(MALFORMED)?;
        let [_version, _digests, content, optional @ .., signers] = &signed[..] else { bail!(MALFORMED) };
        let content: EncapsulatedContentInfo = content.decode_as().context(MALFORMED)?;
        ensure!(content.econtent_type == TST_INFO, MALFORMED);
        let content = content.econtent.as_ref().context(MALFORMED)?.value();
        let time = time_of(content, digest)?;

        let listed = optional.iter().find(|member| member.tag() == CERTIFICATES);
        let certificates = certificates(listed.context("the time stamp has no certificate")?).context(MALFORMED)?;
        let signers = SignerInfos::from_der(&signers.to_der()?).context(MALFORMED)?;
        let signer = find_signer(&certificates, signers.0.get(0).context(MALFORMED)?, content)?.clone();
        Ok(Self { time, signer, certificates })
    }
}

fn time_of(content: &[u8], digest: Digest) -> Result<Timestamp> {
    let fields = Vec::<Any>::from_der(content).context(MALFORMED)?;
    let [_version, _policy, imprint, _serial, time, ..] = &fields[..] else { bail!(MALFORMED) };
    let imprint: Imprint = imprint.decode_as().context(MALFORMED)?;
    ensure!(
        imprint.algorithm.oid == SHA256 && imprint.digest.as_bytes() == digest.0,
        "the time stamp is for something else"
    );
    // A time stamp may have fractions of a second, which the time type of X.509 forbids.
    let seconds = time.value().get(..14).filter(|_| time.tag() == Tag::GeneralizedTime).context(MALFORMED)?;
    Ok(jiff::tz::Offset::UTC.to_timestamp(jiff::civil::DateTime::strptime("%Y%m%d%H%M%S", seconds)?)?)
}

fn certificates(listed: &Any) -> Result<Vec<CertificateDer<'static>>> {
    let (mut reader, mut certificates) = (SliceReader::new(listed.value())?, Vec::new());
    while !reader.is_finished() {
        ensure!(certificates.len() < MOST_CERTIFICATES, "it has more than {MOST_CERTIFICATES} certificates");
        certificates.push(reader.tlv_bytes()?.to_vec().into());
    }
    Ok(certificates)
}

fn find_signer<'c>(
    certificates: &'c [CertificateDer<'static>],
    info: &SignerInfo,
    content: &[u8],
) -> Result<&'c CertificateDer<'static>> {
    let mismatch = "the time stamp's signature does not match";
    let hash = Hash::named(info.digest_alg.oid).ok_or(Unsupported)?;
    let attributes = info.signed_attrs.as_ref().context(MALFORMED)?;
    let stated = attributes.iter().find(|attribute| attribute.oid == MESSAGE_DIGEST);
    let stated = stated.and_then(|attribute| attribute.values.get(0)).context(MALFORMED)?;
    ensure!(stated.value() == hash.of(content), mismatch);

    let (message, mut has_unknown_key) = (attributes.to_der()?, false);
    for certificate in certificates {
        let Ok(parsed) = EndEntityCert::try_from(certificate) else {
            has_unknown_key = true;
            continue;
        };
        let mut is_known_key = false;
        for algorithm in hash.signatures() {
            match parsed.verify_signature(algorithm, &message, info.signature.as_bytes()) {
                Ok(()) => return Ok(certificate),
                Err(cause) => is_known_key |= cause == webpki::Error::InvalidSignatureForPublicKey,
            }
        }
        has_unknown_key |= !is_known_key;
    }
    if has_unknown_key { Err(Unsupported.into()) } else { bail!(mismatch) }
}
