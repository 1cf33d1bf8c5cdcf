//! From the checks and scores of two answers, to whether they agree.

use nexus_claims::Span;

use super::thresholds::{ACCUSES, CONTRADICTS, LIKELY, REPLY_FOLLOWS, SURE};
use crate::model::answers::{DetailScores, LeadScores, ProseScores};
use crate::read::Documents;
use crate::read::question::{Asks, Question};
use crate::read::reply::Reply;
use crate::rules::Weight;
use crate::rules::answers::details::{Alignment, OpenDetail};
use crate::rules::answers::fields::Fields;
use crate::rules::answers::lead::{Lead, Shared};
use crate::rules::answers::{Comparison, Objection, Pair, Prose};
use crate::{Rule, Scores, Support};

#[derive(Default)]
pub(super) struct Relation {
    /// The positive evidence that both give the same answer.
    pub agreed: Option<Support>,
    /// Part of the comparison needed a model, and had none.
    pub unsettled: bool,
    pub objections: Vec<Objection>,
    /// For each answer, its statements that the other bears out.
    pub borne_out: [Vec<(usize, Support)>; 2],
    /// The model's strongest entailment and mean contradiction between the leads.
    pub lead_scores: Option<Scores>,
}

impl Relation {
    pub fn weigh(pair: &Pair, scores: &[ProseScores], documents: &Documents) -> Self {
        match &pair.comparison {
            Comparison::Prose(prose) => Self::of_prose(
                pair.agents.map(|agent| &documents.replies[agent]),
                &documents.question,
                prose,
                &scores[0],
            ),
            Comparison::Fields(fields) => Self::of_fields(fields, scores),
        }
    }

    pub fn weight(&self) -> Option<Weight> {
        self.objections.iter().map(|objection| objection.weight).max()
    }

    pub fn conflicts(&self) -> bool {
        self.objections.iter().any(|objection| objection.weight > Weight::Minor)
    }

    pub fn agrees(&self) -> bool {
        self.agreed.is_some() && !self.conflicts()
    }

    fn of_prose(replies: [&Reply; 2], question: &Question, prose: &Prose, scores: &ProseScores) -> Self {
        let mut relation = Self { objections: prose.objections.clone(), ..Self::default() };
        let mut lead_needs_model = false;
        match prose.lead {
            Lead::Agreed(support) => relation.agreed = Some(support),
            Lead::NotAgreed => {}
            Lead::Open { .. } if scores.lead.is_empty() => lead_needs_model = true,
            Lead::Open { shared, .. } => {
                relation.weigh_leads(shared, &scores.lead, replies.map(Reply::lead_span), question)
            }
        }
        for side in 0..2 {
            for (at, detail) in prose.details[side].iter().enumerate() {
                match (&detail.alignment, scores.details[side].get(at).and_then(Option::as_ref)) {
                    (Alignment::Extra, _) => {}
                    (Alignment::Same, _) => relation.borne_out[side].push((detail.statement, Support::SameWords)),
                    (Alignment::Open(_), None) => relation.unsettled = true,
                    (Alignment::Open(open), Some(scores)) if is_borne_out(open, scores) => {
                        relation.borne_out[side].push((detail.statement, Support::SameMeaning));
                    }
                    (Alignment::Open(open), Some(scores)) => {
                        let Some((rule, weight)) = objection_to_detail(open, scores) else { continue };
                        let spans =
                            [replies[side].text.span(detail.statement), replies[1 - side].text.span(open.covering[0])];
                        let objection = Objection { rule, weight, spans };
                        relation.objections.push(if side == 0 { objection } else { objection.reversed() });
                    }
                }
            }
        }
        // The model takes any two pieces of code for a contradiction.
        if relation.objections.iter().any(|objection| objection.rule == Rule::OtherCode) {
            relation.objections.retain(|objection| objection.rule != Rule::ModelConflict);
        }
        let is_mostly_borne_out = |side: usize| {
            let borne_out = relation.borne_out[side].len();
            borne_out > 0 && 2 * borne_out >= prose.details[side].len()
        };
        if !question.is_narrow() && (0..2).any(is_mostly_borne_out) {
            relation.agreed = relation.agreed.or(Some(Support::SameMeaning));
        } else if question.asks == Asks::Task && prose.details.iter().all(|details| details.len() > 1) {
            // A task has no one point, so a shared first sentence proves nothing about the rest.
            relation.agreed = None;
        }
        relation.unsettled |= lead_needs_model && relation.agreed.is_none();
        relation
    }

    fn weigh_leads(&mut self, shared: Shared, directions: &[LeadScores], spans: [Span; 2], question: &Question) {
        let entailing = || directions.iter().filter(|direction| direction.can_entail);
        let whole = entailing().map(|direction| direction.whole.entailment).fold(0.0, f32::max);
        let gist = entailing().map(|direction| direction.gist.entailment).fold(0.0, f32::max);
        let contradiction = directions.iter().map(|direction| direction.whole.contradiction).sum::<f32>() / 2.0;
        self.lead_scores = Some(Scores { entailment: whole, contradiction });
        if whole >= REPLY_FOLLOWS && whole > contradiction {
            self.agreed = Some(Support::SameMeaning);
            return;
        }
        self.agreed = match shared {
            Shared::Figures { is_reply } if (is_reply || gist >= LIKELY) && contradiction < LIKELY => {
                Some(Support::SameReply)
            }
            Shared::Reply if contradiction < CONTRADICTS => Some(Support::SameReply),
            Shared::Nothing if gist >= LIKELY && contradiction < CONTRADICTS => Some(Support::SameMeaning),
            _ => None,
        };
        if self.agreed.is_none() && contradiction >= LIKELY {
            let is_strong = shared == Shared::Nothing && contradiction >= ACCUSES && !question.is_open();
            let weight = if is_strong { Weight::Likely } else { Weight::Minor };
            self.objections.push(Objection { rule: Rule::ModelConflict, weight, spans });
        }
    }

    fn of_fields(fields: &Fields, scores: &[ProseScores]) -> Self {
        let agreed = (fields.same + fields.others.len() > 0).then_some(Support::SameFields);
        let mut whole = Self { agreed, objections: fields.objections.clone(), ..Self::default() };
        for (values, scores) in fields.others.iter().zip(scores) {
            let value = Self::of_prose(values.replies.each_ref(), &values.question, &values.comparison, scores);
            whole.unsettled |= value.unsettled;
            if value.unsettled && value.agreed.is_none() {
                whole.agreed = None;
            }
            let (rule, weight) = match value.objections.iter().max_by_key(|objection| objection.weight) {
                Some(worst) if worst.weight > Weight::Minor => (Rule::OtherValue, worst.weight),
                Some(worst) => (worst.rule, worst.weight),
                None if value.agreed.is_some() || value.unsettled => continue,
                None => (Rule::OtherValue, Weight::Minor),
            };
            whole.objections.push(Objection { rule, weight, spans: values.spans.clone() });
        }
        whole
    }
}

fn is_borne_out(open: &OpenDetail, scores: &DetailScores) -> bool {
    scores.forward.entailment >= if open.is_near_copy { SURE } else { LIKELY }
}

fn objection_to_detail(open: &OpenDetail, scores: &DetailScores) -> Option<(Rule, Weight)> {
    let contradiction = scores.forward.contradiction;
    let Some(backward) = scores.backward else {
        let needed = if open.is_critical { CONTRADICTS } else { SURE };
        return (contradiction >= needed).then_some((Rule::ModelConflict, Weight::Minor));
    };
    if backward.entailment >= SURE && contradiction < CONTRADICTS {
        None
    } else if open.is_critical && (contradiction + backward.contradiction) / 2.0 >= CONTRADICTS {
        Some((Rule::ModelConflict, Weight::Likely))
    } else if contradiction >= CONTRADICTS {
        Some((Rule::ModelConflict, Weight::Minor))
    } else {
        open.is_critical.then_some((Rule::ModelDiffers, Weight::Minor))
    }
}
