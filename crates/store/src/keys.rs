//! Rotating and revoking keys.

use nexus_evidence::body::{Revocation, Rotation};
use nexus_evidence::{Envelope, KEYS_TRACE, Kid, PublicKey, Role, Signer, Version};

use crate::{Error, Result, Store};

impl Store {
    /// Moves to a new key that the old one endorses, and destroys the old secret. Returns the new key's name.
    pub fn rotate_key(&mut self) -> Result<Kid> {
        // The new secret is durable no later than the log names it, and the old one stays until the log does.
        let kid = self.write(|tx| {
            let next = Signer { kid: tx.history().next_kid(), key: tx.new_key()? };
            let rotation = Rotation { kid: next.kid.clone(), public_key: next.key.public() };
            let signers = [(Role::Proxy, tx.signer()), (Role::Proxy, &next)];
            let envelope = Envelope::sign(Version::Nexus, KEYS_TRACE, tx.now(), &rotation, &signers)?;
            tx.append(envelope, &[])?;
            tx.head.signer = next;
            Ok::<_, Error>(rotation.kid)
        })?;
        self.forget_earlier_keys()?;
        Ok(kid)
    }

    /// Destroys the secret of every key but the current one. A rotation that was killed may have left one.
    fn forget_earlier_keys(&mut self) -> Result<()> {
        self.write(|tx| {
            let history = tx.history();
            let earlier = history.keys().filter(|(kid, _)| *kid != history.current().0);
            for (_, key) in earlier {
                let name = String::from(key);
                if tx.has_secret(&name)? {
                    tx.forget_secret(&name)?;
                }
            }
            Ok(())
        })
    }

    /// Revokes an earlier key of this log, or another party's. The current key is rotated first.
    pub fn revoke_key(&mut self, kid: &Kid) -> Result<()> {
        let (history, _) = self.read(|log| log.signed_state())?;
        let is_own = history.keys().any(|(own, _)| own == kid);
        if !is_own && kid.did() == history.did() {
            return Err(Error::Refused(format!("this home has no key {kid} (see `nexus key list`)")));
        }
        let is_mistyped = kid.did().starts_with("did:nexus:") && PublicKey::of_did(kid.did()).is_err();
        if is_mistyped || !kid.0.contains('#') {
            return Err(Error::Refused(format!("`{kid}` is not the name of a key, such as {}", history.current().0)));
        }
        if history.current().0 == kid {
            self.rotate_key()?;
        }
        self.write(|tx| tx.record(KEYS_TRACE, &Revocation { kid: kid.clone() }, &[]))?;
        self.forget_earlier_keys()
    }
}
