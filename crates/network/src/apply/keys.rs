//! An agent's key, and the secret that calls to it carry.

use nexus_store::Tx;

use crate::registry::{Agent, Protocol};
use crate::state::existing;
use crate::{Id, Result};

/// Gives an agent that has just registered a new key in place of any old one, and returns that.
pub fn issue_key(tx: &mut Tx, agent: Id, provider_key: Option<String>) -> Result<String> {
    let mut agent = Agent::clone(&*existing(tx, agent)?);
    tx.revoke_token(&agent.id.to_string())?;
    let key = tx.create_token("agent", &agent.id.to_string(), None)?;
    let secret = if agent.protocol == Protocol::Callback { Some(key.clone()) } else { provider_key };
    agent.sealed_secret = match secret {
        Some(secret) => Some(hex::encode(tx.seal(secret.as_bytes(), &agent.id.0.to_le_bytes())?)),
        None => None,
    };
    agent.masked_key = format!("{}...{}", &key[..8], &key[key.len() - 4..]);
    tx.put(agent)?;
    Ok(key)
}

/// What calls to an agent are signed or authorised with.
pub fn secret_of(tx: &mut Tx, agent: &Agent) -> Result<Option<String>> {
    let Some(sealed) = agent.sealed_secret.as_ref().and_then(|sealed| hex::decode(sealed).ok()) else {
        return Ok(None);
    };
    let opened = tx.unseal(&sealed, &agent.id.0.to_le_bytes())?;
    Ok(opened.and_then(|secret| String::from_utf8(secret).ok()))
}
