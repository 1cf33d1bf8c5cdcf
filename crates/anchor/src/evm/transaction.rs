//! Encoding and signing a transaction.

use alloy_rlp::Encodable;
use k256::ecdsa::SigningKey;
use nexus_evidence::Digest;
use sha3::{Digest as _, Keccak256};

/// An EIP-155 transaction, which every chain takes, that sends nothing.
pub(super) struct Transaction {
    pub nonce: u128,
    pub gas_price: u128,
    pub gas: u128,
    pub to: Vec<u8>,
    pub data: Digest,
    pub chain_id: u128,
}

impl Transaction {
    fn encode(&self, v: u128, r: &[u8], s: &[u8]) -> Vec<u8> {
        let (to, data) = (&self.to[..], &self.data.0[..]);
        let fields: [&dyn Encodable; 9] = [&self.nonce, &self.gas_price, &self.gas, &to, &0_u8, &data, &v, &r, &s];
        let mut encoded = Vec::new();
        alloy_rlp::encode_list::<_, dyn Encodable>(&fields, &mut encoded);
        encoded
    }

    pub fn sign(&self, key: &SigningKey) -> Vec<u8> {
        let (signature, recovery) =
            key.sign_prehash_recoverable(&Keccak256::digest(self.encode(self.chain_id, &[], &[])));
        // The chain takes only the lower of a signature's two forms.
        let low = signature.normalize_s();
        let parity = recovery.is_y_odd() != (low != signature);
        let (r, s) = low.split_bytes();
        let as_integer = |bytes: &[u8]| bytes.iter().copied().skip_while(|&byte| byte == 0).collect::<Vec<_>>();
        self.encode(35 + 2 * self.chain_id + u128::from(parity), &as_integer(&r), &as_integer(&s))
    }
}
