//! Plays `uses.txt`: a library that changes, and which uses of it that breaks (model-labelled).
//!
//! `=== PATH` starts a library, in which `«old¦new»` is a part that changes. `--- PATH` starts the file that uses it. There,
//! each line that breaks, and no other, ends with a comment that has `breaks` and then a part of the cause.

use std::collections::BTreeMap;
use std::process::Command;

use super::Uses;
use crate::Repo;
use crate::code::{Disk, Overlay};
use crate::state::Snapshot;
use crate::text::Text;

fn version(library: &str, at: usize) -> Text {
    let parts = library.split(['«', '»']).map(|part| part.split('¦').nth(at).unwrap_or(part));
    Text::new(&parts.collect::<String>())
}

#[test]
fn a_change_breaks_the_marked_lines_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("git").args(["init", "--quiet"]).current_dir(&folder).status().unwrap().success());
    let repo = Repo::find(folder.path()).unwrap();
    let snapshot = Snapshot::new(&repo).unwrap();
    let disk = Disk::new(&snapshot, repo);

    let mut faults = Vec::new();
    for case in concat!("\n", include_str!("uses.txt")).split("\n=== ").skip(1) {
        let (library, user) = case.split_once("--- ").unwrap();
        let ((library_path, library), (path, code)) =
            (library.split_once('\n').unwrap(), user.split_once('\n').unwrap());
        let uses = Uses::new(path, &Text::new(code), std::slice::from_ref(&(0..code.len() as u32))).expect(code);
        let [then, now] = [0, 1].map(|at| {
            let judged = uses
                .judge(&Overlay::with(&disk, library_path, version(library, at)), &|_| vec![library_path.to_owned()]);
            assert!(judged.unparsed.is_empty(), "{library}");
            judged
        });
        let mut causes = BTreeMap::<usize, String>::new();
        for broken in now.breaks(&then).into_iter().chain(now.new_faults(&then)).filter(|it| !it.is_guess()) {
            let cause = broken.misfit.map_or(format!("`{}` is gone", broken.code), |misfit| misfit.cause);
            causes.entry(broken.line).or_default().push_str(&cause);
        }
        for (line, number) in code.lines().zip(1..) {
            match (line.split_once(" breaks"), causes.get(&number)) {
                (None, None) => {}
                (Some((_, wanted)), Some(cause)) if cause.contains(wanted.trim()) => {}
                (_, cause) => faults.push(format!("{path}: {}: {cause:?}", line.trim())),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
