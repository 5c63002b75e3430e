"""Real failures under other locales get the same diagnosis as in English, in all three scanners."""

import os
import shutil
import subprocess

import pytest
from harness import scan_with_client, scan_with_rust, specified

LOCALES = ["de_DE", "es_ES", "fr_FR", "it_IT", "pl_PL", "pt_BR", "ru_RU", "sv_SE"]
LOCALES += ["ja_JP", "ko_KR", "zh_CN", "zh_TW"]

# Each script fails in bash itself, or in a program that uses the C library's messages.
SCRIPTS = {
    "no-command": "widget --run",
    "no-file": "./widget",
    "no-folder": "cd /no/such/folder",
    "not-executable": "touch widget; ./widget",
    "dos-line-ends": r"printf '#!/bin/bash\r\n' >widget; chmod +x widget; ./widget",
    "foreign-binary": r"printf '\177ELF\0\0\0\0' >widget; chmod +x widget; ./widget",
    "unset-variable": "set -u; echo $WIDGET",
    "unexpected-token": "if true; fi",
    "unexpected-end": "if true; then",
    "open-quote": "echo 'widget",
    "octal-number": "echo $((08 + 1))",
    "bad-substitution": "echo ${widget size}",
    "ambiguous-redirect": "echo >$WIDGET",
    "long-arguments": "/bin/true $(printf %0200000d 1)",
    "full-disk": "echo widget >/dev/full",
    "few-files": "ulimit -n 5; exec 3<job.sh 4<job.sh; cat job.sh",
    "large-file": "ulimit -f 1; head -c 9999 /dev/zero >widget",
    "no-library": """python3 -c 'import ctypes, locale
locale.setlocale(locale.LC_ALL, "")
ctypes.CDLL("libwidget.so")'""",
    **{name: f"sh -c 'kill -{name} $$'" for name in ("KILL", "SEGV", "BUS", "ILL", "FPE", "ABRT")},
}


def output_of(script, locale, locales, folder):
    """Runs a script in an empty folder, and returns what it printed."""
    folder.mkdir()
    (folder / "job.sh").write_text(f"ulimit -c 0\n{script}\n")
    environment = {"PATH": os.defpath, "LOCPATH": locales, "LC_ALL": f"{locale}.UTF-8"}
    command = ["bash", "job.sh"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True).stderr.decode()


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """The output of each script in each locale, by names such as `no-file.de_DE`."""
    locales = tmp_path_factory.mktemp("locales")
    runs = tmp_path_factory.mktemp("runs")
    logs = {}
    for locale in ["en_US", *LOCALES]:
        # A locale's name chooses the catalogues, so a copy of any locale for UTF-8 will do.
        shutil.copytree("/usr/lib/locale/C.utf8", locales / f"{locale}.UTF-8")
        for script_name, script in SCRIPTS.items():
            name = f"{script_name}.{locale}"
            logs[name] = output_of(script, locale, locales, runs / name)
    return logs


@pytest.fixture(scope="module")
def reports(logs, rules):
    return scan_all("python", rules, logs)


def scan_all(client, rules, logs):
    cases = [{"name": name, "logs": [{"name": "log", "text": logs[name]}]} for name in logs]
    answers = scan_with_client(client, rules, cases)
    return {name: specified(answer["report"]) for name, answer in zip(logs, answers, strict=True)}


def diagnosis(report):
    return [(finding["id"], finding["role"]) for finding in report["findings"]]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_failure_has_the_same_diagnosis_in_every_locale(script, logs, reports):
    english = diagnosis(reports[f"{script}.en_US"])
    assert english, logs[f"{script}.en_US"]
    for locale in LOCALES:
        log = logs[f"{script}.{locale}"]
        report = reports[f"{script}.{locale}"]
        assert diagnosis(report) == english, log
        assert report["findings"][0]["evidence"][0]["text"] in log.replace("\r", "\n")


@pytest.mark.parametrize("locale", LOCALES)
def test_the_catalogues_of_bash_and_the_c_library_are_installed(locale, logs):
    assert "command not found" not in logs[f"no-command.{locale}"]
    assert "No such file" not in logs[f"no-file.{locale}"]


@pytest.mark.parametrize("client", ["old-python", "node"])
def test_the_clients_agree(client, logs, reports, rules):
    assert scan_all(client, rules, logs) == reports


@pytest.mark.parametrize("locale", LOCALES)
def test_the_program_agrees(locale, logs, rules):
    job = [{"name": name, "text": logs[name]} for name in logs if name.endswith(locale)]
    [answer] = scan_with_client("node", rules, [{"name": locale, "logs": job}])
    assert specified(scan_with_rust(rules, job)) == specified(answer["report"])


def test_everyday_words_are_no_messages(rules):
    lines = {
        "finished": "Beendet\nЗавершено\nTerminado\nAvslutad\nJob 3: Abgebrochen",
        "field-error": "3 个字段错误",
        "line-number": "input.txt: Zeile 3: gelesen",
    }
    for name, report in scan_all("python", rules, lines).items():
        assert report["findings"] == [], name
