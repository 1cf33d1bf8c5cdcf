//! Which findings a case gets, and which of them fail it.

use super::evidence::Evidence;
use super::findings::Findings;
use super::relation::Relation;
use crate::rules::Weight;
use crate::{Rule, Severity, Standing};

fn severity(is_error: bool) -> Severity {
    if is_error { Severity::Error } else { Severity::Warning }
}

fn is_blamed(standing: Standing) -> bool {
    matches!(standing, Standing::Contradicted | Standing::Evasive)
}

pub(super) fn find(evidence: &Evidence, standings: &[Standing], findings: &mut Findings) {
    for (agent, &standing) in standings.iter().enumerate() {
        about_one(evidence, agent, standing, findings);
    }
    about_pairs(evidence, standings, findings);
    for &agent in &evidence.answering {
        if !findings.concerns(agent) {
            about_gap(evidence, agent, standings, findings);
        }
    }
}

fn about_one(evidence: &Evidence, agent: usize, standing: Standing, findings: &mut Findings) {
    let reply = &evidence.documents.replies[agent];
    for doubt in evidence.groundings[agent].iter().flat_map(|grounding| grounding.all_doubts()) {
        findings.doubt(agent, doubt, severity(doubt.weight == Weight::Certain));
    }
    if let Some(fault) = &reply.fault
        && standing != Standing::Supported
        && (is_blamed(standing) || !findings.concerns(agent))
    {
        findings.fault(agent, fault, severity(is_blamed(standing)));
    }
    if let Some(evasion) = evidence.evasions[agent].as_ref().filter(|_| !evidence.is_refuted(agent)) {
        findings.evasion(agent, evasion, reply.lead_span(), severity(evasion.is_certain));
    }
}

fn about_pairs(evidence: &Evidence, standings: &[Standing], findings: &mut Findings) {
    let Evidence { answering, relations, camp, .. } = evidence;
    // With nobody to blame, a conflict fails the case only if the answers fall into clear sides.
    let is_split = camp.is_empty() && relations.iter().all(|(_, relation)| relation.conflicts() || relation.agrees());
    // More than two positions suggest a question with many right answers.
    let is_new_position = |at: &usize| evidence.count(answering[*at], &answering[..*at], Relation::agrees) == 0;
    let has_two_sides = (0..answering.len()).filter(is_new_position).count() == 2;
    for (agents, relation) in relations {
        if agents.iter().any(|&agent| evidence.is_refuted(agent) || evidence.evasions[agent].is_some()) {
            continue;
        }
        let blamed = match agents.map(|agent| is_blamed(standings[agent])) {
            [true, true] => continue,
            [true, false] => Some(0),
            [false, true] => Some(1),
            [false, false] => None,
        };
        let both_backed = agents.iter().all(|&agent| evidence.is_backed(agent));
        let has_bridge = answering.iter().any(|&other| evidence.count(other, agents, Relation::agrees) == 2);
        for objection in &relation.objections {
            // What the sources back needs no second opinion from the model.
            if both_backed && (objection.weight == Weight::Minor || objection.rule == Rule::ModelConflict) {
                continue;
            }
            let is_error = match objection.weight {
                _ if both_backed => false,
                Weight::Minor => false,
                _ if blamed.is_some() => true,
                Weight::Likely => is_split && !has_bridge && has_two_sides,
                Weight::Certain => is_split && !has_bridge,
            };
            findings.objection(*agents, blamed, objection, severity(is_error));
        }
    }
}

/// Why an answer that nothing counts against still does not pass.
fn about_gap(evidence: &Evidence, agent: usize, standings: &[Standing], findings: &mut Findings) {
    let is_unsettled = |&other: &usize| {
        !is_blamed(standings[other]) && evidence.between(agent, other).is_some_and(|relation| relation.unsettled)
    };
    let needs_model = match &evidence.groundings[agent] {
        Some(grounding) => grounding.unsettled,
        None => evidence.answering.iter().any(is_unsettled),
    };
    let rule = match standings[agent] {
        _ if needs_model => Rule::NeedsModel,
        Standing::Supported => return,
        _ if evidence.groundings[agent].is_some() => Rule::NothingSpecific,
        _ if evidence.answering.len() == 1 => Rule::TooFewAnswers,
        _ => Rule::Unconfirmed,
    };
    findings.gap(agent, rule, evidence.documents.replies[agent].lead_span());
}
