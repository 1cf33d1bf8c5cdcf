"""A PostgreSQL that takes only TLS and passwords, as hosted ones do."""

import shutil
from pathlib import Path

import pytest
from certificates import END, Certificates
from conftest import Home
from postgres import USER, Postgres

ACCESS = """
hostssl all holder 127.0.0.1/32 cert
hostnossl all plain 127.0.0.1/32 trust
hostssl all postgres 127.0.0.1/32 scram-sha-256
"""


class Hosted:
    def __init__(self, server, folder):
        self.server, self.folder, self.certificates = server, folder, Certificates(folder)
        self.ca, self.other = self.certificates.make("ca"), self.certificates.make("other")
        self.certificates.make("named", END, "subjectAltName=DNS:localhost", issuer="ca")
        self.certificates.make("holder", END, issuer="ca")
        server.sql("ALTER USER postgres PASSWORD 'p@ss?'; CREATE USER holder SUPERUSER; CREATE USER plain SUPERUSER")
        data = Path(server.folder)
        (data / "pg_hba.conf").write_text(ACCESS)
        (data / "postgresql.auto.conf").write_text("ssl = on\nssl_ca_file = 'ca.crt'\nfsync = off\n")
        shutil.copy(self.ca, data)

    def show(self, name):
        for suffix in ("crt", "key"):
            copy = shutil.copy(self.folder / f"{name}.{suffix}", Path(self.server.folder, f"server.{suffix}"))
            if USER:
                shutil.chown(copy, USER)
        self.server.crash()
        self.server.start()

    def complaint(self, query="", host="localhost", user="postgres:p%40ss%3F", variables=()):
        home = Home(self.folder / "home", f"postgresql://{user}@{host}:{self.server.port}/postgres{query}")
        home.command[1:1] = variables
        done = home.run("key", "export")
        assert (done.returncode == 0) == ("did:nexus" in done.stdout), done
        return done.stderr


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with Postgres() as server:
        yield Hosted(server, tmp_path_factory.mktemp("hosted"))


def test_the_urls_of_providers_connect(hosted):
    hosted.show("named")
    root, system = f"sslrootcert={hosted.ca}", [f"SSL_CERT_FILE={hosted.ca}", "SSL_CERT_DIR="]
    assert hosted.complaint() == ""
    for query in (
        "allow",
        "no-verify",
        f"require&{root}",
        f"verify-ca&{root}",
        f"verify-full&{root}&gssencmode=disable",
    ):
        assert hosted.complaint(f"?sslmode={query}") == "", query
    for query in ("require&channel_binding=require", "verify-full&sslrootcert=system", "require&supa=base-pooler.x"):
        assert hosted.complaint(f"?sslmode={query}", variables=system) == "", query
    assert hosted.complaint(f"?sslmode=verify-ca&{root}", host="127.0.0.1") == ""
    assert hosted.complaint("?sslmode=verify-full", variables=[f"PGSSLROOTCERT={hosted.ca}"]) == ""
    identity = f"sslcert={hosted.folder}/holder.crt&sslkey={hosted.folder}/holder.key"
    assert hosted.complaint(f"?sslmode=verify-ca&{root}&{identity}", user="holder") == ""
    assert hosted.complaint(user="plain") == ""


def test_a_server_that_is_not_the_named_one_is_refused_with_advice(hosted):
    hosted.show("named")
    assert "sslrootcert=FILE" in hosted.complaint("?sslmode=require")
    assert "sslrootcert=FILE" in hosted.complaint(variables=["PGSSLMODE=require"])
    for query in ("", "&sslmode=require", "&sslmode=verify-ca", "&sslmode=verify-full"):
        assert "this server's CA" in hosted.complaint(f"?sslrootcert={hosted.other}{query}")
    assert "verify-ca" in hosted.complaint(f"?sslmode=verify-full&sslrootcert={hosted.ca}", host="127.0.0.1")
    assert "absent.pem" in hosted.complaint("?sslmode=require&sslrootcert=absent.pem")
    assert "no encryption" in hosted.complaint("?sslmode=disable")
    assert "pg_hba.conf" in hosted.complaint(f"?sslmode=require&sslrootcert={hosted.ca}", user="plain")
    assert "password authentication failed" in hosted.complaint(user="postgres:wrong")
    assert "session locks" in hosted.complaint("?pgbouncer=true")


def test_the_certificates_of_postgresqls_own_manual(hosted):
    own = hosted.certificates.make("own", key="RSA")
    hosted.show("own")
    assert hosted.complaint(f"?sslmode=verify-ca&sslrootcert={own}") == ""
    assert "certificate" in hosted.complaint(f"?sslmode=verify-ca&sslrootcert={hosted.ca}")

    hosted.certificates.openssl("req -new -nodes -out old.csr -keyout old.key -subj /CN=localhost")
    hosted.certificates.openssl("x509 -req -in old.csr -CA ca.crt -CAkey ca.key -out old.crt")
    hosted.show("old")
    assert hosted.complaint() == ""
