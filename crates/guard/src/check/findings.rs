//! What a check found, and what its plan is told of that.

use std::collections::BTreeSet;

use nexus_surface::Hash;

use crate::code::{Disk, View};
use crate::plan::{Claim, Plan, Standing};
use crate::state::Updates;
use crate::{Code, Decision, Finding, Reference, Replan};

/// The same block is given this many times before a person is asked.
const BLOCKS: u32 = 2;
const REMEMBERED_BLOCKS: usize = 64;

#[derive(Default)]
pub struct Findings {
    /// The gravest first.
    pub all: Vec<Finding>,
    /// The decision that each claim alone would get.
    pub by_claim: Vec<Decision>,
    /// What the new code of the writes relies on.
    pub claims: Vec<Claim>,
    /// The keys of the changes that this code shows its author to know of.
    pub known: Vec<Hash>,
    /// The files that the claims and the writes lead to.
    pub files: BTreeSet<String>,
    /// The claims that are gone, each with its likely successor.
    pub gone: Vec<(Reference, Option<Reference>)>,
}

impl Findings {
    pub fn of(mut all: Vec<Finding>) -> Self {
        Finding::deduplicate(&mut all);
        Self { all, ..Self::default() }
    }

    pub fn decision(&self) -> Decision {
        self.all.iter().map(|finding| finding.code.decision()).max().unwrap_or_default()
    }

    /// What its blocking findings are counted under, if it has any. `place` tells apart writes that are sent together.
    fn block_key(&self, place: Hash) -> Option<Hash> {
        let blocking = self.all.iter().filter(|finding| finding.code.decision() == Decision::Block);
        let keys: Vec<_> = blocking.map(|finding| finding.key).collect();
        (!keys.is_empty()).then(|| Hash::value((place, keys)))
    }

    /// Counts a block, and asks for a person once it keeps coming.
    pub fn count_block(&mut self, plan: &mut Plan, place: Hash) {
        let Some(key) = self.block_key(place) else { return };
        let earlier = plan.blocks.iter().position(|(block, _)| *block == key).map_or(0, |at| plan.blocks.remove(at).1);
        plan.blocks.insert(0, (key, earlier.saturating_add(1)));
        plan.blocks.truncate(REMEMBERED_BLOCKS);
        self.recall_block(plan, place);
    }

    /// Asks for a person if this same block has been given too often.
    pub fn recall_block(&mut self, plan: &Plan, place: Hash) {
        let Some(key) = self.block_key(place) else { return };
        let times = plan.blocks.iter().find(|(block, _)| *block == key).map_or(0, |(_, times)| *times);
        let first = self.all.iter().find(|finding| finding.code.decision() == Decision::Block);
        if let Some(first) = first.filter(|_| times > BLOCKS) {
            let message = format!("{} has met this same block {times} times.", plan.actor);
            self.all.insert(0, Finding::new(Code::RepeatedBlock, &first.path.clone(), None, message, key));
        }
    }

    /// The packet, unless all is well. `acknowledge` says how this actor takes in a change.
    pub fn packet(&self, plan: &Plan, acknowledge: &str) -> Option<Replan> {
        let first = self.all.first()?;
        let instruction = match (first.code, &first.likely) {
            _ if self.decision() == Decision::Escalate => {
                format!("stop and tell the user. A person lets this go on with `nexus plan resolve {}`.", plan.id)
            }
            _ if self.decision() == Decision::Warn => "nothing is blocked. Go on with this in mind.".to_owned(),
            (Code::WouldErase, _) => {
                format!("read {} again, and keep that change in what you write{acknowledge}.", first.path)
            }
            (Code::WouldDiscard, _) => {
                "limit the command to your own files, or look at that work first (`git diff`) and ask the user."
                    .to_owned()
            }
            (Code::NameTaken, _) => format!("use the definition that is there, or choose another name{acknowledge}."),
            (_, Some(likely)) if self.all.len() == 1 && !first.is_indirect => {
                format!("use {likely} instead{acknowledge}.")
            }
            _ if plan.is_session => "rewrite the edit to fit the code as it is now.".to_owned(),
            _ => format!("fit the plan to the code as it is now{acknowledge}."),
        };
        Some(Replan::new(&self.all, instruction))
    }

    /// What an acknowledgement will need. It keeps the texts that the packet describes.
    pub fn standing(&self, plan: &Plan, replan: &Replan, disk: &Disk, updates: &mut Updates) -> Standing {
        let unseen = self.all.iter().filter(|finding| matches!(finding.code, Code::WouldErase | Code::NameTaken));
        let bases: Vec<_> = unseen.map(|finding| finding.path.clone()).collect();
        let mut standing = Standing {
            decision: self.decision(),
            replan: replan.clone(),
            keys: Vec::new(),
            files: Default::default(),
            bases,
            gone: self.gone.clone(),
            call: None,
        };
        for finding in &self.all {
            if plan.is_session || finding.code.decision() == Decision::Escalate || finding.code == Code::MayNotFit {
                standing.keys.push(finding.key);
            }
        }
        if plan.is_session {
            // It has no texts to take in. The hashes tell whether what it was told still holds.
            for path in self.all.iter().flat_map(|finding| [Some(&*finding.path), finding.using_file()]).flatten() {
                standing.files.insert(path.to_owned(), disk.text(path).hash);
            }
            return standing;
        }
        // The texts of the disk, since a write that was only proposed may never happen.
        for path in self.files.iter().chain(&standing.bases) {
            updates.keep_text(&disk.text(path));
            standing.files.insert(path.clone(), disk.text(path).hash);
        }
        standing
    }
}
