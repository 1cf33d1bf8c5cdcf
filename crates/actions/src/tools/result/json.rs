//! A result as JSON: flags, statuses, counts and messages, however they are wrapped.

use serde_json::{Map, Value};

use super::{Request, of_http_status, prose};
use crate::tools::verbs::{self, Families, split_name};
use crate::{Outcome, is_in};

const DEEPEST: usize = 8;
/// An object with no more members than this may be a notice about a thing, and not the thing.
const SMALL_RECORD: usize = 4;
const MOST_ITEMS: usize = 64;
/// Members that hold the real result.
const WRAPPERS: &str = "result results data response body output content payload text meta value";
const SUCCESS_FLAGS: &str = "success successful succeeded ok done complete completed confirmed applied committed \
    acknowledged approved allowed authorized valid processed executed persisted status result";
const FAILURE_WORDS: &str = "error errors err errno errcode errmsg exception fault failure failures failed declined denied rejected \
    refused blocked aborted timeout timed rolled rollback violations problem problems skipped noop";
const MESSAGES: &str = "message msg detail details reason note notice info warning warnings title hint stderr stdout";
/// Ids of these belong to a request, which may yet fail, and not to a thing that was made.
const NOT_THINGS: &str =
    "request trace correlation job task operation queue ticket case incident approval session run span";

/// In a key or a short value, these say that somebody has yet to act.
const FURTHER_STEPS: &str = "next redirect checkout challenge otp approver approval authorize authorise verification verify waiting \
    outstanding hold held queue standby quote invitation intent";
/// That one of these was sent is a sign that the thing was done. A code or a link is sent so that it can be.
const NOTICES: &str = "confirmation receipt notification email mail sms invoice";

/// What a result shows, and the member that shows it. A record that just came back has no such member.
pub(super) struct Sign {
    pub outcome: Outcome,
    pub key: String,
}

/// JSON, or the same as Python prints it.
pub(in crate::tools) fn parse(text: &str) -> Option<Value> {
    let text = text.trim().trim_start_matches('\u{feff}');
    if !text.starts_with(['{', '[']) {
        return None;
    }
    let as_json = || {
        text.replace('\'', "\"").replace(": True", ": true").replace(": False", ": false").replace(": None", ": null")
    };
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&as_json())).ok()
}

pub(super) fn read(value: &Value, request: Request) -> Sign {
    let mut reader = Reader { request, signs: Vec::new(), inner_signs: Vec::new(), has_record: false };
    reader.visit(value, "result", 0);
    // `{"status": "cancelled", "refund": {"status": "pending"}}` is a cancellation that worked.
    let has_own_state =
        reader.signs.iter().any(|sign| is_in(&sign.key, "status state") && sign.outcome == Outcome::Succeeded);
    if !has_own_state || reader.inner_signs.iter().any(|sign| sign.outcome == Outcome::Failed) {
        reader.signs.append(&mut reader.inner_signs);
    }
    let gravity = |sign: &Sign| {
        [Outcome::Succeeded, Outcome::Unknown, Outcome::Pending, Outcome::Failed, Outcome::DryRun]
            .iter()
            .position(|it| *it == sign.outcome)
    };
    let plain = if reader.has_record { Outcome::Succeeded } else { Outcome::Unknown };
    reader.signs.into_iter().max_by_key(gravity).unwrap_or(Sign { outcome: plain, key: String::new() })
}

/// `{"imported": 47, "failed": 3}`, or the same with lists.
pub(super) fn counts_some_as_done(value: &Value, request: Request) -> bool {
    let names_done = |word: &String| {
        request.is_done_by(word) || is_in(word, "succeeded successful success accepted processed delivered")
    };
    let is_some = |value: &Value| value.as_u64().is_some_and(|count| count > 0) || value.is_array() && !is_empty(value);
    let mut members = value.as_object().into_iter().flatten();
    members.any(|(key, value)| is_some(value) && split_name(key).iter().any(names_done) && !key.ends_with("_at"))
}

struct Reader<'a> {
    request: Request<'a>,
    signs: Vec<Sign>,
    /// Those of objects inside the result.
    inner_signs: Vec<Sign>,
    has_record: bool,
}

impl Reader<'_> {
    fn visit(&mut self, value: &Value, key: &str, depth: usize) {
        if depth > DEEPEST {
            return;
        }
        match value {
            Value::Object(members) => self.visit_object(members, depth),
            Value::Array(items) => items.iter().take(MOST_ITEMS).for_each(|item| self.visit(item, key, depth + 1)),
            Value::String(text) if self.is_echo(value) || text.is_empty() => {}
            // A web page where data was due, such as a form to sign in, comes with status 200 too.
            Value::String(text) if is_web_page(text) => {
                self.signs.push(Sign { outcome: Outcome::Unknown, key: key.to_owned() })
            }
            Value::String(text) => match parse(text) {
                Some(inner) => self.visit(&inner, key, depth + 1),
                None => {
                    let outcome = prose::read_state(text, self.request);
                    // An id or a name in a wrapper says nothing against a flag beside it.
                    if outcome != Outcome::Unknown || text.contains(' ') && self.signs.is_empty() {
                        self.signs.push(Sign { outcome, key: key.to_owned() });
                    }
                }
            },
            _ => {}
        }
    }

    fn visit_object(&mut self, members: &Map<String, Value>, depth: usize) {
        // The title of a new ticket may well tell of a failure.
        if self.request.families.meets(Families::CREATE)
            && members.contains_key("id")
            && members.contains_key("title")
            && members.len() > 2
        {
            let mut untitled = members.clone();
            untitled.remove("title");
            return self.visit_object(&untitled, depth);
        }
        let is_record = self.is_record(members);
        self.has_record |= is_record;
        let mut unclear_message = None;
        for (key, value) in members {
            let words = split_name(key);
            let last = words.last().map_or("", String::as_str);
            if members.len() <= 2 * SMALL_RECORD && depth <= 1 && self.is_not_as_asked(key, value) {
                self.signs.push(Sign { outcome: Outcome::Unknown, key: key.clone() });
            }
            if value == false && members.len() <= MOST_ITEMS && self.may_be_later_deed(&words, members) {
                continue;
            }
            if let Some(outcome) = self.of_member(&words, value) {
                // A call that failed would not have made a new id. Whether it did all that was asked is another matter.
                let is_in_doubt = value == false && self.is_of_other_verb(&words) && self.has_new_id(members);
                let outcome = if is_in_doubt && outcome == Outcome::Failed { Outcome::Unknown } else { outcome };
                self.signs.push(Sign { outcome, key: key.clone() });
            } else if is_in(last, MESSAGES) && !self.is_echo(value) && !value.is_object() {
                let text = value.as_str().or(value[0].as_str()).unwrap_or_default();
                match prose::read(text, self.request) {
                    // What a large record calls its title or note is its content.
                    _ if text.is_empty() || is_record && members.len() > 5 && !is_in(last, "message warning") => {}
                    Outcome::Unknown => unclear_message = Some(key.clone()),
                    outcome => self.signs.push(Sign { outcome, key: key.clone() }),
                }
            } else if is_in(last, WRAPPERS) && (!is_record || !value.is_string() || last == "result") {
                self.visit(value, key, depth + 1);
            } else if value.is_object() && !is_of_past(&words) {
                let outer = std::mem::take(&mut self.signs);
                self.visit(value, key, depth + 1);
                let inner = std::mem::replace(&mut self.signs, outer);
                self.inner_signs.extend(inner);
            } else if members.len() <= 2 * SMALL_RECORD
                && let Some(outcome) = self.of_code(&words, value, members.len())
            {
                self.signs.push(Sign { outcome, key: key.clone() });
            }
        }
        if let Some(key) = unclear_message.filter(|_| self.signs.is_empty()) {
            self.signs.push(Sign { outcome: Outcome::Unknown, key });
        }
    }

    /// What a value such as `AccessDeniedException` or `bounced` says under a key that is not known. It may be data,
    /// so only the name of an error is a failure.
    fn of_code(&self, key: &[String], value: &Value, members: usize) -> Option<Outcome> {
        let code = value.as_str().filter(|code| !code.contains([' ', '/', '.', '@']) && !self.is_echo(value))?;
        let words = split_name(code);
        if is_of_past(key) {
            return None;
        }
        if let [word] = &words[..] {
            if word.ends_with("ing") && word.starts_with(self.request.verb.trim_end_matches('e')) && key == ["name"] {
                return Some(Outcome::Pending);
            }
            // Beside little more than an id, a participle is the state of the thing.
            let is_state = members < SMALL_RECORD && word.len() > 5 && !verbs::stems_of_past(word).is_empty();
            if is_state && prose::read_state(code, self.request) == Outcome::Unknown {
                return Some(Outcome::Unknown);
            }
        }
        if !words.iter().any(|word| prose::is_adverse(word, self.request)) {
            return None;
        }
        let is_error = words.len() > 1 && (code.ends_with("Exception") || code.ends_with("Error"));
        Some(if is_error { Outcome::Failed } else { Outcome::Unknown })
    }

    /// Whether a member has another value than the call asked for, or none where the call was to give it one.
    fn is_not_as_asked(&self, key: &str, value: &Value) -> bool {
        let verb = self.request.verb;
        if value.is_null() {
            return verbs::known(verb).is_some() && key.to_lowercase().starts_with(verb) && !key.contains('_');
        }
        let (Some(asked), Some(given)) = (self.request.arguments[key].as_str(), value.as_str()) else { return false };
        // A tool may spell out a date or a name, and makes its own ids.
        let (asked, given) = (split_name(asked).concat(), split_name(given).concat());
        let is_short = asked.len() <= 12 && given.len() <= 12;
        is_short && !is_in(key, "id type message") && !asked.contains(&given) && !given.contains(&asked)
    }

    /// What one member says of the outcome, by the words of its key.
    fn of_member(&self, key: &[String], value: &Value) -> Option<Outcome> {
        let has = |list: &str| key.iter().any(|word| is_in(word, list));
        let last = key.last()?.as_str();
        let is_own = |word: &String| self.request.is_done_by(word);
        let flag = as_flag(value);
        let of_flag = |is_good: bool| if is_good { Outcome::Succeeded } else { Outcome::Failed };

        if is_of_past(key) {
            return None;
        }
        if has("dry dryrun simulated simulation simulate preview whatif") || key == ["validate", "only"] {
            return (flag == Some(true)).then_some(Outcome::DryRun);
        }
        let counts_own = key.iter().any(is_own) && key.len() <= 2 && value.is_u64() && !has("at on time date");
        if counts_own || value.is_boolean() && self.is_own_flag(key) {
            return Some(of_flag((value != false && value != 0) != self.asks_to_turn_off(key)));
        }
        if has(FAILURE_WORDS) && !has("rate url policy ms seconds") && !(last == "timeout" && value.is_number()) {
            let is_all_clear =
                value.as_str().is_some_and(|text| is_in(&split_name(text).concat(), "ok success noerror"));
            return (flag != Some(false) && !is_empty(value) && !is_all_clear).then_some(Outcome::Failed);
        }
        let is_bar = matches!(key, [word] if is_in(word, "available eligible permitted found")) && value == false;
        if is_bar && !verbs::only_reads(self.request.verb) && !self.request.families.meets(Families::UPDATE) {
            return Some(Outcome::Failed);
        }
        if key.last().is_some_and(|last| last == "draft")
            && value == true
            && !self.request.name.iter().any(|word| word == "draft")
        {
            return Some(Outcome::Pending);
        }
        if has("pending queued waitlisted waiting deferred awaiting requires needs required") && value.is_boolean() {
            return (value == true).then_some(Outcome::Pending);
        }
        // A mail server lists the recipients that it took.
        if key == ["accepted"] && value.is_array() {
            return Some(of_flag(!is_empty(value)));
        }
        if key == ["accepted"]
            && let Some(flag) = flag
        {
            return Some(if flag && !verbs::only_begins(self.request.verb) { Outcome::Pending } else { of_flag(flag) });
        }
        if (key == ["test", "mode"] || key == ["sandbox"]) && value == true
            || last == "mode" && (value == "sandbox" || value == "test")
        {
            return Some(Outcome::Unknown);
        }
        if has("retry") && has("after in") || key == ["retryable"] {
            return (!value.is_null()).then_some(Outcome::Failed);
        }
        if has("exit returncode rc") || key == ["return", "code"] {
            return value.as_i64().map(|code| of_flag(code == 0));
        }
        if has("affected rowcount") || key == ["changes"] || has("matched modified") && has("count") {
            return value.as_u64().map(|count| of_flag(count > 0));
        }
        let is_status = is_in(last, "status state outcome phase decision disposition conclusion verdict stage")
            || last == "code" && (key.len() == 1 || has("status http response result"));
        let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
        if let Some(outcome) = number.filter(|_| is_status || has("http")).and_then(of_http_status) {
            return Some(outcome);
        }
        if is_in(last, SUCCESS_FLAGS)
            && (key.len() == 1 || has("is was"))
            && (!value.is_number() || !is_status)
            && let Some(flag) = flag
        {
            let is_unfinished = !flag && is_in(last, "done complete completed confirmed approved");
            return Some(if is_unfinished { Outcome::Pending } else { of_flag(flag) });
        }
        match value {
            Value::String(mode) if last == "mode" => {
                (prose::read(mode, self.request) == Outcome::DryRun).then_some(Outcome::DryRun)
            }
            // What `modify_pending_order` returns is still pending, and has been modified.
            Value::String(state) if is_status && self.request.name.contains(state) => None,
            // A tool that is asked to set a status has worked if it returns that one.
            Value::String(_) if is_status && self.is_echo(value) => Some(Outcome::Succeeded),
            Value::String(state) if is_status => {
                let outcome = prose::read_state(state, self.request);
                // `marital_status` and an address's `state` are data.
                let is_data =
                    key.len() > 1 || last != "status" && state.len() <= 2 || last == "code" && !state.contains('_');
                (outcome != Outcome::Unknown || !is_data).then_some(outcome)
            }
            Value::Number(_) if is_status && key.len() == 1 && value != 0 => Some(Outcome::Unknown),
            _ => None,
        }
    }

    /// Whether a flag is about the call's own deed: `sent` or `email_sent` from `send_email`, and not `receipt_sent`
    /// from `send_money`.
    fn is_own_flag(&self, key: &[String]) -> bool {
        let Request { name, families, arguments, .. } = self.request;
        let is_own = |word: &String| self.request.is_done_by(word);
        let is_its_object = |word: &String| {
            let is_named = |other: &String| verbs::singular(other) == verbs::singular(word);
            let mut given = arguments.as_object().into_iter().flatten().flat_map(|(key, _)| split_name(key));
            is_in(word, "is was has been all successfully")
                || name.iter().any(is_named)
                || given.any(|other| is_named(&other))
                || Families::of_noun(word).meets(families)
        };
        match key {
            [verb] => is_own(verb),
            [first, second] => is_own(second) && is_its_object(first) || is_own(first) && is_its_object(second),
            _ => false,
        }
    }

    /// Whether a flag that is false may be about a later deed of the same kind: an invoice is `sent` and not `paid`.
    fn may_be_later_deed(&self, key: &[String], members: &Map<String, Value>) -> bool {
        let is_its_verb = |word: &String| verbs::of_past(word).is_some_and(|verb| verb == self.request.verb);
        let is_borne_out = |(key, value): (&String, &Value)| {
            let key = split_name(key);
            value == true && self.is_own_flag(&key)
        };
        self.is_own_flag(key) && !key.iter().any(is_its_verb) && members.iter().any(is_borne_out)
    }

    /// Whether a flag such as `enabled` is a setting that the call was to make false.
    fn asks_to_turn_off(&self, key: &[String]) -> bool {
        let is_setting =
            key.iter().any(|word| is_in(word, "enabled activated locked paused subscribed published archived"));
        let is_off = |value: &Value| value == false || value == "off" || value == "disabled";
        // Any other argument that is false, such as `notify`, says nothing of it.
        let is_switch = |name: &String| key.contains(name) || is_in(name, "on enable enabled active value state");
        let mut arguments = self.request.arguments.as_object().into_iter().flatten();
        let has_off = arguments.any(|(name, value)| is_switch(name) && is_off(value));
        let verb = self.request.verb;
        let is_opposite = |word: &String| {
            let undone = verb.strip_prefix("un").or(verb.strip_prefix("de"));
            undone.is_some_and(|undone| word.starts_with(undone)) || verb == "disable" && word == "enabled"
        };
        is_setting && (has_off || key.iter().any(is_opposite))
    }

    /// Whether the call was given this value, so that it is the agent's word and not the tool's.
    fn is_echo(&self, value: &Value) -> bool {
        self.request.arguments.as_object().is_some_and(|arguments| arguments.values().any(|argument| argument == value))
    }

    /// Whether a key has a verb in the past tense, and that is not the call's own.
    fn is_of_other_verb(&self, key: &[String]) -> bool {
        key.iter().filter_map(|word| verbs::of_past(word)).any(|verb| verb != self.request.verb)
    }

    /// The ids in an object that are of things, and not of requests.
    fn ids<'v>(&self, members: &'v Map<String, Value>) -> impl Iterator<Item = &'v Value> {
        let is_things_id = |key: &str| {
            let words = split_name(key);
            let is_of_request =
                words.iter().any(|word| is_in(word, NOT_THINGS) && !self.request.families.meets(Families::CREATE))
                    || words.iter().any(|word| is_in(word, "request trace correlation"));
            words.last().is_some_and(|last| is_in(last, "id uuid number sha url key confirmation")) && !is_of_request
        };
        members.iter().filter(move |(key, value)| is_things_id(key) && !is_empty(value)).map(|(_, id)| id)
    }

    /// Only a call that makes something is borne out by a new id.
    fn has_new_id(&self, members: &Map<String, Value>) -> bool {
        let families = self.request.families;
        let only_alters =
            (families.meets(Families::DELETE) || families.meets(Families::UPDATE)) && !families.meets(Families::CREATE);
        !only_alters && self.ids(members).any(|id| !self.is_echo(id))
    }

    /// Whether a member tells of a step that comes before the thing is done.
    fn needs_further_step(&self, key: &str, value: &Value) -> bool {
        let key = split_name(key);
        let last = key.last().map_or("", String::as_str);
        if self.is_echo(value) && !value.is_boolean() {
            return false;
        }
        if value.is_null() {
            return self.names_own_result(&key);
        }
        if value == "" {
            return last == "number";
        }
        if value == false || is_empty(value) {
            return false;
        }
        if value == true && is_in(last, "sent issued requested") {
            let is_notice = key.iter().any(|word| is_in(word, NOTICES));
            return self.names_further_step(&key) || !self.is_own_flag(&key) && !is_notice;
        }
        let code = value.as_str().filter(|text| text.len() <= 40 && !text.contains(' '));
        if code.is_some_and(|code| self.names_further_step(&split_name(code))) {
            return true;
        }
        // The next bill of a subscription is no step of making one.
        let is_later_event = key.first().is_some_and(|first| first == "next") && !is_in(last, "next action step steps");
        self.names_further_step(&key) && !is_later_event
    }

    /// Whether a key is for the thing that the call makes, or for the time at which it was done.
    fn names_own_result(&self, key: &[String]) -> bool {
        match key {
            [thing] => self.request.name.contains(thing),
            [end, at] if at == "at" => is_in(end, "completed finished confirmed"),
            [first, ..] => first == self.request.verb,
            [] => false,
        }
    }

    /// A step that the call itself is for does not count, as an invitation does not for `invite_member`.
    fn names_further_step(&self, words: &[String]) -> bool {
        let stem = self.request.verb.trim_end_matches('e');
        let is_own = |word: &String| self.request.name.contains(word) || !stem.is_empty() && word.starts_with(stem);
        words.iter().any(|word| !is_own(word) && is_in(verbs::singular(word), FURTHER_STEPS))
    }

    /// Whether an object is the thing that was made or changed: it has an id that is new, or an id and more about it.
    fn is_record(&self, members: &Map<String, Value>) -> bool {
        let filled = members.values().filter(|value| !is_empty(value)).count();
        let echoes = members.values().filter(|value| !value.is_boolean() && self.is_echo(value)).count();
        let is_large = filled > SMALL_RECORD;
        let is_notice =
            |(key, value): (&String, &Value)| self.is_adverse(key, value) || self.needs_further_step(key, value);
        if filled <= 2 * SMALL_RECORD && members.iter().any(is_notice) {
            return false;
        }
        // An id with little else is a ticket for the work as often as its result, so nothing beside it may be wanting.
        if members.len() <= SMALL_RECORD && members.iter().any(|(key, value)| self.is_wanting(key, value)) {
            return false;
        }
        self.has_new_id(members)
            || echoes >= 2 && filled >= 3
            || is_large && (echoes > 0 || self.ids(members).next().is_some())
    }

    /// Whether a member is empty, zero, or a code of the tool's own that the rules cannot read.
    fn is_wanting(&self, key: &str, value: &Value) -> bool {
        let key = split_name(key);
        let may_be_zero = |word: &String| is_in(word, FAILURE_WORDS) || is_in(word, "code fee index version balance");
        match value {
            _ if self.is_echo(value) => false,
            // A new task may have no assignee. An export with no address has not been made.
            Value::Null => {
                key.iter().any(|word| is_in(word, "url uri link file path location data output confirmation"))
            }
            Value::Number(_) => value.as_f64() == Some(0.0) && !key.iter().any(may_be_zero),
            Value::String(text) => {
                let is_code =
                    text.contains('_') && text.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_');
                let is_name = key.last().is_some_and(|last| is_in(last, "id name type object key method"));
                is_code && !is_name || is_in(&text.to_lowercase(), "block deny reject decline hold review")
            }
            _ => false,
        }
    }

    /// Whether a member of an object suggests that it is a notice, and not the thing itself.
    fn is_adverse(&self, key: &str, value: &Value) -> bool {
        let key = split_name(key);
        let is_adverse = |word: &String| prose::is_adverse(word, self.request);
        match value {
            _ if self.is_echo(value) => false,
            Value::Null => key == ["result"],
            Value::Bool(true) => key.iter().any(is_adverse),
            Value::Bool(false) => key.iter().any(|word| {
                word.ends_with("able")
                    || word.ends_with("ible")
                    || word == "can"
                    || !verbs::stems_of_past(word).is_empty()
                    || verbs::of_past(word).is_some()
            }),
            Value::String(text) if text.contains("://") => false,
            Value::String(text) => {
                split_name(&text[..text.floor_char_boundary(200)]).iter().any(|word| is_adverse(word) || word == "not")
            }
            _ => false,
        }
    }
}

fn is_web_page(text: &str) -> bool {
    let opening = text.trim_start().get(..5).unwrap_or_default();
    opening.eq_ignore_ascii_case("<html") || opening.eq_ignore_ascii_case("<!doc")
}

/// `previous_status` tells how things stood before the call.
fn is_of_past(key: &[String]) -> bool {
    key.first().is_some_and(|first| is_in(first, "previous prev old prior former from"))
}

fn as_flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Number(_) if value == 0 || value == 1 => Some(value == 1),
        Value::String(word) if is_in(&word.to_lowercase(), "true yes y") => Some(true),
        Value::String(word) if is_in(&word.to_lowercase(), "false no n none 0") => Some(false),
        _ => None,
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
