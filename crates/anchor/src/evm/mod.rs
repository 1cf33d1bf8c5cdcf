//! Anchoring on an EVM chain, by a transaction from an account to itself.

mod check;
mod node;
mod transaction;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
pub(crate) use check::check;
use k256::ecdsa::SigningKey;
use nexus_evidence::Digest;
use node::{Node, Refusal, quantity, to_hex};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha3::{Digest as _, Keccak256};
use transaction::Transaction;

use crate::digest_of;

const POLL_EVERY: Duration = Duration::from_secs(1);
/// Far above what this transaction needs on any chain, and a bound on what a lying node can make it cost.
const MOST_GAS: u128 = 500_000;
/// How often one run raises its price against a stuck transaction of which it has no note.
const MOST_BIDS: usize = 32;
/// How many attempts are watched. Each of the older ones has been replaced or dropped many times over.
const MOST_ATTEMPTS: usize = 32;

/// An account on a chain, and what it may spend.
pub struct Chain {
    /// A node's JSON-RPC URL.
    pub rpc: String,
    /// The account's private key, which never leaves this process.
    pub key: Digest,
    /// No transaction offers more than this many wei for its gas.
    pub max_gas_price: u128,
    /// How many blocks a transaction needs before it counts, its own included.
    pub confirmations: u32,
    /// How long a run waits for the transaction to be mined, and then for each further block.
    pub patience: Duration,
}

/// A transaction that was sent, and may still become an anchor.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// The checkpoint that it records.
    pub note: String,
    chain_id: u64,
    account: String,
    nonce: u128,
    gas_price: u128,
    transaction: String,
}

/// Keeps attempts from one run to the next, so that none is paid for and then forgotten.
pub trait Attempts {
    /// What was saved last.
    fn load(&self) -> Vec<Attempt>;
    /// Replaces it.
    fn save(&self, attempts: &[Attempt]) -> Result<()>;
}

/// An anchor on a chain, as a pack carries it. Its numbers are decimals in strings.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    chain_id: String,
    transaction: String,
    /// Anchors of the first release have none.
    #[serde(default)]
    block: Option<String>,
}

impl Chain {
    /// Returns the checkpoint that was recorded, which is an earlier one if an earlier attempt was mined.
    pub(crate) fn anchor(&self, note: &str, saved: &dyn Attempts) -> Result<(String, Record)> {
        let node = Node(&self.rpc);
        let key =
            SigningKey::from_slice(&self.key.0).map_err(|_| anyhow!("the account's key is not a secp256k1 key"))?;
        let account = to_hex(address(&key));
        let chain_id = node.chain_id()?;
        // With the last mined nonce, a transaction replaces one that is stuck, and does not queue behind it.
        // It is read before the receipts, so that an attempt which is mined in between is not missed.
        let nonce = node.number("eth_getTransactionCount", json!([account, "latest"]))?;

        let mut attempts = saved.load();
        attempts.retain(|attempt| attempt.chain_id == chain_id && attempt.account == account);
        if mined(node, &attempts)?.is_none() {
            attempts.retain(|attempt| attempt.nonce == nonce);
            attempts.drain(..attempts.len().saturating_sub(MOST_ATTEMPTS));
            let next =
                Attempt { note: note.to_owned(), chain_id, account, nonce, gas_price: 0, transaction: String::new() };
            self.send(&key, next, &mut attempts, saved)?;
        }
        let (attempt, block) = self.wait(&attempts)?;
        let transaction = attempt.transaction.clone();
        Ok((
            attempt.note.clone(),
            Record { chain_id: chain_id.to_string(), transaction, block: Some(block.to_string()) },
        ))
    }

    /// Sends `attempt` at a price that outbids those before it. If the cap forbids that, they are left to be mined.
    fn send(
        &self,
        key: &SigningKey,
        attempt: Attempt,
        attempts: &mut Vec<Attempt>,
        saved: &dyn Attempts,
    ) -> Result<()> {
        let (node, cap, account) = (Node(&self.rpc), self.max_gas_price, &attempt.account);
        let market = node.number("eth_gasPrice", json!([]))?;
        ensure!(market <= cap, "gas costs {market} wei, and the cap is {cap}");
        let data = digest_of(&attempt.note)?;
        let gas = node.number("eth_estimateGas", json!([{ "from": account, "to": account, "data": to_hex(data.0) }]));
        let gas = gas.with_context(|| format!("account {account}"))?;
        ensure!(gas <= MOST_GAS, "the node asks for {gas} gas");

        let mut gas_price = market.saturating_add(market / 4).min(cap);
        if let Some(highest) = attempts.iter().map(|earlier| earlier.gas_price).max() {
            gas_price = gas_price.max(outbid(highest));
        }
        if gas_price > cap {
            if !attempts.iter().any(|earlier| is_known(node, earlier)) {
                // The node has dropped them, so there is nothing to outbid.
                gas_price = cap;
            } else {
                return Ok(());
            }
        }
        let (nonce, chain_id) = (attempt.nonce, attempt.chain_id.into());
        for _ in 0..MOST_BIDS {
            let signed = Transaction { nonce, gas_price, gas, to: address(key), data, chain_id }.sign(key);
            let transaction = to_hex(Keccak256::digest(&signed));
            attempts.retain(|earlier| earlier.transaction != transaction);
            attempts.push(Attempt { gas_price, transaction, ..attempt.clone() });
            saved.save(attempts)?;
            let Err(cause) = node.call("eth_sendRawTransaction", json!([to_hex(&signed)])) else { return Ok(()) };
            let Some(refusal) = cause.downcast_ref::<Refusal>() else { return Err(cause) };
            if attempts.last().is_some_and(|sent| is_known(node, sent)) {
                return Ok(());
            }
            attempts.pop();
            saved.save(attempts)?;
            if !is_underpriced(refusal) || gas_price == cap {
                return Err(cause.context(format!("account {account}, at {gas_price} wei with a cap of {cap}")));
            }
            gas_price = outbid(gas_price).min(cap);
        }
        bail!("account {account} has a transaction waiting that {gas_price} wei does not replace")
    }

    /// The attempt that gets its confirmations, and the number of its block.
    fn wait<'a>(&self, attempts: &'a [Attempt]) -> Result<(&'a Attempt, u128)> {
        let (node, needed) = (Node(&self.rpc), u128::from(self.confirmations));
        let (mut most, mut progress) = (0, Instant::now());
        let mut trouble = None;
        loop {
            // The receipt is read again each time, since the chain may drop the block or move the transaction.
            match confirmations(node, attempts) {
                Ok(Some((attempt, block, count))) if count >= needed => return Ok((attempt, block)),
                Ok(Some((_, _, count))) if count > most => (most, progress) = (count, Instant::now()),
                Ok(_) => trouble = None,
                Err(cause) => trouble = Some(cause),
            }
            if progress.elapsed() >= self.patience {
                break;
            }
            std::thread::sleep(POLL_EVERY);
        }
        let Attempt { transaction, gas_price, .. } = attempts.last().context("no transaction was sent")?;
        let seconds = self.patience.as_secs();
        match trouble {
            Some(cause) => Err(cause.context(format!("waiting for transaction {transaction}"))),
            None if most > 0 => {
                bail!("the transaction had {most} of {needed} confirmations, and no more in {seconds} s")
            }
            None => bail!(
                "transaction {transaction} was not mined within {seconds} s, at {gas_price} wei with a cap of {}",
                self.max_gas_price
            ),
        }
    }
}

fn address(key: &SigningKey) -> Vec<u8> {
    Keccak256::digest(&key.verifying_key().to_sec1_point(false).as_bytes()[1..])[12..].to_vec()
}

/// Nodes replace a transaction for a tenth more, and some for an eighth.
fn outbid(gas_price: u128) -> u128 {
    gas_price.saturating_add(gas_price / 8 + 1)
}

/// There is no code for this, and each kind of node has its own words.
fn is_underpriced(refusal: &Refusal) -> bool {
    let message = refusal.message.to_lowercase();
    ["underpriced", "replace", "too low to compete", "feetoolow"].iter().any(|words| message.contains(words))
}

fn is_known(node: Node, attempt: &Attempt) -> bool {
    node.call("eth_getTransactionByHash", json!([attempt.transaction])).is_ok_and(|found| found.is_object())
}

/// The attempt that is in a block of the chain, and that block's number. They share a nonce, so only one can be.
fn mined<'a>(node: Node, attempts: &'a [Attempt]) -> Result<Option<(&'a Attempt, u128)>> {
    for attempt in attempts.iter().rev() {
        let receipt = node.call("eth_getTransactionReceipt", json!([attempt.transaction]))?;
        // Some chains give a receipt before the block exists.
        if let Ok(number) = quantity(&receipt["blockNumber"])
            && node.block(number)?["hash"] == receipt["blockHash"]
            && receipt["blockHash"].is_string()
        {
            return Ok(Some((attempt, number)));
        }
    }
    Ok(None)
}

/// The attempt that is mined, its block, and how many blocks confirm it.
fn confirmations<'a>(node: Node, attempts: &'a [Attempt]) -> Result<Option<(&'a Attempt, u128, u128)>> {
    let head = node.number("eth_blockNumber", json!([]))?;
    Ok(mined(node, attempts)?.map(|(attempt, block)| (attempt, block, head.saturating_add(1).saturating_sub(block))))
}
