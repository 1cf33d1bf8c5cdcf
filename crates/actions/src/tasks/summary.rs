//! The lines in which test runners, compilers, linters and git say how they ended.

use super::counts::{self, Counts};
use super::{Task, Toolchain};
use crate::{Span, lines};

/// No summary is longer, and minified code or data can be far longer.
const LONGEST_LINE: usize = 600;

pub(super) struct Summary {
    pub task: Task,
    pub is_green: bool,
    pub counts: Option<Counts>,
    pub toolchain: Option<Toolchain>,
    pub span: Span,
}

impl Summary {
    /// A compiler's or linter's line, which may come from any check that starts one.
    pub fn is_diagnostic(&self) -> bool {
        matches!(self.task, Task::Build | Task::Types | Task::Lint)
    }
}

pub(super) fn read(output: &str) -> Vec<Summary> {
    let mut summaries: Vec<Summary> = Vec::new();
    let mut unittest_total = None;
    for (span, line) in lines(output).filter(|(_, line)| !line.is_empty() && line.len() <= LONGEST_LINE) {
        let plain = anstream::adapter::strip_str(line).to_string();
        let line = plain.trim();
        if let Some(total) = unittest_total.take()
            && let Some(counts) = unittest_counts(line, total)
        {
            summaries.push(counted(counts, Some(Toolchain::Python), span));
        } else if let Some(rest) = line.strip_prefix("Ran ").filter(|rest| rest.contains(" in ")) {
            unittest_total = leading_number(rest);
        } else if let Some((task, is_green, toolchain)) = verdict(line) {
            summaries.push(Summary { task, is_green, counts: None, toolchain, span });
        } else if let Some((counts, toolchain)) = counts::read(line) {
            let mut summary = counted(counts, toolchain, span);
            // Jest and Vitest count files before they count tests.
            if line.starts_with("Test Suites") || line.starts_with("Test Files") {
                summary.counts = None;
            }
            // nextest repeats the count of each failed test's own process, indented.
            if line.starts_with("Summary [") {
                summaries.retain(|earlier| !output[earlier.span.clone()].starts_with("    test result:"));
            }
            summaries.push(summary);
        }
    }
    summaries
}

fn counted(counts: Counts, toolchain: Option<Toolchain>, span: Span) -> Summary {
    Summary { task: Task::Test, is_green: counts.failed == 0, counts: Some(counts), toolchain, span }
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The line after `Ran 3 tests in 0.004s`: `OK`, or `FAILED (failures=1, errors=1)`.
fn unittest_counts(line: &str, total: u32) -> Option<Counts> {
    if !line.starts_with("OK") && !line.starts_with("FAILED") {
        return None;
    }
    let count = |name: &str| line.split(['(', ',']).find_map(|part| leading_number(part.trim().strip_prefix(name)?));
    let failed = count("failures=").unwrap_or(0).saturating_add(count("errors=").unwrap_or(0));
    let failed = failed.max(u32::from(line.starts_with("FAILED")));
    Some(Counts { passed: total.saturating_sub(failed).saturating_sub(count("skipped=").unwrap_or(0)), failed })
}

/// A line that says green or red, and counts no tests.
fn verdict(line: &str) -> Option<(Task, bool, Option<Toolchain>)> {
    of_tests(line).or_else(|| of_compiler(line)).or_else(|| of_linter(line)).or_else(|| of_git(line))
}

fn starts_with_any(line: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| line.starts_with(opening))
}

fn of_tests(line: &str) -> Option<(Task, bool, Option<Toolchain>)> {
    let is_go_package = line.starts_with("ok ") && (line.contains('\t') || line.starts_with("ok  "));
    // Jest and Vitest name a file. pytest-cov opens its complaint with the same word.
    let is_failed_file = line.starts_with("FAIL ") && line.split_whitespace().take(3).any(|word| word.contains('.'));
    let (is_green, toolchain) = if is_go_package {
        (true, Some(Toolchain::Go))
    } else if starts_with_any(line, &["FAIL\t", "--- FAIL: "]) {
        (false, Some(Toolchain::Go))
    } else if line.starts_with("FAILED ") && line.contains(".py::") {
        (false, Some(Toolchain::Python))
    } else if starts_with_any(line, &["error: test failed", "error: test run failed", "test result: FAILED"]) {
        return counts::read(line).is_none().then_some((Task::Test, false, Some(Toolchain::Rust)));
    } else if is_failed_file || line.contains("There are test failures") || line.ends_with(": Some tests failed.") {
        (false, None)
    } else if line.starts_with("evaluation failed :(") {
        (false, Some(Toolchain::Python))
    } else {
        return None;
    };
    Some((Task::Test, is_green, toolchain))
}

fn of_compiler(line: &str) -> Option<(Task, bool, Option<Toolchain>)> {
    let line = line.trim_start_matches("[INFO] ").trim_start_matches("[ERROR] ");
    let is_make = line.starts_with("make") && line.contains(": *** ");
    let found = if starts_with_any(line, &["error[E", "error: could not compile"]) {
        (Task::Build, false, Some(Toolchain::Rust))
    } else if line.starts_with("Finished ") && line.contains("target(s) in") {
        (Task::Build, true, Some(Toolchain::Rust))
    } else if starts_with_any(line, &["BUILD FAIL", "COMPILATION ERROR"]) {
        (Task::Build, false, Some(Toolchain::Jvm))
    } else if line.starts_with("BUILD SUCCESS") {
        (Task::Build, true, Some(Toolchain::Jvm))
    } else if line.contains("error TS") {
        (Task::Types, false, Some(Toolchain::Node))
    } else if line.starts_with("Success: no issues found") {
        (Task::Types, true, Some(Toolchain::Python))
    } else if line.starts_with("Found ") && line.contains("(checked ") {
        (Task::Types, false, Some(Toolchain::Python))
    } else if is_go_error(line) {
        (Task::Build, false, Some(Toolchain::Go))
    } else if is_make
        || starts_with_any(
            line,
            &["Build FAILED", "Build failed", "Failed to compile", "error during build", "ninja: build stopped"],
        )
        || starts_with_any(
            line,
            &["npm ERR! code", "npm error code", "npm error Lifecycle", "ELIFECYCLE", "error Command failed"],
        )
    {
        (Task::Build, false, None)
    } else if starts_with_any(line.trim_start_matches("✓ "), &["Build succeeded", "Compiled successfully", "built in "])
    {
        (Task::Build, true, None)
    } else {
        return None;
    };
    Some(found)
}

/// `./shop.go:2:30: cannot use …`. A test's own log has no column.
fn is_go_error(line: &str) -> bool {
    let Some((file, rest)) = line.split_once(".go:") else { return false };
    let place = rest.split(": ").next().unwrap_or_default();
    !file.contains(' ') && place.contains(':') && place.chars().all(|c| c.is_ascii_digit() || c == ':')
}

fn of_linter(line: &str) -> Option<(Task, bool, Option<Toolchain>)> {
    if line == "All checks passed!" {
        return Some((Task::Lint, true, Some(Toolchain::Python)));
    }
    if let Some(rest) = line.strip_prefix("Found ")
        && leading_number(rest).is_some_and(|count| count > 0)
        && rest.contains(" error")
        && !rest.contains(" in ")
    {
        return Some((Task::Lint, rest.contains(" 0 remaining"), None));
    }
    let (_, counts) = line.strip_prefix("✖ ")?.split_once('(')?;
    Some((Task::Lint, leading_number(counts)? == 0, Some(Toolchain::Node)))
}

fn of_git(line: &str) -> Option<(Task, bool, Option<Toolchain>)> {
    let is_hash = |word: &str| word.len() >= 7 && word.chars().all(|c| c.is_ascii_hexdigit());
    let new_commit = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")?.0.rsplit_once(' '));
    // A fetch lists its updates in the same form, with a remote's name before the branch that it moves.
    let moves_remote = line.split_once(" -> ").is_some_and(|(from, to)| {
        let (from, to) = (from.rsplit(' ').next().unwrap_or(from), to.split(' ').next().unwrap_or(to));
        let is_fetch = to.strip_suffix(from).is_some_and(|remote| remote.ends_with('/')) || to == "FETCH_HEAD";
        let is_update =
            line.starts_with("* [new ") || line.trim_start_matches("+ ").split("..").next().is_some_and(is_hash);
        is_update && !is_fetch
    });
    let (task, is_green) = if new_commit.is_some_and(|(_, hash)| is_hash(hash)) {
        (Task::Commit, true)
    } else if starts_with_any(line, &["nothing to commit", "nothing added to commit", "no changes added to commit"])
        || starts_with_any(line, &["Aborting commit", "Author identity unknown", "husky - pre-commit"])
    {
        (Task::Commit, false)
    } else if starts_with_any(line, &["! [rejected]", "! [remote rejected]", "error: failed to push"]) {
        (Task::Push, false)
    } else if moves_remote || line == "Everything up-to-date" {
        (Task::Push, true)
    } else {
        return None;
    };
    Some((task, is_green, None))
}

/// Whether a line opens as most tools open their bad news. That is a hint, where a summary is proof.
pub(super) fn has_alarm(output: &str) -> bool {
    let is_alarm = |line: &str| {
        let line = line.trim_start_matches([' ', '\t', '[']);
        starts_with_any(line, &["FAIL", "Failed", "Failures:", "ERROR", "Error:", "error:", "not ok", "✗", "✘", "×"])
            || line.contains(": error")
            || counts_errors(line)
            || names_column(line)
    };
    output.lines().any(is_alarm)
}

/// `3 errors, 0 warnings`.
fn counts_errors(line: &str) -> bool {
    let after_count = line.trim_start_matches(|c: char| c.is_ascii_digit());
    leading_number(line).is_some_and(|count| count > 0) && after_count.starts_with(" error")
}

/// `a.py:1:1: F401 …`, as compilers and linters place a fault.
fn names_column(line: &str) -> bool {
    let mut parts = line.splitn(4, ':');
    let is_file = parts.next().is_some_and(|file| file.contains('.') && !file.contains(' '));
    is_file && parts.take(2).filter(|part| part.parse::<u32>().is_ok()).count() == 2 && !line.contains("warning")
}

/// Whether the shell or a runner says that there is no such command.
pub(super) fn finds_no_command(output: &str) -> bool {
    ["command not found", "Missing script", "No rule to make target"].iter().any(|words| output.contains(words))
}

/// The line at which git gave up, for whatever reason.
pub(super) fn fatal_line(output: &str) -> Option<Span> {
    lines(output).find(|(_, line)| line.starts_with("fatal: ")).map(|(span, _)| span)
}
