//! Signing a browser in and out.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::SignedDuration;
use serde_json::json;

use super::{forbidden, github, presented, unauthorised};
use crate::App;
use crate::failure::Outcome;
use crate::project::Project;

const LINK: (&str, SignedDuration) = ("link", SignedDuration::from_mins(30));
const SESSION: SignedDuration = SignedDuration::from_hours(12);

pub fn router() -> Router<Arc<App>> {
    Router::new()
        .route("/auth/session", post(sign_in).delete(sign_out))
        .route("/auth/ways", get(async |State(app): State<Arc<App>>| Json(json!({ "github": app.github.is_some() }))))
        .route("/auth/github", get(github::start))
        .route("/auth/github/callback", get(github::finish))
}

pub async fn one_time_code(project: &Project) -> nexus_store::Result<String> {
    project.writer.write(|tx| tx.create_token(LINK.0, "", Some(LINK.1))).await
}

impl App {
    pub(super) fn set_cookie(&self, name: &str, value: &str, same_site: &str, lifetime: SignedDuration) -> String {
        let secure = if self.base_url().starts_with("https") { "; Secure" } else { "" };
        format!("{name}={value}; Path=/; HttpOnly; SameSite={same_site}; Max-Age={}{secure}", lifetime.as_secs())
    }

    /// The cookie of a new session, which ends when the token or member `behind` it does.
    pub(super) async fn start_session(&self, project: &Project, role: String, behind: String) -> Outcome<String> {
        let secret = project.writer.write(move |tx| tx.create_token(&role, &behind, Some(SESSION))).await?;
        Ok(self.set_cookie(&self.cookie_name(), &secret, "Strict", SESSION))
    }
}

async fn sign_in(State(app): State<Arc<App>>, request: Request) -> Outcome<Response> {
    let (project, token) = app.look_up(&presented(request.headers()).ok_or_else(unauthorised)?).await?;
    let id = token.id.clone();
    let role = match &*token.role {
        role if role == LINK.0 => project
            .writer
            .write(move |tx| tx.revoke_token(&id))
            .await?
            .then_some("operator")
            .ok_or_else(unauthorised)?,
        // A session that made another would outlive its own end.
        role @ ("operator" | "viewer") if token.scope.is_empty() => role,
        _ => return Err(forbidden("the dashboard needs an operator or viewer token")),
    };
    let cookie = app.start_session(&project, role.to_owned(), token.id.clone()).await?;
    Ok(([(SET_COOKIE, cookie)], Json(json!({ "role": role }))).into_response())
}

async fn sign_out(State(app): State<Arc<App>>, request: Request) -> Outcome<Response> {
    let mut parts = request.into_parts().0;
    parts.headers.remove("authorization");
    let (project, token) = app.look_up(&app.credential(&parts)?).await?;
    project.writer.write(move |tx| tx.revoke_token(&token.id)).await?;
    Ok(([(SET_COOKIE, app.set_cookie(&app.cookie_name(), "", "Strict", SignedDuration::ZERO))], Json(json!({})))
        .into_response())
}
