//! How the code behind one claim has changed since it was pinned.

use std::collections::BTreeSet;

use nexus_surface::{Hash, Kind, Language, Symbol};

use super::blame::Blame;
use super::{Check, likely};
use crate::code::{self, Definition, Lookup, Noting, View};
use crate::plan::{Claim, Reach};
use crate::text::Text;
use crate::{Code, Decision, Finding, Reference};

/// A change to a type that is more steps than this from the claim only warns.
const NEAR: usize = 3;

#[derive(Default)]
pub(super) struct Drift {
    pub findings: Vec<Finding>,
    /// The claim's symbol and the types nearest to it, as they are now.
    pub current: Vec<Definition>,
    /// The files that were looked at.
    pub files: BTreeSet<String>,
    /// Set if the claim's symbol is gone.
    pub successor: Option<Option<Reference>>,
}

pub(super) fn unparsed(path: &str, cause: &str, symbol: &str) -> Finding {
    let message = format!("{path} does not parse ({cause}), so the state of `{symbol}` is unknown.");
    Finding::new(Code::Unparsed, path, Some(symbol), message, cause)
}

impl Check<'_, '_> {
    pub(super) fn drift(&self, claim: &Claim) -> Drift {
        let (now, mut drift) = (Noting::new(&self.now), Drift::default());
        match (code::find(&self.then, &claim.path, &claim.symbol), code::find(&now, &claim.path, &claim.symbol)) {
            (_, Lookup::Unparsed(path, cause)) => drift.findings.push(unparsed(&path, &cause, &claim.symbol)),
            (Lookup::Found(old), Lookup::Missing) => {
                let finding = self.gone(&old, claim, &now);
                drift.successor = finding.as_ref().map(|finding| finding.successor.clone());
                drift.findings.extend(finding);
                drift.files.extend([claim.path.clone(), old.path.clone()]);
            }
            (Lookup::Found(old), Lookup::Found(new)) => {
                drift.findings.extend(self.changed(&old, &new, claim, 0));
                let (pinned, current) =
                    (code::closure(&self.then, old, claim.reach), code::closure(&now, new, claim.reach));
                for (old, depth) in pinned.iter().skip(1) {
                    let named = || current.iter().map(|(new, _)| new).filter(|new| new.name == old.name);
                    let followed = named().find(|new| new.path == old.path).or_else(|| named().next());
                    drift.findings.extend(
                        match followed.cloned().map_or_else(|| code::find(&now, &old.path, &old.name), Lookup::Found) {
                            Lookup::Found(new) => self.changed(old, &new, claim, *depth),
                            Lookup::Unparsed(path, cause) => Some(unparsed(&path, &cause, &old.name)),
                            Lookup::Missing if *depth > NEAR => None,
                            Lookup::Missing => {
                                self.gone(old, claim, &now).map(|finding| Finding { is_indirect: true, ..finding })
                            }
                        },
                    );
                    drift.files.insert(old.path.clone());
                }
                drift.current = current.into_iter().filter(|(_, depth)| *depth <= 1).map(|(new, _)| new).collect();
            }
            // The actor removed it itself, or never knew it.
            _ => {}
        }
        drift.files.extend(now.into_paths());
        drift
    }

    fn subject(old: &Definition, claim: &Claim) -> String {
        let is_own = old.name == claim.symbol || old.name.starts_with(&format!("{}.", claim.symbol));
        let link = if is_own { String::new() } else { format!(", which `{}` relies on,", claim.symbol) };
        format!("`{}` in {}{link}", old.name, old.path)
    }

    fn changed(&self, old: &Definition, new: &Definition, claim: &Claim, depth: usize) -> Option<Finding> {
        let subject = Self::subject(old, claim);
        // A class's body is all of its methods, most of which an edit that names the class does not use.
        let has_body =
            depth == 0 && (claim.reach == Reach::Members || !matches!(old.kind, Kind::Class | Kind::Interface));
        let (code, what) = if new.contract != old.contract {
            match new.contract.extends(&old.contract) {
                true if depth > NEAR => return None,
                true => (Code::CompatibleChange, "gained something optional. Existing uses still fit".to_owned()),
                false if depth > NEAR => (Code::DistantChange, "changed its contract".to_owned()),
                false => (Code::ContractChanged, "changed its contract".to_owned()),
            }
        } else if depth == 0 && new.path != old.path {
            (Code::CompatibleChange, format!("moved to {}. Existing uses still reach it", new.path))
        } else if has_body && new.body != old.body {
            (Code::BodyChanged, "changed its body. Its contract is the same".to_owned())
        } else {
            return None;
        };
        let is_body = code == Code::BodyChanged;
        let version = |symbol: &Symbol| if is_body { symbol.body } else { symbol.contract.hash() };
        let finding = Finding::new(code, &old.path, Some(&old.name), format!("{subject} {what}."), version(new));
        let finding = match is_body || old.signature() == new.signature() {
            true => finding.showing(old.declaration(), new.declaration()),
            false => finding.showing(old.signature(), new.signature()),
        };
        self.attributed(finding, old, &version)
    }

    fn gone(&self, old: &Definition, claim: &Claim, now: &dyn View) -> Option<Finding> {
        // It is still where it was, but the file that the claim asks no longer passes it on.
        let stayed = match code::find(now, &old.path, &old.name) {
            Lookup::Found(new) => Some(new),
            _ => None,
        };
        let subject =
            if stayed.is_some() { format!("`{}` in {}", claim.symbol, claim.path) } else { Self::subject(old, claim) };
        let successor = stayed.or_else(|| self.successor(old));
        let code = if successor.as_ref().is_some_and(|new| new.name == old.name) { Code::Moved } else { Code::Removed };
        let what = likely::fate(&old.name, &old.path, successor.as_ref());
        if let Some(new) = &successor {
            code::closure(now, new.clone(), claim.reach);
            now.text(&new.path);
        }
        let finding = Finding::new(code, &old.path, Some(&old.name), format!("{subject} {what}."), Hash::default());
        let finding = finding.showing(old.signature(), successor.as_ref().map_or("", Definition::signature));
        let successor = successor.map(|new| Reference::to(&new.path, &new.name));
        let finding = Finding { likely: successor.as_ref().map(Reference::to_string), successor, ..finding };
        self.attributed(finding, old, &|symbol| symbol.contract.hash())
    }

    /// Says who made the change, or drops it if the plan's own actor did.
    fn attributed(&self, finding: Finding, old: &Definition, version: &dyn Fn(&Symbol) -> Hash) -> Option<Finding> {
        let snapshot = self.worktree.disk.snapshot;
        let of_symbol = |text: &Text| {
            let source = Language::of(&old.path).map(|_| snapshot.source(&old.path, text))?;
            source.surface.as_ref().ok()?.get(&old.name).map(version)
        };
        let blame = self.blame(&old.path, Some(&old.name), &of_symbol);
        let plan = self.plan;
        let may_be_own = matches!(blame, Blame::Unknown | Blame::Committed { is_local_user: true, switch: None, .. })
            && plan.means_to_write(&old.path, &old.name);
        match blame {
            Blame::Own => None,
            Blame::Unknown | Blame::Planned(_) | Blame::Committed { switch: None, is_local_user: true, .. }
                if plan.writes.iter().any(|write| write.names(&old.path, &old.name)) =>
            {
                None
            }
            _ if may_be_own && finding.code.decision() == Decision::Block => {
                let message = format!("{} The plan writes this file, so that may be its own edit.", finding.message);
                Some(Finding { code: Code::UnattributedChange, message, ..finding }.by(&blame.to_string()))
            }
            _ if may_be_own => None,
            _ => Some(finding.by(&blame.to_string())),
        }
    }
}
