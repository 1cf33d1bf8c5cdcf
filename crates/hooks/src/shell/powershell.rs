//! Splits a PowerShell script into its steps.
//!
//! Only commands, pipes and redirections matter here, so this reads words and brackets, and not the whole language.

use super::cmdlets;
use super::script::{Command, Output, Step};

/// Stands for a value that only the shell knows, such as that of `(Get-Date)`.
const UNKNOWN_VALUE: &str = "$";

enum Token {
    Word(String),
    Pipe,
    /// `>` or `>>`, for the output or for another stream, as in `2>`.
    Redirect {
        is_output: bool,
    },
    Open,
    Close,
    EndOfStatement,
}

/// Commands that are joined by `|`.
#[derive(Default)]
struct Pipeline {
    earlier_commands: Vec<Vec<String>>,
    words: Vec<String>,
    redirect_targets: Vec<String>,
    /// Its output goes to a file, to a variable, or into another command's arguments.
    is_hidden: bool,
}

pub fn steps(script: &str, depth: usize) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    let mut pipeline = Pipeline::default();
    // The pipelines whose parentheses are open.
    let mut enclosing = Vec::new();
    let mut scanner = Scanner { rest: script };
    while let Some(token) = scanner.token() {
        match token {
            Token::Word(word) if word == "=" && pipeline.words.len() == 1 => {
                pipeline = Pipeline { is_hidden: true, ..Pipeline::default() };
            }
            Token::Word(word) => pipeline.words.push(word),
            Token::Pipe => pipeline.earlier_commands.push(std::mem::take(&mut pipeline.words)),
            Token::Redirect { is_output } => {
                pipeline.is_hidden |= is_output;
                scanner.skip_blanks();
                pipeline.redirect_targets.push(scanner.word().replace('\\', "/"));
            }
            Token::Open => {
                pipeline.words.push(UNKNOWN_VALUE.to_owned());
                enclosing.push(pipeline);
                pipeline = Pipeline { is_hidden: true, ..Pipeline::default() };
            }
            Token::Close => {
                pipeline.finish(script, depth, &mut steps);
                pipeline = enclosing.pop().unwrap_or_default();
            }
            Token::EndOfStatement => {
                pipeline.finish(script, depth, &mut steps);
                pipeline = Pipeline { is_hidden: !enclosing.is_empty(), ..Pipeline::default() };
            }
        }
    }
    pipeline.finish(script, depth, &mut steps);
    steps
}

impl Pipeline {
    fn finish<'s>(mut self, source: &'s str, depth: usize, steps: &mut Vec<Step<'s>>) {
        self.earlier_commands.push(self.words);
        let commands: Vec<_> = self.earlier_commands.into_iter().map(cmdlets::as_unix_command).collect();
        for (at, words) in commands.iter().enumerate() {
            let output = match &commands[at + 1..] {
                _ if self.is_hidden => Output::Hidden,
                [] => Output::Agent,
                [filter] => Output::Filter(filter.clone()),
                _ => Output::Pipeline,
            };
            steps.push(Step::Run(Command { words: words.clone(), source, input: None, output, depth }));
        }
        for target in self.redirect_targets {
            if !target.is_empty() {
                steps.push(Step::Redirect { target, text: None, appends: false });
            }
        }
    }
}

struct Scanner<'s> {
    rest: &'s str,
}

impl<'s> Scanner<'s> {
    fn token(&mut self) -> Option<Token> {
        self.skip_blanks();
        if self.rest.is_empty() {
            return None;
        }
        let token = if self.take_any(&["\n", ";", "&&", "||", "&", "{", "}"]) {
            Token::EndOfStatement
        } else if self.take_any(&["|"]) {
            // A pipeline may go on in the next line.
            self.rest = self.rest.trim_start();
            Token::Pipe
        } else if self.take_any(&["(", "$(", "@("]) {
            Token::Open
        } else if self.take_any(&[")"]) {
            Token::Close
        } else if self.take_any(&[">>", ">", "1>>", "1>", "*>>", "*>"]) {
            Token::Redirect { is_output: true }
        } else if self.take_any(&["2>>", "2>"]) {
            Token::Redirect { is_output: false }
        } else {
            Token::Word(self.word())
        };
        Some(token)
    }

    /// Passes over all that means nothing here: spaces, commas, comments, line continuations and merged streams.
    fn skip_blanks(&mut self) {
        loop {
            if self.take_any(&["<#"]) {
                self.take_through("#>");
            } else if self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            } else if !self.take_any(&[" ", "\t", "\r", ",", "`\r\n", "`\n", "2>&1", "*>&1"]) {
                return;
            }
        }
    }

    /// The next word, without its quotes. A backtick escapes, and a backslash does not.
    fn word(&mut self) -> String {
        if self.take_any(&["@'\n", "@'\r\n"]) {
            return self.take_through("\n'@").to_owned();
        }
        if self.take_any(&["@\"\n", "@\"\r\n"]) {
            return self.take_through("\n\"@").to_owned();
        }
        let mut word = String::new();
        while !self.rest.starts_with([' ', '\t', '\r', '\n', ',', ';', '&', '|', '(', ')', '{', '}', '>']) {
            match self.take_char() {
                None => break,
                Some('`') => word.extend(self.take_char()),
                Some(quote @ ('\'' | '"')) => self.take_quoted(quote, &mut word),
                Some(other) => word.push(other),
            }
        }
        word
    }

    fn take_quoted(&mut self, quote: char, word: &mut String) {
        while let Some(next) = self.take_char() {
            let is_doubled_quote = next == quote && self.rest.starts_with(quote);
            if is_doubled_quote || next == '`' && quote == '"' {
                word.extend(self.take_char());
            } else if next == quote {
                return;
            } else {
                word.push(next);
            }
        }
    }

    fn take_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next();
        self.rest = chars.as_str();
        first
    }

    /// Takes the first of these that the rest starts with.
    fn take_any(&mut self, prefixes: &[&str]) -> bool {
        for prefix in prefixes {
            if let Some(rest) = self.rest.strip_prefix(prefix) {
                self.rest = rest;
                return true;
            }
        }
        false
    }

    /// Takes all up to and with `end`, and returns what came before it.
    fn take_through(&mut self, end: &str) -> &'s str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }
}
