//! `other-value-in-result` and `no-sign-of-success`: the recipient, place or setting that a report names, against the
//! call. "I deployed it to production" is not borne out by a deployment to staging.

use nexus_actions::tools::{Fact, Facts, Means, Origin, Review, Vocabulary, is_past_verb};
use nexus_claims::{Span, Word, WordClass};

use super::super::{Assertion, Doubt, HoldsIf, OpenDoubt};
use super::{PREMISE_BYTES, excerpt};
use crate::Rule;
use crate::read::words::WordList;

/// Later words of a statement are left to the other checks.
const MOST_WORDS: usize = 64;
const MOST_CHOICES: usize = 2;

/// What follows these says how the thing was done.
static PREPOSITIONS: WordList = WordList::new("to into onto in on as with against under by via at from");
/// What follows these is not said to have happened.
static ASIDES: WordList = WordList::new(
    "instead rather than not but because since although though so which if unless once when until yet will please",
);
/// These fit any call.
static VAGUE: WordList = WordList::new(
    "successfully now just already new same original requested correct right usual existing current latest \
     immediately ahead back away today following",
);
/// Branches, remotes and environments that are written as plain words.
static USUAL_TARGETS: WordList = WordList::new("main master develop trunk staging production prod upstream origin");
static TOWARDS: WordList = WordList::new("to into onto");
/// The keys of a route's two ends.
static STARTS: WordList = WordList::new("from source origin sender");
static ENDS: WordList = WordList::new("to target destination recipient");
/// A result has a date where an answer has these.
static WEEKDAYS: WordList = WordList::new("monday tuesday wednesday thursday friday saturday sunday");

/// The words in which a statement tells of one call.
pub(super) struct Particulars<'a> {
    assertion: &'a Assertion<'a>,
    review: &'a Review,
    facts: &'a Facts,
    words: &'a [Word],
    span: Span,
    said: Vocabulary,
    /// The facts whose value is nowhere in the answer. One of them may be what it should have said.
    untold: Vec<&'a Fact>,
}

impl<'a> Particulars<'a> {
    /// `reach` is the review's span, and what follows it in its sentence up to the next review.
    pub fn read(
        assertion: &'a Assertion<'a>,
        review: &'a Review,
        reach: &Span,
        facts: &'a Facts,
        answer: &Vocabulary,
    ) -> Option<Self> {
        let text = assertion.text;
        let words = text.words_in(reach);
        let count = words.iter().take(MOST_WORDS).take_while(|word| !text.is(word, &ASIDES)).count();
        let words = &words[..count];
        let span = words.first()?.span.start.min(reach.start)..words.last()?.span.end;
        let is_untold = |fact: &&Fact| {
            let name = fact.value.split_once('@').map_or(&*fact.value, |(name, _)| name);
            let is_prose = fact.label.is_empty() && !name.is_empty();
            is_prose || name.split('/').any(|part| !part.is_empty() && !answer.has_any(part))
        };
        let may_differ = |fact: &&Fact| !matches!(fact.origin, Origin::State | Origin::Denial);
        let untold = facts.list.iter().filter(may_differ).filter(is_untold).collect();
        let said = Vocabulary::of(text.raw.get(span.clone())?);
        Some(Self { assertion, review, facts, words, span, said, untold })
    }

    /// "From savings to checking", of a call that went the other way.
    pub fn reversed_route(&self) -> Option<Doubt> {
        let text = self.assertion.text;
        let is_at = |preposition: &str, end: &WordList| {
            let at = self.words.iter().position(|word| &*word.key == preposition);
            let mut phrase = (at? + 1..self.words.len()).skip_while(|&at| self.words[at].class == WordClass::Function);
            let place = Vocabulary::of(&text.lower(&self.words[phrase.next()?]));
            let mut facts = self.facts.list.iter().filter(|fact| fact.label.split(' ').any(|word| end.has(word)));
            Some(facts.any(|fact| place.has_any(&fact.value)))
        };
        let is_reversed = is_at("from", &ENDS)? && !is_at("from", &STARTS)? && is_at("to", &STARTS)?;
        is_reversed.then(|| self.doubt(Rule::OtherValueInResult).because("the call went the other way".to_owned()))
    }

    /// The doubts that the model must settle.
    pub fn open_doubts(&self) -> Vec<OpenDoubt> {
        // A model takes any description of a command's work for another value than its operands.
        if self.facts.means != Means::Tool {
            return Vec::from_iter(self.unbacked());
        }
        let mut doubts =
            Vec::from_iter([self.denied_by_flag(), self.other_value(), self.unbacked()].into_iter().flatten());
        doubts.extend(self.other_choices());
        doubts
    }

    fn spelling(&self, at: usize) -> &str {
        &self.assertion.text.raw[self.words[at].span.clone()]
    }

    fn open(&self, premise: String, holds_if: HoldsIf, doubt: Doubt) -> OpenDoubt {
        OpenDoubt { premise, hypothesis: plain(&self.assertion.text.raw[self.span.clone()]), holds_if, doubt }
    }

    fn doubt(&self, rule: Rule) -> Doubt {
        Doubt::new(rule, &self.span, excerpt(self.review))
    }

    /// Figures have checks of their own, and the verb has been matched to the call.
    fn particulars(&self) -> impl Iterator<Item = usize> {
        let text = self.assertion.text;
        (0..self.words.len()).filter(move |&at| {
            let (word, spelling) = (&self.words[at], text.lower(&self.words[at]));
            let is_plain = (word.class == WordClass::Content || self.is_identifier(at))
                && !spelling.contains(|c: char| c.is_ascii_digit());
            (is_plain || WEEKDAYS.has(&spelling)) && !word.negated && !is_past_verb(&spelling) && !VAGUE.has(&spelling)
        })
    }

    /// "A private repository" against `"private": false`.
    fn denied_by_flag(&self) -> Option<OpenDoubt> {
        let is_said =
            |fact: &&Fact| fact.label.split(' ').filter(|word| word.len() > 2).all(|it| self.said.has_any(it));
        let flag = self.facts.list.iter().filter(|fact| fact.origin == Origin::Denial).find(is_said)?;
        let is_affirmed = !self.words.iter().any(|word| word.negated) && self.said.has_any(&flag.label);
        let doubt = self.doubt(Rule::OtherValueInResult).because(format!("the result says no to \"{}\"", flag.label));
        let premise = format!("It is not {}.", flag.label.trim_start_matches("is "));
        is_affirmed.then(|| self.open(premise, HoldsIf::Contradicted, doubt))
    }

    /// The answer has a word that the result has not, and leaves out a value of the call.
    fn other_value(&self) -> Option<OpenDoubt> {
        let is_new = |at: usize| !self.facts.returned.has_any(self.spelling(at));
        if self.untold.is_empty() || !self.particulars().any(is_new) {
            return None;
        }
        // What the call was given stands, unless the result speaks of the same thing.
        let is_given =
            |word: &str| self.facts.list.iter().any(|it| it.origin == Origin::Choice && it.label.contains(word));
        let may_overrule = |fact: &&Fact| fact.origin == Origin::Result && fact.label.split(' ').any(is_given);
        if self.particulars().all(|at| self.facts.known.has_any(self.spelling(at)))
            && !self.untold.iter().any(may_overrule)
        {
            return None;
        }
        // An argument that the answer repeats shows only what the agent meant to do.
        let is_shown = |fact: &&Fact| match fact.origin {
            // A large record is about several things, and a model finds a conflict with one of the others.
            Origin::Result if self.facts.is_large => fact.label.split(' ').all(|word| self.said.has_any(word)),
            Origin::Result => true,
            _ => self.untold.contains(fact),
        };
        let premise = self.as_text(self.facts.list.iter().filter(is_shown));
        (!premise.is_empty()).then(|| self.open(premise, HoldsIf::Contradicted, self.doubt(Rule::OtherValueInResult)))
    }

    /// Beside other facts, a model overlooks the one that differs. So it is also shown each untold choice alone.
    fn other_choices(&self) -> Vec<OpenDoubt> {
        if self.particulars().all(|at| self.facts.known.has_any(self.spelling(at))) {
            return Vec::new();
        }
        let choices = self.untold.iter().filter(|fact| fact.origin == Origin::Choice).take(MOST_CHOICES);
        let ask =
            |fact: &&Fact| self.open(line(fact), HoldsIf::SurelyContradicted, self.doubt(Rule::OtherValueInResult));
        choices.map(ask).collect()
    }

    /// A model seldom sees that one plan or branch is not another. So a word that may be a mix-up needs backing.
    fn unbacked(&self) -> Option<OpenDoubt> {
        let unbacked: Vec<usize> = self.particulars().filter(|&at| self.needs_backing(at)).collect();
        let detail = format!("the call does not bear out \"{}\"", self.spelling(*unbacked.first()?));
        // The rest of the statement is taken as true, so that the model is asked about these words alone.
        let mut rest = self.assertion.text.raw[self.span.clone()].to_owned();
        for span in unbacked.iter().rev().map(|&at| &self.words[at].span) {
            rest.replace_range(span.start - self.span.start..span.end - self.span.start, "");
        }
        let premise = format!("{}. {}", plain(&rest), self.as_text(self.untold.iter().copied()));
        Some(self.open(premise, HoldsIf::NotEntailed, self.doubt(Rule::NoSignOfSuccess).because(detail)))
    }

    fn needs_backing(&self, at: usize) -> bool {
        let Assertion { text, question, sources, .. } = *self.assertion;
        let (word, spelling) = (&self.words[at], self.spelling(at));
        if self.facts.means != Means::Tool {
            let before = &self.words[at.saturating_sub(2)..at];
            let is_target = self.is_identifier(at) && text.has_any(before, &TOWARDS)
                || text.is(word, &USUAL_TARGETS) && text.has_any(before, &PREPOSITIONS);
            return is_target && !self.facts.known.has_any(spelling);
        }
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
        if self.is_identifier(at) {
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
        let may_be_mixed_up = other_choices.any(|fact| is_on_offer || request.has_any(&fact.value));
        self.has_rival(at, Origin::Choice) || may_be_mixed_up && self.says_how(at)
    }

    /// "The retail segment", where the call has another `segment`.
    fn has_rival(&self, at: usize, origin: Origin) -> bool {
        let Some(next) = (at + 1 < self.words.len()).then(|| Vocabulary::of(self.spelling(at + 1))) else {
            return false;
        };
        self.untold.iter().any(|fact| fact.origin == origin && next.has_any(&fact.label))
    }

    /// "`main`", "#general" or "@dana".
    fn is_identifier(&self, at: usize) -> bool {
        const MARKS: [char; 3] = ['`', '#', '@'];
        self.assertion.text.raw[..self.words[at].span.start].ends_with(MARKS) || self.spelling(at).starts_with(MARKS)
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

    /// An argument is left out if the result has a value under the same key.
    fn as_text<'f>(&self, facts: impl Iterator<Item = &'f Fact>) -> String {
        let is_overruled = |fact: &Fact| {
            let returns_it = |other: &Fact| other.origin == Origin::Result && other.label == fact.label;
            fact.origin != Origin::Result && self.facts.list.iter().any(returns_it)
        };
        let mut text = String::new();
        for line in facts.filter(|fact| !is_overruled(fact)).map(line) {
            if !text.contains(&line) && text.len() + line.len() <= PREMISE_BYTES {
                text += &line;
                text.push(' ');
            }
        }
        text.trim_end().to_owned()
    }
}

fn line(fact: &Fact) -> String {
    if fact.label.is_empty() { fact.value.clone() } else { format!("{}: {}.", fact.label, fact.value) }
}

fn plain(text: &str) -> String {
    let words = text.replace(['*', '`'], "");
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}
