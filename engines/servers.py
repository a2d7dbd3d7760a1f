"""Real servers, each on a free loopback port with a throwaway data folder."""

import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

HOST = "127.0.0.1"
ROOT = Path(__file__).parents[1]
INSTALLED = Path(os.environ.get("DOCFREQ_ENGINES") or ROOT / ".venv-engines").resolve()

_PATIENCE = 180  # seconds
# OpenSearch and PostgreSQL refuse to run as root.
_USER = "nobody" if os.geteuid() == 0 else None


@dataclass
class Server:
    port: int
    config: Path | None = None


class Http(Server):
    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def call(self, method: str, path: str, body: object = None, kind: str = "json"):
        """The JSON answer. A body of bytes is sent as it is."""
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        connection = HTTPConnection(HOST, self.port, timeout=_PATIENCE)
        try:
            connection.request(method, path, data, {"Content-Type": f"application/{kind}"})
            response = connection.getresponse()
            answer = response.read().decode()
        finally:
            connection.close()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {response.status} {answer}")
        return json.loads(answer)


class Meilisearch(Http):
    def settle(self) -> None:
        """Wait until every change is applied, and fail if one was refused."""
        _wait(lambda: not self.call("GET", "/tasks?statuses=enqueued,processing")["results"])
        if failed := self.call("GET", "/tasks?statuses=failed")["results"]:
            raise RuntimeError(failed)


class Postgres(Server):
    def sql(self, script: str, **variables: str) -> list[str]:
        """The rows that a script prints. It refers to a variable as :'name'."""
        command = [_program("psql"), "-XAtq", "-h", HOST, "-p", str(self.port), "-U", "postgres"]
        command += [f"--set={name}={value}" for name, value in variables.items()]
        command += ["--set=ON_ERROR_STOP=1", "--dbname=dbname=postgres client_encoding=UTF8"]
        done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout.splitlines()


@contextmanager
def opensearch() -> Iterator[Http]:
    program, home = _program("opensearch"), INSTALLED / "libexec/opensearch"
    (home / "plugins").mkdir(exist_ok=True)  # it needs this folder, which the package lacks
    with _scratch() as folder:
        config = folder / "config"
        config.mkdir()
        _hand_over(config)
        shutil.copy(home / "config/log4j2.properties", config)
        shutil.copy(home / "config/opensearch.yml", config)
        # Without the collector's log, which would go into the installation.
        options = (home / "config/jvm.options").read_text().splitlines(keepends=True)
        (config / "jvm.options").write_text("".join(o for o in options if "-Xlog" not in o))
        server = Http(_free_port(), config)
        settings = {
            "network.host": HOST,
            "http.port": server.port,
            "transport.port": 0,
            "discovery.type": "single-node",
            "path.data": folder / "data",
            "path.logs": folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        with _running(
            [program, *(f"-E{name}={value}" for name, value in settings.items())],
            folder,
            lambda: server.call("GET", "/_cluster/health?wait_for_status=yellow"),
            OPENSEARCH_JAVA_HOME=INSTALLED / "lib/jvm",
            OPENSEARCH_JAVA_OPTS="-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
            OPENSEARCH_PATH_CONF=config,
            OPENSEARCH_TMPDIR=folder,
        ):
            yield server


@contextmanager
def meilisearch() -> Iterator[Meilisearch]:
    server = Meilisearch(_free_port())
    command = [_program("meilisearch"), "--no-analytics", f"--http-addr={HOST}:{server.port}"]
    command += ["--max-indexing-memory=256MiB", "--max-indexing-threads=1"]
    with _scratch() as folder, _running(command, folder, lambda: server.call("GET", "/health")):
        yield server


@contextmanager
def postgresql() -> Iterator[Postgres]:
    server = Postgres(_free_port())
    with _scratch() as folder:
        create = [_program("initdb"), "-U", "postgres", "--locale=C.UTF-8", "--no-sync", "data"]
        subprocess.run(create, cwd=folder, user=_USER, check=True, capture_output=True)
        command = [_program("postgres"), "-D", "data", "-h", HOST, "-p", str(server.port), "-k", ""]
        with _running(command, folder, lambda: server.sql("SELECT 1")):
            yield server


def _program(name: str) -> Path:
    path = INSTALLED / "bin" / name
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing; run `make engines`")
    return path


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def _hand_over(folder: Path) -> None:
    if _USER:
        shutil.chown(folder, _USER)


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="docfreq-engine-") as folder:
        _hand_over(Path(folder))
        yield Path(folder)


@contextmanager
def _running(command: list, folder: Path, answers, **environment: object) -> Iterator[None]:
    # Nothing is inherited, so no variable of the user's can point a server at their own data.
    environment = {"PATH": os.defpath, "LANG": "C.UTF-8"} | environment
    log = folder / "output.log"

    def ready() -> object:
        if process.poll() is not None:
            raise ChildProcessError(f"{command[0]} stopped:\n{log.read_text()[-3000:]}")
        with suppress(ConnectionError, RuntimeError):
            return answers()

    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, user=_USER, stdout=output, stderr=output
        )
    with process:
        try:
            _wait(ready)
            yield
        finally:
            process.terminate()


def _wait(condition) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"the server was not ready in {_PATIENCE} seconds")
        time.sleep(0.1)
