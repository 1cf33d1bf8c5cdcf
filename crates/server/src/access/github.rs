//! Sign-in through GitHub, for the people on a project's list of members.

use std::sync::Arc;

use axum::extract::{RawQuery, State};
use axum::http::HeaderMap;
use axum::http::header::{LOCATION, SET_COOKIE};
use axum::response::{AppendHeaders, IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jiff::SignedDuration;
use nexus_evidence::Digest;
use nexus_network::{Id, not_found};
use nexus_store::{Record, random};
use reqwest::{Method, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{cookie, forbidden};
use crate::App;
use crate::api::Input;
use crate::failure::{Failure, Outcome};
use crate::providers::Sending;

const ATTEMPT: &str = "nexus_github";
const TIME_LIMIT: i64 = 10_000;
const CAUSE_CHARACTERS: usize = 300;

/// An OAuth app at GitHub.
pub struct GitHub {
    /// Its client id.
    pub client_id: String,
    /// Its client secret.
    pub client_secret: String,
    /// `https://github.com`, or an Enterprise Server.
    pub url: String,
    /// Its API.
    pub api_url: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs, reason = "they would go into the OpenAPI document")]
pub struct Member {
    pub member_id: Id,
    pub login: String,
    /// `operator` or `viewer`.
    pub role: String,
    /// Set at the first sign-in, since a login can pass to another person.
    pub github_id: Option<u64>,
    pub is_removed: bool,
}

impl Record for Member {
    const TABLE: &str = "members";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.member_id.0
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    project: Option<String>,
    code: String,
    state: String,
    /// GitHub sends these instead of a code.
    error: String,
    error_description: String,
}

fn redirect(to: String, cookies: Vec<String>) -> Response {
    (StatusCode::SEE_OTHER, [(LOCATION, to)], AppendHeaders(cookies.into_iter().map(|cookie| (SET_COOKIE, cookie))))
        .into_response()
}

/// The cause is logged too, since it is mostly for the operator to mend.
fn unconfirmed(status: StatusCode, cause: &str) -> Failure {
    let cause: String = cause.chars().take(CAUSE_CHARACTERS).collect();
    tracing::warn!(?cause, "GitHub did not confirm a sign-in");
    Failure::new(status, format!("GitHub did not confirm the sign-in: {cause}"))
}

fn refusal(error: &str, description: &str) -> Failure {
    unconfirmed(StatusCode::FORBIDDEN, format!("{error}: {description}").trim_end_matches([':', ' ']))
}

/// OAuth's errors come with any status, 200 included. The API has a `message` instead.
async fn ask(request: Sending<'_>) -> Outcome<Value> {
    let failed = |cause: String| unconfirmed(StatusCode::BAD_GATEWAY, &cause);
    let reply = request.send().await.map_err(|trouble| failed(trouble.to_string()))?;
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    if let Some(error) = body["error"].as_str() {
        return Err(refusal(error, body["error_description"].as_str().unwrap_or_default()));
    }
    reply.json().map_err(|trouble| match body["message"].as_str() {
        Some(message) => failed(format!("{trouble}: {message}")),
        None => failed(trouble.to_string()),
    })
}

pub async fn start(State(app): State<Arc<App>>, RawQuery(query): RawQuery) -> Outcome<Response> {
    let github = app.github.as_ref().ok_or_else(|| not_found("way to sign in"))?;
    let Query { project, .. } = Input::Query(query.unwrap_or_default()).parse()?;
    let (state, verifier) = (random().to_string(), random().to_string());
    let query = [
        ("client_id", github.client_id.clone()),
        ("redirect_uri", app.base_url() + "/auth/github/callback"),
        ("state", state.clone()),
        ("code_challenge", BASE64_URL_SAFE_NO_PAD.encode(Digest::of(&verifier).0)),
        ("code_challenge_method", "S256".to_owned()),
        ("allow_signup", "false".to_owned()),
    ];
    // The browser keeps the attempt, so any node can finish it. `Lax` lets it come back from GitHub.
    let attempt = format!(
        "{state}.{verifier}.{}",
        hex::encode(project.filter(|name| !name.is_empty()).as_deref().unwrap_or("default"))
    );
    let to = format!(
        "{}/login/oauth/authorize?{}",
        github.url,
        serde_urlencoded::to_string(query).map_err(Failure::invalid)?
    );
    Ok(redirect(to, vec![app.set_cookie(ATTEMPT, &attempt, "Lax", SignedDuration::from_mins(10))]))
}

pub async fn finish(State(app): State<Arc<App>>, headers: HeaderMap, RawQuery(query): RawQuery) -> Outcome<Response> {
    let github = app.github.as_ref().ok_or_else(|| not_found("way to sign in"))?;
    let Query { code, state, error, error_description, .. } = Input::Query(query.unwrap_or_default()).parse()?;
    let attempt: Vec<_> = cookie(&headers, ATTEMPT).unwrap_or_default().split('.').collect();
    let (verifier, name) = match attempt[..] {
        [expected, verifier, name] if !state.is_empty() && Digest::of(expected) == Digest::of(&state) => {
            (verifier, hex::decode(name).unwrap_or_default())
        }
        _ => return Err(forbidden("this sign-in was not started in this browser")),
    };
    if !error.is_empty() {
        return Err(refusal(&error, &error_description));
    }
    let grant = json!({
        "client_id": github.client_id, "client_secret": github.client_secret, "code": code,
        "code_verifier": verifier, "redirect_uri": app.base_url() + "/auth/github/callback",
    });
    let exchange = app.outbound.to(Method::POST, &format!("{}/login/oauth/access_token", github.url), true, TIME_LIMIT);
    let granted = ask(exchange.json(&grant)).await?;
    let token =
        granted["access_token"].as_str().ok_or_else(|| unconfirmed(StatusCode::BAD_GATEWAY, "it gave no token"))?;
    let user = app.outbound.to(Method::GET, &format!("{}/user", github.api_url), true, TIME_LIMIT).bearer(Some(token));
    let user = ask(user).await?;

    let stranger = || forbidden("this GitHub account is not a member of that project");
    let (login, id) = user["login"].as_str().map(str::to_owned).zip(user["id"].as_u64()).ok_or_else(stranger)?;
    app.open_projects().await?;
    let project =
        app.all_projects().into_iter().find(|project| project.name.as_bytes() == name).ok_or_else(stranger)?;
    let admit = move |tx: &mut nexus_store::Tx| {
        let is_them = |member: &Arc<Member>| {
            !member.is_removed
                && member.github_id.map_or(member.login.eq_ignore_ascii_case(&login), |known| known == id)
        };
        Ok(tx
            .all::<Member>()?
            .into_iter()
            .find(is_them)
            .map(|member| tx.put(Member { github_id: Some(id), ..Member::clone(&member) }))
            .transpose()?)
    };
    let member = project.write(admit).await?.ok_or_else(stranger)?;
    let session = app.start_session(&project, member.role.clone(), member.member_id.to_string()).await?;
    Ok(redirect("/".to_owned(), vec![session, app.set_cookie(ATTEMPT, "", "Lax", SignedDuration::ZERO)]))
}
