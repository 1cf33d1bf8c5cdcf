//! A line in which a test runner counts its tests.
//!
//! Runners differ in order and punctuation, and share their words. So a line counts if it has nothing but those words:
//! `1 failed, 2 passed in 0.02s`, `Tests run: 3, Failures: 1, Errors: 0`, `# pass 3`, `3 examples, 1 failure`.

use super::Toolchain;
use crate::is_in;

const PASSED: &str = "passed passing pass succeeded";
const FAILED: &str = "failed failing fail fails failure failures";
const ERRORS: &str = "error errors errored";
const TOTAL: &str = "total run runs examples example tests test specs completed";
const SKIPPED: &str = "skipped skips skip ignored pending todo canceled";
const OTHER_WORDS: &str = "result results summary ok in of out with and finished filtered measured deselected xfailed \
    xpassed warning warnings rerun subtests suites files assertions assertion duration flaky slow leaky info s ms m \
    seconds executed unexpected doctests doctest locally";

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub passed: u32,
    pub failed: u32,
}

pub(super) fn read(line: &str) -> Option<(Counts, Option<Toolchain>)> {
    // The .NET runner ends its line with the name of the assembly.
    let lower = line.split(", Duration:").next()?.to_ascii_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_known = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || [PASSED, FAILED, ERRORS, TOTAL, SKIPPED, OTHER_WORDS].iter().any(|list| is_in(word, list))
    };
    if !words.iter().all(is_known) || is_code(line) {
        return None;
    }
    // ctest opens with a percentage, which is no count.
    let (words, is_percentage) = if lower.contains('%') { (words.get(1..)?, true) } else { (&words[..], false) };
    let figure_is_last = figure_follows_its_word(&lower);
    let count = |list: &str| -> Option<u32> {
        words.iter().enumerate().filter(|(_, word)| is_in(word, list)).find_map(|(at, _)| {
            if figure_is_last {
                return words.get(at + 1)?.parse().ok();
            }
            words[..at].iter().rev().find(|word| !is_in(word, "test tests"))?.parse().ok()
        })
    };
    let (passed, failed, errors, total) = (count(PASSED), count(FAILED), count(ERRORS), count(TOTAL));
    let is_timed = lower.contains(" in ");
    let is_ok = words.first() == Some(&"ok") && total.is_some();
    let has_only_others = (errors.is_some() || count(SKIPPED).is_some()) && (is_timed || total.is_some());
    if passed.is_none() && failed.is_none() && !has_only_others && !is_ok {
        return None;
    }
    let failed = failed.unwrap_or(0).saturating_add(errors.unwrap_or(0));
    let total = if is_percentage { words.last()?.parse().ok() } else { total };
    let the_rest = total.unwrap_or(0).saturating_sub(failed).saturating_sub(count(SKIPPED).unwrap_or(0));
    Some((Counts { passed: passed.unwrap_or(the_rest), failed }, toolchain(&lower)))
}

/// `failed = 0` or `"passed": 3,` in a file that a command shows.
fn is_code(line: &str) -> bool {
    line.trim_matches(['=', ' ']).contains(['=', '"', '\'', '{', '_', '+'])
}

/// `Failures: 1,` and `# fail 1`, as against `1 failed`.
fn figure_follows_its_word(line: &str) -> bool {
    let from_first_figure = line.trim_start_matches(|c: char| !c.is_ascii_digit());
    let after = from_first_figure.trim_start_matches(|c: char| c.is_ascii_digit());
    after.is_empty() || after.starts_with(',')
}

fn toolchain(line: &str) -> Option<Toolchain> {
    if line.starts_with("test result:") || line.starts_with("summary [") {
        Some(Toolchain::Rust)
    } else if line.contains("tests run:") {
        Some(Toolchain::Jvm)
    } else if line.contains(" in ") {
        Some(Toolchain::Python)
    } else {
        None
    }
}
