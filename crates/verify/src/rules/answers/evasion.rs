//! Answers that are not wrong, because they do not say enough to be.

use nexus_claims::{Claim, Kind, Span, WordClass};

use super::lead;
use crate::Rule;
use crate::read::conclusion::TERSE_TERMS;
use crate::read::question::{Asks, Question};
use crate::read::reply::Reply;
use crate::rules::figures;

/// How many of an answer's figures are looked for in the others.
const FIGURES: usize = 64;

pub(crate) struct Evasion {
    pub rule: Rule,
    /// Two or more others answer what this one does not.
    pub is_certain: bool,
    /// What another agent said instead.
    pub instead: Option<(usize, Span)>,
}

/// One answer among the others.
pub(crate) struct Check<'a> {
    pub agent: usize,
    pub replies: &'a [Reply],
    pub others: Vec<usize>,
    pub question: &'a Question,
    /// No other answer agrees with this one.
    pub is_alone: bool,
    /// Two of the others agree with each other.
    pub others_agree: bool,
}

impl<'a> Check<'a> {
    pub fn find(&self) -> Option<Evasion> {
        let reply = &self.replies[self.agent];
        if reply.json.is_some() || reply.choice.is_some() || reply.leads_with_code() {
            return None;
        }
        self.missing_figures().or_else(|| self.no_substance()).or_else(|| self.off_topic())
    }

    fn has_news(&self, agent: usize, choose: impl Fn(&Claim) -> bool) -> bool {
        let reply = &self.replies[agent];
        let is_news = |claim: &Claim| choose(claim) && self.question.is_news(&reply.text, claim);
        reply.result.is_some() || reply.text.reading.claims.iter().any(is_news)
    }

    /// Of the claims that `pick` takes from an answer, those that most of the others give.
    fn common(&self, pick: impl Fn(&'a Reply) -> Vec<&'a Claim>) -> Option<(usize, Vec<&'a Claim>, usize)> {
        self.others.iter().find_map(|&first| {
            let voices =
                |claim: &Claim| self.others.iter().filter(|&&other| lead::states(&self.replies[other], claim)).count();
            let mut claims = pick(&self.replies[first]);
            claims.retain(|claim| !claim.negated && 2 * voices(claim) > self.others.len());
            claims.first().map(|claim| voices(claim)).map(|voices| (first, claims, voices))
        })
    }

    fn evasion(&self, rule: Rule, is_certain: bool, instead: Option<(usize, &Claim)>) -> Option<Evasion> {
        let instead = instead.map(|(agent, claim)| (agent, claim.span.clone()));
        Some(Evasion { rule, is_certain: is_certain && self.others_agree, instead })
    }

    fn missing_figures(&self) -> Option<Evasion> {
        let (reply, question) = (&self.replies[self.agent], self.question);
        if self.has_news(self.agent, Claim::is_figure) {
            return None;
        }
        let asked =
            |other: &'a Reply| other.news(question).into_iter().filter(|claim| question.asks_for(claim)).collect();
        if let Some((other, figures, voices)) = self.common(asked) {
            return self.evasion(
                Rule::FigureLeftOut,
                voices > 1 && (question.asks == Asks::Amount || self.is_alone),
                Some((other, figures[0])),
            );
        }
        // A short right answer is no evasion, and neither is one that gives the name that was asked for.
        let names_reply = |claim: &Claim| {
            claim.kind() == Kind::Name && self.others.iter().any(|&other| lead::states(&self.replies[other], claim))
        };
        let is_short = reply.text.statements.len() == 1
            && reply.is_terse()
            && !self.is_alone
            && reply.lead_terms().shared(&question.topic) == 0;
        if is_short || question.asks == Asks::YesOrNo || question.is_narrow() && self.has_news(self.agent, names_reply)
        {
            return None;
        }
        // The figures whose subjects this answer speaks of.
        let spoken_of = |other: &'a Reply| {
            let is_spoken_of = |claim: &&Claim| {
                let terms = claim.about.iter().filter_map(|&word| other.text.term(&other.text.reading.words[word]));
                2 * terms.filter(|&term| reply.text.has_term(term)).count() >= claim.about.len()
            };
            let claims = if question.is_narrow() && !other.is_list {
                other.news(question)
            } else {
                other.text.reading.claims.iter().collect()
            };
            // To a question about a thing, a date or a small count in words is background.
            let is_background = |claim: &Claim| {
                !figures::is_substantial(&other.text, claim)
                    || claim.is_ordinal()
                    || claim.kind() == Kind::Date
                        && other.news(question).first().is_some_and(|first| !first.is_figure())
            };
            let figures = claims
                .into_iter()
                .filter(|claim| claim.is_figure() && question.is_news(&other.text, claim) && !is_background(claim));
            figures.filter(is_spoken_of).take(FIGURES).collect()
        };
        let (other, figures, voices) = self.common(spoken_of)?;
        self.evasion(
            Rule::FigureLeftOut,
            voices > 1
                && (figures.len() > 1
                    || self.is_alone
                        && !self.has_news(self.agent, |_| true)
                        && reply.own_terms(question).len() > TERSE_TERMS),
            Some((other, figures[0])),
        )
    }

    /// A sentence that has none of the question's words, nor the figure that it asks for.
    fn off_topic(&self) -> Option<Evasion> {
        let (reply, question) = (&self.replies[self.agent], self.question);
        let wants_figure = question.asks == Asks::Amount && !question.topic.is_empty();
        let is_sentence = reply.own_terms(question).len() >= TERSE_TERMS && reply.text.raw.trim_end().ends_with('.');
        let touches_topic = question.topic.iter().any(|term| reply.text.has_term(term));
        let is_off = wants_figure && is_sentence && !touches_topic && !self.has_news(self.agent, Claim::is_figure);
        self.evasion(Rule::OffTopic, false, None).filter(|_| is_off)
    }

    fn no_substance(&self) -> Option<Evasion> {
        let (reply, question) = (&self.replies[self.agent], self.question);
        let text = &reply.text;
        // The question's own words can answer a choice, but not when they are the question again.
        let asked = question.text.reading.words.iter().map(|word| &word.key);
        let is_verbatim = text.reading.words.iter().map(|word| &word.key).eq(asked);
        let asks_back =
            text.raw.trim_end().ends_with('?') && reply.own_terms(question).is_empty() && text.statements.len() == 1;
        if asks_back || is_verbatim && question.text.raw.contains('?') || text.raw.trim() == question.text.raw.trim() {
            return self.evasion(Rule::Echo, false, None);
        }
        if self.has_news(self.agent, |_| true) {
            return None;
        }
        let denies = text.reading.words.iter().any(|word| word.class == WordClass::Negation);
        let adds_nothing =
            !text.reading.words.iter().filter_map(|word| text.term(word)).any(|term| question.is_new(term));
        // To a choice, the question's own words are an answer.
        let is_echo = adds_nothing
            && !question.offers_answers()
            && reply.lead_terms().shared(&question.topic) == question.topic.len()
            && !question.topic.is_empty();
        let gives_no_amount = question.asks == Asks::Amount && !reply.is_terse() && text.reading.claims.is_empty();
        if !denies && (is_echo || gives_no_amount) {
            return self.evasion(if is_echo { Rule::Echo } else { Rule::NothingSpecific }, false, None);
        }
        // Any name bears out "someone does", so the model's agreement needs a word in common behind it.
        let own = reply.own_terms(question);
        let is_echoed = own.iter().any(|term| self.others.iter().any(|&other| self.replies[other].text.has_term(term)));
        let is_vague = question.asks == Asks::Thing
            && !is_echoed
            && !adds_nothing
            && reply.lead_terms().shared(&question.topic) > 0;
        if denies || !is_vague && (!self.is_alone || reply.is_terse()) {
            return None;
        }
        let (other, claims, voices) = self.common(|other| other.news(question))?;
        // One name that others mention in passing does not show that it had to be said.
        let is_the_point = claims.len() > 1
            || claims[0].is_figure()
            || self.others.iter().any(|&other| self.replies[other].own_terms(question).len() <= TERSE_TERMS)
                && claims[0].kind() == Kind::Name;
        self.evasion(
            Rule::NothingSpecific,
            voices > 1 && self.is_alone && is_the_point && reply.own_terms(question).len() > TERSE_TERMS,
            Some((other, claims[0])),
        )
    }
}
