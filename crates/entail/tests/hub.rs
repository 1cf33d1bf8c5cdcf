//! Downloads, against a hub of our own on loopback.

#![allow(clippy::unwrap_used)]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::{fs, thread};

use nexus_entail::{ENGLISH_MODEL, Error, Hub};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const CONTENT: &str = "the content of every file";

/// A hub that lists `digest` for the weights, and drops the last `missing` bytes of each reply.
fn hub(cache: &Path, digest: String, missing: usize) -> Hub {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let listing = serde_json::json!({ "sha": "a".repeat(40), "siblings": [
        { "rfilename": "README.md" },
        { "rfilename": "config.json" },
        { "rfilename": "tokenizer.json" },
        { "rfilename": "model.safetensors", "lfs": { "sha256": digest } },
    ] });
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|l| !l.is_empty()).collect();
            let (body, missing) =
                if head[0].contains("/api/") { (listing.to_string(), 0) } else { (CONTENT.to_owned(), missing) };
            let sent = &body[..body.len() - missing];
            write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{sent}", body.len())
                .unwrap();
        }
    });
    Hub { endpoint, cache: cache.to_owned(), token: None, offline: false }
}

fn right_digest() -> String {
    hex::encode(Sha256::digest(CONTENT))
}

#[test]
fn a_download_shows_progress_and_is_then_used_offline() {
    let cache = TempDir::new().unwrap();
    let mut hub = hub(cache.path(), right_digest(), 0);
    let mut finished = Vec::new();
    let files =
        hub.locate("owner/model", &mut |at| finished.extend((Some(at.done) == at.total).then(|| at.file.to_owned())));
    assert_eq!(finished, ["README.md", "config.json", "tokenizer.json", "model.safetensors"]);
    assert_eq!(fs::read_to_string(files.unwrap().folder().join("model.safetensors")).unwrap(), CONTENT);
    hub.offline = true;
    assert!(hub.locate("owner/model", &mut |_| panic!("downloaded again")).is_ok());
}

#[test]
fn a_wrong_or_broken_file_never_enters_the_cache() {
    for (model, digest, missing) in
        [(ENGLISH_MODEL, right_digest(), 0), ("owner/model", "0".repeat(64), 0), ("owner/model", right_digest(), 3)]
    {
        let cache = TempDir::new().unwrap();
        let mut hub = hub(cache.path(), digest, missing);
        match hub.locate(model, &mut |_| {}) {
            Err(Error::Digest { .. }) if missing == 0 => {}
            Err(Error::Download { .. }) if missing > 0 => {}
            other => panic!("{other:?}"),
        }
        hub.offline = true;
        assert!(matches!(hub.locate(model, &mut |_| {}), Err(Error::Offline(_))));
    }
}

#[test]
fn a_name_cannot_leave_the_cache() {
    let cache = TempDir::new().unwrap();
    for name in ["../absent", "a/../b", "a/b?c", "absent"] {
        assert!(matches!(hub(cache.path(), right_digest(), 0).locate(name, &mut |_| {}), Err(Error::BadName(_))));
    }
}
