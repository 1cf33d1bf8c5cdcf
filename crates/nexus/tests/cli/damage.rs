//! Each file of a home is damaged in each way, and every command that uses the home is run on what is left.
//!
//! A command may only be green if it prints what it prints for the whole home. And none may make the damage worse: once
//! the file is put back, the home must be whole again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::common::{Run, Sandbox, files_under};
use crate::log::{add_calls, in_files};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// These print the same whenever the home is whole. The first two vouch for all of it.
const READERS: [&str; 17] = [
    "backup copy",
    "doctor --model none",
    "log audit",
    "--project shop log audit",
    "log list",
    "log show last",
    "log checkpoint",
    "log prove --entry 2",
    "pack export last --disclose",
    "key export",
    "key list",
    "token list",
    "tool list",
    "project list",
    "agent list",
    "review list",
    "--project shop wallet history operator",
];
const WRITERS: [&str; 9] = [
    "proxy -- true",
    "verify case.json --model none --record",
    "wallet topup operator 1",
    "--project shop wallet topup operator 1",
    "member add octocat --role viewer",
    "token create --role viewer",
    "project create more",
    "log erase --before 2020-01-01",
    "key rotate",
];
const CASE: &str =
    r#"{"query": "How long?", "answers": [{"agent": "a", "text": "30 days"}, {"agent": "b", "text": "30 days"}]}"#;

#[derive(Clone, Copy, Debug)]
enum Damage {
    Missing,
    Empty,
    Cut,
    Zeroed,
    PartlyZeroed,
    Older,
}

impl Damage {
    const ALL: [Self; 6] = [Self::Missing, Self::Empty, Self::Cut, Self::Zeroed, Self::PartlyZeroed, Self::Older];

    /// What is left of the file.
    fn of(self, whole: &[u8], older: Option<&Vec<u8>>, rng: &mut Xoshiro256PlusPlus) -> Option<Vec<u8>> {
        let at = rng.random_range(0..whole.len().max(1));
        match self {
            Self::Missing => None,
            Self::Empty => Some(Vec::new()),
            Self::Cut => Some(whole[..at].to_vec()),
            Self::Zeroed => Some(vec![0; whole.len()]),
            Self::PartlyZeroed => {
                let mut bytes = whole.to_vec();
                // A disk loses whole blocks.
                let start = at - at % 4_096;
                bytes[start..whole.len().min(start + 4_096)].fill(0);
                Some(bytes)
            }
            Self::Older => Some(older.map_or(whole, Vec::as_slice).to_vec()),
        }
    }
}

/// The files of a home whose proxy was killed, so that it has a write-ahead log, and the same files from earlier.
fn crashed_home() -> (Files, Files) {
    let home = in_files(2);
    home.json(&["project", "create", "shop"]);
    home.json(&["--project", "shop", "wallet", "topup", "operator", "5"]);
    home.json(&["token", "create", "--role", "viewer"]);
    let mut older = files_under(&home.path("home"));

    add_calls(&home, 2);
    home.json(&["--project", "shop", "wallet", "topup", "operator", "7"]);
    let mut client = home.proxy(&[]);
    client.call("pay", json!(1));
    for (name, bytes) in files_under(&home.path("home")) {
        older.entry(name).or_insert(bytes);
    }
    client.call("pay", json!(2));
    drop(client);
    (files_under(&home.path("home")), older)
}

fn lay_out(home: &Sandbox, files: &Files) {
    for folder in ["home", "copy"] {
        _ = fs::remove_dir_all(home.path(folder));
    }
    for (name, bytes) in files {
        put(&home.path("home").join(name), bytes);
    }
}

fn put(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
}

fn run(home: &Sandbox, command: &str) -> Run {
    let run = home.run(&Vec::from_iter(command.split(' ')));
    assert!(run.code <= 2 && !run.stderr.contains("panicked"), "{command}: {run:?}");
    run
}

/// What a command says of the home, without the time of day.
fn said(run: &Run) -> Vec<&str> {
    run.stdout.lines().filter(|line| !line.contains("clock")).collect()
}

fn key_files(files: &Files) -> Vec<&PathBuf> {
    files.keys().filter(|name| name.extension().is_some_and(|extension| extension == "key")).collect()
}

#[test]
fn no_command_is_green_on_lost_data_or_makes_it_worse() {
    let seed = std::env::var("NEXUS_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (whole, older) = crashed_home();
    let home = Sandbox::on_sqlite();
    home.write("case.json", CASE);
    lay_out(&home, &whole);
    let expected = READERS.map(|command| run(&home, command));
    assert!(expected.iter().all(|run| run.code == 0), "{expected:?}");
    for command in WRITERS {
        assert_eq!(run(&home, command).code, 0, "{command}");
    }

    let mut losses = 0;
    for (name, bytes) in &whole {
        for damage in Damage::ALL {
            let left = damage.of(bytes, older.get(name), &mut rng);
            if left.as_ref() == Some(bytes) {
                continue;
            }
            let story = format!("seed {seed}, {} {damage:?}", name.display());
            let mut damaged = whole.clone();
            damaged.remove(name);
            damaged.extend(left.map(|left| (name.clone(), left)));
            lay_out(&home, &damaged);

            let runs = READERS.map(|command| run(&home, command));
            for ((command, run), expected) in READERS.iter().zip(&runs).zip(&expected) {
                assert!(run.code != 0 || said(run) == said(expected), "{story}: `{command}` is green: {run:?}");
            }
            let [backup, doctor, ..] = &runs;
            if backup.code == 0 && doctor.code == 0 {
                assert!(runs.iter().all(|run| run.code == 0), "{story}: `backup` and `doctor` miss it: {runs:?}");
                continue;
            }
            losses += 1;
            assert!(doctor.code != 0, "{story}: `doctor` misses it");
            assert!(backup.code == 0 || !home.path("copy/nexus.db").exists(), "{story}: a bad backup is left");
            assert_eq!(key_files(&files_under(&home.path("home"))), key_files(&damaged), "{story}");

            // A write may go on beside damage that it does not meet. It must never start over, or fork the log.
            lay_out(&home, &damaged);
            for command in WRITERS {
                run(&home, command);
            }
            assert_ne!(run(&home, "doctor --model none").code, 0, "{story}: a write hid the damage");
            let after = files_under(&home.path("home"));
            if after.get(name).cloned().unwrap_or_default() != damaged.get(name).cloned().unwrap_or_default() {
                // A write checks the end of the log, and only an audit reads its middle. An older database under a newer
                // write-ahead log has the right end too.
                let is_under_newer_end = matches!(damage, Damage::Older) && name == Path::new("nexus.db");
                let is_in_the_middle = matches!(damage, Damage::PartlyZeroed) || is_under_newer_end;
                assert!(is_in_the_middle, "{story}: the file was written to");
                continue;
            }
            put(&home.path("home").join(name), bytes);
            let mended = run(&home, "doctor --model none");
            assert_eq!(mended.code, 0, "{story}: putting the file back does not mend it: {mended:?}");
        }
    }
    assert!(losses >= 30, "only {losses} kinds of damage lost anything");
}
