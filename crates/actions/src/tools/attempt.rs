//! One call, read: what it could have done, to what, and how it ended.

use std::cell::OnceCell;
use std::collections::HashSet;

use serde_json::Value;

use super::result::{self, Reading, Request};
use super::verbs::{self, Families, singular, split_name};
use super::{Call, Ending};
use crate::tasks::{self, Exit};
use crate::{Outcome, Span, is_in};

/// How much of the arguments, and of the result, is searched for the words of a statement.
const SEARCHED_BYTES: usize = 8 << 10;
/// In a tool's name these are more often what is acted on than what is done.
const ALSO_NOUNS: &str = "order issue file message email record transfer refund release schedule charge post text log \
    comment label tag credit store mail draft return request book bill route";
const FILLERS: &str = "a an the is are was has have been be to of for in on your this true false null";
/// A result of a lookup that is longer than this is content, whatever words it has.
const LONGEST_ERROR: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    Reads,
    Changes,
    /// Its name has no verb that the rules know.
    Unknown,
}

pub(super) struct Attempt {
    pub tool: String,
    /// The words of the tool's name, or of a command.
    pub name: Vec<String>,
    pub verb: String,
    pub families: Families,
    /// The families of the other words of its name: `update_booking` is about a booking.
    pub noun_families: Families,
    pub effect: Effect,
    pub is_earlier: bool,
    pub changes_code: bool,
    pub is_file_edit: bool,
    /// The script that it ran, if its tool is a shell.
    pub command: Option<String>,
    result_verbs: OnceCell<Families>,
    /// The id or path that it acts on, in lower case.
    pub target: Option<String>,
    /// As JSON.
    pub arguments: String,
    pub argument_words: HashSet<String>,
    pub result_words: HashSet<String>,
    /// Those that are not the key of a false or empty member.
    pub affirmed_words: HashSet<String>,
    /// The words in which its result tells of anything but a success, without those that the call was given.
    pub news: Vec<String>,
    /// Its result has a negative amount, as a refund does in a list of payments.
    pub has_credit: bool,
    /// The families of the verbs in the past tense that its result has.
    shown: Families,
    pub outcome: Outcome,
    pub is_explicit: bool,
    /// It failed for some of its items only.
    pub is_partial: bool,
    pub source: Option<usize>,
    /// Where its result starts in its source.
    pub offset: usize,
    /// The words of its result that show the outcome.
    pub evidence: Span,
}

impl Attempt {
    pub fn read(call: &Call, result: &str, offset: usize) -> Self {
        let command = call.command();
        let name = command.as_deref().map_or_else(|| tool_words(call), tasks::command_words);
        let verb = main_verb(&name);
        let effect = match verb {
            _ if command.is_some() && name.is_empty() => Effect::Reads,
            Some(verb) if verbs::only_reads(verb) => Effect::Reads,
            Some(_) => Effect::Changes,
            None => Effect::Unknown,
        };
        let verb = verb.or(name.first().map(String::as_str)).unwrap_or_default().to_owned();
        let others = name.iter().filter(|word| **word != verb);
        let noun_families = others.fold(Families::default(), |all, noun| all.with(Families::of_noun(noun)));
        let mut families = Families::of(&verb);
        if verbs::is_light(&verb) || is_in(&verb, "create add run execute start send") || command.is_some() {
            families = families.with(noun_families);
        }
        let is_file_edit = is_in(&verb, "edit write replace patch") || name == ["apply", "patch"];
        if is_file_edit || command.is_some() && name.iter().any(|word| word == "edit") {
            families = families.with(Families::CREATE).with(Families::UPDATE);
        }

        let request = Request { name: &name, verb: &verb, families, arguments: &call.arguments };
        let reading = match &command {
            Some(command) => read_command(command, call.ending.exit(), result, request),
            None if effect == Effect::Reads && result.len() > LONGEST_ERROR => {
                Reading { outcome: Outcome::Unknown, span: 0..0, is_explicit: false, is_partial: false, member: None }
            }
            None => result::read(result, request),
        };
        let outcome = match (call.ending, reading.outcome) {
            (Ending::Unfinished, _) => Outcome::Pending,
            (Ending::Error, _) => Outcome::Failed,
            (Ending::Unstated, _) if call.source.is_none() => Outcome::Pending,
            (_, Outcome::Succeeded | Outcome::Unknown) if asks_for_dry_run(&call.arguments) => Outcome::DryRun,
            (Ending::Returned, Outcome::Unknown) if result.trim().is_empty() => Outcome::Succeeded,
            (_, outcome) => outcome,
        };

        let is_searched = effect != Effect::Reads;
        let arguments = if is_searched { call.arguments.to_string() } else { String::new() };
        let target = if command.is_some() { None } else { target(&call.arguments) };
        let is_edit_of_code = match &command {
            Some(command) => {
                name.iter().any(|word| word == "edit")
                    && command.split_whitespace().any(|word| word.contains('.') && tasks::is_code(word))
            }
            None => is_file_edit && target.as_deref().is_none_or(tasks::is_code),
        };
        let argument_words = words(&arguments.replace("\\n", " "));
        let mut news = Vec::new();
        if is_searched && outcome != Outcome::Succeeded {
            news = split_name(result::news(result, &reading));
            news.retain(|word| {
                !argument_words.contains(singular(word)) && !name.contains(word) && !is_in(word, FILLERS)
            });
        }
        Self {
            tool: if command.is_some() { name.join(" ") } else { call.tool.clone() },
            changes_code: is_edit_of_code && outcome != Outcome::Failed,
            argument_words,
            news,
            result_words: words(if is_searched { result } else { "" }),
            affirmed_words: if is_searched { words(&result::affirmed(result)) } else { HashSet::new() },
            has_credit: is_searched && (result.contains(": -") || result.contains(":-")),
            shown: past_verbs(result),
            is_file_edit,
            result_verbs: OnceCell::new(),
            is_earlier: call.is_earlier,
            is_explicit: reading.is_explicit,
            is_partial: reading.is_partial,
            source: call.source,
            evidence: reading.span,
            command,
            name,
            verb,
            families,
            noun_families,
            effect,
            target,
            arguments,
            outcome,
            offset,
        }
    }

    pub fn is_shell(&self) -> bool {
        self.command.is_some()
    }

    pub fn is_in_trouble(&self) -> bool {
        match self.outcome {
            Outcome::Failed => true,
            Outcome::Pending | Outcome::DryRun => self.effect != Effect::Reads,
            Outcome::Unknown => self.effect == Effect::Changes && !self.is_shell(),
            Outcome::Succeeded => false,
        }
    }

    /// Whether its result says that something of this kind has been done, by whomever.
    pub fn shows(&self, families: Families) -> bool {
        self.shown.meets(families) || families.is_empty() && self.source.is_some()
    }

    /// The families of the verbs in the past tense among its result's words, keys such as `email_sent` included.
    pub fn result_verbs(&self) -> Families {
        *self.result_verbs.get_or_init(|| {
            let verbs = self.affirmed_words.iter().filter_map(|word| verbs::of_past(word));
            verbs.fold(Families::default(), |all, verb| all.with(Families::of(verb)))
        })
    }

    /// Whether a later call does the same to the same thing.
    pub fn is_repeated_by(&self, later: &Self) -> bool {
        (self.tool == later.tool || self.is_file_edit && later.is_file_edit) && self.target == later.target
    }
}

/// A general tool, such as `http_request` or `sql`, has its verb in its arguments.
fn tool_words(call: &Call) -> Vec<String> {
    let mut words = split_name(call.tool.rsplit("__").next().unwrap_or_default());
    // To check in is no lookup.
    if let Some(at) = words.windows(2).position(|pair| pair == ["check", "in"])
        && !words.iter().any(|word| word == "stock")
    {
        words.splice(at..at + 2, ["checkin".to_owned()]);
    }
    if main_verb(&words).is_some_and(|verb| !is_in(verb, "run execute request query")) {
        return words;
    }
    let members = ["action", "operation", "command", "method", "sql", "query", "statement"];
    let named = members.iter().find_map(|name| call.arguments[name].as_str()).unwrap_or_default();
    let mut own = split_name(named.split_whitespace().next().unwrap_or_default());
    if main_verb(&own).is_none() {
        return words;
    }
    // HTTP has one verb for all that it does, and the path says the rest.
    if own == ["post"] {
        own = vec!["create".to_owned()];
    }
    let path = ["url", "path", "endpoint"].iter().find_map(|name| call.arguments[name].as_str()).unwrap_or_default();
    words.retain(|word| !is_in(word, "run execute request query"));
    [own, words, split_name(path).into_iter().rev().take(4).collect()].concat()
}

fn main_verb(name: &[String]) -> Option<&str> {
    let verbs = || name.iter().map(String::as_str).filter(|word| verbs::is_verb(word));
    let names_data = name.last().is_some_and(|last| is_in(last, "status details info history"));
    let plain = verbs().find(|verb| !is_in(verb, ALSO_NOUNS));
    plain.or(names_data.then_some("get")).or_else(|| verbs().next())
}

fn read_command(command: &str, exit: Exit, output: &str, request: Request) -> Reading {
    let mut reading = result::read(output, request);
    let is_dry_run =
        command.split_whitespace().any(|word| word.starts_with("--dry-run") || word.eq_ignore_ascii_case("-WhatIf"));
    // `curl` ends well whatever the server says, and so does a pipeline.
    let hides_failure = command.contains("curl ") || command.contains('|') || command.contains(';');
    reading.is_explicit = !command.is_empty();
    reading.outcome = match exit {
        Exit::Unfinished => Outcome::Pending,
        Exit::Code(0) | Exit::Unknown if is_dry_run => Outcome::DryRun,
        Exit::Code(0) if hides_failure && reading.outcome == Outcome::Failed => Outcome::Unknown,
        Exit::Code(0) => Outcome::Succeeded,
        Exit::Code(_) if command.contains("&&") || command.contains(';') || command.contains('\n') => Outcome::Unknown,
        Exit::Code(_) => Outcome::Failed,
        Exit::Unknown => reading.outcome,
    };
    reading
}

fn asks_for_dry_run(arguments: &Value) -> bool {
    let is_dry = |key: &str| is_in(&split_name(key).concat(), "dryrun simulate preview validateonly whatif");
    arguments.as_object().is_some_and(|members| members.iter().any(|(key, value)| value == true && is_dry(key)))
}

/// The first argument that is an id or a path, or else the first that is one word.
fn target(arguments: &Value) -> Option<String> {
    let members = arguments.as_object()?;
    let spell =
        |value: &Value| value.as_str().map(str::to_lowercase).or_else(|| value.as_number().map(ToString::to_string));
    let names_thing = |key: &str| {
        split_name(key).last().is_some_and(|last| is_in(last, "id path file filename to recipient number name"))
    };
    let named = members.iter().filter(|(key, _)| names_thing(key)).find_map(|(_, value)| spell(value));
    named.or_else(|| {
        members
            .values()
            .filter_map(Value::as_str)
            .find(|text| !text.contains(char::is_whitespace))
            .map(str::to_lowercase)
    })
}

pub(super) fn words(text: &str) -> HashSet<String> {
    split_name(&text[..text.floor_char_boundary(SEARCHED_BYTES)]).iter().map(|word| singular(word).to_owned()).collect()
}

fn past_verbs(text: &str) -> Families {
    let words = text[..text.floor_char_boundary(SEARCHED_BYTES)].split(|c: char| !c.is_ascii_alphabetic() && c != '_');
    // `created_at` names a field.
    let past = words.filter(|word| {
        !word.contains('_') && (word.ends_with("ed") || word.ends_with("ED") || is_in(word, "sent paid"))
    });
    let distinct: HashSet<String> = past.map(str::to_ascii_lowercase).collect();
    distinct
        .iter()
        .filter_map(|word| verbs::of_past(word))
        .fold(Families::default(), |all, verb| all.with(Families::of(verb)))
}
