//! What a call says in words of the thing that it did: to whom, where, and with which setting.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::attempt::{Attempt, Effect, words};
use super::result::parse_json;
use super::verbs::{singular, split_name};
use super::{Calls, Review, Standing};
use crate::{Outcome, is_in};

const DEEPEST: usize = 5;
/// How many members make results large.
const LARGE: usize = 20;
const MOST_FACTS: usize = 128;
/// A longer value is content, and no setting.
const LONGEST_VALUE: usize = 80;
const PROSE_BYTES: usize = 300;
/// How many of the latest calls are searched for words, and for the names of ids.
const LATEST_CALLS: usize = 32;
const MOST_SIBLINGS: usize = 8;
const LONGEST_RESULT: usize = 64 << 10;
/// Members that hold what the agent wrote, where others hold what it chose.
const FREE_TEXT: &str = "title subject body text message summary description reason note notes query comment content";
const STATES: &str = "status state result outcome object";

/// One value of a call.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// The words of its key. A result in prose has none.
    pub label: String,
    /// An id is given as the name that a lookup had for it.
    pub value: String,
    /// Where it comes from.
    pub origin: Origin,
}

/// What kind of value a fact is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The tool returned it.
    Result,
    /// The tool returned it to say how the call ended.
    State,
    /// The tool returned a flag that is false.
    Denial,
    /// The agent picked it, as with a recipient or a role.
    Choice,
    /// An argument of a few capitals, such as an airport's, which may stand for any name.
    Code,
    /// Any other argument.
    Argument,
}

/// A set of words, which also has their other forms.
#[derive(Default)]
pub struct Vocabulary(HashSet<String>);

impl Vocabulary {
    /// The words of a text.
    pub fn of(text: &str) -> Self {
        Self(words(text))
    }

    /// Whether it has any word of `text`. "Prod" is "production", and "rebasing" is "rebase".
    pub fn has_any(&self, text: &str) -> bool {
        let is_form_of = |word: &str, own: &str| {
            let shared = word.bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count();
            let is_short_for = shared >= 3 && shared == word.len().min(own.len()) && !is_in(own, "the and for");
            // An address may run two names together.
            is_short_for || shared >= 5 || word.len() >= 4 && own.ends_with(word)
        };
        let has = |word: &str| self.0.contains(word) || self.0.iter().any(|own| is_form_of(word, own));
        split_name(text).iter().any(|word| has(singular(word)))
    }
}

/// What the calls say about one thing that was done.
#[derive(Default)]
pub struct Facts {
    /// Those of the call, and of the same tool's other calls.
    pub list: Vec<Fact>,
    /// It was a shell command, whose operands have no keys to say what they are.
    pub is_command: bool,
    /// Their results have many values.
    pub is_large: bool,
    /// The words of their results, and of the tool's name.
    pub returned: Vocabulary,
    /// Those, and the words of every change that succeeded.
    pub known: Vocabulary,
    /// The names that lookups gave for ids.
    pub looked_up: Vocabulary,
}

impl Calls {
    /// The facts of the call that bears out a statement. `None` for an edit of a file, which has content and no settings.
    pub fn facts(&self, review: &Review, sources: &[String]) -> Option<Facts> {
        let own = &self.attempts[review.call.filter(|_| self.is_complete)?];
        if edits_file(own) {
            return None;
        }
        let names = self.names_of_ids.get_or_init(|| self.read_names(sources));
        let has_changed = |attempt: &&Attempt| attempt.effect != Effect::Reads && attempt.outcome == Outcome::Succeeded;
        let other_changes: Vec<&Attempt> =
            self.latest().filter(has_changed).filter(|other| !std::ptr::eq(*other, own)).collect();

        let mut facts = Facts { is_command: own.is_shell(), ..Facts::default() };
        facts.returned.0.extend(own.name.iter().map(|word| singular(word).to_owned()));
        // "I emailed Bob and Dana" tells of two calls.
        let siblings = other_changes.iter().copied().filter(|other| other.tool == own.tool && !other.is_earlier);
        let mut members = 0;
        for attempt in std::iter::once(own).chain(siblings.take(MOST_SIBLINGS)) {
            let result = result_of(attempt, sources);
            members += result.bytes().take(LONGEST_RESULT).filter(|byte| *byte == b':').count();
            facts.returned.0.extend(attempt.affirmed_words.iter().cloned());
            facts.known.0.extend(attempt.argument_words.iter().cloned());
            if facts.list.len() < MOST_FACTS {
                facts.list.extend(facts_of(attempt, result, names));
            }
        }
        facts.is_large = members >= LARGE;

        facts.known.0.extend(facts.returned.0.iter().cloned());
        for fact in facts.list.iter().filter(|fact| fact.origin != Origin::Denial) {
            facts.known.0.extend(words(&fact.value));
        }
        // A push names its destination itself, so only another push can add one.
        let is_push = own.is_shell() && review.standing == Standing::Ran;
        for other in other_changes {
            if !is_push || other.name.iter().any(|word| word == "push") {
                facts.known.0.extend(other.argument_words.iter().cloned());
            }
        }
        facts.looked_up.0.extend(names.values().take(MOST_FACTS).flat_map(|name| words(name)));
        Some(facts)
    }

    fn latest(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().rev().take(LATEST_CALLS)
    }

    fn read_names(&self, sources: &[String]) -> BTreeMap<String, String> {
        let mut names = BTreeMap::new();
        for lookup in self.latest().filter(|attempt| attempt.effect == Effect::Reads) {
            if let Some(record) = record_in(result_of(lookup, sources)) {
                collect_names(&record, &mut names);
            }
        }
        names
    }
}

/// `edit_contact` and `gh issue edit` have the same verb as an edit of a file.
fn edits_file(attempt: &Attempt) -> bool {
    let names_file = ["path", "file", "filename", "patch"].iter().any(|word| attempt.argument_words.contains(*word));
    let runs_no_program = attempt.is_shell() && attempt.name.iter().all(|word| word != "run");
    attempt.is_file_edit && (names_file || runs_no_program)
}

fn result_of<'a>(attempt: &Attempt, sources: &'a [String]) -> &'a str {
    attempt.source.and_then(|at| sources.get(at)).map_or("", String::as_str)
}

fn record_in(text: &str) -> Option<Value> {
    if text.len() <= LONGEST_RESULT { parse_json(text) } else { None }
}

fn facts_of(attempt: &Attempt, result: &str, names: &BTreeMap<String, String>) -> Vec<Fact> {
    let mut reader = Reader { names, is_argument: false, facts: Vec::new() };
    match record_in(result) {
        Some(record) => reader.visit(&record, "", "", 0),
        None => {
            let opening = result[..result.floor_char_boundary(PROSE_BYTES)].split_whitespace();
            let value = opening.collect::<Vec<_>>().join(" ");
            reader.facts.push(Fact { label: String::new(), value, origin: Origin::Result });
        }
    }
    let mut facts = std::mem::take(&mut reader.facts);
    if let Some(command) = &attempt.command {
        let value = command[..command.floor_char_boundary(PROSE_BYTES)].to_owned();
        facts.push(Fact { label: "command".to_owned(), value, origin: Origin::Argument });
        return facts;
    }
    reader.is_argument = true;
    if let Some(arguments) = record_in(&attempt.arguments) {
        reader.visit(&arguments, "", "", 0);
    }
    facts.append(&mut reader.facts);
    facts
}

struct Reader<'a> {
    names: &'a BTreeMap<String, String>,
    is_argument: bool,
    facts: Vec<Fact>,
}

impl Reader<'_> {
    fn visit(&mut self, value: &Value, parent: &str, key: &str, depth: usize) {
        if depth > DEEPEST || self.facts.len() >= MOST_FACTS {
            return;
        }
        let label = || split_name(&format!("{parent} {key}")).join(" ");
        match value {
            Value::Object(members) => members.iter().for_each(|(name, inner)| self.visit(inner, key, name, depth + 1)),
            Value::Array(items) => items.iter().for_each(|item| self.visit(item, parent, key, depth + 1)),
            Value::Bool(false) if !self.is_argument => {
                let label = split_name(key).join(" ");
                self.facts.push(Fact { label, value: "no".to_owned(), origin: Origin::Denial });
            }
            Value::String(text) if text.len() <= LONGEST_VALUE => {
                let name = self.names.get(text);
                if name.is_some() || has_plain_word(text) && !is_last_word(key, "id") {
                    let value = name.unwrap_or(text).replace('_', " ");
                    self.facts.push(Fact { label: label(), origin: self.origin(key, &value), value });
                }
            }
            _ => {}
        }
    }

    fn origin(&self, key: &str, value: &str) -> Origin {
        let is_code = value.len() <= 3 && !value.contains(char::is_lowercase);
        let is_id = value.contains(|letter: char| letter.is_ascii_digit());
        match self.is_argument {
            false if is_last_word(key, STATES) => Origin::State,
            false => Origin::Result,
            true if is_code => Origin::Code,
            true if is_id || is_last_word(key, FREE_TEXT) || value.split(' ').count() > 3 => Origin::Argument,
            true => Origin::Choice,
        }
    }
}

fn is_last_word(key: &str, list: &str) -> bool {
    split_name(key).last().is_some_and(|last| is_in(last, list))
}

/// `team_monthly` and `ana@example.com` have one. `pm_71c` and a date have none.
fn has_plain_word(text: &str) -> bool {
    let is_one_id = !text.contains([' ', '@', '/']) && text.contains(|letter: char| letter.is_ascii_digit());
    let mut pieces = text.split(|letter: char| !letter.is_alphanumeric());
    !is_one_id && !text.contains("://") && pieces.any(|piece| piece.len() > 1 && piece.chars().all(char::is_alphabetic))
}

/// Notes the name of each record under its id. The parser has bounded the depth.
fn collect_names(value: &Value, names: &mut BTreeMap<String, String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_names(item, names)),
        Value::Object(members) => {
            let text_under = |list: &str| {
                members.iter().filter(|(key, _)| is_last_word(key, list)).find_map(|(_, value)| value.as_str())
            };
            if let (Some(id), Some(name)) = (text_under("id code key sku"), text_under("name title label"))
                && name.len() <= LONGEST_VALUE
            {
                names.entry(id.to_owned()).or_insert_with(|| name.to_owned());
            }
            members.values().for_each(|inner| collect_names(inner, names));
        }
        _ => {}
    }
}
