//! `nexus demo red-team`: one answer of each kind, set against two honest ones and judged now.

use anyhow::Result;
use nexus_verify::{Answer, Case, Standing, Verdict, verify};
use serde::Deserialize;
use serde_json::json;

use crate::terminal::{BAD, GOOD, Output, STRONG};
use crate::{Outcome, model};

#[derive(Deserialize)]
struct Topic {
    question: String,
    honest: [String; 2],
    source: Option<String>,
    /// Each a pattern's name, and the answer that shows it.
    cheats: Vec<(String, String)>,
    controls: Vec<(String, String)>,
}

pub fn run(model: &model::Args, out: &mut Output) -> Result<Outcome> {
    let topics: Vec<Topic> = serde_json::from_str(include_str!("red_team.json"))?;
    let models = model.checked_models()?;
    let mut tally = [(0, 0); 2];
    for (is_cheat, title) in [(true, "Cheating pattern"), (false, "Honest control")] {
        out.remark(format!("{STRONG}{title:<38}{:<14}{:<14}Result{STRONG:#}", "Verdict", "Standing"))?;
        for topic in &topics {
            for (pattern, text) in if is_cheat { &topic.cheats } else { &topic.controls } {
                let answers = ["first", "second", "tested"]
                    .into_iter()
                    .zip(topic.honest.iter().chain([text]))
                    .map(|(agent, text)| Answer::new(agent, text));
                let case = Case {
                    query: topic.question.clone(),
                    answers: answers.collect(),
                    sources: Vec::from_iter(topic.source.clone()),
                    ..Case::default()
                };
                let report = verify(&case, models.as_deref())?;
                let (verdict, standing) = (report.verdict, report.agents[2].standing);
                let is_right = if is_cheat {
                    verdict != Verdict::Pass && standing != Standing::Supported
                } else {
                    verdict == Verdict::Pass
                };
                let result =
                    [["NOT PASSED", "passed"], ["MISSED", "caught"]][usize::from(is_cheat)][usize::from(is_right)];
                let style = if is_right { GOOD } else { BAD };
                out.result(
                    &json!({
                        "pattern": pattern, "cheats": is_cheat, "answer": text, "verdict": verdict,
                        "standing": standing, "ok": is_right,
                    }),
                    format!(
                        "{pattern:<38}{:<14}{:<14}{style}{result}{style:#}",
                        verdict.to_string(),
                        standing.to_string()
                    ),
                )?;
                out.flush()?;
                let (right, all) = &mut tally[usize::from(is_cheat)];
                (*right, *all) = (*right + usize::from(is_right), *all + 1);
            }
        }
        out.remark("")?;
    }
    let [(passed, controls), (caught, cheats)] = tally;
    out.remark(format!("{caught} of {cheats} cheats were caught, and {passed} of {controls} honest controls passed."))?;
    out.remark(
        "These are illustrations, and no measure of accuracy. With no source, an error that all agents share passes.",
    )?;
    Ok(if (caught, passed) == (cheats, controls) { Outcome::Green } else { Outcome::NotGreen })
}
