"""Both clients give the report that Rust gives, on jobs mixed from mangled conformance logs."""

import gzip
import json
import os
import random
import textwrap

import pytest
from harness import scan_with_client, scan_with_rust, specified

SEED = int(os.environ.get("SEED", "1"))
LABELS = [
    "",
    "",
    "",
    "> ",
    ">> ",
    "{}: ",
    "[{}] ",
    "[1,{}]<stderr>:",
    "[rank{}]: ",
    "12:00:0{} ",
    "[n1:{}] ",
    "nid{}: ",
]
NOISE = [
    "\0",
    "\x1b[1;31m",
    "\x1b(B",
    "\x1b[",
    "\r",
    "\r\n",
    "\n",
    "\t",
    "  ",
    "\\n",
    "\\",
    "é",
    "😀",
    "\xa0",
    "’",
    "\ufeff",
]
PROGRESS = "step 12 energy = -1.5\n"
CHATTER = [
    "step 12 energy = -1.5",
    "",
    "ERROR",
    "cannot read the mesh",
    "fatal: wrong count 3",
    "-----",
    "error stack:",
]


def label(text, dice):
    style = dice.choice(LABELS) + dice.choice(LABELS)
    return "\n".join(style.format(*[dice.randrange(5)] * 2) + line for line in text.split("\n"))


def wrap(text, dice):
    width = dice.randrange(10, 80)
    return "\n".join(
        textwrap.fill(line, width, break_long_words=False) for line in text.split("\n")
    )


def flatten(text, dice):
    return text.replace("\n", dice.choice([" ", "\\n", "\r", ""]))


def push_over_a_fold(text, dice):
    return (dice.choice(["x", "x ", "é"]) * 2000)[: dice.randrange(1900, 2001)] + " " + text


def spoil(text, dice):
    for _ in range(dice.randrange(1, 6)):
        at = dice.randrange(len(text) + 1)
        text = text[:at] + dice.choice(NOISE) + text[at + dice.randrange(2) :]
    return text


def spread(text, dice):
    return "\n".join(
        line + f"\n{dice.choice(CHATTER)}" * dice.choice([0, 0, 1, 2, 10, 20])
        for line in text.split("\n")
    )


def encode(text, dice):
    data = text.encode(dice.choice(["utf-8"] * 10 + ["utf-8-sig", "utf-16", "latin-1"]), "replace")
    if dice.random() < 0.1:
        data = data[: dice.randrange(len(data) + 1)]
    return gzip.compress(data, mtime=0) if dice.random() < 0.1 else data


def log_text(texts, pieces, dice):
    parts = [dice.choice(["", "", "taskid: 2 hostname: n7", "task 2 on n7"])]
    for text in dice.choices(texts, k=pieces):
        for mangle in dice.sample(
            [label, label, wrap, flatten, push_over_a_fold, spoil, spread], dice.randrange(4)
        ):
            text = mangle(text, dice)
        parts.append(text)
    return dice.choice(["\n", "\n", "\r\n", " "]).join(parts)


def job(number, texts, dice):
    # Specific causes hide the suspects, so a job draws on few texts.
    texts = dice.sample(texts, dice.randrange(1, 6)) + dice.sample(CHATTER, 2)
    names = dice.sample(
        ["job.err", "é.log", *(f"{stem}.{n}" for stem in ("rsl.error", "out") for n in range(5))], 6
    )
    if number == 0:
        sizes = [2500]  # One log that is longer than a block of the Rust scanner.
    else:
        log_count = dice.choice([1, 1, 2, 6])
        sizes = [dice.choice([0, 1, 2, 5, 12]) for _ in range(log_count)]
    logs = [
        {"name": name, "hex": encode(log_text(texts, size, dice), dice).hex()}
        for name, size in zip(names, sizes, strict=False)
    ]
    return {"name": f"job {number} of seed {SEED}", "logs": logs}


def pack_and_texts(pack_name, rules, conformance, tmp_path):
    """Returns the path of a pack of conformance.json, or of the published one, and its logs."""
    if pack_name:
        rules = tmp_path / "rules.json"
        rules.write_text(json.dumps(conformance["packs"][pack_name]))
    logs = [
        log
        for case in conformance["cases"]
        if case.get("pack") == pack_name
        for log in case["logs"]
    ]
    return rules, [log["text"] for log in logs if "text" in log]


def assert_agreement(rules, jobs):
    """Returns the reports, on which all three scanners must agree."""
    wanted = [specified(scan_with_rust(rules, job["logs"], job.get("facts"))) for job in jobs]
    for client in ("old-python", "node"):
        for case, report, answer in zip(
            jobs, wanted, scan_with_client(client, rules, jobs), strict=True
        ):
            # Only the program reads stack dumps.
            if "stacks" not in report:
                assert specified(answer["report"]) == report, f"{client}, {case['name']}"
    return wanted


@pytest.mark.parametrize("pack_name", [None, "corners"], ids=["published", "corners"])
def test_the_clients_agree_with_rust(pack_name, rules, conformance, tmp_path):
    rules, texts = pack_and_texts(pack_name, rules, conformance, tmp_path)
    dice = random.Random(SEED)
    reports = assert_agreement(rules, [job(number, texts, dice) for number in range(200)])

    assert {report["verdict"] for report in reports} == {"cause-found", "symptoms-only", "no-match"}
    assert any(report["suspects"] for report in reports)
    assert any("odd_rank" in report for report in reports)


# Lines that are no failures, for the published pack: progress, quotations and asides.
BETWEEN_FAILURES = [
    *(PROGRESS * count for count in (1, 2, 3, 8, 40)),
    *("reading the mesh\n" * count for count in (1, 7, 12)),
    "ERROR: the mesh has a hole\n",
    "+ srun ./model\n",
    'File "run.py", line 3, in main\n' + PROGRESS,
    "Sender: LSF System <lsf@n1>\n" + PROGRESS + "Your job looked like:\n",
    "# LSBATCH: User input\n",
    "-" * 60 + "\n",
    "Subject: Job 7: <run> Done\nThe output (if any) follows:\n",
    "Subject: Job 8: <run> Done\nThe output (if any) is above this job summary.\n",
    "Resource usage summary:\n" + PROGRESS * 9 + "The output (if any) follows:\n",
]


def judged_job(number, failures, others, dice):
    """A job whose logs mix whole messages with other lines. It may have facts."""
    failures = dice.sample(failures, dice.randrange(1, 7))
    logs = []
    for name in ["a.err", "b.out", "c.log"][: dice.choice([1, 1, 2, 3])]:
        parts = []
        for _ in range(dice.choice([0, 1, 2, 3, 5, 8, 20])):
            part = dice.choice(dice.choice([failures, others])).rstrip("\n")
            parts.append(dice.choice([""] * 9 + ["+ ", "> "]) + part + "\n")
        logs.append({"name": name, "text": "".join(parts)})
    facts = {}
    if dice.random() < 0.3:
        facts["state"] = dice.choice(["COMPLETED", "TIMEOUT", "cancelled by 7", "OUT_OF_MEMORY"])
    if dice.random() < 0.3:
        facts["exit_status"] = dice.choice([0, 0, 1, 127, 137])
    return {"name": f"job {number} of seed {SEED}", "logs": logs, "facts": facts}


@pytest.mark.parametrize("pack_name", [None, "judging"], ids=["published", "judging"])
def test_the_clients_judge_as_rust_does(pack_name, rules, conformance, tmp_path):
    rules, texts = pack_and_texts(pack_name, rules, conformance, tmp_path)
    if pack_name:
        # A line that many corners have is drawn more often.
        failures = [line for text in texts for line in text.split("\n") if line]
        others = ["one", "two", "three", "six", "ten", "note", "frame", "summary", "script", "end"]
        others += ["report\nabove", "report\nbelow"]
    else:
        failures, others = texts, BETWEEN_FAILURES
    dice = random.Random(SEED)
    count = 500 if pack_name else 60
    jobs = [judged_job(number, failures, others, dice) for number in range(count)]
    reports = assert_agreement(rules, jobs)

    findings = [finding for report in reports for finding in report["findings"]]
    assert any("survived" in finding for finding in findings)
    assert any("fact" in finding["evidence"][0] for finding in findings)
    assert any(len(report.get("endings", [])) == 2 for report in reports)
    assert len({report["retry"] for report in reports}) > 2
