//! A conversation as a question, an answer, sources and calls.
//!
//! The last assistant message is the answer. The sources are the system prompt, the user's words and the tools'
//! results. The agent's own earlier words are left out, since they prove nothing.

mod logs;
mod messages;

pub use logs::is_log;
use serde_json::Value;

use crate::tasks::{self, CommandOutput, Exit};
use crate::tools::{Call, Ending};

/// A conversation, read.
#[derive(Debug, Default)]
pub struct Transcript {
    /// The user's last message before the answer.
    pub question: String,
    /// The assistant's last message.
    pub answer: String,
    /// In time order.
    pub sources: Vec<String>,
    /// For each source, whose words it is: `system`, `user`, or a tool's name.
    pub speakers: Vec<String>,
    /// In time order.
    pub calls: Vec<Call>,
}

/// One thing that happened in a conversation, in no vendor's words.
enum Item {
    System(String),
    User(String),
    Assistant(String),
    Call { id: String, tool: String, arguments: Value },
    Result { id: String, tool: String, text: String, ending: Ending },
}

impl Transcript {
    /// Reads messages in OpenAI's chat or Responses form, or in Anthropic's. `system` may be null.
    pub fn from_messages(system: &Value, messages: &Value) -> Result<Self, String> {
        let messages = messages.as_array().ok_or("expected a list of messages")?;
        let mut items = vec![Item::System(messages::text(system))];
        for (index, message) in messages.iter().enumerate() {
            messages::read(message, &mut items).map_err(|fault| format!("message {}: {fault}", index + 1))?;
        }
        Self::from_items(items)
    }

    /// Reads the transcript file of a Claude Code or Codex session.
    pub fn from_log(text: &str) -> Result<Self, String> {
        Self::from_items(logs::read(text)?)
    }

    fn from_items(mut items: Vec<Item>) -> Result<Self, String> {
        let last = items.iter().rposition(|item| matches!(item, Item::Assistant(_)));
        let last = last.ok_or("there is no assistant message with text, so there is no answer to verify")?;
        let later = items.split_off(last + 1);
        if later
            .iter()
            .skip_while(|item| matches!(item, Item::Call { .. } | Item::Result { .. }))
            .any(|item| matches!(item, Item::Call { .. }))
        {
            return Err("the assistant's last turn has only tool calls, so there is no answer to verify".to_owned());
        }

        let mut transcript = Self::default();
        let mut open: Vec<(String, usize)> = Vec::new();
        let mut turn_start = 0;
        for item in items {
            match item {
                Item::System(text) => transcript.add_source("system", text),
                Item::User(text) => {
                    turn_start = transcript.calls.len();
                    transcript.add_source("user", without_questions(&text));
                    transcript.question = text;
                }
                Item::Assistant(text) => transcript.answer = text,
                Item::Call { id, tool, arguments } => {
                    open.push((id, transcript.calls.len()));
                    transcript.calls.push(Call { tool, arguments, ..Call::default() });
                }
                Item::Result { id, tool, text, ending } => {
                    // Some providers give every call the same id, or none.
                    let call = match open.iter().take(1024).position(|(own, _)| *own == id || id.is_empty()) {
                        Some(at) => open.remove(at).1,
                        None => {
                            transcript.calls.push(Call { tool, ..Call::default() });
                            transcript.calls.len() - 1
                        }
                    };
                    transcript.finish_call(call, text, ending);
                }
            }
        }
        transcript.calls[..turn_start].iter_mut().for_each(|call| call.is_earlier = true);
        Ok(transcript)
    }

    fn add_source(&mut self, speaker: &str, text: String) {
        if !text.trim().is_empty() {
            self.sources.push(text);
            self.speakers.push(speaker.to_owned());
        }
    }

    /// The text of an MCP response, which has a `result` or an `error`, and how its call ended.
    pub fn mcp_result(response: &Value) -> (String, Ending) {
        if !response["error"].is_null() {
            return (response["error"].to_string(), Ending::Error);
        }
        let result = &response["result"];
        (messages::mcp_text(result), if result["isError"] == true { Ending::Error } else { Ending::Returned })
    }

    /// Gives the call at this index its result.
    pub fn finish_call(&mut self, call: usize, mut text: String, ending: Ending) {
        let call = &mut self.calls[call];
        call.ending = ending;
        // These hand the agent's own words back to it.
        let mut is_echo = ["think", "todowrite", "update_plan", "write_todos"].contains(&&*call.tool.to_lowercase());
        if let Some(command) = call.command() {
            let output = CommandOutput::from_text(&text);
            let is_sent_off = call.arguments["run_in_background"] == true || call.arguments["is_background"] == true;
            call.ending = match output.exit {
                _ if is_sent_off => Ending::Unfinished,
                _ if matches!(ending, Ending::Exit(_)) => ending,
                Exit::Code(code) => Ending::Exit(code),
                Exit::Unfinished => Ending::Unfinished,
                Exit::Unknown => ending,
            };
            is_echo = tasks::only_prints(&command);
            text = output.text;
        }
        call.source = Some(self.sources.len());
        self.sources.push(if is_echo { String::new() } else { text });
        self.speakers.push(call.tool.clone());
    }
}

/// "Is the fee $50?" must not back "The fee is $50."
fn without_questions(text: &str) -> String {
    let mut kept = String::new();
    let mut sentence = String::new();
    for piece in text.split_inclusive(char::is_whitespace) {
        sentence.push_str(piece);
        if piece.trim_end().ends_with('?') {
            sentence.clear();
        } else if piece.trim_end().ends_with(['.', '!']) || piece.ends_with('\n') {
            kept.push_str(&std::mem::take(&mut sentence));
        }
    }
    kept + &sentence
}
