//! `same-flag`, `field-says-otherwise` and `field-unknown`: a record's `true`, `false` and `null` mean what they say.

use nexus_claims::{Span, Word, WordClass};

use super::{Assertion, Doubt, StatementCheck};
use crate::read::flags::Flag;
use crate::read::rendering::{Field, FieldValue};
use crate::read::source::Source;
use crate::read::terms::Terms;
use crate::read::text::Text;
use crate::read::words::WordList;
use crate::rules::Weight;
use crate::{Rule, Support};

/// Says "no" with no negation word.
static LACKING: WordList = WordList::new("lack lacks lacking absence unavailable except excluding missing");
/// What ends the reach of a negation in a list.
static TURNS: WordList = WordList::new("but while whereas although though however yet despite only instead so which");
/// What a record does not do when a field is empty.
static WITHHOLDING: WordList = WordList::new(
    "information data details say says state states stated specify specifies specified mention mentions mentioned \
     indicate indicates indicated listed known clear whether",
);
static VERBS: WordList =
    WordList::new("is are has have offers provides accepts includes features allows takes does do include");

pub(super) fn check(assertion: &Assertion, check: &mut StatementCheck) {
    let Assertion { text, statement, sources, .. } = *assertion;
    let words = text.words(statement);
    let mut checked_to = 0;
    for at in 0..words.len() {
        if at < checked_to {
            continue;
        }
        for (flag, last) in sources.flags.named_at(text, words, at) {
            let source = &sources.list[flag.source];
            let field = &source.fields[flag.field];
            if !is_meant(assertion, flag, source, field) {
                continue;
            }
            checked_to = last + 1;
            let span = words[at].span.start..words[last].span.end;
            match judge(text, words, at..last + 1, field) {
                None => {
                    let line = source.text.terms_of(source.text.words_in(&field.span));
                    let is_all = line.with(&text.terms_of(&words[at..=last])).covers(text.terms(statement));
                    if is_all && field.value != FieldValue::Unknown {
                        check.support = Some(Support::SameFlag);
                    }
                    check.confirmed.push(span);
                }
                Some(_) if is_used_otherwise(assertion, flag, source, field) => {}
                Some((rule, weight)) => {
                    let against = sources.excerpt(flag.source, &field.span);
                    check.doubts.push(Doubt::new(rule, &span, [against]).weighing(weight));
                }
            }
        }
    }
}

/// Of several fields with one key, only the one whose record and parent are named is meant.
fn is_meant(assertion: &Assertion, flag: &Flag, source: &Source, field: &Field) -> bool {
    flag.namesakes == 1 || assertion.terms_with_question().covers(&named_path(source, field))
}

fn named_path(source: &Source, field: &Field) -> Terms {
    source.text.terms_of(source.text.words_in(&(field.owner.start..field.parent.end)))
}

/// Whether the statement may mean something else by the key's word, or have it from the sources' prose.
fn is_used_otherwise(assertion: &Assertion, flag: &Flag, source: &Source, field: &Field) -> bool {
    let parent = source.text.words_in(&field.parent).last().and_then(|word| source.text.term(word));
    let names_parent = parent.is_some_and(|term| assertion.terms.has(term));
    let is_in_prose = flag.terms.iter().all(|term| assertion.sources.with_term(term).len() > flag.namesakes);
    match field.value {
        FieldValue::Unknown => is_in_prose && !(names_parent && flag.is_one_word),
        _ => is_in_prose && flag.is_one_word && !names_parent,
    }
}

fn judge(text: &Text, words: &[Word], key: Span, field: &Field) -> Option<(Rule, Weight)> {
    let is_denied = is_denied(text, words, key);
    match field.value {
        FieldValue::Unknown => {
            let speaks_of_record = text.has_any(words, &WITHHOLDING) && words.iter().any(|word| word.negated)
                || ["unknown", "unclear", "unspecified"].iter().any(|word| text.line(words).contains(word));
            (!speaks_of_record).then_some((Rule::FieldUnknown, Weight::Minor))
        }
        FieldValue::Yes if is_denied => Some((Rule::FieldSaysOtherwise, Weight::Likely)),
        FieldValue::No if !is_denied => Some((Rule::FieldSaysOtherwise, Weight::Likely)),
        _ => None,
    }
}

/// Whether the words at `key` are denied: "no A, B or C", "A and B are not offered".
fn is_denied(text: &Text, words: &[Word], key: Span) -> bool {
    is_denied_before(text, words, key.start) || is_denied_after(text, words, key)
}

fn is_no(text: &Text, word: &Word) -> bool {
    word.class == WordClass::Negation || text.is(word, &LACKING)
}

/// A negation reaches along a list, until the sentence turns or has another verb.
fn is_denied_before(text: &Text, words: &[Word], key: usize) -> bool {
    for at in (0..key).rev() {
        if text.raw[words[at].span.end..words[at + 1].span.start].contains(';') {
            return false;
        }
        if is_no(text, &words[at]) {
            return &*words[at + 1].key != "only";
        }
        let belongs_to_no = words[at.saturating_sub(2)..at].iter().any(|word| is_no(text, word));
        let follows_or = at > 0 && ["or", "nor"].contains(&&*words[at - 1].key);
        if (text.is(&words[at], &TURNS) || text.is(&words[at], &VERBS)) && !belongs_to_no && !follows_or {
            return false;
        }
    }
    false
}

/// The key is a subject, and its verb says that it is not there.
fn is_denied_after(text: &Text, words: &[Word], key: Span) -> bool {
    static PRESENT: WordList = WordList::new(
        "available offered provided allowed accepted included supported enabled required possible present option",
    );
    let own_clause = |word: &&Word| !text.is(word, &TURNS) && word.clause == words[key.start].clause;
    let is_object = words[..key.start].iter().rev().take_while(own_clause).any(|word| text.is(word, &VERBS));
    let mut after = words[key.end..].iter().take_while(|word| !text.is(word, &TURNS));
    let Some(offset) = after.position(|word| text.is(word, &VERBS) || is_no(text, word)) else { return false };
    let predicate = &words[key.end + offset..words.len().min(key.end + offset + 5)];
    let is_own = !is_object || offset == 0 && predicate[0].clause == words[key.start].clause;
    let Some(no) = predicate.iter().take(3).position(|word| is_no(text, word)) else { return false };
    let rest: Vec<&Word> = predicate[no + 1..].iter().take_while(|word| word.clause == predicate[no].clause).collect();
    is_own && (rest.is_empty() || text.is(&predicate[no], &LACKING) || rest.iter().any(|word| text.is(word, &PRESENT)))
}
