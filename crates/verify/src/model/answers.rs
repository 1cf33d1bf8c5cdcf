//! Scores two answers against each other: their leads, and the details that both speak of.

use super::scorer::Scorer;
use super::{SETTLED, Scores, passage, spelling};
use crate::budget::Stop;
use crate::read::Documents;
use crate::read::question::Question;
use crate::read::reply::Reply;
use crate::read::text::Text;
use crate::rules::answers::details::{Alignment, Detail};
use crate::rules::answers::lead::Lead;
use crate::rules::answers::{Comparison, Pair, Prose};

/// How much of one answer is the premise for the other's lead.
const PREMISE_BYTES: usize = 400;

/// One for a pair in prose, or one for each differing value of a pair in JSON.
pub(crate) type PairScores = Vec<ProseScores>;

#[derive(Default)]
pub(crate) struct ProseScores {
    /// How each answer bears on the other's lead. Empty without a model, and one is enough if it settles the matter.
    pub lead: Vec<LeadScores>,
    /// In the order of the details.
    pub details: [Vec<Option<DetailScores>>; 2],
}

pub(crate) struct LeadScores {
    pub whole: Scores,
    /// The same, for the lead without what it adds after answering.
    pub gist: Scores,
    pub can_entail: bool,
}

pub(crate) struct DetailScores {
    /// How the other answer bears on the statement.
    pub forward: Scores,
    /// How this answer bears on the statement's twin.
    pub backward: Option<Scores>,
}

pub(super) fn score(documents: &Documents, pairs: &[Pair], scorer: &mut Scorer) -> Result<Vec<PairScores>, Stop> {
    let mut all = Vec::new();
    for pair in pairs {
        let mut scores = Vec::new();
        match &pair.comparison {
            Comparison::Prose(prose) => {
                let replies = pair.agents.map(|agent| &documents.replies[agent]);
                scores.push(score_prose(replies, &documents.question, prose, scorer)?);
            }
            Comparison::Fields(fields) => {
                for values in &fields.others {
                    scores.push(score_prose(values.replies.each_ref(), &values.question, &values.comparison, scorer)?);
                }
            }
        }
        all.push(scores);
    }
    Ok(all)
}

fn score_prose(
    replies: [&Reply; 2],
    question: &Question,
    prose: &Prose,
    scorer: &mut Scorer,
) -> Result<ProseScores, Stop> {
    let mut scores = ProseScores::default();
    if !scorer.has_models() {
        return Ok(scores);
    }
    let open_bytes = |side: usize| -> usize {
        let open = prose.details[side].iter().filter(|detail| matches!(detail.alignment, Alignment::Open(_)));
        open.map(|detail| 2 * replies[side].text.span(detail.statement).len()).sum()
    };
    // A twin's pair is scored once for both sides, so only the larger side is sure to come.
    scorer.budget.expect_for_model(open_bytes(0).max(open_bytes(1)))?;
    if let Lead::Open { can_entail, .. } = prose.lead {
        // The fuller answer is the likelier to bear out the other, which then settles it.
        let fuller = usize::from(replies[0].lead_span().len() < replies[1].lead_span().len());
        for from in [fuller, 1 - fuller] {
            let Some(lead) = score_lead(replies[from], replies[1 - from], question, can_entail[from], scorer)? else {
                break;
            };
            let is_settled = lead.can_entail && lead.whole.entailment > (lead.whole.contradiction + 1.0) / 2.0;
            scores.lead.push(lead);
            if is_settled {
                break;
            }
        }
    }
    for side in 0..2 {
        for detail in &prose.details[side] {
            scores.details[side].push(score_detail(&replies[side].text, &replies[1 - side].text, detail, scorer)?);
        }
    }
    Ok(scores)
}

fn score_lead(
    from: &Reply,
    to: &Reply,
    question: &Question,
    can_entail: bool,
    scorer: &mut Scorer,
) -> Result<Option<LeadScores>, Stop> {
    let mut statements: Vec<usize> = from.lead.clone().collect();
    if from.result.is_none() {
        statements.extend(passage::from_answer(&from.text, &to.lead_terms(), PREMISE_BYTES));
    }
    let lines = lines(&from.text, &statements);
    let prompt = question.prompt();
    let premise = format!("{prompt} {}", spelling::premise(&lines));
    let hypothesis = spelling::hypothesis(&lines, &to.text, to.lead.clone());
    let Some(whole) = scorer.score(premise.clone(), format!("{prompt} {hypothesis}"))? else { return Ok(None) };
    let mut gist = None;
    if let Some(words) = to.gist(question).filter(|_| can_entail && whole.entailment < SETTLED) {
        gist = scorer.score(premise, format!("{prompt} {}.", spelling::without_markup(words)))?;
    }
    Ok(Some(LeadScores { whole, gist: gist.unwrap_or(whole), can_entail }))
}

fn score_detail(text: &Text, other: &Text, detail: &Detail, scorer: &mut Scorer) -> Result<Option<DetailScores>, Stop> {
    let Alignment::Open(open) = &detail.alignment else { return Ok(None) };
    let mut score = |from: &Text, statements: &[usize], to: &Text, statement: usize| {
        let lines = lines(from, statements);
        scorer.score(spelling::premise(&lines), spelling::hypothesis(&lines, to, [statement]))
    };
    let Some(forward) = score(other, &open.covering, text, detail.statement)? else { return Ok(None) };
    let backward = match &open.covering_twin {
        Some(covering) if forward.entailment < SETTLED => score(text, covering, other, open.covering[0])?,
        _ => None,
    };
    Ok(Some(DetailScores { forward, backward }))
}

fn lines<'a>(text: &'a Text, statements: &[usize]) -> Vec<spelling::Line<'a>> {
    let mut statements = statements.to_vec();
    statements.sort_unstable();
    statements.dedup();
    statements.into_iter().map(|statement| (text, statement)).collect()
}
