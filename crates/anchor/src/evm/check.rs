//! Confirming an anchor at the nodes that the checker names.

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use nexus_evidence::Digest;
use nexus_evidence::pack::Outcome;
use serde_json::json;

use super::Record;
use super::node::{Node, quantity, to_hex};

/// What a node knows for certain. All else is an error, which says why it cannot tell.
enum Finding {
    Confirmed(Timestamp),
    Contradicted(String),
}

pub(crate) fn check(nodes: &[String], record: &Record, digest: Digest) -> Result<(Outcome, String)> {
    let Record { chain_id, transaction, block } = record;
    let block = block.as_deref().map(str::parse::<u64>).transpose().context("the anchor's block is not a number")?;
    let (mut confirmed, mut contradicted) = (None, None);
    let mut doubt = "give a node of that chain with --rpc".to_owned();
    for url in nodes {
        match ask(Node(url), record, block.map(u128::from), digest) {
            Ok(Some(Finding::Confirmed(time))) => confirmed = Some(time),
            Ok(Some(Finding::Contradicted(fact))) => contradicted = Some(fact),
            Ok(None) => {}
            Err(cause) => doubt = format!("{cause:#}"),
        }
    }
    match (confirmed, contradicted) {
        (Some(time), None) => {
            return Ok((Outcome::Ok, format!("confirmed on chain {chain_id} at {time}, in transaction {transaction}")));
        }
        (None, Some(fact)) => bail!("chain {chain_id} has no transaction {transaction} with this checkpoint: {fact}"),
        (Some(_), Some(fact)) => doubt = format!("the nodes disagree, and by one of them {fact}"),
        (None, None) => {}
    }
    Ok((Outcome::Unchecked, format!("transaction {transaction} on chain {chain_id} is not confirmed: {doubt}")))
}

/// `None` if the node is of another chain.
fn ask(node: Node, record: &Record, stated_block: Option<u128>, digest: Digest) -> Result<Option<Finding>> {
    if node.chain_id()?.to_string() != record.chain_id {
        return Ok(None);
    }
    // Nodes drop old transactions from their index, but keep the blocks. Some refuse the call while they index.
    let indexed = node.call("eth_getTransactionByHash", json!([record.transaction])).unwrap_or_default();
    let number = match quantity(&indexed["blockNumber"]).ok().or(stated_block) {
        Some(number) => number,
        None if indexed.is_null() => bail!("the node does not know it, and may not index transactions of that age"),
        None => bail!("it is not in a block"),
    };
    let block = node.block(number)?;
    let hashes = block["transactions"].as_array().with_context(|| format!("the node does not have block {number}"))?;
    let is_it =
        |hash: &serde_json::Value| hash.as_str().is_some_and(|hash| hash.eq_ignore_ascii_case(&record.transaction));
    let Some(position) = hashes.iter().position(is_it) else {
        ensure!(indexed.is_null(), "it is not in a block");
        ensure!(!has_no_body(&block), "the node has only the header of block {number}");
        return Ok(Some(Finding::Contradicted(format!("block {number} does not hold it"))));
    };
    let found = match indexed.is_null() {
        true => node.call("eth_getTransactionByBlockHashAndIndex", json!([block["hash"], format!("{position:#x}")]))?,
        false => indexed,
    };
    let input = found["input"].as_str().filter(|_| is_it(&found["hash"])).context("the node does not give its data")?;
    if !input.eq_ignore_ascii_case(&to_hex(digest.0)) {
        return Ok(Some(Finding::Contradicted("that transaction records something else".to_owned())));
    }
    Ok(Some(Finding::Confirmed(Timestamp::from_second(quantity(&block["timestamp"])?.try_into()?)?)))
}

/// A block that used gas had transactions, whether or not a pruned node still lists them.
fn has_no_body(block: &serde_json::Value) -> bool {
    block["transactions"] == json!([]) && quantity(&block["gasUsed"]).ok() != Some(0)
}
