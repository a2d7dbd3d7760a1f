"""The recipes, read from the pages that show them to users."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from engines.servers import HOST, INSTALLED, ROOT, Http

OPENSEARCH = "OpenSearch and Elasticsearch"


def block(page: str, heading: str, language: str) -> str:
    """The first block of code in a language under a heading."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    section = re.split(rf"^#+ {heading}\n", text, flags=re.M)[1].split("\n#")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.M | re.S)[0]


def follow(page: str, heading: str, folder: Path, server: Http | None = None) -> str:
    """Run a section's shell commands in a folder, and give their notes."""
    path = os.pathsep.join(map(str, [Path(sys.executable).parent, INSTALLED / "bin", os.defpath]))
    variables = {"PATH": path, "no_proxy": HOST, "URL": "", "CONFIG": ""}
    if server:
        variables |= {"URL": server.url, "CONFIG": str(server.config or "")}
    strict = 'set -euo pipefail; curl() { command curl -sS --fail-with-body "$@"; }\n'
    done = subprocess.run(
        ["bash", "-c", strict + block(page, heading, "sh")],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode or '"errors":true' in done.stdout:  # how a bulk request fails
        raise RuntimeError(f"{page}, {heading}: {done.stderr}{done.stdout[:2000]}")
    return done.stderr


def opensearch_request(query: str) -> dict:
    """The recipe's search, for other words."""
    request = json.loads(block("engines.md", OPENSEARCH, "json"))
    request["query"]["multi_match"]["query"] = query
    return request
