//! Prepared models on disk, so that a start neither hashes nor quantises.
//!
//! An entry is made from files whose digests were just checked. It is used only while the file system reports those
//! files untouched and its own checksum holds. Damage that the file system does not see can still change no score: all
//! that is read from the files after that is word embeddings, and the entry has a checksum for each.
//!
//! The cache is only ever a saving. Whatever goes wrong with it, the model is prepared from its files.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use memmap2::Mmap;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::cpu::Cpu;
use crate::stored::{Reader, Stored};

const EXTENSION: &str = "prepared";
/// Beyond this many entries, the oldest are deleted.
const MOST_ENTRIES: usize = 8;
/// The size of a huge page.
const CHECKSUM_BLOCK: usize = 2 << 20;

/// What the file system says of a model's files. It changes with any write, even one that sets their times back.
pub(crate) struct Stamp {
    text: String,
    last_change: SystemTime,
}

impl Stamp {
    pub fn of(files: &[Metadata]) -> Self {
        let identities = Vec::from_iter(files.iter().map(|file| (identity(file), file.len(), file.modified().ok())));
        let changes = Vec::from_iter(files.iter().map(last_change));
        let text = format!("{} {identities:?} {changes:?}", env!("SOURCE_HASH"));
        Self { text, last_change: changes.into_iter().max().unwrap_or(SystemTime::UNIX_EPOCH) }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.text == other.text
    }

    /// Waits until the file system's clock has ticked, since a write within the same tick would leave the same stamp.
    pub fn settle(&self) {
        let since_epoch = self.last_change.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let tick = Duration::from_millis(if since_epoch.subsec_nanos() == 0 { 2000 } else { 20 });
        std::thread::sleep(tick.saturating_sub(self.last_change.elapsed().unwrap_or_default()));
    }
}

/// The place of one model in the cache.
pub(crate) struct Entry {
    folder: PathBuf,
    path: PathBuf,
}

impl Entry {
    pub fn new(cache: &Path, model_folder: &Path, cpu: Cpu) -> Option<Self> {
        let name = hex::encode(&Sha256::digest(model_folder.canonicalize().ok()?.as_os_str().as_encoded_bytes())[..16]);
        Some(Self { folder: cache.to_owned(), path: cache.join(format!("{name}-{}.{EXTENSION}", cpu.name())) })
    }

    /// `None` unless it is whole, and was made from files with this stamp.
    pub fn read<T: Stored>(&self, stamp: &Stamp) -> Option<T> {
        let file = File::open(&self.path).ok()?;
        if !is_private(&file.metadata().ok()?) {
            return None;
        }
        // SAFETY: only this user can write the file, and an entry is replaced by renaming, never written in place.
        #[expect(unsafe_code)]
        let map = Arc::new(unsafe { Mmap::map(&file) }.ok()?);
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let mut reader = Reader::new(map.clone());
        let (content, &recorded) = map.split_last_chunk()?;
        if String::read(&mut reader)? != stamp.text || checksum(content) != recorded {
            return None;
        }
        T::read(&mut reader)
    }

    /// An entry gets its name only when it is whole. Its checksum makes a sync needless.
    pub fn write(&self, stamp: &Stamp, prepared: &impl Stored) -> io::Result<()> {
        let (mut folder, mut options) = (DirBuilder::new(), File::options());
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        folder.recursive(true).create(&self.folder)?;
        // One writer at a time, so that a kill leaves one unfinished file at most. Nobody waits for another.
        let lock = options.clone().create(true).append(true).open(self.folder.join("lock"))?;
        lock.try_lock()?;
        let unfinished = self.folder.join("unfinished");
        _ = fs::remove_file(&unfinished);
        let mut file = options.create_new(true).write(true).open(&unfinished)?;

        let mut bytes = Vec::new();
        stamp.text.write(&mut bytes);
        prepared.write(&mut bytes);
        bytes.extend(checksum(&bytes));
        let written = file.write_all(&bytes);
        drop(file);
        written.and_then(|()| fs::rename(&unfinished, &self.path)).inspect_err(|_| _ = fs::remove_file(&unfinished))?;
        self.delete_oldest()
    }

    pub fn delete(&self) {
        _ = fs::remove_file(&self.path);
    }

    fn delete_oldest(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) {
                entries.push((path.metadata()?.modified()?, path));
            }
        }
        entries.sort();
        entries.iter().rev().skip(MOST_ENTRIES).try_for_each(|(_, path)| fs::remove_file(path))
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let blocks: Vec<u32> = bytes.par_chunks(CHECKSUM_BLOCK).map(crc32fast::hash).collect();
    crc32fast::hash(bytemuck::cast_slice(&blocks)).to_le_bytes()
}

/// An entry vouches for a digest, so one that another user could have written counts for nothing.
#[cfg(unix)]
fn is_private(file: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.uid() == rustix::process::geteuid().as_raw() && file.mode() & 0o022 == 0
}

#[cfg(unix)]
fn identity(file: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(file)
}

/// The time of the last change of content or attributes, which no program can set.
#[cfg(unix)]
fn last_change(file: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0).cast_unsigned(), file.ctime_nsec() as u32)
}

/// A user's profile is private already.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> Option<SystemTime> {
    file.created().ok()
}

#[cfg(not(unix))]
fn last_change(file: &Metadata) -> SystemTime {
    file.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}
