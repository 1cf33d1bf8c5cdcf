//! The new uses in a write, held against the code as it is now.

use std::collections::{BTreeSet, HashSet};

use nexus_surface::{Hash, Kind};

use super::breaks::{Break, Judged, Uses};
use super::{Check, Findings, drift};
use crate::code::{Altered, Definition, View};
use crate::plan::{Claim, Reach};
use crate::resolve::{Origin, State};
use crate::state::NameKind;
use crate::text::CLOCK_GRAIN;
use crate::write::Write;
use crate::{Code, Finding, Weight};

/// The most declarations of one write whose drift is looked at.
const CLAIMS: usize = 64;

impl Check<'_, '_> {
    pub(super) fn hints(&self, name: &str) -> Vec<String> {
        self.pins.files_with(NameKind::Declared, name)
    }

    pub(super) fn stale_uses(&self, write: &Write, findings: &mut Findings) {
        let Some(uses) = &write.uses else { return };
        let hints = |name: &str| self.hints(name);
        // The pins go first, since they spare reading the files that have not changed.
        let then =
            uses.in_version(&self.then.text(&write.path)).unwrap_or_else(|| uses.clone()).judge(&self.then, &hints);
        let is_unchanged = then.files.iter().all(|path| self.then.text(path) == self.now.text(path));
        let judged_now = (!is_unchanged || then.has_doubt()).then(|| uses.judge(&self.now, &hints));
        let now = judged_now.as_ref().unwrap_or(&then);

        let mut breaks = now.breaks(&then);
        breaks.extend(now.new_faults(&then));
        let mut broken = self.explain(breaks, &then, &self.then);
        if now.has_doubt() {
            broken.extend(self.against_earlier_texts(uses, now));
        }
        for (path, cause) in now.unparsed.iter().filter(|(path, _)| **path != write.path) {
            let used = then.verdicts.iter().flat_map(|(_, it)| &it.origin).find(|origin| origin.path == *path);
            broken.push(drift::unparsed(path, cause, used.map_or("what it declares", |origin| &origin.name)));
        }

        // An actor whose code fits only the new contract knows of it.
        let knows: HashSet<_> = then.breaks(now).iter().flat_map(|it| &it.before).map(|it| it.name.clone()).collect();
        for origin in self.used_declarations(&then) {
            let is_told = broken.iter().any(|finding| finding.symbol.as_ref() == Some(&origin.name));
            let claim = self.claim(&origin.path, &origin.name, Reach::Own);
            for finding in self.drift_of_use(&claim, origin) {
                if knows.contains(&origin.name) && finding.code != Code::ChangedElsewhere {
                    findings.known.push(finding.key);
                } else if !is_told {
                    findings.all.push(finding);
                }
            }
            if origin.path != write.path {
                findings.claims.push(claim);
            }
        }
        findings.all.extend(self.breaks_elsewhere(uses, now));
        findings.all.append(&mut broken);
        findings.files.extend(then.files.iter().chain(&now.files).cloned());
    }

    pub(super) fn claim(&self, path: &str, symbol: &str, reach: Reach) -> Claim {
        Claim {
            weight: if self.worktree.rules.is_critical(path) { Weight::Critical } else { Weight::Medium },
            pinned: self.pins.belief(path).map_or(self.worktree.disk.snapshot.now, |belief| belief.time),
            path: path.to_owned(),
            symbol: symbol.to_owned(),
            reach,
        }
    }

    fn used_declarations<'j>(&self, judged: &'j Judged) -> Vec<&'j Origin> {
        let mut seen = BTreeSet::new();
        let holding = judged.verdicts.iter().filter(|(_, it)| matches!(it.state, State::Holds | State::Misfit(_)));
        let origins = holding.flat_map(|(_, verdict)| &verdict.origin).filter(|it| !it.is_guess() && !it.is_indirect);
        origins.filter(|origin| seen.insert((&origin.path, &origin.name))).take(CLAIMS).collect()
    }

    /// What the actor should know of a declaration that its code uses and is not seen to break.
    fn drift_of_use(&self, claim: &Claim, origin: &Origin) -> Vec<Finding> {
        if self.is_quiet(&claim.path) {
            return Vec::new();
        }
        if Definition::find(&self.worktree.disk, &origin.path, &origin.text, &origin.name).is_none() {
            return Vec::from_iter(self.changed_field(origin));
        }
        let drift = self.drift(claim);
        let mut findings = self.overlaps(claim, &drift.current);
        for finding in drift.findings {
            match finding.code {
                Code::ContractChanged => findings.push(may_not_fit(finding)),
                Code::Removed | Code::Moved | Code::Unparsed => {}
                _ => findings.push(finding),
            }
        }
        findings
    }

    /// A field has no symbol of its own, so its type's declaration is searched for it.
    fn changed_field(&self, field: &Origin) -> Option<Finding> {
        let (owner, _) = field.name.rsplit_once('.')?;
        let current = Definition::find(&self.worktree.disk, &field.path, &self.now.text(&field.path), owner)?;
        let pinned = Definition::find(&self.worktree.disk, &field.path, &field.text, owner)?;
        let bare = |code: &str| code.replace(|c: char| c.is_whitespace() || ",;'\"".contains(c), "");
        if current.contract.extends(&pinned.contract) || bare(current.declaration()).contains(&bare(field.code())) {
            return None;
        }
        let message = format!("`{}` in {} changed its contract.", field.name, field.path);
        let finding =
            Finding::new(Code::ContractChanged, &field.path, Some(&field.name), message, current.contract.hash());
        Some(may_not_fit(finding.showing(pinned.declaration(), current.declaration())))
    }

    /// Reading a file again, or never having read it, does not make a stale call right.
    fn against_earlier_texts(&self, uses: &Uses, now: &Judged) -> Vec<Finding> {
        let (disk, path) = (&self.worktree.disk, &uses.file.path);
        let mut findings = Vec::new();
        let mut compare = |text: &dyn Fn(&str) -> Option<crate::text::Text>| {
            let is_written = |other: &str| other == path || self.writes.iter().any(|write| write.path == other);
            let text = |other: &str| if is_written(other) { None } else { text(other) };
            let view = Altered { under: &self.then, text: &text };
            if let Some(uses) = uses.in_version(&view.text(path)) {
                let holding = uses.judge(&view, &|name| self.hints(name));
                findings.extend(self.explain(now.breaks(&holding), &holding, &view));
            }
        };
        let earlier = |path: &str| self.pins.belief(path).map(|belief| belief.earlier).unwrap_or_default();
        // A name that is gone leads to no file, so its hints say where it was.
        let hinted: Vec<_> = now.outside_names().flat_map(|name| self.hints(name)).collect();
        for age in 0..now.files.iter().chain(&hinted).map(|path| earlier(path).len()).max().unwrap_or(0) {
            compare(&|path| {
                let earlier = earlier(path);
                disk.snapshot.text(*earlier.get(age).or(earlier.last())?)
            });
        }
        let since = self.plan.declared - CLOCK_GRAIN.as_millis() as i64;
        let is_unseen =
            |path: &str| self.pins.belief(path).is_none() && disk.changed_at(path).is_some_and(|at| at >= since);
        if let Some(commit) = self.plan.commit.as_deref().filter(|_| now.has_failure())
            && now.files.iter().any(|other| other != path && is_unseen(other))
        {
            compare(&|path| is_unseen(path).then(|| disk.committed(commit, path)).filter(|text| !text.is_empty()));
        }
        findings
    }

    fn explain(&self, mut breaks: Vec<Break>, holding: &Judged, good: &dyn View) -> Vec<Finding> {
        let mut seen = HashSet::new();
        breaks.retain(|it| {
            seen.insert(it.before.as_ref().map_or((it.line, String::new()), |origin| (0, origin.name.clone())))
        });
        breaks.iter().filter_map(|it| self.explain_break(it, holding, good)).collect()
    }

    fn explain_break(&self, broken: &Break, holding: &Judged, good: &dyn View) -> Option<Finding> {
        let culprit = broken.culprit(good, &self.now, &holding.files)?;
        let finding = broken.finding(&culprit, &self.now, &|old| self.successor(old))?;
        let version = |text: &crate::text::Text| match Definition::find(
            &self.worktree.disk,
            &culprit.path,
            text,
            &culprit.name,
        ) {
            Some(symbol) if symbol.kind != Kind::Class => Some(symbol.contract.hash()),
            _ => Some(Hash::of(culprit.declaration(good, text))),
        };
        let finding = finding.by(&self.blame(&culprit.path, Some(&culprit.name), &version).to_string());
        if broken.is_guess() {
            let message = format!("{} The type of that value is not known, so it may be another's.", finding.message);
            return Some(Finding { code: Code::MayNotFit, message, ..finding });
        }
        Some(finding)
    }

    /// The uses that will break once another worktree's work is merged.
    fn breaks_elsewhere(&self, uses: &Uses, now: &Judged) -> Vec<Finding> {
        let mut findings = Vec::new();
        for other in self.worktree.others() {
            let merged = |path: &str| {
                let (theirs, ours) = (other.text(path), self.now.text(path));
                let base = (path != uses.file.path && theirs != self.worktree.disk.text(path))
                    .then(|| self.common_base(other, path))?;
                (theirs != base).then(|| crate::lines::merge(&base, &theirs, &ours))
            };
            if now.files.iter().all(|path| merged(path).is_none()) {
                continue;
            }
            let view = Altered { under: &self.now, text: &merged };
            for broken in uses.judge(&view, &|name| self.hints(name)).breaks(now) {
                let Some(finding) = broken.plain_finding(&self.now, &view, &now.files) else { continue };
                let message = format!("On branch {}, which is not merged here, {}", other.head, finding.message);
                let by = self.actor_in(other, &finding.path, finding.symbol.as_deref().unwrap_or_default());
                findings.push(Finding { code: Code::ChangedElsewhere, message, ..finding }.by(&by));
            }
        }
        findings
    }
}

/// A changed contract only warns an actor whose code is not seen to break it.
pub(super) fn may_not_fit(finding: Finding) -> Finding {
    let message = format!("{} Nothing in this write is seen to break it, but not all can be checked.", finding.message);
    Finding { code: Code::MayNotFit, message, ..finding }
}
