"""Packs a failing job's log, and scans it under caps on memory and time."""

import json
import os
import subprocess
from email.message import EmailMessage
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FAULTBOOK = Path(os.environ.get("FAULTBOOK", ROOT / "target/release/faultbook")).resolve()
FAILURE = "Message from rank 3 and tag 7 truncated; 800 bytes received but buffer size is 400\n"
LOG = f"Größe des Gitters: 12\nstep 1\n{FAILURE}"
# A test build's code takes this much more address space than that of a release build.
TEST_BUILD_KIB = 0 if FAULTBOOK.parent.name == "release" else 19_000
LOGIN_NODE_KIB = 100_000 + TEST_BUILD_KIB
# This stops a reader that has no bound, and leaves room for a window of 128 MiB.
AMPLE_KIB = 450_000


def shell(command, text=""):
    arguments = ["bash", "-o", "pipefail", "-c", command, FAULTBOOK]
    return subprocess.run(arguments, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def scan(path="packed", cap=LOGIN_NODE_KIB):
    """The report on a file. The empty log beside it gets a report even for a refused file."""
    caps = f"ulimit -v {cap}; ulimit -t 120"
    return json.loads(shell(f'{caps}; "$0" scan --json --threads 2 /dev/null {path}'))


def place_of_failure(path="packed", cap=LOGIN_NODE_KIB):
    report = scan(path, cap)
    assert report["files"]["unreadable"] == []
    assert report["findings"][0]["id"] == "mpi-message-truncated"
    evidence = report["findings"][0]["evidence"][0]
    return f"{evidence['file']}:{evidence['line']}"


def refusal(cap=LOGIN_NODE_KIB):
    [unreadable] = scan(cap=cap)["files"]["unreadable"]
    return unreadable["error"]


def mail(text="Hello", **options):
    message = EmailMessage()
    message["From"] = "user@example.org"
    message.set_content(text, **options)
    return message


def attach(message, content):
    message.add_attachment(content, "application", "octet-stream", filename="file")
    return message
