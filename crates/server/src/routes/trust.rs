//! The changes of an agent's trust.

use crate::api::{Api, Call, Nothing, OPERATOR, READERS};
use crate::service::agents::trust_marks;

pub fn add(api: &mut Api) {
    api.read(
        ("GET /api/trust/ledger/{id}", READERS, "List the changes of an agent's trust, newest first"),
        |log, call, paging| trust_marks(log, &call.caller, &call.id, paging, |_| true),
    );
    api.add(
        ("POST /api/trust/reinstate/{id}", OPERATOR, "Give an agent the trust of a newcomer again"),
        |call: Call, Nothing {}| async move { call.service().reinstate_agent(call.id).await },
    );
}
