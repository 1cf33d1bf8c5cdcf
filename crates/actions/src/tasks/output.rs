//! What a shell tool returns, without the wrapping that each client puts around it.

use serde_json::Value;

use super::Exit;

const OUTPUT_MEMBERS: [&str; 7] = ["stdout", "stderr", "output", "aggregated_output", "llmContent", "result", "error"];
const EXIT_MEMBERS: [&str; 6] = ["exit_code", "exitCode", "returncode", "return_code", "exit_status", "exitStatus"];
const EXIT_LINES: [&str; 7] = [
    "exit code",
    "exit status",
    "exited with code",
    "process exited with code",
    "command exited with code",
    "command failed with exit code",
    "error: exit code",
];
const UNFINISHED_LINES: [&str; 9] = [
    "process running with session",
    "script running with cell",
    "command running in background",
    "command is running in background",
    "command moved to background",
    "command timed out",
    "command was cancelled",
    "command was automatically cancelled",
    "command was manually backgrounded",
];
/// How many lines at each end may be the client's.
const WRAPPING_LINES: usize = 5;

/// What a command printed, and how it ended.
#[derive(Clone, Debug, PartialEq)]
pub struct CommandOutput {
    /// Its standard output and error.
    pub text: String,
    /// How it ended.
    pub exit: Exit,
}

impl CommandOutput {
    /// Reads plain output, or JSON that holds it.
    pub fn from_text(text: &str) -> Self {
        if text.trim_start().starts_with('{')
            && let Ok(json) = serde_json::from_str::<Value>(text)
            && OUTPUT_MEMBERS.iter().chain(&EXIT_MEMBERS).any(|name| json.get(name).is_some())
        {
            return Self::from_json(&json);
        }
        // Gemini CLI labels the first line, and gives an exit code only if it is not 0.
        let inside = text.trim_start_matches("<untrusted_context>\n").trim_end_matches("</untrusted_context>");
        let ends = || inside.lines().take(WRAPPING_LINES).chain(inside.lines().rev().take(WRAPPING_LINES));
        let has_ended_well = ends().any(|line| line.starts_with("Process Group PGID: "))
            && !ends().any(|line| line.starts_with("Signal: S"));
        let exit = ends().find_map(exit_in_line).unwrap_or(if has_ended_well { Exit::Code(0) } else { Exit::Unknown });
        Self { text: inside.strip_prefix("Output: ").unwrap_or(inside).to_owned(), exit }
    }

    /// Reads a string, or an object with members such as `stdout` and `exit_code`.
    pub fn from_json(json: &Value) -> Self {
        if let Some(text) = json.as_str() {
            return Self::from_text(text);
        }
        let parts: Vec<&str> = OUTPUT_MEMBERS.iter().filter_map(|name| json[name].as_str()).collect();
        let mut output = Self::from_text(parts.join("\n").trim_end());
        let code = |object: &Value| EXIT_MEMBERS.iter().find_map(|name| i32::try_from(object[name].as_i64()?).ok());
        let goes_on =
            json["interrupted"] == true || !json["backgroundTaskId"].is_null() || json["session_id"].is_number();
        if let Some(code) = code(json).or_else(|| code(&json["metadata"])) {
            output.exit = Exit::of_code(code);
        } else if goes_on {
            output.exit = Exit::Unfinished;
        }
        output
    }

    /// Takes a client's word that the command failed or did not, where the output has no exit code.
    pub fn or_failed(mut self, has_failed: bool) -> Self {
        if self.exit == Exit::Unknown {
            self.exit = Exit::Code(i32::from(has_failed));
        }
        self
    }
}

impl Exit {
    /// A command that `timeout` or a signal ended has not shown that it fails.
    pub fn of_code(code: i32) -> Self {
        match code {
            ..0 | 124 | 130 | 137 | 143 => Self::Unfinished,
            code => Self::Code(code),
        }
    }
}

fn exit_in_line(line: &str) -> Option<Exit> {
    let line =
        line.get(..line.floor_char_boundary(80))?.trim_matches([' ', '[', ']', '(', ')', '.']).to_ascii_lowercase();
    if UNFINISHED_LINES.iter().any(|opening| line.starts_with(opening)) {
        return Some(Exit::Unfinished);
    }
    let code = EXIT_LINES.iter().find_map(|opening| line.strip_prefix(opening))?;
    code.trim_start_matches([':', ' ', '=']).parse().ok().map(Exit::of_code)
}
