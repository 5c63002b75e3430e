"""The clients miss nothing in long logs, where the JavaScript client skips most of the lines."""

import json
import random
import re

import pytest
from harness import scan_with_client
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
