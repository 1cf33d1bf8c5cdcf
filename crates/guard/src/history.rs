//! Checks of work that is already written: when an agent stops, at a commit, after a merge, and between branches.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use nexus_surface::Language;
use serde::Serialize;

use crate::check::{Findings, breaks, collisions};
use crate::code::{Altered, Disk, Overlay, Tree, View, folder_of};
use crate::plan::Plan;
use crate::state::{NameKind, Pins, Snapshot};
use crate::{Code, Decision, Finding, Guard, Replan, Step, lines, outlook};

/// The most changed files that a hook checks after a merge. `nexus check` has no such limit.
const MERGED_FILES: usize = 400;
/// The most branches that are compared when none is named.
const BRANCHES: usize = 12;

/// The uses in a session's own lines that held when it wrote them, and fail in `now`.
pub(crate) fn written_code(plan: &Plan, pins: &Pins, now: &dyn View) -> Vec<Finding> {
    nexus_surface::on_large_stack(|| {
        pins.written().iter().flat_map(|path| written_file(plan, pins, path, now)).collect()
    })
}

/// The same for one file.
pub(crate) fn written_file(plan: &Plan, pins: &Pins, path: &str, now: &dyn View) -> Vec<Finding> {
    let own: HashSet<_> = pins.belief(path).into_iter().flat_map(|belief| belief.own_lines).collect();
    let text = now.text(path);
    // A line such as `});` is anybody's.
    let is_own = |line: &str| own.contains(&lines::key(line)) && line.contains(char::is_alphanumeric);
    let parts = lines::spans_where(&text, is_own);

    let oldest = |path: &str| pins.versions(path).pop();
    let at_start =
        |path: &str| Some(pins.disk().committed(plan.commit.as_deref()?, path)).filter(|text| !text.is_empty());
    let (oldest, at_start) = (Altered { under: pins, text: &oldest }, Altered { under: pins, text: &at_start });
    let (oldest, at_start) = (Overlay::with(&oldest, path, text.clone()), Overlay::with(&at_start, path, text));
    let hints = |name: &str| pins.files_with(NameKind::Declared, name);
    breaks::between(path, &parts, now, &[pins, &oldest, &at_start], &hints)
}

/// The uses in the lines that `result` adds to `base` which fail there, and hold on one of the `sides` that it was made
/// from. With `trusts_base`, it is enough that they fit the rest of the code as `base` has it.
fn new_code(result: &dyn View, base: &Tree, sides: &[&dyn View], paths: &[String], trusts_base: bool) -> Vec<Finding> {
    let sources: Vec<_> = paths.iter().filter(|path| Language::of(path).is_some()).collect();
    let hints = |name: &str| {
        sources.iter().filter(|path| base.text(path).contains(name)).map(|it| it.to_string()).take(8).collect()
    };
    let mut findings = Vec::new();
    for path in &sources {
        let text = result.text(path);
        let on_base = Overlay::with(base, path, text.clone());
        let mut good = sides.to_vec();
        if trusts_base {
            good.push(&on_base);
        }
        findings.extend(breaks::between(path, &lines::new_spans(&base.text(path), &text), result, &good, &hints));
    }
    findings
}

/// What two sides both add, and can only have once.
fn added_twice(result: &Tree, [ours, theirs]: [&Tree; 2]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for path in result.changed_since(theirs) {
        if Language::of(&path).is_some() && ours.text(&path) != result.text(&path) {
            let definitions =
                |tree: &Tree, name: &str| tree.source(&path).surface.as_ref().ok()?.get(name).map(|it| it.definitions);
            for symbol in result.source(&path).surface.iter().flat_map(|surface| &surface.symbols) {
                if symbol.definitions > 1
                    && [ours, theirs].iter().all(|side| definitions(side, &symbol.name) == Some(1))
                {
                    let message = format!("`{}` was added to {path} on both sides, and is defined twice.", symbol.name);
                    findings.push(Finding::new(Code::NameTaken, &path, Some(&symbol.name), message, ()));
                }
            }
        }
        let Some((entry, _)) = collisions::numbered(&path).filter(|_| !theirs.has(&path)) else { continue };
        let added_by_them = result.changed_since(ours).into_iter().filter(|other| !ours.has(other));
        for other in added_by_them.filter(|other| other.starts_with(folder_of(entry))) {
            if let Some((other, _)) = collisions::numbered(&other).filter(|(other, _)| collisions::clash(entry, other))
            {
                findings.push(collisions::number_taken(entry, other, ""));
            }
        }
    }
    findings
}

fn merged_code(result: &Tree, base: &Tree, sides: [&Tree; 2], most_files: usize) -> Vec<Finding> {
    let mut paths = result.changed_since(base);
    // The side that changed less comes first, in case not all can be checked.
    let smaller: HashSet<_> =
        sides.iter().map(|side| side.changed_since(base)).min_by_key(Vec::len).into_iter().flatten().collect();
    paths.sort_by_key(|path| !smaller.contains(path));
    paths.truncate(most_files);
    let mut findings = new_code(result, base, &[sides[0], sides[1]], &paths, false);
    findings.extend(added_twice(result, sides));
    Finding::deduplicate(&mut findings);
    findings
}

/// What the last merge, rebase or pull has broken.
pub(crate) fn last_merge(disk: &Disk) -> Result<Vec<Finding>> {
    let commit = |name: &str| disk.repo.git_line(&["rev-parse", "--quiet", "--verify", &format!("{name}^{{commit}}")]);
    let (Some(old), Some(new)) = (commit("ORIG_HEAD"), commit("HEAD")) else { return Ok(Vec::new()) };
    let merged = commit("HEAD^2").filter(|_| commit("HEAD^1").as_ref() == Some(&old));
    let base = disk.repo.git_line(&["merge-base", &old, merged.as_ref().unwrap_or(&new)]);
    // A fast-forward joins nothing.
    let Some(base) = base.filter(|base| *base != old && *base != new) else { return Ok(Vec::new()) };
    let (result, base, ours) = (Tree::of(disk, &new)?, Tree::of(disk, &base)?, Tree::of(disk, &old)?);
    if let Some(merged) = merged {
        return Ok(merged_code(&result, &base, [&ours, &Tree::of(disk, &merged)?], MERGED_FILES));
    }
    let mut paths = ours.changed_since(&base);
    paths.extend(result.changed_since(&ours));
    paths.truncate(MERGED_FILES);
    Ok(Findings::of(new_code(&result, &base, &[&ours], &paths, true)).all)
}

/// What would come of merging two branches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MergeResult {
    /// Git merges them, and neither is seen to break the other.
    Fits,
    /// Git merges them, and the result is broken.
    Breaks,
    /// Git cannot merge them.
    Conflicts,
    /// A changed file does not parse, so it was not checked.
    Unparsed,
}

/// Two branches, held against each other.
#[derive(Debug, Serialize)]
pub struct BranchCheck {
    /// Their names.
    pub branches: [String; 2],
    /// What would come of merging them.
    pub result: MergeResult,
    /// Why, unless they fit.
    pub findings: Vec<Finding>,
}

/// The trees of the branches and their bases. Each is in many pairs, and is listed and read once.
struct Trees<'a> {
    disk: &'a Disk<'a>,
    by_revision: HashMap<String, Rc<Tree<'a>>>,
}

impl<'a> Trees<'a> {
    fn of(&mut self, revision: &str) -> Result<Rc<Tree<'a>>> {
        if let Some(known) = self.by_revision.get(revision) {
            return Ok(known.clone());
        }
        let tree = Rc::new(Tree::of(self.disk, revision)?);
        self.by_revision.insert(revision.to_owned(), tree.clone());
        Ok(tree)
    }
}

fn check_pair(trees: &mut Trees, branches: [&str; 2]) -> Result<BranchCheck> {
    let disk = trees.disk;
    let [first, second] = branches;
    let mut check =
        BranchCheck { branches: branches.map(str::to_owned), result: MergeResult::Fits, findings: Vec::new() };
    let base = disk.repo.git_line(&["merge-base", first, second]);
    let base =
        base.with_context(|| format!("{first} and {second} have no common commit. In a shallow clone, fetch more"))?;
    let merge = disk
        .repo
        .git_command(&["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", first, second])
        .output()?;
    ensure!(matches!(merge.status.code(), Some(0 | 1)), "git cannot try the merge. That needs git 2.38 or later");
    let printed = String::from_utf8_lossy(&merge.stdout);
    let mut printed = printed.split('\0').filter(|part| !part.is_empty());
    let result = Tree::of(disk, printed.next().context("git does not show the merge")?)?;
    for path in printed {
        check.findings.push(Finding::new(
            Code::SameLines,
            path,
            None,
            format!("Both change the same lines of {path}."),
            (),
        ));
    }

    let (base, ours, theirs) = (trees.of(&base)?, trees.of(first)?, trees.of(second)?);
    let changes = [ours.changed_since(&base), theirs.changed_since(&base)];
    let broken = merged_code(&result, &base, [&ours, &theirs], usize::MAX);
    if !check.findings.is_empty() {
        check.result = MergeResult::Conflicts;
    } else if !broken.is_empty() {
        check.result = MergeResult::Breaks;
    } else if changes.iter().all(|paths| paths.iter().any(|path| Language::of(path).is_some())) {
        for path in changes.iter().flatten().filter(|path| Language::of(path).is_some()) {
            if let Err(cause) = disk.snapshot.outline(path, &result.text(path)) {
                let message = format!("{path} does not parse ({cause}), so it was not checked.");
                check.findings.push(Finding::new(Code::Unparsed, path, None, message, ()));
                check.result = MergeResult::Unparsed;
            }
        }
    }
    check.findings.extend(broken);
    Finding::deduplicate(&mut check.findings);
    Ok(check)
}

impl Guard {
    /// Holds each of these branches against each other. One is held against the current branch, and so, with none, are
    /// the latest local branches that it has not merged.
    pub fn check_branches(&self, named: &[String]) -> Result<Vec<BranchCheck>> {
        let snapshot = Snapshot::new(&self.repo)?;
        let disk = Disk::new(&snapshot, self.repo.clone());
        let mut branches = named.to_vec();
        if branches.is_empty() {
            let unmerged = [
                "for-each-ref",
                "--no-merged=HEAD",
                "--sort=-committerdate",
                "--format=%(refname:short)",
                "refs/heads",
            ];
            branches.extend(
                self.repo.git_line(&unmerged).iter().flat_map(|all| all.lines()).take(BRANCHES).map(str::to_owned),
            );
        }
        if named.len() < 2 {
            branches.insert(0, disk.head.clone());
        }
        for branch in &branches {
            if branch.starts_with('-')
                || self.repo.git(&["rev-parse", "--quiet", "--verify", &format!("{branch}^{{commit}}")]).is_none()
            {
                bail!("there is no branch or commit `{branch}`");
            }
        }
        let mut trees = Trees { disk: &disk, by_revision: HashMap::new() };
        let mut checks = Vec::new();
        for (at, first) in branches.iter().enumerate() {
            for second in &branches[at + 1..] {
                checks.push(check_pair(&mut trees, [first, second])?);
            }
        }
        Ok(checks)
    }

    /// What the last merge, rebase or pull in this worktree has broken.
    pub fn check_last_merge(&self) -> Result<Vec<Finding>> {
        last_merge(&Disk::new(&Snapshot::new(&self.repo)?, self.repo.clone()))
    }

    /// The actors whose stale work is staged, each with its packet.
    pub fn check_commit(&mut self) -> Result<Vec<(String, Replan)>> {
        self.operate(|worktree, updates| {
            let (disk, mut stale) = (&worktree.disk, Vec::new());
            let mut plans = disk.snapshot.recent();
            plans.retain(|plan| plan.worktree == disk.repo.root() && !plan.writes.is_empty());
            if plans.is_empty() {
                return Ok(stale);
            }
            let head = disk.commit().map_or(Ok(Tree::empty(disk)), |commit| Tree::of(disk, commit))?;
            let staged = Tree::staged(disk)?;
            let (paths, removed) = (staged.changed_since(&head), head.changed_since(&staged));
            // Whoever wrote a new call, it is an agent's fault if an agent changed what it calls.
            let mut new_calls = new_code(&staged, &head, &[], &paths[..paths.len().min(MERGED_FILES)], true);
            let is_staged = |path: &str| paths.iter().chain(&removed).any(|staged| staged == path);
            let mut told = HashSet::new();
            for plan in plans {
                let pins = Pins::open(&plan.id, disk)?;
                let mut findings = Findings::default();
                if plan.is_session {
                    findings.all = written_code(&plan, &pins, &staged);
                    findings
                        .all
                        .retain(|finding| is_staged(&finding.path) || finding.using_file().is_some_and(is_staged));
                    let has_written = |path: &str| plan.writes.iter().any(|write| write.path == path);
                    findings.all.extend(new_calls.extract_if(.., |finding| has_written(&finding.path)));
                } else if paths.iter().any(|path| plan.writes.iter().any(|write| write.covers_file(path))) {
                    (findings, _) = outlook::peek(worktree, &plan)?;
                }
                findings.all.retain(|finding| {
                    !plan.is_session || !plan.settled.contains(&finding.key) && told.insert(finding.key)
                });
                let next =
                    if plan.is_session { String::new() } else { format!(", then run `nexus plan ack {}`", plan.id) };
                if let Some(replan) = findings.packet(&plan, &next).filter(|_| findings.decision() > Decision::Warn) {
                    let standing = Some(findings.standing(&plan, &replan, disk, updates));
                    updates.log(Step::of(findings.decision()), &plan, &replan)?;
                    stale.push((plan.actor.clone(), replan));
                    updates.save_plan(Plan { standing, ..plan });
                }
            }
            Ok(stale)
        })
    }
}
