use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nexus_store::{Place, Store};
use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder to run the binary in, and the URL of its database unless that is SQLite.
pub struct Sandbox(TempDir, pub String);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Sandbox {
    /// Its home is in a new database of the server at `NEXUS_TEST_POSTGRES`, if that is set.
    pub fn new() -> Self {
        let Ok(server) = std::env::var("NEXUS_TEST_POSTGRES") else { return Self::on_sqlite() };
        let name = format!("test_{:.16}", nexus_store::random().to_string());
        let made =
            Command::new("psql").args([&server, "--quiet", "--command", &format!("CREATE DATABASE {name}")]).status();
        assert!(made.unwrap().success());
        Self(TempDir::new().unwrap(), format!("{server}/{name}"))
    }

    /// For a test that handles the home's files.
    pub fn on_sqlite() -> Self {
        Self(TempDir::new().unwrap(), String::new())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nexus"));
        command.args(args).current_dir(self.0.path()).env_remove("NEXUS_MODEL").env_remove("CLICOLOR_FORCE");
        command.env("NEXUS_HOME", self.path("home")).env("NEXUS_DATABASE_URL", &self.1).env_remove("NEXUS_PROJECT");
        command
    }

    /// A shell script with the binary as `$0`, and the environment of [`command`](Self::command).
    #[cfg(target_os = "linux")]
    pub fn in_shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_nexus")]).current_dir(self.0.path());
        for (name, value) in self.command(&[]).get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        shell
    }

    pub fn store(&self) -> Store {
        let database_url = Some(self.1.clone()).filter(|url| !url.is_empty());
        Store::connect(&Place { folder: self.path("home"), database_url, project: None }).unwrap()
    }

    /// Runs SQL on the default project in PostgreSQL, and returns what it prints.
    pub fn psql(&self, sql: &str) -> String {
        let options = [&self.1, "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"];
        let run = Run::of(Command::new("psql").args(options), format!("SET search_path = nexus;\n{sql}").as_bytes());
        assert_eq!(run.code, 0, "{run:?}");
        run.stdout
    }

    /// PostgreSQL keeps a killed client's locks, and goes on with its commit, until it notices that the client is gone.
    pub fn wait_for_killed_clients(&self) {
        let clients = "SELECT count(*) FROM pg_stat_activity
            WHERE datname = current_database() AND application_name = 'nexus'";
        eventually(|| !self.is_on_postgres() || self.psql(clients).trim() == "0");
    }

    pub fn is_on_postgres(&self) -> bool {
        !self.1.is_empty()
    }

    /// Runs another program here.
    pub fn tool(&self, command: &[&str]) {
        assert!(Command::new(command[0]).args(&command[1..]).current_dir(self.0.path()).status().unwrap().success());
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(args), input.as_ref())
    }
}

impl Sandbox {
    /// The `--json` output of a command that must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Vec<Value> {
        let run = self.run(&[args, &["--json"]].concat());
        assert_eq!(run.code, 0, "{run:?}");
        run.lines()
    }

    /// Writes this home's trust file, and returns its path.
    pub fn keys(&self) -> String {
        self.write("keys.json", self.run(&["key", "export"]).stdout);
        self.path("keys.json").display().to_string()
    }

    pub fn did(&self) -> String {
        self.json(&["key", "list"])[0]["did"].as_str().unwrap().to_owned()
    }

    /// The summaries of the log's entries of one kind.
    pub fn logged(&self, kind: &str) -> Vec<String> {
        let entries = self.json(&["log", "list"]).into_iter().filter(|entry| entry["kind"] == kind);
        entries.map(|entry| entry["summary"].as_str().unwrap().to_owned()).collect()
    }

    /// These members of each row of `nexus report`, with spaces between.
    pub fn reported(&self, options: &[&str], members: &[&str]) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let rows = self.json(&[&["report"], options].concat());
        rows.iter().map(|row| Vec::from_iter(members.iter().map(|member| text(&row[member]))).join(" ")).collect()
    }

    pub fn pack(&self, trace: &str) -> Value {
        self.json(&["pack", "export", trace, "--disclose"]).remove(0)
    }

    /// Checks a pack against a trust file, and returns the names of the checks that failed.
    pub fn faults(&self, pack: &Value, trust: &str) -> Vec<String> {
        let run = self.pipe(&["pack", "verify", "-", "--trust", trust, "--json"], format!("{pack:#}"));
        let report = run.lines().pop().unwrap_or_else(|| panic!("{run:?}"));
        let failed = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failed");
        let failed: Vec<_> = failed.map(|check| check["name"].as_str().unwrap().to_owned()).collect();
        assert_eq!((run.code, &report["verified"]), (i32::from(!failed.is_empty()), &failed.is_empty().into()));
        failed
    }

    /// Audits the log, and checks the pack of each of its traces.
    #[track_caller]
    pub fn assert_sound(&self, trust: &str) {
        self.json(&["log", "audit"]);
        let traces =
            self.json(&["log", "list"]).into_iter().map(|entry| entry["trace_id"].as_str().unwrap().to_owned());
        for trace in traces.collect::<std::collections::BTreeSet<_>>() {
            assert_eq!(self.faults(&self.pack(&trace), trust), [""; 0], "{:#}", self.pack(&trace));
        }
    }
}

/// Every file under a folder, by its path from there.
pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for file in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = PathBuf::from(file.file_name());
        if file.path().is_dir() {
            files.extend(files_under(&file.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(file.path()).unwrap());
        }
    }
    files
}

/// Waits for something that another process brings about.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    for _ in 0..600 {
        if is_so() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("it never happened");
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.code == 2 && self.stderr.contains(cause), "expected `{cause}`: {self:?}");
    }
}
