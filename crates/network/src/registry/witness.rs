//! Witnessing a peer's log, as C2SP `tlog-witness` says.

use nexus_evidence::tree::{self, Claim};
use nexus_evidence::{Checkpoint, Digest};

use super::Peer;
use crate::event::{PeerChange, RegistryEvent};
use crate::{Command, Decided, Error, State};

/// Why a peer's checkpoint gets no cosignature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WitnessRefusal {
    NotACheckpoint,
    UnknownLog,
    WrongKey,
    /// The proof starts above the checkpoint's own size.
    OldSizeTooLarge,
    /// The proof must start at this size, which is the last that was witnessed.
    OtherOldSize(u64),
    /// The checkpoint does not extend the last one.
    Inconsistent,
}

/// Takes in a peer's checkpoint if it extends the last one.
pub struct Witness {
    pub old_size: u64,
    pub proof: Vec<Digest>,
    pub note: String,
}

impl Command for Witness {
    /// The checkpoint to cosign. A refusal is an outcome here, since one for a fork has an event.
    type Outcome = Result<Checkpoint, WitnessRefusal>;

    fn decide(self, state: &State) -> Decided<Self::Outcome> {
        let Self { old_size, proof, note } = self;
        let refuse = |refusal| Ok((Vec::new(), Err(refusal)));
        let Ok(unsigned) = Checkpoint::read_unsigned(&note) else { return refuse(WitnessRefusal::NotACheckpoint) };
        let peer = match Peer::with_did(state.log, &unsigned.origin) {
            Err(Error::Refused(..)) => return refuse(WitnessRefusal::UnknownLog),
            peer => Peer::clone(&*peer?),
        };
        let Ok(checkpoint) = Checkpoint::open(&note, peer.keys.values().copied()) else {
            return refuse(WitnessRefusal::WrongKey);
        };
        let (size, root) = peer.witnessed.unwrap_or((0, tree::Frontier::default().root()));
        if old_size > checkpoint.size {
            return refuse(WitnessRefusal::OldSizeTooLarge);
        } else if old_size != size {
            return refuse(WitnessRefusal::OtherOldSize(size));
        }
        let extends = match size {
            _ if size == checkpoint.size => proof.is_empty() && root == checkpoint.root,
            0 => proof.is_empty(),
            _ => tree::check(Claim::Extends(size), root, &proof, &checkpoint).is_ok(),
        };
        if extends {
            let witnessed = Peer { witnessed: Some((checkpoint.size, checkpoint.root)), ..peer };
            return Ok((vec![RegistryEvent::Peer(Box::new(witnessed), PeerChange::Noted).into()], Ok(checkpoint)));
        }
        let mut events = Vec::new();
        // Anyone can send a wrong proof, but two roots for one size can only come from the log itself.
        if size == checkpoint.size && root != checkpoint.root && peer.fork.is_none() {
            events.push(RegistryEvent::Peer(Box::new(Peer { fork: Some(note), ..peer }), PeerChange::Forked).into());
        }
        Ok((events, Err(WitnessRefusal::Inconsistent)))
    }
}
