//! A disk that fails on cue, put under the real SQLite as its file system.
//!
//! The real files play the page cache. Beside them, this keeps what each file has on the platter, and the writes that
//! have not been synced. A power cut leaves the platter with any part of those.

#![allow(unsafe_code, reason = "SQLite's file system is a table of C functions")]

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::PathBuf;
use std::sync::LazyLock;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rusqlite::ffi::{self, sqlite3_file, sqlite3_io_methods, sqlite3_vfs};

const SECTOR: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// From this step on, nothing reaches the disk.
    Crash,
    /// The next sync fails, and as on Linux, a later one does not make up for it.
    FailedSync,
    /// The next write finds no room.
    FullDisk,
}

enum Change {
    Write { offset: usize, bytes: Vec<u8> },
    Truncate { size: usize },
}

#[derive(Default)]
struct File {
    platter: Vec<u8>,
    unsynced: Vec<Change>,
}

impl File {
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        let end = offset + bytes.len();
        self.platter.resize(self.platter.len().max(end), 0);
        self.platter[offset..end].copy_from_slice(bytes);
    }

    /// Moves to the platter each unsynced sector that `survives`, and forgets the others.
    fn settle(&mut self, mut survives: impl FnMut() -> bool) {
        for change in std::mem::take(&mut self.unsynced) {
            match change {
                Change::Truncate { size } if survives() => self.platter.resize(size, 0),
                Change::Truncate { .. } => {}
                Change::Write { mut offset, bytes } => {
                    let mut rest = &bytes[..];
                    while !rest.is_empty() {
                        let (sector, after) = rest.split_at(rest.len().min(SECTOR - offset % SECTOR));
                        if survives() {
                            self.put(offset, sector);
                        }
                        offset += sector.len();
                        rest = after;
                    }
                }
            }
        }
    }

    fn settle_by_chance(&mut self, rng: &mut Xoshiro256PlusPlus) {
        let chance = [0.0, 0.5, 0.99, 1.0][rng.random_range(0..4)];
        self.settle(|| rng.random_bool(chance));
    }
}

struct Handle {
    path: PathBuf,
    real: sqlite3_io_methods,
    /// SQLite holds a pointer to this.
    faulty: Box<sqlite3_io_methods>,
}

struct Disk {
    rng: Xoshiro256PlusPlus,
    files: BTreeMap<PathBuf, File>,
    handles: HashMap<*mut sqlite3_file, Handle>,
    fault: Option<Fault>,
    steps_until_fault: u64,
    has_struck: bool,
    is_dead: bool,
}

impl Disk {
    /// Counts a step that can fail in this way, and says whether it does.
    fn fails(&mut self, way: Fault) -> bool {
        if self.steps_until_fault > 0 {
            self.steps_until_fault -= 1;
        } else if self.fault == Some(way) || self.fault == Some(Fault::Crash) {
            self.is_dead = self.fault == Some(Fault::Crash);
            self.fault = None;
            self.has_struck = true;
            return true;
        }
        self.is_dead
    }

    fn file(&mut self, handle: *mut sqlite3_file) -> &mut File {
        self.files.entry(self.handles[&handle].path.clone()).or_default()
    }
}

thread_local! {
    /// Other tests run on other threads, and get the real file system.
    static DISK: RefCell<Option<Disk>> = const { RefCell::new(None) };
}

fn with_disk<T>(work: impl FnOnce(&mut Disk) -> T) -> T {
    DISK.with_borrow_mut(|disk| work(disk.as_mut().unwrap()))
}

/// The address of the real file system. The faulty one is made the default as this is first read.
static REAL: LazyLock<usize> = LazyLock::new(|| {
    // SAFETY: SQLite's own file system lives as long as the process, and the copy is leaked.
    unsafe {
        let real = ffi::sqlite3_vfs_find(std::ptr::null());
        let faulty = sqlite3_vfs { zName: c"faulty".as_ptr(), xOpen: Some(open), xDelete: Some(delete), ..*real };
        assert_eq!(ffi::sqlite3_vfs_register(Box::leak(Box::new(faulty)), 1), ffi::SQLITE_OK);
        real as usize
    }
});

/// Gives this thread a new, empty disk. No database may be open on the old one.
pub fn install(seed: u64) {
    LazyLock::force(&REAL);
    DISK.set(Some(Disk {
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        files: BTreeMap::new(),
        handles: HashMap::new(),
        fault: None,
        steps_until_fault: 0,
        has_struck: false,
        is_dead: false,
    }));
}

/// Makes `fault` strike once this many writes, syncs, truncations and deletions have gone by.
pub fn schedule(fault: Fault, steps: u64) {
    with_disk(|disk| {
        disk.fault = Some(fault);
        disk.steps_until_fault = steps;
        disk.has_struck = false;
    });
}

pub fn has_struck() -> bool {
    with_disk(|disk| disk.has_struck)
}

pub fn is_dead() -> bool {
    with_disk(|disk| disk.is_dead)
}

/// From now on nothing reaches the disk, so that a database can be dropped without being closed properly.
pub fn cut_power() {
    with_disk(|disk| disk.is_dead = true);
}

/// Leaves in each file only what the platter has. No database may be open.
pub fn reboot() {
    with_disk(|disk| {
        for (path, file) in &mut disk.files {
            file.settle_by_chance(&mut disk.rng);
            std::fs::write(path, &file.platter).unwrap();
        }
        disk.fault = None;
        disk.is_dead = false;
    });
}

/// SAFETY: `name` is a C string.
unsafe fn path_of(name: *const c_char) -> PathBuf {
    unsafe { CStr::from_ptr(name) }.to_str().unwrap().into()
}

// SAFETY, for all that follows: SQLite calls these with the pointers that its file system interface promises, and each is
// handed on unchanged to the real function.

unsafe extern "C" fn open(
    _: *mut sqlite3_vfs,
    name: *const c_char,
    file: *mut sqlite3_file,
    flags: c_int,
    out_flags: *mut c_int,
) -> c_int {
    let vfs = *REAL as *mut sqlite3_vfs;
    let code = unsafe { (*vfs).xOpen.unwrap()(vfs, name, file, flags, out_flags) };
    if code != ffi::SQLITE_OK || name.is_null() || DISK.with_borrow(Option::is_none) {
        return code;
    }
    let real = unsafe { *(*file).pMethods };
    let faulty =
        Box::new(sqlite3_io_methods { xWrite: Some(write), xSync: Some(sync), xTruncate: Some(truncate), ..real });
    let path = unsafe { path_of(name) };
    with_disk(|disk| {
        disk.handles.insert(file, Handle { path, real, faulty });
        unsafe { (*file).pMethods = &raw const *disk.handles[&file].faulty };
    });
    code
}

unsafe extern "C" fn delete(_: *mut sqlite3_vfs, name: *const c_char, _sync_folder: c_int) -> c_int {
    if DISK.with_borrow(Option::is_some) {
        if with_disk(|disk| disk.fails(Fault::Crash)) {
            return ffi::SQLITE_IOERR_DELETE;
        }
        with_disk(|disk| disk.files.remove(&unsafe { path_of(name) }));
    }
    let vfs = *REAL as *mut sqlite3_vfs;
    unsafe { (*vfs).xDelete.unwrap()(vfs, name, 0) }
}

unsafe extern "C" fn write(file: *mut sqlite3_file, data: *const c_void, length: c_int, offset: i64) -> c_int {
    with_disk(|disk| {
        if disk.fails(Fault::FullDisk) {
            return ffi::SQLITE_FULL;
        }
        let bytes = unsafe { std::slice::from_raw_parts(data.cast(), length as usize) }.to_vec();
        disk.file(file).unsynced.push(Change::Write { offset: offset as usize, bytes });
        unsafe { disk.handles[&file].real.xWrite.unwrap()(file, data, length, offset) }
    })
}

unsafe extern "C" fn truncate(file: *mut sqlite3_file, size: i64) -> c_int {
    with_disk(|disk| {
        if disk.fails(Fault::Crash) {
            return ffi::SQLITE_IOERR_TRUNCATE;
        }
        disk.file(file).unsynced.push(Change::Truncate { size: size as usize });
        unsafe { disk.handles[&file].real.xTruncate.unwrap()(file, size) }
    })
}

unsafe extern "C" fn sync(file: *mut sqlite3_file, _flags: c_int) -> c_int {
    with_disk(|disk| {
        if !disk.fails(Fault::FailedSync) {
            disk.file(file).settle(|| true);
            return ffi::SQLITE_OK;
        }
        if !disk.is_dead {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(disk.rng.random());
            disk.file(file).settle_by_chance(&mut rng);
        }
        ffi::SQLITE_IOERR_FSYNC
    })
}
