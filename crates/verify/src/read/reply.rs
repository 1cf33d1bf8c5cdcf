//! One answer, read against its question: what it asserts, where it answers, and whether it answers at all.

use std::ops::Range;

use nexus_claims::{Claim, Span, Word, WordClass};

use super::choice::{self, Choice};
use super::citation::{self, Citation};
use super::conclusion::{self, TERSE_TERMS, answer_label};
use super::json::{self, Fault, Node};
use super::question::{Asks, Question};
use super::terms::Terms;
use super::text::{Role, Text};
use super::words::blank;
use super::{contrast, conversation, markdown, refusal};
use crate::Rule;

pub(crate) struct Reply {
    /// The answer with spaces in place of whatever asserts nothing, so that every offset is the answer's own.
    pub text: Text,
    pub json: Option<Node>,
    pub fault: Option<Fault>,
    /// The statements that answer the question: the conclusion if there is one, else the opening.
    pub lead: Range<usize>,
    /// The figure that a calculation ends in, as an index into the claims. What comes before it is working.
    pub result: Option<usize>,
    /// The power of ten that the answer, or else the question, says its figures are in.
    pub scale: Option<u32>,
    pub choice: Option<Choice>,
    pub citations: Vec<Citation>,
    /// It is mostly a list or table, whose items all weigh the same.
    pub is_list: bool,
}

impl Reply {
    pub fn read(raw: &str, question: &Question, schema: Option<&jsonschema::Validator>) -> Self {
        let mut visible = raw.to_owned();
        if !raw.trim_start().starts_with(['{', '"']) {
            blank_all(&mut visible, conversation::reasoning(raw));
        }
        match json::read(&visible, schema) {
            Ok(Some(json)) => {
                let text = Text::read(json.as_prose(&visible), question.text.language);
                let fault =
                    json_fault(&json, question).map(|rule| Fault { rule, span: json.span.clone(), detail: None });
                Self { fault, json: Some(json), ..Self::from_text(text, question) }
            }
            Ok(None) => Self::read_prose(visible, question),
            Err(fault) => {
                // A refusal is reported as one, not as a breach of the schema.
                let is_broken_json = visible.trim_start().starts_with(['{', '[']);
                let mut reply = Self::read_prose(visible, question);
                if is_broken_json || reply.fault.is_none() {
                    reply.fault = Some(fault);
                }
                reply
            }
        }
    }

    fn read_prose(mut visible: String, question: &Question) -> Self {
        let citations = citation::find(&visible);
        blank_all(&mut visible, citations.iter().map(|citation| citation.span.clone()));
        let unread = markdown::unread(&visible);
        blank_all(&mut visible, unread);
        let text = Text::read(markdown::spell_marks(&visible), question.text.language);
        let mut asides = conversation::small_talk(&text, &question.given);
        asides.extend(contrast::rejected_beliefs(&text));
        // If nothing else is there, "Sure!" is the answer.
        let text = without(&text, asides).unwrap_or(text);
        Self { citations, ..Self::from_text(text, question) }
    }

    /// The value of a JSON field, as an answer of its own.
    pub fn read_field(raw: &str, question: &Question) -> Self {
        Self::from_text(Text::read(raw.to_owned(), question.text.language), question)
    }

    /// The answer without the values that it gives as former ones, if it has any and the question is about now.
    pub fn as_of_now(&self, question: &Question) -> Option<Self> {
        let is_about_now = question.is_narrow() && !contrast::looks_back(&question.text, &question.text.reading.words);
        if !is_about_now || self.fault.is_some() || self.json.is_some() {
            return None;
        }
        Some(Self::from_text(without(&self.text, contrast::former_values(&self.text))?, question))
    }

    fn from_text(text: Text, question: &Question) -> Self {
        let marked = conclusion::marked(&text, question);
        let choice = choice::find(&text, marked.or(text.assertions().next_back()), question);
        let chosen_in = choice.as_ref().and_then(|choice| text.statement_at(choice.span.start));
        let lead = match chosen_in.or(marked) {
            Some(statement) => statement..statement + 1,
            None => conclusion::opening(&text, question),
        };
        let items = text.statements.iter().filter(|statement| statement.is_listed()).count();
        let mut reply = Self {
            json: None,
            fault: None,
            lead,
            result: marked.and_then(|statement| conclusion::result(&text, statement, question)),
            scale: conclusion::stated_scale(&text.raw).or(question.scale),
            choice,
            citations: Vec::new(),
            is_list: items >= 3 && 2 * items > text.assertions().count(),
            text,
        };
        reply.fault =
            reply.non_answer(question).map(|rule| Fault { rule, span: reply.text.first_span(), detail: None });
        reply
    }

    pub fn lead_span(&self) -> Span {
        if self.lead.is_empty() {
            return 0..0;
        }
        self.text.span(self.lead.start).start..self.text.span(self.lead.end - 1).end
    }

    pub fn lead_words(&self) -> &[Word] {
        self.text.words_in(&self.lead_span())
    }

    pub fn lead_terms(&self) -> Terms {
        self.lead.clone().flat_map(|statement| self.text.terms(statement).iter()).collect()
    }

    /// The terms of the lead that the question did not supply.
    pub fn own_terms(&self, question: &Question) -> Terms {
        self.lead_terms().without(&question.given)
    }

    /// The claims of the lead that the question did not supply; of a calculation, its result alone.
    pub fn news(&self, question: &Question) -> Vec<&Claim> {
        if let Some(result) = self.result {
            return vec![&self.text.reading.claims[result]];
        }
        let claims = self.lead.clone().flat_map(|statement| self.text.claims(statement));
        claims.filter(|claim| question.is_news(&self.text, claim)).collect()
    }

    /// Whether a conflict in this statement is one in the answer, and not in a side remark.
    pub fn is_critical(&self, statement: usize, question: &Question) -> bool {
        !question.is_narrow() || self.lead.contains(&statement) || self.is_list
    }

    /// Whether the lead denies what the question supposes: "No", "Nothing happens", "Pigs cannot fly".
    pub fn denies(&self, question: &Question) -> bool {
        if question.asks == Asks::Task || !self.news(question).is_empty() {
            return false;
        }
        let words = self.lead_words();
        let is_topic = |word: &Word| self.text.term(word).is_some_and(|term| question.topic.has(term));
        let opens_with_no = words.first().is_some_and(|word| word.class == WordClass::Negation);
        opens_with_no || words.iter().any(|word| word.negated && is_topic(word))
    }

    /// The clauses in which the lead answers, if it then goes on: "It is a bird" in "It is a bird, which nests".
    pub fn gist(&self, question: &Question) -> Option<&str> {
        if self.lead.len() != 1 || self.result.is_some() {
            return None;
        }
        let (statement, words) = (self.lead.start, self.lead_words());
        let topic = self.text.terms(statement).shared(&question.topic);
        let has_answered = |&end: &usize| {
            let terms = self.text.terms_of(&words[..end]);
            let is_asked = |claim: &Claim| question.asks_for(claim) && claim.span.start >= words[end].span.start;
            let is_outside_claim = words[end].claim.is_none() || words[end].claim != words[end - 1].claim;
            is_outside_claim
                && terms.iter().any(|term| question.is_new(term))
                && terms.shared(&question.topic) == topic
                && !self.text.claims(statement).iter().any(is_asked)
        };
        let mut clause_ends = (1..words.len()).filter(|&at| words[at].clause != words[at - 1].clause);
        let end = clause_ends.find(has_answered)?;
        Some(&self.text.raw[self.lead_span().start..words[end - 1].span.end])
    }

    pub fn leads_with_code(&self) -> bool {
        self.lead.clone().any(|statement| self.text.role(statement) == Role::Code)
    }

    pub fn is_terse(&self) -> bool {
        self.lead_terms().len() <= TERSE_TERMS
    }

    /// The words of the lead after any label that marks it as the answer.
    pub fn words_after_label(&self) -> &[Word] {
        let lead = self.lead_span();
        self.text.words_in(&(lead.start + answer_label(&self.text.raw[lead.clone()]).unwrap_or(0)..lead.end))
    }

    /// The claim, if the lead is one claim and no more.
    pub fn bare_claim(&self) -> Option<&Claim> {
        if self.lead.len() != 1 {
            return None;
        }
        let [claim] = self.text.claims(self.lead.start) else { return None };
        let is_spare = |word: &Word| word.claim.is_some() || ["the", "a", "an"].contains(&&*word.key);
        self.words_after_label().iter().all(is_spare).then_some(claim)
    }

    /// The "yes" or "no" that the lead opens with, and where.
    pub fn says_yes(&self) -> Option<(bool, Span)> {
        let (first, rest) = self.words_after_label().split_first()?;
        let yes = match &*self.text.lower(first) {
            "yes" | "ja" | "oui" | "sí" | "true" | "correct" => true,
            "no" | "nein" | "non" | "false" | "incorrect" => false,
            _ => return None,
        };
        let stands_alone = rest.first().is_none_or(|next| next.clause != first.clause);
        stands_alone.then(|| (yes, first.span.clone()))
    }

    fn non_answer(&self, question: &Question) -> Option<Rule> {
        let text = &self.text;
        if text.statements.is_empty() {
            return Some(Rule::Empty);
        }
        let has_result = self.result.is_some() && (text.statements.len() > 1 || self.bare_claim().is_some());
        if has_result || self.choice.is_some() {
            return None;
        }
        if refusal::is_error(text, question) {
            return Some(Rule::ErrorMessage);
        }
        // After a refusal, advice to ask elsewhere is no answer. A figure, a name or a "however" is one.
        let answers = |statement: usize| {
            let turns = text.words(statement).first().is_some_and(|word| ["however", "but"].contains(&&*word.key));
            let has_news = text.claims(statement).iter().any(|claim| question.is_news(text, claim));
            (turns || has_news) && !refusal::declines(text, statement, question)
        };
        let first = text.assertions().next()?;
        if !refusal::declines(text, first, question) || text.assertions().any(answers) {
            return None;
        }
        let points_at_sources = text.assertions().any(|statement| refusal::finds_sources_silent(text, statement));
        Some(if points_at_sources { Rule::Abstains } else { Rule::Declines })
    }
}

fn blank_all(text: &mut String, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        blank(text, span);
    }
}

/// `text` read again without `spans`. `None` if there are none, or if they are all of it.
fn without(text: &Text, spans: Vec<Span>) -> Option<Text> {
    if spans.is_empty() {
        return None;
    }
    let mut raw = text.raw.clone();
    for span in spans {
        let opens_sentence = text.statement_at(span.start).is_some_and(|at| text.span(at).start == span.start);
        blank(&mut raw, span.clone());
        // What is left now opens the sentence.
        if let Some(first) = raw.get_mut(span.end..span.end + 1).filter(|_| opens_sentence) {
            first.make_ascii_uppercase();
        }
    }
    let rest = Text::read_as(raw, text.language);
    (!rest.statements.is_empty()).then_some(rest)
}

/// Why a JSON document is no answer, if it is none.
fn json_fault(json: &Node, question: &Question) -> Option<Rule> {
    if json.is_blank() {
        return Some(Rule::Empty);
    }
    if json.reports_error() && !question.text.raw.to_lowercase().contains("error") {
        return Some(Rule::ErrorMessage);
    }
    let mut faults = json.scalars().map(|text| Reply::read_field(text, question).fault);
    let first = faults.next()??;
    faults.all(|fault| fault.is_some()).then_some(first.rule)
}
