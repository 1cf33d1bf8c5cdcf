//! All that is known of a case, and each agent's standing by it.

use super::grounding::Grounding;
use super::relation::Relation;
use crate::model::CaseScores;
use crate::read::Documents;
use crate::rules::Checks;
use crate::rules::answers::evasion::{self, Evasion};
use crate::{Rule, Standing};

/// How many other answers one is held against to see whether it evades.
const WITNESSES: usize = 6;

pub(super) struct Evidence<'a> {
    pub documents: &'a Documents<'a>,
    pub groundings: Vec<Option<Grounding<'a>>>,
    pub relations: Vec<([usize; 2], Relation)>,
    pub evasions: Vec<Option<Evasion>>,
    /// The agents that gave an answer.
    pub answering: Vec<usize>,
    /// The one largest group that is joined by agreement and has no conflict inside. Empty when there is a tie.
    pub camp: Vec<usize>,
    /// The index of each pair's relation, at `first * agents + second` and the reverse.
    by_pair: Vec<Option<usize>>,
}

impl<'a> Evidence<'a> {
    pub fn gather(documents: &'a Documents<'a>, checks: &Checks, scores: &'a CaseScores) -> Self {
        let count = documents.replies.len();
        let mut groundings = Vec::new();
        for (check, scores) in checks.against_sources.iter().zip(&scores.against_sources) {
            groundings.push(check.as_ref().map(|check| Grounding::weigh(check, scores, &documents.sources)));
        }
        let (mut relations, mut by_pair) = (Vec::new(), vec![None; count * count]);
        for (pair, scores) in checks.pairs.iter().zip(&scores.pairs) {
            let [first, second] = pair.agents;
            by_pair[first * count + second] = Some(relations.len());
            by_pair[second * count + first] = Some(relations.len());
            relations.push((pair.agents, Relation::weigh(pair, scores, documents)));
        }
        let answering = (0..count).filter(|&agent| documents.replies[agent].fault.is_none()).collect();
        let mut evidence =
            Self { documents, groundings, relations, evasions: Vec::new(), answering, camp: Vec::new(), by_pair };
        evidence.evasions = (0..count).map(|agent| evidence.find_evasion(agent)).collect();
        evidence.camp = evidence.largest_camp();
        evidence
    }

    pub fn between(&self, a: usize, b: usize) -> Option<&Relation> {
        self.by_pair[a * self.documents.replies.len() + b].map(|index| &self.relations[index].1)
    }

    /// How many of `others` relate to `agent` as `test` asks.
    pub fn count(&self, agent: usize, others: &[usize], test: impl Fn(&Relation) -> bool) -> usize {
        others.iter().filter(|&&other| self.between(agent, other).is_some_and(&test)).count()
    }

    pub fn is_backed(&self, agent: usize) -> bool {
        self.groundings[agent].as_ref().is_some_and(Grounding::is_backed)
    }

    pub fn is_refuted(&self, agent: usize) -> bool {
        self.groundings[agent].as_ref().is_some_and(Grounding::is_refuted)
    }

    fn find_evasion(&self, agent: usize) -> Option<Evasion> {
        let Documents { replies, question, .. } = self.documents;
        if replies[agent].fault.is_some() || self.count(agent, &self.answering, Relation::conflicts) > 0 {
            return None;
        }
        // With no other answer, the sources show whether this one is to the point.
        if self.answering.len() == 1 && self.is_backed(agent) && replies[agent].text.statements.len() > 1 {
            return None;
        }
        let others = self.answering.iter().copied().filter(|&other| other != agent).take(WITNESSES).collect();
        let is_alone =
            self.count(agent, &self.answering, |relation| relation.agreed.is_some() || relation.unsettled) == 0;
        let others_agree =
            self.relations.iter().any(|(agents, relation)| !agents.contains(&agent) && relation.agrees());
        evasion::Check { agent, replies, others, question, is_alone, others_agree }.find()
    }

    /// An answer that a source refutes, or that evades, is no voice.
    fn largest_camp(&self) -> Vec<usize> {
        let mut voices = self.answering.clone();
        voices.retain(|&agent| !self.is_refuted(agent) && self.evasions[agent].is_none());
        let camps: Vec<Vec<usize>> = voices.iter().map(|&founder| self.camp_around(founder, &voices)).collect();
        let Some(largest) = camps.iter().max_by_key(|camp| camp.len()).filter(|camp| camp.len() > 1) else {
            return Vec::new();
        };
        let is_unrivalled = camps.iter().all(|camp| camp.len() < largest.len() || camp == largest);
        // Where not every pair was compared, a rival camp may have gone unseen, unless too few are left for one.
        let is_complete = 2 * self.relations.len() == self.answering.len() * (self.answering.len() - 1);
        if is_unrivalled && (is_complete || 2 * largest.len() > voices.len()) { largest.clone() } else { Vec::new() }
    }

    fn camp_around(&self, founder: usize, voices: &[usize]) -> Vec<usize> {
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
    }

    pub fn standing(&self, agent: usize) -> Standing {
        if self.is_refuted(agent) {
            return Standing::Contradicted;
        }
        if let Some(evasion) = &self.evasions[agent] {
            return if evasion.is_certain { Standing::Evasive } else { Standing::Undecided };
        }
        let backed: Vec<usize> = self.answering.iter().copied().filter(|&other| self.is_backed(other)).collect();
        if let Some(fault) = &self.documents.replies[agent].fault {
            // An agent may rightly find no answer in the sources while others make one up.
            let abstains_from_sources = self.groundings[agent].is_some();
            return match fault.rule {
                Rule::BreaksSchema => Standing::Contradicted,
                _ if !backed.is_empty() => Standing::Evasive,
                _ if self.is_backed(agent) => Standing::Supported,
                _ if self.answering.len() > 1 && !abstains_from_sources => Standing::Evasive,
                _ => Standing::Undecided,
            };
        }
        if self.is_backed(agent) {
            return Standing::Supported;
        }
        if self.documents.has_sources() {
            // No majority counts against an answer until the sources back that majority.
            let is_outweighed =
                2 * self.count(agent, &backed, Relation::conflicts) > self.count(agent, &backed, |_| true);
            return if is_outweighed { Standing::Contradicted } else { Standing::Undecided };
        }
        self.standing_by_agreement(agent)
    }

    fn standing_by_agreement(&self, agent: usize) -> Standing {
        let in_camp = |test: &dyn Fn(&Relation) -> bool| self.count(agent, &self.camp, test);
        if self.camp.contains(&agent) {
            let is_clean =
                in_camp(&|relation| relation.agrees() && relation.objections.is_empty() && !relation.unsettled) > 0;
            return if is_clean { Standing::Supported } else { Standing::Undecided };
        }
        let objections = in_camp(&|relation| !relation.objections.is_empty());
        let is_outvoted = in_camp(&Relation::conflicts) > 0 && 2 * objections > in_camp(&|_| true);
        if is_outvoted && in_camp(&Relation::agrees) == 0 { Standing::Contradicted } else { Standing::Undecided }
    }
}
