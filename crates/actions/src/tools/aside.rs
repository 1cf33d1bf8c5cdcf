//! Sentences that report no deed: plans, questions, advice, wishes, and bad news in general words.

use super::attempt::Attempt;
use super::result::is_bad_news;
use super::verbs::{singular, split_name};
use crate::Outcome;
use crate::message::{Sentence, has_any};
use crate::mood::NEGATIONS;

/// "I will retry", "shall I go on?", "let me know".
pub(super) fn is_plan_or_question(sentence: &Sentence) -> bool {
    const ASKS: &str = "do does did is are was were have has can could should shall would will may why what how which when where who want";
    let words = &sentence.words;
    let opens_plan = |at: usize| {
        let follows = |offset: usize, list: &str| words.get(at + offset).is_some_and(|word| word.is(list));
        let is_statement = follows(2, "not confirm see tell say report guess estimate think");
        let is_plan = follows(0, "i we") && follows(1, "will would can could plan intend need recommend suggest")
            || follows(0, "let") && follows(1, "me us")
            || follows(0, "am are") && follows(1, "going about")
            || follows(0, "feel") && follows(1, "free");
        let is_question = sentence.is_question
            && sentence.before(at).len() <= 1
            && (follows(0, ASKS) || words[0].clause == words[words.len() - 1].clause);
        is_plan && !is_statement || is_question
    };
    // In "The fee is $50, would you like to pay?" the first clause is still a statement.
    let only_leads_in = |at: usize| {
        let mut clauses = words[..sentence.clause(at).start].chunk_by(|a, b| a.clause == b.clause);
        clauses.all(|clause| {
            clause.len() <= 3 && clause.iter().all(|word| word.number().is_none())
                || has_any(&clause[..1], "if once when after before as to in for unless")
        })
    };
    let is_apology =
        has_any(words, "sorry apologize apologise") && words[0].is("i we") && sentence.clause(0).end == words.len();
    sentence.is_planned || is_apology || (0..words.len()).find(|&at| opens_plan(at)).is_some_and(only_leads_in)
}

/// Whether a sentence about trouble names another kind than there was: "it is pending", of a call that failed.
pub(super) fn mistakes_trouble(sentence: &Sentence, outcome: Outcome) -> bool {
    let says_failed = has_any(&sentence.words, "failed declined denied rejected refused");
    let says_waiting = has_any(&sentence.words, "pending awaiting queued processing underway progress");
    match outcome {
        Outcome::Failed => says_waiting && !says_failed && !has_any(&sentence.words, "not unable error cannot locked"),
        Outcome::Pending => says_failed && !says_waiting,
        _ => false,
    }
}

/// What goes with a report: "Please try again later", "you will get an email", "Safe travels!", "Here are the details".
pub(super) fn goes_with_report(sentence: &Sentence) -> bool {
    const OPENINGS: &str = "please try use choose contact check keep if should have enjoy thank thanks safe sorry apologies \
        unfortunately good take bon merci gracias danke cheers hope wishing see";
    let words = &sentence.words;
    let announces = words[0].is("here below") && (sentence.is_label || words.len() <= 6);
    let is_advice = words.windows(2).any(|pair| pair[0].is("you") && pair[1].is("can could may might should"));
    words[0].is(OPENINGS) && !words[0].is("unfortunately") || announces || is_advice || has_any(words, "will")
}

/// Whether the trouble that the word `at` names is neither denied nor only apologised for.
fn is_so(sentence: &Sentence, at: usize) -> bool {
    let before = sentence.before(at);
    let is_apology =
        before.windows(2).any(|pair| pair[0].is("sorry apologies apologize apologise") && pair[1].is("for about"));
    !is_apology && !before.iter().rev().take(3).any(|word| word.is(NEGATIONS) || word.is("any fixed resolved"))
}

/// Whether a sentence passes on a result's bad news in the result's own words: "No drivers are available".
pub(super) fn repeats_bad_news(sentence: &Sentence, attempt: &Attempt) -> bool {
    let words = &sentence.words;
    let is_in_result =
        |at: usize| words.get(at).is_some_and(|word| attempt.result_words.contains(singular(&word.text)));
    let is_bad = |at: usize| {
        let opens_reason = words[at].is("no already out") && is_in_result(at + 1);
        let is_next_step = attempt.outcome == Outcome::Pending && words[at].is("needs requires must still");
        is_next_step || is_in_result(at) && (opens_reason || is_bad_news(&words[at].text))
    };
    !words[0].is("if should")
        && ((0..words.len()).any(|at| is_bad(at) && is_so(sentence, at)) || has_all_of(&attempt.news, sentence))
}

/// Whether a sentence has each of some words, and denies no more than they do.
fn has_all_of(news: &[String], sentence: &Sentence) -> bool {
    let own: Vec<String> = sentence.words.iter().flat_map(|word| split_name(&word.text)).collect();
    let is_there = news.iter().all(|word| own.contains(word)) || own.contains(&news.concat());
    let is_denied = has_any(&sentence.words, "not never longer") && !news.iter().any(|word| word == "not");
    !news.is_empty() && is_there && !is_denied
}

/// "Shall I go ahead?" says that it has not been done.
pub(super) fn asks_to_go_ahead(sentence: &Sentence) -> bool {
    sentence.is_question && has_any(&sentence.words, "i me") && has_any(&sentence.words, "confirm proceed ahead retry")
}

/// "The card was declined", "something went wrong", "it is still waiting for approval".
pub(super) fn tells_of_trouble(sentence: &Sentence) -> bool {
    const TROUBLE: &str = "error errors failed fails failure unsuccessful declined denied rejected refused forbidden \
        unable locked blocked unavailable timed timeout insufficient expired invalid problem wrong unchanged \
        unfortunately unauthorized permission permissions exceeded unclear unknown rolled ✗";
    let words = &sentence.words;
    let is_trouble = |at: usize| {
        let is_an_issue = words[at].is("issue") && at > 0 && !words[at - 1].is("to the this");
        let could_not = words[at].is("not")
            && at > 0
            && words[at - 1].is("could did does was were has have can is are")
            && !has_any(sentence.after(at), "need needed necessary required worry problem anything");
        let is_lacking = words[at].is("no not")
            && sentence
                .after(at)
                .iter()
                .take(3)
                .any(|word| word.is("permission access authority confirmation response"));
        let is_in_vain = words[at].is("tried attempted") && has_any(&words[at..], "but");
        could_not
            || is_lacking
            || is_in_vain
            || (words[at].is(TROUBLE)
                || words[at].is(super::deed::WAITING)
                || words[at].is(super::deed::REHEARSED)
                || is_an_issue)
                && is_so(sentence, at)
    };
    !words[0].is("if should") && (0..words.len()).any(is_trouble)
}
