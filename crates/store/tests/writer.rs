//! Group commit through its public face, on PostgreSQL too if `NEXUS_TEST_POSTGRES` is set.

#![allow(clippy::unwrap_used)]

use std::process::Command;
use std::thread::{self, ThreadId};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use nexus_evidence::body::{Settlement, Step};
use nexus_store::{Error, Place, Store, Trail, Writer, random};
use tempfile::TempDir;

fn new_place(folder: &TempDir) -> Place {
    let mut place = Place::in_folder(folder.path());
    if let Ok(server) = std::env::var("NEXUS_TEST_POSTGRES") {
        let name = format!("test_{:.16}", random().to_string());
        let create = format!("CREATE DATABASE {name}");
        assert!(Command::new("psql").args([&server, "--quiet", "--command", &create]).status().unwrap().success());
        place.database_url = Some(format!("{server}/{name}"));
    }
    place
}

fn step(number: i64) -> Settlement {
    Settlement(Step { step: number.to_string(), actor: "shop".to_owned(), facts: None, detail_hash: None })
}

#[tokio::test]
async fn a_write_that_breaks_a_rule_fails_alone() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::spawn(Store::connect(&new_place(&folder)).unwrap()).unwrap();
    // The first write holds the writer until all the others wait, so that they share a transaction.
    let (release, released) = std::sync::mpsc::channel();
    let first = writer.write(move |_| Ok(released.recv().is_ok()));
    let others = join_all((0..100).map(|number| {
        writer.write(move |tx| {
            tx.extend(&mut Trail::start(), step(number), Vec::new());
            if number % 2 == 0 {
                tx.reserve("agent", 1)?;
                tx.record("direct", &step(number), &[])?;
            }
            if number % 5 == 0 { Err(Error::Damaged("credit moved without an entry".to_owned())) } else { Ok(()) }
        })
    }));
    let (_, results, ()) = tokio::join!(first, others, async { release.send(()).unwrap() });

    let failed: Vec<_> = (0..100).filter(|&number| results[number].is_err()).collect();
    assert_eq!(failed, Vec::from_iter((0..100).step_by(5)));
    assert_eq!(writer.read(|log| log.audit(&[])).await.unwrap().size, 80 + 40);
    assert_eq!(writer.write(|tx| tx.spent("agent")).await.unwrap(), 40);
}

#[tokio::test]
async fn a_panic_costs_one_transaction_and_not_the_writer() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::spawn(Store::connect(&new_place(&folder)).unwrap()).unwrap();
    let panicked = writer.write::<()>(|tx| panic!("after entry {}", tx.record("lost", &step(0), &[])?.index)).await;
    assert!(panicked.unwrap_err().to_string().contains("panicked"));
    assert_eq!(writer.write(|tx| tx.record("kept", &step(1), &[])).await.unwrap().index, 0);
    writer.health().await.unwrap();
}

#[tokio::test]
#[cfg(unix)]
async fn nothing_is_written_to_a_database_that_was_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::spawn(Store::open(folder.path()).unwrap()).unwrap();
    writer.health().await.unwrap();
    std::fs::remove_file(folder.path().join("nexus.db")).unwrap();
    let refusal = writer.write(|tx| tx.record("lost", &step(0), &[])).await.unwrap_err();
    assert!(refusal.to_string().contains("was removed or replaced"), "{refusal}");
    assert!(writer.health().await.is_err());
}

fn this_thread() -> Result<ThreadId, Error> {
    Ok(thread::current().id())
}

#[tokio::test]
async fn a_quick_write_stays_on_its_thread_only_if_it_is_alone() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::spawn(Store::open(folder.path()).unwrap()).unwrap();
    assert_eq!(writer.quick_write(|_| this_thread()).await.unwrap(), thread::current().id());

    let many = (0..20)
        .map(|number| writer.quick_write(move |tx| Ok((tx.record("t", &step(number), &[])?.index, this_thread()?))));
    for (place, written) in (0..).zip(join_all(many).await) {
        let (index, thread) = written.unwrap();
        assert_eq!(index, place);
        assert_ne!(thread, thread::current().id());
    }
}

#[tokio::test]
async fn a_quick_write_that_must_wait_for_another_process_holds_up_no_task() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::spawn(Store::open(folder.path()).unwrap()).unwrap();
    let other = rusqlite::Connection::open(folder.path().join("nexus.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let release = async {
        tokio::time::sleep(Duration::from_millis(50)).await;
        other.execute_batch("COMMIT").unwrap();
    };
    let (written, ()) = tokio::join!(writer.quick_write(|tx| tx.record("t", &step(0), &[])), release);
    assert_eq!(written.unwrap().index, 0);
}

#[tokio::test]
async fn a_quick_write_is_committed_though_its_caller_gives_up() {
    let folder = tempfile::tempdir().unwrap();
    let writer = Writer::spawn(Store::open(folder.path()).unwrap()).unwrap();
    let mut written = writer.written();
    assert!(writer.quick_write(|tx| tx.record("t", &step(0), &[])).now_or_never().is_none());
    written.changed().await.unwrap();
    assert_eq!(writer.read(|log| log.audit(&[])).await.unwrap().size, 1);
}
