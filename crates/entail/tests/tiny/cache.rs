//! The cache of prepared models never changes a result.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use nexus_entail::{Cpu, ENGLISH_MODEL, Error, Hub, Model, Scores, Settings};
use tempfile::TempDir;

use crate::toy::Toy;

fn result(toy: &Toy, cache: Option<&Path>) -> (String, Vec<Scores>) {
    let model = toy.load(Cpu::best(), cache).unwrap();
    (model.digest().to_owned(), model.score(&[("w1 w2 w3", "w4")]).unwrap())
}

fn entries(cache: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some()).collect()
}

fn set_modified(path: &Path, time: SystemTime) {
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

/// Whether a load leaves the only entry as it is.
fn is_reused(toy: &Toy, cache: &Path) -> bool {
    let [entry] = &entries(cache)[..] else { panic!("not one entry") };
    set_modified(entry, SystemTime::UNIX_EPOCH);
    assert_eq!(result(toy, Some(cache)), result(toy, None));
    entry.metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH
}

fn cached(toy: &Toy) -> TempDir {
    let cache = TempDir::new().unwrap();
    result(toy, Some(cache.path()));
    cache
}

#[test]
fn an_entry_is_reused_and_the_model_folder_is_only_read() {
    for toy in [Toy::new("deberta"), Toy::new("roberta")] {
        assert!(is_reused(&toy, cached(&toy).path()));
        assert_eq!(fs::read_dir(toy.folder.path()).unwrap().count(), 3);
    }
}

#[cfg(unix)]
#[test]
fn a_change_shows_even_with_the_same_size_and_time() {
    let toy = Toy::new("deberta");
    let cache = cached(&toy);
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let (path, before) = (toy.folder.path().join(name), result(&toy, None));
        let (mut bytes, time) = (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
        match name {
            "config.json" => bytes = String::from_utf8(bytes).unwrap().replace("1e-7", "1e-1").into(),
            "tokenizer.json" => bytes = String::from_utf8(bytes).unwrap().replace("\"w2\"", "\"x2\"").into(),
            _ => *bytes.last_mut().unwrap() ^= 1,
        }
        fs::write(&path, bytes).unwrap();
        set_modified(&path, time);
        assert_ne!(result(&toy, None), before, "{name}");
        assert!(!is_reused(&toy, cache.path()), "{name}");
    }
}

#[test]
fn a_damaged_entry_is_made_again() {
    let toy = Toy::new("deberta");
    let cache = cached(&toy);
    let entry = entries(cache.path()).remove(0);
    let whole = fs::read(&entry).unwrap();
    for place in [0, 3, 7, 20, whole.len() / 2, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x80;
        for damaged in [&flipped, &whole[..place]] {
            fs::write(&entry, damaged).unwrap();
            assert!(!is_reused(&toy, cache.path()), "byte {place}");
        }
    }
    assert!(is_reused(&toy, cache.path()));
}

#[cfg(unix)]
#[test]
fn an_entry_that_others_can_write_is_not_believed() {
    use std::os::unix::fs::PermissionsExt;
    let toy = Toy::new("deberta");
    let cache = cached(&toy);
    fs::set_permissions(&entries(cache.path())[0], fs::Permissions::from_mode(0o666)).unwrap();
    assert!(!is_reused(&toy, cache.path()));
}

#[test]
fn an_embedding_that_changes_after_the_check_is_never_used() {
    let mut toy = Toy::new("deberta");
    let cache = cached(&toy);
    let model = toy.load(Cpu::best(), Some(cache.path())).unwrap();
    toy.tensors.get_mut("deberta.embeddings.word_embeddings.weight").unwrap().1[0] += 1.0;
    toy.save();
    assert!(model.score(&[("w1", "w2")]).is_ok());
    assert!(matches!(model.score(&[("w1", "w0")]), Err(Error::Changed(_))));
    assert_eq!(entries(cache.path()), [] as [PathBuf; 0]);
}

#[test]
fn another_model_in_the_place_of_a_pinned_one_is_refused_though_it_is_cached() {
    let (toy, hub, cache) = (Toy::new("deberta"), TempDir::new().unwrap(), TempDir::new().unwrap());
    let snapshots = hub.path().join(format!("models--{}/snapshots", ENGLISH_MODEL.replace('/', "--")));
    let folder = snapshots.join("6f5cf0a2b59cabb106aca4c287eed12e357e90eb");
    fs::create_dir_all(&snapshots).unwrap();
    fs::rename(toy.folder.path(), &folder).unwrap();
    let hub = Hub { cache: hub.path().to_owned(), offline: true, ..Hub::from_env() };
    let settings = Settings { cache: Some(cache.path().to_owned()), cpu: Cpu::best() };
    let load = |name: &str| Model::load_with(&hub.locate(name, &mut |_| {}).unwrap(), &settings);
    assert!(matches!(load(ENGLISH_MODEL), Err(Error::Digest { .. })));
    assert!(load(folder.to_str().unwrap()).is_ok());
    assert!(matches!(load(ENGLISH_MODEL), Err(Error::Digest { .. })));
}

#[test]
fn a_load_needs_no_cache_and_waits_for_no_writer() {
    let (toy, cache) = (Toy::new("deberta"), TempDir::new().unwrap());
    let expected = result(&toy, None);
    assert_eq!(result(&toy, Some(&toy.folder.path().join("config.json/cache"))), expected);

    fs::write(cache.path().join("unfinished"), "what a killed writer left").unwrap();
    let lock = File::create(cache.path().join("lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(result(&toy, Some(cache.path())), expected);
    assert!(entries(cache.path()).is_empty());

    drop(lock);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(result(&toy, Some(cache.path())), expected));
        }
    });
    assert!(is_reused(&toy, cache.path()));
    assert!(!cache.path().join("unfinished").exists());
}

#[test]
fn old_entries_make_room() {
    let (toy, cache) = (Toy::new("deberta"), TempDir::new().unwrap());
    for old in 0..20 {
        let path = cache.path().join(format!("{old}.prepared"));
        File::create(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    result(&toy, Some(cache.path()));
    let sizes = Vec::from_iter(entries(cache.path()).iter().map(|path| path.metadata().unwrap().len()));
    assert_eq!((sizes.len(), sizes.iter().filter(|&&size| size > 0).count()), (8, 1));
}
