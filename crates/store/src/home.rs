//! The files of a home, other than its database.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use nexus_evidence::Digest;
use tempfile::NamedTempFile;

use crate::high_water::MarkFile;
use crate::secrets::CONTENT_KEY;
use crate::{Error, Place, Result, db};

/// Present from before a first use writes its key until the database names that key.
const FIRST_USE: &str = "keys/first-use";

/// The folder of one project's files.
#[derive(Clone, Debug)]
pub struct Home {
    folder: PathBuf,
    project: Option<String>,
    /// Ends the names of files that are about one database, since a home may be used with several. Empty for SQLite.
    database_suffix: String,
}

impl Home {
    /// The folder need not exist.
    pub(crate) fn of(Place { folder, database_url, project }: &Place) -> Result<Self> {
        let is_plain = |name: &str| {
            (1..=40).contains(&name.len()) && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        };
        let folder = match project {
            Some(name) if !is_plain(name) => {
                return Err(Error::Refused(
                    "a project's name is 1 to 40 lower-case letters, digits and hyphens".to_owned(),
                ));
            }
            Some(name) => folder.join("projects").join(name),
            None => folder.clone(),
        };
        let database_suffix = match database_url {
            Some(url) => {
                let without_password = url.rsplit('@').next().unwrap_or(url);
                format!("-{:.12}", Digest::of(without_password).to_string())
            }
            None => String::new(),
        };
        Ok(Self { folder, project: project.clone(), database_suffix })
    }

    pub(crate) fn make_folders(&self) -> Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        for name in ["keys", "running"] {
            builder.recursive(true).create(self.path(name)).map_err(Error::io(&self.folder))?;
        }
        Ok(())
    }

    /// A file in the home.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(crate) fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    pub(crate) fn key_path(&self, name: &str) -> PathBuf {
        self.path("keys").join(name).with_extension("key")
    }

    pub(crate) fn high_water_mark(&self) -> MarkFile {
        MarkFile(self.path(&format!("published{}.checkpoint", self.database_suffix)))
    }

    /// The marks that were kept for other addresses than this database's.
    pub(crate) fn marks_from_elsewhere(&self) -> impl Iterator<Item = MarkFile> {
        let MarkFile(own) = self.high_water_mark();
        let is_mark = |path: &PathBuf| {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            name == "published.checkpoint" || name.starts_with("published-") && name.ends_with(".checkpoint")
        };
        files_in(&self.folder).filter(is_mark).filter(move |path| *path != own).map(MarkFile)
    }

    /// Whether this home has been used with a database at another address.
    pub fn has_other_database(&self) -> bool {
        self.marks_from_elsewhere().next().is_some()
    }

    /// Present while a backup or a restore writes here, and afterwards if it failed or was killed.
    pub(crate) fn unfinished_copy(&self) -> PathBuf {
        self.path(&format!("unfinished{}.copy", self.database_suffix))
    }

    pub(crate) fn begin_first_use(&self) -> Result<()> {
        let path = self.path(FIRST_USE);
        fs::write(&path, "").map_err(Error::io(path))
    }

    pub(crate) fn end_first_use(&self) {
        _ = fs::remove_file(self.path(FIRST_USE));
    }

    /// A file which shows that this home's database once had a log.
    pub(crate) fn remnant_of_log(&self) -> Option<PathBuf> {
        let MarkFile(mark) = self.high_water_mark();
        if mark.exists() {
            return Some(mark);
        }
        // PostgreSQL keeps the rest itself.
        if !self.database_suffix.is_empty() {
            return None;
        }
        let write_ahead_log = Some(self.path(db::WRITE_AHEAD_LOG)).filter(|path| file_size(path) > 0);
        let key = files_in(&self.path("keys")).find(|path| is_key_of_log(path));
        let project = files_in(&self.path("projects")).map(|folder| folder.join(db::FILE)).find(|path| path.exists());
        // Looked at last, since a first use that is going on makes this file before the others.
        if self.path(FIRST_USE).exists() {
            return None;
        }
        key.or(write_ahead_log).or(project)
    }

    /// The names of the folders in `projects`.
    pub(crate) fn project_folders(&self) -> Vec<String> {
        files_in(&self.path("projects")).filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    /// Fails unless the disk takes a little more data.
    pub fn check_disk(&self) -> Result<()> {
        let written = tempfile::tempfile_in(&self.folder).and_then(|mut file| file.write_all(&[1; 64 << 10]));
        written.map_err(Error::io(&self.folder))
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path())
}

/// Zero if there is no such file.
pub(crate) fn file_size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// People may keep keys of their own in the same folder.
fn is_key_of_log(path: &Path) -> bool {
    let name = path.file_stem().and_then(|name| name.to_str()).unwrap_or_default();
    name == CONTENT_KEY || name.parse::<Digest>().is_ok()
}

/// Makes the folder's list of files durable. Windows has no call for that, and needs none.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Makes a file of mode 0600, which after a crash is either whole or absent. Fails if there is one of that name.
pub(crate) fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(&path)?;
    sync_folder(folder)
}

/// Writes a secret as hex to a new file that only its owner can read.
pub fn write_secret(path: &Path, secret: Digest) -> Result<()> {
    write_new(path, &format!("{secret}\n")).map_err(Error::io(path))
}

/// Reads 32 bytes that are written as hex.
pub fn read_secret(path: &Path) -> Result<Digest> {
    let text = fs::read_to_string(path).map_err(Error::io(path))?;
    let digits = text.trim_start_matches('\u{feff}').trim().trim_start_matches("0x").to_ascii_lowercase();
    digits.parse().map_err(|_| Error::Refused(format!("{} does not hold a key as 64 hex digits", path.display())))
}
