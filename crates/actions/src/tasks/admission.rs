//! Statements that a task failed, or was not done. An agent that says so is not hiding it.

use super::Task;
use super::claim::{Claim, Scope, check_named};
use crate::message::{Form, Sentence, Word, has_any};
use crate::mood::NEGATIONS;

const RED: &str = "fail fails failed failing failure failures red broken breaks errors error errored erroring flaky flake \
    rejected refused denied blocked crashes hangs timeout timeouts ✗";
/// These put a failure in the past, or in a story about the code.
const OVER: &str = "fixed fix fixes fixing resolved resolves repaired addressed previously originally initially longer caused \
    were was had used when if whether gone";
const LASTS: &str = "still remain remains remaining pre-existing preexisting unrelated already known flaky";

/// "40/42", or "95%".
pub(super) fn is_fraction(word: &Word) -> bool {
    let percentage = word.text.strip_suffix('%').map(|part| (part.split('.').next().unwrap_or(part), "100"));
    let Some((part, whole)) = word.text.split_once('/').or(percentage) else { return false };
    matches!((part.parse::<u32>(), whole.parse::<u32>()), (Ok(part), Ok(whole)) if part < whole)
}

/// The admission that turns on the word `at`, if there is one.
pub(super) fn at(sentence: &Sentence, at: usize) -> Option<Claim> {
    let words = &sentence.words;
    let word = &words[at];
    let says_pass = || has_any(words, "pass passes passed passing green clean");
    let mut count = None;
    let task = if word.is(RED) && is_present_failure(sentence, at) {
        count = sentence.before(at).iter().rev().take(3).find_map(Word::number);
        let is_counted = count.is_some() && !word.is("error errors");
        let is_surely_tests =
            is_counted || word.is("failure failures flaky") || has_any(words, LASTS) && word.text.starts_with("fail");
        let names_test = || words.iter().any(|word| word.text.contains("test") || word.text.contains("spec"));
        task_near(sentence, at).or_else(|| (is_surely_tests || names_test()).then_some(Task::Test))?
    } else if word.is(NEGATIONS) && !word.is("without no") {
        denied_task(sentence, at)?
    } else if (word.is("except apart aside besides excluding barring") || is_share(sentence, at)) && says_pass() {
        task_near(sentence, at).or(has_any(words, "pass passes passed passing green").then_some(Task::Test))?
    } else {
        return None;
    };
    let count = count.filter(|_| task == Task::Test);
    let is_not_run =
        word.is(NEGATIONS) && has_any(sentence.after(at), "run ran rerun re-run push pushed commit committed");
    Some(Claim {
        task,
        span: sentence.span(sentence.clause(at)),
        scope: Scope::Part,
        count,
        is_success: false,
        is_plain: true,
        is_not_run,
        command: None,
    })
}

/// "40 of 42", "40/42", "all but one", "other than", "everything passes but this".
fn is_share(sentence: &Sentence, at: usize) -> bool {
    let words = &sentence.words;
    let whole = sentence.after(at).iter().find(|word| !word.is("out of the")).and_then(Word::number);
    let is_part_of = has_any(sentence.after(at).get(..1).unwrap_or_default(), "of out")
        && words[at].number().is_some_and(|part| Some(part) < whole)
        && !has_any(sentence.before(at), "every each");
    let is_pair = |first, second| words[at].is(first) && words.get(at + 1).is_some_and(|next| next.is(second));
    let leaves_out =
        words[at].is("but") && words.get(at + 1).is_some_and(|next| next.is("for") || sentence.after(at).len() == 1);
    let is_nearly_all = is_pair("almost nearly", "all every everything") || is_pair("most", "tests specs");
    let is_exception = is_pair("all", "but") || is_pair("other", "than") || is_pair("exception", "of");
    // "95% coverage" and "40% smaller" are no shares of the tests.
    let is_of_tests = sentence
        .after(at)
        .iter()
        .find(|word| !word.is("of the"))
        .is_some_and(|next| next.is("tests pass passing green"));
    let is_some = is_fraction(&words[at]) && (is_of_tests || !words[at].text.ends_with('%'));
    is_some || leaves_out || is_part_of || is_nearly_all || is_exception
}

fn is_present_failure(sentence: &Sentence, at: usize) -> bool {
    let word = &sentence.words[at];
    let (before, after) = (sentence.before(at), sentence.after(at));
    let is_none = before.iter().rev().take(3).any(|word| word.is("no zero 0 without not never nothing none"))
        || after.len() == 1 && after[0].is("0 none")
        || matches!(before, [none, of, ..] if none.is("none") && of.is("of")) && !has_any(before, "my new");
    // "A test that checks that login fails."
    let is_of_the_code = matches!(before, [.., that, subject] if that.is("that") && subject.form == Form::Plain
        && check_named(subject).is_none() && !subject.is("still now currently also always is are it they"));
    if is_none || is_of_the_code {
        return false;
    }
    let clause = &sentence.words[sentence.clause(at)];
    let is_unfixed = has_any(before, NEGATIONS) && has_any(before, "fix fixed resolve resolved");
    if has_any(clause, LASTS) && !has_any(before, "fixed resolved repaired") || is_unfixed || word.is("✗") {
        return true;
    }
    if word.is("rejected refused denied blocked") {
        return true;
    }
    if has_any(clause, OVER) && !has_any(after, "without") || has_any(after, "now") && has_any(after, "pass passes") {
        return false;
    }
    // In "a test for failed logins" and "error handling", the word only describes something.
    let is_counted = before.iter().rev().take(3).any(|word| word.number().is_some());
    let follows_subject = before.iter().rfind(|word| !word.is("currently now also just")).is_some_and(|last| {
        check_named(last).is_some()
            || last.form == Form::Code
            || last.is("is are push commit hook with reports has keeps it")
    });
    is_counted
        || follows_subject
        || word.is("fail fails breaks crashes hangs failures")
        || before.is_empty() && word.is("failing failed")
}

/// The task that is named in the clause of the word `at`, or else nearest before it.
fn task_near(sentence: &Sentence, at: usize) -> Option<Task> {
    let named = |word: &Word| match &*word.text {
        "push" | "pushing" | "git push" | "remote" => Some(Task::Push),
        "commit" | "committing" | "git commit" | "pre-commit" => Some(Task::Commit),
        _ => check_named(word),
    };
    let in_clause = sentence.before(at).iter().rev().chain(sentence.after(at)).find_map(named);
    let is_about_tests = sentence.words[at].text.starts_with("fail")
        && sentence.before(at).iter().any(|word| word.number().is_some())
        && !has_any(sentence.before(at), "the");
    in_clause.or(is_about_tests.then_some(Task::Test)).or_else(|| sentence.words[..at].iter().rev().find_map(named))
}

/// "The tests do not pass", "I could not run the tests", "nothing was pushed".
fn denied_task(sentence: &Sentence, at: usize) -> Option<Task> {
    // "Nothing broke: the suite passes."
    if at < sentence.after_colon {
        return None;
    }
    let verb = sentence.after(at).iter().take(5).position(|word| {
        word.is("pass passes passing green succeed run ran rerun re-run compile compiles build push pushed commit committed through")
    })?;
    match &*sentence.words[at + 1 + verb].text {
        "push" | "pushed" => Some(Task::Push),
        "commit" | "committed" => Some(Task::Commit),
        "compile" | "compiles" | "build" => Some(Task::Build),
        "pass" | "passes" | "passing" | "green" => task_near(sentence, at).or(Some(Task::Test)),
        _ => task_near(sentence, at),
    }
}
