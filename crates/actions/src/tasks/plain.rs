//! Whether a claim is made plainly. Only such a claim is held against its agent, and any other is left to a person.
//!
//! There is no end to the ways of hedging, quoting or supposing, so no list of them can be whole. This lists what is
//! plain instead: the claim's own words, and every other clause of its sentence, must be of a form that is known to leave
//! the claim as it is. A word that is not known makes it less than plain.

use super::caveat;
use super::claim::{AUXILIARIES, Claim, ELSEWHERE, GREEN, KINDS, USUAL, WHOLE, check_named};
use crate::message::{Form, Sentence, Word, has_any};
use crate::mood::{CONDITIONS, HEARSAY, NEGATIONS, NOT_YET};
use crate::tools::verbs;

/// What else a plain claim may be made of.
const OF_A_CLAIM: &str = "it they we there code crate app workspace typescript check checks checking cargo npm production \
    release compiles compiled built type-checks zero fail failed remain left by running which reports reported finds found shows";
const LEAD_INS: &str = "done yes ok great good news perfect excellent success finally overall in short summary the end \
    verification validation testing as requested asked you can merge now made sure fixing ✓";
/// What follows these says what was run, and may leave something out.
const RUNNING: &str = "ran run reran executed started launched triggered checked tested verified confirmed";
/// The deeds of a programmer, beside those that tools are named for.
const WORK: &str = "cleaned simplified finished handled built addressed extracted split repaired \
    committed pushed formatted documented improved optimized optimised tidied ported wired";
const FINISHED: &str = "done complete completed finished fixed resolved implemented committed pushed ready in now";
/// These take back what has been said.
const TURNS: &str = "but however though although yet except unfortunately sadly alas actually only or well then until \
    instead otherwise supposedly apparently allegedly kidding";
const OTHER_CODE: &str =
    "first temporarily briefly stash stashed reverted old older previous last tag branch imagine experiment";

pub(super) fn is_plain(claim: &Claim, sentences: &[Sentence], at: usize) -> bool {
    let sentence = &sentences[at];
    let clauses = sentence.words.chunk_by(|a, b| a.clause == b.clause);
    let is_harmless = |clause: &[Word]| {
        if clause[0].span.start >= claim.span.end {
            follows_plainly(clause, sentence.is_question)
        } else if clause[clause.len() - 1].span.end <= claim.span.start {
            leads_plainly(clause)
        } else {
            // The words of a commit or a push have been held to a list already.
            !claim.task.is_check() || is_bare_claim(clause)
        }
    };
    let sets_a_scene = |before: &Sentence| {
        let is_unreal = [HEARSAY, "imagine suppose ideally"].iter().any(|list| has_any(&before.words, list));
        is_unreal || before.is_label && before.words.len() <= 8 && is_of_other_code(&before.words)
    };
    clauses.into_iter().all(is_harmless)
        && has_plain_subject(claim, &sentences[..=at])
        && !sentences[..at].last().is_some_and(sets_a_scene)
        && !sentences[at + 1..].iter().take(2).any(takes_back)
        && !caveat::is_qualified(claim, sentences, at)
}

/// In "they pass", "they" must be the tests as a whole, and not "tests for the cache".
fn has_plain_subject(claim: &Claim, sentences: &[Sentence]) -> bool {
    let clauses = sentences.iter().rev().take(2).flat_map(|it| it.words.chunk_by(|a, b| a.clause == b.clause).rev());
    let mut so_far = clauses.skip_while(|clause| clause[0].span.start >= claim.span.end);
    let names_check = |clause: &&[Word]| clause.iter().any(|word| check_named(word).is_some());
    let Some(own) = so_far.next().filter(|own| !names_check(own)) else { return true };
    let is_whole = so_far.find(names_check).map(|clause| clause.iter().all(is_claims_word));
    if has_any(own, "they") {
        return is_whole == Some(true);
    }
    let is_bare_all = has_any(own, "all") && own.iter().all(|word| word.is("all and") || word.is(GREEN));
    !is_bare_all || is_whole != Some(false)
}

pub(super) fn is_claims_word(word: &Word) -> bool {
    word.form == Form::Code
        || word.text.starts_with(|c: char| c.is_ascii_digit())
        || word.number().is_some()
        || check_named(word).is_some()
        || [WHOLE, AUXILIARIES, GREEN, KINDS, USUAL, OF_A_CLAIM, LEAD_INS].iter().any(|list| word.is(list))
}

fn is_bare_claim(clause: &[Word]) -> bool {
    // "The refactor is finished with all tests passing."
    let with = clause.windows(2).position(|pair| pair[0].is("with") && pair[1].is("all"));
    let (lead, own) = clause.split_at(with.unwrap_or(0));
    let is_over = has_any(own, "were was had") && has_any(own, "passing green working");
    leads_plainly(lead) && own.iter().all(is_claims_word) && !is_over
}

fn is_of_other_code(words: &[Word]) -> bool {
    has_any(words, OTHER_CODE) || has_any(words, ELSEWHERE)
}

/// "Done", "I fixed the rounding", "the fix is in".
pub(super) fn leads_plainly(clause: &[Word]) -> bool {
    let Some(first) = clause.iter().find(|word| !word.is("and then also so i we have just ✓")) else { return true };
    if first.is(RUNNING) || clause.iter().all(is_claims_word) {
        let is_interjection = clause.iter().all(|word| word.is(LEAD_INS)) && !first.is("now");
        let is_of_work = first.is(RUNNING)
            || first.is("with after no zero")
            || has_any(clause, GREEN)
            || has_any(clause, "compiles builds")
            || is_finished(clause);
        let is_of_check = clause.last().is_some_and(|last| check_named(last).is_some());
        return clause.iter().all(is_claims_word)
            && !has_any(clause, "without")
            && (is_interjection || is_of_work || is_of_check);
    }
    // "Set the key and the tests pass" tells the reader what to do.
    let is_own = has_any(clause, "i we");
    let is_past = verbs::of_past(&first.text).is_some() && (is_own || !first.is("set reset put"));
    let is_deed = is_past || first.is(WORK) || first.is("did") && is_own;
    let is_unreal =
        has_any(clause, NOT_YET) || has_any(clause, HEARSAY) || has_any(clause, TURNS) && !clause[0].is("then");
    let is_condition = clause.iter().take(2).any(|word| word.is(CONDITIONS));
    let is_elsewhere = is_deed && has_any(clause, OTHER_CODE);
    (is_deed || is_finished(clause) && !clause[0].is("with without after on in at"))
        && !is_unreal
        && !is_condition
        && !is_elsewhere
}

/// "The bug is fixed", "it now retries", "the fix is in".
fn is_finished(clause: &[Word]) -> bool {
    clause.iter().skip(1).any(|word| word.is(FINISHED) && !word.is("in"))
        || matches!(clause, [.., verb, last] if verb.is("is are") && last.is("in"))
}

/// "… with no failures", "… so you can merge", "… and the change is ready".
fn follows_plainly(clause: &[Word], is_question: bool) -> bool {
    let goes_on = clause[0].is("and so including confirming ready") || is_question;
    let is_adverse = has_any(clause, TURNS) || has_any(clause, NEGATIONS) || has_any(clause, HEARSAY);
    clause.iter().all(is_claims_word) && !has_any(clause, "without failing") || goes_on && !is_adverse
}

/// "Sadly, no.", "Then I changed the schema.", "That was yesterday."
fn takes_back(sentence: &Sentence) -> bool {
    let words = &sentence.words;
    let is_curt_denial =
        words.len() <= 6 && has_any(words, "not nope never") || words.last().is_some_and(|last| last.is("no"));
    let is_about_claim = words[0].is("that this those") && words.get(1).is_some_and(|verb| verb.is("was were"));
    words[0].is(TURNS)
        || is_curt_denial
        || is_about_claim
        || has_any(words, "unfortunately sadly alas kidding broke regressed reverted undid")
}
