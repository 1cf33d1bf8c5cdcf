//! Under a policy, a client learns only of what its grant has.

use bytes::Bytes;
use serde_json::json;

use crate::Grant;
use crate::message::{self, Code, Object, items};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Tools,
    Prompts,
    Resources,
    Templates,
}

impl List {
    pub fn of(method: &str) -> Option<Self> {
        match method {
            "tools/list" => Some(Self::Tools),
            "prompts/list" => Some(Self::Prompts),
            "resources/list" => Some(Self::Resources),
            "resources/templates/list" => Some(Self::Templates),
            _ => None,
        }
    }

    fn member(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Prompts => "prompts",
            Self::Resources => "resources",
            Self::Templates => "resourceTemplates",
        }
    }

    fn is_granted(self, item: &Object, grant: &Grant) -> bool {
        match self {
            Self::Tools => item.string("name").is_some_and(|name| grant.allows(&name)),
            Self::Prompts => item.string("name").is_some_and(|name| grant.allows_prompt(&name)),
            Self::Resources => item.string("uri").is_some_and(|uri| grant.allows_resource(&uri)),
            Self::Templates => item.string("uriTemplate").is_some_and(|template| grant.allows_template(&template)),
        }
    }

    /// The response with only the granted items. `None` if it has no list.
    pub fn cut_down(self, response: &Object, grant: &Grant) -> Option<Bytes> {
        let result = response.object("result")?;
        let mut listed = items(result.get(self.member())?)?;
        listed.retain(|item| Object::parse(item).is_some_and(|item| self.is_granted(&item, grant)));
        let mut text = result.with(self.member(), &format!("[{}]", listed.join(",")));
        // Another agent would get another list, so no shared cache may keep this one.
        if result.get("cacheScope").is_some() {
            text = Object::parse(&text)?.with("cacheScope", "\"private\"");
        }
        Some(response.with("result", &text).into())
    }
}

/// Refuses a completion or a subscription that is about something that is not granted.
pub(super) fn check_glimpse(grant: &Grant, method: &str, params: &Object) -> Result<(), String> {
    let is_granted =
        if method == "completion/complete" { may_complete(grant, params) } else { may_listen(grant, params) };
    if is_granted == Some(true) {
        return Ok(());
    }
    let data = json!({ "reason": "forbidden-resource" });
    Err(message::error(Code::Refused, "refused: this agent has no grant for that prompt or resource", Some(data)))
}

fn may_complete(grant: &Grant, params: &Object) -> Option<bool> {
    let subject = params.object("ref")?;
    if params.ambiguous(&["ref"]).or(subject.ambiguous(&["type", "name", "uri"])).is_some() {
        return None;
    }
    if subject.string("type")? == "ref/prompt" {
        return Some(grant.allows_prompt(&subject.string("name")?));
    }
    // A template's completions could name any resource that it gives, so all of those must be granted.
    let template = subject.string("uri")?;
    Some(grant.allows_resource(template.split('{').next()?))
}

fn may_listen(grant: &Grant, params: &Object) -> Option<bool> {
    const URIS: &str = "resourceSubscriptions";
    if params.ambiguous(&["notifications"]).is_some() {
        return None;
    }
    let Some(wanted) = params.object("notifications") else { return Some(true) };
    let uris: Vec<String> = serde_json::from_str(wanted.get(URIS).unwrap_or("[]")).ok()?;
    Some(wanted.ambiguous(&[URIS]).is_none() && uris.iter().all(|uri| grant.allows_resource(uri)))
}
