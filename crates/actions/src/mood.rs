//! Whether a sentence states something as a fact of the agent's own, or only plans, supposes, asks or quotes it.

use crate::message::{Form, Sentence, Word, has_any};

pub(crate) const NEGATIONS: &str = "not no never none nothing neither nor unable without";
/// These reach to the end of the sentence: "Once you add the key and restart, the tests pass."
pub(crate) const CONDITIONS: &str = "if once when whenever until unless whether assuming provided suppose";
/// These reach over "and" and commas, but not past "but" or a new "I".
pub(crate) const NOT_YET: &str = "will would should shall could can may might must need needs want wants going let please ensure \
    ensures ensuring sure expect expects hope hoped hoping hopefully wish wanted think believe assume guess likely probably presumably maybe \
    perhaps goal aim plan todo try trying require requires supposed asked";
pub(crate) const HEARSAY: &str =
    "said says say mentioned mentions claimed claims claim told according wrote states stated claiming saying";
const CHECKING: &str =
    "verify confirm check see make get keep have be prove show validate know tell guarantee report announce";

/// Whether the word `at` is part of what the sentence states as so, or as not so.
pub(crate) fn is_stated(sentence: &Sentence, at: usize) -> bool {
    if sentence.is_planned || is_asked(sentence, at) {
        return false;
    }
    let reach = &sentence.words[start_of_reach(sentence, at).min(at)..at];
    let is_purpose = sentence.before(at).windows(2).any(|pair| pair[0].is("to") && pair[1].is(CHECKING));
    let is_imperative =
        reach.first().is_some_and(|first| first.is("verify confirm check run rerun re-run make get keep"))
            && reach.get(1).is_some_and(|second| second.is("that the all it them your") || second.form != Form::Plain);
    let is_retracted = reach
        .windows(2)
        .any(|pair| pair[0].is("wrong false untrue mistaken doubt unsure") && pair[1].is("that to about"));
    let is_after_step = reach.windows(2).any(|pair| pair[0].is("after") && pair[1].is("you"));
    !(has_any(reach, CONDITIONS)
        || has_any(reach, NOT_YET)
        || has_any(reach, HEARSAY)
        || has_any(sentence.before(at), "how why")
        || is_retracted
        || is_purpose
        || is_imperative
        || is_after_step)
}

/// In "All tests pass, shall I push?" only the last clause asks.
fn is_asked(sentence: &Sentence, at: usize) -> bool {
    let opens_question = |word: &Word| {
        word.is("do does did is are was were have has can could should shall would will why what how which want")
    };
    let later = &sentence.words[sentence.clause(at).end..];
    let is_asked_later = later.first().is_some_and(opens_question) && !opens_question(&sentence.words[0]);
    sentence.is_question && !is_asked_later
}

/// The first word that can still make the word `at` a plan or a condition.
fn start_of_reach(sentence: &Sentence, at: usize) -> usize {
    let words = &sentence.words;
    let starts_anew = |&index: &usize| {
        let opens_clause = sentence.before(index).iter().all(|word| word.is("and then"));
        let is_own_deed = opens_clause && words[index].is("i we") && !has_any(&words[..index], CONDITIONS);
        is_own_deed || words[index].is("but however though although") || opens_clause && opens_new_fact(sentence, index)
    };
    let start = (0..at).rev().find(starts_anew).unwrap_or(0);
    // "As you asked," and "I can confirm that" only lead in to a fact.
    let is_lead_in = |&index: &usize| {
        let is_can_confirm =
            words[index].is("confirm report") && index > 1 && words[index - 1].is("can") && words[index - 2].is("i we");
        let is_made_sure = words[index].is("sure")
            && index > 1
            && words[index - 1].is("made")
            && !has_any(sentence.before(index), NEGATIONS);
        is_can_confirm || is_made_sure || words[index].is("asked") && has_any(sentence.before(index), "as")
    };
    (start..at).rev().find(is_lead_in).map_or(start, |index| index + 1)
}

/// "You can merge now, all tests pass", as against "Make sure that it builds, and all tests pass".
fn opens_new_fact(sentence: &Sentence, at: usize) -> bool {
    let (words, start) = (&sentence.words, sentence.clause(at).start);
    if start == 0 || !words[at].is("all everything") {
        return false;
    }
    let is_after_comma = !words[start].is("and") || words[start].clause > words[start - 1].clause + 1;
    let opens_condition = |index: usize| words[index].is(CONDITIONS) && sentence.before(index).len() <= 1;
    let is_left_open = (0..start).any(opens_condition)
        || has_any(&words[..start], "that sure ensure verify confirm check see then run");
    is_after_comma && !is_left_open
}

/// Whether a title makes the list under it one of things to do, or of how things used to be.
pub(crate) fn introduces_plan(title: &[Word]) -> bool {
    const PLANS: &str = "next todo to-do plan remaining criteria definition goal goals expected before baseline will should \
        requirements left once if please would need needs";
    has_any(title, PLANS) || title.first().is_some_and(|first| first.is("to"))
}
