//! `--junit`: one test case for each case, in the XML that CI services show.

use nexus_verify::Verdict;

use super::markup::{GENERATOR, escaped};
use super::tally::Gate;
use super::{Shown, render};
use crate::terminal::one_line;

#[derive(Default)]
pub struct Suite {
    cases: String,
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

impl Suite {
    /// A verdict that is neither `pass` nor counted against the run shows as skipped, and never as a success.
    pub fn add(&mut self, place: &str, shown: &Shown, gate: Gate) {
        let report = shown.result.report;
        if report.verdict == Verdict::Pass {
            return self.add_case(place, &shown.name(), "");
        }
        let verdict = report.verdict;
        let reason = report.findings.first().map_or("nothing backs the answers", |finding| &finding.message);
        let message = escaped(&one_line(&format!("{verdict}: {reason}")));
        let details = escaped(anstream::adapter::strip_str(&render::case(shown)).to_string().trim_end());
        let outcome = if gate.counts_against(verdict) {
            self.failures += 1;
            format!(r#"<failure type="{verdict}" message="{message}">{details}</failure>"#)
        } else {
            self.skipped += 1;
            format!(r#"<skipped message="{message}"/><system-out>{details}</system-out>"#)
        };
        self.add_case(place, &shown.name(), &outcome);
    }

    pub fn add_bad(&mut self, place: &str, error: &str) {
        self.errors += 1;
        self.add_case(place, "not checked", &format!(r#"<error type="bad input" message="{}"/>"#, escaped(error)));
    }

    /// CI services tell tests apart by class and name, and two cases may have one question.
    fn add_case(&mut self, place: &str, name: &str, outcome: &str) {
        self.tests += 1;
        let class = escaped(if place.is_empty() { "nexus verify" } else { place });
        let name = escaped(&one_line(name));
        self.cases += &format!("    <testcase classname=\"{class}\" name=\"{name}\">{outcome}</testcase>\n");
    }

    pub fn finish(self) -> String {
        let Self { cases, tests, failures, errors, skipped } = self;
        let counts = format!(r#"name={GENERATOR} tests="{tests}" failures="{failures}" errors="{errors}""#);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
             <testsuite {counts} skipped=\"{skipped}\">\n{cases}  </testsuite>\n</testsuites>\n"
        )
    }
}
