//! Folders of files that never change, so that any process can read and add to them without a lock.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use nexus_surface::Hash;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::Text;

pub const TEXTS: &str = "texts";
pub const CACHE: &str = "cache";

fn place(folder: &Path, kind: &str, key: Hash) -> PathBuf {
    folder.join(kind).join(key.to_string())
}

/// The file appears whole or not at all.
fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let new = file.with_extension(format!("{:x}", rand::random::<u32>()));
    match fs::write(&new, bytes) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(file.parent().unwrap_or(file))?;
            fs::write(&new, bytes)?;
        }
        result => result?,
    }
    fs::rename(new, file)
}

/// `None` if it is missing or damaged.
pub fn text(folder: &Path, hash: Hash) -> Option<Text> {
    let file = place(folder, TEXTS, hash);
    let text = Text::stored(&fs::read_to_string(&file).unwrap_or_default());
    if text.hash != hash {
        // This lets the right text be stored again.
        _ = fs::remove_file(file);
        return None;
    }
    Some(text)
}

pub fn keep_text(folder: &Path, text: &Text) -> io::Result<()> {
    let file = place(folder, TEXTS, text.hash);
    match File::options().append(true).open(&file) {
        // A text that was used lately is never tidied away.
        Ok(kept) => kept.set_modified(SystemTime::now()),
        Err(_) if text.is_true_to_hash() => write(&file, text.as_bytes()),
        Err(_) => Ok(()),
    }
}

/// A cached value ends with the hash of its bytes.
pub fn cached<T: DeserializeOwned>(folder: &Path, key: Hash) -> Option<T> {
    let bytes = fs::read(place(folder, CACHE, key)).ok()?;
    let (value, check) = bytes.split_last_chunk()?;
    if Hash::of(value).0 != u64::from_le_bytes(*check) {
        return None;
    }
    postcard::from_bytes(value).ok()
}

/// Every result is right without the cache, so a failure here is none of the operation's.
pub fn cache(folder: &Path, key: Hash, value: &impl Serialize) {
    if let Ok(mut bytes) = postcard::to_stdvec(value) {
        bytes.extend(Hash::of(&bytes).0.to_le_bytes());
        _ = write(&place(folder, CACHE, key), &bytes);
    }
}
