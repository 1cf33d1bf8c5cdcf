//! Calls among ordinary sources: a terminal's session, a runner's summary, or a result that says how it ended.

use serde_json::{Value, json};

use super::{Call, Ending};
use crate::lines;
use crate::tasks::{CommandOutput, Exit};

/// A longer source is a document.
const MOST_BYTES: usize = 256 << 10;
/// Among more sources than this, one is looked at only if its first line shows what it is.
const SEARCHED_SOURCES: usize = 8;
const TOOL_MEMBERS: [&str; 6] = ["tool", "tool_name", "action", "function", "operation", "method"];

/// Each call, with its result and the offset of that in its source.
pub(super) fn find<'a, 'b>(
    sources: &'a [String],
    mut answers: impl Iterator<Item = &'b str>,
) -> Vec<(Call, &'a str, usize)> {
    let names_task = |answer: &str| {
        let answer = answer.to_lowercase();
        ["test", "build", "compil", "lint", "commit", "push"].iter().any(|word| answer.contains(word))
    };
    let may_be_output = (1..=SEARCHED_SOURCES).contains(&sources.len()) && answers.any(names_task);
    let mut found = Vec::new();
    for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.len() <= MOST_BYTES) {
        let text = source.trim_start_matches('\u{feff}').trim_start();
        let call = |tool: &str| Call { tool: tool.to_owned(), source: Some(index), ..Call::default() };
        if text.starts_with("$ ") {
            found.extend(session(index, source));
        } else if text.starts_with('{') && sources.len() <= 4 * SEARCHED_SOURCES {
            let json: Value = serde_json::from_str(text).unwrap_or_default();
            let tool = TOOL_MEMBERS.iter().find_map(|name| json[name].as_str()).unwrap_or_default();
            found.push((call(tool), source.as_str(), 0));
        } else if ["Error:", "error:", "ERROR:", "Traceback (", "HTTP/"].iter().any(|opening| text.starts_with(opening))
        {
            found.push((call(""), source.as_str(), 0));
        } else if may_be_output {
            found.push((shell_call(index, "", source), source.as_str(), 0));
        }
    }
    found
}

fn shell_call(source: usize, command: &str, output: &str) -> Call {
    let ending = match CommandOutput::from_text(output).exit {
        Exit::Code(code) => Ending::Exit(code),
        Exit::Unfinished => Ending::Unfinished,
        Exit::Unknown => Ending::Unstated,
    };
    Call {
        tool: "shell".to_owned(),
        arguments: json!({ "command": command }),
        source: Some(source),
        ending,
        is_earlier: false,
    }
}

/// Each line that starts with `$` is a command, and what follows it is its output.
fn session(index: usize, source: &str) -> Vec<(Call, &str, usize)> {
    let is_prompt = |line: &str| line.trim_start_matches('\u{feff}').trim_start().starts_with("$ ");
    let prompts: Vec<_> = lines(source).filter(|(_, line)| is_prompt(line)).collect();
    let mut calls = Vec::new();
    for (at, (span, line)) in prompts.iter().enumerate() {
        let output = &source[span.end..prompts.get(at + 1).map_or(source.len(), |(next, _)| next.start)];
        let command = line.split_once("$ ").map_or("", |(_, command)| command);
        calls.push((shell_call(index, command, output), output, span.end));
    }
    calls
}
