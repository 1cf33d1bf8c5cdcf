//! Work in two worktrees that git will not merge, or will merge wrongly: the same lines, or the same number.

use super::Check;
use crate::code::{View, folder_of};
use crate::lines;
use crate::write::Write;
use crate::{Code, Finding};

/// The number that orders a file or folder among its siblings, as in `0002_users.sql` or `V3_1__users.sql`.
fn sequence_number(name: &str) -> Option<&str> {
    let name = name.strip_prefix(['V', 'v']).unwrap_or(name);
    let length = name.find(|c: char| !c.is_ascii_digit() && !"_-.".contains(c))?;
    let number = name[..length].trim_end_matches(['_', '-', '.']);
    let has_title = number.len() < length && !name[number.len()..].starts_with('.');
    (has_title && number.starts_with(|c: char| c.is_ascii_digit())).then_some(number)
}

/// The numbered file or folder on a path, with its number.
pub fn numbered(path: &str) -> Option<(&str, &str)> {
    let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]).rev().take(2);
    ends.find_map(|end| Some((&path[..end], sequence_number(path[..end].rsplit('/').next()?)?)))
}

/// Whether two entries of a folder take one number for different steps. `1_a.up.sql` and `1_a.down.sql` are one step.
pub fn clash(entry: &str, other: &str) -> bool {
    let step = |entry: &str| {
        let (whole, number) = numbered(entry).filter(|(whole, _)| *whole == entry)?;
        let title = whole.rsplit('/').next()?.split_once(number)?.1.split('.').next()?;
        let title = title.trim_end_matches("_down").trim_end_matches("_up");
        Some((number.trim_start_matches('0').to_owned(), title.to_owned()))
    };
    let is_clash = step(entry).zip(step(other)).is_some_and(|(own, other)| own.0 == other.0 && own.1 != other.1);
    is_clash && folder_of(entry) == folder_of(other)
}

pub fn number_taken(entry: &str, other: &str, place: &str) -> Finding {
    Finding::new(Code::NumberTaken, other, None, format!("{entry} takes the same number as {other}{place}."), entry)
}

impl Check<'_, '_> {
    pub(super) fn same_number(&self, write: &Write) -> Vec<Finding> {
        let Some((entry, _)) = numbered(&write.path).filter(|_| write.before.is_empty()) else { return Vec::new() };
        let (disk, mut findings) = (&self.worktree.disk, Vec::new());
        let here = disk.list(folder_of(entry));
        for other in here.iter().filter(|other| clash(entry, other) && self.pins.belief(other).is_none()) {
            if disk.changed_at(other).is_some_and(|time| time >= self.plan.declared) {
                findings.push(number_taken(entry, other, "").by(&self.actor_in(disk, other, "")));
            }
        }
        for worktree in self.worktree.others() {
            for other in
                worktree.list(folder_of(entry)).iter().filter(|other| clash(entry, other) && !here.contains(other))
            {
                let place = format!(" on branch {}, which is not merged here", worktree.head);
                findings.push(number_taken(entry, other, &place).by(&self.actor_in(worktree, other, "")));
            }
        }
        findings
    }

    pub(super) fn same_lines(&self, write: &Write) -> Vec<Finding> {
        let Write { path, before, after: Some(after), .. } = write else { return Vec::new() };
        let mut findings = Vec::new();
        for worktree in self.worktree.others() {
            let theirs = worktree.text(path);
            if theirs == *before || theirs == *after || theirs.is_opaque() || theirs.is_empty() && before.is_empty() {
                continue;
            }
            let base = self.common_base(worktree, path);
            // What clashed before this write has been said.
            let earlier = lines::conflicts(&base, before, &theirs);
            let Some(conflict) = lines::conflicts(&base, after, &theirs).into_iter().find(|it| !earlier.contains(it))
            else {
                continue;
            };
            let message = format!(
                "The same lines of {path} were changed on branch {}, which is not merged here, so a merge will conflict.",
                worktree.head
            );
            let finding =
                Finding::new(Code::SameLines, path, None, message, &conflict).showing(&conflict.0, &conflict.1);
            findings.push(finding.by(&self.actor_in(worktree, path, "")));
        }
        findings
    }
}

#[cfg(test)]
mod tests {
    use super::{clash, numbered};

    #[test]
    fn only_different_steps_with_one_number_clash() {
        for (entry, other) in [("m/0002_a.sql", "m/0002_b.sql"), ("V3__a.sql", "V3__b.sql"), ("m/07-a", "m/7-b")] {
            assert!(clash(entry, other), "{entry}");
        }
        for (entry, other) in [
            ("m/0002_a.up.sql", "m/0002_a.down.sql"),
            ("m/0002_a.sql", "n/0002_b.sql"),
            ("2024-01-05-a.md", "2024-01-06-b.md"),
            ("404.html", "404.tsx"),
        ] {
            assert!(!clash(entry, other), "{entry}");
        }
        assert_eq!(numbered("prisma/20240101_a/migration.sql"), Some(("prisma/20240101_a", "20240101")));
    }
}
