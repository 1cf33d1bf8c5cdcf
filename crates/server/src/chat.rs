//! The OpenAI chat protocol, as Ollama, llama.cpp, vLLM and the hosted services speak it. The caller does the HTTP.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;

const PATH: &str = "/chat/completions";
/// How often, and how long, an endpoint that is busy is waited for.
const RETRIES: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const USUAL_WAIT: Duration = Duration::from_secs(1);
const ERROR_CHARACTERS: usize = 300;

/// Where an endpoint takes requests. It may be given with or without the path.
pub fn address(endpoint: &str) -> String {
    [endpoint.trim_end_matches('/').trim_end_matches(PATH), PATH].concat()
}

/// How long a reply with this status and `Retry-After` asks to be left alone, if it does.
pub fn pause(status: u16, retry_after: Option<&str>) -> Option<Duration> {
    let stated = retry_after.map(str::trim).and_then(|text| match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => {
            let until = DateTimeParser::new().parse_timestamp(text).ok()?;
            Some(Timestamp::now().duration_until(until).try_into().unwrap_or_default())
        }
    });
    match status {
        429 => stated.or(Some(USUAL_WAIT)),
        503 => stated,
        _ => None,
    }
}

/// JSON should have none, but some frameworks write one, and RFC 8259 lets a reader pass over it.
pub(crate) fn without_byte_order_mark(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)
}

/// One question to a chat endpoint, which may take several HTTP requests.
pub struct Exchange {
    body: Value,
    retries: usize,
}

/// What an endpoint answered over HTTP.
pub struct HttpReply<'a> {
    /// Its status.
    pub status: u16,
    /// Its `Retry-After` header.
    pub retry_after: Option<&'a str>,
    /// Its body.
    pub body: &'a [u8],
}

/// What to do next.
#[derive(Debug, PartialEq)]
pub enum Next {
    /// Take this text, which may still start with reasoning.
    Answer(String),
    /// Send the [`body`](Exchange::body) again after this long.
    Again(Duration),
}

/// Why an endpoint gave no answer.
#[derive(Debug, PartialEq)]
pub enum Error {
    /// It reported an error.
    Endpoint {
        /// The HTTP status.
        status: u16,
        /// Its own words.
        message: String,
        /// How long it asks to be left alone.
        pause: Option<Duration>,
    },
    /// The model or a filter refused, with these words.
    Refused(String),
    /// The model reached its limit of tokens after this text.
    CutOff(String),
    /// The reply is no chat completion.
    Malformed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Endpoint { status, message, .. } => write!(f, "it answered with HTTP {status}: {message}"),
            Self::Refused(_) => f.write_str("the model refused"),
            Self::CutOff(_) => f.write_str("the model was cut off at its limit of tokens"),
            Self::Malformed => f.write_str("its reply is no chat completion"),
        }
    }
}

impl std::error::Error for Error {}

impl Exchange {
    /// `body` is the request, with a limit of tokens as `max_tokens`.
    pub fn new(body: Value) -> Self {
        Self { body, retries: 0 }
    }

    /// What to send.
    pub fn body(&self) -> &Value {
        &self.body
    }

    /// Takes in the reply to [`body`](Self::body).
    pub fn read(&mut self, reply: &HttpReply, time_left: Duration) -> Result<Next, Error> {
        let json: Value = serde_json::from_slice(without_byte_order_mark(reply.body)).unwrap_or_default();
        if reply.status == 200 && json["error"].is_null() {
            return answer(&json["choices"][0]).map(Next::Answer);
        }
        let message = error_message(&json, reply.body);
        if matches!(reply.status, 400 | 422) && self.adapt_to(&message) {
            return Ok(Next::Again(Duration::ZERO));
        }
        let pause = pause(reply.status, reply.retry_after);
        if let Some(wait) = pause.filter(|wait| self.retries < RETRIES && *wait <= LONGEST_WAIT && *wait < time_left) {
            self.retries += 1;
            return Ok(Next::Again(wait));
        }
        Err(Error::Endpoint { status: reply.status, message, pause })
    }

    /// Reasoning models refuse `max_tokens` and a temperature, while local servers pass over `max_completion_tokens`.
    /// Returns whether the request has changed.
    fn adapt_to(&mut self, message: &str) -> bool {
        let Some(body) = self.body.as_object_mut() else { return false };
        if message.contains("max_completion_tokens")
            && let Some(limit) = body.remove("max_tokens")
        {
            body.insert("max_completion_tokens".to_owned(), limit);
            return true;
        }
        message.contains("temperature") && body.remove("temperature").is_some()
    }
}

fn error_message(json: &Value, body: &[u8]) -> String {
    let stated = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    let whole = String::from_utf8_lossy(body);
    stated.into_iter().find_map(Value::as_str).unwrap_or(&whole).trim().chars().take(ERROR_CHARACTERS).collect()
}

fn answer(choice: &Value) -> Result<String, Error> {
    let message = choice["message"].as_object().ok_or(Error::Malformed)?;
    let mut refusal = message.get("refusal").and_then(Value::as_str).unwrap_or_default().to_owned();
    let mut text = String::new();
    match message.get("content") {
        Some(Value::String(whole)) => text.push_str(whole),
        // Parts of other types are reasoning or pictures.
        Some(Value::Array(parts)) => {
            for part in parts {
                match part["type"].as_str() {
                    Some("text" | "output_text") => text.push_str(part["text"].as_str().unwrap_or_default()),
                    Some("refusal") => refusal.push_str(part["refusal"].as_str().unwrap_or_default()),
                    _ => {}
                }
            }
        }
        _ => {}
    }
    // Gateways pass on the names that their models' makers use.
    match choice["finish_reason"].as_str().map(str::to_ascii_lowercase).as_deref() {
        _ if !refusal.is_empty() => Err(Error::Refused(refusal)),
        Some("content_filter" | "refusal" | "safety" | "recitation") => Err(Error::Refused(text)),
        Some("length" | "model_length" | "max_tokens" | "max_output_tokens") => Err(Error::CutOff(text)),
        Some("error" | "abort" | "insufficient_system_resource") => {
            Err(Error::Endpoint { status: 200, message: error_message(choice, b"the answer broke off"), pause: None })
        }
        _ => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(exchange: &mut Exchange, status: u16, retry_after: Option<&str>, body: Value) -> Result<Next, Error> {
        exchange.read(&HttpReply { status, retry_after, body: body.to_string().as_bytes() }, Duration::from_secs(10))
    }

    fn completed(message: Value, finish_reason: &str) -> Result<Next, Error> {
        let body = json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] });
        read(&mut Exchange::new(json!({})), 200, None, body)
    }

    #[test]
    fn only_a_finished_text_is_an_answer() {
        let parts = json!([{ "type": "thinking", "thinking": "60?" }, { "type": "text", "text": "30 " }, { "type": "text", "text": "days" }]);
        assert_eq!(completed(json!({ "content": parts }), "stop"), Ok(Next::Answer("30 days".to_owned())));
        assert_eq!(completed(json!({ "content": "It is 3" }), "length"), Err(Error::CutOff("It is 3".to_owned())));
        assert_eq!(
            completed(json!({ "content": null, "refusal": "No." }), "stop"),
            Err(Error::Refused("No.".to_owned()))
        );
        assert_eq!(completed(json!({ "content": "" }), "content_filter"), Err(Error::Refused(String::new())));
        assert_eq!(completed(json!({ "content": "It" }), "MAX_TOKENS"), Err(Error::CutOff("It".to_owned())));
        for reason in ["error", "abort"] {
            assert!(matches!(completed(json!({ "content": "It is 3" }), reason), Err(Error::Endpoint { .. })));
        }
        assert_eq!(completed(Value::Null, "stop"), Err(Error::Malformed));
    }

    #[test]
    fn a_busy_endpoint_is_waited_for_within_the_time_that_is_left() {
        let mut exchange = Exchange::new(json!({}));
        let mut busy =
            |retry_after| read(&mut exchange, 429, retry_after, json!({ "error": { "message": "Slow down" } }));
        let gives_up = |seconds| {
            Err(Error::Endpoint {
                status: 429,
                message: "Slow down".to_owned(),
                pause: Some(Duration::from_secs(seconds)),
            })
        };
        assert_eq!(busy(Some("15")), gives_up(15));
        assert_eq!(busy(Some("2")), Ok(Next::Again(Duration::from_secs(2))));
        assert_eq!(busy(Some("Wed, 21 Oct 2015 07:28:00 GMT")), Ok(Next::Again(Duration::ZERO)));
        assert_eq!(busy(None), gives_up(1));
    }

    #[test]
    fn the_limit_of_tokens_takes_the_name_that_the_endpoint_wants() {
        let mut exchange = Exchange::new(json!({ "max_tokens": 9 }));
        let refusal =
            json!({ "error": { "message": "'max_tokens' is not supported. Use 'max_completion_tokens' instead." } });
        assert_eq!(read(&mut exchange, 400, None, refusal.clone()), Ok(Next::Again(Duration::ZERO)));
        assert_eq!(exchange.body(), &json!({ "max_completion_tokens": 9 }));
        assert!(read(&mut exchange, 400, None, refusal).is_err());
    }
}
