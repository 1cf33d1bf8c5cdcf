//! `within(path, folder)`, on this machine's disk as it is now.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Whether `path` is `folder` or lies in it, after `..` and links. Neither need exist.
///
/// What cannot be told is an error, so that a rule refuses the call even if it has a `!` in front.
pub(super) fn within(path: &str, folder: &str) -> Result<bool, &'static str> {
    let (path, folder) = (Path::new(path), Path::new(folder));
    if !folder.is_absolute() {
        return Err("the folder of `within` is not absolute");
    }
    // The server would take it from a folder of its own choice, and may expand `~`.
    if !path.is_absolute() {
        return Err("a path is not absolute");
    }
    let folder = resolved(folder, &mut 0)?;
    let as_the_system_reads_it = resolved(path, &mut 0)?.starts_with(&folder);
    // Many libraries remove `..` before they follow links, which can lead elsewhere.
    if path.components().any(|part| part == Component::ParentDir)
        && resolved(&without_parents(path), &mut 0)?.starts_with(&folder) != as_the_system_reads_it
    {
        return Err("a path has `..` after a link, which programs read in different ways");
    }
    Ok(as_the_system_reads_it)
}

fn without_parents(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// Unlike `canonicalize`, this follows a link to a file that is yet to be written.
fn resolved(path: &Path, links_followed: &mut usize) -> Result<PathBuf, &'static str> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                let next = real.join(name);
                real = match next.symlink_metadata() {
                    Ok(file) if file.is_symlink() => {
                        *links_followed += 1;
                        let target = next.read_link().ok().filter(|_| *links_followed <= MOST_LINKS);
                        resolved(&real.join(target.ok_or("a path has links that lead nowhere")?), links_followed)?
                    }
                    // Only the system knows the spelling of a name on a disk that ignores case.
                    Ok(_) if cfg!(not(target_os = "linux")) => next.canonicalize().unwrap_or(next),
                    Ok(_) => next,
                    Err(cause) if cause.kind() == ErrorKind::NotFound => next,
                    Err(_) => return Err("a path cannot be followed"),
                };
            }
            _ => real.push(part),
        }
    }
    Ok(real)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn it_sees_through_parents_and_links() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |rest: &str| format!("{}/{rest}", scratch.path().display());
        for folder in ["out/deep/er", "private"] {
            std::fs::create_dir_all(at(folder)).unwrap();
        }
        for (target, link) in [("../private", "out/exit"), ("../private/new", "out/dangling"), ("out", "alias")] {
            symlink(target, at(link)).unwrap();
        }
        symlink("loop", at("out/loop")).unwrap();
        symlink("deep/er", at("out/shortcut")).unwrap();

        for path in ["out", "out/new/file", "out/./deep/../a", "alias/a", "private/../out/a", "out/shortcut/a"] {
            assert_eq!(within(&at(path), &at("out")), Ok(true), "{path}");
            assert_eq!(within(&at(path), &at("alias/")), Ok(true), "{path}");
        }
        for path in
            ["out-old/a", "out/../private/a", "out/new/../../a", "out/exit/a", "out/dangling", "out/new/../exit/a"]
        {
            assert_eq!(within(&at(path), &at("out")), Ok(false), "{path}");
        }
        for path in [at("out/exit/../a"), at("out/shortcut/../../a"), at("out/loop"), at("out/a\0b"), "~/a".to_owned()]
        {
            assert!(within(&path, &at("out")).is_err(), "{path}");
        }
    }
}
