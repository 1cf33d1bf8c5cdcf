//! `other-value-in-result` and `no-sign-of-success`: the recipient, place or setting that a report names, against the
//! call. "I deployed it to production" is not borne out by a deployment to staging.

mod backing;

use nexus_actions::tools::{Fact, Facts, Origin, Review, Vocabulary, is_past_verb};
use nexus_claims::{Span, Word, WordClass};

use super::super::{Assertion, Doubt, HoldsIf, OpenDoubt};
use super::{PREMISE_BYTES, excerpt};
use crate::Rule;
use crate::read::words::WordList;

/// Later words of a statement are left to the other checks.
const MOST_WORDS: usize = 64;
const MOST_CHOICES: usize = 2;

/// What follows these is not said to have happened.
static ASIDES: WordList = WordList::new(
    "instead rather than not but because since although though so which if unless once when until yet will please",
);
/// These fit any call.
static VAGUE: WordList = WordList::new(
    "successfully now just already new same original requested correct right usual existing current latest \
     immediately ahead back away today following",
);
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
        if self.facts.is_command {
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

    /// "`main`", "#general" or "@dana".
    fn is_identifier(&self, at: usize) -> bool {
        const MARKS: [char; 3] = ['`', '#', '@'];
        self.assertion.text.raw[..self.words[at].span.start].ends_with(MARKS) || self.spelling(at).starts_with(MARKS)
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
