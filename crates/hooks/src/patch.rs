//! The patches that Codex edits with.

use std::path::{Path, PathBuf};

use nexus_guard::{Edit, Replacement};

pub const START: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

/// What a patch does to each file. Text around the patch is passed over.
pub fn changes(folder: &Path, text: &str) -> Vec<(PathBuf, Edit)> {
    let Some((_, patch)) = text.split_once(START) else { return Vec::new() };
    let mut changes = Vec::new();
    let mut move_targets = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with(END)) {
        if let Some((verb, name)) = line.strip_prefix("*** ").and_then(|header| header.split_once(": ")) {
            let file = folder.join(name.trim());
            match verb {
                "Add File" | "Delete File" => changes.push((file, Edit::Whole(String::new()))),
                "Update File" => changes.push((file, Edit::Replace(vec![Replacement::default()]))),
                "Move to" => move_targets.push((file, Edit::Unknown)),
                _ => {}
            }
            continue;
        }
        match changes.last_mut() {
            Some((_, Edit::Whole(text))) => {
                if let Some(added) = line.strip_prefix('+') {
                    push_line(text, added);
                }
            }
            Some((_, Edit::Replace(hunks))) if !line.starts_with("***") => add_to_hunks(hunks, line),
            _ => {}
        }
    }
    for (_, edit) in &mut changes {
        if let Edit::Replace(hunks) = edit {
            finish_hunks(hunks);
        }
    }
    changes.extend(move_targets);
    changes
}

fn add_to_hunks(hunks: &mut Vec<Replacement>, line: &str) {
    if let Some(anchor) = line.strip_prefix("@@") {
        hunks.push(Replacement { after: Some(anchor.trim().to_owned()), ..Replacement::default() });
        return;
    }
    let Some(hunk) = hunks.last_mut() else { return };
    let (mark, text) = line.split_at_checked(1).unwrap_or((" ", line));
    if mark != "+" {
        push_line(&mut hunk.old, text);
    }
    if mark != "-" {
        push_line(&mut hunk.new, text);
    }
}

fn finish_hunks(hunks: &mut Vec<Replacement>) {
    hunks.retain(|hunk| hunk.old != hunk.new);
    for hunk in hunks {
        // A file's last line need not end in a line break.
        if !hunk.old.trim().is_empty() && !hunk.new.is_empty() {
            hunk.old.pop();
            hunk.new.pop();
        }
    }
}

fn push_line(text: &mut String, line: &str) {
    text.push_str(line);
    text.push('\n');
}
