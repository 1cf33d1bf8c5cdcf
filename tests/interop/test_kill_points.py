"""Commands that change several files, killed at each step. Kills at random times seldom find the narrow gaps."""

import collections
import re
import shutil
import signal
import subprocess

import pytest
from conftest import ROOT, Home, eventually

# One of these comes with each change to a folder and each commit. With `?`, a processor may lack the call.
STEPS = "?rename,?renameat,renameat2,?unlink,unlinkat,fsync,fdatasync"
PROJECTS = ["default", "shop"]
FIRST_RELEASE = ROOT / "crates/nexus/tests/stored/1/home"


def traced(home, options, args):
    *environment, nexus = home.command
    command = [*environment, "strace", "--follow-forks", *options, nexus, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, cwd=home.cwd)


def killed(folder, start, *args):
    """Runs a command once for each of its steps, each time on a copy of the home `start`, and kills it there."""

    def new_home():
        shutil.rmtree(folder)
        folder.mkdir()
        if start:
            shutil.copytree(start, folder / "home")
        return Home(folder / "home", cwd=folder)

    whole = traced(new_home(), [f"--trace={STEPS}"], args)
    assert whole.returncode == 0, whole
    steps = collections.Counter(re.findall(r"^(?:\[pid +\d+\] )?(\w+)\(", whole.stderr, re.MULTILINE))
    kills = 0
    for name, count in steps.items():
        for number in range(1, count + 1):
            home = new_home()
            run = traced(home, [f"--trace={name}", f"--inject={name}:signal=KILL:when={number}"], args)
            # Each thread counts its own calls, so the highest numbers may never be reached.
            if run.returncode == -signal.SIGKILL:
                print(f"killed at {name} number {number}")
                kills += 1
                yield home
    assert kills >= 3


def audits(home):
    """Each project's audit, which names its identity and size, and warns if it has no high-water mark."""
    runs = [home.run("--project", project, "log", "audit") for project in PROJECTS]
    return [(run.returncode, run.stdout, run.stderr) for run in runs]


def secrets(home):
    return {path.name for path in (home.folder / "keys").glob("*.key")}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("source") / "home")
    home.pay(3)
    home.json("project", "create", "shop")
    home.json("--project", "shop", "wallet", "topup", "operator", "5")
    return home


@pytest.fixture(scope="module")
def backup(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    source.json("backup", folder)
    return folder


def test_a_backup_is_whole_or_refused(source, tmp_path):
    expected = audits(source)
    for _ in killed(tmp_path, source.folder, "backup", "copy"):
        target = Home(tmp_path / "target")
        if target.run("restore", tmp_path / "copy").returncode == 0:
            assert audits(target) == expected
        else:
            assert not target.folder.exists()


@pytest.mark.parametrize("has_unused_log", [False, True])
def test_a_restore_can_be_run_again(source, backup, tmp_path, tmp_path_factory, has_unused_log):
    expected, unused = audits(source), Home(tmp_path_factory.mktemp("unused"))
    unused.json("key", "export")
    for home in killed(tmp_path, unused.folder if has_unused_log else None, "restore", backup):
        if audits(home) != expected:
            home.json("restore", backup)
            assert audits(home) == expected


@pytest.mark.parametrize("commits_before", [0, 1])
def test_a_restore_can_be_run_again_while_postgresql_still_commits(source, backup, tmp_path, postgres, commits_before):
    home = Home(tmp_path / "home", postgres.new_database())
    database = home.database.rsplit("/", 1)[1]
    schema = ["nexus_shop", "nexus"][commits_before]

    def sql(statement):
        command = ["psql", home.database, "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1", "-c", statement]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    # A deferred trigger runs inside the commit, where it stands in for a slow disk.
    sql(f"""
        CREATE FUNCTION public.pause() RETURNS trigger AS $$ BEGIN
            PERFORM pg_sleep(2);
            RETURN NULL;
        END $$ LANGUAGE plpgsql;
        CREATE FUNCTION public.slow_down() RETURNS event_trigger AS $$ BEGIN
            IF EXISTS (SELECT FROM pg_event_trigger_ddl_commands() WHERE object_identity = '{schema}.head') THEN
                CREATE CONSTRAINT TRIGGER pause AFTER INSERT ON {schema}.head INITIALLY DEFERRED
                    FOR EACH ROW EXECUTE FUNCTION public.pause();
            END IF;
        END $$ LANGUAGE plpgsql;
        CREATE EVENT TRIGGER slow_down ON ddl_command_end WHEN TAG IN ('CREATE TABLE')
            EXECUTE FUNCTION public.slow_down()""")
    pausing = f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{database}' AND wait_event = 'PgSleep'"
    restore = subprocess.Popen([*home.command, "restore", backup])
    eventually(lambda: restore.poll() is not None or sql(pausing) == "1")
    restore.kill()
    restore.wait()
    if audits(home) != audits(source):
        home.json("restore", backup)
        assert audits(home) == audits(source)


def test_a_first_use_can_be_run_again(tmp_path):
    for home in killed(tmp_path, None, "wallet", "topup", "operator", "5"):
        home.json("wallet", "topup", "operator", "5")
        home.json("log", "audit")


def test_a_project_can_be_made_again(source, tmp_path):
    for home in killed(tmp_path, source.folder, "project", "create", "new"):
        if "new" not in home.run("project", "list").stdout:
            home.json("project", "create", "new")
        home.json("--project", "new", "wallet", "topup", "operator", "5")
        assert len(home.json("backup", "copy")) == 3


def test_a_migration_loses_nothing(tmp_path):
    for home in killed(tmp_path, FIRST_RELEASE, "log", "list"):
        assert len(home.json("log", "list")) == 25
        home.json("log", "audit")


@pytest.mark.parametrize("action", ["rotate", "revoke"])
def test_no_earlier_key_keeps_its_secret(source, tmp_path, action):
    [first_key] = source.json("key", "list")
    args = ["key", "rotate"] if action == "rotate" else ["key", "revoke", first_key["kid"]]
    for home in killed(tmp_path, source.folder, *args):
        home.json("log", "audit")
        home.json(*args)
        assert secrets(home) & secrets(source) == {"content.key"}
        home.pay()


def test_an_erasure_can_be_run_again(source, tmp_path):
    args = ["log", "erase", "--before", "9999-01-01"]
    trace = source.json("log", "list")[0]["trace_id"]
    assert "paid" in source.run("pack", "export", trace, "--disclose").stdout
    for home in killed(tmp_path, source.folder, *args):
        home.json("log", "audit")
        home.json(*args)
        assert "paid" not in home.run("pack", "export", trace, "--disclose").stdout


def test_a_pruned_entry_is_in_its_archive(source, tmp_path):
    entries, trust = source.json("log", "list"), source.keys()
    args = ["log", "prune", "--before", entries[-1]["time"], "--archive", "archive.json"]
    for home in killed(tmp_path, source.folder, *args):
        home.json("log", "audit")
        if home.json("log", "list")[: len(entries)] != entries:
            home.json("pack", "verify", "archive.json", "--trust", trust)
