"""The clients miss nothing in long logs, where the JavaScript client skips most of the lines."""

import json
import random
import re
import subprocess

import pytest
from harness import JS_CLIENT, scan_with_client
from test_generated import SEED, assert_agreement, label, pack_and_texts, wrap


def renumber(text, dice):
    return re.sub("[0-9]", lambda _digit: dice.choice("0123456789"), text)


def repetitive_job(number, texts, dice):
    """A job that prints the lines of a few wrapped messages, in their order and out of it."""
    messages = [label(wrap(text, dice), dice) for text in dice.sample(texts, 3)]
    lines = [line for message in messages for line in message.split("\n")]
    parts = dice.choices(lines, k=400) + messages * 3
    dice.shuffle(parts)
    text = "\n".join(dice.choice([part, renumber(part, dice)]) for part in parts)
    return {"name": f"job {number} of seed {SEED}", "logs": [{"name": "job.err", "text": text}]}


def test_the_clients_agree_with_rust_on_repeated_lines(rules, conformance, tmp_path):
    rules, texts = pack_and_texts(None, rules, conformance, tmp_path)
    dice = random.Random(SEED)
    reports = assert_agreement(rules, [repetitive_job(number, texts, dice) for number in range(30)])

    evidence = [
        it for report in reports for found in report["findings"] for it in found["evidence"]
    ]
    assert any(it["end_line"] > it["line"] for it in evidence)


@pytest.mark.parametrize(
    ("regex", "message"),
    [
        ("loss is (?:nan|inf)", "loss is inf"),
        ("loss is (?:nan|inf)?!", "loss is !"),
        ("loss is (?:nan|inf){0,2}!", "loss is !"),
        ("loss is (?:nan|)!", "loss is !"),
        ("loss is (?:very )*high", "loss is high"),
        ("loss spikes?!", "loss spike!"),
        ("loss [(](?:big|[)] low)", "loss () low"),
        ("loss [abc]!", "loss b!"),
        ("loss is nan|loss is inf", "loss is inf"),
        (r"loss \x4Aumped", "loss Jumped"),
        (r"\bloss\shigh", "loss\nhigh"),
        (r"bad\sloss", "bad\nloss"),
        ("loss 7", "loss 7"),
    ],
)
def test_one_message_is_found_among_many_lines_with_its_phrase(regex, message, tmp_path):
    signature = {"regex": regex, "phrases": ["loss"], "span": 1, "role": "cause", "priority": 60}
    rule = {"id": "it", "title": "", "role": "cause", "action": "", "url": ""}
    pack = {"schema_version": "1.0", "rules": [{**rule, "signatures": [signature]}]}
    rules = tmp_path / "rules.json"
    rules.write_text(json.dumps(pack))
    text = "loss 1\n" * 300 + message + "\nloss 2" * 300
    job = {"name": regex, "logs": [{"name": "job.out", "text": text}]}

    [answer] = scan_with_client("node", rules, [job])
    [finding] = answer["report"]["findings"]
    assert (finding["count"], finding["evidence"][0]["line"]) == (1, 301)


# Few and similar words make phrases overlap, and start or end with each other's pieces.
WORDS = ["a", "ab", "abc", "abca", "cabn", "nab", "bc:", ":", "=", "==", "7", "1.25", "a7", "?"]
SPACE = r"(?:\n.*\t|\s)?"
BLANKS = [" ", " ", " ", "", "\t ", "\\n", "\u00a0", "\x1b[0m ", "\n", "\r", "\n12: ", " \n> > "]


def random_pattern(dice):
    """A pattern for one or two phrases, in which two spaces stand for any text."""
    phrases = []
    for _ in range(dice.randint(1, 2)):
        stretches = [dice.choices(WORDS, k=dice.randint(1, 4)) for _ in range(dice.randint(1, 2))]
        phrases.append("  ".join(" ".join(words) for words in stretches))
    choices = [
        ".{0,9}".join(SPACE.join(map(re.escape, it.split(" "))) for it in phrase.split("  "))
        for phrase in phrases
    ]
    tail = dice.choice(["", SPACE + "."])
    span = max((choice + tail).count(SPACE) for choice in choices)
    return {"regex": f"(?:{'|'.join(choices)}){tail}", "phrases": phrases, "span": span}


def random_message(pattern, dice):
    """A phrase, which may lack its first word, with any blanks in it."""
    words = dice.choice(pattern["phrases"]).split() + dice.choices(WORDS, k=dice.randint(0, 2))
    return "".join(word + dice.choice(BLANKS) for word in words[dice.choice([0, 0, 1]) :])


def random_log(groups, dice):
    """The messages of a signature stand together, and are printed a few times."""
    parts = [
        "".join(random_message(pattern, dice) for pattern in dice.sample(group, 2))
        for group in dice.choices(groups, k=20)
    ]
    return "\n".join(dice.choice([it, renumber(it, dice)]) for it in dice.choices(parts, k=40))


def test_phrases_never_change_a_report(tmp_path):
    dice = random.Random(SEED)
    groups = []
    rules = []
    for number in range(90):
        own = random_pattern(dice)
        other = random_pattern(dice)
        conditions = [{}, {"with": [other]}, {"unless": [other]}][number % 3]
        signature = {**own, **conditions, "within": dice.choice([0, 0, 1, 1, 9])}
        signature.update(role="cause", priority=60)
        rule = {"id": f"rule-{number}", "title": "", "role": "cause", "action": "", "url": ""}
        rules.append({**rule, "signatures": [signature]})
        groups.append([own, other])
    pack = json.dumps({"schema_version": "1.0", "prefixes": ["> ", "[0-9]+: "], "rules": rules})
    (tmp_path / "with.json").write_text(pack)
    (tmp_path / "without.json").write_text(pack.replace('"phrases"', '"unused"'))
    logs = [{"name": "job.out", "text": random_log(groups, dice)} for _ in range(60)]
    jobs = [{"name": f"job {it} of seed {SEED}", "logs": [log]} for it, log in enumerate(logs)]

    expected = scan_with_client("node", tmp_path / "without.json", jobs)
    answers = scan_with_client("node", tmp_path / "with.json", jobs)
    for job, answer, plain in zip(jobs, answers, expected, strict=True):
        assert answer["report"] == plain["report"], job["name"]
    found = {finding["id"] for it in expected for finding in it["report"]["findings"]}
    assert len(found) > len(rules) / 2


def test_the_clients_agree_with_rust_on_noise_at_breaks(rules):
    pieces = ["\r", "\n", "\0", "\x1b[0m", "\x1b[", "\x1b(B", "m", " ", "x" * 1995]
    pieces += ["Segmentation", "fault", "Segmentation fault", "Speicherzugriffsfehler"]
    dice = random.Random(SEED)
    jobs = []
    for number in range(40):
        log = {"name": "job.err", "text": "".join(dice.choices(pieces, k=60))}
        jobs.append({"name": f"job {number} of seed {SEED}", "logs": [log]})
    assert any(report["findings"] for report in assert_agreement(rules, jobs))


def test_javascript_deletes_no_noise_from_the_callers_bytes():
    script = r"""
        const { Scanner } = require(process.argv[1]);
        const data = Buffer.from("\x1b[31mred\0\n");
        new Scanner({ schema_version: "1.0", rules: [] }).scan([{ name: "job.err", data }]);
        process.stdout.write(data);
    """
    printed = subprocess.check_output(["node", "-e", script, JS_CLIENT / "faultbook.js"])
    assert printed == b"\x1b[31mred\0\n"
