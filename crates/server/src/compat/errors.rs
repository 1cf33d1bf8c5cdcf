//! The shapes of a failure over HTTP.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use nexus_network::Time;
use nexus_network::requests::ResponseStatus;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::service::response;

/// These operations report "not found" and "conflict" as 200 with `{error}`.
const ERRORS_AS_200: [&str; 9] = [
    "POST /api/defense/slash",
    "POST /api/defense/escrows/{id}/dispute",
    "POST /api/defense/escrows/{id}/release",
    "POST /api/defense/challenges",
    "POST /api/defense/challenges/{id}/resolve",
    "GET /api/defense/sybil/maturity/{id}",
    "POST /api/federation/sync/{id}",
    "POST /api/policy/compliance/{id}/verify",
    "POST /api/policy/routing/{id}/toggle",
];

/// How the operation of this name reports a failure.
pub fn response(operation: &str, failure: Failure) -> Response {
    if ERRORS_AS_200.contains(&operation) && matches!(failure.status, StatusCode::NOT_FOUND | StatusCode::CONFLICT) {
        return Json(json!({ "error": failure.message })).into_response();
    }
    failure.into_response()
}

/// The schema of all that the operation may send with its status of success.
pub fn success_schema(operation: &str, result: Value) -> Value {
    if !ERRORS_AS_200.contains(&operation) {
        return result;
    }
    let error = json!({ "type": "object", "properties": { "error": { "type": "string" } }, "required": ["error"] });
    json!({ "anyOf": [result, error] })
}

/// A request that conflicts with an earlier one gets 200 too, with this response.
pub fn rejection(request_id: String, consumer: String, message: String) -> response::Response {
    response::Response {
        response_id: format!("{:.32}", nexus_store::random().to_string()),
        request_id,
        from_agent: response::SERVER.to_owned(),
        to_agent: consumer,
        status: ResponseStatus::Rejected,
        error: Some(message),
        created_at: Time::now(),
        ..response::Response::default()
    }
}

/// The body is `{detail}`, as FastAPI writes it.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self { status, message, place } = self;
        let detail = match status {
            StatusCode::UNPROCESSABLE_ENTITY => {
                json!([{ "type": "value_error", "loc": place, "msg": message, "input": null }])
            }
            _ => json!(message),
        };
        let hint = match status {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer realm=\"nexus\"")]),
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "1")]),
            _ => None,
        };
        (status, hint, Json(json!({ "detail": detail }))).into_response()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_listed_operation_exists() {
        let api = crate::routes::all();
        for name in ERRORS_AS_200 {
            assert!(api.operations.iter().any(|operation| operation.name == name), "{name}");
        }
    }
}
