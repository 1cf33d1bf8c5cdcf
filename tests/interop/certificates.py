"""Certificates made by OpenSSL, in a folder."""

import subprocess

KEYS = {"RSA": "rsa:2048", **{curve: f"ec -pkeyopt ec_paramgen_curve:{curve}" for curve in ("P-256", "P-384", "P-521")}}
END = "basicConstraints=critical,CA:FALSE"


class Certificates:
    def __init__(self, folder):
        self.folder = folder

    def openssl(self, arguments, stdin=None):
        command = ["openssl", *arguments.split()]
        return subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, check=True).stdout

    def make(self, name, *extensions, issuer=None, key="P-256", digest="sha256"):
        """Writes NAME.key and NAME.crt. Without `END` among the extensions, it is an authority's."""
        signer = f"-CA {issuer}.crt -CAkey {issuer}.key" if issuer else ""
        added = " ".join(f"-addext {extension}" for extension in extensions)
        files = f"-keyout {name}.key -out {name}.crt"
        self.openssl(f"req -x509 -newkey {KEYS[key]} -{digest} -nodes {files} -subj /CN={name} {signer} {added}")
        return self.folder / f"{name}.crt"
