//! The digests and signatures that time stamps and their certificates use.

use der::asn1::ObjectIdentifier;
use k256::ecdsa::signature::hazmat::PrehashVerifier;
use rustls_pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id};
use sha2::{Digest as _, Sha256, Sha384, Sha512};
use webpki::ring;

pub(super) const SHA256: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1");
const SHA384: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.2");
const SHA512: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.3");

type Algorithm = &'static dyn SignatureVerificationAlgorithm;

#[derive(Clone, Copy, Debug)]
pub(super) enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

impl Hash {
    pub fn named(oid: ObjectIdentifier) -> Option<Self> {
        match oid {
            SHA256 => Some(Self::Sha256),
            SHA384 => Some(Self::Sha384),
            SHA512 => Some(Self::Sha512),
            _ => None,
        }
    }

    pub fn of(self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha256 => Sha256::digest(message).to_vec(),
            Self::Sha384 => Sha384::digest(message).to_vec(),
            Self::Sha512 => Sha512::digest(message).to_vec(),
        }
    }

    /// The signatures that go with this digest. `ring` lacks P-521, and SHA-512 on any curve.
    pub fn signatures(self) -> Vec<Algorithm> {
        match self {
            Self::Sha256 => vec![
                ring::RSA_PKCS1_2048_8192_SHA256,
                ring::RSA_PSS_2048_8192_SHA256_LEGACY_KEY,
                ring::ECDSA_P256_SHA256,
                ring::ECDSA_P384_SHA256,
                &Ecdsa(Curve::P521, Self::Sha256),
            ],
            Self::Sha384 => vec![
                ring::RSA_PKCS1_2048_8192_SHA384,
                ring::RSA_PSS_2048_8192_SHA384_LEGACY_KEY,
                ring::ECDSA_P256_SHA384,
                ring::ECDSA_P384_SHA384,
                &Ecdsa(Curve::P521, Self::Sha384),
            ],
            Self::Sha512 => vec![
                ring::RSA_PKCS1_2048_8192_SHA512,
                ring::RSA_PSS_2048_8192_SHA512_LEGACY_KEY,
                ring::ED25519,
                &Ecdsa(Curve::P256, Self::Sha512),
                &Ecdsa(Curve::P384, Self::Sha512),
                &Ecdsa(Curve::P521, Self::Sha512),
            ],
        }
    }
}

/// Every signature that a certificate may have.
pub(super) fn all() -> Vec<Algorithm> {
    let own = [Hash::Sha256, Hash::Sha384, Hash::Sha512].into_iter().flat_map(Hash::signatures);
    own.chain(webpki::ALL_VERIFICATION_ALGS.iter().copied()).collect()
}

#[derive(Debug)]
enum Curve {
    P256,
    P384,
    P521,
}

#[derive(Debug)]
struct Ecdsa(Curve, Hash);

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        let digest = self.1.of(message);
        // Each curve's crate has types of its own, under the same names.
        macro_rules! verify {
            ($curve:ident) => {
                $curve::ecdsa::VerifyingKey::from_sec1_bytes(key)
                    .and_then(|key| key.verify_prehash(&digest, &$curve::ecdsa::Signature::from_der(signature)?))
            };
        }
        let verified = match self.0 {
            Curve::P256 => verify!(p256),
            Curve::P384 => verify!(p384),
            // The crate wants a digest of at least half the curve's size. Leading zeros leave its value as it is.
            Curve::P521 => {
                let digest = [vec![0; 64 - digest.len()], digest].concat();
                p521::ecdsa::VerifyingKey::from_sec1_bytes(key)
                    .and_then(|key| key.verify_prehash(&digest, &p521::ecdsa::Signature::from_der(signature)?))
            }
        };
        verified.map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        match self.0 {
            Curve::P256 => alg_id::ECDSA_P256,
            Curve::P384 => alg_id::ECDSA_P384,
            Curve::P521 => alg_id::ECDSA_P521,
        }
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        match self.1 {
            Hash::Sha256 => alg_id::ECDSA_SHA256,
            Hash::Sha384 => alg_id::ECDSA_SHA384,
            Hash::Sha512 => alg_id::ECDSA_SHA512,
        }
    }
}
