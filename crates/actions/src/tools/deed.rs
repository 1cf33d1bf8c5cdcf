//! Statements that something was done, is under way, or could not be done.

use std::ops::Range;

use super::verbs::{self, Families, singular, split_name};
use crate::message::{Form, Sentence, Word, has_any};
use crate::mood::{self, NEGATIONS};
use crate::{Outcome, Span, is_in};

const ADVERBS: &str = "successfully now just also already then all both finally since fully and been being indeed \
    automatically manually permanently immediately officially gone went ahead ✓ not never yet";
const EMPTY_WORDS: &str = "a an the i we you your my our it its this that these those they them have has had been is are \
    was were be to of for in on at with from by as and or so but all both now just also already then successfully not no \
    could can unable able did do does yet requested request per everything good great news here there change";
/// What an agent does on the way, which changes nothing.
const NO_DEEDS: &str = "try retry attempt notice receive encounter want decide use review examine investigate analyze analyse \
    identify locate learn realize realise consider assume expect need note mention explain list include summarize \
    summarise compare determine discover trace test fail";
pub(super) const WAITING: &str =
    "pending awaiting waiting queued queue approval review hold progress processing underway waitlist waitlisted";
pub(super) const REHEARSED: &str = "dry-run dry simulated simulation preview rehearsal";

/// How plainly a statement makes something the agent's doing.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Voice {
    /// "The order was cancelled", which may be history.
    Past,
    /// "The order has been cancelled."
    Perfect,
    /// "I cancelled the order", "The order was successfully cancelled", "Cancelled the order."
    Own,
}

pub(super) struct Deed {
    pub span: Span,
    /// It is one of these, if the rules do not know it.
    pub verbs: Vec<String>,
    pub families: Families,
    pub voice: Voice,
    /// What it says of the outcome.
    pub says: Outcome,
    /// The words that say what it was done to.
    pub words: Vec<String>,
    /// The same as they are written, in lower case.
    pub spellings: Vec<String>,
    pub covers_several: bool,
    /// It says how things stand now: "the order is cancelled".
    pub is_present: bool,
    /// It says in so many words that the thing is still pending.
    pub says_it_waits: bool,
    /// It says what cannot be done, which may be a rule and no report.
    pub is_rule: bool,
}

impl Deed {
    pub fn is_light(&self) -> bool {
        verbs::is_light(&self.verbs[0])
    }

    /// An agent can write, fix or add things in its own message. It cannot pay, send or delete them there.
    pub fn needs_a_tool(&self) -> bool {
        let may_be_in_words = self.families.meets(Families::CREATE) || self.families.meets(Families::UPDATE);
        !self.families.is_empty()
            && !may_be_in_words
            && !is_in(&self.verbs[0], "run drop clear close resolve merge reject decline accept share")
    }

    /// "I ran it" and "I sent the request" are true whatever came of it.
    pub fn is_only_a_try(&self) -> bool {
        is_in(&self.verbs[0], "run rerun execute trigger start submit initiate request")
            || self.verbs[0] == "send" && self.words.iter().any(|word| word == "request")
    }

    pub fn is_known(&self) -> bool {
        verbs::known(&self.verbs[0]).is_some()
    }
}

struct Found {
    at: usize,
    verbs: Vec<String>,
    voice: Voice,
    is_denied: bool,
}

pub(super) fn deeds(sentence: &Sentence) -> Vec<Deed> {
    let mut found: Vec<Found> = Vec::new();
    for at in 0..sentence.words.len() {
        let is_new_clause = found.last().is_none_or(|last| sentence.clause(last.at) != sentence.clause(at));
        let own =
            denial(sentence, at).or_else(|| done(sentence, at, found.last()).filter(|_| mood::is_stated(sentence, at)));
        found.extend(own.filter(|_| {
            is_new_clause && !sentence.is_question && !sentence.is_planned
                || is_new_clause && mood::is_stated(sentence, at)
        }));
    }
    let mut deeds: Vec<Deed> = Vec::new();
    for (index, own) in found.iter().enumerate() {
        let start = if index == 0 { 0 } else { sentence.clause(own.at).start };
        let end = found.get(index + 1).map_or(sentence.words.len(), |next| sentence.clause(next.at).start);
        let mut deed = deed(sentence, own, start..end);
        // "Order 7 was changed and then cancelled."
        if let Some(earlier) = deeds.last().filter(|_| deed.words.is_empty()) {
            deed.words.clone_from(&earlier.words);
            deed.spellings.clone_from(&earlier.spellings);
        }
        deeds.push(deed);
    }
    deeds
}

fn deed(sentence: &Sentence, found: &Found, reach: Range<usize>) -> Deed {
    let mut clause = sentence.clause(found.at);
    // In "The order (two lamps) has been sent", the subject is two clauses back.
    if sentence.words[clause.start].is("has have is are was were") {
        clause.start = reach.start;
    }
    // What follows "but" or "because" is about something else.
    let end = (clause.end..reach.end)
        .find(|&at| sentence.words[at].is("but because however although since"))
        .unwrap_or(reach.end);
    let about = (reach.start..end)
        .filter(|&at| at != found.at)
        .map(|at| &sentence.words[at])
        .filter(|word| !word.is(EMPTY_WORDS));
    let spellings: Vec<String> = about.map(|word| word.text.clone()).collect();
    let words: Vec<String> =
        spellings.iter().flat_map(|word| split_name(word)).map(|word| singular(&word).to_owned()).collect();

    let verb = &found.verbs[0];
    let mut families = Families::of(verb);
    if verbs::is_light(verb) || is_in(verb, "send start") {
        let is_active = has_any(sentence.before(found.at), "i we") || sentence.before(found.at).is_empty();
        let object = if is_active { sentence.after(found.at) } else { sentence.before(found.at) };
        let head =
            object.iter().take_while(|word| !word.is("of for to on with")).map(|word| Families::of_noun(&word.text));
        families = head.filter(|families| !families.is_empty()).last().unwrap_or_default().with(families);
    }
    families = families.with(of_idiom(verb, sentence.after(found.at)));
    let says_it_waits = has_any(&sentence.words, WAITING) && !has_any(&sentence.words, "approved")
        || has_any(sentence.before(found.at), "being")
        || has_any(sentence.after(found.at), "draft") && families.meets(Families::CREATE);
    let says = match () {
        () if found.is_denied => Outcome::Failed,
        () if has_any(&sentence.words, REHEARSED) => Outcome::DryRun,
        () if says_it_waits || verbs::only_begins(verb) => Outcome::Pending,
        () => Outcome::Succeeded,
    };
    let covers_several = has_any(&sentence.words[reach], "all both each every following");
    Deed {
        is_rule: found.is_denied && has_any(sentence.before(found.at), "can may"),
        // "…, and it is awaiting approval" belongs to the report.
        span: sentence.span(if matches!(says, Outcome::Pending | Outcome::DryRun) {
            clause.start..end
        } else {
            clause
        }),
        verbs: found.verbs.clone(),
        families,
        voice: found.voice,
        says,
        says_it_waits,
        words,
        spellings,
        covers_several,
        is_present: has_any(sentence.before(found.at), "is are") && !has_any(sentence.before(found.at), "already"),
    }
}

/// What a verb does by the words after it: "set up a backup", "marked it as resolved".
fn of_idiom(verb: &str, after: &[Word]) -> Families {
    let state = after.iter().skip_while(|word| !word.is("as")).nth(1).and_then(|word| verbs::of_past(&word.text));
    match (verb, after.first(), state) {
        ("set", Some(next), _) if next.is("up") => Families::CREATE,
        ("mark", _, Some(state)) => Families::of(state),
        _ => Families::default(),
    }
}

/// "I could not cancel it", "the order was not cancelled", "no refund has been issued".
fn denial(sentence: &Sentence, at: usize) -> Option<Found> {
    let (word, before) = (&sentence.words[at], sentence.before(at));
    let is_denied =
        has_any(before, NEGATIONS) && !has_any(before, "without") || has_any(before, "failed tried attempted");
    if !is_denied || word.form != Form::Plain || has_any(before, "if unless please") {
        return None;
    }
    let follows = |list: &str| {
        before.iter().rev().find(|word| !word.is("yet successfully actually fully")).is_some_and(|last| last.is(list))
    };
    let plain = verbs::known(&word.text).filter(|_| follows("not to") && !has_any(before, "do does"));
    let past = verbs::of_past(&word.text).filter(|_| follows("not never been be was were is are"));
    let verb = plain.or(past).or((word.is("through") && follows("go gone")).then_some("complete"))?;
    Some(Found { at, verbs: vec![verb.to_owned()], voice: Voice::Own, is_denied: true })
}

fn done(sentence: &Sentence, at: usize, earlier: Option<&Found>) -> Option<Found> {
    let (word, before, after) = (&sentence.words[at], sentence.before(at), sentence.after(at));
    if word.form != Form::Plain
        || has_any(before, NEGATIONS)
        || has_any(before, "that which who") && !has_any(before, "i we confirm") && before.len() > 3
    {
        return None;
    }
    let lead = before.iter().rposition(|word| !word.is(ADVERBS));
    let follows = |list: &str| lead.is_some_and(|lead| before[lead].is(list));
    let found = |verb: &str, voice| Some(Found { at, verbs: vec![verb.to_owned()], voice, is_denied: false });

    // "The refund went through", "the transfer was successful", "you are all set".
    let is_whole = word.is("successful complete") && follows("is was are were") || word.is("succeeded");
    let is_idiom = word.is("through") && before.last().is_some_and(|last| last.is("went gone"))
        || word.is("set") && before.last().is_some_and(|last| last.is("all"));
    if is_whole || is_idiom && after.len() <= 6 && !has_any(before, "i we") {
        return found("complete", if sentence.words.len() <= 4 { Voice::Own } else { Voice::Perfect });
    }
    let is_rollback = word.is("rolled") && has_any(after, "back");
    let known = if is_rollback { Some("rollback") } else { verbs::of_past(&word.text) };
    let stems = known.map_or_else(|| verbs::stems_of_past(&word.text), |verb| vec![verb.to_owned()]);
    if stems.is_empty() || stems.iter().any(|stem| verbs::only_reads(stem) || is_in(stem, NO_DEEDS)) {
        return None;
    }
    let is_first_person = follows("i we") || follows("have") && has_any(before, "i we");
    let is_passive = follows("is are was were") || follows("has have") && has_any(before, "been");
    let is_stressed = has_any(before, "successfully") || after.first().is_some_and(|next| next.is("successfully"));
    let is_bare_verb = is_in(&word.text, "set reset put run");
    let voice = match earlier {
        _ if is_first_person || is_stressed => Voice::Own,
        _ if is_passive && (follows("has have") || has_any(before, "now")) => Voice::Perfect,
        _ if is_passive => Voice::Past,
        _ if is_bare_verb || known.is_none() => return None,
        Some(earlier) if lead.is_none() && !earlier.is_denied && has_any(before, "and then") => earlier.voice,
        // "Deleted the file." and "Refund issued.", but not "Updated details:" or "Paid with: Visa".
        None if lead.is_none() && sentence.clause(at).start == 0 && !sentence.is_label && opens_object(after) => {
            Voice::Own
        }
        None if lead.is_some() && after.is_empty() && sentence.words.len() <= 4 && !sentence.is_label => Voice::Perfect,
        _ => return None,
    };
    Some(Found { at, verbs: stems, voice, is_denied: false })
}

fn opens_object(after: &[Word]) -> bool {
    after.first().is_none_or(|next| {
        next.is("the a an your it them all both to and this that")
            || next.form != Form::Plain
            || after.iter().take(2).any(|word| word.text.contains(|c: char| c.is_ascii_digit() || c == '.'))
    })
}
