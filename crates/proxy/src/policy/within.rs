//! `within(path, folder)`, on this machine's disk as it is now.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// The only ASCII characters that Unicode has a second spelling for, such as the Kelvin sign.
const ASCII_WITH_TWINS: [char; 3] = ['K', ';', '`'];

/// Which file a name stands for.
#[derive(Clone, Copy, PartialEq)]
enum Names {
    /// The one with those bytes.
    Exact,
    /// If there is no such file, one whose name is the same text in Unicode: `é` may be one character or two.
    Equivalent,
}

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
    let folder = resolved(folder, Names::Exact, &mut 0)?;
    let is_inside = |path: &Path, names| resolved(path, names, &mut 0).map(|path| path.starts_with(&folder));
    let as_the_system_reads_it = is_inside(path, Names::Exact)?;
    // Many libraries remove `..` before they follow links, which can lead elsewhere.
    let plain = without_parents(path);
    if plain != path && is_inside(&plain, Names::Exact)? != as_the_system_reads_it {
        return Err("a path has `..` after a link, which programs read in different ways");
    }
    for path in [path, &plain].into_iter().filter(|path| has_other_spellings(path.as_os_str())) {
        if is_inside(path, Names::Equivalent)? != as_the_system_reads_it {
            return Err("a path spells a file's name with other characters, which programs read in different ways");
        }
    }
    Ok(as_the_system_reads_it)
}

fn has_other_spellings(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| !name.is_ascii() || name.contains(ASCII_WITH_TWINS))
}

/// The file in `folder` that a program may take `name` for.
fn file_named(folder: &Path, name: &OsStr, names: Names) -> Result<PathBuf, &'static str> {
    let exact = folder.join(name);
    if names == Names::Exact || !has_other_spellings(name) || exact.symlink_metadata().is_ok() {
        return Ok(exact);
    }
    let composed = |name: &OsStr| name.to_string_lossy().nfc().collect::<String>();
    let wanted = composed(name);
    let mut twins =
        folder.read_dir().into_iter().flatten().flatten().filter(|file| composed(&file.file_name()) == wanted);
    match (twins.next(), twins.next()) {
        (None, _) => Ok(exact),
        (Some(twin), None) => Ok(twin.path()),
        (Some(_), Some(_)) => Err("a name in a path may stand for several files"),
    }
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
fn resolved(path: &Path, names: Names, links_followed: &mut usize) -> Result<PathBuf, &'static str> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                let next = file_named(&real, name, names)?;
                real = match next.symlink_metadata() {
                    Ok(file) if file.is_symlink() => {
                        *links_followed += 1;
                        let target = next.read_link().ok().filter(|_| *links_followed <= MOST_LINKS);
                        resolved(
                            &real.join(target.ok_or("a path has links that lead nowhere")?),
                            names,
                            links_followed,
                        )?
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

    #[test]
    fn another_spelling_of_a_link_leads_nowhere_else() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |rest: &str| format!("{}/{rest}", scratch.path().display());
        for folder in ["out/r\u{e9}sum\u{e9}", "private"] {
            std::fs::create_dir_all(at(folder)).unwrap();
        }
        for link in ["out/caf\u{e9}", "out/u\u{308}ber", "out/\u{212a}eys"] {
            symlink("../private", at(link)).unwrap();
        }
        for path in ["out/cafe\u{301}/a", "out/\u{fc}ber/a", "out/Keys/a", "out/new/../cafe\u{301}"] {
            assert_ne!(within(&at(path), &at("out")), Ok(true), "{path}");
        }
        for path in ["out/re\u{301}sume\u{301}/a", "out/Kitchen/\u{e9}"] {
            assert_eq!(within(&at(path), &at("out")), Ok(true), "{path}");
        }
    }
}
