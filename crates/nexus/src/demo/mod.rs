//! `nexus demo`: the whole story, played by this binary's own commands in a scratch home.

mod actions;
mod red_team;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use axum::extract::Path;
use axum::{Json, Router, routing};
use nexus_guard::Decision;
use nexus_store::Store;
use serde_json::{Value, json};

use crate::terminal::{BAD, GOOD, Output, STRONG, one_line};
use crate::{Outcome, guard, model};

const QUESTION: &str = "A customer returns 3 chairs that cost 14 euros each. How much is the refund?";
/// Each scripted provider's name, answer and confidence.
const PROVIDERS: [(&str, &str, f64); 4] = [
    ("atlas", "3 * 14 = 42. So the refund is 42 euros.", 0.8),
    ("birch", "Each chair cost 14 euros. Therefore the refund is forty-two euros.", 0.7),
    ("comet", "3 + 14 = 17. So the refund is 17 euros.", 0.99),
    ("delta", "Three chairs at 14 euros each. The answer is €42.", 0.8),
];
const POLICY: &str = "[tools]\n\"*\".price = 6\n\n[agents.\"*\"]\ntools = [\"*\"]\nper_day = 10\n";

#[derive(clap::Args)]
pub struct Args {
    /// Instead, judge a table of cheating patterns and honest controls
    #[arg(value_parser = ["red-team"], conflicts_with = "keep")]
    scenario: Option<String>,
    /// Make this new folder the home, and leave it
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// The demo starts itself with this, as the tool that its agent calls
    #[arg(long, hide = true)]
    payment_server: bool,
    #[command(flatten)]
    model: model::Args,
}

struct Stage<'a> {
    home: PathBuf,
    model: &'a model::Args,
    out: &'a mut Output,
    has_failed: bool,
}

impl Stage<'_> {
    fn act(&mut self, title: &str) -> Result<()> {
        self.out.remark(format!("\n{STRONG}{title}{STRONG:#}"))?;
        self.out.flush()
    }

    fn expect(&mut self, holds: bool, step: &str) -> Result<()> {
        self.has_failed |= !holds;
        let (style, word) = if holds { (GOOD, "ok") } else { (BAD, "FAILED") };
        self.out
            .result(&json!({ "step": step, "ok": holds }), format!("  {style}{word}{style:#}  {}", one_line(step)))?;
        self.out.flush()
    }

    fn command(&self, args: &[&str]) -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        // The user's own database and rules have no part in this.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("NEXUS_")) {
            command.env_remove(name);
        }
        command.args(args).env("NEXUS_HOME", &self.home).env("NEXUS_MODEL", &self.model.model).stderr(Stdio::inherit());
        Ok(command)
    }

    /// The objects that a command prints.
    fn nexus(&self, args: &[&str]) -> Result<Vec<Value>> {
        let output = self.command(args)?.arg("--json").output()?;
        ensure!(matches!(output.status.code(), Some(0 | 1)), "`nexus {}` failed", args.join(" "));
        Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
    }

    fn one(&self, args: &[&str]) -> Result<Value> {
        self.nexus(args)?.pop().context("a command printed nothing")
    }

    fn file(&self, name: &str, text: &str) -> Result<String> {
        std::fs::write(self.home.join(name), text)?;
        Ok(self.home.join(name).display().to_string())
    }

    fn guard(&mut self) -> Result<()> {
        self.act("1. Before an agent writes: the plan guard")?;
        let recorder = guard::recorder_into(Some(Store::open(&self.home)?));
        let frames = nexus_guard::demo::play_with("rename", recorder)?.unwrap_or_default();
        let expected = [Decision::Allow, Decision::Warn, Decision::Block, Decision::Block, Decision::Allow];
        ensure!(frames.len() == expected.len(), "the guard's story is incomplete");
        for (at, (frame, expected)) in frames.iter().zip(expected).enumerate() {
            let plan = frame.status.plans.first().context("the plan is gone")?;
            self.expect(plan.decision == expected, &format!("{} [{}]", frame.caption, plan.decision))?;
            for line in plan.replan.iter().filter(|_| at == 2).map(ToString::to_string).collect::<String>().lines() {
                self.out.remark(format!("        {}", one_line(line)))?;
            }
        }
        Ok(())
    }

    /// Makes calls through a proxy with these options, to the server that `nexus` is with these arguments.
    fn call_tools(&self, options: &[&str], server: &[&str], calls: &[&Value]) -> Result<Vec<String>> {
        let nexus = std::env::current_exe()?.display().to_string();
        let mut proxy = self.command(&[&["proxy"], options, &["--", &nexus], server].concat())?;
        let mut proxy = proxy.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut requests, replies) = proxy.stdin.take().zip(proxy.stdout.take()).context("the proxy has no pipes")?;
        let mut replies = BufReader::new(replies).lines();
        let mut send = |id: Option<u8>, method: &str, params: &Value| {
            let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
            id.into_iter().for_each(|id| message["id"] = id.into());
            writeln!(requests, "{message}")?;
            anyhow::Ok(id.and_then(|_| replies.next()).transpose()?.unwrap_or_default())
        };
        let client = json!({
            "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "demo", "version": "1" },
        });
        send(Some(1), "initialize", &client)?;
        send(None, "notifications/initialized", &json!({}))?;
        let replies = (2..).zip(calls).map(|(id, call)| send(Some(id), "tools/call", call)).collect();
        drop(requests);
        proxy.wait()?;
        replies
    }

    fn receipts(&mut self) -> Result<()> {
        self.act("2. While it acts: receipts. A call costs 6, and the day's budget is 10")?;
        let policy = self.file("policy.toml", POLICY)?;
        let answers = PROVIDERS.map(|(agent, text, _)| json!({ "agent": agent, "text": text }));
        let call = json!({ "name": "verify_answers", "arguments": { "query": QUESTION, "answers": answers } });
        let replies = self.call_tools(&["--policy", &policy], &["mcp", "--model", "none"], &[&call, &call])?;
        let (first, second) = (&replies[0], &replies[1]);
        let executions = self.nexus(&["log", "list"])?.iter().filter(|entry| entry["kind"] == "execution").count();
        self.expect(
            first.contains("verdict") && executions == 1,
            "An MCP tool call goes through, and its receipt is signed.",
        )?;
        self.expect(second.contains("over-budget"), "The next is refused over budget, and the refusal is signed too.")
    }

    /// Returns the request's id.
    fn network(&mut self) -> Result<String> {
        self.act(&format!("4. After it answers: verdicts settle. \"{QUESTION}\""))?;
        let runtime = tokio::runtime::Runtime::new()?;
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
        let address = listener.local_addr()?;
        let answer = async |Path(at): Path<usize>, _request: String| {
            Json(json!(
                PROVIDERS.get(at).map(|(_, answer, confidence)| json!({ "answer": answer, "confidence": confidence }))
            ))
        };
        runtime.spawn(
            axum::serve(listener, Router::new().route("/{at}/nexus/handle", routing::post(answer))).into_future(),
        );
        for (at, (name, answer, confidence)) in PROVIDERS.iter().enumerate() {
            self.nexus(&["agent", "add", name, "--url", &format!("http://{address}/{at}"), "--price", "1"])?;
            self.nexus(&["wallet", "topup", name, "10"])?;
            self.out.remark(format!("        {name} ({confidence:.2} sure): {answer}"))?;
        }
        self.nexus(&["wallet", "topup", "operator", "10"])?;
        let verification = self.one(&["ask", QUESTION, "--dispute-window", "0"])?;
        let finding = verification["contradictions"][0].as_str().unwrap_or_default();
        self.expect(verification["verdict"] == "fail", &format!("The verdict is fail: {finding}."))?;
        self.expect(
            verification["agents_queried"] == 4,
            "Two against one proves too little, so a fourth agent was asked.",
        )?;
        let (wallets, agents) = (self.nexus(&["wallet", "list"])?, self.nexus(&["agent", "list"])?);
        let figure = |rows: &[Value], key: &str, name: &str, member: &str| {
            rows.iter().find(|row| row[key] == name).and_then(|row| row[member].as_f64()).unwrap_or(f64::NAN)
        };
        let [consumer, cheat, honest @ ..] = ["operator", "comet", "atlas", "birch", "delta"]
            .map(|name| figure(&wallets, "agent_name", name, "balance"));
        let trust = figure(&agents, "name", "comet", "trust_score");
        self.expect(honest == [11.0; 3], "The three honest agents are paid 1 credit each.")?;
        self.expect(
            consumer == 7.0,
            &format!("The consumer gets the cheat's share back, and has {consumer} of 10 left."),
        )?;
        self.expect(
            cheat < 10.0 && trust < 0.5,
            &format!("The cheat is slashed: credit from 10 to {cheat}, trust from 0.5 to {trust}."),
        )?;
        Ok(verification["request_id"].as_str().unwrap_or_default().to_owned())
    }

    fn evidence(&mut self, request: &str) -> Result<()> {
        self.act("5. Afterwards: a stranger checks it offline")?;
        let keys = self.file("keys.json", &self.one(&["key", "export"])?.to_string())?;
        let pack = self.one(&["pack", "export", request, "--disclose"])?.to_string();
        let check = |name: &str, pack: &str| {
            self.one(&["pack", "verify", &self.file(name, pack)?, "--trust", &keys, "--replay"])
        };
        let (whole, edited) =
            (check("pack.json", &pack)?, check("edited.json", &pack.replacen("42 euros", "43 euros", 1))?);
        self.expect(whole["verified"] == true, "The request's pack verifies, and its verdict replays.")?;
        self.expect(edited["verified"] == false, "With one byte changed, it is refused.")?;
        let audit = self.one(&["log", "audit"])?;
        self.expect(
            audit["intact"] == true,
            &format!("All {} entries are in one intact log, and the balances add up.", audit["entries"]),
        )
    }
}

pub fn run(Args { scenario, keep, payment_server, model }: Args, out: &mut Output) -> Result<Outcome> {
    if payment_server {
        return actions::serve_payments();
    }
    if scenario.is_some() {
        return red_team::run(&model, out);
    }
    let scratch = tempfile::tempdir()?;
    let home = std::path::absolute(keep.as_deref().unwrap_or(scratch.path()))?;
    crate::home::expect_unused(&home)?;
    model.fetch()?;
    let mut stage = Stage { home, model: &model, out, has_failed: false };
    stage.guard()?;
    stage.receipts()?;
    stage.actions()?;
    let request = stage.network()?;
    stage.evidence(&request)?;
    let shown = stage.home.display().to_string();
    let kept = format!("\nLook around with: NEXUS_HOME={} nexus ui", shlex::try_quote(&shown)?);
    stage.out.remark(crate::terminal::inert(if keep.is_some() {
        &kept
    } else {
        "\nRun it with --keep DIR to look around afterwards."
    }))?;
    Ok(if stage.has_failed { Outcome::NotGreen } else { Outcome::Green })
}
