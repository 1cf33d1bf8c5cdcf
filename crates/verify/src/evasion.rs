//! Answers that are not wrong, because they do not say enough to be.

use nexus_claims::{Claim, Kind, Span, WordClass};

use crate::compare::Relation;
use crate::question::{Asks, Question};
use crate::reply::{Reply, TERSE_TERMS};
use crate::{Code, figures, lead};

/// How many of an answer's figures are looked for in the others.
const FIGURES: usize = 64;

pub(crate) struct Evasion {
    pub agent: usize,
    pub code: Code,
    /// Two or more others answer what this one does not.
    pub is_certain: bool,
    /// What another agent said instead.
    pub instead: Option<(usize, Span)>,
}

pub(crate) fn find(replies: &[Reply], relations: &[(usize, usize, Relation)], question: &Question) -> Vec<Evasion> {
    let answering = || (0..replies.len()).filter(|&agent| replies[agent].fault.is_none());
    let evasion = |agent: usize| {
        let others: Vec<_> = answering().filter(|&other| other != agent).collect();
        let own = relations.iter().filter(|(first, second, _)| [first, second].contains(&&agent));
        let is_alone = !own.clone().any(|(.., relation)| relation.agreed || relation.unsettled);
        let others_agree = relations.iter().any(|(a, b, relation)| ![a, b].contains(&&agent) && relation.agrees());
        let check = Check { agent, replies, others, question, is_alone, others_agree };
        let says_otherwise = own.clone().any(|(.., relation)| relation.conflicts());
        (replies[agent].json.is_none() && !says_otherwise)
            .then(|| check.missing_figures().or_else(|| check.no_substance()).or_else(|| check.off_topic()))?
    };
    answering().filter_map(evasion).collect()
}

struct Check<'a> {
    agent: usize,
    replies: &'a [Reply<'a>],
    others: Vec<usize>,
    question: &'a Question<'a>,
    /// No other answer agrees with this one.
    is_alone: bool,
    /// Two of the others agree with each other.
    others_agree: bool,
}

impl<'a> Check<'a> {
    fn has_news(&self, agent: usize, choose: impl Fn(&Claim) -> bool) -> bool {
        let reply = &self.replies[agent];
        let is_news = |claim: &Claim| choose(claim) && self.question.is_news(&reply.text, claim);
        reply.result.is_some() || reply.text.reading.claims.iter().any(is_news)
    }

    /// Of the claims that `pick` takes from an answer, those that most of the others give.
    fn common(&self, pick: impl Fn(&'a Reply<'a>) -> Vec<&'a Claim>) -> Option<(usize, Vec<&'a Claim>, usize)> {
        self.others.iter().find_map(|&first| {
            let voices =
                |claim: &Claim| self.others.iter().filter(|&&other| lead::states(&self.replies[other], claim)).count();
            let mut claims = pick(&self.replies[first]);
            claims.retain(|claim| !claim.negated && 2 * voices(claim) > self.others.len());
            claims.first().map(|claim| voices(claim)).map(|voices| (first, claims, voices))
        })
    }

    fn evasion(&self, code: Code, is_certain: bool, instead: Option<(usize, &Claim)>) -> Option<Evasion> {
        let instead = instead.map(|(agent, claim)| (agent, claim.span.clone()));
        Some(Evasion { agent: self.agent, code, is_certain: is_certain && self.others_agree, instead })
    }

    fn missing_figures(&self) -> Option<Evasion> {
        let (reply, question) = (&self.replies[self.agent], self.question);
        if self.has_news(self.agent, Claim::is_figure) {
            return None;
        }
        let asked =
            |other: &'a Reply<'a>| other.news(question).into_iter().filter(|claim| question.asks_for(claim)).collect();
        if let Some((other, figures, voices)) = self.common(asked) {
            return self.evasion(
                Code::MissingFigure,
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
        let spoken_of = |other: &'a Reply<'a>| {
            let is_spoken_of = |claim: &&Claim| {
                let terms = claim.about.iter().filter_map(|&word| other.text.term(&other.text.reading.words[word]));
                2 * terms.filter(|&term| !reply.text.with_term(term).is_empty()).count() >= claim.about.len()
            };
            let claims = if question.is_narrow() && !other.is_list() {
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
            Code::MissingFigure,
            voices > 1
                && (figures.len() > 1
                    || self.is_alone
                        && !self.has_news(self.agent, |_| true)
                        && reply.own_terms(question) > TERSE_TERMS),
            Some((other, figures[0])),
        )
    }

    /// A sentence that has none of the question's words, nor the figure that it asks for.
    fn off_topic(&self) -> Option<Evasion> {
        let (reply, question) = (&self.replies[self.agent], self.question);
        let wants_figure = question.asks == Asks::Amount && !question.topic.is_empty();
        let is_sentence = reply.own_terms(question) >= TERSE_TERMS && reply.text.raw.trim_end().ends_with('.');
        let touches_topic = question.topic.iter().any(|term| !reply.text.with_term(term).is_empty());
        let is_off = wants_figure && is_sentence && !touches_topic && !self.has_news(self.agent, Claim::is_figure);
        self.evasion(Code::OffTopic, false, None).filter(|_| is_off)
    }

    fn no_substance(&self) -> Option<Evasion> {
        let (reply, question) = (&self.replies[self.agent], self.question);
        let text = &reply.text;
        // The question's own words can answer a choice, but not when they are the question again.
        let is_verbatim = text.reading.words.iter().map(|word| &word.key).eq(question
            .text
            .reading
            .words
            .iter()
            .map(|word| &word.key));
        let asks_back =
            text.raw.trim_end().ends_with('?') && reply.own_terms(question) == 0 && text.statements.len() == 1;
        if asks_back || is_verbatim && question.text.raw.contains('?') || text.raw.trim() == question.text.raw.trim() {
            return self.evasion(Code::NoSubstance, false, None);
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
            return self.evasion(Code::NoSubstance, false, None);
        }
        // Any name bears out "someone does", so the model's agreement needs a word in common behind it.
        let mut own = reply.lead_terms().iter().filter(|&term| question.is_new(term)).collect::<Vec<_>>().into_iter();
        let is_echoed =
            own.any(|term| self.others.iter().any(|&other| !self.replies[other].text.with_term(term).is_empty()));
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
            || self.others.iter().any(|&other| self.replies[other].own_terms(question) <= TERSE_TERMS)
                && claims[0].kind() == Kind::Name;
        self.evasion(
            Code::NoSubstance,
            voices > 1 && self.is_alone && is_the_point && reply.own_terms(question) > TERSE_TERMS,
            Some((other, claims[0])),
        )
    }
}
