//! The dashboard and the API's description, all from inside the binary.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use axum::routing::get;
use axum::{Json, Router};

use crate::App;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const PAGE: (&str, &str) = ("text/html; charset=utf-8", include_str!("../../dashboard/index.html"));
const FILES: [(&str, (&str, &str)); 5] = [
    ("/", PAGE),
    ("/docs", PAGE),
    ("/redoc", PAGE),
    ("/static/app.js", ("text/javascript; charset=utf-8", include_str!("../../dashboard/static/app.js"))),
    ("/static/app.css", ("text/css; charset=utf-8", include_str!("../../dashboard/static/app.css"))),
];

pub fn router() -> Router<Arc<App>> {
    let router =
        Router::new().route("/openapi.json", get(async |State(app): State<Arc<App>>| Json(app.api.document())));
    FILES.into_iter().fold(router, |router, (path, (content_type, text))| {
        let headers = [
            (CONTENT_TYPE, content_type),
            (CONTENT_SECURITY_POLICY, POLICY),
            (REFERRER_POLICY, "same-origin"),
            (CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get(move || std::future::ready((headers, text))))
    })
}
