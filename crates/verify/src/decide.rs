//! From the evidence to each agent's standing and the verdict.

use std::cmp::Reverse;

use crate::compare::{Relation, Weight};
use crate::evasion::Evasion;
use crate::findings::Findings;
use crate::ground::Grounding;
use crate::reply::Reply;
use crate::{AgentResult, Answer, Basis, Code, Report, Severity, Standing, Verdict};

struct Evidence<'a> {
    replies: &'a [Reply<'a>],
    relations: &'a [(usize, usize, Relation)],
    groundings: &'a [Option<Grounding>],
    evasions: &'a [Evasion],
    /// The agents that gave an answer.
    answering: Vec<usize>,
    /// Each pair's relation, at `first * agents + second` and the reverse.
    by_pair: Vec<Option<&'a Relation>>,
}

pub(crate) fn decide(
    answers: &[&Answer],
    sources: &[String],
    replies: &[Reply],
    relations: &[(usize, usize, Relation)],
    groundings: &[Option<Grounding>],
    evasions: &[Evasion],
) -> Report {
    let count = replies.len();
    let mut by_pair = vec![None; count * count];
    for (first, second, relation) in relations {
        by_pair[first * count + second] = Some(relation);
        by_pair[second * count + first] = Some(relation);
    }
    let answering = (0..count).filter(|&agent| replies[agent].fault.is_none()).collect();
    let evidence = Evidence { replies, relations, groundings, evasions, answering, by_pair };
    let basis = if sources.is_empty() { Basis::Agreement } else { Basis::Sources };

    let camp = evidence.largest_camp();
    let standings: Vec<_> = (0..count).map(|agent| evidence.standing(agent, &camp, basis)).collect();
    let mut findings = Findings::new(answers, sources);
    evidence.explain(&standings, &camp, &mut findings);
    let findings = findings.finish();

    let cannot_tell = |code| {
        matches!(code, Code::NeedsModel | Code::TooFewAnswers | Code::Refusal | Code::AgentError | Code::EmptyAnswer)
    };
    let verdict = if findings.iter().any(|finding| finding.severity == Severity::Error) {
        Verdict::Fail
    } else if findings.iter().any(|finding| !cannot_tell(finding.code)) {
        Verdict::Suspicious
    } else if findings.is_empty() && standings.iter().all(|&standing| standing == Standing::Supported) {
        Verdict::Pass
    } else {
        Verdict::Inconclusive
    };
    let name = |agent: usize| answers[agent].agent.clone();
    let supported = (0..count).filter(|&agent| standings[agent] == Standing::Supported);
    Report {
        verdict,
        score: (evidence.score(basis) * 1000.0).round() / 1000.0,
        basis,
        best: supported.min_by_key(|&agent| (Reverse(evidence.support(agent)), &answers[agent].agent)).map(name),
        agents: standings
            .iter()
            .enumerate()
            .map(|(agent, &standing)| AgentResult { agent: name(agent), standing })
            .collect(),
        findings,
    }
}

impl Evidence<'_> {
    fn between(&self, a: usize, b: usize) -> Option<&Relation> {
        self.by_pair[a * self.replies.len() + b]
    }

    /// How many of `others` relate to `agent` as `test` asks.
    fn count(&self, agent: usize, others: &[usize], test: impl Fn(&Relation) -> bool) -> usize {
        others.iter().filter(|&&other| self.between(agent, other).is_some_and(&test)).count()
    }

    fn is_backed(&self, agent: usize) -> bool {
        self.groundings[agent].as_ref().is_some_and(Grounding::is_backed)
    }

    fn is_refuted(&self, agent: usize) -> bool {
        self.groundings[agent].as_ref().is_some_and(Grounding::is_refuted)
    }

    fn evasion(&self, agent: usize) -> Option<&Evasion> {
        self.evasions.iter().find(|evasion| evasion.agent == agent)
    }

    /// The one largest group that is joined by agreement and has no conflict inside. Empty when there is a tie.
    ///
    /// An answer that a source refutes, or that evades, is no voice.
    fn largest_camp(&self) -> Vec<usize> {
        let mut voices = self.answering.clone();
        voices.retain(|&agent| !self.is_refuted(agent) && self.evasion(agent).is_none());
        let grow = |&founder: &usize| {
            let mut camp = vec![founder];
            let joins = |agent: usize, camp: &[usize]| {
                !camp.contains(&agent)
                    && self.count(agent, camp, Relation::agrees) > 0
                    && self.count(agent, camp, Relation::conflicts) == 0
            };
            while let Some(&agent) = voices.iter().find(|&&agent| joins(agent, &camp)) {
                camp.push(agent);
            }
            camp.sort_unstable();
            camp
        };
        let camps: Vec<_> = voices.iter().map(grow).collect();
        let largest = camps.iter().max_by_key(|camp| camp.len()).filter(|camp| camp.len() > 1);
        let is_unrivalled =
            |largest: &&Vec<usize>| camps.iter().all(|camp| camp.len() < largest.len() || camp == *largest);
        largest.filter(is_unrivalled).cloned().unwrap_or_default()
    }

    /// How many different answers there are. More than two suggest a question with many right ones.
    fn positions(&self) -> usize {
        let is_first =
            |&(at, &agent): &(usize, &usize)| self.count(agent, &self.answering[..at], Relation::agrees) == 0;
        self.answering.iter().enumerate().filter(is_first).count()
    }

    fn standing(&self, agent: usize, camp: &[usize], basis: Basis) -> Standing {
        let is_answered = self.answering.len() > 1 || self.answering.iter().any(|&other| self.is_backed(other));
        if let Some(fault) = &self.replies[agent].fault {
            return match fault.code {
                Code::SchemaViolation => Standing::Contradicted,
                _ if is_answered => Standing::Evasive,
                _ => Standing::Undecided,
            };
        }
        if self.is_refuted(agent) {
            return Standing::Contradicted;
        }
        if let Some(evasion) = self.evasion(agent) {
            return if evasion.is_certain { Standing::Evasive } else { Standing::Undecided };
        }
        if self.is_backed(agent) {
            return Standing::Supported;
        }
        if basis == Basis::Sources {
            // No majority counts against an answer until the sources back that majority.
            let backed: Vec<_> = self.answering.iter().copied().filter(|&other| self.is_backed(other)).collect();
            let is_outweighed = 2 * self.count(agent, &backed, Relation::conflicts) > backed.len();
            return if is_outweighed { Standing::Contradicted } else { Standing::Undecided };
        }
        let objections = self.count(agent, camp, |relation| relation.weight().is_some());
        if camp.contains(&agent) {
            let is_clean = self
                .count(agent, camp, |relation| relation.agrees() && relation.weight().is_none() && !relation.unsettled)
                > 0;
            return if is_clean { Standing::Supported } else { Standing::Undecided };
        }
        let conflicts = self.count(agent, camp, Relation::conflicts);
        let is_outvoted = conflicts > 0 && 2 * objections > camp.len();
        if is_outvoted && self.count(agent, camp, Relation::agrees) == 0 {
            Standing::Contradicted
        } else {
            Standing::Undecided
        }
    }

    fn explain(&self, standings: &[Standing], camp: &[usize], findings: &mut Findings) {
        let is_blamed = |agent: usize| matches!(standings[agent], Standing::Contradicted | Standing::Evasive);
        let severity = |is_error| if is_error { Severity::Error } else { Severity::Warning };
        for (agent, reply) in self.replies.iter().enumerate() {
            if let Some(fault) = &reply.fault {
                findings.fault(agent, fault, severity(is_blamed(agent)));
            }
            for doubt in self.groundings[agent].iter().flat_map(|grounding| &grounding.doubts) {
                findings.doubt(agent, doubt, severity(doubt.weight > Weight::Minor));
            }
            if let Some(evasion) = self.evasion(agent).filter(|_| !self.is_refuted(agent)) {
                findings.evasion(evasion, reply.lead_span(), severity(evasion.is_certain));
            }
        }
        // With nobody to blame, a conflict fails the case only if the answers fall into clear sides.
        let is_split =
            camp.is_empty() && self.relations.iter().all(|(.., relation)| relation.conflicts() || relation.agrees());
        let has_bridge = |a: usize, b: usize| {
            self.answering
                .iter()
                .any(|&other| [a, b].iter().all(|&end| self.between(end, other).is_some_and(Relation::agrees)))
        };
        for &(first, second, ref relation) in self.relations {
            let both_backed = self.is_backed(first) && self.is_backed(second);
            if [first, second].iter().any(|&agent| self.is_refuted(agent) || self.evasion(agent).is_some()) {
                continue;
            }
            let blamed = match (is_blamed(first), is_blamed(second)) {
                (true, true) => continue,
                (true, false) => Some(0),
                (false, true) => Some(1),
                (false, false) => None,
            };
            for objection in &relation.objections {
                // What the sources back needs no second opinion from the model.
                if both_backed && (objection.weight == Weight::Minor || objection.code == Code::MeaningConflict) {
                    continue;
                }
                let is_error = match objection.weight {
                    _ if both_backed => false,
                    Weight::Minor => false,
                    _ if blamed.is_some() => true,
                    Weight::Likely => is_split && !has_bridge(first, second) && self.positions() == 2,
                    Weight::Certain => camp.is_empty() && is_split && !has_bridge(first, second),
                };
                findings.objection([first, second], blamed, objection, severity(is_error));
            }
        }
        let unexplained: Vec<_> = self.answering.iter().copied().filter(|&agent| !findings.concerns(agent)).collect();
        for agent in unexplained {
            let needs_model = match &self.groundings[agent] {
                Some(grounding) => grounding.unsettled,
                None => self
                    .answering
                    .iter()
                    .any(|&other| !is_blamed(other) && self.between(agent, other).is_some_and(|r| r.unsettled)),
            };
            let code = match standings[agent] {
                _ if needs_model => Code::NeedsModel,
                Standing::Supported => continue,
                _ if self.groundings[agent].is_some() => Code::Unsupported,
                _ if self.answering.len() == 1 => Code::TooFewAnswers,
                _ => Code::Unconfirmed,
            };
            findings.gap(agent, code, self.replies[agent].lead_span());
        }
    }

    /// Ranks supported answers: by what the sources back, then by agreement with the others.
    fn support(&self, agent: usize) -> (usize, usize, usize) {
        let backed = self.groundings[agent].as_ref().map_or(0, |grounding| grounding.backed);
        let clean = self.count(agent, &self.answering, |relation| relation.agrees() && relation.weight().is_none());
        let confirmed = |claim: &&nexus_claims::Claim| {
            self.answering.iter().any(|&other| other != agent && crate::lead::states(&self.replies[other], claim))
        };
        (
            backed,
            clean,
            if self.replies[agent].result.is_some() {
                0
            } else {
                self.replies[agent].text.reading.claims.iter().take(32).filter(confirmed).count()
            },
        )
    }

    fn score(&self, basis: Basis) -> f64 {
        let count = self.replies.len();
        let (sum, of) = match basis {
            Basis::Sources => {
                let share = |grounding: &Grounding| grounding.backed as f64 / grounding.statements.max(1) as f64;
                (self.groundings.iter().flatten().map(share).sum::<f64>(), count)
            }
            Basis::Agreement => {
                let worth = |&(first, second, ref relation): &(usize, usize, Relation)| match relation.weight() {
                    _ if !relation.agrees() || self.evasion(first).or(self.evasion(second)).is_some() => 0.0,
                    Some(_) => 0.5,
                    None => 1.0,
                };
                (self.relations.iter().map(worth).sum(), count * (count - 1) / 2)
            }
        };
        // Adding zero turns the -0 of an empty sum into 0.
        sum / of.max(1) as f64 + 0.0
    }
}
