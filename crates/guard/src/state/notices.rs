//! Messages that wait for the next hook or command, since a server that finds a fault has nobody to tell.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use anyhow::Result;

const FILE: &str = "notices.txt";

pub fn add(folder: &Path, message: &str) -> Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(folder.join(FILE))?;
    Ok(file.write_all(format!("{message}\n").as_bytes())?)
}

/// Each message is taken by one process only.
pub fn take(folder: &Path) -> Vec<String> {
    let taken = folder.join(format!("{FILE}.{}", std::process::id()));
    if !folder.join(FILE).exists() || fs::rename(folder.join(FILE), &taken).is_err() {
        return Vec::new();
    }
    let text = fs::read(&taken).unwrap_or_default();
    _ = fs::remove_file(taken);
    String::from_utf8_lossy(&text).lines().map(str::to_owned).collect()
}
