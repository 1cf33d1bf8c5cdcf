//! Finds the file of a server's program, as the user's shell would.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// What Windows can start, in the order in which its shells look.
const WINDOWS_EXTENSIONS: [&str; 4] = [".com", ".exe", ".bat", ".cmd"];

/// What to start for `program`. On Windows the standard library only tries `.exe`, and `npx` is `npx.cmd`.
pub(crate) fn find(program: &OsStr) -> PathBuf {
    if cfg!(windows)
        && let Some(file) = with_extension(Path::new(program), &env::var_os("PATH").unwrap_or_default())
    {
        return file;
    }
    PathBuf::from(program)
}

/// A bare name is never looked for in the current folder, where a repository could have put a file of that name.
fn with_extension(program: &Path, search_path: &OsStr) -> Option<PathBuf> {
    let is_bare_name = program.components().count() == 1;
    let stems = if is_bare_name {
        env::split_paths(search_path).filter(|folder| folder.is_absolute()).map(|folder| folder.join(program)).collect()
    } else {
        vec![program.to_owned()]
    };
    for stem in stems {
        for extension in WINDOWS_EXTENSIONS {
            let mut file = stem.clone().into_os_string();
            file.push(extension);
            if Path::new(&file).is_file() {
                return Some(file.into());
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_file_is_found_beside_a_shell_script_of_its_name() -> anyhow::Result<()> {
        let (first, second) = (tempfile::tempdir()?, tempfile::tempdir()?);
        for file in [first.path().join("npx"), first.path().join("npx.cmd"), second.path().join("npx.exe")] {
            std::fs::write(file, "")?;
        }
        let search_path = env::join_paths([first.path(), second.path()])?;
        assert_eq!(with_extension(Path::new("npx"), &search_path), Some(first.path().join("npx.cmd")));
        assert_eq!(with_extension(&second.path().join("npx"), &search_path), Some(second.path().join("npx.exe")));
        assert_eq!(with_extension(Path::new("uvx"), &search_path), None);
        Ok(())
    }
}
