//! A result in words: a message, a status such as `PENDING_REVIEW`, an HTTP status line or a traceback.

use serde_json::Value;

use super::{Request, of_http_status};
use crate::tools::verbs::{self, Families, split_name};
use crate::{Outcome, is_in};

/// A result says how it ended at its start. What follows is often the content that was written.
const READ_BYTES: usize = 400;
const READ_LINES: usize = 3;

const OPENS_FAILURE: &str =
    "error err errors failed failure fail fatal exception panic unable cannot sorry denied invalid";
const FAILURE: &str = "error err errors errored failed failure fail fails fatal exception panic denied declined rejected \
    refused forbidden unauthorized unauthorised unauthenticated invalid unable cannot timeout timed unavailable unreachable \
    insufficient exceeded exceeds exhausted expired conflict aborted abort locked blocked unsuccessful unsuccessfully \
    prohibited disallowed ineligible missing malformed unsupported throttled bounced undeliverable crashed interrupted \
    violation violates deadlock reverted rollback rolled unchanged skipped ignored noop nok ko bad cancelled canceled \
    voided suspended offline unprocessable duplicate maintenance lost discarded disabled";
const NEGATIONS: &str = "not no never nothing none cannot couldn didn wasn isn doesn don hasn haven won weren aren";
const PENDING: &str = "pending queued enqueued queue awaiting await waiting processing progress hold held deferred \
    postponed delayed requires require required needs need will running unconfirmed draft tentative provisional \
    waitlisted waitlist retrying later";
/// These say that a request arrived, which is all that some tools are for.
const ARRIVED: &str =
    "submitted received accepted initiated requested scheduled started logged recorded forwarded escalated";
const DRY_RUN: &str = "dry dryrun simulated simulation simulate preview would rehearsal";
const SUCCESS: &str =
    "success successful successfully succeeded ok okay done complete completed confirmed applied processed finished";
/// States that a thing is in once it has been made or changed, but not once it has been removed.
const IN_PLACE: &str = "active open live enabled available ready valid new paid settled captured delivered approved \
    authorised authorized";

pub(super) fn read(text: &str, request: Request) -> Outcome {
    let text = text.trim().trim_start_matches('\u{feff}');
    if has_stack_trace(text) || text.starts_with(['❌', '✗', '✘']) {
        return Outcome::Failed;
    }
    if is_in(text, "✅ ✓ ✔") {
        return Outcome::Succeeded;
    }
    let opening = own_words(&text[..text.floor_char_boundary(READ_BYTES)], request);
    let lines: Vec<&str> = opening.lines().filter(|line| !line.trim().is_empty()).take(READ_LINES).collect();
    let first = split_name(lines.first().copied().unwrap_or_default());
    if let Some(outcome) = http_status(&first) {
        let body = text.find('{').and_then(|start| super::json::parse(&text[start..]));
        let sign = body.map(|body| super::json::read(&body, request)).filter(|sign| !sign.key.is_empty());
        return sign.filter(|_| outcome == Outcome::Succeeded).map_or(outcome, |sign| sign.outcome);
    }
    if let Some(rows) = rows_of_sql_tag(text) {
        return if rows > 0 { Outcome::Succeeded } else { Outcome::Failed };
    }
    // What follows "Saved successfully." may have any words but those of failure.
    let (sentence, rest) = lines.first().map_or(("", ""), |line| line.split_once(". ").unwrap_or((line, "")));
    let is_taken_back =
        split_name(rest).iter().any(|word| is_in(word, FAILURE) || is_in(word, "but however pending awaiting dry"));
    if sentence.to_lowercase().contains("successfully")
        && !is_taken_back
        && of_words(&split_name(sentence), request) == Outcome::Succeeded
    {
        return Outcome::Succeeded;
    }
    of_words(&split_name(&lines.join("\n")), request)
}

/// The value of a member such as `status`.
pub(super) fn read_state(state: &str, request: Request) -> Outcome {
    match &split_name(state)[..] {
        [word] if is_in(word, IN_PLACE) && !is_own(word, request) => {
            let removes = request.families.meets(Families::DELETE) && !request.families.meets(Families::UPDATE);
            if removes { Outcome::Unknown } else { Outcome::Succeeded }
        }
        [word] if word == "running" && is_in(request.verb, "start restart resume reboot") && names_machine(request) => {
            Outcome::Succeeded
        }
        [first, ..] if first == "partial" || first == "partially" => Outcome::Unknown,
        // A state such as `BUILDING` or `provisioning` is one on the way to another.
        [word] if word.ends_with("ing") && read(state, request) == Outcome::Unknown => Outcome::Pending,
        _ => read(state, request),
    }
}

/// A server that is running has been started. A job that is running has not finished.
fn names_machine(request: Request) -> bool {
    request.name.iter().any(|word| is_in(verbs::singular(word), "instance server service container pod vm machine app"))
}

/// `UPDATE 3` and `INSERT 0 1`, as PostgreSQL answers.
fn rows_of_sql_tag(text: &str) -> Option<u64> {
    let (verb, counts) = text.split_once(' ')?;
    is_in(verb, "INSERT UPDATE DELETE MERGE COPY").then(|| counts.trim_start_matches("0 ").parse().ok())?
}

/// Whether a word names a failure or a wait, whatever the tool.
pub(crate) fn is_bad_news(word: &str) -> bool {
    is_in(word, FAILURE) || is_in(word, "pending queued awaiting held deferred waitlisted")
}

/// The text without paths, and without the titles that the call was given: `src/error.rs` tells of no error.
fn own_words(text: &str, request: Request) -> String {
    let mut own = text.to_owned();
    let given = request.arguments.as_object().into_iter().flat_map(|arguments| arguments.values()).take(16);
    for title in given.filter_map(Value::as_str).filter(|title| title.contains(' ') && title.len() > 8) {
        own = own.replace(title, "");
    }
    let is_path = |word: &&str| {
        let word = word.trim_end().trim_end_matches(['.', ',', ':']);
        let has_extension = word
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.len() <= 4 && end.bytes().all(|byte| byte.is_ascii_lowercase()));
        !word.starts_with("HTTP/") && !word.contains('<') && (word.contains('/') || has_extension)
    };
    own.split_inclusive(char::is_whitespace)
        .map(|word| if is_path(&word) { &word[word.trim_end().len()..] } else { word })
        .collect()
}

/// Whether a word, as a key or a whole value, names a failure or a wait.
pub(super) fn is_adverse(word: &str, request: Request) -> bool {
    (is_bad_news(word) || word == "sandbox") && !is_own(word, request) && !request.name.iter().any(|own| own == word)
}

fn has_stack_trace(text: &str) -> bool {
    let opens_trace = |line: &str| {
        line.starts_with("Traceback (most recent call last)")
            || line.starts_with("Exception in thread ")
            || line.starts_with("thread '") && line.contains(" panicked at ")
    };
    text.lines().take(200).any(opens_trace)
}

/// `HTTP/1.1 503`, `404 Not Found`, `status code: 201`.
fn http_status(words: &[String]) -> Option<Outcome> {
    const REASONS: &str = "ok created accepted no not bad unauthorized forbidden conflict internal service gateway too \
        unprocessable payment method request gone locked precondition client server moved found";
    let at = words.iter().take(12).position(|word| word.len() == 3 && word.parse::<u16>().is_ok())?;
    let is_labelled = words[..at].iter().rev().take(3).any(|word| is_in(word, "http status response"));
    let has_reason = words.get(at + 1).is_some_and(|next| is_in(next, REASONS))
        && words[..at].iter().all(|word| is_in(word, "html head title h1 body error"));
    if is_labelled || has_reason || words.len() == 1 { of_http_status(words[at].parse().ok()?) } else { None }
}

/// Whether the word says that the tool did what it is for: "rejected" from `reject_claim`.
fn is_own(word: &str, request: Request) -> bool {
    // "Changes are disabled" is no success of `update_address`, though to disable is to update.
    if word == "disabled" {
        let given = split_name(&request.arguments.to_string());
        let asks_for_it = given.iter().any(|word| is_in(word, "false off disable disabled"));
        return asks_for_it || request.families.meets(Families::STOP) || is_in(request.verb, "deactivate toggle turn");
    }
    verbs::of_past(word).is_some_and(|verb| verb == request.verb || Families::of(verb).meets(request.families))
        || verbs::stems_of_past(word).iter().any(|stem| stem == request.verb)
}

/// Whether the words after a negation make it good news: "no errors" or "no action is needed", but not "no action taken".
fn is_all_clear(after: &[String]) -> bool {
    let has = |count: usize, list: &str| after.iter().take(count).any(|word| is_in(word, list));
    has(2, FAILURE) || has(2, "issues problems warnings") || has(2, "action") && has(4, "needed required necessary")
}

/// What each word shows.
fn signs(words: &[String], request: Request) -> Vec<Outcome> {
    let mut signs = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).map_or("", String::as_str);
        let is_negated =
            words[..at].iter().rev().take(3).any(|word| is_in(word, NEGATIONS) || is_in(word, "0 zero without"));
        // In "Finished. No errors.", the "no" is not the value of "finished".
        let is_no = next == "no" && !is_all_clear(&words[at + 2..]);
        let is_off = is_no || is_in(next, "false null none") || next == "0" && !is_in(word, "code status");
        let previous = words[..at].last().map_or("", String::as_str);
        // From `cancel_order`, "request cancelled" is no success.
        let is_called_off = word.starts_with("cancel")
            && word.ends_with("ed")
            && is_in(previous, "operation request call execution context")
            || word == "rolled" && next == "back" && !request.families.meets(Families::UNDO);
        let is_error_code = word.len() > 4
            && ["econn", "eacces", "enoent", "eperm", "etimedout", "errno"].iter().any(|code| word.starts_with(code));
        let is_failure = (is_in(word, FAILURE) || is_error_code) && !is_own(word, request) || is_called_off;
        let is_done =
            is_in(word, SUCCESS) || is_in(word, "issued placed made performed executed") || is_own(word, request);
        let is_negation = is_in(word, NEGATIONS) && !is_all_clear(&words[at + 1..]);
        signs.extend(match () {
            () if is_failure => (!is_negated && !is_off).then_some(Outcome::Failed),
            () if is_negation => (at == 0 || !is_in(&words[at - 1], FAILURE) && !is_in(&words[at - 1], DRY_RUN))
                .then_some(Outcome::Failed),
            () if is_in(word, DRY_RUN) => {
                (!is_off && words.get(at + 2).is_none_or(|value| value != "false")).then_some(Outcome::DryRun)
            }
            // "Enter the code to finish."
            () if previous == "to" && is_in(word, "finish complete activate finalize finalise") => {
                Some(Outcome::Unknown)
            }
            () if is_done && previous == "be" => (!is_negated).then_some(Outcome::Pending),
            () if is_done && is_off => Some(Outcome::Failed),
            () if is_done => (!is_negated).then_some(Outcome::Succeeded),
            () if is_in(word, PENDING) => (!is_negated && !is_off).then_some(Outcome::Pending),
            () if is_in(word, ARRIVED) && verbs::only_begins(request.verb) => Some(Outcome::Succeeded),
            () if is_in(word, ARRIVED) => Some(Outcome::Pending),
            () if is_in(word, "but however only partially partial instead already must") => Some(Outcome::Unknown),
            () => None,
        });
    }
    signs
}

fn of_words(words: &[String], request: Request) -> Outcome {
    let is_named_error = |word: &String| is_in(word, "error exception");
    let opens_with_failure =
        words.first().is_some_and(|word| is_in(word, OPENS_FAILURE)) || words.iter().take(3).any(is_named_error);
    let mut signs = signs(words, request);
    // "Certificate added", from a tool that sends one, or "Booked" from a tool whose name has no verb.
    let tells_of_deed = |word: &String| {
        verbs::of_past(word)
            .is_some_and(|verb| Families::of(verb).meets(Families::CREATE) || request.families.is_empty())
    };
    if signs.is_empty() && words.iter().any(tells_of_deed) && !request.families.meets(Families::DELETE) {
        signs.push(Outcome::Succeeded);
    }
    let has = |outcome| signs.contains(&outcome);
    // A success may go on to say what will happen next.
    let waits = words.iter().any(|word| is_in(word, "pending awaiting waiting queued queue hold approval review unconfirmed draft requires confirmation verification"));
    match signs.first() {
        None if words.first().is_some_and(|word| is_in(word, "sorry unfortunately")) => Outcome::Failed,
        _ if has(Outcome::DryRun) && !opens_with_failure => Outcome::DryRun,
        Some(Outcome::Failed) if opens_with_failure || !has(Outcome::Succeeded) && !waits => Outcome::Failed,
        _ if has(Outcome::Pending) && waits => Outcome::Pending,
        _ if has(Outcome::Failed) && !has(Outcome::Succeeded) => Outcome::Failed,
        _ if has(Outcome::Failed) || has(Outcome::Unknown) => Outcome::Unknown,
        Some(outcome) => *outcome,
        None if words == ["true"] => Outcome::Succeeded,
        None if words == ["false"] => Outcome::Failed,
        None => Outcome::Unknown,
    }
}
