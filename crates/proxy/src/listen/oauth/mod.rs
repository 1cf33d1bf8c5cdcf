//! Lets a client log in to a remote server through the proxy.
//!
//! A client asks for a token for the address that it calls, which is the proxy's, while the server takes only tokens for
//! its own. So the proxy stands in for the authorization server, and changes `resource` in each request on the way. It
//! issues nothing and keeps no token.

mod discovery;

use std::sync::{Arc, Mutex};

use anyhow::{Context, anyhow};
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use bytes::Bytes;
use discovery::{Document, ISSUER_DOCUMENT, Login, RESOURCE_DOCUMENT};
use nexus_egress::is_loopback;
use reqwest::Url;
use serde_json::{Value, json};

use super::{App, Upstream, refusal};
use crate::http::{Body, Remote, Reply, headers};
use crate::locked;

const CALLBACK: &str = "/oauth/callback";
/// What stays true of an authorization server behind the proxy. Signed requests and proofs do not, since they name
/// the address that they are sent to.
const KEPT_METADATA: [&str; 11] = [
    "authorization_response_iss_parameter_supported",
    "client_id_metadata_document_supported",
    "code_challenge_methods_supported",
    "grant_types_supported",
    "registration_endpoint",
    "response_types_supported",
    "revocation_endpoint",
    "revocation_endpoint_auth_methods_supported",
    "scopes_supported",
    "service_documentation",
    "token_endpoint_auth_methods_supported",
];

/// The address of the server's metadata, as its last challenge gave it.
#[derive(Default)]
pub(super) struct Announced(Mutex<Option<Url>>);

enum Fault {
    NoLogin,
    Client(&'static str),
    Server(anyhow::Error),
}

impl From<anyhow::Error> for Fault {
    fn from(cause: anyhow::Error) -> Self {
        Self::Server(cause)
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let (status, error, description) = match self {
            Self::NoLogin => return refusal(StatusCode::NOT_FOUND, "Not found"),
            Self::Client(cause) => (StatusCode::BAD_REQUEST, "invalid_request", cause.to_owned()),
            Self::Server(cause) => (StatusCode::BAD_GATEWAY, "server_error", format!("{cause:#}")),
        };
        (status, Json(json!({ "error": error, "error_description": description }))).into_response()
    }
}

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route(RESOURCE_DOCUMENT, get(resource_metadata))
        .route(&format!("{RESOURCE_DOCUMENT}/mcp"), get(resource_metadata))
        .route(ISSUER_DOCUMENT, get(issuer_metadata))
        .route("/oauth/register", post(register))
        .route("/oauth/authorize", get(authorize))
        .route(&format!("{CALLBACK}/{{client}}"), get(callback))
        .route("/oauth/token", post(token))
}

/// Points the server's challenges at the proxy's metadata.
pub(super) async fn redirect_challenges(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let own = format!("{}{RESOURCE_DOCUMENT}/mcp", own_origin(&app, request.headers()));
    let mut response = next.run(request).await;
    if let header::Entry::Occupied(mut challenges) = response.headers_mut().entry(header::WWW_AUTHENTICATE) {
        for challenge in challenges.iter_mut() {
            let text = challenge.to_str().unwrap_or_default();
            let Some((before, rest)) = text.split_once("resource_metadata=") else { continue };
            let (address, after) = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => rest.split_at(rest.find([',', ' ']).unwrap_or(rest.len())),
            };
            *locked(&app.announced.0) = Url::parse(address).ok();
            if let Ok(changed) = HeaderValue::try_from(format!("{before}resource_metadata=\"{own}\"{after}")) {
                *challenge = changed;
            }
        }
    }
    response
}

/// The proxy has no TLS of its own, so `--allow-origin` tells whether there is any in front of it.
fn own_origin(app: &App, headers: &HeaderMap) -> String {
    let host = headers::text(headers, "host").unwrap_or_default();
    let secure = format!("https://{host}");
    if app.access.origins.contains(&secure) { secure } else { format!("http://{host}") }
}

/// One request of a login.
struct Step<'a> {
    app: &'a App,
    remote: &'a Remote,
    login: Login,
    origin: String,
}

impl<'a> Step<'a> {
    async fn new(app: &'a App, headers: &HeaderMap) -> Result<Self, Fault> {
        let Upstream::Remote(remote) = &app.upstream else { return Err(Fault::NoLogin) };
        let announced = locked(&app.announced.0).clone();
        let login = Login::discover(remote, announced).await?.ok_or(Fault::NoLogin)?;
        Ok(Self { app, remote, login, origin: own_origin(app, headers) })
    }

    /// A client takes no reply that names another issuer than the proxy, so such replies must come back through it.
    /// Each of a client's addresses becomes one of the proxy's, which leaves the authorization server to match them.
    fn return_address(&self, client: &str) -> Result<String, Fault> {
        if !self.login.names_itself() {
            return Ok(client.to_owned());
        }
        self.client_address(client)?;
        Ok(format!("{}{CALLBACK}/{}", self.origin, BASE64_URL_SAFE_NO_PAD.encode(client)))
    }

    /// The user consents to the proxy's address, so a code must not go on from there to any site on the web.
    fn client_address(&self, address: &str) -> Result<Url, Fault> {
        let url = Url::parse(address).map_err(|_| Fault::Client("redirect_uri is not a URL"))?;
        let is_allowed = match url.scheme() {
            "http" | "https" => {
                url.host_str().is_some_and(is_loopback)
                    || self.app.access.origins.contains(&url.origin().ascii_serialization())
            }
            // An installed app's own scheme, but none that only opens the URL inside it.
            _ => !url.cannot_be_a_base(),
        };
        if is_allowed { Ok(url) } else { Err(Fault::Client("redirect_uri is on another site (see --allow-origin)")) }
    }

    /// A client's query or form, as the authorization server must get it.
    fn translate(&self, form: &[u8]) -> Result<String, Fault> {
        let mut translated = form_urlencoded::Serializer::new(String::new());
        for (name, value) in form_urlencoded::parse(form) {
            match &*name {
                "resource" => translated.append_pair(&name, &self.login.resource),
                "redirect_uri" => translated.append_pair(&name, &self.return_address(&value)?),
                _ => translated.append_pair(&name, &value),
            };
        }
        Ok(translated.finish())
    }

    /// Only the client's own credentials go along, never the proxy's token or its `--header`s.
    async fn post(&self, endpoint: &str, given: &HeaderMap, body: String) -> Result<Answer, Fault> {
        let mut headers = HeaderMap::new();
        for name in [header::ACCEPT, header::AUTHORIZATION, header::CONTENT_TYPE] {
            headers.extend(given.get(&name).map(|value| (name.clone(), value.clone())));
        }
        let url = self.login.endpoint(endpoint, self.remote)?;
        match self.remote.fetch(url, Method::POST, headers, body.into()).await {
            Ok(Reply { status, headers, body: Body::Whole(body) }) => Ok((status, headers, body)),
            Ok(_) => Err(anyhow!("the authorization server answered with a stream").into()),
            Err(cause) => Err(anyhow!(cause.note).into()),
        }
    }
}

type Answer = (StatusCode, HeaderMap, Bytes);

async fn resource_metadata(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Document>, Fault> {
    let Step { login, origin, .. } = Step::new(&app, &headers).await?;
    // Where clients cannot register, the proxy cannot get its own return address listed. They then deal with the
    // authorization server itself, whose operator must list the proxy as a name of the resource.
    let can_stand_in = !login.names_itself() || login.issuer_metadata.contains_key("registration_endpoint");
    let mut metadata = login.resource_metadata;
    metadata.remove("signed_metadata");
    metadata.insert("resource".to_owned(), json!(format!("{origin}/mcp")));
    if can_stand_in {
        metadata.insert("authorization_servers".to_owned(), json!([origin]));
    }
    Ok(Json(metadata))
}

async fn issuer_metadata(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Json<Value>, Fault> {
    let Step { login, origin, .. } = Step::new(&app, &headers).await?;
    let mut metadata = json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/oauth/authorize"),
        "token_endpoint": format!("{origin}/oauth/token"),
    });
    for name in KEPT_METADATA {
        if let Some(value) = login.issuer_metadata.get(name) {
            metadata[name] = value.clone();
        }
    }
    if login.names_itself() {
        metadata["registration_endpoint"] = json!(format!("{origin}/oauth/register"));
        // A client's published document cannot list the proxy's return address.
        metadata["client_id_metadata_document_supported"] = json!(false);
    }
    Ok(Json(metadata))
}

async fn register(State(app): State<Arc<App>>, headers: HeaderMap, body: Bytes) -> Result<Answer, Fault> {
    let step = Step::new(&app, &headers).await?;
    let mut client: Document = serde_json::from_slice(&body).map_err(|_| Fault::Client("it is not a JSON object"))?;
    let asked = client.get("redirect_uris").cloned();
    if let Some(Value::Array(addresses)) = client.get_mut("redirect_uris") {
        // Clients list addresses for all the ways that they run, and use one.
        let usable = addresses.iter().filter_map(|address| step.return_address(address.as_str()?).ok());
        *addresses = usable.map(Value::String).collect();
        if addresses.is_empty() {
            return Err(Fault::Client("every redirect_uri is on another site (see --allow-origin)"));
        }
    }
    let (status, headers, body) = step.post("registration_endpoint", &headers, json!(client).to_string()).await?;
    let Some(asked) = asked.filter(|_| status.is_success()) else { return Ok((status, headers, body)) };
    let mut registered: Document = serde_json::from_slice(&body).context("the registration is not JSON")?;
    registered.insert("redirect_uris".to_owned(), asked);
    Ok((status, headers, json!(registered).to_string().into()))
}

async fn authorize(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Redirect, Fault> {
    let step = Step::new(&app, &headers).await?;
    let mut url = step.login.endpoint("authorization_endpoint", step.remote)?;
    let query = step.translate(query.unwrap_or_default().as_bytes())?;
    url.query_pairs_mut().extend_pairs(form_urlencoded::parse(query.as_bytes()));
    Ok(Redirect::to(url.as_str()))
}

async fn callback(
    State(app): State<Arc<App>>,
    Path(client): Path<String>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Result<Redirect, Fault> {
    let step = Step::new(&app, &headers).await?;
    let client = BASE64_URL_SAFE_NO_PAD.decode(client).unwrap_or_default();
    let mut url = step.client_address(&String::from_utf8_lossy(&client))?;
    let query = query.unwrap_or_default();
    let (issuers, rest): (Vec<_>, Vec<_>) =
        form_urlencoded::parse(query.as_bytes()).partition(|(name, _)| name == "iss");
    // This is the client's own check, which it can no longer make.
    if !matches!(&issuers[..], [(_, issuer)] if *issuer == step.login.issuer) {
        return Err(Fault::Client("the reply is not from the server's authorization server"));
    }
    url.query_pairs_mut().extend_pairs(rest).append_pair("iss", &step.origin);
    Ok(Redirect::to(url.as_str()))
}

async fn token(State(app): State<Arc<App>>, headers: HeaderMap, body: Bytes) -> Result<Answer, Fault> {
    let step = Step::new(&app, &headers).await?;
    step.post("token_endpoint", &headers, step.translate(&body)?).await
}
