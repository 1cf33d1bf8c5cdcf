//! Anchoring on an EVM chain.

use std::time::{Duration, Instant};

use alloy_rlp::Encodable;
use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use k256::ecdsa::SigningKey;
use nexus_evidence::Digest;
use nexus_evidence::pack::Outcome;
use serde_json::{Value, json};
use sha3::{Digest as _, Keccak256};

use crate::{Anchor, post};

const MINED_WITHIN: Duration = Duration::from_secs(120);
const POLL_EVERY: Duration = Duration::from_secs(1);
/// Far above what this transaction needs on any chain, and a bound on what a lying node can make it cost.
const MOST_GAS: u128 = 500_000;

fn call(rpc: &str, method: &str, params: Value) -> Result<Value> {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let reply = post(rpc, "application/json", request.to_string().as_bytes())?;
    let reply: Value = serde_json::from_slice(&reply).context("the node's reply is not JSON")?;
    reply.get("result").cloned().ok_or_else(|| anyhow!("the node refused {method}: {}", reply["error"]["message"]))
}

fn quantity(value: &Value) -> Result<u128> {
    let digits = value.as_str().and_then(|text| text.strip_prefix("0x"));
    digits.and_then(|digits| u128::from_str_radix(digits, 16).ok()).context("the node's reply is not a number")
}

fn to_hex(bytes: impl AsRef<[u8]>) -> String {
    format!("0x{}", hex::encode(bytes))
}

/// An EIP-155 transaction, which every chain takes, that sends nothing.
struct Transaction {
    nonce: u128,
    gas_price: u128,
    gas: u128,
    to: Vec<u8>,
    data: Digest,
    chain_id: u128,
}

impl Transaction {
    fn encode(&self, v: u128, r: &[u8], s: &[u8]) -> Vec<u8> {
        let (to, data) = (&self.to[..], &self.data.0[..]);
        let fields: [&dyn Encodable; 9] = [&self.nonce, &self.gas_price, &self.gas, &to, &0_u8, &data, &v, &r, &s];
        let mut encoded = Vec::new();
        alloy_rlp::encode_list::<_, dyn Encodable>(&fields, &mut encoded);
        encoded
    }

    fn sign(&self, key: &SigningKey) -> Vec<u8> {
        let (signature, recovery) =
            key.sign_prehash_recoverable(&Keccak256::digest(self.encode(self.chain_id, &[], &[])));
        // The chain takes only the lower of a signature's two forms.
        let low = signature.normalize_s();
        let parity = recovery.is_y_odd() != (low != signature);
        let (r, s) = low.split_bytes();
        let as_integer = |bytes: &[u8]| bytes.iter().copied().skip_while(|&byte| byte == 0).collect::<Vec<_>>();
        self.encode(35 + 2 * self.chain_id + u128::from(parity), &as_integer(&r), &as_integer(&s))
    }
}

pub(crate) fn anchor(rpc: &str, key: &Digest, max_gas_price: u128, data: Digest) -> Result<Anchor> {
    let key = SigningKey::from_slice(&key.0).map_err(|_| anyhow!("the account's key is not a secp256k1 key"))?;
    let to = Keccak256::digest(&key.verifying_key().to_sec1_point(false).as_bytes()[1..])[12..].to_vec();
    let (account, number) = (to_hex(&to), |method, params| quantity(&call(rpc, method, params)?));
    let chain_id = u64::try_from(number("eth_chainId", json!([]))?).context("the chain's id is too large")?;
    let gas_price = number("eth_gasPrice", json!([]))?;
    ensure!(gas_price <= max_gas_price, "gas costs {gas_price} wei, and the cap is {max_gas_price}");
    let gas = number("eth_estimateGas", json!([{ "from": account, "to": account, "data": to_hex(data.0) }]))?;
    ensure!(gas <= MOST_GAS, "the node asks for {gas} gas");
    // With the last mined nonce, this replaces an earlier attempt that is stuck, and does not queue behind it.
    let nonce = number("eth_getTransactionCount", json!([account, "latest"]))?;
    let gas_price = gas_price.saturating_add(gas_price / 4).min(max_gas_price);
    let signed = Transaction { nonce, gas_price, gas, to, data, chain_id: chain_id.into() }.sign(&key);
    call(rpc, "eth_sendRawTransaction", json!([to_hex(&signed)])).with_context(|| format!("account {account}"))?;

    let (transaction, sent) = (to_hex(Keccak256::digest(&signed)), Instant::now());
    while sent.elapsed() < MINED_WITHIN {
        if call(rpc, "eth_getTransactionReceipt", json!([transaction]))
            .is_ok_and(|receipt| receipt["blockNumber"].is_string())
        {
            return Ok(Anchor::Evm { chain_id: chain_id.to_string(), transaction });
        }
        std::thread::sleep(POLL_EVERY);
    }
    bail!("transaction {transaction} was not mined within {} seconds", MINED_WITHIN.as_secs())
}

pub(crate) fn check(nodes: &[String], chain_id: &str, transaction: &str, digest: Digest) -> Result<(Outcome, String)> {
    let mut unreached = anyhow!("give a node of that chain with --rpc");
    for rpc in nodes {
        match look_up(rpc, chain_id, transaction) {
            Ok(Some((found, time))) => {
                ensure!(
                    found["input"] == to_hex(digest.0),
                    "chain {chain_id} has no transaction {transaction} with this checkpoint"
                );
                if let Some(time) = time {
                    return Ok((
                        Outcome::Ok,
                        format!("confirmed on chain {chain_id} at {time}, in transaction {transaction}"),
                    ));
                }
                unreached = anyhow!("it is not in a block");
            }
            Ok(None) => {}
            Err(cause) => unreached = cause,
        }
    }
    Ok((Outcome::Unchecked, format!("transaction {transaction} on chain {chain_id} is not confirmed: {unreached:#}")))
}

/// The transaction (null if there is none) and its block's time. `None` if the node is of another chain.
fn look_up(rpc: &str, chain_id: &str, transaction: &str) -> Result<Option<(Value, Option<Timestamp>)>> {
    if quantity(&call(rpc, "eth_chainId", json!([]))?)?.to_string() != chain_id {
        return Ok(None);
    }
    let found = call(rpc, "eth_getTransactionByHash", json!([transaction]))?;
    let block =
        found["blockHash"].is_string().then(|| call(rpc, "eth_getBlockByHash", json!([found["blockHash"], false])));
    let time = block.map(|block| anyhow::Ok(Timestamp::from_second(quantity(&block?["timestamp"])?.try_into()?)?));
    Ok(Some((found, time.transpose()?)))
}
