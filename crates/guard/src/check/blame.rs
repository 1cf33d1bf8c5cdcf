//! Who made a change.

use std::fmt;

use nexus_surface::Hash;

use super::Check;
use crate::code::View;
use crate::text::Text;

/// How many commits to a file are searched for the one that made a change.
const COMMITS: usize = 6;

pub(super) enum Blame {
    /// The plan's own actor.
    Own,
    /// An actor whose edit was seen.
    Edited(String),
    /// An actor in this worktree that said it would.
    Planned(String),
    Committed {
        author: String,
        is_local_user: bool,
        switch: Option<String>,
    },
    Unknown,
}

impl fmt::Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own => f.write_str("this actor"),
            Self::Edited(who) | Self::Planned(who) | Self::Committed { author: who, switch: None, .. } => {
                f.write_str(who)
            }
            Self::Committed { author, switch: Some(switch), .. } => {
                write!(f, "{author}, through a switch of branch {switch}")
            }
            Self::Unknown => f.write_str("unknown"),
        }
    }
}

impl Check<'_, '_> {
    /// Who gave the file the version of something that it has now. `version` picks that something out of a text.
    pub(super) fn blame(&self, path: &str, symbol: Option<&str>, version: &dyn Fn(&Text) -> Option<Hash>) -> Blame {
        let (disk, snapshot) = (&self.worktree.disk, self.worktree.disk.snapshot);
        let current = version(
            &self
                .writes
                .iter()
                .find(|write| write.path == path)
                .map_or_else(|| disk.text(path), |write| write.before.clone()),
        );
        let is_committed = || version(&disk.committed("HEAD", path)) == current;
        let earlier_head = self.pins.belief(path).map(|belief| belief.head).filter(|head| *head != disk.head);
        let switch = earlier_head.filter(|_| is_committed()).map(|earlier| format!("from {earlier} to {}", disk.head));

        let pinned = self.pins.belief(path).map_or(0, |belief| belief.time);
        let editor = snapshot.edits_of(path).into_iter().find_map(|edit| {
            let editor = snapshot.plan(&edit.plan)?;
            // Work in another worktree can be merged long after it was done.
            let is_possible = edit.time + 60_000 >= pinned || editor.worktree != self.plan.worktree || switch.is_some();
            if !is_possible {
                return None;
            }
            let (after, before) = (snapshot.text(edit.after)?, snapshot.text(edit.before)?);
            (version(&after) == current && version(&before) != current).then_some((editor, before))
        });
        let here = || {
            self.worktree
                .plans_of_concern()
                .iter()
                .filter(|other| other.worktree == self.plan.worktree && other.id != self.plan.id)
        };
        let planner = here().find(|other| other.means_to_write(path, symbol.unwrap_or_default()));
        match (editor, planner, switch) {
            (Some((editor, _)), _, Some(switch)) => {
                Blame::Committed { author: editor.actor.clone(), is_local_user: false, switch: Some(switch) }
            }
            (Some((editor, before)), ..)
                if editor.owner == self.plan.owner && version(&before) == version(&self.pins.text(path)) =>
            {
                Blame::Own
            }
            (Some((editor, _)), ..) if editor.owner != self.plan.owner => Blame::Edited(editor.actor.clone()),
            (None, Some(planner), None) if planner.owner != self.plan.owner => Blame::Planned(planner.actor.clone()),
            (.., switch) if is_committed() => {
                let author =
                    self.author(path, &|text| version(text) != current).unwrap_or_else(|| "unknown".to_owned());
                let is_local_user = disk.git(&["config", "user.name"]).is_some_and(|user| user.trim() == author);
                Blame::Committed { author, is_local_user, switch }
            }
            _ => Blame::Unknown,
        }
    }

    /// The author of the last commit before which the file was otherwise.
    fn author(&self, path: &str, is_otherwise: &dyn Fn(&Text) -> bool) -> Option<String> {
        let (disk, mut from) = (&self.worktree.disk, "HEAD".to_owned());
        for _ in 0..COMMITS {
            let last = disk.git(&[
                "log",
                "-1",
                "--no-show-signature",
                "--format=%H %aN",
                &from,
                "--",
                &format!(":(literal){path}"),
            ])?;
            let (commit, author) = last.trim().split_once(' ')?;
            from = format!("{commit}^");
            if is_otherwise(&disk.committed(&from, path)) {
                return Some(author.to_owned());
            }
        }
        None
    }
}
