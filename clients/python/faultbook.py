#!/usr/bin/env python3
"""Diagnose a failed HPC job from its logs, with a Faultbook rule pack.

    faultbook.py PACK LOG...

This file implements docs/rule-pack.md, docs/judging.md, docs/traces.md and docs/context.md. It
needs Python 3.6 and the standard library alone. A scan has five steps, and each is a section below:

1. Pack: read and check the rules.
2. Input: turn the bytes of each log into normalised lines.
3. Observe: find which messages are in the logs, and where.
4. Judge: decide from those observations what ended the job.
5. Explain: add the values from the messages, and what a tool needs to act.
"""

import argparse
import bisect
import codecs
import collections
import gzip
import itertools
import json
import math
import os
import re
import string
import sys
import zlib
from typing import (
    Any,
    Callable,
    Dict,
    Iterable,
    Iterator,
    List,
    Match,
    NamedTuple,
    Optional,
    Pattern,
    Set,
    Tuple,
    Union,
)

__all__ = ["PackError", "Scanner"]

Json = Dict[str, Any]
FilePath = Union[str, "os.PathLike[str]"]
Captures = Dict[str, str]
Run = Tuple[int, int]  # The first and the last of some consecutive ranks or lines.

# These constants have the same names and values in the Rust and JavaScript scanners.

# A longer line is folded into pieces of at most this many bytes.
LONGEST_LINE = 2000
# The most bytes between the "[" of a colour code and its final letter.
LONGEST_COLOUR_PARAMETERS = 32
# The most prefixes, such as a rank or a time, that are marked on one line.
MOST_PREFIXES = 8
# The characters that each line of `within` may cover. It matters when line breaks were lost.
CHARACTERS_PER_LINE = 250
# The most line breaks that one match may cross.
LONGEST_SPAN = 100
# The largest `within`.
WIDEST_WINDOW = 200
# The version of judging that this client does.
JUDGING_VERSION = 1
# The largest `most` of an aside.
LONGEST_ASIDE = 200
# The number of a signature's hits that are kept for each amount of progress.
HITS_PER_PROGRESS = 3
# The most hits of one signature that a finding cites, beside one that was survived.
EVIDENCE_PER_SIGNATURE = 3
# The most pieces of evidence in one finding.
MOST_EVIDENCE = 5
# The first number that is too large for a rank. It is likely a process id or a time.
RANKS_END = 10_000_000
# The most host names in one finding.
MOST_HOSTS = 20_000
# The most characters in a host name.
LONGEST_HOST = 255
# The fewest ranks that must fail in the same way before another rank can be the odd one.
SMALLEST_CROWD = 3
# The lowest priority of a specific cause. A report with such a cause needs no suspects.
SPECIFIC = 60
# The priority of an exception. From here up, a message says something of why the job failed.
EXCEPTION = 35
# The priority of a bare kill.
KILL = 30
# The priority of a notice, and of an error that the job survived.
NOTICE = 10
# The most lines above a crash at which a known error can end, and still lead.
REASON_BEFORE_CRASH = 20
# The same for a hint, which is weaker evidence.
HINT_BEFORE_CRASH = 3
# The most lines between a banner and its reason, or between a complaint and a death.
NEARBY = 20
# The number of lines that count as the end of a log.
ENDING = 50
# The most suspect lines in a report.
MOST_SUSPECTS = 3
# The number of lines that a report shows of a log's ending.
ENDING_LINES = 3
# The most endings in a report: enough for standard output and standard error.
MOST_ENDINGS = 2
# The version of reading traces that this client does.
TRACES_VERSION = 1
# The number of lines that are read for traces on each side of a message's first line.
TRACE_REACH = 200
# The most other lines between a message and a trace that belongs to it.
TRACE_DISTANCE = 10
# The number of the first findings that are searched for a trace.
MOST_TRACED = 3
# The number of a log's last lines that are searched for the signs of a trace.
TAIL_LINES = 6
# The most lines that are added on each side of a wrapped message.
MOST_WRAPPED = 5
# The most addresses in one command.
MOST_ADDRESSES = 20
# The version of reading the context that this client does.
CONTEXT_VERSION = 1
# The number of logs of a job that has one for standard output and one for standard error.
PAIR_OF_LOGS = 2
# The most digits in a number. Sums of such numbers cannot overflow.
MOST_DIGITS = 9
# How often the last line of output must repeat for a remark.
FEWEST_REPEATS = 40
# The fewest seconds that a bar must have run and have left, for its estimate to be given.
SHORTEST_ESTIMATE = 10
# The fewest seconds that a bar must have run to be taken for the whole job.
SHORTEST_JOB = 300
# The lowest count from which the pace of a run is estimated.
LOWEST_PACED_COUNT = 3
# The most seconds without a time stamp in which a job counts as still printing.
SHORTEST_PAUSE = 120
# The most lines of output after the last time stamp of a job that counts as silent.
MOST_UNSTAMPED = 5
# A time stamp up to this line is taken for the start of the job.
LAST_OPENING_LINE = 10
# The most seconds by which a time stamp can be older than the stop: 31 days.
OLDEST_STAMP = 2_678_400
# The most seconds by which a time zone differs from UTC: 14 hours.
WIDEST_ZONE = 50_400
# Most time zones differ by a multiple of this many seconds.
ZONE_STEP = 1800


# ---- Pack: read and check the rules ----


class PackError(ValueError):
    """The pack is truncated, is not a rule pack, or needs a later client."""


# A shape describes the JSON that is allowed in one place. It is one of these:
# - a type, or "count" for an integer that is not negative;
# - a set of the allowed words;
# - a list that holds the shape of every item;
# - a dict of fields, where "!" marks a required field, "?" marks one that may be null, and "*"
#   stands for any field.
_ROLE_SHAPE = {"cause", "symptom", "notice"}
_PATTERN_SHAPE: Json = {
    "regex!": str,
    "captures": [str],
    "phrases": [str],
    "span": "count",
    "template?": str,
}
_SIGNATURE_SHAPE: Json = {
    **_PATTERN_SHAPE,
    "role!": _ROLE_SHAPE,
    "priority!": int,
    "kind?": str,
    "says?": str,
    "says_with_amounts?": str,
    "amounts": {"*": str},
    "action?": str,
    "action_from?": str,
    "retry?": str,
    "with": [_PATTERN_SHAPE],
    "unless": [_PATTERN_SHAPE],
    "within": "count",
    "only_if_failed": bool,
    "only_if_silent": bool,
    "at_least": "count",
    "fact?": str,
    "requires": [str],
    "index": "count",
}
_RULE_SHAPE: Json = {
    "title!": str,
    "role!": _ROLE_SHAPE,
    "action!": str,
    "url!": str,
    "signatures!": [_SIGNATURE_SHAPE],
    "more_signatures": [_SIGNATURE_SHAPE],
    "facts": [_SIGNATURE_SHAPE],
    "summary": str,
    "area": str,
    "components": [str],
    "certainty?": str,
    "who": [str],
    "machine_fault?": bool,
    "capture_kinds?": {"*": str},
    "note?": str,
    "aliases": [str],
    "withdrawn?": str,
    "sources": [{"url!": str, "shows": str}],
    "body": str,
    "explains": [str],
    "requires": [str],
}
_CLUE_SHAPE: Json = {
    **_PATTERN_SHAPE,
    "weight!": int,
    "reason?": {**_PATTERN_SHAPE, "weight!": int, "last": bool},
}
_PACK_SHAPE: Json = {
    "rules!": [{"id!": str}],
    "version": str,
    "requires": [str],
    "prefixes": [str],
    "places": {"line": [_PATTERN_SHAPE], "file_name": [_PATTERN_SHAPE], "header": [_PATTERN_SHAPE]},
    "tables": {"*": {"values!": {"*": str}, "actions": {"*": str}, "title": str, "source": str}},
    "units": {"*": {"base!": str, "factor!": "count"}},
    "translations": {
        "credit": str,
        "messages": [{"regex!": str, "phrases!": [str], "english!": [str]}],
    },
    "suspects": {
        "clues": [_CLUE_SHAPE],
        "before_symptom": [int],
        "far_from_end": int,
        "odd_rank": int,
        "looks_fatal": int,
        "lowest": int,
    },
}
_ASIDE_SHAPE: Json = {
    "start!": _PATTERN_SHAPE,
    "end?": str,
    "most": "count",
    "quoted": bool,
    "added": bool,
    "starts_run": bool,
    "ends_run": bool,
}
_JUDGING_SHAPE: Json = {
    "quotes": [str],
    "asides": [_ASIDE_SHAPE],
    "lines": [{"regex!": str, "weight": "count"}],
    "other_line": "count",
    "some_progress": "count",
    "burst_gap": "count",
    "real_progress": "count",
    "new_run": "count",
    "good_states": [str],
    "not_started": [int],
    "chains": [{"first": [str], "then": [str], "enclosing": [str], "lasting": bool}],
}
_DIALECT_SHAPE: Json = {
    "name": str,
    "language": str,
    "gap": "count",
    "innermost_last": bool,
    "needs_start": bool,
    "interleaves": bool,
    "top_level?": str,
    "separators": [str],
    "lines": [
        {**_PATTERN_SHAPE, "is!": {"start", "next", "frame", "detail", "end"}, "weight": int}
    ],
}
_LANGUAGE_SHAPE: Json = {
    "mangled": bool,
    "names_only": bool,
    "names": [str],
    "files": [str],
    "modules": [str],
    "functions": [str],
    "helpers": [str],
}
_TRACES_SHAPE: Json = {
    "labels": [str],
    "tails": [str],
    "needless": [str],
    "advice": [{"when": {"*": str}, "action": str}],
    "wraps": [{"upper": str, "lower": str}],
    "commands": {"addresses": str, "symbol": str, "core": str},
    "dialects": [_DIALECT_SHAPE],
    "languages": {"*": _LANGUAGE_SHAPE},
}
_SIGN_SHAPE: Json = {
    "name": str,
    "if": [str],
    "find": _PATTERN_SHAPE,
    "in": str,
    "pick": str,
    "since": str,
    "until": str,
    "with": str,
    "without": str,
    "formula": str,
}
_CONTEXT_SHAPE: Json = {
    "job_in_message": str,
    "job_in_name": str,
    "not_output": str,
    "other_times": str,
    "months": [str],
    "bars": [_PATTERN_SHAPE],
    "counters": [_PATTERN_SHAPE],
    "times": [_PATTERN_SHAPE],
    "stop_only": [str],
    "sentences": {"*": str},
    "more_time": {"*": str},
    "also_stops": [str],
    "progress_readings": [str],
    "sizes": {"*": int},
    "signs": [_SIGN_SHAPE],
    "readings": [{"name": str, "if": [str], "says": str, "action": str, "replaces": [str]}],
}

# The kinds of message that a cause or a symptom can have. A notice can only be "harmless".
_FAILURE_KINDS = ("setup", "error", "death", "crash", "exit", "stop", "hint")
# The kinds after which a job can go on as if nothing had happened.
_SURVIVABLE_KINDS = ("setup", "error", "hint")


def _shape_problem(value: Any, shape: Any, name: str) -> Optional[str]:
    """Returns the first way in which a JSON value differs from a shape, or None if it fits."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return _fields_problem(value, shape)
    if isinstance(shape, list) and isinstance(value, list):
        for item in value:
            problem = _shape_problem(item, shape[0], name)
            if problem:
                return problem
        return None
    if isinstance(shape, set) and isinstance(value, str):
        return None if value in shape else f"`{value}` is an unknown {name}"
    # These tests use `type`, because `isinstance` would accept True as an integer.
    if shape == "count" and type(value) is int and value >= 0:
        return None
    if type(value) is shape:
        return None
    return f"`{name}` has the wrong type"


def _fields_problem(value: Json, shape: Json) -> Optional[str]:
    """Returns the first problem with the fields of a JSON object, or None if they fit."""
    for key in shape:
        if key.endswith("!") and key[:-1] not in value:
            return f"`{key[:-1]}` is missing"
    for key, field_shape in shape.items():
        fields = list(value) if key == "*" else [key.rstrip("!?")]
        for field in fields:
            if field in value and not (key.endswith("?") and value[field] is None):
                problem = _shape_problem(value[field], field_shape, field)
                if problem:
                    return problem
    return None


def _parse_pack(source: Union[str, bytes]) -> Any:
    """Parses the text or the bytes of a pack as JSON."""
    if isinstance(source, bytes):
        source = _to_utf8(source).decode("utf-8", "replace")
    text = source.lstrip("\ufeff").strip()
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        if not text or text.startswith("{"):
            raise PackError(f"the rule pack is truncated or damaged: {error}") from None
        raise PackError("not a Faultbook rule pack: it is not JSON") from None


def _read_pack(source: Union[str, bytes, Json]) -> Json:
    """Returns a pack's JSON, after checking everything in it except the single rules."""
    pack = _parse_pack(source) if isinstance(source, (str, bytes)) else source
    if not isinstance(pack, dict) or not isinstance(pack.get("schema_version"), str):
        raise PackError("not a Faultbook rule pack: it has no `schema_version`")
    version = pack["schema_version"]
    if version.split(".")[0] != "1":
        quoted = json.dumps(version)
        raise PackError(f"the rule pack has schema version {quoted}, and this client reads 1.x")
    problem = _shape_problem(pack, _PACK_SHAPE, "pack")
    if problem:
        raise PackError(f"not a Faultbook rule pack: {problem}")
    return pack


def _first_missing(owner: Json, can_judge: bool) -> Optional[str]:
    """Returns the first feature that a pack, rule or signature requires and this client lacks."""
    requires: List[str] = owner.get("requires", [])
    for feature in requires:
        if feature != "judging" or not can_judge:
            return feature
    return None


def _reason_to_skip(rule: Json, can_judge: bool) -> Optional[str]:
    """Returns why this client cannot use a rule, or None if it can."""
    problem = _shape_problem(rule, _RULE_SHAPE, "rule")
    if problem:
        return problem
    feature = _first_missing(rule, can_judge)
    return None if feature is None else f"it requires the feature `{feature}`"


def _put_together(rule: Json, can_judge: bool) -> List[Json]:
    """Returns a rule's `signatures` and `more_signatures` as one list of those that can be used."""
    specs = list(rule["signatures"])
    for spec in rule.get("more_signatures", []):
        specs.insert(min(spec.get("index", 0), len(specs)), spec)
    return [spec for spec in specs if _first_missing(spec, can_judge) is None]


def _usable_kind(spec: Json) -> Optional[str]:
    """Returns a signature's kind, if it is known and suits the signature's role."""
    kinds = ("harmless",) if spec["role"] == "notice" else _FAILURE_KINDS
    kind: Optional[str] = spec.get("kind")
    return kind if kind in kinds else None


def _compile(regex: str) -> Pattern[str]:
    """Compiles a regex of the pack. Raises `PackError` if that fails."""
    try:
        return re.compile(regex, re.MULTILINE | re.ASCII)
    except (re.error, OverflowError) as error:
        raise PackError(f"a regex does not compile: {error}") from None


def _unwrap(text: str) -> str:
    """Joins matched text into one line, without the prefixes of its later lines."""
    if "\n" in text:
        text = re.sub(r"\n.*\t", " ", text).replace("\n", " ")
    return text.replace("\t", " ").strip(" ")


class _Pattern:
    """A regex of the pack, with the names of its captures and the phrases that a match holds."""

    def __init__(self, spec: Json) -> None:
        self.spec = spec
        self.span: int = min(spec.get("span", 0), LONGEST_SPAN)
        # Each phrase is kept as a list of its words.
        self.phrases: List[List[str]] = [phrase.split() for phrase in spec.get("phrases", [])]
        self._regex: Optional[Pattern[str]] = None

    def regex(self) -> Pattern[str]:
        """Returns the regex. It is compiled on first use, as that is most of a short scan."""
        if self._regex is None:
            self._regex = _compile(self.spec["regex"])
        return self._regex

    def captures(self, match: Match[str]) -> Captures:
        """Returns the text of each group that took part in a match, by name."""
        captures = {}
        for name, text in zip(self.spec.get("captures", []), match.groups()):
            if text is not None:
                captures[name] = _unwrap(text)
        return captures

    def may_match(self, text: str) -> bool:
        """Tells whether the phrases allow a match in a text. This is cheaper than the regex."""
        for words in self.phrases:
            # A generator in `all` would take several times as long.
            for word in words:
                if word not in text:
                    break
            else:
                return True
        return not self.phrases

    def search(self, text: str) -> Optional[Match[str]]:
        """Returns the first match in a text. It skips the regex if the phrases rule one out."""
        return self.regex().search(text) if self.may_match(text) else None


def _patterns(specs: List[Json]) -> List[_Pattern]:
    """Makes a pattern from each item of a list in the pack."""
    return [_Pattern(spec) for spec in specs]


class _Signature(_Pattern):
    """A pattern that recognises one message of a rule."""

    def __init__(self, spec: Json, rule: Json, can_judge: bool) -> None:
        super().__init__(spec)
        self.rule = rule
        self.kind = _usable_kind(spec) if can_judge else None
        self.role: str = spec["role"]
        self.priority: int = spec["priority"]
        self.only_if_failed: bool = spec.get("only_if_failed", False)
        # Within this many lines of a match, all of `required` and none of `forbidden` must match.
        self.within: int = min(spec.get("within", 0), WIDEST_WINDOW)
        self.required = _patterns(spec.get("with", []))
        self.forbidden = _patterns(spec.get("unless", []))


class _Clue(_Pattern):
    """A pattern that makes a line more suspect, or less so if its weight is negative."""

    def __init__(self, spec: Json) -> None:
        super().__init__(spec)
        self.weight: int = spec["weight"]
        # A clue with a reason is a banner: the real complaint is on a line below it.
        self.reason = _Pattern(spec["reason"]) if spec.get("reason") else None


class _Aside(_Pattern):
    """The first line of a group of lines that is not the job's own output."""

    def __init__(self, spec: Json) -> None:
        super().__init__(spec["start"])
        self.end = None if spec.get("end") is None else _compile(spec["end"])
        self.most: int = min(spec.get("most", 0), LONGEST_ASIDE)
        self.quoted: bool = spec.get("quoted", False)
        self.added: bool = spec.get("added", False)
        self.starts_run: bool = spec.get("starts_run", False)
        self.ends_run: bool = spec.get("ends_run", False)


class _TranslatedMessage(_Pattern):
    """A message that programs print in the user's language."""

    def in_english(self, line: str) -> str:
        """Replaces the first match in a line by the English texts, with the groups between them."""
        match = self.regex().search(line)
        if not match:
            return line
        groups = (group for group in match.groups() if group is not None)
        english = "".join(text + next(groups, "") for text in self.spec["english"])
        return line[: match.start()] + english + line[match.end() :]


class _Translations:
    """A pack's `translations`: how to put the messages in other languages back into English."""

    def __init__(self, spec: Json) -> None:
        self.messages = [_TranslatedMessage(message) for message in spec.get("messages", [])]
        phrases = [phrase for message in self.messages for phrase in message.spec["phrases"]]
        # The index looks for these phrases. The others are given away by their foreign letters.
        ascii_phrases = [phrase for phrase in phrases if max(phrase, default="") < "\x80"]
        self.indexed = [_Pattern({"phrases": ascii_phrases})] if ascii_phrases else []

    def translate(self, originals: Dict[int, str]) -> Dict[int, str]:
        """Takes some lines by their indexes, and returns those that have a message, in English."""
        text = "\n".join(originals.values())
        english = dict(originals)
        for message in self.messages:
            phrases = [phrase for phrase in message.spec["phrases"] if phrase in text]
            if not phrases:
                continue
            for line, original in originals.items():
                if any(phrase in original for phrase in phrases):
                    english[line] = message.in_english(english[line])
        return {line: english[line] for line in english if english[line] != originals[line]}


class _Judging:
    """A pack's `judging`: how to measure what a log printed after a message."""

    def __init__(self, spec: Json) -> None:
        self.quotes = [_compile(regex) for regex in spec.get("quotes", [])]
        self.asides = [_Aside(aside) for aside in spec.get("asides", [])]
        self.lines: List[Tuple[Pattern[str], int]] = []
        for line in spec.get("lines", []):
            self.lines.append((_compile(line["regex"]), line.get("weight", 0)))
        self.other_line: int = spec.get("other_line", 0)
        self.some_progress: int = spec.get("some_progress", 0)
        self.burst_gap: int = spec.get("burst_gap", 0)
        self.real_progress: int = spec.get("real_progress", 0)
        self.new_run: int = spec.get("new_run", 0)
        self.good_states: List[str] = spec.get("good_states", [])
        self.not_started: List[int] = spec.get("not_started", [])
        self.chains: List[Json] = spec.get("chains", [])

    def most_progress(self, kind: Optional[str]) -> int:
        """Returns the most progress that is measured after a message of this kind."""
        if kind is None or kind == "harmless":
            return 0
        return self.new_run if kind == "stop" else min(self.real_progress, self.new_run)

    def can_end_a_run(self, kind: Optional[str], progress: int) -> bool:
        """Tells whether a message of this kind counts as a failure after so much progress."""
        if kind in _SURVIVABLE_KINDS:
            return progress < self.most_progress(kind)
        return kind in _FAILURE_KINDS


class _Section:
    """A part of the pack whose regexes are compiled when they are first needed."""

    def __init__(self, spec: Json) -> None:
        self.spec = spec
        self._compiled: Dict[str, Optional[Pattern[str]]] = {}

    def search(self, regex: str, text: str) -> Optional[Match[str]]:
        """Returns the first match of a regex. One that does not compile never matches."""
        if regex not in self._compiled:
            try:
                self._compiled[regex] = _compile(regex)
            except PackError:
                self._compiled[regex] = None
        compiled = self._compiled[regex]
        return compiled.search(text) if compiled else None

    def groups(self, regexes: List[str], text: str) -> Optional[List[str]]:
        """Returns the groups that took part in the match of the first regex that matches."""
        for regex in regexes:
            match = self.search(regex, text)
            if match:
                return [group for group in match.groups() if group is not None]
        return None

    def any_matches(self, regexes: List[str], text: str) -> bool:
        """Tells whether one of some regexes matches a text."""
        return self.groups(regexes, text) is not None

    def rewrite(self, regexes: List[str], text: str, joint: str) -> str:
        """Replaces a text by the groups of each regex that matches it, in turn."""
        for regex in regexes:
            groups = self.groups([regex], text)
            if groups is not None:
                text = joint.join(groups)
        return text


class _Traces(_Section):
    """A pack's `traces`: how to find the user's own frame in a stack trace."""

    def __init__(self, spec: Json) -> None:
        super().__init__(spec)
        self.dialects: List[Json] = spec.get("dialects", [])
        # The forms of the lines of each dialect.
        self.forms = [_patterns(dialect.get("lines", [])) for dialect in self.dialects]


class _ContextRules(_Section):
    """A pack's `context`: how to read the lines before a failure."""

    def __init__(self, spec: Json) -> None:
        super().__init__(spec)
        self.bars = _patterns(spec.get("bars", []))
        self.counters = _patterns(spec.get("counters", []))
        self.times = _patterns(spec.get("times", []))

    def fields(self, forms: List[_Pattern], text: str) -> Captures:
        """Returns the captures of the first form that matches, without the empty ones."""
        for form in forms:
            fields = self.match(form, text)
            if fields is not None:
                return fields
        return {}

    def match(self, form: _Pattern, text: str) -> Optional[Captures]:
        """Returns a form's captures without the empty ones, or None if it does not match."""
        match = self.search(form.spec["regex"], text) if form.may_match(text) else None
        if not match:
            return None
        return {name: value for name, value in form.captures(match).items() if value}

    def find(self, key: str, text: str) -> Optional[List[str]]:
        """Returns the groups that took part in the match of the regex with this key."""
        return self.groups([self.spec.get(key, "")], text)


def _read_if_known(pack: Json, field: str, version: int, shape: Json) -> Optional[Json]:
    """Returns a field that has its own version. With another version, it may have any shape."""
    value = pack.get(field)
    if not isinstance(value, dict) or _shape_problem(value, {"version!": int}, field):
        return None
    if value["version"] != version:
        return None
    problem = _shape_problem(value, shape, field)
    if problem:
        raise PackError(f"not a Faultbook rule pack: {problem}")
    return value


class _Pack:
    """A checked rule pack, with its patterns ready for use."""

    def __init__(self, source: Union[str, bytes, Json]) -> None:
        pack = _read_pack(source)
        self.version: str = pack.get("version", "")
        self.tables: Json = pack.get("tables", {})
        self.units: Json = pack.get("units", {})

        traces = _read_if_known(pack, "traces", TRACES_VERSION, _TRACES_SHAPE)
        self.traces = None if traces is None else _Traces(traces)
        context = _read_if_known(pack, "context", CONTEXT_VERSION, _CONTEXT_SHAPE)
        self.context = None if context is None else _ContextRules(context)

        self.translations = _Translations(pack.get("translations", {}))

        judging = _read_if_known(pack, "judging", JUDGING_VERSION, _JUDGING_SHAPE)
        self.can_judge = judging is not None
        # Without `judging`, no line is quoted and every weight is 0.
        self.judging = _Judging(judging or {})
        feature = _first_missing(pack, self.can_judge)
        if feature is not None:
            quoted = json.dumps(feature)
            raise PackError(f"the rule pack requires the feature {quoted}, which this client lacks")

        # Both lists are in the pack's order.
        self.signatures: List[_Signature] = []
        self.fact_signatures: List[_Signature] = []
        self.skipped_rules: List[Json] = []
        for rule in pack["rules"]:
            self._add_rule(rule)

        self.prefix = _compile("|".join(f"(?:{regex})" for regex in pack.get("prefixes", [])))

        places = pack.get("places", {})
        self.line_places = _patterns(places.get("line", []))
        self.file_name_places = _patterns(places.get("file_name", []))
        self.header_places = _patterns(places.get("header", []))

        self.suspect_settings: Json = pack.get("suspects", {})
        clues = [_Clue(spec) for spec in self.suspect_settings.get("clues", [])]
        self.clues = clues
        # A clue with phrases can nominate a line. The others only adjust a nominated line's score.
        self.nominating_clues = [clue for clue in clues if clue.phrases]
        self.adjusting_clues = [clue for clue in clues if not clue.phrases]

    def _add_rule(self, rule: Json) -> None:
        """Adds a rule's signatures, or else the reason why the rule is skipped."""
        reason = _reason_to_skip(rule, self.can_judge)
        if reason:
            self.skipped_rules.append({"id": rule["id"], "reason": reason})
            return
        for spec in _put_together(rule, self.can_judge):
            self.signatures.append(_Signature(spec, rule, self.can_judge))
        for spec in rule.get("facts", []):
            if self.can_judge and _first_missing(spec, self.can_judge) is None:
                self.fact_signatures.append(_Signature(spec, rule, self.can_judge))


# ---- Input: turn the bytes of each log into normalised lines ----

_GZIP_MAGIC = b"\x1f\x8b"
# A file's format is judged by this many bytes.
_HEAD_BYTES = 512
# How each packed format starts. docs/clients.md names the sources. Each regex needs a byte that
# text does not have, so a log that only starts with the same letters is still scanned.
_PACKED_FORMATS = {
    "xz": rb"\xfd7zXZ\0",
    # It has no magic number. Its settings come first, and then a size, or all ones if unknown.
    "lzma": rb"[\0-\xe0].{4}\xff{8}|\]\0(?!\0{3}).{7}[\0-\x3f]\0{3}",
    # A frame, or a skippable frame, with which pzstd starts.
    "Zstandard": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    # The first block, up to the high bits of its pointer, or the end of an empty stream.
    "bzip2": rb"BZh[1-9](?:1AY&SY.{4}[\0-\x06\x80-\x86]|\x17rE8P\x90)",
    "LZ4": rb"\x04\x22\x4d\x18",
    # A member, the end of an empty archive, or one of the two marks of a split archive.
    "zip": rb"PK(?:\x03\x04|\x05\x06|\x07\x08|00PK\x03\x04)",
    "7-Zip": rb"7z\xbc\xaf\x27\x1c",
    # The magic of POSIX or GNU. The oldest format has none, so its mode and checksum stand in.
    "tar": rb".{257}ustar(?:\x0000|  \0)|.{100}[0-7 ]{7}\0.{40}[0-7 ]{6}\0 ",
    # One layer of gzip has been unpacked by the time that these are tried.
    "gzip twice": _GZIP_MAGIC,
}
_UTF8_BOM = b"\xef\xbb\xbf"
# NUL bytes and colour codes.
_NOISE = re.compile(rb"\x00|\x1b\[[0-9;?]{0,%d}[A-Za-z]|\x1b\(B" % LONGEST_COLOUR_PARAMETERS)
# Every control character except the line feed.
_CONTROLS = bytes([*range(10), *range(11, 32), 127])
_CONTROLS_TO_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
# The first byte of a character from U+00C0 to U+D7FF, without U+2000 to U+2FFF.
_FOREIGN_LETTER = re.compile(b"[\xc3-\xe1\xe3-\xed]")


def _gunzip(data: bytes) -> bytes:
    """Unpacks gzip data as far as it goes, since a killed job leaves its log cut short."""
    parts = []
    try:
        while data.startswith(_GZIP_MAGIC):
            member = zlib.decompressobj(16 + zlib.MAX_WBITS)  # Adding 16 selects the gzip format.
            parts.append(member.decompress(data))
            data = member.unused_data
    except zlib.error as error:
        raise ValueError(f"damaged gzip data: {error}") from None
    return b"".join(parts)


def _refuse_packed(data: bytes) -> None:
    """Raises `ValueError` if data starts like a format that this client cannot unpack."""
    for packing, start in _PACKED_FORMATS.items():
        if re.match(start, data[:_HEAD_BYTES], re.DOTALL):
            raise ValueError(f"it is packed with {packing}. Unpack it first, or use faultbook scan")


def _unpack(name: str, data: Union[str, bytes]) -> bytes:
    """Returns the bytes of a log's text. Raises `ValueError`, with its name, if it cannot."""
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    try:
        if raw.startswith(_GZIP_MAGIC):
            raw = _gunzip(raw)
        _refuse_packed(raw)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return raw


def _to_utf8(data: bytes) -> bytes:
    """Converts text that starts with a UTF-16 byte order mark to UTF-8, and drops the mark."""
    if data.startswith(b"\xff\xfe"):
        data = data.decode("utf-16-le", "replace").encode("utf-8")
    elif data.startswith(b"\xfe\xff"):
        data = data.decode("utf-16-be", "replace").encode("utf-8")
    if data.startswith(_UTF8_BOM):
        return data[len(_UTF8_BOM) :]
    return data


def _clean(data: bytes) -> bytes:
    """Returns a log as UTF-8, without NUL bytes and colour codes."""
    data = _to_utf8(data)
    if b"\x00" in data or b"\x1b" in data:
        return _NOISE.sub(b"", data)
    return data


def _fold(piece: bytes) -> List[bytes]:
    """Cuts a line into parts of at most LONGEST_LINE bytes, at a space where there is one."""
    parts = []
    start = 0
    while len(piece) - start > LONGEST_LINE:
        space = piece.rfind(b" ", start + 1, start + LONGEST_LINE + 1)
        if space < 0:
            parts.append(piece[start : start + LONGEST_LINE])
            start += LONGEST_LINE
        else:
            parts.append(piece[start:space])
            start = space + 1
    parts.append(piece[start:])
    return parts


def _split_lines(data: bytes) -> Tuple[List[bytes], List[int]]:
    """Returns the lines of a log, and the line number of each.

    A carriage return or a fold starts a new line, but only a line feed raises the number.
    """
    rows = data.split(b"\n")
    if b"\r" not in data and max(map(len, rows)) <= LONGEST_LINE:
        return rows, list(range(1, len(rows) + 1))
    lines: List[bytes] = []
    numbers: List[int] = []
    for number, row in enumerate(rows, 1):
        pieces = row.split(b"\r")
        for index, piece in enumerate(pieces):
            # An empty piece after a carriage return is dropped, unless it ends the log.
            if not piece and index > 0:
                ends_log = number == len(rows) and index == len(pieces) - 1
                if not ends_log:
                    continue
            for part in _fold(piece):
                lines.append(part)
                numbers.append(number)
    return lines, numbers


def _flatten(originals: List[bytes]) -> List[str]:
    """Returns each line as printable ASCII, with single spaces between its words."""
    # One pass over the joined text is much faster than one pass for each line.
    text = b"\n".join(originals).decode("utf-8", "replace")
    text = text.replace("\\n", " ").replace("\xa0", " ")
    ascii_bytes = text.encode("ascii", "replace")  # Every other character becomes "?".
    text = ascii_bytes.translate(_CONTROLS_TO_SPACES).decode("ascii")
    return [" ".join(line.split()) for line in text.split("\n")]


def _mark_prefixes(line: str, prefix: Pattern[str]) -> str:
    """Puts a tab after each prefix of a line, such as a rank or a time."""
    marked = ""
    for _ in range(MOST_PREFIXES):
        match = prefix.match(line)
        if not match or match.end() == 0:
            break
        marked += match.group().rstrip(" ") + "\t"
        line = line[match.end() :].lstrip(" ")
    return marked + line


class _Log:
    """One normalised log. A `line` is an index into `lines`; `numbers` has what users see."""

    def __init__(self, name: str, data: bytes, prefix: Pattern[str]) -> None:
        self.name = name
        self.originals, self.numbers = _split_lines(_clean(data))
        flat_lines = _flatten(self.originals)
        self.header = flat_lines[0]
        self.lines = [_mark_prefixes(line, prefix) for line in flat_lines]
        self._join_lines()

    def _join_lines(self) -> None:
        self.text = "\n".join(self.lines)
        # The offset in `text` of each line, and one more for the end of the log.
        self.starts = [0]
        for line in self.lines:
            self.starts.append(self.starts[-1] + len(line) + 1)

    def foreign_lines(self) -> List[int]:
        """Returns the lines with a letter that suggests another language than English."""
        not_ascii = [line for line, text in enumerate(self.lines) if "?" in text]
        return [line for line in not_ascii if _FOREIGN_LETTER.search(self.originals[line])]

    def put_into_english(self, english: Dict[int, str], prefix: Pattern[str]) -> None:
        """Gives some lines another text to be matched. Their originals stay."""
        for line, text in english.items():
            self.lines[line] = _mark_prefixes(_plain(text), prefix)
        self._join_lines()

    def line_at(self, offset: int) -> int:
        """Returns the line that holds an offset of `text`."""
        return bisect.bisect_right(self.starts, offset) - 1

    def start_of(self, line: int) -> int:
        """Returns the offset at which a line starts. A line above the first counts as the first."""
        return self.starts[max(line, 0)]

    def end_of(self, line: int) -> int:
        """Returns the offset at which a line ends. A line below the last counts as the last."""
        return self.starts[min(line + 1, len(self.lines))] - 1

    def content(self, line: int) -> str:
        """Returns a normalised line without its prefixes."""
        return self.lines[line].rpartition("\t")[2]

    def original(self, first: int, last: int) -> str:
        """Returns the lines from `first` to `last` as they were printed."""
        return b"\n".join(self.originals[first : last + 1]).decode("utf-8", "replace")


def _read_logs(inputs: Iterable[Tuple[str, bytes]], pack: _Pack) -> List[_Log]:
    """Normalises the unpacked logs of a job, and returns them in the order of their names."""
    logs = [_Log(name, data, pack.prefix) for name, data in inputs]
    # The specification orders names by their UTF-8 bytes. Code points sort in the same way.
    return sorted(logs, key=lambda log: log.name)


_FACTS_SHAPE: Json = {"state": str, "reason": str, "exit_status": int, "signal": int}


def _plain(text: str) -> str:
    """Returns a text normalised as one line."""
    return _flatten([text.replace("\n", " ").encode("utf-8", "replace")])[0]


def _read_facts(given: Json) -> Json:
    """Checks what the caller knows, and returns it in the form that signatures are matched with."""
    facts = {name: value for name, value in given.items() if value is not None}
    for name, value in facts.items():
        if name not in _FACTS_SHAPE:
            raise TypeError(f"`{name}` is an unknown fact")
        if _shape_problem(value, _FACTS_SHAPE[name], name):
            raise TypeError(f"the fact `{name}` has the wrong type")
    if "state" in facts:
        facts["state"] = re.split("[^A-Z_]", _plain(facts["state"]).upper())[0]
    if "reason" in facts:
        facts["reason"] = _plain(facts["reason"])
    return {name: value for name, value in facts.items() if value != ""}


# How much of a file's end `scan_paths` reads, unless it is told otherwise.
_TAIL_BYTES = 8 << 20
_CHUNK_BYTES = 1 << 16


def _unpacked_chunks(path: FilePath) -> Iterator[bytes]:
    """Reads a file in small pieces, and unpacks it as far as it goes if it is gzipped."""
    with open(path, "rb") as file:
        if not file.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
            yield from iter(lambda: file.read(_CHUNK_BYTES), b"")
            return
        unpacked = gzip.GzipFile(fileobj=file)
        try:
            yield from iter(lambda: unpacked.read1(_CHUNK_BYTES), b"")
        except EOFError:
            return  # A killed job leaves its log cut short.
        except (OSError, zlib.error) as error:
            raise ValueError(f"{path}: damaged gzip data: {error}") from None


def _utf8_chunks(path: FilePath) -> Iterator[bytes]:
    """Reads a file's text in pieces, and converts it if it starts with a UTF-16 byte order mark."""
    chunks = _unpacked_chunks(path)
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= _HEAD_BYTES:
            break
    try:
        _refuse_packed(head)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    every = itertools.chain([head], chunks)
    if not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return every
    return (text.encode("utf-8") for text in codecs.iterdecode(every, "utf-16", "replace"))


class _Tail:
    """The last `size` bytes of a file's text, and the number of whole lines before them."""

    def __init__(self, path: FilePath, size: int) -> None:
        self.lines_before = 0
        self.bytes_before = 0
        self.data = bytearray()
        for chunk in _utf8_chunks(path):
            self.data += chunk
            self._drop(max(len(self.data) - size, 0))
        if self.bytes_before > 0:
            # The rest of a line that was cut could pass for another message, so it goes too,
            # unless it is the last line.
            self._drop(self.data.find(b"\n", 0, -1) + 1)

    def _drop(self, count: int) -> None:
        self.lines_before += self.data.count(b"\n", 0, count)
        self.bytes_before += count
        del self.data[:count]


# ---- Observe: find which messages are in the logs, and where ----

# The length of the shortest word that is used to skip text.
SHORTEST_KEYWORD = 4
# A log is searched for phrases in blocks of at least this many lines.
_BLOCK_LINES = 64
# Blocks overlap by the longest span. A block is at least this many spans, to keep that cheap.
_SPANS_PER_BLOCK = 4
# The most words in the cache. Encoded data, such as Base64, would make it grow without end.
_MOST_CACHED_WORDS = 100_000
# The key of a phrase that has none of its own. Every text counts as holding it.
_NO_KEY = b""
_NON_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())
_NON_LETTERS_TO_SPACES = bytes.maketrans(_NON_LETTERS, b" " * len(_NON_LETTERS))

# For each word of the logs that was seen so far, the keys that occur in it.
_KeyCache = Dict[bytes, List[bytes]]


class _Phrase(NamedTuple):
    """One phrase of a pattern. Its keys are its runs of at least SHORTEST_KEYWORD letters."""

    pattern: _Pattern
    words: List[str]
    keys: Set[bytes]


def _runs_of_letters(text: str) -> Set[bytes]:
    """Returns the distinct runs of ASCII letters in a text."""
    return set(text.encode("ascii", "replace").translate(_NON_LETTERS_TO_SPACES).split())


def _phrases_of(pattern: _Pattern) -> Iterator[_Phrase]:
    """Yields a pattern's phrases. If it has none, it gets an empty one, which any text holds."""
    for words in pattern.phrases or [[]]:
        runs = _runs_of_letters(" ".join(words))
        keys = {run for run in runs if len(run) >= SHORTEST_KEYWORD}
        yield _Phrase(pattern, words, keys)


class _PhraseIndex:
    """An index that finds the lines where a match of each pattern can start.

    Its time hardly grows with the number of patterns. A block of a log has few distinct words,
    and most of them come again in later blocks, so each word is searched for keys only once.
    """

    def __init__(self, patterns: List[_Pattern]) -> None:
        self.longest_span = max((pattern.span for pattern in patterns), default=0)
        phrases: List[_Phrase] = []
        for pattern in patterns:
            phrases.extend(_phrases_of(pattern))
        uses = collections.Counter(key for phrase in phrases for key in phrase.keys)

        # Each phrase is filed under the key that the fewest phrases share, or the longest such.
        self.phrases_by_key: Dict[bytes, List[_Phrase]] = {}
        for phrase in phrases:
            rarest = min(phrase.keys, key=lambda key: (uses[key], -len(key)), default=_NO_KEY)
            self.phrases_by_key.setdefault(rarest, []).append(phrase)

        self.keys_by_start: Dict[bytes, List[bytes]] = {}
        for key in uses:
            self.keys_by_start.setdefault(key[:SHORTEST_KEYWORD], []).append(key)

    def _keys_in_word(self, word: bytes) -> List[bytes]:
        """Returns the keys that occur anywhere in a run of letters."""
        keys = []
        for offset in range(len(word) - SHORTEST_KEYWORD + 1):
            start = word[offset : offset + SHORTEST_KEYWORD]
            for key in self.keys_by_start.get(start, ()):
                if word.startswith(key, offset):
                    keys.append(key)
        return keys

    def _phrases_in(self, text: str, cache: _KeyCache) -> Iterator[_Phrase]:
        """Yields the phrases that have all of their words in a text."""
        if len(cache) > _MOST_CACHED_WORDS:
            cache.clear()
        keys = {_NO_KEY}
        for word in _runs_of_letters(text):
            if word not in cache:
                cache[word] = self._keys_in_word(word)
            keys.update(cache[word])
        for key in keys:
            for phrase in self.phrases_by_key.get(key, ()):
                if phrase.keys <= keys and all(word in text for word in phrase.words):
                    yield phrase

    def _block_candidates(self, log: _Log, block: Run, cache: _KeyCache) -> Dict[_Pattern, Run]:
        """Returns, for each pattern that may match in a block, the lines where it can start."""
        top, bottom = block
        start = log.start_of(top)
        text = log.text[start : log.end_of(bottom + self.longest_span)]
        runs: Dict[_Pattern, Run] = {}
        for phrase in self._phrases_in(text, cache):
            pattern = phrase.pattern
            first, last = block
            # A match starts at most `span` lines above each word, and never below one.
            for word in phrase.words:
                first = max(first, log.line_at(start + text.find(word)) - pattern.span)
                last = min(last, log.line_at(start + text.rfind(word)))
            if first > last:
                continue
            if pattern in runs:
                known_first, known_last = runs[pattern]
                first = min(first, known_first)
                last = max(last, known_last)
            runs[pattern] = (first, last)
        return runs

    def candidates(self, log: _Log, cache: _KeyCache) -> Dict[_Pattern, List[Run]]:
        """Returns, for each pattern that may match, ascending runs of lines to search."""
        found: Dict[_Pattern, List[Run]] = {}
        block_size = max(_BLOCK_LINES, _SPANS_PER_BLOCK * self.longest_span)
        for top in range(0, len(log.lines), block_size):
            bottom = min(top + block_size, len(log.lines)) - 1
            for pattern, run in self._block_candidates(log, (top, bottom), cache).items():
                found.setdefault(pattern, []).append(run)
        return found


def _candidates_in_english(
    pack: _Pack, index: _PhraseIndex, log: _Log, cache: _KeyCache
) -> Dict[_Pattern, List[Run]]:
    """Puts a log's translated messages into English, and returns the candidates of that text."""
    candidates = index.candidates(log, cache)
    lines = log.foreign_lines()
    for pattern in pack.translations.indexed:
        for first, last in candidates.get(pattern, []):
            lines.extend(range(first, last + 1))
    if not lines:
        return candidates
    english = pack.translations.translate({line: log.original(line, line) for line in lines})
    if not english:
        return candidates
    log.put_into_english(english, pack.prefix)
    return index.candidates(log, cache)


class _Hit(NamedTuple):
    """One match of a signature, which passed the signature's `with` and `unless`."""

    signature: _Signature
    log_index: int
    first_line: int
    last_line: int
    start: int  # `start` and `end` are offsets in the log's text.
    end: int
    own_captures: Captures
    nearby_captures: Captures  # The captures of the signature's `with`.


def _check_surroundings(
    signature: _Signature, log: _Log, match: Match[str], lines: Run
) -> Optional[Captures]:
    """Returns the captures of `with`, or None if `with` or `unless` rules the match out."""
    captures: Captures = {}
    if not signature.required and not signature.forbidden:
        return captures
    first_line, last_line = lines
    reach = CHARACTERS_PER_LINE * (signature.within + 1)
    start = max(log.start_of(first_line - signature.within), match.start() - reach)
    end = min(log.end_of(last_line + signature.within), match.end() + reach)
    surroundings = log.text[start:end]
    for pattern in signature.required:
        found = pattern.search(surroundings)
        if not found:
            return None
        captures = {**pattern.captures(found), **captures}  # An earlier capture keeps its name.
    for pattern in signature.forbidden:
        if pattern.search(surroundings):
            return None
    return captures


def _find_hits(signature: _Signature, log: _Log, log_index: int, runs: List[Run]) -> Iterator[_Hit]:
    """Yields the hits that start in some runs of lines. Raises `PackError` for a bad regex."""
    regex = signature.regex()
    # Compile all the signature's regexes now, so that a broken one fails before the first hit.
    for pattern in signature.required + signature.forbidden:
        pattern.regex()
    for top, bottom in runs:
        position = log.start_of(top)
        latest_start = log.end_of(bottom)
        latest_end = log.end_of(bottom + signature.span)
        while position <= latest_start:
            match = regex.search(log.text, position, latest_end)
            if not match or match.start() > latest_start:
                break
            start, end = match.span()
            first_line = log.line_at(start)
            last_line = log.line_at(max(start, end - 1))
            nearby = _check_surroundings(signature, log, match, (first_line, last_line))
            if nearby is not None:
                own = signature.captures(match)
                yield _Hit(signature, log_index, first_line, last_line, start, end, own, nearby)
            # Go on after the match, or on the next line if that comes sooner. Always move forward.
            next_line_start = log.starts[first_line + 1]
            position = max(min(end, next_line_start), start + 1)


def _first_captures(patterns: List[_Pattern], text: str) -> Captures:
    """Searches a text once with each pattern, and returns the first capture of each name."""
    captures: Captures = {}
    for pattern in patterns:
        match = pattern.regex().search(text)
        if match:
            captures = {**pattern.captures(match), **captures}
    return captures


def _place_of_log(pack: _Pack, log: _Log) -> Captures:
    """Returns the `rank` and `host` that a log's first line gives, or else its file name."""
    file_name = re.split(r"[/\\]", log.name)[-1]
    from_name = _first_captures(pack.file_name_places, file_name)
    from_header = _first_captures(pack.header_places, log.header)
    return {**from_name, **from_header}


class _Marks:
    """Which lines of one log are part of a hit, quoted or set aside, and what the others weigh."""

    def __init__(self, judging: _Judging, log: _Log) -> None:
        self._judging = judging
        self._log = log
        # The lines of the hits that count whatever the judge decides.
        self.touched: Set[int] = set()
        self._harmless: Set[int] = set()
        self._in_aside: Set[int] = set()
        self._added: Set[int] = set()
        # Whether a line only quotes a message. This is found out when it is first asked for.
        self._quoted: Dict[int, bool] = {}
        # The first line of each run that an aside starts, and the line after each that one ends.
        self._run_starts: Set[int] = set()
        self._run_ends: Set[int] = set()

    def add_hit(self, hit: _Hit) -> None:
        """Marks the lines of a hit."""
        lines = range(hit.first_line, hit.last_line + 1)
        if hit.signature.kind == "harmless":
            self._harmless.update(lines)
        if not hit.signature.only_if_failed and hit.signature.kind != "hint":
            self.touched.update(lines)

    def add_aside(self, aside: _Aside, first: int) -> None:
        """Marks the lines of an aside, if it starts on the line `first`."""
        log = self._log
        if not aside.search(log.content(first)):
            return
        last = min(first + aside.most, len(log.lines) - 1)
        if aside.end:
            later = range(first + 1, last + 1)
            last = next((line for line in later if aside.end.search(log.content(line))), first)
        for line in range(first, last + 1):
            self._in_aside.add(line)
            if aside.added:
                self._added.add(line)
            if aside.quoted:
                self._quoted[line] = True
        if aside.starts_run and last > first:
            self._run_starts.add(first)
        if aside.ends_run and last > first:
            self._run_ends.add(last + 1)

    def last_run(self) -> int:
        """Returns the first line of the log's last run."""
        # What stands above the only start can be the same run's standard error.
        return max([0, *sorted(self._run_starts)[1:], *sorted(self._run_ends)[:-1]])

    def allows(self, hit: _Hit) -> bool:
        """Tells whether a hit counts. All hits and asides must have been added."""
        is_known = not self.touched.isdisjoint(range(hit.first_line, hit.last_line + 1))
        if hit.signature.kind == "hint" and is_known:
            return False
        if hit.signature.role != "notice" and hit.first_line in self._harmless:
            return False
        # A harmless message can tell the user why an aside does not count.
        explains_aside = hit.signature.kind == "harmless" and hit.first_line in self._in_aside
        return explains_aside or not self._is_quoted(hit.first_line)

    def _is_quoted(self, line: int) -> bool:
        if line not in self._quoted:
            content = self._log.content(line)
            self._quoted[line] = any(quote.search(content) for quote in self._judging.quotes)
        return self._quoted[line]

    def _weight(self, line: int) -> int:
        """Returns how much progress a line shows."""
        if line in self.touched or line in self._in_aside:
            return 0
        content = self._log.content(line)
        weights = (weight for regex, weight in self._judging.lines if regex.search(content))
        weight = next(weights, self._judging.other_line)
        return 0 if weight == 0 or self._is_quoted(line) else weight

    def sums_from_end(self) -> List[int]:
        """Returns the progress in the log's last 0, 1, 2... lines.

        The list ends when more would make no difference, so most of a long log is never weighed.
        """
        sums = [0]
        for line in reversed(range(len(self._log.lines))):
            if sums[-1] >= self._judging.new_run:
                break
            sums.append(min(sums[-1] + self._weight(line), self._judging.new_run))
        return sums

    def can_be_suspect(self, line: int) -> bool:
        """Tells whether a line may be a suspect. A quotation and a report of progress may not."""
        return not self._is_quoted(line) and self._weight(line) <= self._judging.other_line

    def ending(self) -> List[Json]:
        """Returns the log's last few lines that say something, in order."""
        log = self._log
        ending: List[Json] = []
        for line in reversed(range(len(log.lines))):
            is_own_output = line in self.touched or line not in self._added
            says_something = re.search("[A-Za-z0-9]", log.content(line))
            if is_own_output and says_something and not self._is_quoted(line):
                ending.insert(0, {"line": log.numbers[line], "text": log.original(line, line)})
            if len(ending) == ENDING_LINES:
                break
        return ending


# The hits of facts lie in a log of their own, after all the others.
_LOG_OF_FACTS = sys.maxsize


class _Observations:
    """What was seen in the logs of one job. It says nothing of which message matters most."""

    def __init__(self, pack: _Pack, index: _PhraseIndex, logs: List[_Log], facts: Json) -> None:
        self.logs = logs
        self.facts = facts
        self.log_places = [_place_of_log(pack, log) for log in logs]
        cache: _KeyCache = {}
        self._candidates = [_candidates_in_english(pack, index, log, cache) for log in logs]
        self._pack = pack
        self._line_places: Dict[Tuple[int, int], Captures] = {}

        # For each rule that has a regex which does not compile, the error.
        self.broken_rules: Dict[str, str] = {}
        found = self._search()
        self.marks = self._mark(found)
        # The signatures that fired, in the pack's order. Each has its hits in the logs' order.
        self.hits: Dict[_Signature, List[_Hit]] = {}
        for signature in pack.signatures:
            if signature not in found:
                continue
            allowed = [hit for hit in found[signature] if self.marks[hit.log_index].allows(hit)]
            if allowed:
                self.hits[signature] = allowed
        self._observe_facts()

        self._sums = [marks.sums_from_end() for marks in self.marks]
        # The progress that each log shows as a whole.
        self.log_progress = [sums[-1] for sums in self._sums]
        self.last_runs = [marks.last_run() for marks in self.marks]

    def _search(self) -> Dict[_Signature, List[_Hit]]:
        """Runs each signature on the lines where it may match."""
        found: Dict[_Signature, List[_Hit]] = {}
        for log_index, log in enumerate(self.logs):
            for pattern, runs in self._candidates[log_index].items():
                if not isinstance(pattern, _Signature):
                    continue
                try:
                    found.setdefault(pattern, []).extend(_find_hits(pattern, log, log_index, runs))
                except PackError as error:
                    self.broken_rules[pattern.rule["id"]] = str(error)
        return found

    def _mark(self, found: Dict[_Signature, List[_Hit]]) -> List[_Marks]:
        """Marks the hits and the asides in each log."""
        marks = [_Marks(self._pack.judging, log) for log in self.logs]
        for hits in found.values():
            for hit in hits:
                marks[hit.log_index].add_hit(hit)
        for log_index, candidates in enumerate(self._candidates):
            for aside in self._pack.judging.asides:
                for first, last in candidates.get(aside, []):
                    for line in range(first, last + 1):
                        marks[log_index].add_aside(aside, line)
        return marks

    def _observe_facts(self) -> None:
        """Adds a hit for each signature that matches its fact."""
        for signature in self._pack.fact_signatures:
            if signature.spec.get("fact") not in self.facts:
                continue
            try:
                match = signature.regex().search(str(self.facts[signature.spec["fact"]]))
            except PackError as error:
                self.broken_rules[signature.rule["id"]] = str(error)
                continue
            if match:
                captures = signature.captures(match)
                self.hits[signature] = [_Hit(signature, _LOG_OF_FACTS, 0, 0, 0, 0, captures, {})]

    def progress_after(self, hit: _Hit) -> int:
        """Returns how much progress a hit's log shows after it."""
        if hit.log_index == _LOG_OF_FACTS:
            return 0
        sums = self._sums[hit.log_index]
        lines_after = len(self.logs[hit.log_index].lines) - 1 - hit.first_line
        measured = sums[min(lines_after, len(sums) - 1)]
        return min(measured, self._pack.judging.most_progress(hit.signature.kind))

    # Many scans never need the next observations, so they are made on request.

    def matched(self, hit: _Hit) -> str:
        """Returns what a hit in a log matched, on one line."""
        return _unwrap(self.logs[hit.log_index].text[hit.start : hit.end])

    def place_of(self, hit: _Hit) -> Captures:
        """Returns a hit's `rank` and `host`: from its log, or its line, or its own captures."""
        if hit.log_index == _LOG_OF_FACTS:
            return {}
        key = (hit.log_index, hit.first_line)
        if key not in self._line_places:
            line = self.logs[hit.log_index].lines[hit.first_line]
            self._line_places[key] = _first_captures(self._pack.line_places, line)
        return {**hit.own_captures, **self._line_places[key], **self.log_places[hit.log_index]}

    def clues_by_line(self, log_index: int) -> Dict[int, List[_Clue]]:
        """Returns the lines of a log that match a nominating clue, each with those clues."""
        log = self.logs[log_index]
        found: Dict[int, List[_Clue]] = {}
        for clue in self._pack.nominating_clues:
            for first, last in self._candidates[log_index].get(clue, []):
                for line in range(first, last + 1):
                    if clue.regex().search(log.content(line)):
                        found.setdefault(line, []).append(clue)
        return found


# ---- Judge: decide from the observations what ended the job ----
#
# `_judge` is a pure function of the pack and the observations: it changes neither of them.

# The standings: what a hit had to do with the end of the job. Findings come in this order.
_FINAL = 0  # The job stopped here.
_EARLIER = 1  # It was a failure, but the job stopped at a later one.
_SURVIVED = 2  # The job went on after it.
_NO_ERROR = 3  # It is a notice.


class _JudgedHit:
    """A kept hit, with what the judge has decided about it so far."""

    def __init__(self, hit: _Hit, progress: int, can_judge: bool) -> None:
        self.hit = hit
        self.signature = hit.signature
        self.rule = hit.signature.rule
        self.kind = hit.signature.kind
        self.is_cause = hit.signature.role == "cause"
        self.is_fact = hit.log_index == _LOG_OF_FACTS
        self.progress = progress
        # Without judging, notices are sorted among the others by their priority alone.
        self.standing = _NO_ERROR if hit.signature.role == "notice" and can_judge else _FINAL
        # The priority by which it is sorted. It can be lower than its signature's.
        self.strength = hit.signature.priority
        # The ids of the rules of the failed steps whose fallout it is.
        self.sequel_of: Set[str] = set()

    def is_witness(self) -> bool:
        """Tells whether it is enough to show that the job failed."""
        is_failure = self.signature.role != "notice" and not self.signature.only_if_failed
        return is_failure and self.standing <= _EARLIER

    def is_reason(self) -> bool:
        """Tells whether it shows that the job failed, and also says something of why."""
        if not self.is_witness() or self.kind in ("setup", "exit", "hint"):
            return False
        return self.kind == "stop" or self.signature.priority >= EXCEPTION

    def is_elsewhere_than(self, other: "_JudgedHit") -> bool:
        """Tells whether it is in another log. The two positions then say nothing."""
        return self.hit.log_index != other.hit.log_index

    def follows(self, earlier: "_JudgedHit") -> bool:
        """Tells whether it starts below the end of another hit in the same log."""
        return not self.is_elsewhere_than(earlier) and self.hit.first_line > earlier.hit.last_line

    def is_sequel_of(self, first: "_JudgedHit") -> bool:
        """Tells whether it is the fallout of a failed step above it."""
        return self.follows(first) and first.rule["id"] in self.sequel_of

    def gap_to(self, later: "_JudgedHit") -> int:
        """Returns the progress between this hit and one that follows it."""
        return max(self.progress - later.progress, 0)

    def order(self) -> Tuple[int, int, int, int]:
        """Returns the key by which hits, and the findings that they lead, are sorted."""
        return (self.standing, -self.strength, self.hit.log_index, self.hit.start)


class _FiredRule(NamedTuple):
    """A rule that has hits: its finding, and the hits of its evidence in the same order."""

    finding: Json
    cited: List[_JudgedHit]


class _Judgement(NamedTuple):
    """The judge's report, with what the next step needs to add to it."""

    report: Json
    fired: List[_FiredRule]
    first_suspect: Optional[str]  # Normalised, and without its prefixes.


def _judge(pack: _Pack, observed: _Observations) -> _Judgement:
    """Judges one job."""
    fired = _best_first(_fired_rules(observed, _judged_hits(pack, observed)))
    findings = [rule.finding for rule in fired]
    first_hits = [rule.cited[0].hit for rule in fired]
    verdict = _verdict(findings)
    odd_rank = _odd_rank(findings, observed.log_places)

    suspects: List[_ScoredLine] = []
    if verdict != "cause-found" or not any(map(_is_specific_cause, findings)):
        suspects = _choose_suspects(pack, observed, verdict, odd_rank)
    if first_hits and pack.can_judge:
        # A hint that leads is also a suspect, and its line is not shown twice.
        lead = (first_hits[0].log_index, first_hits[0].first_line)
        suspects = [other for other in suspects if (other.log_index, other.line) != lead]

    report: Json = {"verdict": verdict, "findings": findings}
    report["suspects"] = [_suspect(observed.logs[item.log_index], item) for item in suspects]
    if odd_rank is not None:
        report["odd_rank"] = odd_rank
    cited_logs = [hit.log_index for hit in first_hits] + [item.log_index for item in suspects]
    endings = _choose_endings(observed, cited_logs) if pack.can_judge else []
    if endings:
        report["endings"] = endings
    if observed.facts:
        report["facts"] = observed.facts
    report["skipped_rules"] = [dict(rule) for rule in pack.skipped_rules]
    for rule_id, reason in sorted(observed.broken_rules.items()):
        report["skipped_rules"].append({"id": rule_id, "reason": reason})
    report["pack_version"] = pack.version

    first_suspect = None
    if suspects:
        first_suspect = observed.logs[suspects[0].log_index].content(suspects[0].line)
    return _Judgement(report, fired, first_suspect)


def _verdict(findings: List[Json]) -> str:
    """Returns the report's `verdict`. A cause that does not lead is not what ended the job."""
    for finding in findings:
        if finding["role"] != "notice":
            return "cause-found" if finding["role"] == "cause" else "symptoms-only"
    return "no-match"


def _is_specific_cause(finding: Json) -> bool:
    """Tells whether a finding names the cause so closely that suspects would add nothing."""
    return bool(finding["role"] == "cause" and finding["priority"] >= SPECIFIC)


def _choose_endings(observed: _Observations, preferred: List[int]) -> List[Json]:
    """Returns the endings of the first logs that have one. The preferred logs come first."""
    endings = []
    seen = {_LOG_OF_FACTS}
    for log_index in [*preferred, *range(len(observed.logs))]:
        if log_index in seen:
            continue
        seen.add(log_index)
        lines = observed.marks[log_index].ending()
        if lines:
            endings.append({"file": observed.logs[log_index].name, "lines": lines})
        if len(endings) == MOST_ENDINGS:
            break
    return endings


# Selection: which hits count


def _judged_hits(pack: _Pack, observed: _Observations) -> List[_JudgedHit]:
    """Returns the kept hits that count, with their standings and strengths."""
    is_silent = _is_silent(observed)
    hits = []
    for signature, its_hits in observed.hits.items():
        if len(its_hits) < signature.spec.get("at_least", 0):
            continue
        if signature.spec.get("only_if_silent") and not is_silent:
            continue
        for hit, progress in _kept_hits(pack.judging, observed, its_hits):
            hits.append(_JudgedHit(hit, progress, pack.can_judge))

    if pack.can_judge:
        job = _Job(hits, pack.judging, observed.facts, observed)
        _decide_standings(job)
        _assign_strengths(hits)
        _link_sequels(job)
    job_failed = any(hit.is_witness() for hit in hits)
    return [hit for hit in hits if _is_shown(hit, job_failed)]


def _kept_hits(
    judging: _Judging, observed: _Observations, hits: List[_Hit]
) -> List[Tuple[_Hit, int]]:
    """Returns the few hits of one signature that are judged, each with its progress."""
    # The earliest hits alone would not do: a job can survive a message, and later die of it.
    counts: Dict[int, int] = collections.Counter()
    kept = []
    # The earliest hits can all be from earlier runs, so the latest is kept too.
    latest = []
    for hit in hits:
        progress = observed.progress_after(hit)
        counts[progress] += 1
        is_early = counts[progress] <= HITS_PER_PROGRESS
        if is_early:
            kept.append((hit, progress))
        if judging.can_end_a_run(hit.signature.kind, progress):
            latest = [] if is_early else [(hit, progress)]
    return sorted(kept + latest, key=lambda item: (item[0].log_index, item[0].start))


def _is_silent(observed: _Observations) -> bool:
    """Tells whether the job printed no ordinary line, and no error that it could survive."""
    printed_an_error = any(signature.kind in _SURVIVABLE_KINDS for signature in observed.hits)
    return bool(observed.logs) and not any(observed.log_progress) and not printed_an_error


def _is_shown(hit: _JudgedHit, job_failed: bool) -> bool:
    """Tells whether a hit belongs in the report. Of the survived ones, only known errors do."""
    survived = hit.standing == _SURVIVED
    if hit.signature.only_if_failed:
        return job_failed and not survived
    return not (survived and hit.kind == "hint")


# Standing: which errors the job survived, and at which it stopped
#
# Each step is one rule of docs/judging.md. It looks at one hit among all the others, and returns
# the hit's new standing if the rule changes it.


class _Job(NamedTuple):
    """What the steps know about the job."""

    hits: List[_JudgedHit]
    judging: _Judging
    facts: Json
    observed: _Observations


def _decide_standings(job: _Job) -> None:
    """Gives each hit that has a kind its standing."""
    _apply(_after_progress, job)
    _apply(_before_a_later_run, job)
    _apply(_in_a_good_ending, job)
    _apply(_before_a_later_burst, job)
    _apply(_in_a_stopped_job, job)
    _apply(_as_a_hint, job)

    before_setup = [hit.standing for hit in job.hits]
    _apply(_as_setup, job)
    _restore_setup_with_consequences(job.hits, before_setup)
    _restore_errors_with_sequels(job)
    _apply(_after_a_failed_step, job)

    if not any(map(_is_good_ending, job.hits)):
        for hit in job.hits:
            if hit.standing == _EARLIER:
                hit.standing = _FINAL


def _apply(step: Callable[[_JudgedHit, _Job], Optional[int]], job: _Job) -> None:
    """Runs a step on each hit that has a kind and is not survived. It sees the old standings."""
    changes = [(hit, step(hit, job)) for hit in job.hits if hit.kind and hit.standing <= _EARLIER]
    for hit, standing in changes:
        if standing is not None:
            hit.standing = standing


def _after_progress(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """A job that made real progress after a message did not stop there."""
    if hit.progress < job.judging.real_progress:
        return None
    return _SURVIVED if hit.kind in _SURVIVABLE_KINDS else _EARLIER


def _before_a_later_run(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """A scheduler's reports show that a later run follows, and so does much output after a stop."""
    if not hit.is_fact and hit.hit.first_line < job.observed.last_runs[hit.hit.log_index]:
        return _SURVIVED
    for stop in job.hits:
        ends_old_run = stop.kind == "stop" and stop.progress >= job.judging.new_run
        if ends_old_run and (stop is hit or stop.follows(hit)):
            return _SURVIVED
    return None


def _in_a_good_ending(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """A job that is known to have ended well has survived all that can be survived."""
    ended_well = _ended_well(job.judging, job.facts)
    if ended_well and hit.kind in _SURVIVABLE_KINDS and not _a_fact_shows_failure(job):
        return _SURVIVED
    return None


def _ended_well(judging: _Judging, facts: Json) -> bool:
    """Tells whether the exit status or the state says that the job ended well."""
    return facts.get("state") in judging.good_states or facts.get("exit_status") == 0


def _before_a_later_burst(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """If the job went on for a while and then gave another reason, it stopped at that one."""
    if hit.standing != _FINAL or hit.kind not in ("error", "death", "crash"):
        return None
    standing = None
    for later in job.hits:
        is_later_burst = later.follows(hit) and hit.gap_to(later) >= job.judging.burst_gap
        if not is_later_burst or not later.is_reason():
            continue
        if later.kind == "stop" and hit.kind == "error":
            return _SURVIVED
        # A vaguer message may be this one's fallout, so it must not take its place.
        says_as_much = not _is_specific(hit) and (later.is_cause or hit.kind == "error")
        if later.kind == "stop" or _is_specific(later) or says_as_much:
            standing = _EARLIER
    return standing


def _in_a_stopped_job(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """A job that had to be stopped was still running, so its errors had not ended it."""
    standing = None
    for stop in job.hits:
        if stop.kind != "stop" or not stop.is_witness():
            continue
        if hit.kind == "hint":
            return _SURVIVED
        outranks_errors = stop.is_cause or stop.is_fact or _has_progress_elsewhere(hit, job)
        outranks_all = stop.is_cause and stop.is_fact and stop.rule["id"] != hit.rule["id"]
        if outranks_all or (outranks_errors and hit.kind == "error"):
            standing = _EARLIER
    return standing


def _as_a_hint(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """A hint counts only at the end of a log, just before a death, or in a job that has failed.

    Just after a death, it is only fallout.
    """
    if hit.kind != "hint":
        return None
    is_at_the_end = hit.progress < job.judging.some_progress and not _is_routine(hit, job)
    counts = is_at_the_end or _a_fact_shows_failure(job)
    for other in job.hits:
        if not other.is_witness():
            continue
        if other.kind in ("death", "crash") and _is_just_after(other, hit, job):
            return _SURVIVED
        if other.kind in ("death", "crash", "exit") and _is_just_after(hit, other, job):
            counts = True
    return None if counts else _SURVIVED


def _is_routine(hit: _JudgedHit, job: _Job) -> bool:
    """Tells whether the job went on after the very same message before, and has gone on again."""
    return hit.progress > 0 and any(
        other.signature is hit.signature
        and hit.follows(other)
        and other.gap_to(hit) >= job.judging.some_progress
        and job.observed.matched(other.hit) == job.observed.matched(hit.hit)
        for other in job.hits
    )


def _as_setup(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """A shell goes on after a failed command. So any later sign of life shows it was survived."""
    if hit.kind != "setup":
        return None
    went_on = hit.progress >= job.judging.some_progress
    for other in job.hits:
        is_other_rule = other.rule["id"] != hit.rule["id"]
        is_other_failure = is_other_rule and other.is_witness() and other.kind != "exit"
        # A notice that is not `harmless` is a remark by a program that has started.
        is_remark = other.standing == _NO_ERROR and other.kind is None
        went_on |= (is_other_failure or is_remark) and other.follows(hit)
        went_on |= other.kind == "stop" and other.is_witness()
        went_on |= other.is_reason() and other.is_elsewhere_than(hit)
    could_not_start = job.facts.get("exit_status") in job.judging.not_started
    went_on |= _has_progress_elsewhere(hit, job) and not could_not_start
    return _SURVIVED if went_on else None


def _restore_setup_with_consequences(hits: List[_JudgedHit], before: List[int]) -> None:
    """Gives a failed step of the set-up its standing back if its consequence came after it."""
    restored = []
    for hit, standing in zip(hits, before):
        if hit.standing != standing and any(_is_consequence(other, hit) for other in hits):
            restored.append((hit, standing))
    for hit, standing in restored:
        hit.standing = standing


def _is_consequence(effect: _JudgedHit, setup: _JudgedHit) -> bool:
    can_be_later = effect.follows(setup) or effect.is_elsewhere_than(setup)
    is_listed = effect.rule["id"] in setup.rule.get("explains", [])
    return effect.is_witness() and can_be_later and is_listed


def _restore_errors_with_sequels(job: _Job) -> None:
    """An error whose lasting damage showed later was not survived, however much came between."""
    survived = [hit for hit in job.hits if hit.standing == _SURVIVED and hit.kind == "error"]
    for hit in [hit for hit in survived if _did_lasting_damage(hit, job)]:
        hit.standing = _EARLIER


def _did_lasting_damage(hit: _JudgedHit, job: _Job) -> bool:
    lasting = [chain for chain in job.judging.chains if chain.get("lasting")]
    if not any(_is_sequel(later, hit, chain, job) for chain in lasting for later in job.hits):
        return False
    return _before_a_later_run(hit, job) is None and _in_a_good_ending(hit, job) is None


def _after_a_failed_step(hit: _JudgedHit, job: _Job) -> Optional[int]:
    """When a script goes on after its program has failed, its next commands often fail too."""
    if hit.kind != "setup" or _is_specific(hit):
        return None
    for step in job.hits:
        is_before = step.standing == _FINAL and step.is_reason() and _is_just_after(step, hit, job)
        if is_before and step.rule["id"] not in hit.rule.get("explains", []):
            return _EARLIER
    return None


def _is_good_ending(hit: _JudgedHit) -> bool:
    """Tells whether a hit says enough about the end of the job to lead the failures before it."""
    says_why = hit.is_reason() or hit.kind in ("setup", None)
    return hit.standing == _FINAL and hit.is_witness() and says_why


def _is_just_after(first: _JudgedHit, second: _JudgedHit, job: _Job) -> bool:
    return second.follows(first) and first.gap_to(second) < job.judging.burst_gap


def _is_specific(hit: _JudgedHit) -> bool:
    return hit.signature.priority >= SPECIFIC


def _a_fact_shows_failure(job: _Job) -> bool:
    return any(hit.is_fact and hit.signature.role != "notice" for hit in job.hits)


def _has_progress_elsewhere(hit: _JudgedHit, job: _Job) -> bool:
    """Tells whether another log than the hit's shows real progress."""
    for log_index, progress in enumerate(job.observed.log_progress):
        if log_index != hit.hit.log_index and progress >= job.judging.real_progress:
            return True
    return False


# Chains: which hits are the fallout of an earlier step


def _link_sequels(job: _Job) -> None:
    """Notes in each hit the rules of the witnesses that it is a sequel of."""
    for chain in job.judging.chains:
        for first in job.hits:
            if first.is_witness() and first.rule["id"] in chain.get("first", []):
                for later in job.hits:
                    if _is_sequel(later, first, chain, job):
                        later.sequel_of.add(first.rule["id"])


def _is_sequel(later: _JudgedHit, first: _JudgedHit, chain: Json, job: _Job) -> bool:
    """Tells whether a chain makes `later` the fallout of `first`."""
    first_id = first.rule["id"]
    if first_id not in chain.get("first", []) or later.rule["id"] not in chain.get("then", []):
        return False
    if not later.is_witness() or not later.follows(first) or _is_vague(first):
        return False
    is_near = chain.get("lasting") or first.gap_to(later) < job.judging.burst_gap
    may_enclose_it = first_id in chain.get("enclosing", [])
    return is_near and (not may_enclose_it or _is_repeated_before(later, first, job))


def _is_vague(hit: _JudgedHit) -> bool:
    """Tells whether a hit is too weak a sign that a step failed."""
    return hit.kind == "hint" or (hit.kind == "error" and hit.signature.priority < EXCEPTION)


def _is_repeated_before(later: _JudgedHit, first: _JudgedHit, job: _Job) -> bool:
    """Tells whether the rule of `first` has a hit between the two. Its message has then ended."""
    same_rule = [hit for hit in job.hits if hit.rule["id"] == first.rule["id"]]
    return any(hit.follows(first) and later.follows(hit) for hit in same_rule)


# Strength: which hits say less than their priority suggests

# The greatest strength of a launcher's report: less than any sign of the death that it passes on.
_EXIT_STRENGTH = KILL - 1
# The strength of a stop that gives no reason. An exception just before it says more.
_STOP_STRENGTH = EXCEPTION - 1
# The greatest strength of a hint: less than a known error, and more than a bare death.
_HINT_STRENGTH = EXCEPTION - 2


def _assign_strengths(hits: List[_JudgedHit]) -> None:
    """Sets the strength of each hit. The standings must have been decided."""
    for hit in hits:
        hit.strength = _own_strength(hit)
    for crash in hits:
        if crash.kind == "crash":
            # With the same strength as the error before it, the crash comes second.
            errors = [error.strength for error in hits if _can_have_led_to(error, crash)]
            crash.strength = min(crash.strength, max(errors, default=crash.strength))


def _own_strength(hit: _JudgedHit) -> int:
    own = hit.signature.priority
    if hit.kind == "exit":
        return min(own, _EXIT_STRENGTH)
    if hit.kind == "hint":
        return min(own, _HINT_STRENGTH)
    if hit.kind == "stop" and not hit.is_cause and not hit.signature.only_if_failed:
        return _STOP_STRENGTH
    return own


def _can_have_led_to(error: _JudgedHit, crash: _JudgedHit) -> bool:
    """Tells whether an error stands so close above a crash that it is likely to be its cause."""
    if error.standing == _SURVIVED or not crash.follows(error):
        return False
    distance = crash.hit.first_line - error.hit.last_line
    if error.kind == "hint":
        return distance <= HINT_BEFORE_CRASH
    is_error = error.is_reason() and error.kind not in ("crash", "stop")
    return is_error and distance <= REASON_BEFORE_CRASH


# Findings and their order


def _fired_rules(observed: _Observations, hits: List[_JudgedHit]) -> List[_FiredRule]:
    """Returns the rules that have hits, in the order of their ids."""
    by_rule: Dict[str, List[_JudgedHit]] = {}
    for hit in hits:
        by_rule.setdefault(hit.rule["id"], []).append(hit)
    return [_fire(observed, by_rule[rule_id]) for rule_id in sorted(by_rule)]


def _fire(observed: _Observations, hits: List[_JudgedHit]) -> _FiredRule:
    """Makes a finding from the hits of one rule."""
    hit_lists = [observed.hits[signature] for signature in {hit.signature for hit in hits}]
    cited = _choose_evidence(hits)
    lead = cited[0]
    rule = lead.rule
    finding = {field: rule.get(field, "") for field in ("id", "title", "summary", "action", "url")}
    for field in ("certainty", "note"):
        if rule.get(field) is not None:
            finding[field] = rule[field]
    if lead.standing == _SURVIVED:
        finding.update(role="notice", priority=NOTICE, survived=True)
    else:
        finding.update(role=lead.signature.role, priority=lead.signature.priority)
    # One message often matches two signatures, so a sum would count it twice.
    finding["count"] = max(map(len, hit_lists))
    finding["explained_by"] = []
    finding.update(_ranks_and_hosts(observed, hit_lists))
    finding["evidence"] = [_evidence(observed, hit) for hit in cited]
    return _FiredRule(finding, cited)


def _choose_evidence(hits: List[_JudgedHit]) -> List[_JudgedHit]:
    """Returns the best few hits, with at most one from each line.

    One that was survived always has a place: an error that the job went on after is never hidden.
    """
    taken: Dict[_Signature, int] = collections.Counter()
    has_survived_hit: Set[_Signature] = set()
    by_line: Dict[Tuple[int, int], _JudgedHit] = {}
    for hit in sorted(hits, key=_JudgedHit.order):
        taken[hit.signature] += 1
        is_first_survived = hit.standing == _SURVIVED and hit.signature not in has_survived_hit
        if is_first_survived:
            has_survived_hit.add(hit.signature)
        if taken[hit.signature] <= EVIDENCE_PER_SIGNATURE or is_first_survived:
            by_line.setdefault((hit.hit.log_index, hit.hit.first_line), hit)
    cited = list(by_line.values())
    survived = [hit for hit in cited if hit.standing == _SURVIVED]
    if survived and cited.index(survived[0]) >= MOST_EVIDENCE:
        cited[MOST_EVIDENCE - 1] = survived[0]
    return cited[:MOST_EVIDENCE]


def _evidence(observed: _Observations, judged: _JudgedHit) -> Json:
    """Returns a hit as the report shows it."""
    hit = judged.hit
    evidence: Json
    if judged.is_fact:
        fact = hit.signature.spec["fact"]
        text = str(observed.facts[fact])
        evidence = {"fact": fact, "file": "", "line": 0, "end_line": 0}
        evidence.update(text=text, matched=text)
    else:
        log = observed.logs[hit.log_index]
        evidence = {
            "file": log.name,
            "line": log.numbers[hit.first_line],
            "end_line": log.numbers[hit.last_line],
            "text": log.original(hit.first_line, hit.last_line),
            "matched": _unwrap(log.text[hit.start : hit.end]),
        }
    evidence["captures"] = {**hit.nearby_captures, **hit.own_captures}
    if judged.standing == _SURVIVED:
        evidence["survived"] = True
    return evidence


def _best_first(fired: List[_FiredRule]) -> List[_FiredRule]:
    """Sorts findings, which must come in the order of their ids, and fills in `explained_by`.

    Their first hits decide. But no finding comes before one that explains it. Hints are dropped
    unless one of them leads.
    """
    waiting = sorted(fired, key=lambda rule: rule.cited[0].order())
    placed: List[_FiredRule] = []
    while waiting:
        chosen = _choose(waiting)
        waiting = [rule for rule in waiting if rule is not chosen]
        for earlier in placed:
            if _explains(earlier, chosen) or chosen.cited[0].is_sequel_of(earlier.cited[0]):
                chosen.finding["explained_by"].append(earlier.finding["id"])
        placed.append(chosen)
    if placed and placed[0].cited[0].kind == "hint":
        return placed
    return [rule for rule in placed if rule.cited[0].kind != "hint"]


def _choose(candidates: List[_FiredRule]) -> _FiredRule:
    """Returns the next finding. What is known about a failed step comes before its fallout."""
    best = candidates[_first_unexplained(candidates)]
    steps = [rule.cited[0] for rule in candidates if best.cited[0].is_sequel_of(rule.cited[0])]
    if not steps:
        return best
    return _choose([rule for rule in candidates if _is_about_the_step(rule.cited[0], steps[0])])


def _is_about_the_step(hit: _JudgedHit, step: _JudgedHit) -> bool:
    is_later = hit.is_elsewhere_than(step) or hit.follows(step)
    return hit.standing == step.standing and not is_later


def _first_unexplained(waiting: List[_FiredRule]) -> int:
    """Returns the index of the first finding that none of the others explains."""
    for index, fired in enumerate(waiting):
        if not any(_explains(other, fired) for other in waiting):
            return index
    return 0  # They explain each other in a cycle.


def _explains(cause_rule: _FiredRule, effect_rule: _FiredRule) -> bool:
    """Tells whether one finding can be the fallout of another."""
    effect_role = effect_rule.finding["role"]
    if (
        cause_rule is effect_rule
        or cause_rule.finding["role"] != "cause"
        or effect_role == "notice"
    ):
        return False
    cause = cause_rule.cited[0]
    effect = effect_rule.cited[0]
    if effect_role == "cause":
        came_after = cause.standing == _FINAL and effect.standing == _EARLIER
        return not came_after and effect.rule["id"] in cause.rule.get("explains", [])
    # Nothing in a job makes the scheduler or a person stop it.
    if effect.kind == "stop":
        return False
    # This symptom is the error just before a crash, and says as much as the crash does.
    if effect.kind and effect.strength >= cause.strength:
        return False
    # A launcher can report a failure long after it happened.
    is_final_exit = effect.kind == "exit" and effect.standing == _FINAL
    return cause.standing == effect.standing or is_final_exit


# MPI ranks and hosts


def _parse_ranks(text: str) -> List[Run]:
    """Reads a list of ranks, such as `0-17,19`, into ascending runs that do not touch."""
    runs: List[Run] = []
    for item in text.split(","):
        match = re.fullmatch("([0-9]+)(?:-([0-9]+))?", item)
        if match:
            first = int(match.group(1))
            last = int(match.group(2) or first)
            if first <= last < RANKS_END:
                runs.append((first, last))
    return _merge_runs(runs)


def _merge_runs(runs: List[Run]) -> List[Run]:
    """Sorts runs, and joins those that overlap or touch."""
    merged: List[Run] = []
    for first, last in sorted(runs):
        if merged and first <= merged[-1][1] + 1:
            previous_first, previous_last = merged[-1]
            merged[-1] = (previous_first, max(previous_last, last))
        else:
            merged.append((first, last))
    return merged


def _format_ranks(runs: List[Run]) -> str:
    """Writes runs as a list of ranks, such as `0-17,19`."""
    items = [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    return ",".join(items)


def _count_ranks(runs: List[Run]) -> int:
    """Returns the number of ranks in some runs."""
    return sum(last - first + 1 for first, last in runs)


def _ranks_and_hosts(observed: _Observations, hit_lists: List[List[_Hit]]) -> Json:
    """Returns a finding's `ranks` and `hosts`. Either is absent if it would be empty."""
    ranks: Set[str] = set()
    hosts: Set[str] = set()
    for hits in hit_lists:
        for hit in hits:
            place = observed.place_of(hit)
            ranks.add(place.get("rank", ""))
            hosts.add(place.get("host", ""))
    fields: Json = {}
    runs = _parse_ranks(",".join(ranks))
    if runs:
        fields["ranks"] = _format_ranks(runs)
    names = sorted(host for host in hosts if 1 <= len(host) <= LONGEST_HOST)
    if names:
        fields["hosts"] = names[:MOST_HOSTS]
    return fields


def _rank_of_log(place: Captures) -> Optional[int]:
    """Returns the one rank that a log belongs to, if its place names one."""
    rank = place.get("rank", "")
    if rank.isdigit() and int(rank) < RANKS_END:
        return int(rank)
    return None


def _odd_rank(findings: List[Json], log_places: List[Captures]) -> Optional[int]:
    """Returns the one rank that did not end as the others did, if there is one."""
    failures = [finding for finding in findings if finding["role"] != "notice"]
    rank_lists = [_parse_ranks(failure.get("ranks", "")) for failure in failures]
    # The crowd is the largest group of ranks that printed the same failure.
    crowd = max(rank_lists, key=_count_ranks, default=[])
    if _count_ranks(crowd) < SMALLEST_CROWD:
        return None

    highest = 0
    for runs in rank_lists:
        for _, last in runs:
            highest = max(highest, last)
    for place in log_places:
        highest = max(highest, _rank_of_log(place) or 0)

    missing_from_crowd = highest + 1 - _count_ranks(crowd)
    if missing_from_crowd == 1:
        first, last = crowd[0]
        return last + 1 if first == 0 else 0
    leading_ranks = rank_lists[0]
    if _count_ranks(leading_ranks) == 1:
        return leading_ranks[0][0]
    return None


# Suspects: lines that no rule explains, and that may hold the cause


class _ScoredLine(NamedTuple):
    """A line that scored enough to be a suspect."""

    score: int
    log_index: int
    line: int


def _reason_under(log: _Log, banner: int, clue: _Clue, reason: _Pattern) -> Optional[int]:
    """Returns the line below a banner that gives the reason for it, if there is one."""
    lines = []
    for line in range(banner + 1, min(banner + 1 + NEARBY, len(log.lines))):
        content = log.content(line)
        if clue.regex().search(content):
            break  # The next banner starts here.
        if reason.regex().search(content):
            lines.append(line)
    if not lines:
        return None
    return lines[-1] if reason.spec.get("last") else lines[0]


def _reason_bonuses(pack: _Pack, log: _Log, nominated: Dict[int, List[_Clue]]) -> Dict[int, int]:
    """Returns the bonus of each line that is the reason under a banner."""
    bonuses: Dict[int, int] = {}
    for clue in pack.clues:
        if clue.reason is None:
            continue
        weight: int = clue.reason.spec["weight"]
        if clue.phrases:
            banners = [line for line in nominated if clue in nominated[line]]
        else:
            banners = [line for line in nominated if clue.regex().search(log.content(line))]
        for banner in banners:
            line = _reason_under(log, banner, clue, clue.reason)
            if line is not None:
                bonuses[line] = max(bonuses.get(line, weight), weight)
    return bonuses


def _death_bonuses(log: _Log, hits: List[_Hit], weights: List[int]) -> Iterator[Tuple[int, int]]:
    """Yields the lines just above each death, nearest first, each with its bonus."""
    deaths = sorted({hit.first_line for hit in hits})
    for index, death in enumerate(deaths):
        # Of several deaths close together, only the first counts.
        if index > 0 and death - deaths[index - 1] <= NEARBY:
            continue
        above = reversed(range(max(death - NEARBY, 0), death))
        with_letters = [line for line in above if re.search("[A-Za-z]", log.content(line))]
        yield from zip(with_letters, weights)


def _shows_a_death(signature: _Signature) -> bool:
    """Tells whether a hit is a sign that something died. The lines before it may say why."""
    is_failure = signature.role != "notice" and not signature.only_if_failed
    return is_failure and signature.kind not in ("setup", "hint")


def _nominate_lines(
    pack: _Pack, observed: _Observations, log_index: int, deaths: List[_Hit]
) -> Dict[int, int]:
    """Returns the lines of a log that may be suspects, each with its score so far."""
    log = observed.logs[log_index]
    clues_by_line = observed.clues_by_line(log_index)
    scores: Dict[int, int] = collections.defaultdict(int)
    for line, clues in clues_by_line.items():
        scores[line] += sum(clue.weight for clue in clues)
    for line, bonus in _reason_bonuses(pack, log, clues_by_line).items():
        scores[line] += bonus
    before_symptom = pack.suspect_settings.get("before_symptom", [])
    for line, bonus in _death_bonuses(log, deaths, before_symptom):
        scores[line] += bonus
    # A line that a rule already explains is no suspect.
    touched = observed.marks[log_index].touched
    return {line: score for line, score in scores.items() if line not in touched}


def _score_lines(pack: _Pack, log: _Log, nominated: Dict[int, int]) -> Iterator[Tuple[int, int]]:
    """Yields each nominated line that scores enough, with its score."""
    lowest = pack.suspect_settings.get("lowest", 0)
    # The penalties come last, so that the search can stop when a line cannot recover.
    clues = sorted(pack.adjusting_clues, key=lambda clue: (clue.weight < 0, clue.weight))
    for line, score in nominated.items():
        if line < len(log.lines) - ENDING:
            score += pack.suspect_settings.get("far_from_end", 0)
        content = log.content(line)
        for clue in clues:
            if clue.weight < 0 and score < lowest:
                break
            if clue.regex().search(content):
                score += clue.weight
        if score >= lowest:
            yield line, score


def _scored_lines(
    pack: _Pack, observed: _Observations, odd_rank: Optional[int]
) -> List[_ScoredLine]:
    """Returns the lines of all logs that score enough, best first."""
    deaths_by_log: Dict[int, List[_Hit]] = collections.defaultdict(list)
    for signature, hits in observed.hits.items():
        if _shows_a_death(signature):
            for hit in hits:
                deaths_by_log[hit.log_index].append(hit)

    scored = []
    for log_index, log in enumerate(observed.logs):
        bonus = 0
        if odd_rank is not None and _rank_of_log(observed.log_places[log_index]) == odd_rank:
            bonus = pack.suspect_settings.get("odd_rank", 0)
        nominated = _nominate_lines(pack, observed, log_index, deaths_by_log[log_index])
        for line, score in _score_lines(pack, log, nominated):
            scored.append(_ScoredLine(score + bonus, log_index, line))
    scored.sort(key=lambda item: (-item.score, item.log_index, item.line))
    return scored


def _choose_suspects(
    pack: _Pack, observed: _Observations, verdict: str, odd_rank: Optional[int]
) -> List[_ScoredLine]:
    """Returns the job's best suspects, best first."""
    suspects = []
    wordings: Set[str] = set()
    for scored in _scored_lines(pack, observed, odd_rank):
        # Lines that differ only in their digits count as one.
        wording = re.sub("[0-9]+", "", observed.logs[scored.log_index].content(scored.line))
        if wording in wordings or not observed.marks[scored.log_index].can_be_suspect(scored.line):
            continue
        wordings.add(wording)
        suspects.append(scored)
        if len(suspects) == MOST_SUSPECTS:
            break
    # With no sign of a failure, suspects are shown only if the best of them looks fatal.
    looks_fatal = pack.suspect_settings.get("looks_fatal", 0)
    if verdict == "no-match" and suspects and suspects[0].score < looks_fatal:
        return []
    return suspects


def _suspect(log: _Log, scored: _ScoredLine) -> Json:
    """Returns a suspect as the report shows it."""
    text = log.original(scored.line, scored.line)
    return {"file": log.name, "line": log.numbers[scored.line], "text": text, "score": scored.score}


# ---- Explain: add the values from the messages, and what a tool needs to act ----
#
# Nothing here changes the verdict, which findings there are, or their order.

_RETRY_CLASSES = (
    "more-memory",
    "more-gpu-memory",
    "more-time",
    "other-node",
    "unchanged",
    "fix-first",
)


def _explain(pack: _Pack, judgement: _Judgement) -> Json:
    """Completes the judge's report."""
    for fired in judgement.fired:
        _describe(pack, fired)
    report = judgement.report
    report.update(retry="unknown", who=[])
    lead = next((rule for rule in judgement.fired if rule.finding["role"] != "notice"), None)
    if lead:
        signature = lead.cited[0].signature
        report["who"] = list(signature.rule.get("who", []))
        if signature.spec.get("retry") in _RETRY_CLASSES:
            report["retry"] = signature.spec["retry"]
        hosts = _hosts_to_avoid(lead) if report["retry"] == "other-node" else []
        if hosts:
            report["avoid_hosts"] = hosts
    fingerprint = _fingerprint(lead, judgement.first_suspect)
    if fingerprint:
        report["fingerprint"] = fingerprint
    return report


def _describe(pack: _Pack, fired: _FiredRule) -> None:
    """Fills in the amounts and sentences of a finding's evidence, and its first hit's action."""
    for evidence, hit in zip(fired.finding["evidence"], fired.cited):
        values = _Values(pack, hit.signature, evidence["captures"])
        says = values.says()
        if says is not None:
            evidence["says"] = says
        if values.amounts:
            evidence["amounts"] = values.amounts
        action = values.action() if hit is fired.cited[0] else None
        if action is not None:
            fired.finding["action"] = action


# Amounts: the sizes and durations that a message gave

# Amounts are less than this, so that JavaScript's numbers hold them exactly.
_AMOUNT_LIMIT = 2**53
# How many times as much `{name:more}` asks for.
_MORE_FACTOR = 1.5
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?")
_MIB = 2**20
_GIB = 2**30
# The units for people. Each has the smallest amount that is written in it, its size and its name.
_SCALES = {
    "bytes": [
        (2**50, 2**50, "PiB"),
        (2**40, 2**40, "TiB"),
        (_GIB, _GIB, "GiB"),
        (_MIB, _MIB, "MiB"),
        (2**10, 2**10, "KiB"),
    ],
    "seconds": [(2 * 86400, 86400, "days"), (2 * 3600, 3600, "hours"), (2 * 60, 60, "minutes")],
}


def _name_of_unit(unit: str, captures: Captures) -> Optional[str]:
    """Returns the unit that a signature's `amounts` gives, directly or as a capture's name."""
    if unit.startswith("{") and unit.endswith("}"):
        return captures.get(unit[1:-1])
    return unit


def _read_amounts(signature: _Signature, captures: Captures, units: Json) -> Json:
    """Returns the captures that the signature calls amounts, if they can be read as such."""
    amounts = {}
    for name, unit_spec in signature.spec.get("amounts", {}).items():
        unit_name = _name_of_unit(unit_spec, captures)
        unit = None if unit_name is None else units.get(unit_name.lower())
        if unit and _NUMBER.fullmatch(captures.get(name, "")):
            value = float(captures[name]) * unit["factor"]
            if value < _AMOUNT_LIMIT:
                amounts[name] = {"value": int(value), "unit": unit["base"]}
    return amounts


def _for_people(amount: Json) -> str:
    """Writes an amount in the unit that is easiest to read: `174.2 MiB`."""
    for smallest, size, name in _SCALES.get(amount["unit"], []):
        if amount["value"] >= smallest:
            whole, decimal = divmod(int(amount["value"] / size * 10 + 0.5), 10)
            return f"{whole}.{decimal} {name}" if decimal else f"{whole} {name}"
    return f"{amount['value']} {amount['unit']}"


def _more(amount: Json) -> Optional[str]:
    """Writes a larger amount, rounded up, as a scheduler's option takes it: `6G` or `3:00:00`."""
    wanted = amount["value"] * _MORE_FACTOR
    if wanted == 0:
        return None  # To Slurm, a limit of 0 means all of the memory, or no limit.
    if amount["unit"] == "bytes":
        return f"{math.ceil(wanted / _GIB)}G" if wanted >= _GIB else f"{math.ceil(wanted / _MIB)}M"
    if amount["unit"] == "seconds":
        hours, minutes = divmod(math.ceil(wanted / 60), 60)
        return f"{hours}:{minutes:02}:00"
    return None


# Sentences: a hit's own values in its signature's `says` and `action`

# A `{name}` or a `{name:table}` in a sentence.
_HOLE = re.compile(r"\{([A-Za-z0-9_-]+)(?::([A-Za-z0-9_-]+))?\}")
# A text that a shell takes as one word, exactly as it is written.
_PLAIN_WORD = re.compile("[A-Za-z0-9_@%+=:,./-]+")


class _Values:
    """The values that one hit can put into a sentence."""

    def __init__(self, pack: _Pack, signature: _Signature, captures: Captures) -> None:
        self._spec = signature.spec
        self._captures = captures
        self._tables = pack.tables
        self.amounts = _read_amounts(signature, captures, pack.units)

    def says(self) -> Optional[str]:
        """Returns the signature's sentence about the values. A missing one is called "unknown"."""

        def fill(hole: Match[str]) -> str:
            text = self._text_of(hole)
            return "unknown" if text is None else text

        for field in ("says_with_amounts", "says"):
            if self._spec.get(field) is not None:
                return _HOLE.sub(fill, self._spec[field])
        return None

    def action(self) -> Optional[str]:
        """Returns the action for this very message: its row's in a table, or its signature's."""
        name, colon, table = (self._spec.get("action_from") or "").partition(":")
        of_row = self._look_up(name, table, "actions") if colon else None
        for action in (of_row, self._spec.get("action")):
            filled = None if action is None else self._fill_action(action)
            if filled is not None:
                return filled
        return None

    def _fill_action(self, action: str) -> Optional[str]:
        """Returns None if a value is missing, or is not safe where the action puts it."""
        filled = ""
        position = 0
        for hole in _HOLE.finditer(action):
            filled += action[position : hole.start()]
            position = hole.end()
            text = self._text_of(hole)
            if text is None:
                return None
            is_from_log = hole.group(2) is None
            is_in_code = filled.count("`") % 2 == 1
            # Users paste the code in an action, so a log must not be able to add a command to it.
            if is_from_log and ("`" in text or (is_in_code and not _PLAIN_WORD.fullmatch(text))):
                return None
            filled += text
        return filled + action[position:]

    def _text_of(self, hole: Match[str]) -> Optional[str]:
        """Returns the text for a hole, or None if its capture or its meaning is missing."""
        name, table = hole.groups()
        if name not in self._captures:
            return None
        if name not in self._spec.get("amounts", {}):
            return self._look_up(name, table, "values") if table else self._captures[name]
        amount = self.amounts.get(name)
        if table:
            return _more(amount) if amount and table == "more" else None
        if amount:
            return _for_people(amount)
        unit = _name_of_unit(self._spec["amounts"][name], self._captures)
        return None if unit is None else f"{self._captures[name]} {unit}"

    def _look_up(self, name: str, table: str, column: str) -> Optional[str]:
        """Returns the row for a captured value among a table's `values` or `actions`."""
        rows: Dict[str, str] = self._tables.get(table, {}).get(column, {})
        return rows.get(self._captures[name].lower()) if name in self._captures else None


# Decisions: where not to retry, and which failures are the same

# The constants of the 32-bit FNV-1a hash.
_FNV_OFFSET = 0x811C9DC5
_FNV_PRIME = 0x01000193


def _capture_kind(rule: Json, name: str) -> Optional[str]:
    """Returns what a capture names: a `host`, the `peer` host of a connection, or a `user`."""
    kinds: Optional[Dict[str, str]] = rule.get("capture_kinds")
    if kinds is not None:
        return kinds.get(name, "host" if name == "host" else None)
    # A pack of the first release has no kinds, so the name decides.
    if name in ("peer", "user"):
        return name
    return "host" if name == "server" or "host" in name or "node" in name else None


def _hosts_to_avoid(lead: _FiredRule) -> List[str]:
    """Returns the hosts that are likely to be at fault, sorted.

    If the message names the host at the other end, those that printed it are only its victims.
    """
    peers = set()
    for evidence in lead.finding["evidence"]:
        for name, value in evidence["captures"].items():
            if not evidence.get("survived") and _capture_kind(lead.cited[0].rule, name) == "peer":
                peers.add(value)
    return sorted(peers or lead.finding.get("hosts", []))


def _fingerprint(lead: Optional[_FiredRule], suspect: Optional[str]) -> Optional[str]:
    """Returns a short name for a failure that does not depend on its numbers, hosts and ranks."""
    if lead is None:
        return None if suspect is None else f"unknown-{_hash_of_words(suspect)}"
    # "Aborted" is the same in many different failures. The suspect tells them apart.
    if suspect is not None and lead.finding["priority"] < EXCEPTION:
        return f"{lead.finding['id']}-{_hash_of_words(suspect)}"
    return f"{lead.finding['id']}-{_hash_of_words(_without_names(lead))}"


def _without_names(lead: _FiredRule) -> str:
    """Returns a finding's first match, without the words that hold a captured host or user."""
    evidence = lead.finding["evidence"][0]
    words = evidence["matched"].split(" ")
    for name, value in evidence["captures"].items():
        if value and _capture_kind(lead.cited[0].rule, name) is not None:
            words = [word for word in words if value not in word]
    return " ".join(words)


def _hash_of_words(text: str) -> str:
    """Returns a hash of the words that have no digit, as 8 hexadecimal digits."""
    words = [word for word in text.split(" ") if not re.search("[0-9]", word)]
    value = _FNV_OFFSET
    for byte in "".join(words).encode("ascii"):
        value = (value ^ byte) * _FNV_PRIME % 2**32
    return f"{value:08x}"


# Traces: where in the user's own code the job ended. docs/traces.md specifies this.

# The thread that a debugger shows first, unless it names another.
_FIRST_THREAD = "1"
# What stands for the program when the log does not name it, or its name is not safe to paste.
_ANY_PROGRAM = "PROGRAM"
_HEXADECIMAL = re.compile("[0-9A-Fa-f]+")
# Every character up to the space.
_BLANKS = "".join(map(chr, range(33)))


class _PrintedFrame:
    """One call, as the log has it."""

    def __init__(self, fields: Captures, line: int) -> None:
        self.fields = fields
        self.line = line
        # The line of the log that repeats its source code.
        self.source_line: Optional[int] = None

    def field(self, name: str) -> str:
        """Returns a field's value. It is empty if the log does not show it."""
        return self.fields.get(name, "")


class _TracePart:
    """One list of calls: an exception of a chain, or the stack of a thread."""

    def __init__(self, weight: int) -> None:
        self.weight = weight
        self.frames: List[_PrintedFrame] = []
        # Whether it has the frames of several processes.
        self.mixed = False
        self.ended = False
        self.error_line: Optional[int] = None
        # The regexes of the starts that it has had. A second copy is from another process.
        self.starts: Set[str] = set()

    def add_frames(self, fields: Captures, separators: List[str], line: int) -> None:
        """Adds the frame of a line, or one frame for each function that it lists."""
        if not separators or "function" not in fields:
            self.frames.append(_PrintedFrame(fields, line))
            return
        for word in fields["function"].split(" "):
            if word not in separators:
                self.frames.append(_PrintedFrame({"function": word}, line))


class _Trace:
    """What one process printed about one error."""

    def __init__(self, dialect: Json, label: str, line: int, headless: bool) -> None:
        self.dialect = dialect
        self.label = label
        self.first = line
        self.last = line
        # Whether it begins with a frame, so that its outermost frames may be missing.
        self.headless = headless
        self.parts = [_TracePart(0)]
        # How many lines with its label there were, up to its last line.
        self.lines_seen = 0
        self._thread = _FIRST_THREAD
        self._ends_with_frame = False

    def accepts(self, role: str, seen: int) -> bool:
        """Tells whether a line with this role goes on with it, after `seen` lines of its label."""
        gap = seen - self.lines_seen
        part = self.parts[-1]
        if gap > self.dialect.get("gap", 0):
            return False
        if role == "start":
            can_mix = bool(self.dialect.get("interleaves")) and not self.headless
            return not part.frames or (can_mix and not part.ended and part.weight >= 0)
        if role == "detail":
            return gap == 0 and self._ends_with_frame
        if role == "end":
            return not part.ended and bool(part.frames)
        return role == "next" or not part.ended

    def add(self, form: Json, fields: Captures, line: int) -> None:
        """Adds a line that has this form."""
        role = form["is"]
        self.last = line
        self._ends_with_frame = False
        thread = fields.pop("thread", self._thread)
        if role == "next":
            self.parts.append(_TracePart(form.get("weight", 0) if thread == self._thread else -1))
        else:
            self._thread = thread

        part = self.parts[-1]
        if role == "start":
            part.mixed |= form["regex"] in part.starts or bool(part.frames)
            part.starts.add(form["regex"])
        if role == "end":
            part.ended = True
            part.error_line = line if "error" in fields else None
        elif role == "detail":
            for frame in part.frames[-1:]:
                frame.source_line = line if fields.pop("source", None) else None
                frame.fields.update(fields)
        elif role == "frame" or fields:
            part.add_frames(fields, self.dialect.get("separators", []), line)
            self._ends_with_frame = True

    def best_first(self) -> List[_TracePart]:
        """Returns the parts that may be used: those with a weight, then the rest from the last."""
        weighted = [part for part in self.parts if part.weight > 0]
        weighted.sort(key=lambda part: -part.weight)
        return weighted + [part for part in reversed(self.parts) if part.weight == 0]


def _can_begin(role: str, dialect: Json) -> bool:
    return role == "start" or (role in ("next", "frame") and not dialect.get("needs_start"))


class _Reading:
    """The traces around one line of a log. Each label has its own open trace of each dialect."""

    def __init__(self, rules: _Traces, log: _Log, centre: int) -> None:
        self.rules = rules
        self.log = log
        self.traces: List[_Trace] = []
        # For each line that was read, its label, and its role if it is part of a trace.
        self.labels: Dict[int, str] = {}
        self.roles: Dict[int, str] = {}
        self._latest: Dict[Tuple[int, str], _Trace] = {}
        self._lines_seen: Dict[str, int] = collections.Counter()
        start = max(centre - TRACE_REACH, 0)
        end = min(centre + TRACE_REACH + 1, len(log.lines))
        text = "\n".join(log.lines[start:end])
        # For each dialect, the forms whose phrases are on any of these lines.
        self._forms = [[form for form in forms if form.may_match(text)] for forms in rules.forms]
        for line in range(start, end):
            if not self._take_line(line):
                self.labels[line] = self._label_in(log.lines[line].rpartition("\t")[0])
            self._lines_seen[self.labels[line]] += 1

    def _label_in(self, prefixes: str) -> str:
        """Returns the last of some prefixes that names a process."""
        for prefix in reversed(prefixes.split("\t")):
            if prefix and self.rules.any_matches(self.rules.spec.get("labels", []), prefix):
                return prefix
        return ""

    def _take_line(self, line: int) -> bool:
        """Adds a line to a trace, by the first form that fits. Returns whether one did."""
        text = self.log.lines[line]
        for number, forms in enumerate(self._forms):
            for form in forms:
                match = form.may_match(text) and self.rules.search(form.spec["regex"], text)
                if not match:
                    continue
                # A frame's number can look like a label, so only what precedes the match counts.
                label = self._label_in(text[: match.start()])
                trace = self._trace_for(form.spec["is"], number, label, line)
                if trace:
                    fields = {name: value for name, value in form.captures(match).items() if value}
                    trace.add(form.spec, fields, line)
                    self.labels[line] = label
                    self.roles[line] = form.spec["is"]
                    return True
        return False

    def _trace_for(self, role: str, number: int, label: str, line: int) -> Optional[_Trace]:
        """Returns the trace that a line with this role goes into, which may be a new one."""
        dialect = self.rules.dialects[number]
        seen = self._lines_seen[label]
        trace = self._latest.get((number, label))
        if not trace or not trace.accepts(role, seen):
            if not _can_begin(role, dialect):
                return None
            trace = _Trace(dialect, label, line, headless=role == "frame")
            self._latest[number, label] = trace
            self.traces.append(trace)
        trace.lines_seen = seen + 1
        return trace

    def _goes_on_after(self, upper: int) -> bool:
        """Tells whether a line and the next one belong to one wrapped message."""
        lower = upper + 1
        if self.roles.get(upper) in ("frame", "detail") or lower in self.roles:
            return False
        if upper not in self.labels or self.labels[upper] != self.labels.get(lower):
            return False
        return self.log.numbers[upper] != self.log.numbers[lower] and any(
            self.rules.search(wrap.get("upper", ""), self.log.content(upper))
            and self.rules.search(wrap.get("lower", ""), self.log.content(lower))
            for wrap in self.rules.spec.get("wraps", [])
        )

    def whole_message(self, matched: Run) -> Optional[str]:
        """Returns the whole message, if it has more lines than those that matched."""
        first, last = matched
        while matched[0] - first < MOST_WRAPPED and self._goes_on_after(first - 1):
            first -= 1
        while last - matched[1] < MOST_WRAPPED and self._goes_on_after(last):
            last += 1
        return None if (first, last) == matched else self.log.original(first, last)


def _split_token(text: str) -> Tuple[str, str]:
    """Splits off a name with its length, a reference, or a letter. Raises `ValueError`."""
    match = re.match("([0-9]{1,9})|S[a-z]|[STA][^_]*_|[^STA]", text)
    length = match.end() + int(match.group(1) or 0) if match else 0
    if not 0 < length <= len(text):
        raise ValueError("the symbol is cut short")
    return text[:length], text[length:]


def _after_arguments(rest: str) -> str:
    """Returns what follows the `E` that closes a list of template arguments."""
    depth = 1
    while depth > 0:
        token, rest = _split_token(rest)
        if token in ("I", "N", "J", "X", "F"):
            depth += 1
        elif token == "E":
            depth -= 1
        elif token == "L":
            # A literal has a type and then a value, whose digits are not the length of a name.
            for _ in range(2 if rest.startswith("N") else 1):
                rest = rest[rest.index("E") + 1 :]
    return rest


def _mangled_names(symbol: str) -> List[str]:
    """Reads the names in a symbol of the Itanium C++ ABI, after its `_Z`. Raises `ValueError`."""
    rest = symbol.lstrip("ZL")
    is_nested = rest.startswith("N")
    rest = rest.lstrip("NKVRO")
    names: List[str] = []
    while True:
        token, rest = _split_token(rest)
        if token[0].isdigit():
            names.append(token.lstrip("0123456789"))
        elif token[0] == "S":
            names.append("std")
            continue
        elif token == "I":
            rest = _after_arguments(rest)
        elif token == "B":
            rest = _split_token(rest)[1]  # An ABI tag is no part of the name.
        elif token != "L":
            return [*names, "operator"] if token.islower() else names
        if not is_nested:
            return names


def _plain_name(name: str) -> str:
    """Reduces the name of a C++ function, mangled or not, to its scopes and its own name."""
    if name.startswith("_Z"):
        try:
            names = _mangled_names(name[2:])
        except ValueError:
            return name
        return "::".join(names) if names else name
    plain = ""
    depth = 0
    for character in name:
        if character in "(<[{":
            depth += 1
        elif character in ")>]}":
            depth = max(depth - 1, 0)
        elif depth == 0:
            plain += character
    return plain.strip()


class _OwnedFrame:
    """A frame, with its `owner`: the `user`, a `library`, or a `helper` that reports the error."""

    def __init__(self, printed: _PrintedFrame, language: Json, rules: _Traces) -> None:
        self.printed = printed
        name = printed.field("function")
        name = _plain_name(name) if language.get("mangled") else name
        name = rules.rewrite(language.get("names", []), name, "::")
        self.function = name.rpartition("::")[2]
        groups = rules.groups(language.get("modules", []), printed.field("module"))
        if groups is None:
            groups = rules.groups(language.get("files", []), printed.field("file"))
        self.library = groups[0] if groups else ""
        self.owner = "user"
        if rules.any_matches(language.get("helpers", []), name):
            self.owner = "helper"
        elif groups is not None or rules.any_matches(language.get("functions", []), name):
            self.owner = "library"
        # The line in the source file. It is 0 if it is not known.
        digits = printed.field("line")
        self.line = int(digits) if digits.isdigit() and int(digits) < 2**32 else 0

    def address(self) -> str:
        """Returns its address in its binary file. It is empty if the log does not show it."""
        address = self.printed.field("address")
        # After a function's name, an offset counts from that function.
        if not address and not self.printed.field("function"):
            address = self.printed.field("offset")
        return address if _HEXADECIMAL.fullmatch(address) else ""


def _innermost_own(frames: List[_OwnedFrame]) -> Optional[int]:
    """Returns the index of the innermost frame of the user's code, if the log names it."""
    has_passed_unnamed = False
    for index, frame in enumerate(frames):
        if frame.owner != "user":
            continue
        if frame.line:
            return index
        if frame.function:
            # A static function has no name in a trace, and its caller is not where the job ended.
            return None if has_passed_unnamed else index
        has_passed_unnamed |= bool(frame.printed.field("offset"))
    return None


def _command_for(frames: List[_OwnedFrame], commands: Dict[str, str]) -> Optional[str]:
    """Returns the command that finds the line. Each value from the log is one plain word."""
    own = [frame for frame in frames if frame.owner == "user"]
    for frame in own:
        module, symbol, offset = map(frame.printed.field, ("module", "function", "offset"))
        if frame.printed.field("core"):
            command = commands.get("core", "")
        elif frame.address():
            in_module = [other for other in own if other.printed.field("module") == module]
            addresses = ["0x" + other.address() for other in in_module if other.address()]
            listed = " ".join(addresses[:MOST_ADDRESSES])
            command = commands.get("addresses", "").replace("{addresses}", listed)
        elif re.fullmatch("[A-Za-z0-9_]+", symbol) and _HEXADECIMAL.fullmatch(offset):
            command = commands.get("symbol", "").replace("{symbol}", symbol)
            command = command.replace("{offset}", offset)
        else:
            continue
        is_safe = _PLAIN_WORD.fullmatch(module) and module[0] not in "-@="
        return command.replace("{module}", module if is_safe else _ANY_PROGRAM)
    return None


class _TraceSite(NamedTuple):
    """A message near which a trace can stand."""

    kind: str  # "lead", "other" or "tail".
    log: _Log
    message: Run


class _Chooser:
    """Picks the trace that belongs to a message, and the frame in it."""

    def __init__(self, reading: _Reading, site: _TraceSite) -> None:
        self._reading = reading
        self._rules = reading.rules
        self._site = site
        self._parts = [(trace, part) for trace in self._candidates() for part in trace.best_first()]

    def location(self) -> Optional[Json]:
        """Returns the user's frame. One with a line is better than a nearer one without."""
        found = filter(None, (self._location_in(trace, part) for trace, part in self._parts))
        return min(found, key=lambda location: "line" not in location, default=None)

    def command(self) -> Optional[str]:
        """Returns the command that finds the line, from the nearest trace that gives one."""
        for trace, part in self._parts:
            command = _command_for(self._frames(trace, part), self._rules.spec.get("commands", {}))
            if command is not None:
                return command
        return None

    def origin(self) -> Optional[Dict[str, str]]:
        """Returns where the lead's error was raised, from the best part that ends with it."""
        for trace, part in self._parts:
            if part.error_line is not None and not part.mixed and self._is_shown(part.error_line):
                frames = self._frames(trace, part)
                return self._origin_in(frames, part.error_line) if frames else None
        return None

    def _origin_in(self, frames: List[_OwnedFrame], error_line: int) -> Dict[str, str]:
        last = frames[0]
        own = next((index for index, frame in enumerate(frames) if frame.owner == "user"), None)
        libraries = [frame.library for frame in frames[: own or 0] if frame.library]
        path = last.printed.field("file")
        return {
            "error": self._site.log.content(error_line),
            "source": "" if own is None else self._source_of(frames[own]),
            "library": libraries[-1] if libraries else "",
            "last_owner": "user" if own == 0 else "library",
            "last_library": last.library,
            "last_path": path,
            "last_file": path.rpartition("/")[2],
            "last_line": last.printed.field("line"),
            "last_function": last.function,
            "last_source": self._source_of(last),
        }

    def _source_of(self, frame: _OwnedFrame) -> str:
        line = frame.printed.source_line
        return "" if line is None else self._site.log.content(line)

    def _candidates(self) -> List[_Trace]:
        """Returns the traces that can belong to the message, best first."""
        near = sorted(filter(self._belongs, self._reading.traces), key=self._distance)
        if near and self._was_caught(near[0]):
            caught = near[0]
            for trace in self._reading.traces:
                is_same_kind = trace.label == caught.label and trace.dialect is caught.dialect
                is_later = trace.first > caught.last and not trace.headless
                if is_same_kind and is_later and not self._was_caught(trace):
                    return [trace, *near]
        return near

    def _belongs(self, trace: _Trace) -> bool:
        label = self._reading.labels[self._site.message[0]]
        if label and trace.label and label != trace.label:
            return False
        distance = self._distance(trace)
        if self._site.kind == "lead" and distance == 0:
            return True
        furthest = 0 if self._site.kind == "tail" else TRACE_DISTANCE
        return distance <= furthest and not self._was_caught(trace)

    def _distance(self, trace: _Trace) -> int:
        """Returns 0 if the message is in the trace, or 1 more than the other lines between them."""
        first, last = self._site.message
        if trace.last >= first and trace.first <= last:
            return 0
        distance = 1
        for line in range(min(trace.last, last) + 1, max(trace.first, first)):
            says_something = re.search("[A-Za-z0-9]", self._site.log.content(line))
            if says_something and line not in self._reading.roles:
                distance += 1
        return distance

    def _was_caught(self, trace: _Trace) -> bool:
        """Tells whether the error was caught. The trace then begins at the function that did so."""
        top_level = trace.dialect.get("top_level")
        if top_level is None or trace.headless:
            return False
        frames = self._frames(trace, [part for part in trace.parts if part.weight == 0][-1])
        if not frames or frames[-1].owner != "user":
            return False
        return frames[-1].function not in ("", top_level)

    def _language(self, trace: _Trace) -> Optional[Json]:
        languages: Dict[str, Json] = self._rules.spec.get("languages", {})
        return languages.get(trace.dialect.get("language", ""))

    def _frames(self, trace: _Trace, part: _TracePart) -> List[_OwnedFrame]:
        """Returns the frames of a part, innermost first."""
        language = self._language(trace)
        if language is None:
            return []
        frames: List[_OwnedFrame] = []
        for printed in part.frames:
            # When processes print the same trace into each other, the first copies are in order.
            if part.mixed and any(frame.printed.fields == printed.fields for frame in frames):
                continue
            frame = _OwnedFrame(printed, language, self._rules)
            # A function that a library's function called is most likely that library's own.
            if language.get("names_only") and frames and frames[-1].owner == "library":
                frame.owner = "library"
            frames.append(frame)
        return frames[::-1] if trace.dialect.get("innermost_last") else frames

    def _location_in(self, trace: _Trace, part: _TracePart) -> Optional[Json]:
        frames = self._frames(trace, part)
        index = _innermost_own(frames)
        if index is None:
            return None
        frame = frames[index]
        path = frame.printed.field("file")
        location = {
            "function": frame.function,
            "file": path.rpartition("/")[2],
            "line": frame.line,
            "path": path if "/" in path else "",
            "unsure": (self._language(trace) or {}).get("names_only"),
        }
        # In a mixed trace, the neighbours of a line can be from another process.
        if not part.mixed:
            if frame.printed.source_line is not None:
                location["source"] = self._own_text(frame.printed.source_line)
            if part.error_line is not None and not self._is_shown(part.error_line):
                location["error"] = self._own_text(part.error_line)
            called = frames[index - 1]
            if index > 0 and called.owner == "library" and called.function:
                location.update(call=called.function, library=called.library)
        log = self._site.log
        known = {name: value for name, value in location.items() if value}
        return {**known, "log": log.name, "log_line": log.numbers[frame.printed.line]}

    def _is_shown(self, line: int) -> bool:
        """Tells whether the leading finding's message has a line with the same content."""
        kind, log, (first, last) = self._site
        return kind == "lead" and log.content(line) in map(log.content, range(first, last + 1))

    def _own_text(self, line: int) -> str:
        """Returns a line as the log has it, but without its prefixes."""
        rest = self._site.log.original(line, line)
        for word in self._site.log.lines[line].rpartition("\t")[0].split():
            rest = rest.lstrip(_BLANKS)
            if rest.startswith(word):
                rest = rest[len(word) :]
        return rest.strip(_BLANKS)


def _tail_sites(rules: _Traces, logs: List[_Log]) -> List[_TraceSite]:
    """Returns the end of the first log that may end with a trace, if there is one."""
    for log in logs:
        for line in reversed(range(len(log.lines))[-TAIL_LINES:]):
            if rules.any_matches(rules.spec.get("tails", []), log.content(line)):
                return [_TraceSite("tail", log, (line, line))]
    return []


def _trace_sites(
    pack: _Pack, rules: _Traces, observed: _Observations, fired: List[_FiredRule]
) -> List[_TraceSite]:
    """Returns where the trace that ended the job can be. A job that was stopped has none."""
    sites = []
    for index, rule in enumerate(fired[:MOST_TRACED]):
        judged = rule.cited[0]
        is_lead = index == 0 and judged.is_witness()
        if is_lead and judged.kind == "stop":
            return []
        if judged.is_fact or judged.kind == "stop" or judged.signature.role == "notice":
            continue
        if is_lead or judged.standing == _FINAL:
            hit = judged.hit
            message = (hit.first_line, hit.last_line)
            kind = "lead" if is_lead else "other"
            sites.append(_TraceSite(kind, observed.logs[hit.log_index], message))
    if pack.can_judge and _ended_well(pack.judging, observed.facts):
        return sites
    return sites + _tail_sites(rules, observed.logs)


def _advised_action(rules: _Traces, finding: Json, origin: Dict[str, str]) -> str:
    """Returns the action of the first advice that applies, or else the finding's own."""
    action: str = finding["action"]
    gist = action.partition(". ")[0] + "." if ". " in action else action
    values = {**origin, "entry": finding["id"], "action": action, "gist": gist}
    safe = {name: value for name, value in values.items() if _PLAIN_WORD.fullmatch(value)}
    safe.update(action=action, gist=gist)
    for advice in rules.spec.get("advice", []):
        tests = advice.get("when", {}).items()
        if all(name in values and rules.any_matches([test], values[name]) for name, test in tests):
            filled = _fill_holes(advice.get("action", ""), safe)
            if filled is not None:
                return filled
    return action


def _add_where(rules: _Traces, sites: List[_TraceSite], report: Json) -> None:
    """Adds what the first site with a usable trace shows, and the lead's whole message."""
    for site in sites:
        reading = _Reading(rules, site.log, site.message[0])
        whole = reading.whole_message(site.message) if site.kind == "lead" else None
        if whole is not None:
            report["findings"][0]["evidence"][0]["whole"] = whole
        chooser = _Chooser(reading, site)
        origin = chooser.origin()
        if origin is not None:
            lead = report["findings"][0]
            lead["action"] = _advised_action(rules, lead, origin)
        location = chooser.location()
        if location:
            report["where"] = location
        if location and "line" in location:
            needless = rules.spec.get("needless", [])
            for finding in report["findings"]:
                finding["action"] = rules.rewrite(needless, finding["action"], "")
            return
        command = chooser.command()
        if command is not None:
            report["where_command"] = command
        if location or command is not None:
            return


# Context: what else the log shows about a failure. docs/context.md specifies it.

# One thing that the lines show: the name of its sentence, and the text for each hole.
_Remark = Tuple[str, Json]


class _ContextLine(NamedTuple):
    """A normalised line with its prefixes, and the number that an editor shows."""

    number: int
    text: str


class _BarState(NamedTuple):
    """One line's progress bar. Times are in seconds, and `place` is the index of the line."""

    place: int
    done: int
    total: int
    elapsed: int
    left: int

    def slowness(self) -> Tuple[int, int]:
        """Returns the key by which the slowest bar is the greatest."""
        return (self.elapsed + self.left, self.place)


class _CounterState(NamedTuple):
    """One line's counter. `place` is the index of the line."""

    place: int
    word: str
    done: int
    total: Optional[int]


def _number(text: str) -> Optional[int]:
    """Reads a whole number without a sign."""
    return int(text) if text.isdigit() and len(text) <= MOST_DIGITS else None


def _clock_seconds(clock: str) -> Optional[int]:
    """Reads `MM:SS` or `H:MM:SS`."""
    seconds = 0
    for part in map(_number, clock.split(":", 2)):
        if part is None:
            return None
        seconds = seconds * 60 + part
    return seconds


def _durations(**durations: int) -> Json:
    """Returns the texts for the holes of some durations, both for people and as `{hole:more}`."""
    values: Json = {}
    for hole, seconds in durations.items():
        amount = {"value": seconds, "unit": "seconds"}
        values[hole] = _for_people(amount)
        values[f"{hole}:more"] = _more(amount)
    return values


def _standing_of(states: List[_BarState]) -> Tuple[_BarState, bool]:
    """Returns the state that counts among those of one total, and whether it has started again."""
    falls = [pair for pair in zip(states, states[1:]) if pair[1].done < pair[0].done]
    # If the count falls and the clock does not, the bar is another task's.
    has_restarted = any(later.elapsed * 2 <= earlier.elapsed for earlier, later in falls)
    last = states[-1]
    if has_restarted or not falls or last.done >= last.total:
        return last, has_restarted
    # The slowest task, in the last tenth of the time.
    recent = [bar for bar in states if bar.elapsed * 10 >= last.elapsed * 9]
    return max(recent, key=_BarState.slowness), False


def _slowest_bar(
    rules: _ContextRules, lines: List[_ContextLine]
) -> Optional[Tuple[_BarState, bool]]:
    """Returns the unfinished bar with the longest estimate, and whether it has started again."""
    # Labels change from line to line, so bars are told apart by their totals.
    by_total: Dict[int, List[_BarState]] = {}
    for place, line in enumerate(lines):
        fields = rules.fields(rules.bars, line.text)
        done = _number(fields.get("done", ""))
        total = _number(fields.get("total", ""))
        elapsed = _clock_seconds(fields.get("elapsed", ""))
        if done is not None and total is not None and elapsed is not None:
            left = _clock_seconds(fields.get("left", "")) or 0
            by_total.setdefault(total, []).append(_BarState(place, done, total, elapsed, left))
    standings = map(_standing_of, by_total.values())
    unfinished = [(bar, again) for bar, again in standings if bar.done < bar.total]
    return max(unfinished, key=lambda standing: standing[0].slowness(), default=None)


def _about_bar(bar: _BarState, has_restarted: bool, lines: List[_ContextLine]) -> _Remark:
    """Says where a bar stood."""
    values: Json = {"line": lines[bar.place].number, "done": bar.done, "total": bar.total}
    values.update(_durations(elapsed=bar.elapsed, left=bar.left))
    if bar.elapsed >= SHORTEST_JOB:
        values.update(_durations(whole=bar.elapsed + bar.left))
    if has_restarted:
        return "inner_bar", values
    if bar.done == 0:
        return "new_bar", values
    return ("short_bar" if min(bar.elapsed, bar.left) < SHORTEST_ESTIMATE else "bar"), values


def _outermost_counts(
    rules: _ContextRules, lines: List[_ContextLine], bar_place: Optional[int]
) -> List[_CounterState]:
    """Returns the counts of the first form that counts work, and is not a printed setting."""
    for form in rules.counters:
        counts = []
        for place, line in enumerate(lines):
            fields = rules.fields([form], line.text)
            done = _number(fields.get("done", ""))
            if done is not None and "word" in fields:
                total = _number(fields.get("total", ""))
                total = total if total is not None and total >= done else None
                counts.append(_CounterState(place, fields["word"].lower(), done, total))
        rises = any(later.done > earlier.done for earlier, later in zip(counts, counts[1:]))
        if rises or any(count.place == bar_place for count in counts):
            return counts
    return []


def _about_counter(counts: List[_CounterState], lines: List[_ContextLine]) -> _Remark:
    """Says where a counter stood."""
    last = counts[-1]
    falls = any(later.done < earlier.done for earlier, later in zip(counts, counts[1:]))
    is_steady = last.done >= LOWEST_PACED_COUNT and not falls
    values: Json = {"line": lines[last.place].number, "word": last.word, "done": last.done}
    if last.total is None:
        return ("steady_count" if is_steady else "count"), values
    values["total"] = last.total
    if not is_steady:
        return "count_of", values
    if last.total == last.done:
        return "last_count", values
    tenths = math.ceil(last.total * 10 / last.done)
    return "steady_count_of", {**values, "factor": f"{tenths // 10}.{tenths % 10}"}


def _about_progress(rules: _ContextRules, lines: List[_ContextLine]) -> List[_Remark]:
    """Says how far the outermost loop that the lines show had got."""
    slowest = _slowest_bar(rules, lines)
    counts = _outermost_counts(rules, lines, slowest[0].place if slowest else None)
    if not slowest:
        return [_about_counter(counts, lines)] if counts else []
    bar, has_restarted = slowest
    # In "Epoch 7: 40/900", the bar is that of one epoch.
    has_outer_label = any(c.place == bar.place and abs(c.done - bar.done) > 1 for c in counts)
    if counts and (has_restarted or has_outer_label):
        return [_about_counter(counts, lines)]
    return [_about_bar(bar, has_restarted, lines)]


def _time_in(rules: _ContextRules, text: str) -> Optional[int]:
    """Counts the seconds from a day long ago to a line's time. Only differences are used."""
    fields = rules.fields(rules.times, text)
    months = rules.spec.get("months", [])
    if fields.get("month") in months:
        fields["month"] = str(months.index(fields["month"]) + 1)
    names = ("year", "month", "day", "hour", "minute", "second")
    read = [_number(fields.get(name, "")) for name in names]
    numbers = [number for number in read if number is not None]
    if len(numbers) < len(names):
        return None
    year, month, day, hour, minute, second = numbers
    # The years start in March, so that a leap day is the last of its year.
    year, month = divmod(year * 12 + month - 3, 12)
    days = year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day
    return ((days * 24 + hour) * 60 + minute) * 60 + second


def _about_times(rules: _ContextRules, lines: List[_ContextLine]) -> List[_Remark]:
    """Says when the job last printed, and when it began to. The last of the lines is the stop."""
    end = _time_in(rules, lines[-1].text)
    if end is None:
        return []
    # The number of each line with a time, and how many seconds before the stop that is.
    stamps = []
    unstamped = 0
    for number, text in lines[:-1]:
        if rules.find("not_output", text) is not None:
            continue
        time = _time_in(rules, text) if rules.find("other_times", text) is None else None
        unstamped += 1
        if time is not None and 0 <= end - time <= OLDEST_STAMP:
            stamps.append((number, end - time))
            unstamped = 0
    if not stamps:
        return []
    first_line, span = stamps[0]
    last_line, gap = stamps[-1]
    # A job that was still printing would show this gap, if its clock is in another zone.
    if ZONE_STEP <= gap <= WIDEST_ZONE + SHORTEST_PAUSE and gap % ZONE_STEP <= SHORTEST_PAUSE:
        return []

    is_whole_log = len(lines) <= TRACE_REACH
    if is_whole_log and first_line <= LAST_OPENING_LINE and span <= SHORTEST_PAUSE:
        return [("brief", {})]
    remarks: List[_Remark] = []
    if is_whole_log and span > gap * 2 + SHORTEST_PAUSE:
        remarks.append(("span", _durations(span=span)))
    if gap <= SHORTEST_PAUSE:
        remarks.append(("printing", {}))
    elif unstamped <= MOST_UNSTAMPED:
        pause = max([0] + [earlier[1] - later[1] for earlier, later in zip(stamps, stamps[1:])])
        values = {"line": last_line, **_durations(gap=gap, pause=pause)}
        remarks.append(("pause" if gap <= pause * 2 else "silence", values))
    return remarks


def _earlier_error(fired: List[_FiredRule]) -> List[_Remark]:
    """Names the best error with a reason that stands before a stop in its log."""
    stop = fired[0].finding["evidence"][0]
    for finding, cited in fired[1:]:
        evidence = finding["evidence"][0]
        is_error = finding["role"] != "notice" and finding["priority"] >= EXCEPTION
        is_before = evidence["file"] == stop["file"] and evidence["end_line"] < stop["line"]
        if is_error and is_before and cited[0].kind not in ("stop", "hint"):
            values = {key: finding[key] for key in ("title", "action")}
            return [("error", {"line": evidence["line"], **values})]
    return []


def _repeated_line(rules: _ContextRules, lines: List[_ContextLine]) -> List[_Remark]:
    """Says so if the output ends with one line, printed over and over."""
    output = [line for line in reversed(lines) if rules.find("not_output", line.text) is None]
    others = (index for index, line in enumerate(output) if line.text != output[0].text)
    count = next(others, len(output))
    if count < FEWEST_REPEATS:
        return []
    return [("repeated", {"line": output[0].number, "count": count})]


def _fill_holes(template: Optional[str], values: Json) -> Optional[str]:
    """Fills in a sentence's holes. Returns None if the sentence or a value is missing."""
    if template is None:
        return None
    if any(values.get(hole.group()[1:-1]) is None for hole in _HOLE.finditer(template)):
        return None
    return _HOLE.sub(lambda hole: str(values[hole.group()[1:-1]]), template)


# A sentence shows only numbers below this. They are exact in all three scanners.
_LARGEST_SHOWN = 1e14
_DECIMAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_OPERATORS: Dict[str, Callable[[float, float], Optional[float]]] = {
    "+": lambda left, right: left + right,
    "-": lambda left, right: left - right,
    "*": lambda left, right: left * right,
    "/": lambda left, right: left / right if right else None,
}


def _decimal(text: str) -> Optional[float]:
    """Reads digits, which a point and more digits may follow."""
    return float(text) if _DECIMAL.fullmatch(text) else None


def _clock(text: str) -> Optional[float]:
    """Reads `MM:SS`, `H:MM:SS` or `D-HH:MM:SS` as seconds."""
    days, time = text.split("-", 1) if "-" in text else ("0", text)
    parts = time.split(":", 2)
    if len(parts) < 2 or not all(map(_DECIMAL.fullmatch, [days, *parts])):
        return None
    seconds = 0.0
    for part in parts:
        seconds = seconds * 60 + float(part)
    return float(days) * 86400 + seconds


class _Wording(str):
    """Text from the pack, which is safe to show."""


class _KnownValues:
    """What is known about a job, by name. It works out the pack's conditions and formulas."""

    def __init__(self, rules: _ContextRules) -> None:
        self.rules = rules
        self.by_name: Dict[str, Union[str, float]] = {}

    def text(self, name: str) -> Optional[str]:
        """Returns the value of a name, if it is a text."""
        value = self.by_name.get(name)
        return value if isinstance(value, str) else None

    def is_open(self, item: Json) -> bool:
        """Tells whether a sign's or a reading's name has no value yet, and its conditions hold."""
        return item.get("name", "") not in self.by_name and all(map(self.holds, item.get("if", [])))

    def holds(self, condition: str) -> bool:
        """Tells whether one condition holds."""
        if " < " in condition:
            smaller, larger = map(self.compute, condition.split(" < ", 1))
            return smaller is not None and larger is not None and smaller < larger
        if " is " in condition:
            name, words = condition.split(" is ", 1)
            return self.text(name) in words.split(" ")
        if condition.startswith("no "):
            return condition[len("no ") :] not in self.by_name
        return condition in self.by_name

    def compute(self, formula: str) -> Optional[float]:
        """Works out a formula from left to right."""
        words = formula.split(" ")
        result = self.number(words[0]) if len(words) % 2 else None
        for operator, operand in zip(words[1::2], map(self.number, words[2::2])):
            if result is None or operand is None or operator not in _OPERATORS:
                return None
            result = _OPERATORS[operator](result, operand)
        return result

    def number(self, word: str) -> Optional[float]:
        """Returns the number that a word is, or that the value of this name stands for."""
        if word not in self.by_name:
            return _decimal(word)
        value = self.by_name[word]
        if not isinstance(value, str):
            return value
        digits = value.rstrip(string.ascii_letters)
        unit = value[len(digits) :]
        factor: Optional[int] = self.rules.spec.get("sizes", {}).get(unit.lower()) if unit else 1
        size = _decimal(digits.rstrip(" "))
        if size is not None and factor is not None:
            return size * factor
        seconds = _clock(value)
        return _time_in(self.rules, value) if seconds is None else seconds

    def fill(self, template: str) -> Optional[str]:
        """Fills in a sentence's holes. Returns None if a value is missing, or not safe to show."""
        holes = _HOLE.finditer(template)
        return _fill_holes(template, {it.group()[1:-1]: self.shown(*it.groups()) for it in holes})

    def shown(self, name: str, form: Optional[str]) -> Optional[str]:
        """Returns the text for one hole."""
        text = self.text(name)
        if text is not None and form is None:
            return text if isinstance(text, _Wording) or _PLAIN_WORD.fullmatch(text) else None
        if text is not None and form == "quote":
            return None if "`" in text else text
        number = self.number(name) if name in self.by_name else None
        if number is None or not 0 <= number < _LARGEST_SHOWN:
            return None
        if form is None:
            return str(int(number + 0.5))
        if form == "tenths":
            return "{}.{}".format(*divmod(int(number * 10 + 0.5), 10))
        unit = "seconds" if form in ("duration", "longer") else "bytes"
        amount = {"value": int(number + 0.5), "unit": unit}
        if form in ("duration", "size"):
            return _for_people(amount)
        return _more(amount) if form in ("longer", "larger") else None


def _search_lines(
    sign: Json, lines: List[_ContextLine], values: _KnownValues
) -> Optional[Tuple[float, Captures]]:
    """Returns the number and captures of the line that a sign picks, or the count of its lines."""
    since = values.number(sign["since"]) if "since" in sign else 0
    until = values.number(sign["until"]) if "until" in sign else math.inf
    wanted = values.text(sign["with"]) if "with" in sign else ""
    # No line has a line feed.
    unwanted = values.text(sign["without"]) if "without" in sign else "\n"
    if since is None or until is None or wanted is None or unwanted is None:
        return None
    pattern = _Pattern(sign["find"])
    found = []
    for number, text in lines:
        if since < number < until and wanted in text and unwanted not in text:
            fields = values.rules.match(pattern, text)
            if fields is not None:
                found.append((number, fields))
    if sign.get("pick") == "count":
        return len(found), {}
    if not found or sign.get("pick", "first") != "first":
        return None
    return found[0] if "pick" in sign else found[-1]


def _look_for(sign: Json, scopes: Dict[str, List[_ContextLine]], values: _KnownValues) -> None:
    """Gives a sign's name and captures their values, if the sign is there."""
    within = sign.get("in", "")
    number: Optional[float] = None
    fields: Captures = {}
    if "find" not in sign:
        number = values.compute(sign.get("formula", "1"))
    elif within in scopes:
        number, fields = _search_lines(sign, scopes[within], values) or (None, {})
    else:
        text = values.text(within)
        captures = None if text is None else values.rules.match(_Pattern(sign["find"]), text)
        if captures is not None:
            number = 1
            fields = {name: type(text or "")(value) for name, value in captures.items()}
    if number is not None:
        values.by_name[sign.get("name", "")] = number
        values.by_name.update(fields)


def _known_at_first(report: Json, is_stop: bool) -> Json:
    """Returns what the report knows about its leading finding, except where it stands."""
    lead = report["findings"][0]
    evidence = lead["evidence"][0]
    known: Json = {
        "entry": _Wording(lead["id"]),
        "action": _Wording(lead["action"]),
        "message": evidence["matched"],
        "endings": len(report.get("endings", [])),
    }
    if report["retry"] == "more-time":
        known["timed_out"] = 1
    known.update((f"lead_{name}", text) for name, text in evidence["captures"].items())
    if is_stop:
        known["stop"] = 1
    return known


def _lead_lines(report: Json) -> Json:
    """Returns where the leading message and the user's frame stand in the lead's log."""
    evidence = report["findings"][0]["evidence"][0]
    known: Json = {"line": evidence["line"]}
    location = report.get("where")
    if location and location["log"] == evidence["file"]:
        known["where"] = location["log_line"]
        if "source" in location:
            known["where_source"] = location["source"]
    return known


def _look_for_signs(
    rules: _ContextRules, scopes: Dict[str, List[_ContextLine]], remarks: List[_Remark], known: Json
) -> _KnownValues:
    """Returns what is known, with the values of the remarks and of the signs in some lines."""
    values = _KnownValues(rules)
    values.by_name.update(known)
    for name, holes in remarks:
        values.by_name[name] = 1
        for hole, text in holes.items():
            if text is not None:
                values.by_name[f"{name}_{hole}"] = _Wording(text)
    for sign in rules.spec.get("signs", []):
        if values.is_open(sign):
            _look_for(sign, scopes, values)
    return values


def _apply_readings(
    readings: List[Json], remarks: List[_Remark], values: _KnownValues
) -> Tuple[List[str], str]:
    """Returns the sentences of the remarks and readings, and the lead's new action or ""."""
    said = []
    new_action = ""
    for reading in readings:
        if not values.is_open(reading):
            continue
        sentence = values.fill(reading.get("says", ""))
        action = values.fill(reading.get("action", ""))
        if sentence is not None and action is not None:
            values.by_name[reading.get("name", "")] = 1
            remarks = [it for it in remarks if it[0] not in reading.get("replaces", [])]
            new_action = action or new_action
            if sentence:
                said.append(sentence)

    spec = values.rules.spec
    more_time = spec.get("more_time", {}) if "timed_out" in values.by_name else {}
    sentences = []
    for name, holes in remarks:
        sentence = _fill_holes(spec.get("sentences", {}).get(name), holes)
        advice = _fill_holes(more_time.get(name), holes)
        if sentence is not None:
            sentences.append(sentence if advice is None else f"{sentence} {advice}")
    return sentences + said, new_action


def _file_name(log: _Log) -> Optional[str]:
    """Returns a log's name without its folder, unless it could end a code span or do harm."""
    name = re.split(r"[/\\]", log.name)[-1]
    return None if re.search(r"[`\x00-\x1f\x7f-\x9f]", name) else name


def _is_of_another_job(rules: _ContextRules, report: Json, log: _Log) -> bool:
    """Tells whether a log is likely not the standard output of the job whose message leads.

    The scheduler's own messages go to standard error, so a log that has some is another run's.
    """
    own = rules.find("job_in_name", report["findings"][0]["evidence"][0]["file"])
    other = rules.find("job_in_name", log.name)
    if own and other and own[0] != other[0]:
        return True
    return any(
        item["file"] == log.name and rules.find("job_in_message", item["text"]) is not None
        for finding in report["findings"]
        for item in finding["evidence"]
    )


def _progress_at_end(rules: _ContextRules, log: _Log, known: Json) -> List[str]:
    """Returns the sentences about progress for the last lines of a log."""
    scopes = _lines_around(log, len(log.lines) - 1)
    remarks = _about_progress(rules, scopes["above"])
    values = _look_for_signs(rules, scopes, remarks, {**known, "line": log.numbers[-1]})
    names = rules.spec.get("progress_readings", [])
    readings = [it for it in rules.spec.get("readings", []) if it.get("name", "") in names]
    sentences, _ = _apply_readings(readings, remarks, values)
    return sentences


def _lines_around(log: _Log, lead: int) -> Dict[str, List[_ContextLine]]:
    """Returns the lines in which a sign can be looked for, by the name that it gives for them."""

    def lines_of(start: int, end: int) -> List[_ContextLine]:
        return list(map(_ContextLine, log.numbers[start:end], log.lines[start:end]))

    near = max(lead - TRACE_REACH, 0)
    above = lines_of(near, lead + 1)
    below = lines_of(lead, lead + TRACE_REACH + 1)
    before = lines_of(0, min(near, TRACE_REACH)) + above
    return {"above": above, "before": before, "below": below, "log": before + below[1:]}


def _add_context(
    rules: _ContextRules, observed: _Observations, fired: List[_FiredRule], report: Json
) -> None:
    """Adds what the lines around the leading message show."""
    if not fired or fired[0].cited[0].is_fact or not fired[0].cited[0].is_witness():
        return
    lead = fired[0].cited[0]
    scopes = _lines_around(observed.logs[lead.hit.log_index], lead.hit.first_line)
    lines = scopes["above"]
    is_stop = lead.kind == "stop" or fired[0].finding["id"] in rules.spec.get("also_stops", [])
    remarks = _about_progress(rules, lines)
    has_progress_remark = bool(remarks)
    if is_stop:
        error = _earlier_error(fired) if lead.kind == "stop" else []
        remarks = error + _repeated_line(rules, lines[:-1]) + remarks + _about_times(rules, lines)
    else:
        remarks = [remark for remark in remarks if remark[0] not in rules.spec.get("stop_only", [])]

    known = _known_at_first(report, is_stop)
    elsewhere = []
    # After an error, a script can go on. The other log's end is then about a later command.
    if is_stop and not has_progress_remark and len(observed.logs) == PAIR_OF_LOGS:
        other = observed.logs[1 - lead.hit.log_index]
        file = None if _is_of_another_job(rules, report, other) else _file_name(other)
        template = rules.spec.get("sentences", {}).get("other_log")
        for sentence in [] if file is None else _progress_at_end(rules, other, known):
            elsewhere.append(_fill_holes(template, {"file": file, "sentence": sentence}))
            known["other_log"] = file

    values = _look_for_signs(rules, scopes, remarks, {**known, **_lead_lines(report)})
    sentences, action = _apply_readings(rules.spec.get("readings", []), remarks, values)
    if action:
        report["findings"][0]["action"] = action
    if not any(name in values.by_name for name in rules.spec.get("progress_readings", [])):
        sentences += [sentence for sentence in elsewhere if sentence is not None]
    if sentences:
        report["context"] = sentences


def _add_job_id(rules: _ContextRules, report: Json) -> None:
    """Adds the id that the cited lines give, or else the names of their logs, if there is one."""

    def ids_in(key: str, texts: List[str]) -> Set[str]:
        found = [rules.find(key, text) for text in texts]
        return {groups[0] for groups in found if groups}

    cited = [evidence for finding in report["findings"] for evidence in finding["evidence"]]
    names = [item["file"] for item in cited + report.get("endings", [])]
    in_messages = ids_in("job_in_message", [evidence["text"] for evidence in cited])
    ids = in_messages or ids_in("job_in_name", names)
    if len(ids) != 1:
        return
    report["job_id"] = ids.pop()
    for finding in report["findings"]:
        # Other commands keep JOBID, because they are for another scheduler or for the next run.
        pieces = finding["action"].split("`")
        for index in range(1, len(pieces), 2):
            if pieces[index].startswith("sacct "):
                pieces[index] = pieces[index].replace("JOBID", report["job_id"])
        finding["action"] = "`".join(pieces)


# ---- The library's interface ----


class Scanner:
    """A loaded rule pack. Make one, and scan many jobs with it."""

    def __init__(self, pack: Union[str, bytes, Json]) -> None:
        """Takes the text or the bytes of `rules.json`, or its parsed value. Raises `PackError`."""
        self._pack = _Pack(pack)
        self._index = _PhraseIndex(
            [
                *self._pack.signatures,
                *self._pack.judging.asides,
                *self._pack.nominating_clues,
                *self._pack.translations.indexed,
            ]
        )

    @classmethod
    def from_path(cls, path: FilePath) -> "Scanner":
        """Loads `rules.json` from a file. Raises `OSError` or `PackError`."""
        with open(path, "rb") as file:
            return cls(file.read())

    def scan_paths(
        self, paths: Iterable[FilePath], facts: Optional[Json] = None, tail_bytes: int = _TAIL_BYTES
    ) -> Json:
        """Diagnoses one job from its log files, in bounded memory.

        Only the last `tail_bytes` of each file are scanned. Line numbers still count from the
        file's start. If anything was left out, the report's `unread_bytes` says how much, by file.

        Raises `OSError` for a file that cannot be read, and otherwise what `scan` raises.
        """
        if isinstance(paths, (str, bytes, os.PathLike)):
            raise TypeError("`paths` is one path, and must be a list of paths")
        if tail_bytes < 1:
            raise ValueError("`tail_bytes` must be at least 1")
        known = _read_facts(facts or {})
        tails = {_printable_name(os.fspath(path)): _Tail(path, tail_bytes) for path in paths}
        logs = _read_logs([(name, bytes(tail.data)) for name, tail in tails.items()], self._pack)
        for log in logs:
            log.numbers = [number + tails[log.name].lines_before for number in log.numbers]
        report = self._diagnose(logs, known)
        unread = {name: tail.bytes_before for name, tail in tails.items() if tail.bytes_before}
        if unread:
            report["unread_bytes"] = unread
        return report

    def scan(
        self, logs: Iterable[Tuple[str, Union[str, bytes]]], facts: Optional[Json] = None
    ) -> Json:
        """Diagnoses one job from the name and the content of each log.

        `facts` is what you know about how the job ended: any of the texts `state` and `reason`,
        and the integers `exit_status` and `signal`.

        Raises `ValueError` for a log that is damaged gzip data or is packed in another way, and
        `TypeError` for a wrong fact.
        """
        known = _read_facts(facts or {})
        unpacked = ((name, _unpack(name, data)) for name, data in logs)
        return self._diagnose(_read_logs(unpacked, self._pack), known)

    def _diagnose(self, normalised: List[_Log], known: Json) -> Json:
        observed = _Observations(self._pack, self._index, normalised, known)
        judgement = _judge(self._pack, observed)
        report = _explain(self._pack, judgement)
        traces = self._pack.traces
        if traces:
            _add_where(traces, _trace_sites(self._pack, traces, observed, judgement.fired), report)
        if self._pack.context:
            _add_job_id(self._pack.context, report)
        if self._pack.context and traces:
            _add_context(self._pack.context, observed, judgement.fired, report)
        return report


# ---- The command ----


def _read_file(path: str) -> bytes:
    """Returns the bytes of a file, or of standard input if the path is `-`."""
    if path == "-":
        return sys.stdin.buffer.read()
    with open(path, "rb") as file:
        return file.read()


def _printable_name(path: str) -> str:
    """Returns a path from the command line decoded as UTF-8, whatever the locale is."""
    return os.fsencode(path).decode("utf-8", "replace")


def _main() -> int:
    parser = argparse.ArgumentParser(
        description="Diagnose one job from its logs, and print the report as JSON."
    )
    parser.add_argument("pack", metavar="PACK", help="a Faultbook rules.json")
    parser.add_argument(
        "logs", metavar="LOG", nargs="+", help="a log file, or - for standard input"
    )
    parser.add_argument("--exit-status", type=int, metavar="N", help="the job's exit status")
    parser.add_argument("--state", help="the scheduler's state for the job, such as TIMEOUT")
    arguments = parser.parse_args()
    facts = {"state": arguments.state, "exit_status": arguments.exit_status}
    try:
        scanner = Scanner(_read_file(arguments.pack))
        logs = [(_printable_name(path), _read_file(path)) for path in set(arguments.logs)]
        print(json.dumps(scanner.scan(logs, facts), indent=2), flush=True)
    except BrokenPipeError:
        # Python flushes standard output again as it exits. Send that to nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except PackError as error:
        parser.exit(2, f"{parser.prog}: error: {arguments.pack}: {error}\n")
    except (OSError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    return 0


if __name__ == "__main__":
    sys.exit(_main())
