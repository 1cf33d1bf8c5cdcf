//! A file's text, and how to tell cheaply that it has not changed.

use std::cell::LazyCell;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use nexus_surface::index::{Index, Span};
use nexus_surface::{FILE_BYTES, Hash};

/// File times are coarse, so a file this young can change again without a new time.
pub const CLOCK_GRAIN: Duration = Duration::from_secs(2);
/// Starts the text that stands in for a file that cannot be read. The cause follows.
const UNREADABLE: &str = "\0unreadable: ";

type Loader = Box<dyn FnOnce() -> Rc<str>>;

/// The text of a file, with Unix line ends. A file that does not exist is empty.
#[derive(Clone)]
pub struct Text {
    pub hash: Hash,
    body: Rc<LazyCell<Rc<str>, Loader>>,
}

impl Text {
    pub fn new(text: &str) -> Self {
        if text.contains('\r') { Self::stored(&text.replace("\r\n", "\n")) } else { Self::stored(text) }
    }

    /// A text whose line ends have been changed already.
    pub fn stored(text: &str) -> Self {
        let body: Rc<str> = text.into();
        Self { hash: Hash::of(&*body), body: Rc::new(LazyCell::new(Box::new(|| body))) }
    }

    /// A file whose hash is known. Most are only asked for their cached symbols, and are never read.
    pub fn unread(path: PathBuf, hash: Hash) -> Self {
        Self { hash, body: Rc::new(LazyCell::new(Box::new(move || Rc::clone(&**Self::read(&path).body)))) }
    }

    /// Stands in for a file that cannot be read.
    pub fn unreadable(cause: &str) -> Self {
        Self::new(&format!("{UNREADABLE}{cause}"))
    }

    /// False if its file changed between its hash being taken and its being read.
    pub fn is_true_to_hash(&self) -> bool {
        Hash::of(&**self) == self.hash
    }

    pub fn is_empty(&self) -> bool {
        self.hash == Hash::of("")
    }

    pub fn decode(bytes: &[u8]) -> Self {
        Self::new(&encoding_rs::UTF_8.decode(bytes).0)
    }

    pub fn read(path: &Path) -> Self {
        let read = || {
            let metadata = fs::metadata(path)?;
            if metadata.len() > FILE_BYTES as u64 {
                return Err(io::Error::other(format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20)));
            }
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            if metadata.is_file() {
                File::open(path)?.take(FILE_BYTES as u64).read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        match read() {
            Ok(bytes) => Self::decode(&bytes),
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Self::new(""),
            Err(cause) if cause.kind() == ErrorKind::InvalidFilename => Self::new(""),
            Err(cause) => Self::unreadable(&cause.to_string()),
        }
    }

    /// Whether it is no text at all: an image, or a file that cannot be read.
    pub fn is_opaque(&self) -> bool {
        self.body.contains('\0')
    }

    pub fn parse(&self, path: &str) -> Result<nexus_surface::Surface, String> {
        match self.body.strip_prefix(UNREADABLE) {
            Some(cause) => Err(cause.to_owned()),
            None => nexus_surface::parse(path, self),
        }
    }

    /// Its declarations, and the uses in these parts of it.
    pub fn index(&self, path: &str, parts: &[Span]) -> Result<Index, String> {
        match self.body.strip_prefix(UNREADABLE) {
            Some(cause) => Err(cause.to_owned()),
            None => nexus_surface::index(path, self, parts),
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.body
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// When a file was last written or renamed. Unlike its time of modification, no tool can set this back.
pub fn changed_at(metadata: &Metadata) -> SystemTime {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().unsigned_abs(), metadata.ctime_nsec() as u32)
    }
    #[cfg(not(unix))]
    metadata.modified().unwrap_or_else(|_| SystemTime::now())
}

/// A value that changes whenever the file does. Take it before reading the file. `None` if it cannot be relied on yet.
pub fn stamp(path: &Path) -> Option<Hash> {
    let metadata = fs::metadata(path).ok()?;
    let changed = changed_at(&metadata);
    (changed.elapsed().ok()? > CLOCK_GRAIN).then(|| Hash::value((changed, metadata.modified().ok(), metadata.len())))
}
