//! `--explain`: why each statement stood or fell.

use nexus_intake::{CaseResult, SourceNames};
use nexus_verify::StatementResult;

use super::render::standing_style;
use crate::terminal::{STRONG, one_line};

/// How much of a statement or a passage is shown.
const SHOWN_CHARS: usize = 140;
/// The width of the standing and the risk, which the lines under a statement are set in by.
const INDENT: usize = 27;

pub fn statements(case_result: &CaseResult) -> String {
    let (case, report) = (&case_result.entry.case, case_result.report);
    let mut output = String::new();
    for (answer, result) in case.answers.iter().zip(&report.agents) {
        output += &format!("{STRONG}{}{STRONG:#}\n", one_line(&result.agent));
        for statement in &result.statements {
            let (standing, style) = (statement.standing, standing_style(statement.standing));
            let words = shortened(answer.text.get(statement.span.clone()).unwrap_or_default());
            output += &format!("  {style}{standing:<12}{style:#}  risk {:.2}  {words}\n", statement.risk);
            for line in reasons(statement, case_result.source_names()) {
                output += &format!("{:INDENT$}{line}\n", "");
            }
        }
        output += "\n";
    }
    output
}

fn reasons(statement: &StatementResult, names: SourceNames) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", statement.rule, statement.reason)];
    if let Some(scores) = statement.scores {
        lines.push(format!("model: entailment {:.2}, contradiction {:.2}", scores.entailment, scores.contradiction));
    }
    if let Some(words) = &statement.words {
        lines.push(format!("look at: {}", shortened(&words.text)));
    }
    if let Some(passage) = &statement.passage
        && let Some(location) = names.locate(passage)
    {
        lines.push(format!("{}: {}", one_line(&location.to_string()), shortened(&passage.text)));
    }
    lines
}

fn shortened(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let start: String = words.chars().take(SHOWN_CHARS).collect();
    format!("{}{}", one_line(&start), if start.len() < words.len() { "…" } else { "" })
}
