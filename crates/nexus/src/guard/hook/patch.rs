//! The patches that Codex edits with.

use std::path::{Path, PathBuf};

use nexus_guard::{Edit, Replacement};

pub const START: &str = "*** Begin Patch";

/// What a patch does to each file. Text around the patch is passed over.
pub fn changes(folder: &Path, text: &str) -> Vec<(PathBuf, Edit)> {
    let mut changes: Vec<(PathBuf, Edit)> = Vec::new();
    let mut moves = Vec::new();
    let lines = text.split_once(START).map_or("", |(_, patch)| patch).lines();
    for line in lines.take_while(|line| !line.starts_with("*** End Patch")) {
        let header = line.strip_prefix("*** ").and_then(|header| header.split_once(": "));
        match (header, changes.last_mut()) {
            (Some(("Add File" | "Delete File", name)), _) => {
                changes.push((folder.join(name.trim()), Edit::Whole(String::new())))
            }
            (Some(("Update File", name)), _) => {
                changes.push((folder.join(name.trim()), Edit::Replace(vec![Replacement::default()])))
            }
            (Some(("Move to", name)), _) => moves.push((folder.join(name.trim()), Edit::Unknown)),
            (None, Some((_, Edit::Whole(text)))) => {
                text.extend(line.strip_prefix('+').into_iter().flat_map(|line| [line, "\n"]))
            }
            (None, Some((_, Edit::Replace(hunks)))) if !line.starts_with("***") => add_line(hunks, line),
            _ => {}
        }
    }
    for (_, edit) in &mut changes {
        if let Edit::Replace(hunks) = edit {
            hunks.retain(|hunk| hunk.old != hunk.new);
            // A file's last line need not end.
            for hunk in hunks.iter_mut().filter(|hunk| !hunk.old.trim().is_empty() && !hunk.new.is_empty()) {
                hunk.old.pop();
                hunk.new.pop();
            }
        }
    }
    changes.extend(moves);
    changes
}

fn add_line(hunks: &mut Vec<Replacement>, line: &str) {
    if let Some(anchor) = line.strip_prefix("@@") {
        return hunks.push(Replacement { after: Some(anchor.trim().to_owned()), ..Replacement::default() });
    }
    let (Some(hunk), (mark, text)) = (hunks.last_mut(), line.split_at_checked(1).unwrap_or((" ", line))) else {
        return;
    };
    for (side, other) in [(&mut hunk.old, "+"), (&mut hunk.new, "-")] {
        side.extend([text, "\n"].into_iter().filter(|_| mark != other));
    }
}
