//! Wallets and transfers.

use nexus_network::{Credits, Error, Refusal};
use serde_json::json;

use crate::api::{Api, Call, Nothing, OPERATOR, READERS};
use crate::service::wallets::{TopUp, find_wallet};

pub fn add(api: &mut Api) {
    api.add(
        ("GET /api/payments/wallets", READERS, "List wallets, the richest first"),
        |call: Call, window| async move { call.service().wallets(window).await },
    );
    api.add(("GET /api/payments/wallets/{id}", READERS, "Get a wallet"), |call: Call, Nothing {}| async move {
        call.service().wallet(call.id).await
    });
    api.read(
        ("GET /api/payments/wallets/{id}/balance", READERS, "Get a balance, which is 0 for an unknown id"),
        |log, call, Nothing {}| {
            let balance = match find_wallet(log, &call.caller, &call.id) {
                Err(Error::Refused(Refusal::NotFound, _)) => Credits::ZERO,
                wallet => wallet?.balance,
            };
            Ok(json!({ "agent_id": call.id, "balance": balance }))
        },
    );
    api.add(
        ("POST /api/payments/wallets/{id}/topup", OPERATOR, "Add credit to a wallet"),
        |call: Call, given: TopUp| async move {
            let request_id = given.request_id.or(call.idempotency_key.clone());
            call.service().top_up(call.id, TopUp { request_id, ..given }).await
        },
    );
    api.add(
        ("GET /api/payments/transactions/{id}", READERS, "List a wallet's transfers, newest first"),
        |call: Call, paging| async move { call.service().transfers(call.id, paging).await },
    );
}
