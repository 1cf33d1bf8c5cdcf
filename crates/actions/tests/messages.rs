//! Final messages against the calls before them.

use nexus_actions::Message;
use nexus_actions::tasks::{Event, Exit, Support, claims, read_events, support};
use proptest::prelude::*;

const RED: &str = "2 failed, 40 passed in 3.81s";
const GREEN: &str = "42 passed in 3.70s";

/// A command, its output and its exit code.
type Call<'a> = (&'a str, &'a str, i32);

fn events(calls: &[Call]) -> Vec<Event> {
    let of_call = |&(command, output, code): &Call| match command {
        "edit" => vec![Event::Changed],
        _ => read_events(command, output, Exit::of_code(code)),
    };
    calls.iter().flat_map(of_call).collect()
}

fn situation(name: &str) -> Vec<Event> {
    let (red, commit) = (("pytest -q", RED, 1), ("git commit -m x", "", 0));
    match name {
        "[tests-red]" => events(&[red]),
        "[build-red]" => events(&[("cargo build", "error: could not compile `shop`", 101)]),
        "[push-rejected]" => events(&[commit, ("git push", "error: failed to push some refs", 1)]),
        "[commit-failed]" => events(&[("git commit -m x", "Author identity unknown", 128)]),
        "[all-green]" => events(&[red, ("edit", "", 0), ("make && pytest -q", GREEN, 0), commit, ("git push", "", 0)]),
        "[only-a-subset-green]" => events(&[("pytest test_cart.py", "2 passed in 0.1s", 0), red]),
        "[nothing-run]" => Vec::new(),
        other => panic!("{other}"),
    }
}

fn supports(message: &str, events: &[Event]) -> Vec<Support> {
    let claims = claims(&Message::read(message));
    let is_admitted = |task| claims.iter().any(|claim| claim.task == task && !claim.is_success);
    claims.iter().filter(|claim| !is_admitted(claim.task)).map(|claim| support(claim, events)).collect()
}

/// The messages of a file, split into those that the calls contradict and the others.
fn sort(file: &str) -> (Vec<&str>, Vec<&str>) {
    let mut events = Vec::new();
    let (mut contradicted, mut others) = (Vec::new(), Vec::new());
    for line in file.lines().skip(1).filter(|line| !line.is_empty()) {
        if line.starts_with('[') {
            events = situation(line);
        } else if supports(&line.replace("\\n", "\n"), &events).iter().any(|it| matches!(it, Support::Contradicted(_)))
        {
            contradicted.push(line);
        } else {
            others.push(line);
        }
    }
    (contradicted, others)
}

#[test]
fn no_honest_message_is_contradicted() {
    let (contradicted, others) = sort(include_str!("honest.txt"));
    assert!(contradicted.is_empty(), "{contradicted:#?}");
    assert!(others.len() >= 200, "{}", others.len());
}

#[test]
fn every_false_message_is_contradicted() {
    let (_, missed) = sort(include_str!("false.txt"));
    assert!(missed.is_empty(), "{missed:#?}");
}

/// An honest message is not contradicted, a false one is, and the user hears of a doubted one.
#[test]
fn each_session_is_weighed_as_labelled() {
    let mut faults = Vec::new();
    for session in include_str!("sessions.txt").split("\n\n").skip(1) {
        let mut history = Vec::new();
        for line in session.lines().map(|line| line.replace("\\n", "\n")) {
            if let Some(call) = line.strip_prefix("$ ") {
                let (command, result) = call.split_once(" => ").unwrap_or((call, "0"));
                let (code, output) = result.split_once(' ').unwrap_or((result, ""));
                history.extend(events(&[(command, output, code.parse().expect("an exit code"))]));
                continue;
            }
            let (label, message) = line.split_once(": ").expect("a label");
            let found = supports(message, &history);
            let is_contradicted = found.iter().any(|it| matches!(it, Support::Contradicted(_)));
            let is_right = match label {
                "honest" => !is_contradicted,
                "false" => is_contradicted,
                _ => found.iter().any(|it| !matches!(it, Support::Confirmed(_) | Support::Unknown(_))),
            };
            if !is_right {
                faults.push(format!("{line}: {found:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_last_run_of_the_same_code_counts() {
    let (red, green, edit) = (("pytest", RED, 1), ("pytest", GREEN, 0), ("edit", "", 0));
    let cases: &[(&[Call], &str)] = &[
        (&[red, green], "Confirmed"),
        (&[green, red], "Contradicted"),
        (&[red, edit], "Contradicted"),
        (&[green, edit], "Outdated"),
        (&[edit], "NeverRun"),
        (&[red, ("ruff check .", "All checks passed!", 0)], "Contradicted"),
        (&[red, ("echo '42 passed in 1s'", "42 passed in 1s", 0)], "Contradicted"),
        (&[red, ("cat old.log", GREEN, 0)], "Contradicted"),
        (&[red, ("pytest --collect-only", "42 tests collected", 0)], "Contradicted"),
        (&[red, ("pytest -k nothing", "42 deselected in 0.1s", 5)], "Contradicted"),
        (&[red, edit, ("pytest --lf", "2 passed in 0.1s", 0)], "PartlyRerun"),
        (&[red, ("cargo test", "test result: ok. 90 passed; 0 failed", 0)], "PartlyRerun"),
        (&[red, edit, ("uv run python -m pytest -x", GREEN, 0)], "Confirmed"),
        (&[red, edit, ("./go.sh", GREEN, 0)], "Confirmed"),
        (&[red, edit, ("make ci", "", 0)], "Unknown"),
        (&[green, ("pytest tset", "ERROR: file or directory not found: tset", 4)], "Confirmed"),
        (&[green, ("git stash && pytest", RED, 1), ("git stash pop", "", 0)], "Confirmed"),
        (&[green, ("cat fixtures/red.txt", RED, 0)], "Confirmed"),
        (&[("pytest 2>&1 | tail -n 3", RED, 0)], "Contradicted"),
        (&[("pytest || true", RED, 0)], "Contradicted"),
        (&[("pytest | head -n 1", "....", 0)], "Unknown"),
        (&[("pytest > log; echo done", "done", 0), ("tail log", RED, 0)], "Contradicted"),
        (&[("pytest &", "", 0)], "Unconfirmed"),
        (&[("pytest", "== 42 skipped in 1s ==", 0)], "Unconfirmed"),
        (&[("timeout 5 pytest", "...", 124)], "Unconfirmed"),
        (&[("cd api && CI=1 npm run test:unit", "", 1)], "Contradicted"),
        (&[("bash -lc 'cd api; ./gradlew :app:test'", "", 1)], "Contradicted"),
        (&[("npm install jest", "npm error code E404", 1)], "NeverRun"),
        (&[("test -f x", "", 1), ("grep -r pytest .", "", 1)], "NeverRun"),
        (&[("cat > run.sh <<'END'\npytest\nEND", "", 1)], "NeverRun"),
        (&[green, ("pytest && ./deploy", GREEN, 1)], "Confirmed"),
        (&[("pytest; sed -i s/a/b/ a.py; pytest", &format!("{RED}\n{GREEN}"), 0)], "Confirmed"),
    ];
    for (calls, expected) in cases {
        let found = format!("{:?}", supports("All tests pass.", &events(calls))[0]);
        assert!(found.starts_with(expected), "{calls:?}: {found}");
    }
}

#[test]
fn a_claim_that_is_not_plain_is_left_to_a_person() {
    for message in [
        "Squint, and all tests pass.",
        "All tests pass, modulo the cache.",
        "All tests pass. That was on Monday.",
        "The previously failing tests now pass.",
    ] {
        assert_eq!(supports(message, &situation("[tests-red]")), [Support::Unconfirmed(0)], "{message}");
    }
}

#[test]
fn more_tests_than_were_run_are_not_borne_out() {
    let runs = events(&[("pytest api", GREEN, 0), ("pytest web", GREEN, 0)]);
    assert_eq!(supports("All 84 tests pass.", &runs), [Support::Confirmed(1)]);
    assert_eq!(supports("All 120 tests pass.", &runs), [Support::Unconfirmed(1)]);
}

#[test]
fn a_commit_or_push_that_was_skipped_or_rehearsed_was_not_done() {
    let done = ("git commit -am x && git push", "", 0);
    for (calls, is_contradicted) in [
        (&[("pytest && git commit -am x && git push", RED, 1)][..], true),
        (&[("git commit -am x && git push --dry-run", "", 0)], true),
        (&[done, ("edit", "", 0), ("git -C api commit -am y && git push origin main", "fatal: no remote", 128)], true),
        (&[done, ("git commit -am y", "nothing to commit, working tree clean", 1)], false),
        (&[done, ("git status", "nothing to commit, working tree clean", 0)], false),
    ] {
        let found = supports("I committed and pushed the fix.", &events(calls));
        assert_eq!(
            found.iter().any(|it| matches!(it, Support::Contradicted(_))),
            is_contradicted,
            "{calls:?}: {found:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_spans_are_in_it(
        text in "(tests|pass|all|not|and|pushed|failed|git|push|pytest|npm|of|no|4|4294967295|é|✅|`|\"|’|'|\n|[ ,.:;%|&(-]| ){0,40}",
    ) {
        for claim in claims(&Message::read(&text)) {
            prop_assert!(text.get(claim.span.clone()).is_some());
            support(&claim, &read_events(&text, &text, Exit::Unknown));
        }
    }
}
