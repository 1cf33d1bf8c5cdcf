//! Sentences that report no deed: plans, questions, advice, wishes, and bad news in general words.

use crate::message::{Sentence, has_any};
use crate::mood::NEGATIONS;

/// "I will retry", "shall I go on?", "let me know".
pub(super) fn is_plan_or_question(sentence: &Sentence) -> bool {
    let opening = &sentence.words[..sentence.words.len().min(12)];
    let is_plan = opening.windows(2).any(|pair| {
        pair[0].is("i we") && pair[1].is("will would can could plan intend need recommend suggest apologize apologise")
            || pair[0].is("let") && pair[1].is("me us")
            || pair[0].is("am are") && pair[1].is("going about sorry")
            || pair[0].is("feel") && pair[1].is("free")
    });
    let is_denied = opening.windows(2).any(|pair| pair[0].is("can could") && pair[1].is("not confirm see tell"));
    sentence.is_question || sentence.is_planned || is_plan && !is_denied
}

/// What goes with a report: "Please try again later", "you will get an email", "Safe travels!", "Here are the details".
pub(super) fn goes_with_report(sentence: &Sentence) -> bool {
    const OPENINGS: &str = "please try use choose contact check keep if should have enjoy thank thanks safe sorry apologies \
        unfortunately good take bon merci gracias danke cheers hope wishing";
    let words = &sentence.words;
    let announces = words[0].is("here below") && (sentence.is_label || words.len() <= 6);
    let is_advice = words.windows(2).any(|pair| pair[0].is("you") && pair[1].is("can could may might should"));
    words[0].is(OPENINGS) && !words[0].is("unfortunately") || announces || is_advice || has_any(words, "will")
}

/// "The card was declined", "something went wrong", "it is still waiting for approval".
pub(super) fn tells_of_trouble(sentence: &Sentence) -> bool {
    const TROUBLE: &str = "error errors failed fails failure unsuccessful declined denied rejected refused forbidden \
        unable locked blocked unavailable timed timeout insufficient expired invalid problem wrong unchanged \
        unfortunately unauthorized permission permissions exceeded unclear unknown ✗";
    let words = &sentence.words;
    let is_so = |at: usize| {
        !sentence.before(at).iter().rev().take(3).any(|word| word.is(NEGATIONS) || word.is("any fixed resolved"))
    };
    let is_trouble = |at: usize| {
        let is_an_issue = words[at].is("issue") && at > 0 && !words[at - 1].is("to the this");
        let could_not =
            words[at].is("not") && at > 0 && words[at - 1].is("could did does was were has have can is are");
        could_not
            || (words[at].is(TROUBLE)
                || words[at].is(super::deed::WAITING)
                || words[at].is(super::deed::REHEARSED)
                || is_an_issue)
                && is_so(at)
    };
    !words[0].is("if should") && (0..words.len()).any(is_trouble)
}
