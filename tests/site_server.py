"""Runs the command `serve` in a subprocess, on loopback."""

import os
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager, nullcontext
from urllib.parse import urlsplit


class SiteProcess:
    def __init__(self, data_directory, database):
        self.data_directory, self.database, self.port = data_directory, database, 0

    def start(self):
        """Start the server, at the same `address` if it ran before. A new site has a `setup_link`."""
        command = [sys.executable, "-m", "cas_pipeline", "serve", "--data", str(self.data_directory)]
        command += ["--port", str(self.port)]
        environment = os.environ | {"CAS_PIPELINE_DATABASE": self.database}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)
        startup_message = self.process.stdout.read1().decode()  # It is printed in one write, once the port is open.
        links = re.findall(r"http://\S+", startup_message)
        assert links, f"The site did not start: {startup_message}"
        self.address, self.port = links[0].rstrip("/"), urlsplit(links[0]).port
        self.setup_link = links[1] if len(links) > 1 else None

    def stop(self):
        self.process.terminate()
        try:
            self.process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@contextmanager
def run_site(data_directory):
    """Run a site on SQLite, or in a new database on the PostgreSQL server that CAS_PIPELINE_DATABASE names."""
    server = os.environ.get("CAS_PIPELINE_DATABASE")
    with _create_database(server) if server else nullcontext("") as database:
        site = SiteProcess(data_directory, database)
        try:
            site.start()
            yield site
        finally:
            if site.process.poll() is None:
                site.stop()


@contextmanager
def _create_database(server):
    import psycopg

    name, parts = f"site_{secrets.token_hex(6)}", urlsplit(server)
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}".rstrip("?")
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
