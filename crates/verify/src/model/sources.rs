//! Scores an answer against the sources: the reader looks at all of it, and the judge at its riskiest statements.

use nexus_claims::Span;

use super::scorer::Scorer;
use super::{Reader, SETTLED, Scores, Signals, passage, reading, spelling};
use crate::budget::Stop;
use crate::read::Documents;
use crate::read::reply::Reply;
use crate::rules::Weight;
use crate::rules::sources::{Hypothesis, SourceCheck, StatementCheck};

/// Against sources as short as this, the judge costs little, and looks at every statement.
const SHORT_SOURCE_BYTES: usize = 600;
/// The most of the sources that the judge is shown for one statement, which is most of its window.
const PASSAGE_BYTES: usize = 1600;
/// The size of a passage of two or three sentences.
const NEAR_BYTES: usize = 450;
/// How many of an answer's statements get a second look, apart from those that a rule would accuse.
const SECOND_LOOKS: usize = 2;
/// With sources of up to this size, only the riskiest statement gets one, and only from this risk.
const READ_WHOLE_BYTES: usize = 2000;
const DOUBTFUL: f32 = 0.25;
/// For a longer answer, one more for each so many statements.
const STATEMENTS_PER_LOOK: usize = 12;
/// How many statements get one for being a source's with a word changed.
const NEAR_COPIES: usize = 8;
/// How many of the rules' accusations are put to the judge. More would change nothing.
const ACCUSATIONS: usize = 8;

/// In the order of the [`SourceCheck`].
#[derive(Default)]
pub(crate) struct SourceScores {
    pub statements: Vec<StatementScores>,
    pub open_doubts: Vec<Option<Scores>>,
    /// No model covers the case, and the rules' silence cannot be taken for a finding.
    pub lacks_model: bool,
}

#[derive(Clone, Default)]
pub(crate) struct StatementScores {
    /// The judge's. For a "no", they are those of the denial.
    pub judged: Option<Scores>,
    pub read: Option<Read>,
    /// The judge was shown the sources whole, and they are short, which is where its contradictions can be trusted.
    pub saw_all_sources: bool,
}

#[derive(Clone)]
pub(crate) struct Read {
    pub risk: f32,
    pub riskiest_words: Span,
    pub signals: Signals,
}

pub(super) fn score(
    reply: &Reply,
    check: &SourceCheck,
    documents: &Documents,
    scorer: &mut Scorer,
) -> Result<SourceScores, Stop> {
    let mut scores = SourceScores {
        statements: vec![StatementScores::default(); check.statements.len()],
        ..SourceScores::default()
    };
    for open in &check.open_doubts {
        scores.open_doubts.push(scorer.score(open.premise.clone(), open.hypothesis.clone())?);
    }
    if reply.fault.is_some() {
        scores.lacks_model = scorer.judge()?.is_none();
    }
    let all = || 0..check.statements.len();
    let is_open = |at: &usize| check.statements[*at].is_open();
    let accuses = |at: &usize| check.statements[*at].doubts.iter().any(|doubt| doubt.weight == Weight::Likely);
    let (readable, mut to_judge): (Vec<usize>, Vec<usize>) =
        all().filter(is_open).partition(|&at| is_readable(&check.statements[at]));
    to_judge.extend(all().filter(accuses).take(ACCUSATIONS));

    let is_long = documents.sources.bytes() > SHORT_SOURCE_BYTES && reply.json.is_none();
    let reader = if is_long && !readable.is_empty() { scorer.reader()? } else { None };
    let mut passage_bytes = PASSAGE_BYTES;
    let mut against_original = Vec::new();
    match reader {
        Some(reader) => {
            read(reply, check, documents, reader, scorer, &mut scores)?;
            let (mut read, unread): (Vec<usize>, Vec<usize>) =
                readable.iter().partition(|&&at| scores.statements[at].read.is_some());
            let risk = |at: usize| scores.statements[at].read.as_ref().map_or(1.0, |read| read.risk);
            read.sort_by(|&a, &b| risk(b).total_cmp(&risk(a)));
            let near_copies: Vec<usize> =
                read.iter().copied().filter(|&at| check.statements[at].is_near_copy).collect();
            if read.len() > SECOND_LOOKS && documents.sources.bytes() <= READ_WHOLE_BYTES {
                // The reader saw all of such sources at once, and the judge adds little unless it is in doubt.
                read.truncate(1 + read.len() / STATEMENTS_PER_LOOK);
                read.retain(|&at| risk(at) >= DOUBTFUL);
            } else {
                read.truncate(SECOND_LOOKS + read.len() / STATEMENTS_PER_LOOK);
            }
            // The reader has seen the rest, so the judge needs only the part that bears on its statement.
            passage_bytes = (documents.sources.bytes() * 2 / 5).clamp(NEAR_BYTES, PASSAGE_BYTES);
            against_original.extend(near_copies.into_iter().filter(|at| !read.contains(at)).take(NEAR_COPIES));
            to_judge.extend(&against_original);
            to_judge.extend(read.into_iter().chain(unread));
        }
        None => to_judge.extend(readable),
    }
    if to_judge.is_empty() || !scorer.has_models() {
        return Ok(scores);
    }
    scorer.budget.expect_for_model(to_judge.len() * documents.sources.bytes().min(passage_bytes) / 2)?;
    for at in to_judge {
        let own = &mut scores.statements[at];
        // A passage always has its closest statement, which is all that a near copy needs.
        let passage_bytes = if against_original.contains(&at) { 0 } else { passage_bytes };
        own.judged = judge_near_then_wide(reply, &check.statements[at], documents, passage_bytes, scorer)?;
        own.saw_all_sources = documents.sources.bytes() <= SHORT_SOURCE_BYTES;
        if let (Some(reader), Some(read)) = (reader, &mut own.read) {
            read.signals.second_look = own.judged;
            read.risk = scorer.risk(reader, &read.signals)?;
        }
    }
    Ok(scores)
}

/// The reader sees only the answer's own words and the sources.
fn is_readable(check: &StatementCheck) -> bool {
    matches!(check.hypothesis, Hypothesis::Own) && check.workings.is_empty()
}

fn read(
    reply: &Reply,
    check: &SourceCheck,
    documents: &Documents,
    reader: &dyn Reader,
    scorer: &mut Scorer,
    scores: &mut SourceScores,
) -> Result<(), Stop> {
    let mut readings = reading::read(&reply.text, check, documents, reader, scorer)?;
    for (check, scores) in check.statements.iter().zip(&mut scores.statements).filter(|(check, _)| is_readable(check)) {
        if let Some(reading) = readings[check.statement].take() {
            let signals = Signals { reading: reading.signals, second_look: None };
            scores.read =
                Some(Read { risk: scorer.risk(reader, &signals)?, riskiest_words: reading.riskiest_words, signals });
        }
    }
    Ok(())
}

/// Among many sentences a model can miss the one that says it, so it first sees the closest few alone.
fn judge_near_then_wide(
    reply: &Reply,
    check: &StatementCheck,
    documents: &Documents,
    passage_bytes: usize,
    scorer: &mut Scorer,
) -> Result<Option<Scores>, Stop> {
    if documents.sources.bytes().min(passage_bytes) < 2 * NEAR_BYTES {
        return judge(reply, check, documents, passage_bytes, scorer);
    }
    let Some(near) = judge(reply, check, documents, NEAR_BYTES, scorer)? else { return Ok(None) };
    if near.entailment >= SETTLED {
        return Ok(Some(near));
    }
    let wide = judge(reply, check, documents, passage_bytes, scorer)?;
    Ok(wide.filter(|wide| wide.entailment >= near.entailment || near.entailment < 0.5).or(Some(near)))
}

fn judge(
    reply: &Reply,
    check: &StatementCheck,
    documents: &Documents,
    passage_bytes: usize,
    scorer: &mut Scorer,
) -> Result<Option<Scores>, Stop> {
    let Documents { sources, question, .. } = documents;
    let passage = passage::from_sources(sources, &[&check.terms], passage_bytes);
    let lines: Vec<_> = passage.iter().map(|&place| (sources.text(place), place.statement)).collect();
    let mut parts = vec![spelling::premise(&lines)];
    parts.extend(question.circumstances());
    parts.extend(check.workings.iter().cloned());
    let premise = parts.join(" ");
    let own = || {
        let whole = spelling::hypothesis(&lines, &reply.text, [check.statement]);
        let opening = &reply.text.raw[reply.text.span(check.statement).start..check.span.start];
        whole.replacen(&spelling::without_markup(opening), "", 1).trim_start().to_owned()
    };
    let after_question = |premise: &str, scorer: &mut Scorer| {
        let prompt = question.prompt();
        scorer.score(format!("{prompt} {premise}"), format!("{prompt} {}", own()))
    };
    match &check.hypothesis {
        Hypothesis::Own => match scorer.score(premise.clone(), own())? {
            Some(alone) if check.leans_on_question && alone.entailment < SETTLED && alone.contradiction < 0.5 => {
                // The rules have checked whose figure it is, and the sources' other figures would only distract.
                let closest = sources.closest(&check.terms).map(|place| (sources.text(place), place.statement));
                let closest = closest.map(|line| spelling::premise(&[line]));
                let in_context =
                    after_question(&[closest.unwrap_or_default(), check.workings.join(" ")].join(" "), scorer)?;
                Ok(in_context.filter(|in_context| in_context.entailment > alone.entailment).or(Some(alone)))
            }
            alone => Ok(alone),
        },
        Hypothesis::Restated(sentence) | Hypothesis::Polar { sentence, says_yes: true, .. } => {
            scorer.score(premise, sentence.clone())
        }
        Hypothesis::AfterQuestion => after_question(&premise, scorer),
        Hypothesis::Polar { sentence, says_yes: false, .. } => {
            // A model finds contradictions between unrelated sentences too, so there the denial itself must follow.
            let trusts_contradiction =
                check.closest.is_some() && scorer.judge()?.is_some_and(|judge| judge.is_three_way());
            if let Some(denial) = question.as_denial().filter(|_| !trusts_contradiction) {
                return scorer.score(premise, denial);
            }
            let affirmed = scorer.score(premise, sentence.clone())?;
            Ok(affirmed.map(|scores| Scores { entailment: scores.contradiction, contradiction: scores.entailment }))
        }
    }
}
