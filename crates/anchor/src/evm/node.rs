//! A node's JSON-RPC interface.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::http::post;

/// A node, by its URL.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub &'a str);

/// The node took a call and said no. After any other error, nobody knows what it did.
#[derive(Debug, thiserror::Error)]
#[error("the node refused {method}: {message}")]
pub(super) struct Refusal {
    method: &'static str,
    pub message: String,
}

impl Node<'_> {
    pub fn call(self, method: &'static str, params: Value) -> Result<Value> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let reply = post(self.0, "application/json", request.to_string().as_bytes())?;
        let reply: Value = serde_json::from_slice(&reply).context("the node's reply is not JSON")?;
        match reply.get("result") {
            Some(result) if reply["error"].is_null() => Ok(result.clone()),
            _ => {
                let message = reply["error"]["message"].as_str().unwrap_or("it gave no cause").to_owned();
                Err(Refusal { method, message }.into())
            }
        }
    }

    pub fn number(self, method: &'static str, params: Value) -> Result<u128> {
        quantity(&self.call(method, params)?)
    }

    pub fn chain_id(self) -> Result<u64> {
        self.number("eth_chainId", json!([]))?.try_into().context("the chain's id is too large")
    }

    /// The chain's block of this number, with the hashes of its transactions. Null if the node does not have it.
    pub fn block(self, number: u128) -> Result<Value> {
        self.call("eth_getBlockByNumber", json!([format!("{number:#x}"), false]))
    }
}

pub(super) fn quantity(value: &Value) -> Result<u128> {
    let digits = value.as_str().and_then(|text| text.strip_prefix("0x"));
    digits.and_then(|digits| u128::from_str_radix(digits, 16).ok()).context("the node's reply is not a number")
}

pub(super) fn to_hex(bytes: impl AsRef<[u8]>) -> String {
    format!("0x{}", hex::encode(bytes))
}
