//! Policies, the facts about agents that they rest on, and members.

use std::sync::Arc;

use nexus_network::free_text::HasText;
use nexus_network::registry::{
    AddClaim, AddPolicy, Agent, Claim, DeletePolicy, Locality, Policy, Rules, SetLocality, TogglePolicy, VerifyClaim,
};
use nexus_network::{Time, existing, not_found};
use serde_json::json;

use crate::api::{ACTORS, Api, Call, Nothing, OPERATOR, READERS, STAFF};

const CLAIM_TYPES: [&str; 10] = [
    "no_training_on_prompts",
    "data_deleted_after_response",
    "gdpr_compliant",
    "hipaa_compliant",
    "soc2_compliant",
    "iso27001",
    "data_encrypted_at_rest",
    "data_encrypted_in_transit",
    "no_third_party_sharing",
    "audit_logging_enabled",
];

inputs! {
    Switch {
        /// The state that is wanted. If the policy has it already, nothing changes.
        enabled: Option<bool>,
    }
    Place {
        agent_id: String,
        region: String,
        jurisdiction: Option<String>,
        datacenter: Option<String>,
        country_code: Option<String>,
    }
    Claiming {
        agent_id: String,
        claim_type: String,
        claim_value: Option<String>,
        description: Option<String>,
        expires_at: Option<Time>,
    }
    NewPolicy {
        name: String,
        rules: Rules,
        description: Option<String>,
        priority: Option<i32>,
    }
    PolicyFilter {
        enabled_only: Option<bool>,
    }
}

outputs! {
    Policies {
        count: usize,
        policies: Vec<Arc<Policy>>,
    }
}

fn add_facts(api: &mut Api) {
    api.write(
        ("POST /api/policy/locality", ACTORS, "Say where an agent is. Policies count it if the operator says it"),
        |tx, call, Place { agent_id, region, jurisdiction, datacenter, country_code }| {
            let locality = Locality {
                region,
                jurisdiction: jurisdiction.unwrap_or_else(|| "none".to_owned()),
                datacenter: datacenter.unwrap_or_default(),
                country_code: country_code.unwrap_or_default(),
                ..Locality::default()
            };
            call.execute(tx, SetLocality { agent: agent_id, locality })
        },
    );
    api.read(("GET /api/policy/locality/{id}", READERS, "See where an agent is"), |log, call, Nothing {}| {
        Agent::find(log, &call.id)?.locality.clone().ok_or_else(|| not_found("locality"))
    });
    api.read(("GET /api/policy/localities", READERS, "See where all agents are"), |log, _, Nothing {}| {
        let localities: Vec<_> = Agent::all(log)?.iter().filter_map(|agent| agent.locality.clone()).collect();
        Ok(json!({ "count": localities.len(), "localities": localities }))
    });
    api.read(("GET /api/policy/compliance/types", READERS, "List the usual kinds of claim"), |_, _, Nothing {}| {
        Ok(json!({ "claim_types": CLAIM_TYPES }))
    });
    api.write(
        ("POST /api/policy/compliance", ACTORS, "Make a compliance claim"),
        |tx, call, Claiming { agent_id, claim_type, claim_value, description, expires_at }| {
            let claim = Claim {
                claim_type,
                claim_value: claim_value.unwrap_or_else(|| "true".to_owned()),
                description: description.unwrap_or_default(),
                expires_at,
                ..Claim::default()
            };
            let agent = call.execute(tx, AddClaim { agent: agent_id, claim })?;
            existing::<Agent>(tx, agent)?.claims.last().ok_or_else(|| not_found("claim"))?.with_text(tx)
        },
    );
    api.read(("GET /api/policy/compliance/{id}", READERS, "List an agent's claims"), |log, call, Nothing {}| {
        let agent = Agent::find(log, &call.id)?;
        let claims = agent.claims.iter().map(|claim| claim.with_text(log)).collect::<Result<Vec<_>, _>>()?;
        Ok(json!({ "count": claims.len(), "claims": claims }))
    });
    api.write(
        ("POST /api/policy/compliance/{id}/verify", OPERATOR, "Mark a claim as verified"),
        |tx, call, Nothing {}| {
            let claim = call.execute(tx, VerifyClaim { claim: call.id.clone() })?;
            Ok(json!({ "claim_id": claim, "verified": true }))
        },
    );
}

fn add_members(api: &mut Api) {
    api.add(
        ("POST /api/members", OPERATOR, "Let a GitHub account sign in to this project"),
        |call: Call, member| async move { call.service().add_member(member).await },
    );
    api.add(("GET /api/members", STAFF, "List the members"), |call: Call, Nothing {}| async move {
        call.service().members().await
    });
    api.add(
        ("DELETE /api/members/{id}", OPERATOR, "Remove a member, and end its sessions"),
        |call: Call, Nothing {}| async move { call.service().remove_member(call.id).await },
    );
}

pub fn add(api: &mut Api) {
    add_facts(api);
    add_members(api);
    api.write(
        ("POST /api/policy/routing", OPERATOR, "Add a policy, which binds every request"),
        |tx, call, NewPolicy { name, rules, description, priority }| {
            let description = description.unwrap_or_default();
            call.execute(tx, AddPolicy { name, description, rules, priority: priority.unwrap_or(0) })
        },
    );
    api.read(("GET /api/policy/routing", READERS, "List policies"), |log, _, PolicyFilter { enabled_only }| {
        let policies: Vec<_> =
            Policy::all(log)?.into_iter().filter(|policy| policy.enabled == 1 || enabled_only != Some(true)).collect();
        Ok(Policies { count: policies.len(), policies })
    });
    api.read(("GET /api/policy/routing/{id}", READERS, "Get a policy"), |log, call, Nothing {}| {
        Policy::find(log, &call.id)
    });
    api.write(("DELETE /api/policy/routing/{id}", OPERATOR, "Delete a policy"), |tx, call, Nothing {}| {
        call.execute(tx, DeletePolicy { policy: call.id.clone() })?;
        Ok(json!({ "status": "deleted" }))
    });
    api.write(
        ("POST /api/policy/routing/{id}/toggle", OPERATOR, "Switch a policy on or off"),
        |tx, call, Switch { enabled }| {
            let policy = Policy::find(tx, &call.id)?;
            if enabled == Some(policy.enabled == 1) {
                return Ok(Policy::clone(&policy));
            }
            call.execute(tx, TogglePolicy { policy: call.id.clone() })
        },
    );
}
