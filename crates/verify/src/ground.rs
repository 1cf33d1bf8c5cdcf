//! Holds each statement of an answer against the sources.

use nexus_claims::{Claim, Kind, Span, Word};

use crate::compare::Weight;
use crate::figures::{self, Counterpart, Match, Placed};
use crate::judge::{Queue, Scored, Ticket};
use crate::passage::{self, Place};
use crate::question::{Asks, Question};
use crate::reply::{Reply, TERSE_TERMS};
use crate::text::{Terms, Text};
use crate::thresholds::{LIKELY, SURE};
use crate::wording::Wording;
use crate::{Code, conditions, notation, refusal, revision};

/// How much of the sources is shown to the model for one statement: most of its window.
const PREMISE_BYTES: usize = 1600;

/// Something that stands between an answer and the sources.
pub(crate) struct Doubt {
    pub code: Code,
    pub weight: Weight,
    pub span: Span,
    /// The words that it was held against, each with the index of its source.
    pub against: Vec<(usize, Span)>,
}

#[derive(Default)]
pub(crate) struct Grounding {
    pub statements: usize,
    pub backed: usize,
    /// A statement needed a model, and had none.
    pub unsettled: bool,
    pub doubts: Vec<Doubt>,
}

impl Grounding {
    pub fn is_backed(&self) -> bool {
        self.backed > 0 && self.backed == self.statements && self.doubts.is_empty()
    }

    pub fn is_refuted(&self) -> bool {
        self.doubts.iter().any(|doubt| doubt.weight > Weight::Minor)
    }
}

/// A grounding that waits for the model's scores.
pub(crate) struct Planned {
    settled: Grounding,
    asked: Vec<Asked>,
}

struct Asked {
    ticket: Ticket,
    span: Span,
    closest: Option<(usize, Span)>,
    /// A figure that no source has, which the model cannot vouch for.
    unsourced: Option<Span>,
    is_critical: bool,
}

struct Check<'a> {
    reply: &'a Reply<'a>,
    sources: Vec<&'a Text<'a>>,
    question: &'a Question<'a>,
}

/// `None` when there are no sources, or no answer to hold against them.
pub(crate) fn plan(reply: &Reply, sources: &[Text], question: &Question, queue: &mut Queue) -> Option<Planned> {
    if sources.is_empty() || reply.fault.is_some() {
        return None;
    }
    let check = Check { reply, sources: sources.iter().collect(), question };
    let mut planned = Planned { settled: Grounding::default(), asked: Vec::new() };
    planned
        .settled
        .doubts
        .extend(check.misses_the_point().or_else(|| check.leaves_out()).or_else(|| check.other_notation()));
    let text = &reply.text;
    let asserts = |&statement: &usize| {
        reply.lead.contains(&statement)
            || !text.terms(statement).is_empty() && !refusal::declines(text, statement, question)
    };
    for statement in text.assertions().filter(asserts) {
        planned.settled.statements += 1;
        check.statement(statement, &mut planned, queue);
    }
    Some(planned)
}

impl<'a> Check<'a> {
    /// Whether the statement is a bare reply, such as "30 days" or "No", which needs its question to mean anything.
    fn is_bare(&self, statement: usize) -> bool {
        let reply = self.reply;
        let is_short = reply.is_terse() && reply.lead_terms().shared(&self.question.topic) == 0;
        self.question.asks != Asks::Task
            && reply.lead.contains(&statement)
            && (is_short || reply.bare_claim().is_some())
    }

    fn statement(&self, statement: usize, planned: &mut Planned, queue: &mut Queue) {
        let (text, question) = (&self.reply.text, self.question);
        let is_bare = self.is_bare(statement);
        let topic = question.topic.iter().filter(|_| is_bare);
        let terms: Terms = text.terms(statement).iter().chain(topic.clone()).collect();
        let place = text.place(statement);
        let closest = self.closest(&terms, place);

        let doubts = self.by_rule(statement, is_bare, closest);
        if !doubts.is_empty() {
            return planned.settled.doubts.extend(doubts);
        }
        planned.settled.doubts.extend(closest.and_then(|closest| self.changes_conditions(statement, closest)));
        if closest.is_some_and(|closest| self.is_quoted(statement, closest)) {
            return planned.settled.backed += 1;
        }
        let passage = passage::gather(&self.sources, &terms, place, PREMISE_BYTES);
        if !queue.reads(text) || !passage.iter().all(|&(source, _)| queue.reads(self.sources[source])) {
            return planned.settled.unsettled = true;
        }
        let (mut premise, mut hypothesis) = passage::pair(&self.sources, &passage, text, [statement]);
        if is_bare {
            let prompt = question.prompt();
            (premise, hypothesis) = (format!("{prompt} {premise}"), format!("{prompt} {hypothesis}"));
        }
        let is_unsourced = |claim: &&Claim| {
            // A summary may count what its source only lists.
            let is_exact =
                claim.is_figure() && (figures::is_substantial(text, claim) || is_bare) || claim.kind() == Kind::Law;
            let is_sourced = || self.sources.iter().any(|source| figures::is_stated(claim, source, &terms, place));
            is_exact && question.is_news(text, claim) && !is_sourced()
        };
        // The evidence is the statement on the same subject, which need not be the one with the same figure.
        let is_word = |word: &&Word| word.claim.is_none_or(|claim| !text.reading.claims[claim].is_figure());
        let words = text.words(statement).iter().filter(is_word).filter_map(|word| text.term(word));
        let closest = self.closest(&words.chain(topic).collect(), place).or(closest);
        planned.asked.push(Asked {
            ticket: queue.ask(premise, hypothesis),
            span: text.span(statement),
            closest: closest.map(|(source, statement)| (source, self.sources[source].span(statement))),
            unsourced: text.claims(statement).iter().find(is_unsourced).map(|claim| claim.span.clone()),
            is_critical: !question.is_narrow() || self.reply.lead.contains(&statement) || self.reply.is_list(),
        });
    }

    fn changes_conditions(&self, statement: usize, (index, closest): Place) -> Option<Doubt> {
        let (mine, theirs) = ((&self.reply.text, statement), (self.sources[index], closest));
        let doubt = |code, span, theirs| Doubt { code, weight: Weight::Minor, span, against: vec![(index, theirs)] };
        if let Some([span, other]) = conditions::other_connective(mine, theirs) {
            return Some(doubt(Code::MeaningDiffers, span, other));
        }
        // A summary leaves things out by its nature.
        let is_the_answer = self.question.asks != Asks::Task && self.reply.lead.contains(&statement);
        let dropped = is_the_answer.then(|| conditions::dropped(mine, &self.question.text, theirs))??;
        Some(doubt(Code::ConditionDropped, mine.0.span(statement), dropped))
    }

    fn closest(&self, terms: &Terms, place: f32) -> Option<Place> {
        let best = |(index, source): (usize, &&Text)| Some((index, source.most_like(terms, place, 1).pop()?));
        let found = self.sources.iter().enumerate().rev().filter_map(best);
        found.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)).map(|(source, (statement, _))| (source, statement))
    }

    /// Whether the source says the statement in the same words, or gives it in reply to the question.
    fn is_quoted(&self, statement: usize, (source, closest): Place) -> bool {
        let (text, source) = (&self.reply.text, self.sources[source]);
        let (mine, theirs) = (Wording::of(text, [statement]), Wording::of(source, [closest]));
        let covers_topic = source.terms(closest).shared(&self.question.topic) == self.question.topic.len();
        let is_readable = || text.certain_language().is_some() && source.certain_language().is_some();
        let is_reply =
            covers_topic && !self.question.topic.is_empty() && mine.same_reply(&theirs, self.question) && is_readable();
        !source.spelling(closest).ends_with('?') && (mine.same_as(&theirs) || is_reply)
    }

    fn by_rule(&self, statement: usize, is_bare: bool, closest: Option<Place>) -> Vec<Doubt> {
        let text = &self.reply.text;
        let mut doubts = Vec::new();
        for figure in Placed::figures(text, statement) {
            let topic = self.question.topic.iter().filter(|_| is_bare);
            let subject: Terms = figure.subject().iter().chain(topic).collect();
            let (mut confirmed, mut disputed) = (None, None);
            for (index, source) in self.sources.iter().enumerate() {
                let (counterpart, doubt) = self.revised(figure, &subject, source);
                doubts.extend(doubt.map(|(code, new)| Doubt {
                    code,
                    weight: Weight::Minor,
                    span: figure.claim.span.clone(),
                    against: vec![(index, new)],
                }));
                match counterpart {
                    Counterpart::Confirms(other) if other.subject().shared(&subject) > 0 => {
                        confirmed = Some((index, other.claim.span.clone()));
                    }
                    Counterpart::Disputes(code, other) => {
                        disputed = disputed.or(Some((code, (index, other.claim.span.clone()))))
                    }
                    _ => {}
                }
            }
            let Some((code, rival)) = disputed else { continue };
            let (code, weight) = match code {
                _ if confirmed.is_some() => (Code::SourcesDisagree, Weight::Minor),
                Code::AmbiguousFigure | Code::VagueFigure => (code, Weight::Minor),
                // A figure that was worked out differs from those that went into it.
                _ if text.raw.contains('=') => (Code::Unsupported, Weight::Minor),
                _ => (Code::SourceConflict, Weight::Certain),
            };
            doubts.push(Doubt {
                code,
                weight,
                span: figure.claim.span.clone(),
                against: [rival].into_iter().chain(confirmed).collect(),
            });
        }
        if let Some((source, twin)) = closest.filter(|_| doubts.is_empty())
            && let Some((_, span, theirs)) =
                Wording::of(text, [statement]).conflict(&Wording::of(self.sources[source], [twin]))
        {
            doubts.push(Doubt {
                code: Code::SourceConflict,
                weight: Weight::Certain,
                span,
                against: vec![(source, theirs)],
            });
        }
        doubts
    }

    /// What a source says of a figure once its later words are taken in, and any doubt that those raise.
    fn revised(
        &self,
        figure: Placed<'a>,
        subject: &Terms,
        source: &'a Text<'a>,
    ) -> (Counterpart<'a>, Option<(Code, Span)>) {
        let counterpart = figure.counterpart(subject, source);
        let (Counterpart::Confirms(old) | Counterpart::Disputes(_, old)) = counterpart else {
            return (counterpart, None);
        };
        let Some(new) = revision::successor(old) else { return (counterpart, None) };
        let is_past = revision::looks_back(figure.text) || revision::looks_back(&self.question.text);
        let doubt = |code| Some((code, new.claim.span.clone()));
        match (&counterpart, figures::compare(figure.claim, new.claim)) {
            // Which of the two held at some other time is not for the rules to say.
            (Counterpart::Disputes(..), Match::Agrees) => {
                (Counterpart::Silent, doubt(Code::Unsupported).filter(|_| is_past))
            }
            _ if is_past => (counterpart, None),
            (&Counterpart::Disputes(code, _), Match::Differs) => (Counterpart::Disputes(code, new), None),
            (Counterpart::Confirms(_), _) if !figures::is_stated(new.claim, figure.text, subject, 0.0) => {
                (counterpart, doubt(Code::Superseded))
            }
            _ => (counterpart, None),
        }
    }

    /// The sources bear out any vaguer form of what they say, but that is no answer.
    fn leaves_out(&self) -> Option<Doubt> {
        let (reply, question) = (self.reply, self.question);
        let is_news = |text: &Text, claim: &Claim| question.is_news(text, claim) && !claim.is_ordinal();
        let has_figure = reply.text.reading.claims.iter().any(|claim| claim.is_figure() && is_news(&reply.text, claim));
        if matches!(question.asks, Asks::Task | Asks::YesOrNo) || has_figure || reply.denies(question) {
            return None;
        }
        let (source, drawn_from) = self.closest(&reply.lead_terms(), 0.0)?;
        let (passage, terms) = (self.sources[source], self.sources[source].terms(drawn_from));
        let mut news = passage.claims(drawn_from).iter().filter(|claim| is_news(passage, claim));
        let own: Terms = reply.lead_terms().iter().filter(|&term| question.is_new(term)).collect();
        let (code, claim) = if reply.text.statements.len() == 1
            && own.len() > TERSE_TERMS
            && terms.likeness(&reply.lead_terms()) >= 0.5
        {
            (
                Code::MissingFigure,
                news.find(|claim| figures::is_substantial(passage, claim) && claim.kind() != Kind::Date)?,
            )
        } else if question.asks == Asks::Thing
            && !own.iter().any(|term| !passage.with_term(term).is_empty())
            && reply.news(question).is_empty()
        {
            (Code::NoSubstance, news.next()?)
        } else {
            return None;
        };
        Some(Doubt {
            code,
            weight: Weight::Minor,
            span: reply.lead_span(),
            against: vec![(source, claim.span.clone())],
        })
    }

    fn other_notation(&self) -> Option<Doubt> {
        let mut differences =
            self.sources.iter().map(|source| notation::difference(&self.reply.text.raw, &source.raw)).enumerate();
        let (source, [span, theirs]) = differences.find_map(|(source, spans)| Some((source, spans?)))?;
        Some(Doubt { code: Code::CodeDiffers, weight: Weight::Minor, span, against: vec![(source, theirs)] })
    }

    /// A true statement is still no answer if the sources answer the question somewhere else.
    fn misses_the_point(&self) -> Option<Doubt> {
        let (reply, question) = (self.reply, self.question);
        let topic = &question.topic;
        let (source, answering) = self.closest(topic, 0.0).filter(|_| question.asks != Asks::Task)?;
        let (passage, against) = (self.sources[source], vec![(source, self.sources[source].span(answering))]);
        let doubt =
            |code| Some(Doubt { code, weight: Weight::Minor, span: reply.lead_span(), against: against.clone() });
        let has_asked =
            |text: &Text, claims: &[Claim]| claims.iter().any(|c| question.asks_for(c) && question.is_news(text, c));
        if has_asked(passage, passage.claims(answering)) && !has_asked(&reply.text, &reply.text.reading.claims) {
            return doubt(Code::MissingFigure);
        }
        let own = topic.iter().filter(|&term| !reply.text.with_term(term).is_empty());
        // A short answer is taken to be about the question, unless its own words are those of another statement.
        let terms = reply.lead_terms();
        let is_elsewhere = terms.len() > 1 && terms.shared(passage.terms(answering)) == 0;
        let lead: Terms = terms.iter().chain(topic.iter().filter(|_| reply.is_terse() && !is_elsewhere)).collect();
        let drawn_from = self.closest(&lead, 0.0).map(|(source, statement)| self.sources[source].terms(statement));
        let touched: Terms = own.chain(drawn_from.into_iter().flat_map(Terms::iter)).collect();
        if 2 * touched.shared(topic) <= passage.terms(answering).shared(topic) { doubt(Code::OffTopic) } else { None }
    }
}

impl Planned {
    pub fn resolve(self, scored: &Scored) -> Grounding {
        let mut grounding = self.settled;
        for Asked { ticket, span, closest, unsourced, is_critical } in self.asked {
            let scores = scored[ticket];
            let (code, weight, span) = match unsourced {
                _ if scores.contradiction >= SURE && is_critical => (Code::SourceConflict, Weight::Likely, span),
                _ if scores.contradiction >= LIKELY => (Code::SourceConflict, Weight::Minor, span),
                Some(figure) => (Code::Unsupported, Weight::Minor, figure),
                None if scores.entailment < LIKELY => (Code::Unsupported, Weight::Minor, span),
                None => {
                    grounding.backed += 1;
                    continue;
                }
            };
            grounding.doubts.push(Doubt { code, weight, span, against: closest.into_iter().collect() });
        }
        grounding
    }
}
