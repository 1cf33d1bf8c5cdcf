//! `nexus claims`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use nexus_claims::{Claim, Language, Reading, Trend, detect_language};
use nexus_intake::{Record, json_records};
use nexus_verify::limits::TEXT_BYTES;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::terminal::{STRONG, count, escaped, one_line};
use crate::{Outcome, batch, input};

const STEP: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// Texts as JSON `{id?, text, lang?}`: one, an array, or JSON Lines; `-` is standard input
    #[arg(required_unless_present = "text")]
    file: Option<PathBuf>,
    /// Read this text instead of a file
    #[arg(short, long, conflicts_with = "file", allow_hyphen_values = true)]
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Text {
    #[serde(default)]
    id: Value,
    text: String,
    lang: Option<String>,
}

#[derive(Clone, Serialize)]
struct Shown<'a> {
    kind: &'static str,
    value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    span: [usize; 2],
    text: &'a str,
    about: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hedged: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    negated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    trend: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    business_days: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    alternatives: Vec<String>,
}

pub fn run(args: &Args, json: bool) -> Result<Outcome> {
    let (path, bytes) = match &args.file {
        Some(path) => (path.clone(), input::bytes(path)?),
        None => ("--text".into(), serde_json::to_vec(&json!({ "text": args.text }))?),
    };
    let records = json_records(&bytes);
    ensure!(!records.is_empty(), "{} is empty: expected a JSON object, an array, or JSON Lines", input::name(&path));
    let bad =
        batch::run(&path, &records, STEP, |record| list(record, json), |_, listed| Ok(listed.unwrap_or_default()))?;
    Ok(if bad == 0 { Outcome::Green } else { Outcome::BadInput })
}

fn list(record: &Record, json: bool) -> Result<String> {
    let Text { id, text, lang } = record.parse()?;
    ensure!(text.len() <= TEXT_BYTES, "the text has {} bytes; the limit is {TEXT_BYTES}", text.len());
    let language = match lang {
        Some(tag) => Language::from_tag(&tag).with_context(|| format!("`lang` is `{tag}`; use en, de, fr or es"))?,
        None => detect_language(&text).unwrap_or(Language::English),
    };
    let reading = nexus_claims::read(&text, language);
    let claims: Vec<_> = reading.claims.iter().map(|claim| shown(claim, &reading, &text)).collect();
    if json {
        // A range says two things, and is listed as both.
        let ends = |(claim, shown): (&Claim, Shown<'_>)| match claim.lower_end() {
            Some(value) => vec![
                json!(Shown { value, bound: Some(">="), ..shown.clone() }),
                json!(Shown { bound: Some("<="), ..shown }),
            ],
            None => vec![json!(shown)],
        };
        let claims: Vec<_> = reading.claims.iter().zip(claims).flat_map(ends).collect();
        return Ok(escaped(&json!({ "id": id, "claims": claims }).to_string()) + "\n");
    }
    let name = match id {
        Value::Null => String::new(),
        Value::String(id) => format!("{id}: "),
        id => format!("{id}: "),
    };
    let mut output = format!("{STRONG}{}{}{STRONG:#}\n", one_line(&name), count(claims.len(), "claim"));
    for (claim, shown) in reading.claims.iter().zip(&claims) {
        let not = if claim.negated { "not " } else { "" };
        let trend = shown.trend.map(|trend| format!(" {trend}")).unwrap_or_default();
        let others: String = shown.alternatives.iter().map(|other| format!(" or {other}")).collect();
        let about = if shown.about.is_empty() { String::new() } else { format!("about: {}", shown.about.join(" ")) };
        let row =
            format!("{:<10} {:<24} {:<26} {about}", shown.kind, format!("{not}{claim}{others}{trend}"), shown.text);
        writeln!(output, "  {}", one_line(row.trim_end()))?;
    }
    Ok(output)
}

fn shown<'a>(claim: &'a Claim, reading: &Reading, text: &'a str) -> Shown<'a> {
    let mut about = claim.about.clone();
    about.sort_unstable();
    Shown {
        kind: claim.kind().as_str(),
        value: claim.canonical(),
        unit: claim.unit(),
        span: [claim.span.start, claim.span.end],
        text: &text[claim.span.clone()],
        about: about.into_iter().map(|word| &text[reading.words[word].span.clone()]).collect(),
        bound: claim.bound().map(|bound| bound.as_str()),
        hedged: claim.is_hedged(),
        negated: claim.negated,
        trend: claim.trend.map(|trend| if trend == Trend::Up { "up" } else { "down" }),
        period: claim.period(),
        business_days: claim.amount().is_some_and(|amount| amount.is_in_business_days()),
        alternatives: claim.alternatives(),
    }
}
