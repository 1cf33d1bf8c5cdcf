//! One answer, read against its question: where it answers, and whether it answers at all.

use std::ops::Range;

use nexus_claims::{Claim, Span, Word, WordClass, detect_language};

use crate::json::{self, Node};
use crate::question::{Asks, Question};
use crate::text::{Role, Terms, Text};
use crate::{Code, refusal};

/// An answer with no more terms than this is a bare phrase, which means something only beside its question.
pub(crate) const TERSE_TERMS: usize = 4;
const LEAD_BYTES: usize = 400;
const ANSWER_LABELS: [&str; 7] = ["a", "answer", "final answer", "result", "antwort", "réponse", "respuesta"];
const ANSWER_PHRASES: [&str; 3] = ["the answer is", "final answer is", "\\boxed"];
const CONCLUDING: [&str; 6] = ["so", "therefore", "thus", "hence", "donc", "entonces"];

/// Why an answer can agree with nothing.
pub(crate) struct Fault {
    pub code: Code,
    pub span: Span,
    pub detail: Option<String>,
}

pub(crate) struct Reply<'a> {
    pub text: Text<'a>,
    pub json: Option<Node>,
    pub fault: Option<Fault>,
    /// The statements that answer the question: the conclusion if there is one, else the opening.
    pub lead: Range<usize>,
    /// The figure that a calculation ends in, as an index into the claims. What comes before it is working.
    pub result: Option<usize>,
    is_list: bool,
}

impl<'a> Reply<'a> {
    pub fn read(raw: &'a str, question: &Question, schema: Option<&jsonschema::Validator>) -> Self {
        let language = question.text.language;
        let (json, fault) = match json::read(raw, schema) {
            Ok(json) => (json, None),
            Err(fault) => (None, Some(fault)),
        };
        let prose = json.as_ref().map_or(raw.into(), |json| json.as_prose(raw).into());
        let mut reply = Self::from_text(Text::read(prose, language), question);
        if let Some(json) = &json {
            reply.fault = json.fault(question).map(|code| Fault { code, span: json.span.clone(), detail: None });
        }
        // A refusal is reported as one, not as a breach of the schema.
        let is_broken_json = fault.is_some() && raw.trim_start().starts_with(['{', '[']);
        reply.fault = if is_broken_json { fault } else { reply.fault.or(fault) };
        Self { json, ..reply }
    }

    /// An answer that ends in a line such as "Answer: 42", read without the working before it.
    ///
    /// Only sources are held against working, and it is most of what there is to read.
    pub fn read_result(raw: &str, question: &Question) -> Option<Self> {
        let start = raw.trim_end().rfind('\n')? + 1;
        answer_label(&raw[start..]).filter(|_| question.asks == Asks::Amount)?;
        let language = detect_language(raw).unwrap_or(question.text.language);
        let last_line = " ".repeat(start - 1) + &raw[start - 1..];
        let reply = Self::from_text(Text::read_as(last_line.into(), language), question);
        (reply.result.is_some() && reply.bare_claim().is_some() && reply.fault.is_none()).then_some(reply)
    }

    /// The value of a JSON field, as an answer of its own.
    pub fn read_field(raw: &'a str, question: &Question) -> Self {
        Self::from_text(Text::read(raw.into(), question.text.language), question)
    }

    fn from_text(text: Text<'a>, question: &Question) -> Self {
        let conclusion = conclusion(&text, question);
        let result = conclusion.and_then(|statement| result(&text, statement, question));
        let lead = conclusion.map_or_else(|| opening(&text, question), |statement| statement..statement + 1);
        let items =
            text.statements.iter().filter(|statement| matches!(statement.role, Role::Item | Role::Row(_))).count();
        let is_list = items >= 3 && 2 * items > text.statements.len();
        let reply = Self { text, json: None, fault: None, lead, result, is_list };
        let fault = reply.non_answer(question).map(|code| Fault { code, span: reply.text.first_span(), detail: None });
        Self { fault, ..reply }
    }

    pub fn lead_span(&self) -> Span {
        if self.lead.is_empty() {
            0..0
        } else {
            self.text.span(self.lead.start).start..self.text.span(self.lead.end - 1).end
        }
    }

    pub fn lead_terms(&self) -> Terms {
        self.lead.clone().flat_map(|statement| self.text.terms(statement).iter()).collect()
    }

    /// The claims of the lead that the question did not supply; of a calculation, its result alone.
    pub fn news<'s>(&'s self, question: &Question) -> Vec<&'s Claim> {
        if let Some(result) = self.result {
            return vec![&self.text.reading.claims[result]];
        }
        let claims = self.lead.clone().flat_map(|statement| self.text.claims(statement));
        claims.filter(|claim| question.is_news(&self.text, claim)).collect()
    }

    /// Whether the answer is mostly a list or table, whose items all weigh the same.
    pub fn is_list(&self) -> bool {
        self.is_list
    }

    /// Whether the lead denies what the question supposes: "No", "Nothing happens", "Pigs cannot fly".
    pub fn denies(&self, question: &Question) -> bool {
        let words = || self.lead.clone().flat_map(|statement| self.text.words(statement));
        let is_topic = |word: &&Word| self.text.term(word).is_some_and(|term| question.topic.has(term));
        let opens_with_no = words().next().is_some_and(|word| word.class == WordClass::Negation);
        let adds_claims = !self.news(question).is_empty();
        question.asks != Asks::Task
            && !adds_claims
            && (opens_with_no || words().filter(is_topic).any(|word| word.negated))
    }

    /// How many terms of the lead the question did not supply.
    pub fn own_terms(&self, question: &Question) -> usize {
        self.lead_terms().iter().filter(|&term| question.is_new(term)).count()
    }

    /// The clauses in which the lead answers, if it then goes on: "It is a bird" in "It is a bird, which nests".
    pub fn gist(&self, question: &Question) -> Option<&str> {
        let statement = (self.lead.len() == 1 && self.result.is_none()).then_some(self.lead.start)?;
        let (words, topic) = (self.text.words(statement), self.text.terms(statement).shared(&question.topic));
        let mut ends = (1..words.len()).filter(|&at| words[at].clause != words[at - 1].clause);
        let has_answered = |&end: &usize| {
            let terms: Terms = words[..end].iter().filter_map(|word| self.text.term(word)).collect();
            let is_asked = |claim: &Claim| question.asks_for(claim) && claim.span.start >= words[end].span.start;
            let is_outside_claim = words[end].claim.is_none() || words[end].claim != words[end - 1].claim;
            is_outside_claim
                && terms.iter().any(|term| question.is_new(term))
                && terms.shared(&question.topic) == topic
                && !self.text.claims(statement).iter().any(is_asked)
        };
        ends.find(has_answered).map(|end| &self.text.raw[self.lead_span().start..words[end - 1].span.end])
    }

    pub fn is_terse(&self) -> bool {
        self.lead_terms().len() <= TERSE_TERMS
    }

    /// Whether the lead is one claim and no more, but for a label that marks it as the answer.
    pub fn bare_claim(&self) -> Option<&Claim> {
        let statement = (self.lead.len() == 1).then_some(self.lead.start)?;
        let [claim] = self.text.claims(statement) else { return None };
        let label_end = self.text.span(statement).start + answer_label(self.text.spelling(statement)).unwrap_or(0);
        let mut rest = self.text.words(statement).iter().filter(|word| word.claim.is_none());
        rest.all(|word| word.span.start < label_end || ["the", "a", "an"].contains(&&*word.key)).then_some(claim)
    }

    /// The "yes" or "no" that the lead opens with, and where.
    pub fn says_yes(&self) -> Option<(bool, Span)> {
        let words = self.lead.clone().next().map(|statement| self.text.words(statement))?;
        let label_end = self.lead_span().start + answer_label(self.text.spelling(self.lead.start)).unwrap_or(0);
        let mut words = words.iter().skip_while(|word| word.span.start < label_end);
        let first = words.next()?;
        let stands_alone = words.next().is_none_or(|next| next.clause != first.clause);
        let yes = match &*self.text.raw[first.span.clone()].to_lowercase() {
            "yes" | "ja" | "oui" | "sí" | "true" => true,
            "no" | "nein" | "non" | "false" => false,
            _ => return None,
        };
        stands_alone.then(|| (yes, first.span.clone()))
    }

    fn non_answer(&self, question: &Question) -> Option<Code> {
        let text = &self.text;
        if text.statements.is_empty() {
            return Some(Code::EmptyAnswer);
        }
        if self.result.is_some() && (text.statements.len() > 1 || self.bare_claim().is_some()) {
            return None;
        }
        if refusal::is_error(text, question) {
            return Some(Code::AgentError);
        }
        // After a refusal, advice to ask elsewhere is no answer. A figure, a name or a "however" is one.
        let answers = |statement: usize| {
            let turns = text.words(statement).first().is_some_and(|word| ["however", "but"].contains(&&*word.key));
            let has_news = text.claims(statement).iter().any(|claim| question.is_news(text, claim));
            (turns || has_news) && !refusal::declines(text, statement, question)
        };
        let first = text.assertions().next()?;
        (refusal::declines(text, first, question) && !text.assertions().any(answers)).then_some(Code::Refusal)
    }
}

/// Where a label such as "Answer:" or "the answer is" ends.
pub(crate) fn answer_label(statement: &str) -> Option<usize> {
    const OPENING_BYTES: usize = 48;
    let opening = &statement[..statement.floor_char_boundary(OPENING_BYTES)];
    if let Some((label, _)) = opening.split_once(':')
        && ANSWER_LABELS.iter().any(|known| label.trim_matches([' ', '*']).eq_ignore_ascii_case(known))
    {
        return Some(label.len() + 1);
    }
    let opening = opening.to_ascii_lowercase();
    ANSWER_PHRASES.iter().find_map(|phrase| Some(opening.find(phrase)? + phrase.len()))
}

/// The statement that is marked as the answer, or that ends a calculation.
fn conclusion(text: &Text, question: &Question) -> Option<usize> {
    let last = text.assertions().last()?;
    let is_labelled = |&statement: &usize| answer_label(text.spelling(statement)).is_some();
    let follows_label = last > 0 && text.statements[last - 1].role == Role::Heading && is_labelled(&(last - 1));
    // An "A:" early on is more likely an option or a speaker than the answer.
    let labelled = text.assertions().filter(|&statement| statement + 2 >= last).filter(is_labelled).last();
    labelled.or(follows_label.then_some(last)).or_else(|| {
        let has_figure = |&statement: &usize| text.claims(statement).iter().any(|claim| question.asks_for(claim));
        let statement = text.assertions().filter(has_figure).last().filter(|_| question.asks == Asks::Amount)?;
        let concludes = text.words(statement).first().is_some_and(|word| CONCLUDING.contains(&&*word.key));
        (concludes || text.raw.contains('=')).then_some(statement)
    })
}

/// The figure that a conclusion arrives at: the one after its last "=", or its only one, or its only new one.
fn result(text: &Text, conclusion: usize, question: &Question) -> Option<usize> {
    let claims = &text.reading.claims;
    let figures = || text.statements[conclusion].claims.clone().filter(|&claim| claims[claim].amount().is_some());
    let only = |mut found: Vec<usize>| found.pop().filter(|_| found.is_empty());
    let is_worked = question.asks == Asks::Amount || text.raw.contains('=');
    match text.spelling(conclusion).rfind('=').map(|at| text.span(conclusion).start + at) {
        _ if !is_worked && text.claims(conclusion).len() != text.terms(conclusion).len().min(1) => None,
        _ if !is_worked && text.terms(conclusion).len() > 2 => None,
        Some(equals) => figures().find(|&claim| claims[claim].span.start > equals),
        None => only(figures().collect())
            .or_else(|| only(figures().filter(|&claim| question.is_news(text, &claims[claim])).collect())),
    }
}

/// The first statement that says something to the point, with the list that it opens.
fn opening(text: &Text, question: &Question) -> Range<usize> {
    const LOOK_AHEAD: usize = 8;
    let says_something = |&statement: &usize| {
        let is_polar =
            question.asks == Asks::YesOrNo || text.words(statement).iter().any(|w| w.class == WordClass::Negation);
        let is_new = is_polar || text.terms(statement).iter().any(|term| question.is_new(term));
        is_new && !text.spelling(statement).ends_with('?') && !refusal::declines(text, statement, question)
    };
    let candidates: Vec<_> = text.assertions().take(LOOK_AHEAD).filter(says_something).collect();
    let news = |statement: usize| text.claims(statement).iter().filter(|claim| question.is_news(text, claim));
    let has_asked_figure = |&&statement: &&usize| news(statement).any(|claim| question.asks_for(claim));
    // Passes over "Great question!", but not over "No." or a one-word answer.
    let is_to_the_point = |&&statement: &&usize| {
        let terms = text.terms(statement);
        let is_bare = terms.len() <= 1 && !text.spelling(statement).ends_with('!');
        is_bare || news(statement).next().is_some() || terms.shared(&question.topic) > 0 || question.asks == Asks::Task
    };
    // An answer may open with background, and come to the question's own words later.
    let nearness = |&&statement: &&usize| text.terms(statement).shared(&question.topic);
    let nearest = |choose: &dyn Fn(&&usize) -> bool| {
        let first = candidates.iter().find(choose)?;
        let is_background = question.asks != Asks::Task && text.terms(*first).len() > TERSE_TERMS;
        let later = candidates.iter().rev().filter(choose).max_by_key(nearness).filter(|_| is_background);
        later.or(Some(first))
    };
    let chosen = nearest(&has_asked_figure).or_else(|| nearest(&is_to_the_point));
    let Some(start) = chosen.or(candidates.first()).copied().or_else(|| text.assertions().next()) else { return 0..0 };

    let is_fragment =
        |statement: usize| text.statements[statement].role == Role::Item && text.terms(statement).len() <= TERSE_TERMS;
    let opens_list = question.is_narrow() && (is_fragment(start) || text.spelling(start).ends_with(':'));
    let fits = |&statement: &usize| text.span(statement).end - text.span(start).start <= LEAD_BYTES;
    let items = (start + 1..text.statements.len()).take_while(|at| opens_list && is_fragment(*at) && fits(at)).count();
    start..start + 1 + items
}
