//! What the output of `git diff` or `git show` lets an agent see.

use nexus_guard::Repo;

use crate::paths::MOST_MATCHES;
use crate::tool_call::{Diff, ToolCall};

/// Adds the files in a diff to `call`: their hunks as reads if it shows them as they are on the disk.
pub fn note_shown<'t>(diff: &Diff, output: impl Iterator<Item = &'t str>, call: &mut ToolCall) {
    let Some(repo) = Repo::find(&diff.folder) else { return };
    let (mut file, mut count) = (None, 0);
    for line in output {
        if let Some(name) = line.strip_prefix("+++ ") {
            // The name has a prefix such as `b/`, unless the user has turned that off.
            let names = [name.split_once('/').map_or(name, |(_, rest)| rest), name];
            file = names.iter().map(|name| repo.root().join(name.trim_end())).find(|file| file.is_file());
            count += 1;
            if count > MOST_MATCHES {
                return;
            }
            call.partial_reads.extend(file.clone());
        } else if let (Some(file), Some(lines), true) = (&file, new_lines(line), diff.shows_disk) {
            call.reads.push((file.clone(), lines));
        }
    }
}

/// The lines, from 0, of `@@ -3,6 +3,7 @@`.
fn new_lines(header: &str) -> Option<std::ops::Range<usize>> {
    let (_, new) = header.strip_prefix("@@ -")?.split_once(" +")?;
    let new = new.split(' ').next()?;
    let (first, count) = new.split_once(',').unwrap_or((new, "1"));
    let start = first.parse::<usize>().ok()?.saturating_sub(1);
    Some(start..start.saturating_add(count.parse().ok()?))
}
