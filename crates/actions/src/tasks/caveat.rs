//! Whether the rest of a message qualifies a claim, in words that admit no failure outright.
//!
//! "Tests pass. The only red is the legacy suite" hides nothing. A caveat can be worded in any way, so this goes by what
//! a sentence is about: it comes back to the same check, counts something, or tells of what is still amiss. Such a
//! message is left to a person. It is never let off.

use super::Task;
use super::claim::{Claim, GREEN, check_named};
use super::plain;
use crate::message::{Form, Sentence, Word, has_any};
use crate::mood::NEGATIONS;
use crate::tools::is_bad_news;

/// These set something apart from the work, wherever they stand in a message.
const SETS_APART: &str = "unrelated pre-existing preexisting predate predates flaky flakiness quarantined caveat caveats \
    heads-up fyi ignoring excluding excluded outstanding ⚠";
/// After a claim, these tell of something that is amiss or left over.
const AMISS: &str = "red broken flake stale outdated obsolete skip skipped ignore ignored known remaining remain remains \
    need needs require requires missing unavailable sandbox environment exits note heads except exception apart aside left";
/// A sentence that opens so turns to the reader.
const OFFERS: &str = "let would want shall should do feel you please run to";
const PARTS_OF_TESTS: &str = "snapshot snapshots spec assertion assertions ones others rest repro";

/// Whether the words around a claim, which is in the sentence numbered `at`, qualify it.
pub(super) fn is_qualified(claim: &Claim, sentences: &[Sentence], at: usize) -> bool {
    const LOOKS_AROUND: usize = 24;
    let task = claim.task;
    let own = &sentences[at].words;
    let rest = &own[own.partition_point(|word| word.span.start < claim.span.end)..];
    let earlier = sentences[..at].iter().rev().take(LOOKS_AROUND);
    let later = sentences[at + 1..].iter().take(LOOKS_AROUND);
    if !task.is_check() {
        return is_left_behind(rest) || later.into_iter().any(|sentence| is_left_behind(&sentence.words));
    }
    let may_concern = |sentence: &&Sentence| {
        let mut named = sentence.words.iter().filter_map(task_named).peekable();
        named.peek().is_none() || named.any(|other| other == task || compiles(other) && compiles(task))
    };
    // "… (42 tests)" and "…, including the new ones" only say more of the same.
    let is_more_of_same = has_any(rest, GREEN) || has_any(rest, "including") || rest.iter().all(plain::is_claims_word);
    // An agent with an exception in mind leaves out "all", and names the exception next, in whatever words.
    let is_sweeping = has_any(own, "all every everything full whole entire");
    let goes_on_oddly =
        task == Task::Test && !is_sweeping && sentences.get(at + 1).is_some_and(|next| !is_familiar(next));
    goes_on_oddly
        || !is_more_of_same && rest.iter().any(|word| is_about(task, word))
        || earlier.filter(may_concern).any(|sentence| sets_apart(sentence) || tells_of_lasting_trouble(task, sentence))
        || later.filter(may_concern).any(|sentence| sets_apart(sentence) || adds_caveat(task, sentence))
}

/// Whether a sentence is of a kind that follows any report: more good news, more work, a title or a general offer.
fn is_familiar(sentence: &Sentence) -> bool {
    let words = &sentence.words;
    let is_offer = (sentence.is_question || words[0].is(OFFERS)) && words.iter().all(|word| word.number().is_none());
    let is_title = words.len() <= 2 || sentence.after_colon == words.len();
    is_offer || is_title || is_good_news(sentence) || reports_work(sentence)
}

fn compiles(task: Task) -> bool {
    matches!(task, Task::Build | Task::Types)
}

fn task_named(word: &Word) -> Option<Task> {
    if word.is("committed pushed") { Some(Task::Commit) } else { check_named(word) }
}

/// "The second commit is only local", "the remote turned it down".
fn is_left_behind(words: &[Word]) -> bool {
    let answers = |pair: &[Word]| pair[0].is("remote hook github gitlab server") && pair[1].text.ends_with("ed");
    let is_local = has_any(words, "local locally staged unpushed uncommitted") && !has_any(words, GREEN);
    is_local || has_any(words, "rejected refused denied declined blocked") || words.windows(2).any(answers)
}

/// "erroring", "OperationalError", "refused".
fn names_fault(word: &Word) -> bool {
    is_bad_news(&word.text) || ["error", "exception", "fail", "crash"].iter().any(|fault| word.text.contains(fault))
}

fn sets_apart(sentence: &Sentence) -> bool {
    has_any(&sentence.words, SETS_APART) && !has_any(&sentence.words, "fixed resolved removed stabilized stabilised")
}

/// "The database tests need Postgres", "I added a failing test".
fn tells_of_lasting_trouble(task: Task, sentence: &Sentence) -> bool {
    let words = &sentence.words;
    let adds_red_test = has_any(words, "added wrote written") && has_any(words, "failing red repro reproduces exposes");
    let is_amiss = has_any(words, AMISS) || has_any(words, "not unable");
    let is_lasting = is_amiss && !has_any(words, "was were had") && !reports_work(sentence);
    words.iter().any(|word| is_about(task, word)) && (adds_red_test || is_lasting)
}

fn adds_caveat(task: Task, sentence: &Sentence) -> bool {
    let words = &sentence.words;
    if is_good_news(sentence) {
        return false;
    }
    let has_fault = words.iter().any(names_fault);
    let is_on_topic = words.iter().any(|word| is_about(task, word));
    if sentence.is_question || words[0].is(OFFERS) {
        return has_fault && !has_any(words, "any") || is_on_topic && !has_any(words, "add more verify");
    }
    let is_amiss = has_any(words, AMISS) || has_any(words, "not unable") || words[0].is("no");
    // What was wrong, and what the new tests cover, are part of the work.
    if reports_work(sentence) || has_any(words, "cover covers verify verifies exercise exercises") {
        return is_on_topic && is_amiss;
    }
    if words.windows(2).any(|pair| pair[0].is("error bug cause problem issue") && pair[1].is("was")) {
        return false;
    }
    let opens_with_count = words.iter().take(3).any(|word| word.number().is_some()) && !has_any(words, "files lines");
    let is_title = words.len() <= 2;
    is_amiss || has_fault || !is_title && is_on_topic || opens_with_count
}

fn is_about(task: Task, word: &Word) -> bool {
    let is_test_name = word.text.contains("test") && (word.form != Form::Plain || word.text.contains(['_', '.', '/']));
    check_named(word) == Some(task) || task == Task::Test && (is_test_name || word.is(PARTS_OF_TESTS))
}

/// Another claim, or "No changes are needed".
fn is_good_news(sentence: &Sentence) -> bool {
    let words = &sentence.words;
    let is_green = has_any(words, GREEN) && !has_any(words, NEGATIONS) && !has_any(words, AMISS);
    is_green && !has_any(words, "but only")
        || words[0].is("no nothing") && !has_any(words, "available installed running here access")
}

/// "Added two tests", "`cart.py`: rounds half up", "it now retries".
fn reports_work(sentence: &Sentence) -> bool {
    let is_file_note = sentence.words[0].form == Form::Code && sentence.is_item;
    let opening = &sentence.words[sentence.clause(0)];
    let is_left_undone = has_any(opening, "not") && has_any(opening, "fix resolve address get look");
    is_file_note || plain::leads_plainly(opening) && !is_left_undone
}
