//! Real output of real tools. A file in `output/` is named TASK-TOOL-COLOUR, and holds a command, its exit code and what
//! it printed.

use nexus_actions::Outcome;
use nexus_actions::tasks::{CommandOutput, Event, Exit, Run, read_events};

fn last_run(task: &str, command: &str, output: &str, exit: Exit) -> Option<Run> {
    let events = read_events(command, output, exit);
    events.iter().filter_map(Event::run).rfind(|run| format!("{:?}", run.task).eq_ignore_ascii_case(task)).cloned()
}

#[test]
fn each_tool_is_read_with_and_without_its_exit_code() -> std::io::Result<()> {
    let mut faults = Vec::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/output"))? {
        let file = file?;
        let (name, text) = (file.file_name().to_string_lossy().into_owned(), std::fs::read_to_string(file.path())?);
        let [command, code, output] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else { panic!("{name}") };
        let (command, task) = (&command["$ ".len()..], name.split('-').next().unwrap_or_default());
        let exit = Exit::Code(code["exit ".len()..].parse().expect("an exit code"));
        let expected = if name.ends_with("green.txt") { Outcome::Succeeded } else { Outcome::Failed };

        let (piped, crlf) = (format!("{command} 2>&1 | cat"), output.replace('\n', "\r\n"));
        let mut ways = vec![(command, output, exit)];
        if !output.trim().is_empty() {
            ways.push((command, &crlf, Exit::Unknown));
        }
        if !output.trim().is_empty() && !output.starts_with("fatal") {
            ways.push((&piped, output, Exit::Code(0)));
        }
        for (command, output, exit) in ways {
            let run = last_run(task, command, output, exit);
            let has_three_tests =
                task == "test" && !["-go-", "compile", "collection"].iter().any(|it| name.contains(it));
            let counts = if expected == Outcome::Failed { (2, 1) } else { (3, 0) };
            if !run
                .as_ref()
                .is_some_and(|run| run.outcome == expected && (!has_three_tests || run.counts == Some(counts)))
            {
                faults.push(format!("{name}, `{command}`, {exit:?}: {run:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    Ok(())
}

#[test]
fn other_runners_count_in_the_same_words() {
    for (line, counts) in [
        ("3 examples, 1 failure", Some((2, 1))),
        (
            "Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 9 ms - Shop.dll",
            Some((2, 1)),
        ),
        ("Tests: 3, Assertions: 5, Failures: 1.", Some((2, 1))),
        ("OK (3 tests, 5 assertions)", Some((3, 0))),
        ("3 tests completed, 1 failed", Some((2, 1))),
        ("3 runs, 5 assertions, 0 failures, 1 errors, 0 skips", Some((2, 1))),
        ("67% tests passed, 1 tests failed out of 3", Some((2, 1))),
        ("\u{1b}[31m1 failed\u{1b}[0m, \u{1b}[32m2 passed\u{1b}[0m, 1 xfailed in 61.02s (0:01:01)", Some((2, 1))),
        ("3 uploads failed", None),
        ("    failed = 1", None),
    ] {
        assert_eq!(last_run("test", "", line, Exit::Unknown).and_then(|run| run.counts), counts, "{line}");
    }
}

#[test]
fn each_client_wraps_output_in_its_own_way() {
    for (wrapped, exit) in [
        ("Exit code 3\nout", Exit::Code(3)),
        ("<untrusted_context>\nOutput: out\nExit Code: 3\nProcess Group PGID: 9\n</untrusted_context>", Exit::Code(3)),
        ("Output: out\nProcess Group PGID: 9", Exit::Code(0)),
        ("Wall time: 1 seconds\nProcess exited with code 2\nOutput:\nout", Exit::Code(2)),
        (r#"{"output": "out", "metadata": {"exit_code": 1}}"#, Exit::Code(1)),
        (r#"{"stdout": "out", "interrupted": true}"#, Exit::Unfinished),
        ("out", Exit::Unknown),
    ] {
        let output = CommandOutput::from_text(wrapped);
        assert!(output.exit == exit && output.text.lines().any(|line| line == "out"), "{wrapped}: {output:?}");
    }
}
