"""A scratch PostgreSQL on loopback. As a script, it runs a command with the server's URL in NEXUS_TEST_POSTGRES."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from typing import Self

# PostgreSQL refuses to run as root.
USER = "postgres" if os.geteuid() == 0 else None


def free_port() -> int:
    """The system never hands out one this low, so no other connection takes it while its server starts."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


class Postgres:
    def __init__(self, standby_of: Self | None = None) -> None:
        self.folder, self.port = tempfile.mkdtemp(prefix="nexus-postgres-"), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}"
        if USER:
            shutil.chown(self.folder, USER)
        if standby_of:
            self.run("pg_basebackup", "--dbname", standby_of.url, "-D", ".", "--write-recovery-conf", "-c", "fast")
        else:
            self.run("initdb", "-D", ".", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()

    def run(self, program: str, *args: str) -> None:
        path = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        command = [str(Path(path).resolve().with_name(program)), *args]
        subprocess.run(command, cwd=self.folder, user=USER, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k '' -N 300"
        self.run("pg_ctl", "start", "-D", ".", "--log=log", "-o", options)

    def crash(self) -> None:
        self.run("pg_ctl", "stop", "-D", ".", "--mode=immediate")

    def sql(self, statement: str) -> None:
        self.run("psql", self.url, "--command", statement)

    def new_database(self) -> str:
        name = f"test_{uuid.uuid4().hex}"
        self.sql(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if Path(self.folder, "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)


if __name__ == "__main__":
    with Postgres() as server:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "NEXUS_TEST_POSTGRES": server.url}))
