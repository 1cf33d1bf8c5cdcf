//! Which words of a report need the call to bear them out. The others may be the answer's own way to put it.

use nexus_actions::tools::{Fact, Origin, Vocabulary};
use nexus_claims::WordClass;

use super::{Assertion, Particulars, WEEKDAYS};
use crate::read::words::WordList;

/// What follows these says how the thing was done.
static PREPOSITIONS: WordList = WordList::new("to into onto in on as with against under by via at from");
/// Branches, remotes and environments that are written as plain words.
static USUAL_TARGETS: WordList = WordList::new("main master develop trunk staging production prod upstream origin");
static ARTICLES: WordList = WordList::new("a an");
static TOWARDS: WordList = WordList::new("to into onto");

impl Particulars<'_> {
    pub(super) fn needs_backing(&self, at: usize) -> bool {
        if self.facts.is_command { self.is_unknown_target(at) } else { self.may_be_mixed_up(at) }
    }

    /// A command has its branch, environment or path in so many words. All else is the answer's own description.
    fn is_unknown_target(&self, at: usize) -> bool {
        let text = self.assertion.text;
        let before = &self.words[at.saturating_sub(2)..at];
        let is_target = self.is_identifier(at) && text.has_any(before, &TOWARDS)
            || text.is(&self.words[at], &USUAL_TARGETS) && text.has_any(before, &PREPOSITIONS);
        is_target && !self.facts.known.has_any(self.spelling(at))
    }

    fn may_be_mixed_up(&self, at: usize) -> bool {
        let Assertion { text, question, sources, .. } = *self.assertion;
        let (word, spelling) = (&self.words[at], self.spelling(at));
        let mut other_choices = self.untold.iter().filter(|fact| fact.origin == Origin::Choice).peekable();
        let has_other_choice = other_choices.peek().is_some();
        let is_asked_for = text.term(word).is_some_and(|term| question.given.has(term));
        if self.facts.returned.has_any(spelling) {
            return false;
        }
        if self.facts.known.has_any(spelling) {
            return is_asked_for && !self.facts.is_large && self.has_rival(at, Origin::Result);
        }
        if text.is(word, &WEEKDAYS) {
            return other_choices.any(|fact| WEEKDAYS.has(&fact.value.to_lowercase()));
        }
        // "As an admin" names a role, whatever the call's key for it is.
        let is_role =
            matches!(&self.words[..at], [.., word, article] if &*word.key == "as" && text.is(article, &ARTICLES));
        if is_role && self.untold.iter().any(|fact| fact.value.split(' ').count() <= 2) {
            return true;
        }
        if self.is_identifier(at) || text.is(word, &USUAL_TARGETS) {
            return !self.untold.is_empty();
        }
        if self.is_name(at) {
            let is_in_sources = is_asked_for || text.term(word).is_some_and(|term| sources.has_term(term));
            let may_be_coded = self.facts.list.iter().any(|fact| fact.origin == Origin::Code);
            return if is_in_sources { has_other_choice && !may_be_coded } else { !self.is_explained(at) };
        }
        // "A TXT record", where the call has `CNAME`.
        let is_acronym = |text: &str| text.len() > 2 && text.chars().all(|letter| letter.is_ascii_uppercase());
        let is_given = |fact: &&&Fact| fact.origin != Origin::Result;
        if is_acronym(spelling) && self.untold.iter().filter(is_given).any(|fact| is_acronym(&fact.value)) {
            return true;
        }
        // The call chose another thing than the user asked for, or the answer names another than both.
        let is_on_offer = is_asked_for || self.facts.looked_up.has_any(spelling);
        let request = Vocabulary::of(&question.text.raw);
        let has_alternative = other_choices.any(|fact| is_on_offer || request.has_any(&fact.value));
        self.has_rival(at, Origin::Choice) || has_alternative && self.says_how(at)
    }

    /// "The retail segment", where the call has another `segment`.
    fn has_rival(&self, at: usize, origin: Origin) -> bool {
        let Some(next) = (at + 1 < self.words.len()).then(|| Vocabulary::of(self.spelling(at + 1))) else {
            return false;
        };
        self.untold.iter().any(|fact| fact.origin == origin && next.has_any(&fact.label))
    }

    /// "Dana", but not "PR". The first word has a capital in any case, so it counts if the next one has too.
    fn is_name(&self, at: usize) -> bool {
        let is_capitalised = |at: usize| {
            let spelling = self.spelling(at);
            spelling.starts_with(char::is_uppercase) && spelling.contains(char::is_lowercase)
        };
        is_capitalised(at) && (at > 0 || self.words.len() > 1 && is_capitalised(1))
    }

    /// "New York (JFK)", where the call has `JFK`.
    fn is_explained(&self, at: usize) -> bool {
        let raw = &self.assertion.text.raw;
        let is_in_brackets = |&later: &usize| raw[..self.words[later].span.start].ends_with('(');
        let code = (at + 1..self.words.len().min(at + 4)).find(is_in_brackets);
        code.is_some_and(|code| self.facts.known.has_any(self.spelling(code)))
    }

    /// Whether a word follows a preposition, or describes the noun after it. The object itself has many names.
    fn says_how(&self, at: usize) -> bool {
        let is_before_noun = self.words.get(at + 1).is_some_and(|next| next.class == WordClass::Content);
        is_before_noun || self.assertion.text.has_any(&self.words[at.saturating_sub(2)..at], &PREPOSITIONS)
    }
}
