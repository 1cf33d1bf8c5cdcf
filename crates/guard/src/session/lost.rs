//! Names that a session knows to be gone. Reading their file again must not make it safe to use them.

use crate::check::{Check, Desk, Findings};
use crate::code::{Memory, View};
use crate::plan::{Claim, Plan, Reach};
use crate::text::Text;
use crate::write::Write;
use crate::{Reference, Weight};

const REMEMBERED: usize = 32;

/// Before a file is pinned to `text`, keeps the old pin of each name that the session has used and that `text` lacks.
pub(super) fn remember(plan: &mut Plan, memory: &Memory, path: &str, text: &Text) {
    let (old, new) = (memory.source(path), memory.disk().state.source(path, text));
    let (Ok(known), Ok(current)) = (&old.surface, &new.surface) else { return };
    let is_lost = |claim: &&Claim| {
        claim.path == path && known.get(&claim.symbol).is_some() && current.get(&claim.symbol).is_none()
    };
    let lost: Vec<_> =
        plan.claims.iter().filter(is_lost).map(|claim| (Reference::to(path, &claim.symbol), old.text.hash)).collect();
    plan.lost.splice(0..0, lost);
    plan.lost.truncate(REMEMBERED);
}

/// What is wrong with these writes' use of such names or, with no writes, with any use of them.
pub(crate) fn check(desk: &Desk, plan: &Plan, memory: &Memory, writes: &[Write]) -> Findings {
    let mut findings = Findings::default();
    for (Reference { path, symbol }, text) in &plan.lost {
        let symbol = symbol.clone().unwrap_or_default();
        let is_named = |write: &Write| {
            write.path != *path && write.expected.contains(symbol.rsplit('.').next().unwrap_or_default())
        };
        if writes.is_empty() || writes.iter().any(is_named) {
            let mut check = Check::new(desk, plan, memory, writes);
            check.then.files.insert(path.clone(), desk.disk.state.text(*text));
            let key = (path.clone(), symbol);
            if writes.is_empty()
                || writes
                    .iter()
                    .any(|write| super::usage::of(&check.then, write, std::slice::from_ref(path)).contains_key(&key))
            {
                let claim = Claim { path: key.0, symbol: key.1, weight: Weight::Medium, reach: Reach::Own, pinned: 0 };
                findings.all.extend(
                    check
                        .run(&[claim])
                        .all
                        .into_iter()
                        .filter(|finding| matches!(finding.code, crate::Code::Removed | crate::Code::Moved)),
                );
            }
        }
    }
    findings
}
