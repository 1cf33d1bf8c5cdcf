//! A policy file, read again whenever it changes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::Policy;
use crate::settings::{Stamp, stamp};
use crate::{locked, warn};

/// The first half of a file that is being written may be a policy with no caps, so a file must rest this long.
const REST: Duration = Duration::from_millis(50);
const MOST_RESTS: usize = 20;

type Decode = fn(&Path) -> Result<Policy>;

/// A policy file, read again whenever it changes.
pub struct PolicyFile {
    path: PathBuf,
    decode: Decode,
    read: Mutex<(Option<Stamp>, Arc<Policy>)>,
}

impl PolicyFile {
    /// Follows the file at `path`, which `decode` reads.
    pub fn new(path: PathBuf, decode: Decode) -> Result<Self> {
        let read = Mutex::new((stamp(&path), Arc::new(decode(&path)?)));
        Ok(Self { path, decode, read })
    }

    /// The policy as it is now. While the file is broken or gone, the last good one.
    pub fn current(&self) -> Arc<Policy> {
        let mut read = locked(&self.read);
        let mut now = stamp(&self.path);
        // A pipe, as a shell's `<(…)` gives, can be read only once.
        if now == read.0 || now.is_some() && !self.path.is_file() {
            return read.1.clone();
        }
        for _ in 0..MOST_RESTS {
            let policy = (self.decode)(&self.path);
            std::thread::sleep(REST);
            let before = std::mem::replace(&mut now, stamp(&self.path));
            if before != now {
                continue;
            }
            read.0 = now;
            match policy {
                Ok(policy) if policy.hash() == read.1.hash() => {}
                Ok(policy) => {
                    warn(format!("policy {:.12} is in use from now on", policy.hash()));
                    read.1 = Arc::new(policy);
                }
                Err(cause) => warn(format!("policy {:.12} stays in use: {cause:#}", read.1.hash())),
            }
            break;
        }
        read.1.clone()
    }
}
