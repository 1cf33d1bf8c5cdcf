//! What a signed, durable call costs: `cargo bench --bench receipts [-- calls | growth]`.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_evidence::{Entry, SecretKey};
use nexus_store::{Store, new_trace_id};

const NEXUS: &str = env!("CARGO_BIN_EXE_nexus");
const POLICY: &str = "tools.pay.price_from = '/amount'\n[agents.'*']\ntools = ['pay']\nper_day = 1e9";
const RULE: &str = "args.to.startsWith('DE') && args.amount < 500 && within('/tmp/a/b', '/tmp')";
const SAMPLES: usize = 2000;
const IN_FLIGHT: usize = 64;

fn main() -> Result<()> {
    let wants = |part: &str| std::env::args().any(|argument| argument == part);
    if wants("serve") {
        return serve();
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    if !wants("growth") {
        signatures();
        calls(folder.path())?;
    }
    if !wants("calls") {
        growth(folder.path())?;
    }
    Ok(())
}

/// The floor of each entry.
fn signatures() {
    let (key, start) = (SecretKey::from_seed(nexus_store::random().0), Instant::now());
    (0..SAMPLES).for_each(|at| _ = std::hint::black_box(key.sign_jws("", &at.to_string())));
    println!("one signature: {:.0?}", start.elapsed() / SAMPLES as u32);
}

/// A tool that answers at once.
fn serve() -> Result<()> {
    for line in std::io::stdin().lock().lines() {
        let request: serde_json::Value = serde_json::from_str(&line?)?;
        let result = r#"{"tools":[{"name":"pay"}],"content":[{"type":"text","text":"paid"}]}"#;
        let response = format!("{{\"jsonrpc\":\"2.0\",\"id\":{},\"result\":{result}}}\n", request["id"]);
        std::io::stdout().write_all(response.as_bytes())?;
    }
    Ok(())
}

struct Client(Child, BufReader<ChildStdout>, usize);

impl Client {
    /// The tool, behind each of these proxies in turn: its home, and its options.
    fn start(folder: &Path, proxies: &[(&str, &str)]) -> Result<Self> {
        let mut command = Command::new("env");
        for (home, options) in proxies {
            command
                .args(["env", &format!("NEXUS_HOME={home}"), NEXUS, "proxy"])
                .args(options.split_whitespace())
                .arg("--");
        }
        command.arg(std::env::current_exe()?).arg("serve").current_dir(folder);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Self(child, output, 0))
    }

    fn send(&mut self) -> Result<()> {
        self.2 += 1;
        let params = r#"{"name":"pay","arguments":{"to":"DE89 3704 0044 0532 0130 00","amount":12.5}}"#;
        let call = format!("{{\"jsonrpc\":\"2.0\",\"id\":{},\"method\":\"tools/call\",\"params\":{params}}}\n", self.2);
        Ok(self.0.stdin.as_mut().context("no pipe")?.write_all(call.as_bytes())?)
    }

    fn receive(&mut self) -> Result<()> {
        let mut line = String::new();
        self.1.read_line(&mut line)?;
        ensure!(line.contains("paid"), "{line}");
        Ok(())
    }

    fn call(&mut self) -> Result<()> {
        self.send().and_then(|()| self.receive())
    }

    fn calls_a_second(&mut self, count: usize) -> Result<f64> {
        let start = Instant::now();
        (0..IN_FLIGHT).try_for_each(|_| self.send())?;
        (IN_FLIGHT..count).try_for_each(|_| self.receive().and_then(|()| self.send()))?;
        (0..IN_FLIGHT).try_for_each(|_| self.receive())?;
        Ok(count as f64 / start.elapsed().as_secs_f64())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

/// The median time of each piece of work, in milliseconds. They take turns, so that a slow moment slows them all.
fn medians<const N: usize>(samples: usize, mut work: [&mut dyn FnMut() -> Result<()>; N]) -> Result<[f64; N]> {
    let mut times = [const { Vec::<Duration>::new() }; N];
    for _ in 0..samples / 20 {
        for (work, times) in work.iter_mut().zip(&mut times) {
            for _ in 0..20 {
                let start = Instant::now();
                work()?;
                times.push(start.elapsed());
            }
        }
    }
    Ok(times.map(|mut times| times.select_nth_unstable(samples / 2).1.as_secs_f64() * 1000.0))
}

fn calls(folder: &Path) -> Result<()> {
    std::fs::write(folder.join("policy.toml"), POLICY)?;
    let export = |home| Command::new(NEXUS).args(["key", "export"]).env("NEXUS_HOME", folder.join(home)).output();
    std::fs::write(folder.join("trust.json"), [export("caller")?.stdout, export("tool")?.stdout].concat())?;
    let mut direct = Client::start(folder, &[])?;
    let mut one = Client::start(folder, &[("one", "--policy policy.toml")])?;
    std::fs::write(folder.join("rule.toml"), format!("{POLICY}\nwhen.pay = {RULE:?}"))?;
    let mut ruled = Client::start(folder, &[("ruled", "--policy rule.toml")])?;
    let sides = [
        ("caller", "--side caller --trust trust.json"),
        ("tool", "--side tool --trust trust.json --policy policy.toml"),
    ];
    let mut two = Client::start(folder, &sides)?;

    let (mut appended, mut overwritten) =
        (File::create(folder.join("appended"))?, File::create(folder.join("overwritten"))?);
    let [append, overwrite, direct_ms, one_ms, ruled_ms, two_ms] = medians(
        SAMPLES,
        [
            &mut || Ok(appended.write_all(&[1; 4096]).and_then(|()| appended.sync_all())?),
            &mut || {
                Ok(overwritten
                    .rewind()
                    .and_then(|()| overwritten.write_all(&[1; 4096]))
                    .and_then(|()| overwritten.sync_data())?)
            },
            &mut || direct.call(),
            &mut || one.call(),
            &mut || ruled.call(),
            &mut || two.call(),
        ],
    )?;
    println!(
        "two disk syncs: {:.3} ms appending, {:.3} ms overwriting; a direct call: {direct_ms:.3} ms",
        2.0 * append,
        2.0 * overwrite
    );
    for (name, client, milliseconds) in [("one sidecar", &mut one, one_ms), ("two sidecars", &mut two, two_ms)] {
        let (added, rate) = (milliseconds - direct_ms, client.calls_a_second(20_000)?);
        println!(
            "{name}: adds {added:.3} ms, {:.1} times two appending syncs; {rate:.0} calls a second with {IN_FLIGHT} in flight",
            added / 2.0 / append
        );
    }
    println!("a call under a rule: {ruled_ms:.3} ms, {:.2} times one without", ruled_ms / one_ms);
    ruled.calls_a_second(20_000 - SAMPLES)?;
    drop(ruled.0.stdin.take());
    ruled.0.wait()?;
    println!("the database takes {} bytes a call", folder.join("ruled/nexus.db").metadata()?.len() / 20_000);
    Ok(())
}

/// Adds copies of a real call, 1,111 a day by ten agents, until the log has `size` entries. Returns some of the traces.
fn fill(store: &mut Store, size: u64) -> Result<Vec<String>> {
    use nexus_evidence::body::{Acceptance, Execution, Intent};
    let call: Vec<Entry> = store.read(|log| log.trace(&log.last_trace()?.unwrap_or_default()))?;
    let bodies: (Intent, Acceptance, Execution) =
        (call[0].envelope.body()?, call[1].envelope.body()?, call[2].envelope.body()?);
    let content = store.read(|log| log.contents(&call[0]))?.remove(0);
    let mut traces = Vec::new();
    while traces.len() as u64 * 3 < size {
        let day =
            "2025-01-01T12:00:00Z".parse::<Timestamp>()? + SignedDuration::from_hours(24 * traces.len() as i64 / 1111);
        store.write_at(
            || day,
            |tx| {
                for call in 0..1111 {
                    let trace = new_trace_id();
                    let mut intent = bodies.0.clone();
                    intent.initiator.name = Some(format!("agent-{}", call % 10));
                    let intent = tx.record(&trace, &intent, &[])?;
                    let acceptance = tx.record(&trace, &bodies.1, &[&intent])?;
                    let execution = tx.record(&trace, &bodies.2, &[&acceptance])?;
                    [intent, execution].iter().try_for_each(|entry| tx.keep(entry, &content))?;
                    traces.push(trace);
                }
                anyhow::Ok(())
            },
        )?;
    }
    Ok(traces)
}

fn growth(folder: &Path) -> Result<()> {
    let prepare = |home: &str, size| {
        let mut client = Client::start(folder, &[(home, "")])?;
        client.call()?;
        let mut store = Store::open(&folder.join(home))?;
        let (traces, mut next) = (fill(&mut store, size)?, 0);
        let export = move || {
            next = (next + 7919) % traces.len();
            store.read(|log| log.export(&traces[next], true))?.context("no such trace").map(drop)
        };
        anyhow::Ok((client, export))
    };
    let ((mut small, mut export_small), (mut large, mut export_large)) =
        (prepare("small", 9_999)?, prepare("large", 999_999)?);
    let [a, b, c, d] =
        medians(500, [&mut || small.call(), &mut || large.call(), &mut export_small, &mut export_large])?;
    println!("a call: {a:.3} ms at ten thousand entries, {b:.3} ms at a million: {:.2} times", b / a);
    println!("an export: {c:.3} ms at ten thousand entries, {d:.3} ms at a million: {:.2} times", d / c);
    let report = |home: &str| {
        let options =
            ["report", "--agent", "agent-3", "--since", "2025-01-02T00:00:00Z", "--until", "2025-01-03T00:00:00Z"];
        let table = Command::new(NEXUS).args(options).env("NEXUS_HOME", folder.join(home)).output()?.stdout;
        ensure!(String::from_utf8(table)?.contains("111 calls"), "the report has other calls");
        Ok(())
    };
    let [a, b] = medians(100, [&mut || report("small"), &mut || report("large")])?;
    println!("one agent's day: {a:.3} ms at ten thousand entries, {b:.3} ms at a million: {:.2} times", b / a);
    let start = Instant::now();
    Store::open(&folder.join("large"))?.read(|log| log.audit(&[]))?;
    println!("an audit of a million entries: {:.0} s", start.elapsed().as_secs_f64());
    Ok(())
}
