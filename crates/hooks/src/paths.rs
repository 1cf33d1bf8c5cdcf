//! From the paths that clients and shells write to files on this system.

use std::path::{Path, PathBuf};

/// The most files that one pattern stands for.
pub const MOST_MATCHES: usize = 200;

/// The file that `path` names when it is written in `folder`.
pub fn resolve(folder: &Path, path: &str) -> PathBuf {
    match with_drive_letter(path) {
        Some(native) if cfg!(windows) => PathBuf::from(native),
        _ => folder.join(path),
    }
}

/// Git Bash writes `C:\src` as `/c/src`, and Cursor as `/c:/src`.
fn with_drive_letter(path: &str) -> Option<String> {
    let (drive, rest) = path.strip_prefix('/')?.split_once('/')?;
    let letter = drive.strip_suffix(':').unwrap_or(drive);
    let is_letter = matches!(letter.as_bytes(), [byte] if byte.is_ascii_alphabetic());
    is_letter.then(|| format!("{letter}:/{rest}"))
}

/// The files that a pattern names, with any `*` and `?` in it expanded.
pub fn expand(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    if !pattern.contains(['*', '?']) {
        return vec![resolve(folder, pattern)];
    }
    // From outside the folder, `**` could walk the whole disk while the agent waits.
    let is_outside = !resolve(folder, pattern).starts_with(folder) || pattern.contains("..");
    let pattern = if is_outside { pattern.replace("**", "*") } else { pattern.to_owned() };
    let escaped_folder = glob::Pattern::escape(&folder.to_string_lossy());
    match glob::glob(&resolve(Path::new(&escaped_folder), &pattern).to_string_lossy()) {
        Ok(matches) => matches.flatten().take(MOST_MATCHES).collect(),
        Err(_) => Vec::new(),
    }
}

/// The path at the start of a search's result, such as `src/a.ts:12:text` or `C:\src\a.ts:12:text`.
pub fn in_search_result(line: &str) -> &str {
    let line = line.trim_start_matches("File: ");
    let drive_length = match line.as_bytes() {
        [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic() => 2,
        _ => 0,
    };
    match line[drive_length..].find(':') {
        Some(colon) => &line[..drive_length + colon],
        None => line,
    }
}

/// `git` for `/usr/bin/git`, and for `C:\Git\git.exe`.
pub fn program_name(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.strip_suffix(".exe").unwrap_or(file)
}

/// Whether a program in a client's settings is ours.
pub fn is_nexus(program: &str) -> bool {
    Path::new(program).file_stem().is_some_and(|name| name == "nexus")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_are_understood() {
        assert_eq!(with_drive_letter("/c/src/a.ts").as_deref(), Some("c:/src/a.ts"));
        assert_eq!(with_drive_letter("/C:/src").as_deref(), Some("C:/src"));
        assert_eq!(with_drive_letter("/src/a.ts"), None);
        assert_eq!(in_search_result(r"C:\src\a.ts:12:x: 1"), r"C:\src\a.ts");
        assert_eq!(in_search_result("File: src/a.ts"), "src/a.ts");
        assert_eq!(program_name(r"C:\bin\nexus.exe"), "nexus");
    }
}
