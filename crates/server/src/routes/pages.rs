//! The dashboard and the API's description, all from inside the binary.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};

use crate::{App, checker};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// A worker has a policy of its own. The checker's may compile WebAssembly, which the page may not, and reaches nothing.
const CHECKER_POLICY: &str = "default-src 'none'; script-src 'wasm-unsafe-eval'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const PAGE: (&str, &str) = ("text/html; charset=utf-8", include_str!("../../dashboard/index.html"));
const FILES: [(&str, (&str, &str)); 5] = [
    ("/", PAGE),
    ("/docs", PAGE),
    ("/redoc", PAGE),
    ("/static/app.js", (SCRIPT, include_str!("../../dashboard/static/app.js"))),
    ("/static/app.css", ("text/css; charset=utf-8", include_str!("../../dashboard/static/app.css"))),
];

fn file(content_type: &'static str, policy: &'static str, bytes: &'static [u8]) -> impl IntoResponse {
    let headers = [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, policy),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, bytes)
}

pub fn router() -> Router<Arc<App>> {
    let offline_checker =
        async || ([(CONTENT_DISPOSITION, "attachment")], file(PAGE.0, POLICY, checker::PAGE.as_bytes()));
    let mut router = Router::new()
        .route("/openapi.json", get(async |State(app): State<Arc<App>>| Json(app.api.document())))
        .route("/static/checker.js", get(async || file(SCRIPT, CHECKER_POLICY, checker::WORKER.as_bytes())))
        .route("/static/checker.wasm", get(async || file("application/wasm", POLICY, &checker::PROGRAM)))
        .route("/static/check.html", get(offline_checker));
    for (path, (content_type, text)) in FILES {
        router = router.route(path, get(async move || file(content_type, POLICY, text.as_bytes())));
    }
    router
}
