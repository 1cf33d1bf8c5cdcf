//! When each client's hook last fired. Settings can look right and never be loaded, and only this shows it.

use std::fs::{self, File};
use std::time::SystemTime;

use jiff::Timestamp;
use nexus_guard::Repo;

use crate::clients::Client;

fn file_name(client: Client) -> String {
    format!("fired-{}", client.name())
}

/// Notes the time as that of an empty file. A failure here must not stop the check.
pub fn note_fired(client: Client, repo: &Repo) {
    let open = || File::options().append(true).create(true).open(repo.state_folder().join(file_name(client)));
    if let Ok(file) = open().or_else(|cause| repo.state_file("").map_err(|_| cause).and_then(|_| open())) {
        _ = file.set_modified(SystemTime::now());
    }
}

/// In any worktree of the repository.
pub fn last_fired(client: Client, repo: &Repo) -> Option<Timestamp> {
    fs::metadata(repo.state_folder().join(file_name(client))).ok()?.modified().ok()?.try_into().ok()
}
