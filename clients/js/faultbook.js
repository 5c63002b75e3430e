// Diagnoses a failed HPC job from its logs, with a Faultbook rule pack.
//
// This file implements docs/rule-pack.md, docs/judging.md, docs/traces.md and docs/context.md. A
// scan has five steps, and each is a section below:
//
// 1. Pack: read and check the rules.
// 2. Input: turn the bytes of each log into normalised lines.
// 3. Observe: find which messages are in the logs, and where.
// 4. Judge: decide from those observations what ended the job.
// 5. Explain: add the values from the messages, and what a tool needs to act.
//
// Some loops over hits and lines use `forEach` or an index, and some lists are made with
// `Array.from`. With `for...of` and `map`, Node spent much more time optimising those functions.
//
// It is a classic script, so that it loads in a page from file://, in a Worker and in Node. It sets
// `module.exports` if there is one, and otherwise the global `Faultbook`.

/**
 * @typedef {import("./faultbook").Amount} Amount
 * @typedef {import("./faultbook").Ending} Ending
 * @typedef {import("./faultbook").Evidence} Evidence
 * @typedef {import("./faultbook").Facts} Facts
 * @typedef {import("./faultbook").Finding} Finding
 * @typedef {import("./faultbook").CodeLocation} CodeLocation
 * @typedef {import("./faultbook").Log} InputLog
 * @typedef {import("./faultbook").Report} Report
 * @typedef {import("./faultbook").Role} Role
 * @typedef {import("./faultbook").SkippedRule} SkippedRule
 * @typedef {import("./faultbook").Suspect} Suspect
 * @typedef {Record<string, any>} Json
 * @typedef {Map<string, string>} Captures
 * @typedef {[number, number]} Run The first and the last of some consecutive ranks or lines.
 */

(function () {
  "use strict";

  // These constants have the same names and values in the Rust and Python scanners.

  /** A longer line is folded into pieces of at most this many bytes. */
  const LONGEST_LINE = 2000;
  /** The most bytes between the "[" of a colour code and its final letter. */
  const LONGEST_COLOUR_PARAMETERS = 32;
  /** The most prefixes, such as a rank or a time, that are marked on one line. */
  const MOST_PREFIXES = 8;
  /** The characters that each line of `within` may cover. It matters when line breaks were lost. */
  const CHARACTERS_PER_LINE = 250;
  /** The most line breaks that one match may cross. */
  const LONGEST_SPAN = 100;
  /** The largest `within`. */
  const WIDEST_WINDOW = 200;
  /** The version of judging that this client does. */
  const JUDGING_VERSION = 1;
  /** The largest `most` of an aside. */
  const LONGEST_ASIDE = 200;
  /** The number of a signature's hits that are kept for each amount of progress. */
  const HITS_PER_PROGRESS = 3;
  /** The most hits of one signature that a finding cites, beside one that was survived. */
  const EVIDENCE_PER_SIGNATURE = 3;
  /** The most pieces of evidence in one finding. */
  const MOST_EVIDENCE = 5;
  /** The first number that is too large for a rank. It is likely a process id or a time. */
  const RANKS_END = 10000000;
  /** The most host names in one finding. */
  const MOST_HOSTS = 20000;
  /** The most characters in a host name. */
  const LONGEST_HOST = 255;
  /** The fewest ranks that must fail in the same way before another rank can be the odd one. */
  const SMALLEST_CROWD = 3;
  /** The lowest priority of a specific cause. A report with such a cause needs no suspects. */
  const SPECIFIC = 60;
  /** The priority of an exception. From here up, a message says something of why the job failed. */
  const EXCEPTION = 35;
  /** The priority of a bare kill. */
  const KILL = 30;
  /** The priority of a notice, and of an error that the job survived. */
  const NOTICE = 10;
  /** The most lines above a crash at which a known error can end, and still lead. */
  const REASON_BEFORE_CRASH = 20;
  /** The same for a hint, which is weaker evidence. */
  const HINT_BEFORE_CRASH = 3;
  /** The most lines between a banner and its reason, or between a complaint and a death. */
  const NEARBY = 20;
  /** The number of lines that count as the end of a log. */
  const ENDING = 50;
  /** The most suspect lines in a report. */
  const MOST_SUSPECTS = 3;
  /** The number of lines that a report shows of a log's ending. */
  const ENDING_LINES = 3;
  /** The most endings in a report: enough for standard output and standard error. */
  const MOST_ENDINGS = 2;
  /** The version of reading traces that this client does. */
  const TRACES_VERSION = 1;
  /** The number of lines that are read for traces on each side of a message's first line. */
  const TRACE_REACH = 200;
  /** The most other lines between a message and a trace that belongs to it. */
  const TRACE_DISTANCE = 10;
  /** The number of the first findings that are searched for a trace. */
  const MOST_TRACED = 3;
  /** The number of a log's last lines that are searched for the signs of a trace. */
  const TAIL_LINES = 6;
  /** The most lines that are added on each side of a wrapped message. */
  const MOST_WRAPPED = 5;
  /** The most addresses in one command. */
  const MOST_ADDRESSES = 20;
  /** The version of reading the context that this client does. */
  const CONTEXT_VERSION = 1;
  /** The number of logs of a job that has one for standard output and one for standard error. */
  const PAIR_OF_LOGS = 2;
  /** The most digits in a number. Sums of such numbers cannot overflow. */
  const MOST_DIGITS = 9;
  /** How often the last line of output must repeat for a remark. */
  const FEWEST_REPEATS = 40;
  /** The fewest seconds that a bar must have run and have left, for its estimate to be given. */
  const SHORTEST_ESTIMATE = 10;
  /** The fewest seconds that a bar must have run to be taken for the whole job. */
  const SHORTEST_JOB = 300;
  /** The lowest count from which the pace of a run is estimated. */
  const LOWEST_PACED_COUNT = 3;
  /** The most seconds without a time stamp in which a job counts as still printing. */
  const SHORTEST_PAUSE = 120;
  /** The most lines of output after the last time stamp of a job that counts as silent. */
  const MOST_UNSTAMPED = 5;
  /** A time stamp up to this line is taken for the start of the job. */
  const LAST_OPENING_LINE = 10;
  /** The most seconds by which a time stamp can be older than the stop: 31 days. */
  const OLDEST_STAMP = 2678400;
  /** The most seconds by which a time zone differs from UTC: 14 hours. */
  const WIDEST_ZONE = 50400;
  /** Most time zones differ by a multiple of this many seconds. */
  const ZONE_STEP = 1800;

  /**
   * Adds an item to the list under a key.
   * @template K, V
   * @param {Map<K, V[]>} lists
   * @param {K} key
   * @param {V} item
   */
  function append(lists, key, item) {
    const list = lists.get(key);
    if (list) list.push(item);
    else lists.set(key, [item]);
  }

  /**
   * Adds an amount to the total under a key.
   * @template K
   * @param {Map<K, number>} totals
   * @param {K} key
   * @param {number} amount
   */
  function addTo(totals, key, amount) {
    totals.set(key, (totals.get(key) ?? 0) + amount);
  }

  /**
   * Returns a function that works out its answer only once for each text. Logs repeat their lines.
   * @template T
   * @param {(text: string) => T} workOut
   * @returns {(text: string) => T}
   */
  function remembering(workOut) {
    /** @type {Map<string, T>} */
    const answers = new Map();
    return (text) => {
      let answer = answers.get(text);
      if (answer === undefined) {
        answer = workOut(text);
        answers.set(text, answer);
      }
      return answer;
    };
  }

  /**
   * Compares two texts for sorting, in the same way in every locale.
   * @param {string} a
   * @param {string} b
   */
  function compareText(a, b) {
    if (a === b) return 0;
    return a < b ? -1 : 1;
  }

  /**
   * Returns a field of a JSON object, but not an inherited one, such as "constructor".
   * @param {Json | undefined} object
   * @param {string} key
   */
  function ownField(object, key) {
    return object && Object.prototype.hasOwnProperty.call(object, key) ? object[key] : undefined;
  }

  /**
   * Returns the index of the first of some ascending numbers that is at least `least`.
   * If there is none, it returns their count.
   * @param {number[]} numbers
   * @param {number} least
   */
  function firstAtLeast(numbers, least) {
    let low = 0;
    let high = numbers.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (numbers[middle] < least) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * Returns some numbers in ascending order, each of them once.
   * @param {number[]} numbers
   */
  function sortedOnce(numbers) {
    return [...new Set(numbers)].sort((a, b) => a - b);
  }

  // ---- Pack: read and check the rules ----

  /** The pack is truncated, is not a rule pack, or needs a later client. */
  class PackError extends Error {
    /** @param {string} message */
    constructor(message) {
      super(message);
      this.name = "PackError";
    }
  }

  // A shape describes the JSON that is allowed in one place. It is one of these:
  // - the name of a type, "integer", or "count" for an integer that is not negative;
  // - a set of the allowed words;
  // - a list that holds the shape of every item;
  // - an object of fields, where "!" marks a required field, "?" marks one that may be null, and
  //   "*" stands for any field.
  const ROLE_SHAPE = new Set(["cause", "symptom", "notice"]);
  const PATTERN_SHAPE = {
    "regex!": "string",
    captures: ["string"],
    phrases: ["string"],
    span: "count",
    "template?": "string",
  };
  const SIGNATURE_SHAPE = {
    ...PATTERN_SHAPE,
    "role!": ROLE_SHAPE,
    "priority!": "integer",
    "kind?": "string",
    "says?": "string",
    "says_with_amounts?": "string",
    amounts: { "*": "string" },
    "action?": "string",
    "action_from?": "string",
    "retry?": "string",
    with: [PATTERN_SHAPE],
    unless: [PATTERN_SHAPE],
    within: "count",
    only_if_failed: "boolean",
    only_if_silent: "boolean",
    at_least: "count",
    "fact?": "string",
    requires: ["string"],
    index: "count",
  };
  const RULE_SHAPE = {
    "title!": "string",
    "role!": ROLE_SHAPE,
    "action!": "string",
    "url!": "string",
    "signatures!": [SIGNATURE_SHAPE],
    more_signatures: [SIGNATURE_SHAPE],
    facts: [SIGNATURE_SHAPE],
    summary: "string",
    area: "string",
    components: ["string"],
    "certainty?": "string",
    who: ["string"],
    "machine_fault?": "boolean",
    "capture_kinds?": { "*": "string" },
    "note?": "string",
    aliases: ["string"],
    "withdrawn?": "string",
    sources: [{ "url!": "string", shows: "string" }],
    body: "string",
    explains: ["string"],
    requires: ["string"],
  };
  const CLUE_SHAPE = {
    ...PATTERN_SHAPE,
    "weight!": "integer",
    "reason?": { ...PATTERN_SHAPE, "weight!": "integer", last: "boolean" },
  };
  const TABLE_SHAPE = {
    "values!": { "*": "string" },
    actions: { "*": "string" },
    title: "string",
    source: "string",
  };
  const PACK_SHAPE = {
    "rules!": [{ "id!": "string" }],
    version: "string",
    requires: ["string"],
    prefixes: ["string"],
    places: { line: [PATTERN_SHAPE], file_name: [PATTERN_SHAPE], header: [PATTERN_SHAPE] },
    tables: { "*": TABLE_SHAPE },
    units: { "*": { "base!": "string", "factor!": "count" } },
    translations: {
      credit: "string",
      messages: [{ "regex!": "string", "phrases!": ["string"], "english!": ["string"] }],
    },
    suspects: {
      clues: [CLUE_SHAPE],
      before_symptom: ["integer"],
      far_from_end: "integer",
      odd_rank: "integer",
      looks_fatal: "integer",
      lowest: "integer",
    },
  };
  const ASIDE_SHAPE = {
    "start!": PATTERN_SHAPE,
    "end?": "string",
    most: "count",
    quoted: "boolean",
    added: "boolean",
    starts_run: "boolean",
    ends_run: "boolean",
  };
  const JUDGING_SHAPE = {
    quotes: ["string"],
    asides: [ASIDE_SHAPE],
    lines: [{ "regex!": "string", weight: "count" }],
    other_line: "count",
    some_progress: "count",
    burst_gap: "count",
    real_progress: "count",
    new_run: "count",
    good_states: ["string"],
    not_started: ["integer"],
    chains: [{ first: ["string"], then: ["string"], enclosing: ["string"], lasting: "boolean" }],
  };
  const LINE_FORM_SHAPE = {
    ...PATTERN_SHAPE,
    "is!": new Set(["start", "next", "frame", "detail", "end"]),
    weight: "integer",
  };
  const DIALECT_SHAPE = {
    name: "string",
    language: "string",
    gap: "count",
    innermost_last: "boolean",
    needs_start: "boolean",
    interleaves: "boolean",
    "top_level?": "string",
    separators: ["string"],
    lines: [LINE_FORM_SHAPE],
  };
  const LANGUAGE_SHAPE = {
    mangled: "boolean",
    names_only: "boolean",
    names: ["string"],
    files: ["string"],
    modules: ["string"],
    functions: ["string"],
    helpers: ["string"],
  };
  const TRACES_SHAPE = {
    labels: ["string"],
    tails: ["string"],
    needless: ["string"],
    advice: [{ when: { "*": "string" }, action: "string" }],
    wraps: [{ upper: "string", lower: "string" }],
    commands: { addresses: "string", symbol: "string", core: "string" },
    dialects: [DIALECT_SHAPE],
    languages: { "*": LANGUAGE_SHAPE },
  };
  const SIGN_SHAPE = {
    name: "string",
    if: ["string"],
    find: PATTERN_SHAPE,
    in: "string",
    pick: "string",
    since: "string",
    until: "string",
    with: "string",
    without: "string",
    formula: "string",
  };
  const CONTEXT_SHAPE = {
    job_in_message: "string",
    job_in_name: "string",
    not_output: "string",
    other_times: "string",
    months: ["string"],
    bars: [PATTERN_SHAPE],
    counters: [PATTERN_SHAPE],
    times: [PATTERN_SHAPE],
    stop_only: ["string"],
    sentences: { "*": "string" },
    more_time: { "*": "string" },
    also_stops: ["string"],
    progress_readings: ["string"],
    sizes: { "*": "count" },
    signs: [SIGN_SHAPE],
    readings: [
      { name: "string", if: ["string"], says: "string", action: "string", replaces: ["string"] },
    ],
  };

  /** The kinds of message that a cause or a symptom can have. A notice can only be "harmless". */
  const FAILURE_KINDS = ["setup", "error", "death", "crash", "exit", "stop", "hint"];
  /** The kinds after which a job can go on as if nothing had happened. */
  const SURVIVABLE_KINDS = ["setup", "error", "hint"];
  /** The kind of a signature that has none. */
  const NO_KIND = "";

  /**
   * Tells whether a JSON value is of the type that a shape asks for. It does not look inside.
   * @param {any} value
   * @param {any} shape
   */
  function hasType(value, shape) {
    if (shape === "integer") return Number.isInteger(value);
    if (shape === "count") return Number.isInteger(value) && value >= 0;
    if (typeof shape === "string") return typeof value === shape;
    if (Array.isArray(shape)) return Array.isArray(value);
    return typeof value === "object" && value !== null && !Array.isArray(value);
  }

  /**
   * Returns the first way in which a JSON value differs from a shape, or nothing if it fits.
   * @param {any} value
   * @param {any} shape
   * @param {string} name
   * @returns {string | undefined}
   */
  function shapeProblem(value, shape, name) {
    if (shape instanceof Set) {
      return shape.has(value) ? undefined : `\`${value}\` is an unknown ${name}`;
    }
    if (!hasType(value, shape)) return `\`${name}\` has the wrong type`;
    if (typeof shape === "string") return undefined;
    if (!Array.isArray(shape)) return fieldsProblem(value, shape);
    for (let index = 0; index < value.length; index++) {
      const problem = shapeProblem(value[index], shape[0], name);
      if (problem) return problem;
    }
    return undefined;
  }

  /** @type {Map<Json, {name: string, mark: string, shape: any}[]>} */
  const FIELDS_OF_SHAPES = new Map();

  /**
   * Returns the fields of a shape, with each name apart from its "!" or "?".
   * @param {Json} shape
   */
  function fieldsOf(shape) {
    let fields = FIELDS_OF_SHAPES.get(shape);
    if (!fields) {
      fields = Object.keys(shape).map((key) => {
        const [name, mark] = key.split(/([!?])/);
        return { name, mark, shape: shape[key] };
      });
      FIELDS_OF_SHAPES.set(shape, fields);
    }
    return fields;
  }

  /**
   * Returns the first problem with the fields of a JSON object, or nothing if they fit.
   * @param {Json} value
   * @param {Json} shape
   * @returns {string | undefined}
   */
  function fieldsProblem(value, shape) {
    const fields = shape["*"]
      ? Object.keys(value).map((name) => ({ name, mark: "", shape: shape["*"] }))
      : fieldsOf(shape);
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index];
      const given = value[field.name];
      if (given === undefined) {
        if (field.mark === "!") return `\`${field.name}\` is missing`;
      } else if (given !== null || field.mark !== "?") {
        const problem = shapeProblem(given, field.shape, field.name);
        if (problem) return problem;
      }
    }
    return undefined;
  }

  /**
   * Parses the text of a pack as JSON.
   * @param {string} source
   */
  function parsePack(source) {
    const text = source.trim(); // This drops a byte order mark too.
    try {
      return JSON.parse(text);
    } catch (error) {
      if (!text || text.startsWith("{")) {
        throw new PackError(`the rule pack is truncated or damaged: ${error}`);
      }
      throw new PackError("not a Faultbook rule pack: it is not JSON");
    }
  }

  /**
   * Returns a pack's JSON, after checking everything in it except the single rules.
   * @param {any} source
   * @returns {Json}
   */
  function readPack(source) {
    if (ArrayBuffer.isView(source)) {
      source = UTF8.decode(toUtf8(/** @type {Uint8Array} */ (source)));
    }
    const pack = typeof source === "string" ? parsePack(source) : source;
    const version = pack?.schema_version;
    if (typeof version !== "string") {
      throw new PackError("not a Faultbook rule pack: it has no `schema_version`");
    }
    if (version.split(".")[0] !== "1") {
      const quoted = JSON.stringify(version);
      throw new PackError(`the rule pack has schema version ${quoted}, and this client reads 1.x`);
    }
    const problem = shapeProblem(pack, PACK_SHAPE, "pack");
    if (problem) throw new PackError(`not a Faultbook rule pack: ${problem}`);
    return pack;
  }

  /**
   * Returns the first feature that a pack, rule or signature requires and this client lacks.
   * @param {Json} owner
   * @param {boolean} canJudge
   */
  function firstMissing(owner, canJudge) {
    /** @type {string[]} */
    const requires = owner.requires ?? [];
    return requires.find((feature) => feature !== "judging" || !canJudge);
  }

  /**
   * Returns why this client cannot use a rule, or nothing if it can.
   * @param {Json} rule
   * @param {boolean} canJudge
   */
  function reasonToSkip(rule, canJudge) {
    const problem = shapeProblem(rule, RULE_SHAPE, "rule");
    if (problem) return problem;
    const feature = firstMissing(rule, canJudge);
    return feature === undefined ? undefined : `it requires the feature \`${feature}\``;
  }

  /**
   * Returns a rule's `signatures` and `more_signatures` as one list of those that can be used.
   * @param {Json} rule
   * @param {boolean} canJudge
   */
  function putTogether(rule, canJudge) {
    const specs = [...rule.signatures];
    for (const spec of rule.more_signatures ?? []) specs.splice(spec.index ?? 0, 0, spec);
    return specs.filter((spec) => firstMissing(spec, canJudge) === undefined);
  }

  /**
   * Returns a signature's kind, if it is known and suits the signature's role.
   * @param {Json} spec
   * @returns {string}
   */
  function usableKind(spec) {
    const kinds = spec.role === "notice" ? ["harmless"] : FAILURE_KINDS;
    return kinds.includes(spec.kind) ? spec.kind : NO_KIND;
  }

  /**
   * Node 20 first compiles a regex for an interpreter, which takes longer than making machine code.
   * It skips that for a text of this length (`kTierUpForSubjectLengthValue` in the source of V8).
   */
  const LONG_TEXT = " ".repeat(1000);

  /**
   * Compiles a regex of the pack. Throws a `PackError` if that fails.
   * @param {string} regex
   * @param {string} flags
   * @param {boolean} willRun If not, the engine only checks the syntax.
   */
  function compile(regex, flags, willRun = true) {
    try {
      const compiled = new RegExp(regex, flags);
      compiled.lastIndex = LONG_TEXT.length;
      if (willRun) compiled.test(LONG_TEXT);
      return compiled;
    } catch (error) {
      throw new PackError(`a regex does not compile: ${error}`);
    }
  }

  /** An escape, a set, a choice of words or a word that is not optional, or any other character. */
  const REGEX_TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|(?:\(\?:([A-Za-z|]+)\)|([A-Za-z]+))(?![?*{])|./gs;
  /** The escapes that go on with letters which do not stand for themselves. */
  const LONG_ESCAPE = /\\[ckpPux]/;
  /** A shorter word is on too many lines to be worth a search. */
  const SHORTEST_WORD = 3;

  /**
   * Returns lists of words, such that each match of a regex has a word of every list.
   * For `[Ll]oss = (?:nan|NaN)`, they are `[["oss"], ["nan", "NaN"]]`.
   * @param {string} regex
   */
  function requiredWords(regex) {
    if (LONG_ESCAPE.test(regex)) return [];
    const lists = [];
    let depth = 0;
    for (const [token, choice, word] of regex.matchAll(REGEX_TOKEN)) {
      if (token === "(") depth++;
      if (token === ")") depth--;
      if (depth > 0) continue;
      if (token === "|") return [];
      const words = (choice ?? word ?? "").split("|");
      if (words.every(({ length }) => length >= SHORTEST_WORD)) lists.push(words);
    }
    return lists;
  }

  /**
   * Joins matched text into one line, without the prefixes of its later lines.
   * @param {string} text
   */
  function unwrap(text) {
    return text.replace(/\n.*\t|[\n\t]/g, " ").trim();
  }

  /** A regex of the pack, with the names of its captures and the phrases that a match holds. */
  class Pattern {
    /** @param {Json} spec */
    constructor(spec) {
      this.spec = spec;
      /** @type {string} */
      this.source = spec.regex;
      /** @type {number} */
      this.span = Math.min(spec.span ?? 0, LONGEST_SPAN);
      /** @type {string[]} */
      this.captureNames = spec.captures ?? [];
      /** @type {string[]} */
      this.phrases = spec.phrases ?? [];
      /** @type {string[][] | undefined} The words of each phrase, once they have been needed. */
      this.words = undefined;
      /** @type {RegExp | undefined} */
      this.compiled = undefined;
      this.isWellFormed = false;
    }

    /** Throws a `PackError` if the regex is malformed. This is cheaper than compiling it. */
    checkSyntax() {
      if (!this.isWellFormed) compile(this.source, "gm", false);
      this.isWellFormed = true;
    }

    /** Returns the regex. It is compiled on first use, as most scans need few of them. */
    regex() {
      if (!this.compiled) this.compiled = compile(this.source, "gm");
      return this.compiled;
    }

    /**
     * Returns the first match that starts at or after a position.
     * @param {string} text
     */
    exec(text, position = 0) {
      const regex = this.regex();
      regex.lastIndex = position;
      return regex.exec(text);
    }

    /**
     * Tells whether it matches anywhere in a text.
     * @param {string} text
     */
    test(text) {
      const regex = this.regex();
      regex.lastIndex = 0;
      return regex.test(text);
    }

    /**
     * Adds the groups that took part in a match to `captures`. An earlier capture keeps its name.
     * @param {RegExpExecArray} match
     * @param {Captures} captures
     */
    addCaptures(match, captures) {
      for (let index = 0; index < this.captureNames.length; index++) {
        const name = this.captureNames[index];
        const text = match[index + 1];
        if (text !== undefined && !captures.has(name)) captures.set(name, unwrap(text));
      }
    }

    /** Returns the words of each phrase, longest first. A long word is the fastest to look for. */
    wordsOfPhrases() {
      if (!this.words) {
        // Without phrases it can match on any line, and every line has the empty word.
        this.words = Array.from(this.phrases.length > 0 ? this.phrases : [""], (phrase) =>
          phrase.split(" ").sort((a, b) => b.length - a.length),
        );
      }
      return this.words;
    }

    /**
     * Tells whether the phrases allow a match in a text. This is cheaper than the regex.
     * @param {string} text
     */
    mayMatch(text) {
      const phrases = this.wordsOfPhrases();
      for (let index = 0; index < phrases.length; index++) {
        if (hasAll(text, phrases[index])) return true;
      }
      return false;
    }
  }

  /**
   * Tells whether a text has each of some words.
   * @param {string} text
   * @param {string[]} words
   */
  function hasAll(text, words) {
    for (let index = 0; index < words.length; index++) {
      if (!text.includes(words[index])) return false;
    }
    return true;
  }

  /**
   * Makes a pattern from each item of a list in the pack.
   * @param {Json[]} specs
   */
  function patterns(specs = []) {
    return Array.from(specs, (spec) => new Pattern(spec));
  }

  /** A pattern that recognises one message of a rule. */
  class Signature extends Pattern {
    /**
     * @param {Json} spec
     * @param {Json} rule
     * @param {boolean} canJudge
     * @param {number} number Its place in the pack's order.
     */
    constructor(spec, rule, canJudge, number) {
      super(spec);
      this.number = number;
      this.rule = rule;
      this.kind = canJudge ? usableKind(spec) : NO_KIND;
      /** @type {Role} */
      this.role = spec.role;
      /** @type {number} */
      this.priority = spec.priority;
      /** @type {boolean} */
      this.onlyIfFailed = spec.only_if_failed ?? false;
      /**
       * Within this many lines of a match, all of `required` and none of `forbidden` must match.
       * @type {number}
       */
      this.within = Math.min(spec.within ?? 0, WIDEST_WINDOW);
      this.required = patterns(spec.with);
      this.forbidden = patterns(spec.unless);
    }
  }

  /** A pattern that makes a line more suspect, or less so if its weight is negative. */
  class Clue extends Pattern {
    /** @param {Json} spec */
    constructor(spec) {
      super(spec);
      /** @type {number} */
      this.weight = spec.weight;
      /** A clue with a reason is a banner: the real complaint is on a line below it. */
      this.reason = spec.reason ? new Pattern(spec.reason) : undefined;
    }
  }

  /** The first line of a group of lines that is not the job's own output. */
  class Aside extends Pattern {
    /** @param {Json} spec */
    constructor(spec) {
      super(spec.start);
      this.end = typeof spec.end === "string" ? compile(spec.end, "") : undefined;
      this.most = Math.min(spec.most ?? 0, LONGEST_ASIDE);
      this.quoted = Boolean(spec.quoted);
      this.added = Boolean(spec.added);
      this.startsRun = Boolean(spec.starts_run);
      this.endsRun = Boolean(spec.ends_run);
    }
  }

  /** A message that programs print in the user's language. */
  class TranslatedMessage {
    /** @param {{regex: string, phrases: string[], english: string[]}} spec */
    constructor(spec) {
      this.spec = spec;
      /** @type {RegExp | undefined} */
      this.compiled = undefined;
    }

    /**
     * Replaces the first match in a line by the English texts, with the groups between them.
     * @param {string} line
     */
    inEnglish(line) {
      if (!this.compiled) this.compiled = compile(this.spec.regex, "");
      const match = this.compiled.exec(line);
      if (!match) return line;
      const groups = match.slice(1).filter((group) => group !== undefined);
      const english = this.spec.english.map((text, index) => text + (groups[index] ?? "")).join("");
      return line.slice(0, match.index) + english + line.slice(match.index + match[0].length);
    }
  }

  /** A pack's `translations`: how to put the messages in other languages back into English. */
  class Translations {
    /** @param {{messages?: TranslatedMessage["spec"][]}} spec */
    constructor({ messages = [] }) {
      this.messages = messages.map((message) => new TranslatedMessage(message));
      const phrases = messages.flatMap((message) => message.phrases);
      /** The index looks for these phrases. The others are given away by their foreign letters. */
      this.asciiPhrases = phrases.filter((phrase) => !/[\x80-\uffff]/.test(phrase));
    }

    /**
     * Takes some lines by their indexes, and returns those that have a message, in English.
     * @param {Map<number, string>} originals
     */
    translate(originals) {
      const text = [...new Set(originals.values())].join("\n");
      /** @type {Map<number, string>} */
      const english = new Map();
      for (const message of this.messages) {
        const phrases = message.spec.phrases.filter((phrase) => text.includes(phrase));
        if (phrases.length === 0) continue;
        for (const [line, original] of originals) {
          if (!phrases.some((phrase) => original.includes(phrase))) continue;
          english.set(line, message.inEnglish(english.get(line) ?? original));
        }
      }
      return english;
    }
  }

  /**
   * Failures of one step, and what a later step then reports. Each list has the ids of rules.
   * @typedef {{first?: string[], then?: string[], enclosing?: string[], lasting?: boolean}} Chain
   */

  /** A pack's `judging`: how to measure what a log printed after a message. */
  class Judging {
    /** @param {Json} spec */
    constructor(spec) {
      /** @type {{quotes?: string[], asides?: Json[], lines?: Json[]}} */
      const { quotes = [], asides = [], lines = [] } = spec;
      this.quotes = quotes.map((regex) => compile(regex, ""));
      this.asides = asides.map((aside) => new Aside(aside));
      /** @type {{regex: RegExp, weight: number}[]} */
      this.lines = lines.map(({ regex, weight = 0 }) => ({ regex: compile(regex, ""), weight }));
      /** @type {number} */
      this.otherLine = spec.other_line ?? 0;
      /** @type {number} */
      this.someProgress = spec.some_progress ?? 0;
      /** @type {number} */
      this.burstGap = spec.burst_gap ?? 0;
      /** @type {number} */
      this.realProgress = spec.real_progress ?? 0;
      /** @type {number} */
      this.newRun = spec.new_run ?? 0;
      /** @type {(string | undefined)[]} */
      this.goodStates = spec.good_states ?? [];
      /** @type {(number | undefined)[]} */
      this.notStarted = spec.not_started ?? [];
      /** @type {Chain[]} */
      this.chains = spec.chains ?? [];
    }

    /**
     * Returns the most progress that is measured after a message of this kind.
     * @param {string} kind
     */
    mostProgress(kind) {
      if (kind === NO_KIND || kind === "harmless") return 0;
      return kind === "stop" ? this.newRun : Math.min(this.realProgress, this.newRun);
    }

    /**
     * Tells whether a message of this kind counts as a failure after so much progress.
     * @param {string} kind
     * @param {number} progress
     */
    canEndARun(kind, progress) {
      if (SURVIVABLE_KINDS.includes(kind)) return progress < this.mostProgress(kind);
      return FAILURE_KINDS.includes(kind);
    }
  }

  /** A pattern for one kind of line in a trace. */
  class LineForm extends Pattern {
    /**
     * @param {Json} spec
     * @param {Json} dialect
     * @param {number} dialectNumber
     */
    constructor(spec, dialect, dialectNumber) {
      super(spec);
      this.dialectNumber = dialectNumber;
      /** @type {string} */
      this.role = spec.is;
      /** @type {number} */
      this.weight = spec.weight ?? 0;
      /** @type {string[]} */
      this.separators = dialect.separators ?? [];
      const beginners = dialect.needs_start ? ["start"] : ["start", "next", "frame"];
      /** Whether such a line can be the first of a trace. */
      this.canBegin = beginners.includes(this.role);
    }
  }

  /** A regex that matches nothing. */
  const NEVER = /(?!)/;

  /** A part of the pack whose regexes are compiled when they are first needed. */
  class Section {
    /** @param {Json} spec */
    constructor(spec) {
      this.spec = spec;
      /** @type {Map<string, RegExp>} */
      this.compiled = new Map();
    }

    /**
     * Returns the first match of a regex. One that does not compile never matches.
     * @param {string} regex
     * @param {string} text
     */
    search(regex, text) {
      let compiled = this.compiled.get(regex);
      if (!compiled) {
        try {
          compiled = compile(regex, "m");
        } catch {
          compiled = NEVER;
        }
        this.compiled.set(regex, compiled);
      }
      return compiled.exec(text);
    }

    /**
     * Returns the groups that took part in the match of the first regex that matches.
     * @param {string[] | undefined} regexes
     * @param {string} text
     */
    groups(regexes, text) {
      for (let index = 0; regexes && index < regexes.length; index++) {
        const match = this.search(regexes[index], text);
        if (match) return match.slice(1).filter((group) => group !== undefined);
      }
      return undefined;
    }
  }

  /** A pack's `traces`: how to find the user's own frame in a stack trace. */
  class Traces extends Section {
    /** @param {Json} spec */
    constructor(spec) {
      super(spec);
      /** @type {Json[]} */
      this.dialects = spec.dialects ?? [];
      /** The forms of the lines of all dialects, in the order in which they are tried. */
      this.forms = this.dialects.flatMap((dialect, number) =>
        Array.from(dialect.lines ?? [], (spec) => new LineForm(spec, dialect, number)),
      );
    }

    /**
     * Returns the last of some prefixes that names a process.
     * @param {string} prefixes
     */
    labelIn(prefixes) {
      const lastFirst = prefixes.split("\t").reverse();
      return lastFirst.find((prefix) => prefix && this.groups(this.spec.labels, prefix)) ?? "";
    }

    /**
     * Replaces a text by the groups of each regex that matches it, in turn.
     * @param {string[] | undefined} regexes
     * @param {string} text
     * @param {string} joint
     */
    rewrite(regexes, text, joint) {
      regexes?.forEach((regex) => (text = this.groups([regex], text)?.join(joint) ?? text));
      return text;
    }
  }

  /**
   * Returns what stands before and after the first separator, which must be there.
   * @param {string} text
   * @param {string} separator
   */
  function splitOnce(text, separator) {
    const index = text.indexOf(separator);
    return [text.slice(0, index), text.slice(index + separator.length)];
  }

  /**
   * One item of an `if`, with the words on each side of its operator.
   * @typedef {{operator: "<" | "is" | "no" | "has", left: string[], right: string[]}} Condition
   */

  /**
   * Takes a condition apart. Only a formula and the right side of `is` have several words.
   * @param {string} text
   * @returns {Condition}
   */
  function readCondition(text) {
    if (text.includes(" < ")) {
      const [smaller, larger] = splitOnce(text, " < ");
      return { operator: "<", left: smaller.split(" "), right: larger.split(" ") };
    }
    if (text.includes(" is ")) {
      const [name, words] = splitOnce(text, " is ");
      return { operator: "is", left: [name], right: words.split(" ") };
    }
    if (text.startsWith("no ")) {
      return { operator: "no", left: [], right: [text.slice("no ".length)] };
    }
    return { operator: "has", left: [], right: [text] };
  }

  /**
   * Returns the first name that must have a value for some conditions to hold, if they show one.
   * One look-up of it rules out most signs and readings.
   * @param {Condition[]} conditions
   */
  function firstNeeded(conditions) {
    return conditions.find(({ operator }) => operator === "has")?.right[0];
  }

  /** A sentence or an action that the context gives if its conditions hold. */
  class ContextReading {
    /** @param {Json} spec */
    constructor(spec) {
      this.spec = spec;
      /** @type {string} */
      this.name = spec.name ?? "";
      // Each hole needs a value too. Testing that is cheaper than trying to fill the hole.
      const holes = `${spec.says ?? ""} ${spec.action ?? ""}`.matchAll(HOLE);
      const names = Array.from(holes, (hole) => hole[1]);
      this.conditions = [...(spec.if ?? []), ...names].map(readCondition);
      this.needs = firstNeeded(this.conditions);
    }
  }

  /** Something that the context looks for or works out, to give it a name. */
  class Sign {
    /** @param {Json} spec */
    constructor(spec) {
      /** @type {string} */
      this.name = spec.name ?? "";
      this.conditions = Array.from(spec.if ?? [], readCondition);
      this.needs = firstNeeded(this.conditions);
      this.pattern = spec.find ? new Pattern(spec.find) : undefined;
      /** @type {string[]} */
      this.formula = (spec.formula ?? "1").split(" ");
      /** @type {string} */
      this.in = spec.in ?? "";
      /** @type {string | undefined} */
      this.pick = spec.pick;
      /** @type {string | undefined} */
      this.since = spec.since;
      /** @type {string | undefined} */
      this.until = spec.until;
      /** @type {string | undefined} */
      this.with = spec.with;
      /** @type {string | undefined} */
      this.without = spec.without;
    }
  }

  /** A pack's `context`: how to read the lines before a failure. */
  class ContextRules extends Section {
    /** @param {Json} spec */
    constructor(spec) {
      super(spec);
      this.bars = patterns(spec.bars);
      this.counters = patterns(spec.counters);
      this.times = patterns(spec.times);
      /** @type {{signs?: Json[], readings?: Json[]}} */
      const { signs = [], readings = [] } = spec;
      this.signs = signs.map((sign) => new Sign(sign));
      this.readings = readings.map((reading) => new ContextReading(reading));
      /** @type {string[]} */
      this.progressReadings = spec.progress_readings ?? [];
    }

    /**
     * Returns the captures of a form, if it matches.
     * @param {Pattern} form
     * @param {string} text
     */
    captures(form, text) {
      const match = this.search(form.source, text);
      if (!match) return undefined;
      /** @type {Captures} */
      const captures = new Map();
      form.addCaptures(match, captures);
      return captures;
    }

    /**
     * Returns the captures of the first form that matches.
     * @param {Pattern[]} forms
     * @param {string} text
     */
    fields(forms, text) {
      for (let index = 0; index < forms.length; index++) {
        const captures = forms[index].mayMatch(text) && this.captures(forms[index], text);
        if (captures) return captures;
      }
      return undefined;
    }

    /**
     * Returns the captures of each line that one of some forms matches, in the lines' order.
     * @param {Pattern[]} forms
     * @param {Passage} passage
     */
    matchingLines(forms, passage) {
      /** @type {Map<number, Captures>} */
      const matching = new Map();
      sortedOnce(forms.flatMap((form) => passage.linesFor(form))).forEach((line) => {
        const fields = this.fields(forms, passage.log.normalised(line));
        if (fields) matching.set(line, fields);
      });
      return matching;
    }

    /**
     * Returns the groups that took part in the match of the regex with this key.
     * @param {string} key
     * @param {string} text
     */
    find(key, text) {
      return this.groups([this.spec[key] ?? ""], text);
    }
  }

  /**
   * Returns a field that has its own version. With another version, it may have any shape.
   * @param {Json} pack
   * @param {string} field
   * @param {number} version
   * @param {Json} shape
   * @returns {Json | undefined}
   */
  function readIfKnown(pack, field, version, shape) {
    if (pack[field]?.version !== version) return undefined;
    const problem = shapeProblem(pack[field], shape, field);
    if (problem) throw new PackError(`not a Faultbook rule pack: ${problem}`);
    return pack[field];
  }

  /** A checked rule pack, with its patterns ready for use. */
  class Pack {
    /** @param {string | Uint8Array | object} source */
    constructor(source) {
      const pack = readPack(source);
      /** @type {string} */
      this.version = pack.version ?? "";
      /** @type {Json} */
      this.tables = pack.tables ?? {};
      /** @type {Json} */
      this.units = pack.units ?? {};

      const traces = readIfKnown(pack, "traces", TRACES_VERSION, TRACES_SHAPE);
      this.traces = traces && new Traces(traces);
      const context = readIfKnown(pack, "context", CONTEXT_VERSION, CONTEXT_SHAPE);
      this.context = context && new ContextRules(context);

      this.translations = new Translations(pack.translations ?? {});

      const judging = readIfKnown(pack, "judging", JUDGING_VERSION, JUDGING_SHAPE);
      this.canJudge = judging !== undefined;
      /** Without `judging`, no line is quoted and every weight is 0. */
      this.judging = new Judging(judging ?? {});
      const feature = firstMissing(pack, this.canJudge);
      if (feature !== undefined) {
        const name = JSON.stringify(feature);
        throw new PackError(`the rule pack requires the feature ${name}, which this client lacks`);
      }

      // Both lists are in the pack's order.
      /** @type {Signature[]} */
      this.signatures = [];
      /** @type {Signature[]} */
      this.factSignatures = [];
      /** @type {SkippedRule[]} */
      this.skippedRules = [];
      for (const rule of pack.rules) this.addRule(rule);

      const prefixes = pack.prefixes ?? [];
      this.prefix = compile(`^(?:${prefixes.join("|")})`, "");

      this.linePlaces = patterns(pack.places?.line);
      this.fileNamePlaces = patterns(pack.places?.file_name);
      this.headerPlaces = patterns(pack.places?.header);

      /** @type {Json} */
      this.suspectSettings = pack.suspects ?? {};
      /** @type {Json[]} */
      const clueSpecs = this.suspectSettings.clues ?? [];
      this.clues = clueSpecs.map((spec) => new Clue(spec));
      // A clue with phrases can nominate a line. The others only adjust a nominated line's score.
      this.nominatingClues = this.clues.filter((clue) => clue.phrases.length > 0);
      this.adjustingClues = this.clues.filter((clue) => clue.phrases.length === 0);
    }

    /**
     * Adds a rule's signatures, or else the reason why the rule is skipped.
     * @param {Json} rule
     */
    addRule(rule) {
      const { canJudge } = this;
      const reason = reasonToSkip(rule, canJudge);
      if (reason) {
        this.skippedRules.push({ id: rule.id, reason });
        return;
      }
      for (const spec of putTogether(rule, canJudge)) {
        this.signatures.push(new Signature(spec, rule, canJudge, this.signatures.length));
      }
      for (const spec of rule.facts ?? []) {
        if (canJudge && firstMissing(spec, canJudge) === undefined) {
          const number = this.factSignatures.length;
          this.factSignatures.push(new Signature(spec, rule, canJudge, number));
        }
      }
    }
  }

  // ---- Input: turn the bytes of each log into normalised lines ----

  const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });
  const ENCODER = new TextEncoder();
  const NUL = 0x00;
  const LINE_FEED = 0x0a;
  const CARRIAGE_RETURN = 0x0d;
  const ESCAPE = 0x1b;
  const SPACE = 0x20;
  const QUESTION_MARK = 0x3f;
  const BACKSLASH = 0x5c;
  const SMALL_N = 0x6e;
  const DELETE = 0x7f;
  /** The most bytes in a log. Its offsets must fit in 31 bits, also after translating. */
  const LARGEST_LOG = 2 ** 30;
  const GZIP_MAGIC = [0x1f, 0x8b];
  /** A file's format is judged by this many bytes. */
  const HEAD_BYTES = 512;
  /**
   * How each packed format starts. docs/clients.md names the sources. Each regex needs a byte that
   * text does not have, so a log that only starts with the same letters is still scanned.
   */
  /* eslint-disable no-control-regex -- these are binary formats */
  const PACKED_FORMATS = {
    xz: /^\xfd7zXZ\0/,
    // It has no magic number. Its settings come first, and then a size, or all ones if unknown.
    lzma: /^(?:[\0-\xe0].{4}\xff{8}|\]\0(?!\0{3}).{7}[\0-\x3f]\0{3})/s,
    // A frame, or a skippable frame, with which pzstd starts.
    Zstandard: /^(?:\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/,
    // The first block, up to the high bits of its pointer, or the end of an empty stream.
    bzip2: /^BZh[1-9](?:1AY&SY.{4}[\0-\x06\x80-\x86]|\x17rE8P\x90)/s,
    LZ4: /^\x04\x22\x4d\x18/,
    // A member, the end of an empty archive, or one of the two marks of a split archive.
    zip: /^PK(?:\x03\x04|\x05\x06|\x07\x08|00PK\x03\x04)/,
    "7-Zip": /^7z\xbc\xaf\x27\x1c/,
    // The magic of POSIX or GNU. The oldest format has none, so its mode and checksum stand in.
    tar: /^(?:.{257}ustar(?:\x0000| {2}\0)|.{100}[0-7 ]{7}\0.{40}[0-7 ]{6}\0 )/s,
  };
  /* eslint-enable no-control-regex */
  const UTF8_BOM = [0xef, 0xbb, 0xbf];
  const UTF16_LE_BOM = [0xff, 0xfe];
  const UTF16_BE_BOM = [0xfe, 0xff];
  /** The parts of a colour code, which is an escape byte and then `[0;31m` or `(B`, for example. */
  const IS_BRACKET = byteSet(/\[/);
  const IS_PARAMETER = byteSet(/[0-9;?]/);
  const IS_LETTER = byteSet(/[A-Za-z]/);
  const IS_BREAK = byteSet(/[\n\r]/);
  const IS_NOISE = IS_BREAK.map((_isBreak, byte) => Number(byte === NUL || byte === ESCAPE));
  const ASCII_CHARSET = [...ENCODER.encode("(B")];
  /** Room for flattening a line. Making a new array for each line would be slow. */
  const FLAT_LINE = new Uint8Array(LONGEST_LINE);

  /**
   * Returns a table that has 1 for each byte whose character matches a regex.
   * @param {RegExp} regex
   */
  function byteSet(regex) {
    return new Uint8Array(256).map((_zero, byte) => Number(regex.test(String.fromCharCode(byte))));
  }

  /**
   * Tells whether some bytes start with a mark.
   * @param {Uint8Array} bytes
   * @param {number[]} mark
   */
  function startsWith(bytes, mark) {
    return mark.every((byte, index) => bytes[index] === byte);
  }

  /**
   * Converts text that starts with a UTF-16 byte order mark to UTF-8, and drops the mark.
   * @param {Uint8Array} bytes
   */
  function toUtf8(bytes) {
    const isLittleEndian = startsWith(bytes, UTF16_LE_BOM);
    if (isLittleEndian || startsWith(bytes, UTF16_BE_BOM)) {
      const encoding = isLittleEndian ? "utf-16le" : "utf-16be";
      const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
      bytes = ENCODER.encode(text);
    }
    return startsWith(bytes, UTF8_BOM) ? bytes.subarray(UTF8_BOM.length) : bytes;
  }

  /**
   * Returns the length of the colour code that starts with an escape byte, or 0 if there is none.
   * @param {Uint8Array} bytes
   * @param {number} start
   */
  function colourCodeLength(bytes, start) {
    if (!IS_BRACKET[bytes[start + 1]]) {
      return startsWith(bytes.subarray(start + 1), ASCII_CHARSET) ? 1 + ASCII_CHARSET.length : 0;
    }
    let last = start + 2;
    const furthest = last + LONGEST_COLOUR_PARAMETERS;
    while (last < furthest && IS_PARAMETER[bytes[last]]) last++;
    return IS_LETTER[bytes[last]] ? last + 1 - start : 0;
  }

  /**
   * Returns the offset of the next control character, or else the end.
   * @param {DataView} view
   * @param {number} offset
   * @param {number} end
   */
  function nextControlByte(view, offset, end) {
    // This tests four bytes at a time. Taking 0x20 from a smaller byte sets its highest bit.
    while (offset + 4 <= end) {
      const word = view.getInt32(offset, true);
      if (((word - 0x20202020) & ~word & 0x80808080) !== 0) break;
      offset += 4;
    }
    while (offset < end && view.getUint8(offset) >= SPACE) offset++;
    return offset;
  }

  /**
   * Returns a view for reading four bytes at a time.
   * @param {Uint8Array} bytes
   */
  function viewOf(bytes) {
    return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /**
   * Deletes the NUL bytes and colour codes in a piece of a log, and returns the piece's new end.
   * @param {Uint8Array} bytes
   * @param {number} start
   * @param {number} end
   */
  function dropNoise(bytes, start, end) {
    let kept = start;
    for (let offset = start; offset < end; offset++) {
      const byte = bytes[offset];
      const codeLength = byte === ESCAPE ? colourCodeLength(bytes, offset) : 0;
      if (codeLength > 0) offset += codeLength - 1;
      else if (byte !== NUL) bytes[kept++] = byte;
    }
    return kept;
  }

  /**
   * Returns some bytes as printable ASCII, with single spaces between the words.
   * @param {Uint8Array} bytes
   * @param {number} start
   * @param {number} end
   * @param {boolean} isWellFormed Whether the bytes are known to be valid UTF-8.
   * @returns {string}
   */
  function flattenBytes(bytes, start, end, isWellFormed) {
    const flat = end - start <= FLAT_LINE.length ? FLAT_LINE : new Uint8Array(end - start);
    let length = 0;
    let previous = SPACE;
    for (let offset = start; offset < end; offset++) {
      let byte = bytes[offset];
      if (byte > DELETE) {
        if (!isWellFormed) return flatten(UTF8.decode(bytes.subarray(start, end)));
        if (byte < 0xc0) continue; // This is not the first byte of its character.
        const isNoBreakSpace = byte === 0xc2 && bytes[offset + 1] === 0xa0;
        byte = isNoBreakSpace ? SPACE : QUESTION_MARK;
      } else if (byte < SPACE || byte === DELETE) {
        byte = SPACE;
      } else if (byte === BACKSLASH && offset + 1 < end && bytes[offset + 1] === SMALL_N) {
        byte = SPACE;
        offset++;
      }
      if (byte !== SPACE || previous !== SPACE) flat[length++] = byte;
      previous = byte;
    }
    return UTF8.decode(flat.subarray(0, length)).trimEnd();
  }

  /**
   * Returns a text as printable ASCII, with single spaces between its words.
   * @param {string} text
   */
  function flatten(text) {
    const bytes = ENCODER.encode(text);
    return flattenBytes(bytes, 0, bytes.length, true);
  }

  /**
   * A line with a tab after each of its prefixes, and its content: the line without them.
   * @typedef {{marked: string, content: string}} NormalisedLine
   */

  /**
   * Finds the prefixes of a flat line, such as a rank or a time.
   * @param {string} line
   * @param {RegExp} prefix
   * @returns {NormalisedLine}
   */
  function markPrefixes(line, prefix) {
    let prefixes = "";
    for (let count = 0; count < MOST_PREFIXES; count++) {
      const found = prefix.exec(line)?.[0];
      if (!found) break;
      prefixes += `${found.trimEnd()}\t`;
      line = line.slice(found.length).trimStart();
    }
    return { marked: prefixes + line, content: line };
  }

  /**
   * Tells whether a byte starts a character from U+00C0 to U+D7FF, without U+2000 to U+2FFF.
   * @param {number} byte
   */
  function startsForeignLetter(byte) {
    return byte >= 0xc3 && byte <= 0xed && byte !== 0xe2;
  }

  /**
   * Returns the bytes of a log. Throws a `TypeError` for data that this client cannot read.
   * @param {InputLog} input
   */
  function bytesOf({ name, data }) {
    const given = typeof data === "string" ? ENCODER.encode(data) : data;
    if (!ArrayBuffer.isView(given)) {
      throw new TypeError(`${name}: \`data\` must be a string or a Uint8Array`);
    }
    // A plain view of the same memory is faster to slice than Node's Buffer.
    const bytes = new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
    if (bytes.length > LARGEST_LOG) {
      throw new TypeError(`${name}: it is larger than 1 GiB. Use faultbook scan`);
    }
    if (startsWith(bytes, GZIP_MAGIC)) {
      throw new TypeError(`${name}: gunzip this log before you scan it`);
    }
    const head = Reflect.apply(String.fromCharCode, null, bytes.subarray(0, HEAD_BYTES));
    for (const [packing, start] of Object.entries(PACKED_FORMATS)) {
      if (!start.test(head)) continue;
      const advice = "Unpack it first, or use faultbook scan";
      throw new TypeError(`${name}: it is packed with ${packing}. ${advice}`);
    }
    return bytes;
  }

  // Two lines have the same *outline* if they differ only in their digits. A long log mostly has
  // few outlines, so a scan can do much of its work once for each.

  /**
   * Replaces each digit among four bytes by "0".
   * @param {number} word
   */
  function digitsToZero(word) {
    // Each sum sets the highest bit of the bytes from "0" on, or from just after "9" on.
    const ascii = word & 0x7f7f7f7f;
    const digits = (ascii + 0x50505050) & ~((ascii + 0x46464646) | word) & 0x80808080;
    return word & ~Math.imul(digits >>> 7, 0x0f);
  }

  /**
   * Returns a hash with one more number mixed in.
   * @param {number} hash
   * @param {number} number
   */
  function mix(hash, number) {
    const product = Math.imul(hash ^ number, 0x9e3779b1);
    return product ^ (product >>> 15);
  }

  /**
   * Returns an empty cache for lines of a log, by their hashes. Its length is a power of two.
   * A line takes the place of one with the same slot, which only costs some repeated work.
   * @param {number} lineCount
   */
  function emptyCache(lineCount) {
    const MOST_BITS = 16;
    return new Int32Array(1 << Math.min(33 - Math.clz32(lineCount), MOST_BITS)).fill(-1);
  }

  /** Finds the lines of a log that repeat another one, exactly or in their outline. */
  class Repeats {
    /**
     * @param {{bytes: Uint8Array, starts: Int32Array, ends: Int32Array, lineCount: number}} log
     * @param {boolean} isExact
     */
    constructor({ bytes, starts, ends, lineCount }, isExact) {
      this.view = viewOf(bytes);
      this.starts = starts;
      this.ends = ends;
      this.isExact = isExact;
      /** Lines that it was asked about. */
      this.cache = emptyCache(lineCount);
    }

    /**
     * Returns a line that it was asked about before and that is like this one, or else this one.
     * @param {number} line
     */
    twinOf(line) {
      const { view, cache, isExact } = this;
      const end = this.ends[line];
      let hash = end - this.starts[line];
      for (let offset = this.starts[line]; offset + 4 <= end; offset += 4) {
        const word = view.getInt32(offset, true);
        hash = mix(hash, isExact ? word : digitsToZero(word));
      }
      const slot = hash & (cache.length - 1);
      if (cache[slot] < 0 || !this.areAlike(line, cache[slot])) cache[slot] = line;
      return cache[slot];
    }

    /**
     * Compares two lines, four bytes at a time.
     * @param {number} line
     * @param {number} other
     */
    areAlike(line, other) {
      const { view, starts, ends, isExact } = this;
      const end = ends[line];
      const distance = starts[other] - starts[line];
      if (ends[other] - end !== distance) return false;
      let at = starts[line];
      for (; at + 4 <= end; at += 4) {
        const a = view.getInt32(at, true);
        const b = view.getInt32(at + distance, true);
        if (a !== b && (isExact || digitsToZero(a) !== digitsToZero(b))) return false;
      }
      for (; at < end; at++) {
        const a = view.getUint8(at);
        const b = view.getUint8(at + distance);
        if (a !== b && (isExact || digitsToZero(a) !== digitsToZero(b))) return false;
      }
      return true;
    }
  }

  /**
   * Returns a number for the outline of each line: the index of an early line with that outline.
   * @param {Log} log
   */
  function findOutlines(log) {
    const repeats = new Repeats(log, false);
    const outlines = new Int32Array(log.lineCount);
    // An outline is mostly followed by the same one as last time. That guess saves a hash.
    const successors = new Int32Array(log.lineCount);
    for (let line = 1; line < outlines.length; line++) {
      const guess = successors[outlines[line - 1]];
      outlines[line] = repeats.areAlike(line, guess) ? guess : repeats.twinOf(line);
      successors[outlines[line - 1]] = outlines[line];
    }
    return outlines;
  }

  /**
   * Returns a copy of a list with twice the room.
   * @param {Int32Array} list
   */
  function doubled(list) {
    const larger = new Int32Array(2 * list.length);
    larger.set(list);
    return larger;
  }

  /**
   * One log. A `line` is an index that counts from 0; `numbers` has what users see.
   * Most lines of a long log are never looked at, so each is normalised when it is first needed.
   */
  class Log {
    /**
     * @param {string} name
     * @param {Uint8Array} bytes
     * @param {RegExp} prefix
     */
    constructor(name, bytes, prefix) {
      this.name = name;
      this.bytes = toUtf8(bytes);
      this.prefix = prefix;
      this.lineCount = 0;
      /** The offset in `bytes` at which each line starts. These three lists have spare room. */
      this.starts = new Int32Array(16 + (bytes.length >>> 5));
      /** The offset just after each line. */
      this.ends = new Int32Array(this.starts.length);
      /** The number of each line, which the parts of a folded line share. */
      this.numbers = new Int32Array(this.starts.length);
      /** Whether `bytes` may be changed. The caller's are copied when the first noise turns up. */
      this.isCopy = false;
      this.split();
      this.copies = new Repeats(this, true);
      /** @type {(NormalisedLine | undefined)[]} */
      this.normalisedLines = new Array(this.lineCount).fill(undefined);
      /** @type {Map<number, string>} What was printed on the lines that were put into English. */
      this.replacedLines = new Map();
      /** The English texts of those lines. */
      this.english = this.bytes;
    }

    /** Finds the lines. A carriage return starts one too, but does not raise the line number. */
    split() {
      const view = viewOf(this.bytes);
      const { length } = this.bytes;
      let number = 1;
      let start = 0;
      let followsReturn = false;
      let hasNoise = false;
      for (let offset = 0; offset <= length; offset++) {
        offset = nextControlByte(view, offset, length);
        const isLast = offset === length;
        const byte = isLast ? LINE_FEED : view.getUint8(offset);
        if (IS_NOISE[byte]) hasNoise = true;
        if (!IS_BREAK[byte]) continue;
        const end = hasNoise ? this.clean(start, offset) : offset;
        // An empty piece after a carriage return is dropped, unless it ends the log.
        if (start < end || isLast || !followsReturn) this.addPiece(start, end, number);
        followsReturn = byte === CARRIAGE_RETURN;
        if (!followsReturn) number++;
        start = offset + 1;
        hasNoise = false;
      }
    }

    /**
     * Deletes the noise in a piece, and returns its new end.
     * @param {number} start
     * @param {number} end
     */
    clean(start, end) {
      if (!this.isCopy) this.bytes = this.bytes.slice();
      this.isCopy = true;
      return dropNoise(this.bytes, start, end);
    }

    /**
     * Adds a piece as lines of at most LONGEST_LINE bytes. It is cut at a space where there is one.
     * @param {number} start
     * @param {number} end
     * @param {number} number
     */
    addPiece(start, end, number) {
      while (end - start > LONGEST_LINE) {
        const space = this.bytes.subarray(start, end).lastIndexOf(SPACE, LONGEST_LINE);
        const cut = start + (space > 0 ? space : LONGEST_LINE);
        this.addLine(start, cut, number);
        start = space > 0 ? cut + 1 : cut;
      }
      this.addLine(start, end, number);
    }

    /**
     * @param {number} start
     * @param {number} end
     * @param {number} number
     */
    addLine(start, end, number) {
      const line = this.lineCount++;
      if (line === this.starts.length) {
        this.starts = doubled(this.starts);
        this.ends = doubled(this.ends);
        this.numbers = doubled(this.numbers);
      }
      this.starts[line] = start;
      this.ends[line] = end;
      this.numbers[line] = number;
    }

    /**
     * Gives some lines another text to be matched. No line may have been normalised yet.
     * @param {Map<number, string>} english
     */
    putIntoEnglish(english) {
      this.english = ENCODER.encode([...english.values()].join(""));
      let start = 0;
      for (const [line, text] of english) {
        this.replacedLines.set(line, this.original(line));
        this.starts[line] = start;
        start += ENCODER.encode(text).length;
        this.ends[line] = start;
      }
    }

    /**
     * Returns the bytes in which a line's `starts` and `ends` count.
     * @param {number} line
     */
    bufferOf(line) {
      const { bytes, english, replacedLines } = this;
      return replacedLines.has(line) ? english : bytes;
    }

    /**
     * Returns a line as it was printed.
     * @param {number} line
     */
    original(line) {
      const { bytes, starts, ends } = this;
      return this.replacedLines.get(line) ?? UTF8.decode(bytes.subarray(starts[line], ends[line]));
    }

    /**
     * Returns the lines from `first` to `last` as they were printed.
     * @param {number} first
     * @param {number} last
     */
    originals(first, last) {
      const lines = [];
      for (let line = first; line <= last; line++) lines.push(this.original(line));
      return lines.join("\n");
    }

    /**
     * Normalises a line, unless it or a copy of it has been normalised before.
     * @param {number} line
     */
    normalise(line) {
      const bytes = this.bufferOf(line);
      const twin = bytes === this.bytes ? this.copies.twinOf(line) : line;
      let normalised = this.normalisedLines[twin];
      if (!normalised) {
        const flat = flattenBytes(bytes, this.starts[line], this.ends[line], false);
        normalised = markPrefixes(flat, this.prefix);
      }
      this.normalisedLines[line] = normalised;
      return normalised;
    }

    /**
     * Returns a normalised line, with a tab after each of its prefixes.
     * @param {number} line
     */
    normalised(line) {
      return (this.normalisedLines[line] ?? this.normalise(line)).marked;
    }

    /**
     * Returns the prefixes of a normalised line.
     * @param {number} line
     */
    prefixes(line) {
      const marked = this.normalised(line);
      return marked.slice(0, marked.length - this.content(line).length);
    }

    /**
     * Returns a normalised line without its prefixes.
     * @param {number} line
     */
    content(line) {
      return (this.normalisedLines[line] ?? this.normalise(line)).content;
    }
  }

  /** Some consecutive lines of a log, normalised and joined into one text. */
  class Passage {
    /**
     * Takes the lines from `first` to `last`, as far as the log has them.
     * @param {Log} log
     * @param {number} first
     * @param {number} last
     */
    constructor(log, first, last) {
      this.log = log;
      this.first = Math.max(first, 0);
      this.last = Math.min(last, log.lineCount - 1);
      /** The offset in `text` of each line, and one more for the end of the passage. */
      this.starts = [0];
      const lines = [];
      let offset = 0;
      for (let line = this.first; line <= this.last; line++) {
        const marked = log.normalised(line);
        lines.push(marked);
        offset += marked.length + 1;
        this.starts.push(offset);
      }
      this.text = lines.join("\n");
    }

    /**
     * Returns the line that holds an offset of `text`, by binary search.
     * @param {number} offset
     */
    lineAt(offset) {
      return this.first + firstAtLeast(this.starts, offset + 1) - 1;
    }

    /**
     * Returns the offset at which a line starts. A line above the first counts as the first.
     * @param {number} line
     */
    startOf(line) {
      return this.starts[Math.max(line - this.first, 0)];
    }

    /**
     * Returns the offset at which a line ends. A line below the last counts as the last.
     * @param {number} line
     */
    endOf(line) {
      return this.startOf(Math.min(line, this.last) + 1) - 1;
    }

    /**
     * Returns the lines on which a pattern's phrases may allow a match, in order.
     * @param {Pattern} pattern
     */
    linesFor(pattern) {
      const phrases = pattern.wordsOfPhrases();
      /** @type {number[]} */
      const lines = [];
      for (let index = 0; index < phrases.length; index++) this.addLinesWith(phrases[index], lines);
      return phrases.length > 1 && lines.length > 1 ? sortedOnce(lines) : lines;
    }

    /**
     * Adds the lines that have each of some words to a list.
     * @param {string[]} words
     * @param {number[]} lines
     */
    addLinesWith(words, lines) {
      for (let line = this.first; line <= this.last; line++) {
        const offset = this.text.indexOf(words[0], this.startOf(line));
        if (offset < 0) break;
        line = this.lineAt(offset);
        if (words.length === 1 || hasAll(this.log.normalised(line), words)) lines.push(line);
      }
    }
  }

  /**
   * Returns a key that sorts names by their UTF-8 bytes. JavaScript's own order is by UTF-16.
   * @param {string} name
   */
  function utf8SortKey(name) {
    return String.fromCharCode(...ENCODER.encode(name));
  }

  /**
   * Returns the logs of a job, in the order of their names.
   * @param {Iterable<InputLog>} inputs
   * @param {Pack} pack
   */
  function readLogs(inputs, pack) {
    const keyed = [...inputs].map((input) => ({ input, key: utf8SortKey(input.name) }));
    keyed.sort((a, b) => compareText(a.key, b.key));
    return Array.from(keyed, ({ input }) => new Log(input.name, bytesOf(input), pack.prefix));
  }

  /** @typedef {(bytes: number) => void} Advance Counts the bytes that one pass has dealt with. */

  /**
   * Returns an `Advance` that tells `onProgress` of each further percent of a scan.
   * @param {Log[]} logs
   * @param {(fraction: number) => void} onProgress
   * @returns {Advance}
   */
  function progressMeter(logs, onProgress) {
    // A log is searched for terms, and then for signatures. The rest takes little time.
    const PASSES = 2;
    let total = 0;
    for (const log of logs) total += PASSES * log.bytes.length;
    let done = 0;
    let reported = 0;
    return (bytes) => {
      done += bytes;
      if (done - reported <= total / 100) return;
      reported = done;
      onProgress(Math.min(done / total, 1));
    };
  }

  const FACTS_SHAPE = {
    state: "string",
    reason: "string",
    exit_status: "integer",
    signal: "integer",
  };

  /**
   * Checks what the caller knows, and returns it in the form that signatures are matched with.
   * @param {Facts} given
   * @returns {Facts}
   */
  function readFacts(given) {
    /** @type {Json} */
    const facts = {};
    for (const [name, value] of Object.entries(given)) {
      if (value === undefined || value === null) continue;
      const shape = ownField(FACTS_SHAPE, name);
      if (!shape) throw new TypeError(`\`${name}\` is an unknown fact`);
      if (!hasType(value, shape)) throw new TypeError(`the fact \`${name}\` has the wrong type`);
      facts[name] = value;
    }
    if (facts.state) facts.state = flatten(facts.state).toUpperCase().split(/[^A-Z_]/)[0];
    if (facts.reason) facts.reason = flatten(facts.reason);
    return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== ""));
  }

  // ---- Observe: find which messages are in the logs, and where ----

  // Running every regex over a whole log would be slow. So a scan narrows the search in steps:
  //
  // 1. A phrase has one or more *terms*: stretches that stand in a log's bytes as they are, but for
  //    blanks and line breaks.
  // 2. A pass over a line looks up its last four characters among the *keys*: the starts of terms.
  //    From a key, it follows a tree of the terms. Each outline is read only once.
  // 3. A regex runs only on the lines that are near all the terms of one of its phrases, and
  //    within reach of the terms of each `with`.
  //
  // These steps may let through a line that has no match, but never leave out one that has.

  /** The most lines that are searched at a time. It limits the size of a passage. */
  const LONGEST_RUN = 1000;
  /** Lines are read in steps. Node optimises a function with a long loop several times over. */
  const LINES_PER_STEP = 256;
  /** If a signature's phrases leave more lines than this, its other words are looked for too. */
  const MANY_LINES = 200;
  /** Two spaces stand for any text, and normalising can make or change the other characters. */
  const UNKNOWN_TEXT = / {2}|[^ ->@-[\]-~]/;
  /**
   * The forms of a key, best first. Logs are full of digits and signs, and many lines end with a
   * short word, after which a term might go on in the next line. So a key had best have letters.
   */
  const GOOD_KEY = /[A-Za-z]{3} ?[^ ]/;
  const POOR_KEY = /(?![0. ]{4})[^ ](?: ?[^ ]){3}/;
  /** Stands for a character that is not known. */
  const ANY = -1;
  /** The characters in a key, without spaces. */
  const KEY_LENGTH = 4;
  /** A key is packed into one number, with this many bits for each character. */
  const BITS_PER_CHARACTER = 7;
  const KEY_MASK = (1 << (KEY_LENGTH * BITS_PER_CHARACTER)) - 1;
  /** The bits in the hash of a key. The set of all hashes stays in the processor's cache. */
  const HASH_BITS = 18;
  /**
   * What each byte counts as in a term. All digits count as "0", so lines with one outline have the
   * same terms. NUL means that it is ignored, as a space in a phrase can stand for nothing.
   */
  const COUNTS_AS = new Uint8Array(256).map((_zero, byte) => {
    const isPlain = byte > SPACE && byte < DELETE && byte !== QUESTION_MARK && byte !== BACKSLASH;
    return isPlain ? digitsToZero(byte) : NUL;
  });
  /** How far each byte moves the last characters up. */
  const SHIFTS = COUNTS_AS.map((character) => (character === NUL ? 0 : BITS_PER_CHARACTER));
  /** 1 for each byte that suggests another language than English. */
  const IS_FOREIGN = new Uint8Array(256).map((_zero, byte) => Number(startsForeignLetter(byte)));

  /**
   * A stretch of one or more phrases.
   * @typedef {object} Term
   * @property {string} text It starts with its key, and its digits are all "0".
   * @property {number} before The character before that text in the stretch, or else `ANY`.
   * @property {boolean} isForeign Whether it is part of a translated message.
   * @property {{pattern: Pattern, terms: Term[]}[]} phrases Those whose first term it is.
   */

  /** The terms that start with the same characters. Its children are made when a log needs them. */
  class Branch {
    /**
     * @param {number} character The last of those characters.
     * @param {Branch | undefined} sibling
     */
    constructor(character, sibling) {
      this.character = character;
      this.sibling = sibling;
      /** @type {Branch | undefined} */
      this.firstChild = undefined;
      /** @type {Place | undefined} The longer terms, until they are passed on to the children. */
      this.longer = undefined;
      /** @type {Place | undefined} The terms that end here. They differ only in their spaces. */
      this.complete = undefined;
      /** Whether a term has a space here, so that it can go on in the next line. */
      this.canWrap = false;
      /** @type {Uint8Array | undefined} */
      this.hasChild = undefined;
    }

    /**
     * Adds a term, whose text goes on at an index.
     * @param {Term} term
     * @param {number} index
     */
    add(term, index) {
      if (index === term.text.length) {
        this.complete = { term, index, next: this.complete };
        return;
      }
      const hasSpace = term.text.charCodeAt(index) === SPACE;
      this.canWrap = this.canWrap || hasSpace;
      this.longer = { term, index: index + Number(hasSpace), next: this.longer };
    }

    /** Returns a table with 1 for each character that has a child. */
    starters() {
      if (!this.hasChild) {
        this.grow();
        this.hasChild = new Uint8Array(DELETE);
        for (let child = this.firstChild; child; child = child.sibling) {
          this.hasChild[child.character] = 1;
        }
      }
      return this.hasChild;
    }

    /** Passes the longer terms on to the children. */
    grow() {
      for (; this.longer; this.longer = this.longer.next) {
        const { term, index } = this.longer;
        const character = term.text.charCodeAt(index);
        let child = this.child(character);
        if (!child) child = this.firstChild = new Branch(character, this.firstChild);
        child.add(term, index + 1);
      }
    }

    /**
     * Returns the child for a character, if it has been made.
     * @param {number} character
     */
    child(character) {
      let child = this.firstChild;
      while (child && child.character !== character) child = child.sibling;
      return child;
    }
  }

  /** @typedef {{term: Term, index: number, next: Place | undefined}} Place An item of a list. */

  /**
   * Returns the hash of a key.
   * @param {number} key
   */
  function hashOfKey(key) {
    return Math.imul(key, 0x9e3779b1) >>> (32 - HASH_BITS);
  }

  /**
   * Returns a byte, or NUL for the "n" after a backslash. Both together stand for a space.
   * @param {number} previous
   * @param {number} byte
   */
  function unescaped(previous, byte) {
    return ((previous << 8) | byte) === ((BACKSLASH << 8) | SMALL_N) ? NUL : byte;
  }

  /**
   * Tells whether a line has a word of letters.
   * @param {Log} log
   * @param {number} line
   * @param {string} word
   */
  function hasWord(log, line, word) {
    const bytes = log.bufferOf(line);
    const first = word.charCodeAt(0);
    const last = log.ends[line] - word.length;
    for (let offset = log.starts[line]; offset <= last; offset++) {
      if (bytes[offset] !== first) continue;
      let same = 0;
      while (bytes[offset + same] === word.charCodeAt(same)) {
        if (++same === word.length) return true;
      }
    }
    return false;
  }

  /** An index of the terms of some patterns. */
  class PhraseIndex {
    /**
     * @param {Pattern[]} indexed
     * @param {Translations} translations
     */
    constructor(indexed, translations) {
      /** @type {Map<string, Term>} */
      this.terms = new Map();
      /** @type {Map<number, Branch>} For each key, and each start of one that can wrap. */
      this.branches = new Map();
      /** One bit for the hash of each of those keys and starts. */
      this.hashes = new Int32Array(1 << (HASH_BITS - 5));
      /** @type {Set<Pattern>} Those that can match without any term, so on every line. */
      this.unindexed = new Set();
      for (const pattern of indexed) this.addPattern(pattern);
      const foreignTerms = translations.asciiPhrases.map((phrase) => this.termsOf(phrase));
      for (const term of foreignTerms.flat()) term.isForeign = true;
      /** Whether a translated message can be on a line that has no sign of it. */
      this.anyLineMayBeForeign = foreignTerms.some((terms) => terms.length === 0);
      this.unindexedSignatures = [...this.unindexed].filter((it) => it instanceof Signature);
    }

    /** @param {Pattern} pattern */
    addPattern(pattern) {
      const phrases = pattern.phrases.map((phrase) => this.termsOf(phrase));
      if (phrases.length === 0 || phrases.some((terms) => terms.length === 0)) {
        this.unindexed.add(pattern);
        return;
      }
      phrases.forEach((terms) => terms[0].phrases.push({ pattern, terms }));
    }

    /**
     * Returns the terms of a phrase.
     * @param {string} phrase
     */
    termsOf(phrase) {
      const stretches = phrase.replace(/[1-9]/g, "0").split(UNKNOWN_TEXT);
      const terms = [];
      for (let index = 0; index < stretches.length; index++) {
        const text = stretches[index].trim();
        const term = this.terms.get(text) ?? this.addTerm(text);
        if (term) terms.push(term);
      }
      return terms;
    }

    /**
     * Makes a term, unless a stretch has no key. It is filed under its key, and under each start
     * of that key which a space follows.
     * @param {string} stretch
     */
    addTerm(stretch) {
      const start = stretch.search(GOOD_KEY.test(stretch) ? GOOD_KEY : POOR_KEY);
      if (start < 0) return undefined;
      const text = stretch.slice(start);
      const lead = stretch.slice(0, start).trimEnd();
      const before = lead ? lead.charCodeAt(lead.length - 1) : ANY;
      /** @type {Term} */
      const term = { text, before, isForeign: false, phrases: [] };
      this.terms.set(stretch, term);
      let key = 0;
      let index = 0;
      for (let length = 0; length < KEY_LENGTH; length++) {
        if (text.charCodeAt(index) === SPACE) this.branchOf(key).add(term, index++);
        key = (key << BITS_PER_CHARACTER) | text.charCodeAt(index++);
      }
      this.branchOf(key).add(term, index);
      return term;
    }

    /**
     * Returns the branch of a key, and makes it if there is none.
     * @param {number} key
     */
    branchOf(key) {
      const branch = this.branches.get(key) ?? new Branch(NUL, undefined);
      this.branches.set(key, branch);
      this.hashes[hashOfKey(key) >> 5] |= 1 << (hashOfKey(key) & 31);
      return branch;
    }
  }

  /**
   * Tells whether a key may be in the index.
   * @param {Int32Array} hashes
   * @param {number} key
   */
  function mayBeKey(hashes, key) {
    const hash = hashOfKey(key);
    return ((hashes[hash >> 5] >>> (hash & 31)) & 1) === 1;
  }

  /**
   * What a line has. Its two lists are linked, so that another line's can go on with them.
   * @typedef {object} LineTerms
   * @property {Ended | undefined} ended The terms that end on it.
   * @property {Open | undefined} open The branches at which it may have been wrapped.
   * @property {number} nextOutline The outline of the line that last came after it.
   * @property {LineTerms | undefined} next What that line had, with the terms that wrapped into it.
   * @typedef {{branch: Branch, next: Open | undefined}} Open
   */

  /**
   * A term that ends on a line.
   * @typedef {object} Ended
   * @property {number[]} lines The list of its lines.
   * @property {number} above It counts only if the line above ends with this character, or `ANY`.
   * @property {Ended | undefined} next
   */

  /** Finds the lines of one log that have each term. A wrapped term counts where it ends. */
  class TermFinder {
    /**
     * @param {PhraseIndex} index
     * @param {Log} log
     */
    constructor(index, log) {
      this.index = index;
      this.log = log;
      /** @type {Map<Term, number[]>} The lines that have each term, in order. */
      this.lines = new Map();
      this.outlines = findOutlines(log);
      /** The last character of each outline. */
      this.endings = new Uint8Array(log.lineCount);
      /** 1 for each outline with a sign of another language than English. */
      this.isForeign = new Uint8Array(log.lineCount);
      /** @type {Ended | undefined} What has been found in the line that is being read. */
      this.ended = undefined;
      /** @type {Open | undefined} */
      this.open = undefined;
      this.hasForeignTerm = false;
      /** What most lines have. */
      this.nothing = this.result();
      /** @type {LineTerms[]} What each outline has by itself. */
      this.ofOutline = new Array(log.lineCount).fill(this.nothing);
    }

    /**
     * Searches each outline once.
     * @param {Advance} advance
     */
    searchOutlines(advance) {
      const { lineCount, starts, ends } = this.log;
      for (let first = 0; first < lineCount; first += LINES_PER_STEP) {
        const last = Math.min(first + LINES_PER_STEP, lineCount) - 1;
        this.searchNewOutlines(first, last);
        advance(ends[last] - starts[first]);
      }
    }

    /**
     * @param {number} first
     * @param {number} last
     */
    searchNewOutlines(first, last) {
      for (let line = first; line <= last; line++) {
        if (this.outlines[line] === line) this.search(line);
      }
    }

    /**
     * Finds what an outline has by itself.
     * @param {number} outline
     */
    search(outline) {
      const { hashes, branches, anyLineMayBeForeign } = this.index;
      const bytes = this.log.bufferOf(outline);
      const end = this.log.ends[outline];
      this.ended = undefined;
      this.open = undefined;
      this.hasForeignTerm = anyLineMayBeForeign;
      let key = 0;
      let byte = NUL;
      let hasForeignLetter = 0;
      for (let offset = this.log.starts[outline]; offset < end; offset++) {
        byte = unescaped(byte, bytes[offset]);
        hasForeignLetter |= IS_FOREIGN[byte];
        const before = key >> ((KEY_LENGTH - 1) * BITS_PER_CHARACTER);
        key = ((key << SHIFTS[byte]) | COUNTS_AS[byte]) & KEY_MASK;
        if (mayBeKey(hashes, key) && SHIFTS[byte] > 0) {
          this.follow(branches.get(key), bytes, offset + 1, end, before);
        }
      }
      // The line can also break within a key.
      for (let mask = KEY_MASK; (mask >>= BITS_PER_CHARACTER) > 0; ) {
        const branch = mayBeKey(hashes, key & mask) ? branches.get(key & mask) : undefined;
        if (branch) this.noteOpen(branch);
      }
      this.endings[outline] = key & ((1 << BITS_PER_CHARACTER) - 1);
      this.isForeign[outline] = hasForeignLetter | Number(this.hasForeignTerm);
      this.ofOutline[outline] = this.ended || this.open ? this.result() : this.nothing;
    }

    /** Adds each line to the lists of its terms. All outlines must have been searched. */
    listLines() {
      const { lineCount } = this.log;
      let above = this.nothing;
      for (let first = 0; first < lineCount; first += LINES_PER_STEP) {
        above = this.addLines(first, Math.min(first + LINES_PER_STEP, lineCount) - 1, above);
      }
    }

    /**
     * Lists the lines from `first` to `last`, and returns what the last one has.
     * @param {number} first
     * @param {number} last
     * @param {LineTerms} above
     */
    addLines(first, last, above) {
      const { outlines, ofOutline, endings } = this;
      let ending = first > 0 ? endings[outlines[first - 1]] : NUL;
      for (let line = first; line <= last; line++) {
        const outline = outlines[line];
        let found = ofOutline[outline];
        if (above.open) {
          if (!above.next || above.nextOutline !== outline) {
            above.next = this.withWrapped(above.open, outline, found);
            above.nextOutline = outline;
          }
          found = above.next;
        }
        for (let ended = found.ended; ended; ended = ended.next) {
          if (ended.above === ANY || ended.above === ending) ended.lines.push(line);
        }
        above = found;
        ending = endings[outline];
      }
      return above;
    }

    /**
     * Returns what an outline has together with the terms that wrap into it.
     * @param {Open} above
     * @param {number} outline
     * @param {LineTerms} own
     */
    withWrapped(above, outline, own) {
      const bytes = this.log.bufferOf(outline);
      const end = this.log.ends[outline];
      this.ended = own.ended;
      this.open = own.open;
      /** @type {Open | undefined} */
      let open = above;
      for (; open; open = open.next) {
        const { branch } = open;
        const starters = branch.starters();
        // The line may have prefixes, so a term can go on at any offset.
        for (let offset = this.log.starts[outline]; offset < end; offset++) {
          const character = COUNTS_AS[bytes[offset]];
          if (!starters[character]) continue;
          this.follow(branch.child(character), bytes, offset + 1, end, ANY);
        }
      }
      return this.ended === own.ended && this.open === own.open ? own : this.result();
    }

    /**
     * Follows the tree from a branch, as far as the bytes from an offset on lead.
     * @param {Branch | undefined} branch
     * @param {Uint8Array} bytes
     * @param {number} offset
     * @param {number} end
     * @param {number} before The character before the key.
     */
    follow(branch, bytes, offset, end, before) {
      while (branch) {
        for (let it = branch.complete; it; it = it.next) this.noteEnd(it.term, before);
        while (offset < end && !COUNTS_AS[unescaped(bytes[offset - 1], bytes[offset])]) offset++;
        if (offset === end) {
          if (branch.canWrap) this.noteOpen(branch);
          return;
        }
        if (branch.longer) branch.grow();
        branch = branch.child(COUNTS_AS[bytes[offset++]]);
      }
    }

    /**
     * Notes that a term ends on the line that is being read.
     * @param {Term} term
     * @param {number} before The character before its key.
     */
    noteEnd(term, before) {
      this.hasForeignTerm = term.isForeign || this.hasForeignTerm;
      let lines = this.lines.get(term);
      if (!lines) this.lines.set(term, (lines = []));
      // If another character stands before the key, that can be part of a prefix.
      const above = before === ANY || before === term.before ? ANY : term.before;
      let known = this.ended;
      while (known && (known.lines !== lines || known.above !== above)) known = known.next;
      if (!known) this.ended = { lines, above, next: this.ended };
    }

    /**
     * Notes that the line that is being read ends at a branch.
     * @param {Branch} branch
     */
    noteOpen(branch) {
      let known = this.open;
      while (known && known.branch !== branch) known = known.next;
      if (!known) this.open = { branch, next: this.open };
    }

    /**
     * Returns what has been noted.
     * @returns {LineTerms}
     */
    result() {
      return { ended: this.ended, open: this.open, nextOutline: 0, next: undefined };
    }

    /** Returns the lines with a sign of another language than English. */
    foreignLines() {
      const { outlines, isForeign } = this;
      const lines = [];
      const first = isForeign.indexOf(1);
      for (let line = first; first >= 0 && line < outlines.length; line++) {
        if (isForeign[outlines[line]]) lines.push(line);
      }
      return lines;
    }

    /**
     * Searches the lines that got another text, and the others that shared their outlines.
     * @param {Iterable<number>} changed
     */
    searchAgain(changed) {
      const { outlines } = this;
      const hasChanged = new Uint8Array(outlines.length);
      for (const line of changed) hasChanged[line] = 1;
      for (let line = 0; line < outlines.length; line++) {
        if (!hasChanged[line] && !hasChanged[outlines[line]]) continue;
        outlines[line] = line;
        this.search(line);
      }
    }
  }

  /** The lines of one log where a match of each pattern can start. */
  class Candidates {
    /**
     * @param {PhraseIndex} index
     * @param {TermFinder} finder
     */
    constructor(index, { log, outlines, lines }) {
      this.log = log;
      this.outlines = outlines;
      this.unindexed = index.unindexed;
      /** @type {Map<Pattern, number[][][]>} For each phrase that the log has, its terms' lines. */
      this.phrases = new Map();
      lines.forEach((_itsLines, first) => this.addPhrases(first, lines));
      /** The patterns that may match somewhere. */
      this.patterns = [...index.unindexedSignatures, ...this.phrases.keys()];
    }

    /**
     * Adds the phrases that start with a term, if the log has all their terms.
     * @param {Term} first
     * @param {Map<Term, number[]>} linesOfTerms
     */
    addPhrases({ phrases }, linesOfTerms) {
      for (let index = 0; index < phrases.length; index++) {
        const { pattern, terms } = phrases[index];
        const lineLists = [];
        for (let term = 0; term < terms.length; term++) {
          const lines = linesOfTerms.get(terms[term]);
          if (!lines || lines.length === 0) break;
          lineLists.push(lines);
        }
        if (lineLists.length === terms.length) append(this.phrases, pattern, lineLists);
      }
    }

    /**
     * Tells whether the phrases of a pattern allow a match in the lines from `first` to `last`.
     * @param {Pattern} pattern
     * @param {number} first
     * @param {number} last
     */
    allows(pattern, first, last) {
      const phrases = this.phrases.get(pattern);
      if (!phrases) return this.unindexed.has(pattern);
      for (let phrase = 0; phrase < phrases.length; phrase++) {
        const lineLists = phrases[phrase];
        let found = 0;
        while (found < lineLists.length && hasBetween(lineLists[found], first, last)) found++;
        if (found === lineLists.length) return true;
      }
      return false;
    }

    /**
     * Tells whether each `with` of a signature may match near a match in these lines.
     * @param {Signature} signature
     * @param {number} first
     * @param {number} last
     */
    allowsRequired({ required, within }, first, last) {
      for (let index = 0; index < required.length; index++) {
        if (!this.allows(required[index], first - within, last + within)) return false;
      }
      return true;
    }

    /**
     * Returns the ascending runs of lines where a pattern's phrases allow a match to start.
     * @param {Pattern} pattern
     * @returns {Run[]}
     */
    runsOf(pattern) {
      const phrases = this.phrases.get(pattern);
      if (!phrases) return this.unindexed.has(pattern) ? [[0, this.log.lineCount - 1]] : [];
      if (phrases.length === 1) return runsNearAll(phrases[0], pattern.span);
      return mergeRuns(phrases.flatMap((lineLists) => runsNearAll(lineLists, pattern.span)));
    }

    /**
     * Returns the runs to search for a signature. A phrase such as "loss" can be on every line of
     * a log. The other words of the regex, such as "nan", then rule out most of them.
     * @param {Signature} signature
     */
    narrowRunsOf(signature) {
      const { span, phrases, source } = signature;
      if (!this.allowsRequired(signature, 0, this.log.lineCount)) return [];
      let runs = this.runsOf(signature);
      runs = runs.filter((run) => this.allowsRequired(signature, run[0], run[1] + span));
      const lineCount = runs.reduce((sum, run) => sum + run[1] - run[0] + 1 + span, 0);
      if (lineCount <= MANY_LINES) return runs;
      for (const words of requiredWords(source)) {
        const others = phrases.filter((phrase) => !words.some((word) => phrase.includes(word)));
        const saysMore = others.length > 0 || phrases.length === 0;
        if (saysMore) runs = runsNearAll([this.linesWith(words, runs, span)], span);
      }
      return runs;
    }

    /**
     * Returns the lines that have one of some words, in some runs or at most `span` below them.
     * @param {string[]} words They have no digits, so lines with one outline have the same ones.
     * @param {Run[]} runs
     * @param {number} span
     */
    linesWith(words, runs, span) {
      const { log, outlines } = this;
      const [UNKNOWN, PRESENT, ABSENT] = [0, 1, 2];
      const answers = new Uint8Array(log.lineCount);
      const lines = [];
      let line = 0;
      for (let index = 0; index < runs.length; index++) {
        const last = Math.min(runs[index][1] + span, log.lineCount - 1);
        for (line = Math.max(line, runs[index][0]); line <= last; line++) {
          const outline = outlines[line];
          if (answers[outline] === UNKNOWN) {
            const isPresent = words.some((word) => hasWord(log, outline, word));
            answers[outline] = isPresent ? PRESENT : ABSENT;
          }
          if (answers[outline] === PRESENT) lines.push(line);
        }
      }
      return lines;
    }

    /**
     * Visits the lines where a match of a pattern can start, in order.
     * @param {Pattern} pattern
     * @param {(line: number) => void} visit
     */
    eachLineOf(pattern, visit) {
      this.runsOf(pattern).forEach((run) => {
        for (let line = run[0]; line <= run[1]; line++) visit(line);
      });
    }
  }

  /**
   * Tells whether one of some ascending lines is among those from `first` to `last`.
   * @param {number[]} lines
   * @param {number} first
   * @param {number} last
   */
  function hasBetween(lines, first, last) {
    const index = firstAtLeast(lines, first);
    return index < lines.length && lines[index] <= last;
  }

  /**
   * Returns ascending runs with all the lines that are at most `span` above a line of each list.
   * @param {number[][]} lineLists
   * @param {number} span
   */
  function runsNearAll(lineLists, span) {
    const fewest = lineLists.reduce((best, lines) => (lines.length < best.length ? lines : best));
    /** @type {Run[]} */
    const runs = [];
    for (let index = 0; index < fewest.length; index++) {
      const last = fewest[index];
      let first = Math.max(last - span, 0);
      for (let other = 0; other < lineLists.length && first <= last; other++) {
        const lines = lineLists[other];
        if (lines === fewest) continue;
        const next = firstAtLeast(lines, first);
        first = next < lines.length ? Math.max(first, lines[next] - span) : last + 1;
      }
      if (first > last) continue;
      const previous = runs.length > 0 ? runs[runs.length - 1] : undefined;
      if (previous && first <= previous[1] + 1) previous[1] = last;
      else runs.push([first, last]);
    }
    return runs;
  }

  /**
   * Puts a log's translated messages into English, and returns the candidates of that text.
   * @param {Pack} pack
   * @param {PhraseIndex} index
   * @param {Log} log
   * @param {Advance} advance
   */
  function candidatesInEnglish({ translations }, index, log, advance) {
    const finder = new TermFinder(index, log);
    finder.searchOutlines(advance);
    const originals = new Map(finder.foreignLines().map((line) => [line, log.original(line)]));
    const english = originals.size > 0 ? translations.translate(originals) : originals;
    if (english.size > 0) {
      log.putIntoEnglish(english);
      finder.searchAgain(english.keys());
    }
    finder.listLines();
    return new Candidates(index, finder);
  }

  /** One match of a signature, which passed the signature's `with` and `unless`. */
  class Hit {
    /**
     * @param {Signature} signature
     * @param {RegExpExecArray} match
     * @param {number} logIndex
     * @param {number} firstLine
     * @param {number} lastLine
     * @param {number} column The offset in its first line where the match starts.
     */
    constructor(signature, match, logIndex, firstLine, lastLine, column) {
      this.signature = signature;
      this.match = match;
      this.matched = match[0];
      this.logIndex = logIndex;
      this.firstLine = firstLine;
      this.lastLine = lastLine;
      this.column = column;
      /** The text in which the signature's `with` matched. */
      this.surroundings = "";
    }

    /**
     * Returns one of its own captures.
     * @param {string} name
     */
    capture(name) {
      if (!this.signature.captureNames.includes(name)) return undefined;
      /** @type {Captures} */
      const captures = new Map();
      this.signature.addCaptures(this.match, captures);
      return captures.get(name);
    }

    /** Returns its own captures, and then those of `with`. Few hits are ever asked for them. */
    captures() {
      /** @type {Captures} */
      const captures = new Map();
      this.signature.addCaptures(this.match, captures);
      if (this.logIndex === LOG_OF_FACTS) return captures;
      addFirstCaptures(this.signature.required, this.surroundings, captures);
      return captures;
    }
  }

  /**
   * Returns the text around a match in which `with` and `unless` are searched for.
   * @param {Hit} match
   * @param {Passage} passage It has all the lines within the signature's reach.
   */
  function surroundingsOf(match, passage) {
    const { within } = match.signature;
    const reach = CHARACTERS_PER_LINE * (within + 1);
    const matchStart = passage.startOf(match.firstLine) + match.column;
    const matchEnd = matchStart + match.matched.length;
    const start = Math.max(passage.startOf(match.firstLine - within), matchStart - reach);
    const end = Math.min(passage.endOf(match.lastLine + within), matchEnd + reach);
    return passage.text.slice(start, end);
  }

  /**
   * Returns the matches of a signature's own regex that start in a run of lines.
   * @param {Signature} signature
   * @param {Log} log
   * @param {number} logIndex
   * @param {number} top
   * @param {number} bottom
   */
  function findMatches(signature, log, logIndex, top, bottom) {
    /** @type {Hit[]} */
    const matches = [];
    const passage = new Passage(log, top, bottom + signature.span);
    const latestStart = passage.endOf(bottom);
    let position = 0;
    while (position <= latestStart) {
      const found = signature.exec(passage.text, position);
      if (!found || found.index > latestStart) break;
      const start = found.index;
      const end = start + found[0].length;
      const firstLine = passage.lineAt(start);
      const lastLine = passage.lineAt(Math.max(start, end - 1));
      const column = start - passage.startOf(firstLine);
      matches.push(new Hit(signature, found, logIndex, firstLine, lastLine, column));
      // Go on after the match, or on the next line if that comes sooner. Always move forward.
      position = Math.max(Math.min(end, passage.startOf(firstLine + 1)), start + 1);
    }
    return matches;
  }

  /**
   * Returns those of a signature's matches that pass its `with` and `unless`.
   * @param {Signature} signature
   * @param {Candidates} candidates
   * @param {Hit[]} matches
   */
  function checkSurroundings(signature, candidates, matches) {
    const { required, forbidden, span, within } = signature;
    if (matches.length === 0 || required.length + forbidden.length === 0) return matches;
    // A broken regex must fail before the first hit, also if no match needs it.
    required.concat(forbidden).forEach((pattern) => pattern.checkSyntax());
    const near = matches.filter(({ firstLine, lastLine }) =>
      candidates.allowsRequired(signature, firstLine, lastLine),
    );
    if (near.length === 0) return near;
    const first = near[0].firstLine - within;
    const last = near[near.length - 1].firstLine + span + within;
    const possible = forbidden.filter((pattern) => candidates.allows(pattern, first, last));
    if (required.length + possible.length === 0) return near;
    const passage = new Passage(candidates.log, first, last);
    return near.filter((match) => {
      const text = surroundingsOf(match, passage);
      match.surroundings = text;
      return required.every((it) => it.test(text)) && !possible.some((it) => it.test(text));
    });
  }

  /**
   * Adds the hits that start in a run of lines. Throws a `PackError` for a bad regex.
   * @param {HitsBySignature} found
   * @param {Signature} signature
   * @param {Candidates} candidates
   * @param {number} logIndex
   * @param {Run} run
   */
  function addHits(found, signature, candidates, logIndex, run) {
    for (let top = run[0]; top <= run[1]; top += LONGEST_RUN) {
      const bottom = Math.min(top + LONGEST_RUN - 1, run[1]);
      const matches = findMatches(signature, candidates.log, logIndex, top, bottom);
      const hits = checkSurroundings(signature, candidates, matches);
      hits.forEach((hit) => append(found, signature, hit));
    }
  }

  /**
   * Searches a text once with each pattern, and adds the captures whose names are new.
   * @param {Pattern[]} places
   * @param {string} text
   * @param {Captures} captures
   */
  function addFirstCaptures(places, text, captures) {
    places.forEach((place) => {
      const match = place.exec(text);
      if (match) place.addCaptures(match, captures);
    });
  }

  /**
   * Returns the `rank` and `host` that a log's first line gives, or else its file name.
   * @param {Pack} pack
   * @param {Log} log
   */
  function placeOfLog(pack, log) {
    const fileName = log.name.split(/[/\\]/).pop() ?? "";
    /** @type {Captures} */
    const place = new Map();
    addFirstCaptures(pack.headerPlaces, flatten(log.original(0)), place);
    addFirstCaptures(pack.fileNamePlaces, fileName, place);
    return place;
  }

  /** Which lines of one log are part of a hit, quoted or set aside, and what the others weigh. */
  class Marks {
    /**
     * @param {Judging} judging
     * @param {Log} log
     */
    constructor(judging, log) {
      this.judging = judging;
      this.log = log;
      /** @type {Set<number>} The lines of the hits that count whatever the judge decides. */
      this.touched = new Set();
      /** @type {Set<number>} */
      this.harmless = new Set();
      /** @type {Set<number>} */
      this.inAside = new Set();
      /** @type {Set<number>} */
      this.added = new Set();
      /** @type {Set<number>} */
      this.inQuotedAside = new Set();
      /** @type {number[]} The first line of each of the two latest runs that an aside starts. */
      this.runStarts = [];
      /** The line after each of the two latest runs that an aside ends, in ascending order. */
      this.runEnds = [0, 0];
      /** The progress in the log's last 0, 1, 2... lines, as far as it has been needed. */
      this.sumsFromEnd = [0];
      /** Tells whether a line's content looks like quoted code. */
      this.isQuotation = remembering((content) => judging.quotes.some((it) => it.test(content)));
    }

    /**
     * Marks the lines of a hit.
     * @param {Hit} hit
     */
    addHit({ signature, firstLine, lastLine }) {
      for (let line = firstLine; line <= lastLine; line++) {
        if (signature.kind === "harmless") this.harmless.add(line);
        if (!signature.onlyIfFailed && signature.kind !== "hint") this.touched.add(line);
      }
    }

    /**
     * Marks the lines of an aside, if it starts on the line `first`.
     * @param {Aside} aside
     * @param {number} first
     */
    addAside(aside, first) {
      if (!aside.test(this.log.content(first))) return;
      const last = this.endOfAside(aside, first);
      for (let line = first; line <= last; line++) {
        this.inAside.add(line);
        if (aside.added) this.added.add(line);
        if (aside.quoted) this.inQuotedAside.add(line);
      }
      if (last === first) return;
      if (aside.startsRun) this.runStarts = sortedOnce([...this.runStarts, first]).slice(-2);
      if (aside.endsRun) this.runEnds = sortedOnce([...this.runEnds, last + 1]).slice(-2);
    }

    /** Returns the first line of the log's last run. The latest end is that run's own. */
    lastRun() {
      // What stands above the only start can be the same run's standard error.
      return Math.max(this.runStarts[1] ?? 0, this.runEnds[0]);
    }

    /**
     * Returns the last line of the aside that starts on the line `first`.
     * @param {Aside} aside
     * @param {number} first
     */
    endOfAside(aside, first) {
      const furthest = Math.min(first + aside.most, this.log.lineCount - 1);
      if (!aside.end) return furthest;
      for (let line = first + 1; line <= furthest; line++) {
        if (aside.end.test(this.log.content(line))) return line;
      }
      return first;
    }

    /**
     * Tells whether a hit counts. All hits and asides must have been added.
     * @param {Hit} hit
     */
    allows({ signature, firstLine, lastLine }) {
      for (let line = firstLine; signature.kind === "hint" && line <= lastLine; line++) {
        if (this.touched.has(line)) return false;
      }
      if (signature.role !== "notice" && this.harmless.has(firstLine)) return false;
      // A harmless message can tell the user why an aside does not count.
      const explainsAside = signature.kind === "harmless" && this.inAside.has(firstLine);
      return explainsAside || !this.isQuoted(firstLine);
    }

    /** @param {number} line */
    isQuoted(line) {
      return this.inQuotedAside.has(line) || this.isQuotation(this.log.content(line));
    }

    /**
     * Returns how much progress a line shows.
     * @param {number} line
     */
    weight(line) {
      if (this.touched.has(line) || this.inAside.has(line) || this.isQuoted(line)) return 0;
      const content = this.log.content(line);
      const known = this.judging.lines.find(({ regex }) => regex.test(content));
      return known ? known.weight : this.judging.otherLine;
    }

    /**
     * Returns the progress in the log's last `count` lines, but no more than `most`.
     * It weighs lines from the end only until it knows, so most of a long log is never weighed.
     * @param {number} count
     * @param {number} most
     */
    progressAtEnd(count, most) {
      const sums = this.sumsFromEnd;
      let weighed = sums.length - 1;
      while (weighed < count && sums[weighed] < most) {
        sums.push(sums[weighed] + this.weight(this.log.lineCount - 1 - weighed));
        weighed++;
      }
      return Math.min(sums[Math.min(count, weighed)], most);
    }

    /**
     * Tells whether a line may be a suspect. A quotation and a report of progress may not.
     * @param {number} line
     */
    canBeSuspect(line) {
      return !this.isQuoted(line) && this.weight(line) <= this.judging.otherLine;
    }

    /** Returns the log's last few lines that say something, in order. */
    ending() {
      const { log } = this;
      const ending = [];
      for (let line = log.lineCount - 1; line >= 0 && ending.length < ENDING_LINES; line--) {
        const isOwnOutput = this.touched.has(line) || !this.added.has(line);
        const saysSomething = /[A-Za-z0-9]/.test(log.content(line));
        if (isOwnOutput && saysSomething && !this.isQuoted(line)) {
          ending.unshift({ line: log.numbers[line], text: log.original(line) });
        }
      }
      return ending;
    }
  }

  /** The hits of facts lie in a log of their own, after all the others. */
  const LOG_OF_FACTS = Number.MAX_SAFE_INTEGER;

  /** @typedef {Map<Signature, Hit[]>} HitsBySignature */

  /** What was seen in the logs of one job. It says nothing of which message matters most. */
  class Observations {
    /**
     * @param {Pack} pack
     * @param {PhraseIndex} index
     * @param {Log[]} logs
     * @param {Facts} facts
     * @param {Advance} advance
     */
    constructor(pack, index, logs, facts, advance) {
      this.pack = pack;
      this.logs = logs;
      this.facts = facts;
      this.logPlaces = Array.from(logs, (log) => placeOfLog(pack, log));
      /** Returns the `rank` and `host` that a normalised line gives. */
      this.placeOfLine = remembering((line) => {
        /** @type {Captures} */
        const place = new Map();
        addFirstCaptures(pack.linePlaces, line, place);
        return place;
      });
      this.candidates = Array.from(logs, (log) => candidatesInEnglish(pack, index, log, advance));

      /**
       * For each rule that has a regex which does not compile, the error.
       * @type {Map<string, string>}
       */
      this.brokenRules = new Map();
      const found = this.search(advance);
      this.marks = this.mark(found);
      /**
       * The signatures that fired, in the pack's order. Each has its hits in the logs' order.
       * @type {HitsBySignature}
       */
      this.hits = new Map();
      const signatures = [...found.keys()].sort((a, b) => a.number - b.number);
      signatures.forEach((signature) => {
        const allowed = found.get(signature)?.filter((hit) => this.marks[hit.logIndex].allows(hit));
        if (allowed?.length) this.hits.set(signature, allowed);
      });
      if (Object.keys(facts).length > 0) this.observeFacts();
    }

    /**
     * Runs each signature on the lines where it may match.
     * @param {Advance} advance
     */
    search(advance) {
      /** @type {HitsBySignature} */
      const found = new Map();
      this.candidates.forEach((candidates, logIndex) => {
        candidates.patterns.forEach((pattern) => {
          advance(candidates.log.bytes.length / candidates.patterns.length);
          if (!(pattern instanceof Signature)) return;
          try {
            const runs = candidates.narrowRunsOf(pattern);
            runs.forEach((run) => addHits(found, pattern, candidates, logIndex, run));
          } catch (error) {
            if (!(error instanceof PackError)) throw error;
            this.brokenRules.set(pattern.rule.id, error.message);
          }
        });
      });
      return found;
    }

    /**
     * Marks the hits and the asides in each log.
     * @param {HitsBySignature} found
     */
    mark(found) {
      const { judging } = this.pack;
      const marks = Array.from(this.logs, (log) => new Marks(judging, log));
      found.forEach((hits) => hits.forEach((hit) => marks[hit.logIndex].addHit(hit)));
      for (const [logIndex, candidates] of this.candidates.entries()) {
        judging.asides.forEach((aside) => {
          candidates.eachLineOf(aside, (line) => marks[logIndex].addAside(aside, line));
        });
      }
      return marks;
    }

    /** Adds a hit for each signature that matches its fact. */
    observeFacts() {
      for (const signature of this.pack.factSignatures) {
        const value = ownField(this.facts, signature.spec.fact);
        if (value === undefined) continue;
        try {
          const match = signature.exec(String(value));
          if (match) this.hits.set(signature, [new Hit(signature, match, LOG_OF_FACTS, 0, 0, 0)]);
        } catch (error) {
          if (!(error instanceof PackError)) throw error;
          this.brokenRules.set(signature.rule.id, error.message);
        }
      }
    }

    /**
     * Returns how much progress a hit's log shows after it.
     * @param {Hit} hit
     */
    progressAfter(hit) {
      if (hit.logIndex === LOG_OF_FACTS) return 0;
      const linesAfter = this.logs[hit.logIndex].lineCount - 1 - hit.firstLine;
      const most = this.pack.judging.mostProgress(hit.signature.kind);
      return this.marks[hit.logIndex].progressAtEnd(linesAfter, most);
    }

    /**
     * Tells whether a log as a whole shows at least this much progress.
     * @param {number} logIndex
     * @param {number} least
     */
    showsProgress(logIndex, least) {
      const most = Math.min(least, this.pack.judging.newRun);
      return this.marks[logIndex].progressAtEnd(this.logs[logIndex].lineCount, most) >= least;
    }

    // Many scans never need the next observations, so they are made on request.

    /**
     * Returns a hit's rank and host: from its log, or its line, or its own captures.
     * @param {Hit} hit
     */
    placeOf(hit) {
      if (hit.logIndex === LOG_OF_FACTS) return { rank: "", host: "" };
      const ofLog = this.logPlaces[hit.logIndex];
      const ofLine = this.placeOfLine(this.logs[hit.logIndex].normalised(hit.firstLine));
      return {
        rank: ofLog.get("rank") ?? ofLine.get("rank") ?? hit.capture("rank") ?? "",
        host: ofLog.get("host") ?? ofLine.get("host") ?? hit.capture("host") ?? "",
      };
    }

    /**
     * Returns the lines of a log that match a nominating clue, each with the sum of such weights.
     * @param {number} logIndex
     */
    clueWeights(logIndex) {
      const log = this.logs[logIndex];
      /** @type {Map<number, number>} */
      const weights = new Map();
      this.pack.nominatingClues.forEach((clue) => {
        const matches = remembering((content) => clue.test(content));
        this.candidates[logIndex].eachLineOf(clue, (line) => {
          if (matches(log.content(line))) addTo(weights, line, clue.weight);
        });
      });
      return weights;
    }
  }

  // ---- Judge: decide from the observations what ended the job ----
  //
  // `judge` is a pure function of the pack and the observations: it changes neither of them.

  // The standings: what a hit had to do with the end of the job. Findings come in this order.
  const FINAL = 0; // The job stopped here.
  const EARLIER = 1; // It was a failure, but the job stopped at a later one.
  const SURVIVED = 2; // The job went on after it.
  const NO_ERROR = 3; // It is a notice.

  /** A kept hit, with what the judge has decided about it so far. */
  class JudgedHit {
    /**
     * @param {Hit} hit
     * @param {number} progress
     * @param {boolean} canJudge
     */
    constructor(hit, progress, canJudge) {
      this.hit = hit;
      this.signature = hit.signature;
      this.rule = hit.signature.rule;
      this.kind = hit.signature.kind;
      this.isCause = hit.signature.role === "cause";
      this.isFact = hit.logIndex === LOG_OF_FACTS;
      this.progress = progress;
      /** Without judging, notices are sorted among the others by their priority alone. */
      this.standing = hit.signature.role === "notice" && canJudge ? NO_ERROR : FINAL;
      /** The priority by which it is sorted. It can be lower than its signature's. */
      this.strength = hit.signature.priority;
      /**
       * The ids of the rules of the failed steps whose fallout it is.
       * @type {Set<string>}
       */
      this.sequelOf = new Set();
    }

    /** Tells whether it is enough to show that the job failed. */
    isWitness() {
      const isFailure = this.signature.role !== "notice" && !this.signature.onlyIfFailed;
      return isFailure && this.standing <= EARLIER;
    }

    /** Tells whether it shows that the job failed, and also says something of why. */
    isReason() {
      if (!this.isWitness() || ["setup", "exit", "hint"].includes(this.kind)) return false;
      return this.kind === "stop" || this.signature.priority >= EXCEPTION;
    }

    /**
     * Tells whether it is in another log. The two positions then say nothing.
     * @param {JudgedHit} other
     */
    isElsewhereThan(other) {
      return this.hit.logIndex !== other.hit.logIndex;
    }

    /**
     * Tells whether it starts below the end of another hit in the same log.
     * @param {JudgedHit} earlier
     */
    follows(earlier) {
      return !this.isElsewhereThan(earlier) && this.hit.firstLine > earlier.hit.lastLine;
    }

    /**
     * Tells whether it is the fallout of a failed step above it.
     * @param {JudgedHit} first
     */
    isSequelOf(first) {
      return this.follows(first) && this.sequelOf.has(first.rule.id);
    }

    /**
     * Returns the progress between this hit and one that follows it.
     * @param {JudgedHit} later
     */
    gapTo(later) {
      return Math.max(this.progress - later.progress, 0);
    }
  }

  /**
   * Compares two hits, or the findings that they lead, for sorting.
   * @param {JudgedHit} a
   * @param {JudgedHit} b
   */
  function compareHits(a, b) {
    const byLine = a.hit.logIndex - b.hit.logIndex || a.hit.firstLine - b.hit.firstLine;
    const byPosition = byLine || a.hit.column - b.hit.column;
    return a.standing - b.standing || b.strength - a.strength || byPosition;
  }

  /**
   * A rule that has hits: its finding, and the hits of its evidence in the same order.
   * @typedef {{finding: Finding, cited: JudgedHit[]}} FiredRule
   */

  /**
   * The judge's report, with what the next step needs to add to it.
   * @typedef {object} Judgement
   * @property {Report} report
   * @property {FiredRule[]} fired
   * @property {string | undefined} firstSuspect Normalised, and without its prefixes.
   */

  /**
   * Judges one job.
   * @param {Pack} pack
   * @param {Observations} observed
   * @returns {Judgement}
   */
  function judge(pack, observed) {
    const fired = bestFirst(firedRules(observed, judgedHits(pack, observed)));
    const findings = fired.map((rule) => rule.finding);
    const firstHits = fired.map((rule) => rule.cited[0].hit);
    const verdict = verdictOf(findings);
    const oddRank = oddRankOf(findings, observed.logPlaces);

    const isExplained = verdict === "cause-found" && findings.some(isSpecificCause);
    let suspects = isExplained ? [] : chooseSuspects(pack, observed, verdict, oddRank);
    if (firstHits.length > 0 && pack.canJudge) {
      // A hint that leads is also a suspect, and its line is not shown twice.
      const [lead] = firstHits;
      suspects = suspects.filter(
        ({ logIndex, line }) => logIndex !== lead.logIndex || line !== lead.firstLine,
      );
    }
    const citedLogs = [...firstHits, ...suspects].map(({ logIndex }) => logIndex);
    const endings = pack.canJudge ? chooseEndings(observed, citedLogs) : [];

    /** @type {Report} */
    const report = {
      verdict,
      findings,
      suspects: suspects.map((scored) => suspectOf(observed.logs[scored.logIndex], scored)),
      ...(oddRank === undefined ? {} : { odd_rank: oddRank }),
      ...(endings.length > 0 ? { endings } : {}),
      ...(Object.keys(observed.facts).length > 0 ? { facts: observed.facts } : {}),
      retry: "unknown",
      who: [],
      skipped_rules: skippedRulesOf(pack, observed),
      pack_version: pack.version,
    };
    const [first] = suspects;
    const firstSuspect = first && observed.logs[first.logIndex].content(first.line);
    return { report, fired, firstSuspect };
  }

  /**
   * Returns the report's `verdict`. A cause that does not lead is not what ended the job.
   * @param {Finding[]} findings
   * @returns {Report["verdict"]}
   */
  function verdictOf(findings) {
    const lead = findings.find(({ role }) => role !== "notice");
    if (!lead) return "no-match";
    return lead.role === "cause" ? "cause-found" : "symptoms-only";
  }

  /**
   * Tells whether a finding names the cause so closely that suspects would add nothing.
   * @param {Finding} finding
   */
  function isSpecificCause({ role, priority }) {
    return role === "cause" && priority >= SPECIFIC;
  }

  /**
   * Returns the endings of the first logs that have one. The preferred logs come first.
   * @param {Observations} observed
   * @param {number[]} preferred
   */
  function chooseEndings(observed, preferred) {
    /** @type {Ending[]} */
    const endings = [];
    for (const logIndex of new Set([...preferred, ...observed.logs.keys()])) {
      if (logIndex === LOG_OF_FACTS) continue;
      const lines = observed.marks[logIndex].ending();
      if (lines.length > 0) endings.push({ file: observed.logs[logIndex].name, lines });
      if (endings.length === MOST_ENDINGS) break;
    }
    return endings;
  }

  /**
   * Returns the report's `skipped_rules`: those skipped on loading, then those that broke in use.
   * @param {Pack} pack
   * @param {Observations} observed
   */
  function skippedRulesOf(pack, observed) {
    const skipped = pack.skippedRules.map((rule) => ({ ...rule }));
    const broken = [...observed.brokenRules].map(([id, reason]) => ({ id, reason }));
    broken.sort((a, b) => compareText(a.id, b.id));
    return [...skipped, ...broken];
  }

  // Selection: which hits count

  /**
   * Returns the kept hits that count, with their standings and strengths.
   * @param {Pack} pack
   * @param {Observations} observed
   */
  function judgedHits(pack, observed) {
    const silent = isSilent(observed);
    /** @type {JudgedHit[]} */
    const hits = [];
    observed.hits.forEach((itsHits, signature) => {
      if (itsHits.length < (signature.spec.at_least ?? 0)) return;
      if (signature.spec.only_if_silent && !silent) return;
      keptHits(pack, observed, itsHits).forEach((hit) => hits.push(hit));
    });

    if (pack.canJudge) {
      const job = { hits, judging: pack.judging, facts: observed.facts, observed };
      decideStandings(job);
      assignStrengths(hits);
      linkSequels(job);
    }
    const jobFailed = hits.some((hit) => hit.isWitness());
    return hits.filter((hit) => isShown(hit, jobFailed));
  }

  /**
   * Returns the few hits of one signature that are judged.
   * @param {Pack} pack
   * @param {Observations} observed
   * @param {Hit[]} hits
   */
  function keptHits({ judging, canJudge }, observed, hits) {
    // The earliest hits alone would not do: a job can survive a message, and later die of it.
    /** @type {Map<number, number>} */
    const counts = new Map();
    /** @type {JudgedHit[]} */
    const kept = [];
    // The earliest hits can all be from earlier runs, so the latest is kept too.
    /** @type {{hit: Hit, place: number} | undefined} */
    let latest;
    hits.forEach((hit) => {
      const progress = observed.progressAfter(hit);
      const isEarly = counts.get(progress) !== HITS_PER_PROGRESS;
      if (isEarly) {
        addTo(counts, progress, 1);
        kept.push(new JudgedHit(hit, progress, canJudge));
      }
      if (judging.canEndARun(hit.signature.kind, progress)) {
        latest = isEarly ? undefined : { hit, place: kept.length };
      }
    });
    if (latest) {
      const { hit, place } = latest;
      kept.splice(place, 0, new JudgedHit(hit, observed.progressAfter(hit), canJudge));
    }
    return kept;
  }

  /**
   * Tells whether the job printed no ordinary line, and no error that it could survive.
   * @param {Observations} observed
   */
  function isSilent(observed) {
    const { hits, logs } = observed;
    const printedAnError = [...hits.keys()].some(({ kind }) => SURVIVABLE_KINDS.includes(kind));
    if (logs.length === 0 || printedAnError) return false;
    return !logs.some((_log, logIndex) => observed.showsProgress(logIndex, 1));
  }

  /**
   * Tells whether a hit belongs in the report. Only a known error is a note if it was survived.
   * @param {JudgedHit} hit
   * @param {boolean} jobFailed
   */
  function isShown(hit, jobFailed) {
    const survived = hit.standing === SURVIVED;
    if (hit.signature.onlyIfFailed) return jobFailed && !survived;
    return !(survived && hit.kind === "hint");
  }

  // Standing: which errors the job survived, and at which it stopped

  /**
   * What the steps know about the job.
   * @typedef {{hits: JudgedHit[], judging: Judging, facts: Facts, observed: Observations}} Job
   */

  /**
   * One rule of docs/judging.md. It looks at one hit among all the others, and returns the hit's
   * new standing if the rule changes it.
   * @typedef {(hit: JudgedHit, job: Job) => number | undefined} Step
   */

  /**
   * Gives each hit that has a kind its standing.
   * @param {Job} job
   */
  function decideStandings(job) {
    apply(afterProgress, job);
    apply(beforeALaterRun, job);
    apply(inAGoodEnding, job);
    apply(beforeALaterBurst, job);
    apply(inAStoppedJob, job);
    apply(asAHint, job);

    const beforeSetup = job.hits.map((hit) => hit.standing);
    apply(asSetup, job);
    restoreSetupWithConsequences(job.hits, beforeSetup);
    restoreErrorsWithSequels(job);
    apply(afterAFailedStep, job);

    if (!job.hits.some(isGoodEnding)) {
      for (const hit of job.hits) {
        if (hit.standing === EARLIER) hit.standing = FINAL;
      }
    }
  }

  /**
   * Runs a step on each hit that has a kind and is not survived. It sees the old standings.
   * @param {Step} step
   * @param {Job} job
   */
  function apply(step, job) {
    const open = job.hits.filter((hit) => hit.kind !== NO_KIND && hit.standing <= EARLIER);
    const standings = open.map((hit) => step(hit, job) ?? hit.standing);
    open.forEach((hit, index) => (hit.standing = standings[index]));
  }

  /**
   * A job that made real progress after a message did not stop there.
   * @type {Step}
   */
  function afterProgress(hit, job) {
    if (hit.progress < job.judging.realProgress) return undefined;
    return SURVIVABLE_KINDS.includes(hit.kind) ? SURVIVED : EARLIER;
  }

  /**
   * A scheduler's reports show that a later run follows, and so does much output after a stop.
   * @type {Step}
   */
  function beforeALaterRun(hit, job) {
    const { logIndex, firstLine } = hit.hit;
    if (!hit.isFact && firstLine < job.observed.marks[logIndex].lastRun()) return SURVIVED;
    for (const stop of job.hits) {
      const endsOldRun = stop.kind === "stop" && stop.progress >= job.judging.newRun;
      if (endsOldRun && (stop === hit || stop.follows(hit))) return SURVIVED;
    }
    return undefined;
  }

  /**
   * A job that is known to have ended well has survived all that can be survived.
   * @type {Step}
   */
  function inAGoodEnding(hit, job) {
    const isGood = endedWell(job.judging, job.facts) && !aFactShowsFailure(job);
    return isGood && SURVIVABLE_KINDS.includes(hit.kind) ? SURVIVED : undefined;
  }

  /**
   * Tells whether the exit status or the state says that the job ended well.
   * @param {Judging} judging
   * @param {Facts} facts
   */
  function endedWell(judging, facts) {
    return judging.goodStates.includes(facts.state) || facts.exit_status === 0;
  }

  /**
   * If the job went on for a while and then gave another reason, it stopped at that one.
   * @type {Step}
   */
  function beforeALaterBurst(hit, job) {
    if (hit.standing !== FINAL || !["error", "death", "crash"].includes(hit.kind)) return undefined;
    let standing;
    for (const later of job.hits) {
      const isLaterBurst = later.follows(hit) && hit.gapTo(later) >= job.judging.burstGap;
      if (!isLaterBurst || !later.isReason()) continue;
      if (later.kind === "stop" && hit.kind === "error") return SURVIVED;
      // A vaguer message may be this one's fallout, so it must not take its place.
      const saysAsMuch = !isSpecific(hit) && (later.isCause || hit.kind === "error");
      if (later.kind === "stop" || isSpecific(later) || saysAsMuch) standing = EARLIER;
    }
    return standing;
  }

  /**
   * A job that had to be stopped was still running, so its errors had not ended it.
   * @type {Step}
   */
  function inAStoppedJob(hit, job) {
    let standing;
    for (const stop of job.hits) {
      if (stop.kind !== "stop" || !stop.isWitness()) continue;
      if (hit.kind === "hint") return SURVIVED;
      const outranksErrors = stop.isCause || stop.isFact || hasProgressElsewhere(hit, job);
      const outranksAll = stop.isCause && stop.isFact && stop.rule.id !== hit.rule.id;
      if (outranksAll || (outranksErrors && hit.kind === "error")) standing = EARLIER;
    }
    return standing;
  }

  /**
   * A hint counts only at the end of a log, just before a death, or in a job that has failed.
   * Just after a death, it is only fallout.
   * @type {Step}
   */
  function asAHint(hit, job) {
    if (hit.kind !== "hint") return undefined;
    const isAtTheEnd = hit.progress < job.judging.someProgress && !isRoutine(hit, job);
    let counts = isAtTheEnd || aFactShowsFailure(job);
    for (const other of job.hits) {
      if (!other.isWitness()) continue;
      const isDeath = other.kind === "death" || other.kind === "crash";
      if (isDeath && isJustAfter(other, hit, job)) return SURVIVED;
      if ((isDeath || other.kind === "exit") && isJustAfter(hit, other, job)) counts = true;
    }
    return counts ? undefined : SURVIVED;
  }

  /**
   * Tells whether the job went on after the very same message before, and has gone on again.
   * @param {JudgedHit} hit
   * @param {Job} job
   */
  function isRoutine(hit, job) {
    if (hit.progress === 0) return false;
    return job.hits.some(
      (other) =>
        other.signature === hit.signature &&
        hit.follows(other) &&
        other.gapTo(hit) >= job.judging.someProgress &&
        unwrap(other.hit.matched) === unwrap(hit.hit.matched),
    );
  }

  /**
   * A shell goes on after a failed command. So any later sign of life shows that it was survived.
   * @type {Step}
   */
  function asSetup(hit, job) {
    if (hit.kind !== "setup") return undefined;
    if (hit.progress >= job.judging.someProgress) return SURVIVED;
    for (const other of job.hits) {
      const isOtherRule = other.rule.id !== hit.rule.id;
      const isOtherFailure = isOtherRule && other.isWitness() && other.kind !== "exit";
      // A notice that is not `harmless` is a remark by a program that has started.
      const isRemark = other.standing === NO_ERROR && other.kind === NO_KIND;
      if ((isOtherFailure || isRemark) && other.follows(hit)) return SURVIVED;
      if (other.kind === "stop" && other.isWitness()) return SURVIVED;
      if (other.isReason() && other.isElsewhereThan(hit)) return SURVIVED;
    }
    const couldNotStart = job.judging.notStarted.includes(job.facts.exit_status);
    return hasProgressElsewhere(hit, job) && !couldNotStart ? SURVIVED : undefined;
  }

  /**
   * Gives a failed step of the set-up its standing back if its consequence came after it.
   * @param {JudgedHit[]} hits
   * @param {number[]} before
   */
  function restoreSetupWithConsequences(hits, before) {
    /** @type {number[]} */
    const restored = [];
    hits.forEach((hit, index) => {
      const hasChanged = hit.standing !== before[index];
      if (hasChanged && hits.some((other) => isConsequence(other, hit))) restored.push(index);
    });
    for (const index of restored) hits[index].standing = before[index];
  }

  /**
   * @param {JudgedHit} effect
   * @param {JudgedHit} setup
   */
  function isConsequence(effect, setup) {
    const canBeLater = effect.follows(setup) || effect.isElsewhereThan(setup);
    const isListed = Boolean(setup.rule.explains?.includes(effect.rule.id));
    return effect.isWitness() && canBeLater && isListed;
  }

  /**
   * An error whose lasting damage showed later was not survived, however much came in between.
   * @param {Job} job
   */
  function restoreErrorsWithSequels(job) {
    const survived = job.hits.filter((hit) => hit.standing === SURVIVED && hit.kind === "error");
    for (const hit of survived.filter((each) => didLastingDamage(each, job))) {
      hit.standing = EARLIER;
    }
  }

  /**
   * @param {JudgedHit} hit
   * @param {Job} job
   */
  function didLastingDamage(hit, job) {
    const hasSequel = job.judging.chains.some(
      (chain) => chain.lasting && job.hits.some((later) => isSequel(later, hit, chain, job)),
    );
    return hasSequel && (beforeALaterRun(hit, job) ?? inAGoodEnding(hit, job)) === undefined;
  }

  /**
   * When a script goes on after its program has failed, its next commands often fail too.
   * @type {Step}
   */
  function afterAFailedStep(hit, job) {
    if (hit.kind !== "setup" || isSpecific(hit)) return undefined;
    for (const step of job.hits) {
      const isBefore = step.standing === FINAL && step.isReason() && isJustAfter(step, hit, job);
      if (isBefore && !hit.rule.explains?.includes(step.rule.id)) return EARLIER;
    }
    return undefined;
  }

  /**
   * Tells whether a hit says enough about the end of the job to lead the failures before it.
   * @param {JudgedHit} hit
   */
  function isGoodEnding(hit) {
    const saysWhy = hit.isReason() || hit.kind === "setup" || hit.kind === NO_KIND;
    return hit.standing === FINAL && hit.isWitness() && saysWhy;
  }

  /**
   * @param {JudgedHit} first
   * @param {JudgedHit} second
   * @param {Job} job
   */
  function isJustAfter(first, second, job) {
    return second.follows(first) && first.gapTo(second) < job.judging.burstGap;
  }

  /** @param {JudgedHit} hit */
  function isSpecific(hit) {
    return hit.signature.priority >= SPECIFIC;
  }

  /** @param {Job} job */
  function aFactShowsFailure(job) {
    return job.hits.some((hit) => hit.isFact && hit.signature.role !== "notice");
  }

  /**
   * Tells whether another log than the hit's shows real progress.
   * @param {JudgedHit} hit
   * @param {Job} job
   */
  function hasProgressElsewhere({ hit }, { observed, judging }) {
    const otherLogs = [...observed.logs.keys()].filter((logIndex) => logIndex !== hit.logIndex);
    return otherLogs.some((logIndex) => observed.showsProgress(logIndex, judging.realProgress));
  }

  // Chains: which hits are the fallout of an earlier step

  /**
   * Notes in each hit the rules of the witnesses that it is a sequel of.
   * @param {Job} job
   */
  function linkSequels(job) {
    job.judging.chains.forEach((chain) => {
      const laters = job.hits.filter((hit) => chain.then?.includes(hit.rule.id));
      if (laters.length === 0) return;
      for (const first of job.hits) {
        if (!first.isWitness() || !chain.first?.includes(first.rule.id)) continue;
        for (const later of laters) {
          if (isSequel(later, first, chain, job)) later.sequelOf.add(first.rule.id);
        }
      }
    });
  }

  /**
   * Tells whether a chain makes `later` the fallout of `first`.
   * @param {JudgedHit} later
   * @param {JudgedHit} first
   * @param {Chain} chain
   * @param {Job} job
   */
  function isSequel(later, first, chain, job) {
    if (!chain.first?.includes(first.rule.id) || !chain.then?.includes(later.rule.id)) return false;
    if (!later.isWitness() || !later.follows(first) || isVague(first)) return false;
    const isNear = chain.lasting || first.gapTo(later) < job.judging.burstGap;
    const mayEncloseIt = chain.enclosing?.includes(first.rule.id);
    return isNear && (!mayEncloseIt || isRepeatedBefore(later, first, job));
  }

  /**
   * Tells whether a hit is too weak a sign that a step failed.
   * @param {JudgedHit} hit
   */
  function isVague({ kind, signature }) {
    return kind === "hint" || (kind === "error" && signature.priority < EXCEPTION);
  }

  /**
   * Tells whether the rule of `first` has another hit between the two. Its message has then ended.
   * @param {JudgedHit} later
   * @param {JudgedHit} first
   * @param {Job} job
   */
  function isRepeatedBefore(later, first, job) {
    return job.hits.some(
      (hit) => hit.rule.id === first.rule.id && hit.follows(first) && later.follows(hit),
    );
  }

  // Strength: which hits say less than their priority suggests

  /** The greatest strength of a launcher's report: less than any sign of the death itself. */
  const EXIT_STRENGTH = KILL - 1;
  /** The strength of a stop that gives no reason. An exception just before it says more. */
  const STOP_STRENGTH = EXCEPTION - 1;
  /** The greatest strength of a hint: less than a known error, and more than a bare death. */
  const HINT_STRENGTH = EXCEPTION - 2;

  /**
   * Sets the strength of each hit. The standings must have been decided.
   * @param {JudgedHit[]} hits
   */
  function assignStrengths(hits) {
    for (const hit of hits) hit.strength = ownStrength(hit);
    for (const crash of hits) {
      if (crash.kind !== "crash") continue;
      // With the same strength as the error before it, the crash comes second.
      const errors = hits.filter((error) => canHaveLedTo(error, crash));
      if (errors.length === 0) continue;
      const strongest = Math.max(...errors.map((error) => error.strength));
      crash.strength = Math.min(crash.strength, strongest);
    }
  }

  /** @param {JudgedHit} hit */
  function ownStrength(hit) {
    const own = hit.signature.priority;
    if (hit.kind === "exit") return Math.min(own, EXIT_STRENGTH);
    if (hit.kind === "hint") return Math.min(own, HINT_STRENGTH);
    if (hit.kind === "stop" && !hit.isCause && !hit.signature.onlyIfFailed) return STOP_STRENGTH;
    return own;
  }

  /**
   * Tells whether an error stands so close above a crash that it is likely to be its cause.
   * @param {JudgedHit} error
   * @param {JudgedHit} crash
   */
  function canHaveLedTo(error, crash) {
    if (error.standing === SURVIVED || !crash.follows(error)) return false;
    const distance = crash.hit.firstLine - error.hit.lastLine;
    if (error.kind === "hint") return distance <= HINT_BEFORE_CRASH;
    const isError = error.isReason() && error.kind !== "crash" && error.kind !== "stop";
    return isError && distance <= REASON_BEFORE_CRASH;
  }

  // Findings and their order

  /**
   * Returns the rules that have hits, in the order of their ids.
   * @param {Observations} observed
   * @param {JudgedHit[]} hits
   */
  function firedRules(observed, hits) {
    /** @type {Map<string, JudgedHit[]>} */
    const byRule = new Map();
    hits.forEach((hit) => append(byRule, hit.rule.id, hit));
    const fired = [...byRule.values()].map((itsHits) => fire(observed, itsHits));
    return fired.sort((a, b) => compareText(a.finding.id, b.finding.id));
  }

  /**
   * Makes a finding from the hits of one rule.
   * @param {Observations} observed
   * @param {JudgedHit[]} hits
   * @returns {FiredRule}
   */
  function fire(observed, hits) {
    const signatures = new Set(hits.map((hit) => hit.signature));
    const hitLists = [...signatures].map((signature) => observed.hits.get(signature) ?? []);
    const cited = chooseEvidence(hits);
    const { rule, signature, standing } = cited[0];
    const survived = standing === SURVIVED;
    /** @type {Finding} */
    const finding = {
      id: rule.id,
      title: rule.title,
      summary: rule.summary ?? "",
      role: survived ? "notice" : signature.role,
      priority: survived ? NOTICE : signature.priority,
      ...(survived ? { survived } : {}),
      action: rule.action,
      url: rule.url,
      ...(typeof rule.certainty === "string" ? { certainty: rule.certainty } : {}),
      ...(typeof rule.note === "string" ? { note: rule.note } : {}),
      // One message often matches two signatures, so a sum would count it twice.
      count: Math.max(...hitLists.map((all) => all.length)),
      explained_by: [],
      ...ranksAndHosts(observed, hitLists),
      evidence: cited.map((hit) => evidenceOf(observed, hit)),
    };
    return { finding, cited };
  }

  /**
   * Returns the best few hits, with at most one from each line.
   * One that was survived always has a place: an error that the job went on after is never hidden.
   * @param {JudgedHit[]} hits
   */
  function chooseEvidence(hits) {
    /** @type {Map<Signature, number>} */
    const taken = new Map();
    const hasSurvivedHit = new Set();
    /** @type {Map<string, JudgedHit>} */
    const byLine = new Map();
    for (const hit of [...hits].sort(compareHits)) {
      const hasRoom = (taken.get(hit.signature) ?? 0) < EVIDENCE_PER_SIGNATURE;
      addTo(taken, hit.signature, 1);
      const isFirstSurvived = hit.standing === SURVIVED && !hasSurvivedHit.has(hit.signature);
      if (isFirstSurvived) hasSurvivedHit.add(hit.signature);
      const line = `${hit.hit.logIndex}:${hit.hit.firstLine}`;
      if ((hasRoom || isFirstSurvived) && !byLine.has(line)) byLine.set(line, hit);
    }
    const cited = [...byLine.values()];
    const firstSurvived = cited.findIndex((hit) => hit.standing === SURVIVED);
    if (firstSurvived >= MOST_EVIDENCE) cited[MOST_EVIDENCE - 1] = cited[firstSurvived];
    return cited.slice(0, MOST_EVIDENCE);
  }

  /**
   * Returns a hit as the report shows it.
   * @param {Observations} observed
   * @param {JudgedHit} judged
   * @returns {Evidence}
   */
  function evidenceOf(observed, { hit, isFact, standing }) {
    const shared = {
      captures: Object.fromEntries(hit.captures()),
      ...(standing === SURVIVED ? { survived: true } : {}),
    };
    if (isFact) {
      const { fact } = hit.signature.spec;
      const text = String(ownField(observed.facts, fact));
      return { fact, file: "", line: 0, end_line: 0, text, matched: text, ...shared };
    }
    const log = observed.logs[hit.logIndex];
    return {
      file: log.name,
      line: log.numbers[hit.firstLine],
      end_line: log.numbers[hit.lastLine],
      text: log.originals(hit.firstLine, hit.lastLine),
      matched: unwrap(hit.matched),
      ...shared,
    };
  }

  /**
   * Sorts findings, which must come in the order of their ids, and fills in `explained_by`.
   *
   * Their first hits decide. But no finding comes before one that explains it. Hints are dropped
   * unless one of them leads.
   * @param {FiredRule[]} fired
   */
  function bestFirst(fired) {
    const waiting = [...fired].sort((a, b) => compareHits(a.cited[0], b.cited[0]));
    /** @type {FiredRule[]} */
    const placed = [];
    while (waiting.length > 0) {
      const [chosen] = waiting.splice(waiting.indexOf(choose(waiting)), 1);
      for (const earlier of placed) {
        if (explains(earlier, chosen) || chosen.cited[0].isSequelOf(earlier.cited[0])) {
          chosen.finding.explained_by.push(earlier.finding.id);
        }
      }
      placed.push(chosen);
    }
    if (placed[0]?.cited[0].kind === "hint") return placed;
    return placed.filter((rule) => rule.cited[0].kind !== "hint");
  }

  /**
   * Returns the next finding. What is known about a failed step comes before its fallout.
   * @param {FiredRule[]} candidates
   * @returns {FiredRule}
   */
  function choose(candidates) {
    const best = candidates[firstUnexplained(candidates)];
    const step = candidates.find(({ cited }) => best.cited[0].isSequelOf(cited[0]))?.cited[0];
    if (step === undefined) return best;
    const aboutTheStep = candidates.filter(
      ({ cited: [hit] }) =>
        hit.standing === step.standing && !hit.isElsewhereThan(step) && !hit.follows(step),
    );
    return choose(aboutTheStep);
  }

  /**
   * Returns the index of the first finding that none of the others explains.
   * @param {FiredRule[]} waiting
   */
  function firstUnexplained(waiting) {
    const index = waiting.findIndex((fired) => !waiting.some((other) => explains(other, fired)));
    // If there is none, they explain each other in a cycle.
    return Math.max(index, 0);
  }

  /**
   * Tells whether one finding can be the fallout of another.
   * @param {FiredRule} causeRule
   * @param {FiredRule} effectRule
   */
  function explains(causeRule, effectRule) {
    const effectRole = effectRule.finding.role;
    if (causeRule === effectRule || causeRule.finding.role !== "cause") return false;
    if (effectRole === "notice") return false;
    const cause = causeRule.cited[0];
    const effect = effectRule.cited[0];
    if (effectRole === "cause") {
      const cameAfter = cause.standing === FINAL && effect.standing === EARLIER;
      return !cameAfter && Boolean(cause.rule.explains?.includes(effect.rule.id));
    }
    // Nothing in a job makes the scheduler or a person stop it.
    if (effect.kind === "stop") return false;
    // This symptom is the error just before a crash, and says as much as the crash does.
    if (effect.kind !== NO_KIND && effect.strength >= cause.strength) return false;
    // A launcher can report a failure long after it happened.
    const isFinalExit = effect.kind === "exit" && effect.standing === FINAL;
    return cause.standing === effect.standing || isFinalExit;
  }

  // MPI ranks and hosts

  /**
   * Reads a list of ranks, such as `0-17,19`, into ascending runs that do not touch.
   * @param {string} text
   */
  function parseRanks(text) {
    /** @type {Run[]} */
    const runs = [];
    for (const item of text.split(",")) {
      const match = /^([0-9]+)(?:-([0-9]+))?$/.exec(item);
      if (!match) continue;
      const first = Number(match[1]);
      const last = Number(match[2] ?? first);
      if (first <= last && last < RANKS_END) runs.push([first, last]);
    }
    return mergeRuns(runs);
  }

  /**
   * Sorts runs, and joins those that overlap or touch.
   * @param {Run[]} runs
   */
  function mergeRuns(runs) {
    /** @type {Run[]} */
    const merged = [];
    const sorted = [...runs].sort((a, b) => a[0] - b[0]);
    sorted.forEach((run) => {
      const previous = merged.length > 0 ? merged[merged.length - 1] : undefined;
      if (previous && run[0] <= previous[1] + 1) previous[1] = Math.max(previous[1], run[1]);
      else merged.push([run[0], run[1]]);
    });
    return merged;
  }

  /**
   * Writes runs as a list of ranks, such as `0-17,19`.
   * @param {Run[]} runs
   */
  function formatRanks(runs) {
    const items = runs.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
    return items.join(",");
  }

  /**
   * Returns the number of ranks in some runs.
   * @param {Run[]} runs
   */
  function countRanks(runs) {
    let count = 0;
    for (const [first, last] of runs) count += last - first + 1;
    return count;
  }

  /**
   * Returns a finding's `ranks` and `hosts`. Either is absent if it would be empty.
   * @param {Observations} observed
   * @param {Hit[][]} hitLists
   */
  function ranksAndHosts(observed, hitLists) {
    const ranks = new Set();
    const hosts = new Set();
    for (const hits of hitLists) {
      hits.forEach((hit) => {
        const { rank, host } = observed.placeOf(hit);
        ranks.add(rank);
        if (host.length >= 1 && host.length <= LONGEST_HOST) hosts.add(host);
      });
    }
    /** @type {{ranks?: string, hosts?: string[]}} */
    const fields = {};
    const runs = parseRanks([...ranks].join(","));
    if (runs.length > 0) fields.ranks = formatRanks(runs);
    if (hosts.size > 0) fields.hosts = [...hosts].sort().slice(0, MOST_HOSTS);
    return fields;
  }

  /**
   * Returns the one rank that a log belongs to, if its place names one.
   * @param {Captures} place
   */
  function rankOfLog(place) {
    const rank = place.get("rank") ?? "";
    if (/^[0-9]+$/.test(rank) && Number(rank) < RANKS_END) return Number(rank);
    return undefined;
  }

  /**
   * Returns the one rank that did not end as the others did, if there is one.
   * @param {Finding[]} findings
   * @param {Captures[]} logPlaces
   */
  function oddRankOf(findings, logPlaces) {
    const failures = findings.filter((finding) => finding.role !== "notice");
    const rankLists = failures.map((failure) => parseRanks(failure.ranks ?? ""));
    /** @type {Run[]} The largest group of ranks that printed the same failure. */
    let crowd = [];
    for (const runs of rankLists) {
      if (countRanks(runs) > countRanks(crowd)) crowd = runs;
    }
    if (countRanks(crowd) < SMALLEST_CROWD) return undefined;

    let highest = 0;
    for (const [, last] of rankLists.flat()) highest = Math.max(highest, last);
    for (const place of logPlaces) highest = Math.max(highest, rankOfLog(place) ?? 0);

    const missingFromCrowd = highest + 1 - countRanks(crowd);
    if (missingFromCrowd === 1) {
      const [first, last] = crowd[0];
      return first === 0 ? last + 1 : 0;
    }
    const leadingRanks = rankLists[0];
    return countRanks(leadingRanks) === 1 ? leadingRanks[0][0] : undefined;
  }

  // Suspects: lines that no rule explains, and that may hold the cause

  /**
   * A line that scored enough to be a suspect.
   * @typedef {{score: number, logIndex: number, line: number}} ScoredLine
   */

  /**
   * Returns the line below a banner that gives the reason for it, if there is one.
   * @param {Log} log
   * @param {number} banner
   * @param {Clue} clue
   * @param {Pattern} reason
   * @returns {number | undefined}
   */
  function reasonUnder(log, banner, clue, reason) {
    const lines = [];
    const bottom = Math.min(banner + NEARBY, log.lineCount - 1);
    for (let line = banner + 1; line <= bottom; line++) {
      const content = log.content(line);
      if (clue.exec(content)) break; // The next banner starts here.
      if (reason.exec(content)) lines.push(line);
    }
    return reason.spec.last ? lines[lines.length - 1] : lines[0];
  }

  /**
   * Returns the bonus of each line that is the reason under a banner.
   * @param {Pack} pack
   * @param {Log} log
   * @param {number[]} nominated
   */
  function reasonBonuses(pack, log, nominated) {
    /** @type {Map<number, number>} */
    const bonuses = new Map();
    pack.clues.forEach((clue) => {
      if (!clue.reason) return;
      const { weight } = clue.reason.spec;
      const banners = nominated.filter((line) => clue.test(log.content(line)));
      for (const banner of banners) {
        const line = reasonUnder(log, banner, clue, clue.reason);
        if (line !== undefined) bonuses.set(line, Math.max(bonuses.get(line) ?? weight, weight));
      }
    });
    return bonuses;
  }

  /**
   * Adds a bonus to the score of each line just above a death. The nearest gets the first weight.
   * @param {Map<number, number>} scores
   * @param {Log} log
   * @param {Hit[]} hits
   * @param {number[]} weights
   */
  function addDeathBonuses(scores, log, hits, weights) {
    const deaths = hits.map((hit) => hit.firstLine).sort((a, b) => a - b);
    // Of several deaths close together, only the first counts.
    const firsts = deaths.filter((death, at) => at === 0 || death - deaths[at - 1] > NEARBY);
    firsts.forEach((death) => {
      const top = Math.max(death - NEARBY, 0);
      let given = 0;
      for (let line = death - 1; line >= top && given < weights.length; line--) {
        if (!/[A-Za-z]/.test(log.content(line))) continue;
        addTo(scores, line, weights[given]);
        given++;
      }
    });
  }

  /**
   * Tells whether a hit is a sign that something died. The lines before it may say why.
   * @param {Signature} signature
   */
  function showsADeath({ role, onlyIfFailed, kind }) {
    return role !== "notice" && !onlyIfFailed && kind !== "setup" && kind !== "hint";
  }

  /**
   * Returns the lines of a log that may be suspects, each with its score so far.
   * @param {Pack} pack
   * @param {Observations} observed
   * @param {number} logIndex
   * @param {Hit[]} deaths The hits in this log which show that something died.
   */
  function nominateLines(pack, observed, logIndex, deaths) {
    const log = observed.logs[logIndex];
    const scores = observed.clueWeights(logIndex);
    const bonuses = reasonBonuses(pack, log, [...scores.keys()]);
    bonuses.forEach((bonus, line) => addTo(scores, line, bonus));
    addDeathBonuses(scores, log, deaths, pack.suspectSettings.before_symptom ?? []);
    // A line that a rule already explains is no suspect.
    observed.marks[logIndex].touched.forEach((line) => scores.delete(line));
    return scores;
  }

  /**
   * Returns the sum of the weights of the clues that match a line's content.
   * @param {Clue[]} clues
   * @param {string} content
   */
  function weightOfClues(clues, content) {
    return clues.reduce((sum, clue) => (clue.test(content) ? sum + clue.weight : sum), 0);
  }

  /**
   * Returns the lines of all logs that score enough, best first.
   * @param {Pack} pack
   * @param {Observations} observed
   * @param {number | undefined} oddRank
   */
  function scoredLines(pack, observed, oddRank) {
    /** @type {Map<number, Hit[]>} */
    const deathsByLog = new Map();
    observed.hits.forEach((hits, signature) => {
      if (showsADeath(signature)) hits.forEach((hit) => append(deathsByLog, hit.logIndex, hit));
    });

    const { lowest = 0, far_from_end: farFromEnd = 0 } = pack.suspectSettings;
    const adjustment = remembering((content) => weightOfClues(pack.adjustingClues, content));
    /** @type {ScoredLine[]} */
    const scored = [];
    observed.logs.forEach((log, logIndex) => {
      let bonus = 0;
      if (oddRank !== undefined && rankOfLog(observed.logPlaces[logIndex]) === oddRank) {
        bonus = pack.suspectSettings.odd_rank ?? 0;
      }
      const nominated = nominateLines(pack, observed, logIndex, deathsByLog.get(logIndex) ?? []);
      nominated.forEach((scoreSoFar, line) => {
        let score = scoreSoFar + adjustment(log.content(line));
        if (line < log.lineCount - ENDING) score += farFromEnd;
        if (score >= lowest) scored.push({ score: score + bonus, logIndex, line });
      });
    });
    return scored.sort((a, b) => b.score - a.score || a.logIndex - b.logIndex || a.line - b.line);
  }

  /**
   * Returns the job's best suspects, best first.
   * @param {Pack} pack
   * @param {Observations} observed
   * @param {Report["verdict"]} verdict
   * @param {number | undefined} oddRank
   */
  function chooseSuspects(pack, observed, verdict, oddRank) {
    /** @type {ScoredLine[]} */
    const suspects = [];
    const wordings = new Set();
    const wordingOf = remembering((content) => content.replace(/[0-9]+/g, ""));
    scoredLines(pack, observed, oddRank).forEach((scored) => {
      if (suspects.length === MOST_SUSPECTS) return;
      const { logIndex, line } = scored;
      // Lines that differ only in their digits count as one.
      const wording = wordingOf(observed.logs[logIndex].content(line));
      if (wordings.has(wording) || !observed.marks[logIndex].canBeSuspect(line)) return;
      wordings.add(wording);
      suspects.push(scored);
    });
    // With no sign of a failure, suspects are shown only if the best of them looks fatal.
    const looksFatal = pack.suspectSettings.looks_fatal ?? 0;
    if (verdict === "no-match" && suspects.length > 0 && suspects[0].score < looksFatal) return [];
    return suspects;
  }

  /**
   * Returns a suspect as the report shows it.
   * @param {Log} log
   * @param {ScoredLine} scored
   * @returns {Suspect}
   */
  function suspectOf(log, { line, score }) {
    return { file: log.name, line: log.numbers[line], text: log.original(line), score };
  }

  // ---- Explain: add the values from the messages, and what a tool needs to act ----
  //
  // Nothing here changes the verdict, which findings there are, or their order.

  const RETRY_CLASSES = [
    "more-memory",
    "more-gpu-memory",
    "more-time",
    "other-node",
    "unchanged",
    "fix-first",
  ];

  /**
   * Completes the judge's report.
   * @param {Pack} pack
   * @param {Judgement} judgement
   */
  function explain(pack, { report, fired, firstSuspect }) {
    for (const rule of fired) describe(pack, rule);
    const lead = fired.find((rule) => rule.finding.role !== "notice");
    if (lead) {
      const { rule, spec } = lead.cited[0].signature;
      report.who = [...(rule.who ?? [])];
      if (RETRY_CLASSES.includes(spec.retry)) report.retry = spec.retry;
      const hosts = report.retry === "other-node" ? hostsToAvoid(lead) : [];
      if (hosts.length > 0) report.avoid_hosts = hosts;
    }
    const fingerprint = fingerprintOf(lead, firstSuspect);
    if (fingerprint) report.fingerprint = fingerprint;
    return report;
  }

  /**
   * Fills in the amounts and sentences of a finding's evidence, and its first hit's own action.
   * @param {Pack} pack
   * @param {FiredRule} fired
   */
  function describe(pack, { finding, cited }) {
    finding.evidence.forEach((evidence, index) => {
      const values = new Values(pack, cited[index].hit);
      const says = values.says();
      if (says !== undefined) evidence.says = says;
      if (values.amounts.size > 0) evidence.amounts = Object.fromEntries(values.amounts);
      if (index === 0) finding.action = values.action() ?? finding.action;
    });
  }

  // Amounts: the sizes and durations that a message gave

  /** Amounts are less than this, so that JavaScript's numbers hold them exactly. */
  const AMOUNT_LIMIT = 2 ** 53;
  /** How many times as much `{name:more}` asks for. */
  const MORE_FACTOR = 1.5;
  const NUMBER = /^[0-9]+(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?$/;
  const MIB = 2 ** 20;
  const GIB = 2 ** 30;
  /** The units for people: the smallest amount that is written in each, its size and its name. */
  const SCALES = {
    bytes: [
      [2 ** 50, 2 ** 50, "PiB"],
      [2 ** 40, 2 ** 40, "TiB"],
      [GIB, GIB, "GiB"],
      [MIB, MIB, "MiB"],
      [2 ** 10, 2 ** 10, "KiB"],
    ],
    seconds: [
      [2 * 86400, 86400, "days"],
      [2 * 3600, 3600, "hours"],
      [2 * 60, 60, "minutes"],
    ],
  };

  /**
   * Returns the unit that a signature's `amounts` gives, directly or as the name of a capture.
   * @param {string} unit
   * @param {Captures} captures
   */
  function nameOfUnit(unit, captures) {
    return unit.startsWith("{") && unit.endsWith("}") ? captures.get(unit.slice(1, -1)) : unit;
  }

  /**
   * Returns the captures that a hit's signature calls amounts, if they can be read as such.
   * @param {Json} spec The signature.
   * @param {Captures} captures
   * @param {Json} units
   */
  function readAmounts(spec, captures, units) {
    /** @type {Map<string, Amount>} */
    const amounts = new Map();
    for (const [name, unitSpec] of Object.entries(spec.amounts ?? {})) {
      const unitName = nameOfUnit(unitSpec, captures);
      const unit = unitName === undefined ? undefined : ownField(units, unitName.toLowerCase());
      const number = captures.get(name) ?? "";
      if (!unit || !NUMBER.test(number)) continue;
      const value = Number(number) * unit.factor;
      if (value < AMOUNT_LIMIT) amounts.set(name, { value: Math.floor(value), unit: unit.base });
    }
    return amounts;
  }

  /**
   * Writes an amount in the unit that is easiest to read: `174.2 MiB`.
   * @param {Amount} amount
   */
  function forPeople({ value, unit }) {
    for (const [smallest, size, name] of ownField(SCALES, unit) ?? []) {
      if (value >= smallest) return `${Math.floor((value / size) * 10 + 0.5) / 10} ${name}`;
    }
    return `${value} ${unit}`;
  }

  /**
   * Writes a larger amount, rounded up, as a scheduler's option takes it: `6G` or `3:00:00`.
   * @param {Amount} amount
   */
  function more({ value, unit }) {
    const wanted = value * MORE_FACTOR;
    // To Slurm, a limit of 0 means all of the memory, or no limit.
    if (wanted === 0) return undefined;
    if (unit === "bytes") {
      return wanted >= GIB ? `${Math.ceil(wanted / GIB)}G` : `${Math.ceil(wanted / MIB)}M`;
    }
    if (unit !== "seconds") return undefined;
    const minutes = Math.ceil(wanted / 60);
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:00`;
  }

  // Sentences: a hit's own values in its signature's `says` and `action`

  /** A `{name}` or a `{name:table}` in a sentence. */
  const HOLE = /\{([\w-]+)(?::([\w-]+))?\}/g;
  /** A text that a shell takes as one word, exactly as it is written. */
  const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

  /** The values that one hit can put into a sentence. */
  class Values {
    /**
     * @param {Pack} pack
     * @param {Hit} hit
     */
    constructor(pack, hit) {
      this.spec = hit.signature.spec;
      this.captures = hit.captures();
      this.tables = pack.tables;
      this.amounts = readAmounts(this.spec, this.captures, pack.units);
    }

    /** Returns the signature's sentence about the values. A missing one is called "unknown". */
    says() {
      /** @type {string | undefined} */
      const sentence = this.spec.says_with_amounts ?? this.spec.says;
      return sentence?.replace(HOLE, (_hole, name, table) => this.textOf(name, table) ?? "unknown");
    }

    /** Returns the action for this very message: its row's in a table, or else its signature's. */
    action() {
      const source = /^([^:]*):(.*)$/.exec(this.spec.action_from ?? "");
      const ofRow = source && this.lookUp(source[1], source[2], "actions");
      for (const action of [ofRow, this.spec.action]) {
        const filled = typeof action === "string" ? this.fillAction(action) : undefined;
        if (filled !== undefined) return filled;
      }
      return undefined;
    }

    /**
     * Returns nothing if a value is missing, or is not safe where the action puts it.
     * @param {string} action
     */
    fillAction(action) {
      let filled = "";
      let position = 0;
      for (const hole of action.matchAll(HOLE)) {
        const [whole, name, table] = hole;
        filled += action.slice(position, hole.index);
        position = hole.index + whole.length;
        const text = this.textOf(name, table);
        if (text === undefined) return undefined;
        const isFromLog = table === undefined;
        const isInCode = filled.split("`").length % 2 === 0;
        // Users paste the code in an action, so a log must not be able to add a command to it.
        const isUnsafe = text.includes("`") || (isInCode && !PLAIN_WORD.test(text));
        if (isFromLog && isUnsafe) return undefined;
        filled += text;
      }
      return filled + action.slice(position);
    }

    /**
     * Returns the text for a hole, or nothing if its capture or its meaning is missing.
     * @param {string} name
     * @param {string | undefined} table
     */
    textOf(name, table) {
      const value = this.captures.get(name);
      if (value === undefined) return undefined;
      const unitSpec = ownField(this.spec.amounts, name);
      if (unitSpec === undefined) return table ? this.lookUp(name, table, "values") : value;
      const amount = this.amounts.get(name);
      if (table) return amount && table === "more" ? more(amount) : undefined;
      if (amount) return forPeople(amount);
      const unit = nameOfUnit(unitSpec, this.captures);
      return unit === undefined ? undefined : `${value} ${unit}`;
    }

    /**
     * Returns the row for a captured value among a table's `values` or `actions`.
     * @param {string} name
     * @param {string} table
     * @param {"values" | "actions"} column
     * @returns {string | undefined}
     */
    lookUp(name, table, column) {
      const key = this.captures.get(name)?.toLowerCase();
      return key === undefined ? undefined : ownField(ownField(this.tables, table)?.[column], key);
    }
  }

  // Decisions: where not to retry, and which failures are the same

  // The constants of the 32-bit FNV-1a hash.
  const FNV_OFFSET = 0x811c9dc5;
  const FNV_PRIME = 0x01000193;

  /**
   * Returns what a capture names: a `host`, the `peer` host of a connection, or a `user`.
   * @param {Json} rule
   * @param {string} name
   * @returns {string | undefined}
   */
  function captureKind(rule, name) {
    if (rule.capture_kinds) {
      return ownField(rule.capture_kinds, name) ?? (name === "host" ? "host" : undefined);
    }
    // A pack of the first release has no kinds, so the name decides.
    if (name === "peer" || name === "user") return name;
    return /^server$|host|node/.test(name) ? "host" : undefined;
  }

  /**
   * Returns the hosts that are likely to be at fault, sorted.
   * If the message names the host at the other end, those that printed it are only its victims.
   * @param {FiredRule} lead
   */
  function hostsToAvoid({ finding, cited }) {
    /** @type {Set<string>} */
    const peers = new Set();
    for (const { captures, survived } of finding.evidence) {
      for (const [name, value] of Object.entries(captures)) {
        if (!survived && captureKind(cited[0].rule, name) === "peer") peers.add(value);
      }
    }
    return peers.size > 0 ? [...peers].sort() : [...(finding.hosts ?? [])];
  }

  /**
   * Returns a short name for a failure that does not depend on its numbers, hosts and ranks.
   * @param {FiredRule | undefined} lead
   * @param {string | undefined} suspect
   */
  function fingerprintOf(lead, suspect) {
    if (!lead) return suspect === undefined ? undefined : `unknown-${hashOfWords(suspect)}`;
    // "Aborted" is the same in many different failures. The suspect tells them apart.
    const usesSuspect = suspect !== undefined && lead.finding.priority < EXCEPTION;
    return `${lead.finding.id}-${hashOfWords(usesSuspect ? suspect : withoutNames(lead))}`;
  }

  /**
   * Returns a finding's first match, without the words that hold a captured host or user.
   * @param {FiredRule} lead
   */
  function withoutNames({ finding, cited }) {
    const { matched, captures } = finding.evidence[0];
    let words = matched.split(" ");
    for (const [name, value] of Object.entries(captures)) {
      if (value && captureKind(cited[0].rule, name) !== undefined) {
        words = words.filter((word) => !word.includes(value));
      }
    }
    return words.join(" ");
  }

  /**
   * Returns a hash of the words that have no digit, as 8 hexadecimal digits.
   * @param {string} text
   */
  function hashOfWords(text) {
    const words = text.split(" ").filter((word) => !/[0-9]/.test(word));
    let hash = FNV_OFFSET;
    for (const character of words.join("")) {
      hash = Math.imul(hash ^ character.charCodeAt(0), FNV_PRIME) >>> 0;
    }
    return hash.toString(16).padStart(8, "0");
  }

  // Traces: where in the user's own code the job ended. docs/traces.md specifies this.

  /** The thread that a debugger shows first, unless it names another. */
  const FIRST_THREAD = "1";
  /** What stands for the program when the log does not name it, or its name is not safe. */
  const ANY_PROGRAM = "PROGRAM";
  const HEXADECIMAL = /^[0-9A-Fa-f]+$/;

  /**
   * One call, as the log has it.
   * @typedef {object} PrintedFrame
   * @property {Record<string, string>} fields None of them is empty.
   * @property {number} line
   * @property {number} [sourceLine] The line of the log that repeats its source code.
   */

  /** One list of calls: an exception of a chain, or the stack of a thread. */
  class TracePart {
    /** @param {number} weight */
    constructor(weight) {
      this.weight = weight;
      /** @type {PrintedFrame[]} */
      this.frames = [];
      /** Whether it has the frames of several processes. */
      this.mixed = false;
      this.ended = false;
      /** @type {number | undefined} */
      this.errorLine = undefined;
      /** @type {Set<string>} The regexes of its starts. A second copy is from another process. */
      this.starts = new Set();
    }

    /**
     * Adds the frame of a line, or one frame for each function that it lists.
     * @param {Record<string, string>} fields
     * @param {string[]} separators
     * @param {number} line
     */
    addFrames(fields, separators, line) {
      if (separators.length === 0 || !fields.function) {
        this.frames.push({ fields, line });
        return;
      }
      for (const word of fields.function.split(" ")) {
        if (!separators.includes(word)) this.frames.push({ fields: { function: word }, line });
      }
    }
  }

  /** What one process printed about one error. */
  class Trace {
    /**
     * @param {Json} dialect
     * @param {string} label
     * @param {number} line
     * @param {boolean} headless Whether it begins with a frame, so that others may be missing.
     */
    constructor(dialect, label, line, headless) {
      this.dialect = dialect;
      this.label = label;
      this.first = line;
      this.last = line;
      this.headless = headless;
      this.parts = [new TracePart(0)];
      /** How many lines with its label there were, up to its last line. */
      this.linesSeen = 0;
      this.thread = FIRST_THREAD;
      this.endsWithFrame = false;
    }

    /**
     * Tells whether a line with this role goes on with it, after `seen` lines with its label.
     * @param {string} role
     * @param {number} seen
     */
    accepts(role, seen) {
      const gap = seen - this.linesSeen;
      const part = this.parts[this.parts.length - 1];
      if (gap > (this.dialect.gap ?? 0)) return false;
      if (role === "start") {
        const canMix = Boolean(this.dialect.interleaves) && !this.headless;
        return part.frames.length === 0 || (canMix && !part.ended && part.weight >= 0);
      }
      if (role === "detail") return gap === 0 && this.endsWithFrame;
      if (role === "end") return !part.ended && part.frames.length > 0;
      return role === "next" || !part.ended;
    }

    /**
     * Adds a line that has this form.
     * @param {LineForm} form
     * @param {Record<string, string>} captured
     * @param {number} line
     */
    add(form, captured, line) {
      const { thread = this.thread, ...fields } = captured;
      this.last = line;
      this.endsWithFrame = false;
      if (form.role === "next") {
        this.parts.push(new TracePart(thread === this.thread ? form.weight : -1));
      } else {
        this.thread = thread;
      }

      const part = this.parts[this.parts.length - 1];
      if (form.role === "start") {
        if (part.starts.has(form.source) || part.frames.length > 0) part.mixed = true;
        part.starts.add(form.source);
      }
      if (form.role === "end") {
        part.ended = true;
        part.errorLine = fields.error ? line : undefined;
      } else if (form.role === "detail") {
        const { source, ...more } = fields;
        for (const frame of part.frames.slice(-1)) {
          frame.sourceLine = source ? line : undefined;
          Object.assign(frame.fields, more);
        }
      } else if (form.role === "frame" || Object.keys(fields).length > 0) {
        part.addFrames(fields, form.separators, line);
        this.endsWithFrame = true;
      }
    }

    /** Returns the parts that may be used: those with a weight, then the others from the last. */
    bestFirst() {
      const weighted = this.parts.filter((part) => part.weight > 0);
      weighted.sort((a, b) => b.weight - a.weight);
      return [...weighted, ...this.parts.filter((part) => part.weight === 0).reverse()];
    }
  }

  /** The traces around one line of a log. Each label has its own open trace of each dialect. */
  class Reading {
    /**
     * @param {Traces} rules
     * @param {Log} log
     * @param {number} centre
     */
    constructor(rules, log, centre) {
      this.rules = rules;
      this.log = log;
      /** @type {Trace[]} */
      this.traces = [];
      /** @type {Map<number, string>} The label of each line that was read. */
      this.labels = new Map();
      /** @type {Map<number, string>} The role of each line that is part of a trace. */
      this.roles = new Map();
      /** @type {Map<string, Trace>} The latest trace of each dialect and label. */
      this.latest = new Map();
      /** @type {Map<string, number>} */
      this.linesSeen = new Map();
      /** Returns the label among some prefixes. */
      this.labelIn = remembering((prefixes) => rules.labelIn(prefixes));
      /** 1 for each dialect that has a trace yet. Until then, most of its forms are not tried. */
      this.hasBegun = new Uint8Array(rules.dialects.length);
      this.passage = new Passage(log, centre - TRACE_REACH, centre + TRACE_REACH);
      const { first, last } = this.passage;
      /** @type {number[][]} For each line from the first, the numbers of the forms to try on it. */
      this.formsOfLines = Array.from({ length: last + 1 - first }, () => []);
      this.offerForms((form) => form.canBegin);
      for (let line = first; line <= last; line++) this.read(line);
    }

    /**
     * Lists some of the forms for the lines on which their phrases are.
     * @param {(form: LineForm) => boolean} isWanted
     */
    offerForms(isWanted) {
      const { passage, formsOfLines } = this;
      this.rules.forms.forEach((form, number) => {
        if (!isWanted(form)) return;
        passage.linesFor(form).forEach((line) => {
          const numbers = formsOfLines[line - passage.first];
          numbers.splice(firstAtLeast(numbers, number), 0, number);
        });
      });
    }

    /**
     * Reads one line, and notes its label.
     * @param {number} line
     */
    read(line) {
      const label = this.takeLine(line) ?? this.labelIn(this.log.prefixes(line));
      this.labels.set(line, label);
      addTo(this.linesSeen, label, 1);
    }

    /**
     * Adds a line to a trace, by the first form that fits. Returns its label if one did.
     * @param {number} line
     */
    takeLine(line) {
      const numbers = this.formsOfLines[line - this.passage.first];
      for (let index = 0; index < numbers.length; index++) {
        const form = this.rules.forms[numbers[index]];
        const match = this.rules.search(form.source, this.log.normalised(line));
        const label = match ? this.takeMatch(form, match, line) : undefined;
        if (label !== undefined) return label;
      }
      return undefined;
    }

    /**
     * Adds a line to a trace, if one can take a line of its form. Returns its label if so.
     * @param {LineForm} form
     * @param {RegExpExecArray} match
     * @param {number} line
     */
    takeMatch(form, match, line) {
      // A frame's number can look like a label, so only what precedes the match counts.
      const label = this.labelIn(match.input.slice(0, match.index));
      const trace = this.traceFor(form, label, line);
      if (!trace) return undefined;
      /** @type {Captures} */
      const captures = new Map();
      form.addCaptures(match, captures);
      trace.add(form, Object.fromEntries([...captures].filter(([, it]) => it)), line);
      this.roles.set(line, form.role);
      return label;
    }

    /**
     * Returns the trace that a line of this form goes into, which may be a new one.
     * @param {LineForm} form
     * @param {string} label
     * @param {number} line
     */
    traceFor({ role, canBegin, dialectNumber: number }, label, line) {
      const dialect = this.rules.dialects[number];
      const seen = this.linesSeen.get(label) ?? 0;
      const key = `${number} ${label}`;
      let trace = this.latest.get(key);
      if (!trace?.accepts(role, seen)) {
        if (!canBegin) return undefined;
        if (!this.hasBegun[number]) {
          this.offerForms((form) => form.dialectNumber === number && !form.canBegin);
        }
        this.hasBegun[number] = 1;
        trace = new Trace(dialect, label, line, role === "frame");
        this.latest.set(key, trace);
        this.traces.push(trace);
      }
      trace.linesSeen = seen + 1;
      return trace;
    }

    /**
     * Tells whether a line and the next one belong to one wrapped message.
     * @param {number} upper
     */
    goesOnAfter(upper) {
      const { log, labels, roles, rules } = this;
      const lower = upper + 1;
      if (["frame", "detail"].includes(roles.get(upper) ?? "") || roles.has(lower)) return false;
      if (!labels.has(upper) || labels.get(upper) !== labels.get(lower)) return false;
      if (log.numbers[upper] === log.numbers[lower]) return false;
      for (const wrap of rules.spec.wraps ?? []) {
        const upperFits = rules.search(wrap.upper ?? "", log.content(upper));
        if (upperFits && rules.search(wrap.lower ?? "", log.content(lower))) return true;
      }
      return false;
    }

    /**
     * Returns the whole message, if it has more lines than those that matched.
     * @param {Run} matched
     */
    wholeMessage(matched) {
      let [first, last] = matched;
      while (matched[0] - first < MOST_WRAPPED && this.goesOnAfter(first - 1)) first--;
      while (last - matched[1] < MOST_WRAPPED && this.goesOnAfter(last)) last++;
      if (first === matched[0] && last === matched[1]) return undefined;
      return this.log.originals(first, last);
    }
  }

  /**
   * Splits off a name with its length, a reference to an earlier name, or one letter.
   * @param {string} text
   * @returns {[string, string]} The token is empty if the text is cut short.
   */
  function splitToken(text) {
    const match = /^(?:([0-9]{1,9})|S[a-z]|[STA][^_]*_|[^STA])/.exec(text);
    const length = match ? match[0].length + Number(match[1] ?? 0) : 0;
    return length > 0 && length <= text.length
      ? [text.slice(0, length), text.slice(length)]
      : ["", ""];
  }

  /**
   * Returns what follows the `E` that closes a list of template arguments.
   * @param {string} rest
   */
  function afterArguments(rest) {
    for (let depth = 1; depth > 0 && rest; ) {
      const [token, after] = splitToken(rest);
      rest = after;
      if (["I", "N", "J", "X", "F"].includes(token)) depth++;
      else if (token === "E") depth--;
      // A literal has a type and then a value, whose digits are not the length of a name.
      else if (token === "L") rest = /^(?:N[^E]*E|(?!N))[^E]*E(.*)/.exec(rest)?.[1] ?? "";
    }
    return rest;
  }

  /**
   * Reads the names in a symbol of the Itanium C++ ABI, after its `_Z`. A damaged one has none.
   * @param {string} symbol
   */
  function mangledNames(symbol) {
    const isNested = /^[ZL]*N/.test(symbol);
    let rest = symbol.replace(/^[ZL]*[NKVRO]*/, "");
    const names = [];
    for (;;) {
      const [token, after] = splitToken(rest);
      rest = after;
      if (!token) return [];
      if (token[0] === "S") {
        names.push("std");
        continue;
      }
      if (/^[0-9]/.test(token)) names.push(token.replace(/^[0-9]+/, ""));
      else if (token === "I") rest = afterArguments(rest);
      // An ABI tag is no part of the name.
      else if (token === "B") rest = splitToken(rest)[1];
      else if (token !== "L") return /^[a-z]/.test(token) ? [...names, "operator"] : names;
      if (!isNested) return names;
    }
  }

  /**
   * Reduces the name of a C++ function, mangled or not, to its scopes and its own name.
   * @param {string} name
   */
  function plainName(name) {
    if (name.startsWith("_Z")) {
      const names = mangledNames(name.slice(2));
      return names.length > 0 ? names.join("::") : name;
    }
    let plain = "";
    let depth = 0;
    for (const character of name) {
      if ("(<[{".includes(character)) depth++;
      else if (")>]}".includes(character)) depth = Math.max(depth - 1, 0);
      else if (depth === 0) plain += character;
    }
    return plain.trim();
  }

  /** A frame, with its `owner`: the `user`, a `library`, or a `helper` that reports the error. */
  class OwnedFrame {
    /**
     * @param {PrintedFrame} printed
     * @param {Json} language
     * @param {Traces} rules
     */
    constructor(printed, language, rules) {
      const { function: symbol = "", module = "", file = "", line = "" } = printed.fields;
      this.printed = printed;
      const plain = language.mangled ? plainName(symbol) : symbol;
      const name = rules.rewrite(language.names, plain, "::");
      this.function = name.replace(/^.*::/, "");
      const groups = rules.groups(language.modules, module) ?? rules.groups(language.files, file);
      this.library = groups?.[0];
      this.owner = "user";
      if (rules.groups(language.helpers, name)) this.owner = "helper";
      else if (groups || rules.groups(language.functions, name)) this.owner = "library";
      /** The line in the source file. It is 0 if it is not known. */
      this.line = /^[0-9]+$/.test(line) && Number(line) < 2 ** 32 ? Number(line) : 0;
    }

    /** Returns its address in its binary file. It is empty if the log does not show it. */
    address() {
      const { fields } = this.printed;
      // After a function's name, an offset counts from that function.
      const address = fields.address ?? (fields.function ? "" : (fields.offset ?? ""));
      return HEXADECIMAL.test(address) ? address : "";
    }
  }

  /**
   * Returns the index of the innermost frame of the user's code, if the log names it.
   * @param {OwnedFrame[]} frames
   */
  function innermostOwn(frames) {
    let hasPassedUnnamed = false;
    for (const [index, frame] of frames.entries()) {
      if (frame.owner !== "user") continue;
      if (frame.line) return index;
      // A static function has no name in a trace, and its caller is not where the job ended.
      if (frame.function) return hasPassedUnnamed ? undefined : index;
      if (frame.printed.fields.offset) hasPassedUnnamed = true;
    }
    return undefined;
  }

  /**
   * Returns the command that finds the line. Each value from the log is one plain word.
   * @param {OwnedFrame[]} frames
   * @param {Record<string, string>} commands
   */
  function commandFor(frames, commands) {
    const own = frames.filter((frame) => frame.owner === "user");
    for (const frame of own) {
      const { module = "", function: symbol = "", offset = "", core } = frame.printed.fields;
      let command;
      if (core) {
        command = commands.core ?? "";
      } else if (frame.address()) {
        const inModule = own.filter((other) => (other.printed.fields.module ?? "") === module);
        const addresses = inModule.map((other) => other.address()).filter(Boolean);
        const listed = addresses.slice(0, MOST_ADDRESSES).map((address) => `0x${address}`);
        command = (commands.addresses ?? "").replace(/\{addresses\}/g, listed.join(" "));
      } else if (/^\w+$/.test(symbol) && HEXADECIMAL.test(offset)) {
        command = (commands.symbol ?? "").replace(/\{symbol\}/g, symbol);
        command = command.replace(/\{offset\}/g, offset);
      } else {
        continue;
      }
      const isSafe = PLAIN_WORD.test(module) && !"-@=".includes(module[0]);
      return command.replace(/\{module\}/g, isSafe ? module : ANY_PROGRAM);
    }
    return undefined;
  }

  /**
   * A message near which a trace can stand.
   * @typedef {{kind: "lead" | "other" | "tail", log: Log, message: Run}} TraceSite
   */

  /** Picks the trace that belongs to a message, and the frame in it. */
  class Chooser {
    /**
     * @param {Reading} reading
     * @param {TraceSite} site
     */
    constructor(reading, site) {
      this.reading = reading;
      this.rules = reading.rules;
      this.site = site;
      this.parts = this.candidates().flatMap((trace) =>
        trace.bestFirst().map((part) => ({ trace, part })),
      );
    }

    /** Returns the user's frame. One with a line is better than a nearer one without. */
    location() {
      const found = this.parts.map(({ trace, part }) => this.locationIn(trace, part));
      return found.find((location) => location?.line) ?? found.find(Boolean);
    }

    /** Returns the command that finds the line, from the nearest trace that gives one. */
    command() {
      for (const { trace, part } of this.parts) {
        const command = commandFor(this.frames(trace, part), this.rules.spec.commands ?? {});
        if (command !== undefined) return command;
      }
      return undefined;
    }

    /**
     * Returns where the lead's error was raised, from the best part that ends with it.
     * @returns {Record<string, string> | undefined}
     */
    origin() {
      for (const { trace, part } of this.parts) {
        if (part.errorLine === undefined || part.mixed || !this.isShown(part.errorLine)) continue;
        const frames = this.frames(trace, part);
        const [last] = frames;
        if (!last) return undefined;
        const own = frames.findIndex((frame) => frame.owner === "user");
        const called = frames.slice(0, Math.max(own, 0)).filter((frame) => frame.library);
        const { file = "", line = "" } = last.printed.fields;
        return {
          error: this.site.log.content(part.errorLine),
          source: this.sourceOf(frames[own]),
          library: called.pop()?.library ?? "",
          last_owner: own === 0 ? "user" : "library",
          last_library: last.library ?? "",
          last_path: file,
          last_file: file.slice(file.lastIndexOf("/") + 1),
          last_line: line,
          last_function: last.function,
          last_source: this.sourceOf(last),
        };
      }
      return undefined;
    }

    /** @param {OwnedFrame | undefined} frame */
    sourceOf(frame) {
      const line = frame?.printed.sourceLine;
      return line === undefined ? "" : this.site.log.content(line);
    }

    /** Returns the traces that can belong to the message, best first. */
    candidates() {
      const near = this.reading.traces.filter((trace) => this.belongs(trace));
      near.sort((a, b) => this.distance(a) - this.distance(b));
      const [caught] = near;
      if (!caught || !this.wasCaught(caught)) return near;
      for (const trace of this.reading.traces) {
        const isSameKind = trace.label === caught.label && trace.dialect === caught.dialect;
        const isLater = trace.first > caught.last && !trace.headless;
        if (isSameKind && isLater && !this.wasCaught(trace)) return [trace, ...near];
      }
      return near;
    }

    /** @param {Trace} trace */
    belongs(trace) {
      const label = this.reading.labels.get(this.site.message[0]);
      if (label && trace.label && label !== trace.label) return false;
      const distance = this.distance(trace);
      if (this.site.kind === "lead" && distance === 0) return true;
      const furthest = this.site.kind === "tail" ? 0 : TRACE_DISTANCE;
      return distance <= furthest && !this.wasCaught(trace);
    }

    /**
     * Returns 0 if the message is in the trace, or 1 more than the other lines between them.
     * @param {Trace} trace
     */
    distance(trace) {
      const [first, last] = this.site.message;
      if (trace.last >= first && trace.first <= last) return 0;
      let distance = 1;
      for (let line = Math.min(trace.last, last) + 1; line < Math.max(trace.first, first); line++) {
        const saysSomething = /[A-Za-z0-9]/.test(this.site.log.content(line));
        if (saysSomething && !this.reading.roles.has(line)) distance++;
      }
      return distance;
    }

    /**
     * Tells whether the error was caught. The trace then begins at the function that did so.
     * @param {Trace} trace
     */
    wasCaught(trace) {
      const topLevel = trace.dialect.top_level;
      if (typeof topLevel !== "string" || trace.headless) return false;
      const [part] = trace.parts.filter(({ weight }) => weight === 0).slice(-1);
      const outermost = this.frames(trace, part).pop();
      return outermost?.owner === "user" && !["", topLevel].includes(outermost.function);
    }

    /** @param {Trace} trace */
    language(trace) {
      return ownField(this.rules.spec.languages ?? {}, trace.dialect.language ?? "");
    }

    /**
     * Returns the frames of a part, innermost first.
     * @param {Trace} trace
     * @param {TracePart} part
     */
    frames(trace, part) {
      const language = this.language(trace);
      /** @type {OwnedFrame[]} */
      const frames = [];
      const seen = new Set();
      for (const printed of language ? part.frames : []) {
        if (part.mixed) {
          // When processes print the same trace into each other, the first copies are in order.
          const key = JSON.stringify(printed.fields, Object.keys(printed.fields).sort());
          if (seen.has(key)) continue;
          seen.add(key);
        }
        const frame = new OwnedFrame(printed, language, this.rules);
        // A function that a library's function called is most likely that library's own.
        const isInLibrary = frames[frames.length - 1]?.owner === "library";
        if (language.names_only && isInLibrary) frame.owner = "library";
        frames.push(frame);
      }
      return trace.dialect.innermost_last ? frames.reverse() : frames;
    }

    /**
     * @param {Trace} trace
     * @param {TracePart} part
     * @returns {CodeLocation | undefined}
     */
    locationIn(trace, part) {
      const frames = this.frames(trace, part);
      const index = innermostOwn(frames);
      if (index === undefined) return undefined;
      const frame = frames[index];
      const { fields, line, sourceLine } = frame.printed;
      const path = fields.file ?? "";
      /** @type {Json} */
      const location = {
        function: frame.function,
        file: path.slice(path.lastIndexOf("/") + 1),
        line: frame.line,
        path: path.includes("/") ? path : "",
        unsure: this.language(trace).names_only,
      };
      // In a mixed trace, the neighbours of a line can be from another process.
      if (!part.mixed) {
        if (sourceLine !== undefined) location.source = this.ownText(sourceLine);
        if (part.errorLine !== undefined && !this.isShown(part.errorLine)) {
          location.error = this.ownText(part.errorLine);
        }
        const called = frames[index - 1];
        if (called?.owner === "library" && called.function) {
          Object.assign(location, { call: called.function, library: called.library });
        }
      }
      const { log } = this.site;
      const known = Object.fromEntries(Object.entries(location).filter(([, value]) => value));
      return { ...known, log: log.name, log_line: log.numbers[line] };
    }

    /**
     * Tells whether the leading finding's message has a line with the same content.
     * @param {number} line
     */
    isShown(line) {
      const { kind, log, message } = this.site;
      for (let other = message[0]; other <= message[1]; other++) {
        if (kind === "lead" && log.content(other) === log.content(line)) return true;
      }
      return false;
    }

    /**
     * Returns a line as the log has it, but without its prefixes.
     * @param {number} line
     */
    ownText(line) {
      let rest = this.site.log.original(line);
      for (const word of this.site.log.prefixes(line).split(/[\t ]/)) {
        rest = rest.replace(/^[^!-\uffff]+/, "");
        if (rest.startsWith(word)) rest = rest.slice(word.length);
      }
      return rest.replace(/[^!-\uffff]+$/, "");
    }
  }

  /**
   * Returns the end of the first log that may end with a trace, if there is one.
   * @param {Traces} rules
   * @param {Log[]} logs
   * @returns {TraceSite[]}
   */
  function tailSites(rules, logs) {
    for (const log of logs) {
      const first = Math.max(log.lineCount - TAIL_LINES, 0);
      for (let line = log.lineCount - 1; line >= first; line--) {
        if (rules.groups(rules.spec.tails, log.content(line))) {
          return [{ kind: "tail", log, message: [line, line] }];
        }
      }
    }
    return [];
  }

  /**
   * Returns where the trace that ended the job can be. A job that was stopped has none.
   * @param {Traces} rules
   * @param {Observations} observed
   * @param {FiredRule[]} fired
   */
  function traceSites(rules, { pack, logs, facts }, fired) {
    /** @type {TraceSite[]} */
    const sites = [];
    for (const [index, { cited }] of fired.slice(0, MOST_TRACED).entries()) {
      const [judged] = cited;
      const isLead = index === 0 && judged.isWitness();
      if (isLead && judged.kind === "stop") return [];
      if (judged.isFact || judged.kind === "stop" || judged.signature.role === "notice") continue;
      if (isLead || judged.standing === FINAL) {
        const { logIndex, firstLine, lastLine } = judged.hit;
        const kind = isLead ? "lead" : "other";
        sites.push({ kind, log: logs[logIndex], message: [firstLine, lastLine] });
      }
    }
    if (pack.canJudge && endedWell(pack.judging, facts)) return sites;
    return [...sites, ...tailSites(rules, logs)];
  }

  /**
   * Returns the action of the first advice that applies, or else the finding's own.
   * @param {Traces} rules
   * @param {{id: string, action: string}} finding
   * @param {Record<string, string>} origin
   */
  function advisedAction(rules, { id, action }, origin) {
    const gist = action.includes(". ") ? action.slice(0, action.indexOf(". ") + 1) : action;
    const values = { ...origin, entry: id, action, gist };
    const plain = Object.entries(values).filter(([, value]) => PLAIN_WORD.test(value));
    const safe = { ...Object.fromEntries(plain), action, gist };
    for (const advice of rules.spec.advice ?? []) {
      const applies = Object.entries(advice.when ?? {}).every(([name, regex]) => {
        const value = ownField(values, name);
        return value !== undefined && rules.groups([regex], value);
      });
      const filled = applies ? fillHoles(advice.action ?? "", safe) : undefined;
      if (filled !== undefined) return filled;
    }
    return action;
  }

  /**
   * Adds what the first site with a usable trace shows, and the lead's whole message.
   * @param {Traces} rules
   * @param {TraceSite[]} sites
   * @param {Report} report
   */
  function addWhere(rules, sites, report) {
    for (const site of sites) {
      const reading = new Reading(rules, site.log, site.message[0]);
      const whole = site.kind === "lead" ? reading.wholeMessage(site.message) : undefined;
      if (whole !== undefined) report.findings[0].evidence[0].whole = whole;
      const chooser = new Chooser(reading, site);
      const origin = chooser.origin();
      if (origin) report.findings[0].action = advisedAction(rules, report.findings[0], origin);
      const location = chooser.location();
      if (location) report.where = location;
      if (location?.line) {
        for (const finding of report.findings) {
          finding.action = rules.rewrite(rules.spec.needless, finding.action, "");
        }
        return;
      }
      const command = chooser.command();
      if (command !== undefined) report.where_command = command;
      if (location || command !== undefined) return;
    }
  }

  // Context: what else the log shows about a failure. docs/context.md specifies this.

  /**
   * @typedef {{name: string, values: Json}} Remark A sentence's name, and the texts for its holes.
   * @typedef {{index: number, done: number, total: number, elapsed: number, left: number}} BarState
   * @typedef {{index: number, word: string, done: number, total: number}} CounterState
   */

  /**
   * Reads a whole number without a sign. Anything else gives NaN.
   * @param {string} text
   */
  function wholeNumber(text = "") {
    return /^[0-9]+$/.test(text) && text.length <= MOST_DIGITS ? Number(text) : NaN;
  }

  /**
   * Reads `MM:SS` or `H:MM:SS`. Anything else gives NaN.
   * @param {string} clock
   */
  function clockSeconds(clock = "") {
    const parts = clock.split(":");
    return parts.length > 3 ? NaN : parts.reduce((sum, part) => sum * 60 + wholeNumber(part), 0);
  }

  /**
   * Returns the texts for the holes of some durations, both for people and as `{hole:more}`.
   * @param {Record<string, number>} seconds
   */
  function durations(seconds) {
    /** @type {Json} */
    const values = {};
    for (const [hole, value] of Object.entries(seconds)) {
      values[hole] = forPeople({ value, unit: "seconds" });
      values[`${hole}:more`] = more({ value, unit: "seconds" });
    }
    return values;
  }

  /**
   * Returns the bar with the longest estimate. Of equal ones, it returns the last.
   * @param {BarState[]} bars
   * @returns {BarState | undefined}
   */
  function slowestOf(bars) {
    return bars.sort((a, b) => b.elapsed + b.left - a.elapsed - a.left || b.index - a.index)[0];
  }

  /**
   * Returns the state that counts among those of one total, and whether it has started again.
   * @param {BarState[]} states
   */
  function standingOf(states) {
    let hasRestarted = false;
    let isShared = false;
    for (let index = 0; index < states.length - 1; index++) {
      const later = states[index + 1];
      if (later.done >= states[index].done) continue;
      // If the count falls and the clock does not, the bar is another task's.
      if (later.elapsed * 2 > states[index].elapsed) isShared = true;
      else hasRestarted = true;
    }
    const last = states[states.length - 1];
    if (hasRestarted || !isShared || last.done >= last.total) return { bar: last, hasRestarted };
    // The slowest task, in the last tenth of the time.
    const recent = states.filter((bar) => bar.elapsed * 10 >= last.elapsed * 9);
    return { bar: slowestOf(recent) ?? last, hasRestarted };
  }

  /**
   * Returns the unfinished bar with the longest estimate, and whether it has started again.
   * @param {ContextRules} rules
   * @param {Passage} passage
   */
  function slowestBar(rules, passage) {
    /** @type {Map<number, BarState[]>} Labels change, so bars are told apart by their totals. */
    const byTotal = new Map();
    rules.matchingLines(rules.bars, passage).forEach((fields, index) => {
      const done = wholeNumber(fields.get("done"));
      const total = wholeNumber(fields.get("total"));
      const elapsed = clockSeconds(fields.get("elapsed"));
      const left = clockSeconds(fields.get("left")) || 0;
      if (Number.isNaN(done + total + elapsed)) return;
      append(byTotal, total, { index, done, total, elapsed, left });
    });
    const standings = Array.from(byTotal.values(), standingOf);
    const slowest = slowestOf(standings.map(({ bar }) => bar).filter((it) => it.done < it.total));
    return standings.find(({ bar }) => bar === slowest);
  }

  /**
   * Says where a bar stood.
   * @param {{bar: BarState, hasRestarted: boolean}} standing
   * @param {Log} log
   * @returns {Remark}
   */
  function aboutBar({ bar: { index, done, total, elapsed, left }, hasRestarted }, log) {
    const values = { line: log.numbers[index], done, total, ...durations({ elapsed, left }) };
    if (elapsed >= SHORTEST_JOB) Object.assign(values, durations({ whole: elapsed + left }));
    if (hasRestarted) return { name: "inner_bar", values };
    if (done === 0) return { name: "new_bar", values };
    return { name: Math.min(elapsed, left) < SHORTEST_ESTIMATE ? "short_bar" : "bar", values };
  }

  /**
   * Returns the counts of the first form that counts work, and is not a printed setting.
   * @param {ContextRules} rules
   * @param {Passage} passage
   * @param {number | undefined} barIndex
   */
  function outermostCounts(rules, passage, barIndex) {
    for (const form of rules.counters) {
      /** @type {CounterState[]} */
      const counts = [];
      rules.matchingLines([form], passage).forEach((fields, index) => {
        const word = fields.get("word")?.toLowerCase();
        if (!word) return;
        const done = wholeNumber(fields.get("done"));
        const total = wholeNumber(fields.get("total"));
        if (!Number.isNaN(done)) counts.push({ index, word, done, total });
      });
      const rises = counts.slice(1).some((later, index) => later.done > counts[index].done);
      if (rises || counts.some(({ index }) => index === barIndex)) return counts;
    }
    return [];
  }

  /**
   * Says where a counter stood.
   * @param {CounterState[]} counts
   * @param {Log} log
   * @returns {Remark}
   */
  function aboutCounter(counts, log) {
    const { index, word, done, total } = counts[counts.length - 1];
    const falls = counts.slice(1).some((later, earlier) => later.done < counts[earlier].done);
    const isSteady = done >= LOWEST_PACED_COUNT && !falls;
    const values = { line: log.numbers[index], word, done };
    if (Number.isNaN(total) || total < done) {
      return { name: isSteady ? "steady_count" : "count", values };
    }
    if (!isSteady) return { name: "count_of", values: { ...values, total } };
    if (total === done) return { name: "last_count", values: { ...values, total } };
    const factor = (Math.ceil((total * 10) / done) / 10).toFixed(1);
    return { name: "steady_count_of", values: { ...values, total, factor } };
  }

  /**
   * Says how far the outermost loop that the lines show had got.
   * @param {ContextRules} rules
   * @param {Passage} passage
   */
  function aboutProgress(rules, passage) {
    const { log } = passage;
    const slowest = slowestBar(rules, passage);
    const counts = outermostCounts(rules, passage, slowest?.bar.index);
    if (!slowest) return counts.length ? [aboutCounter(counts, log)] : [];
    const { bar, hasRestarted } = slowest;
    // In "Epoch 7: 40/900", the bar is that of one epoch.
    const label = counts.find(({ index }) => index === bar.index);
    const isInner = hasRestarted || (label && Math.abs(label.done - bar.done) > 1);
    return [counts.length && isInner ? aboutCounter(counts, log) : aboutBar(slowest, log)];
  }

  /**
   * Returns a line's time in seconds, or NaN if it has none.
   * @param {ContextRules} rules
   * @param {string} text
   */
  function timeIn(rules, text) {
    const fields = rules.fields(rules.times, text);
    if (!fields) return NaN;
    const named = (rules.spec.months ?? []).indexOf(fields.get("month"));
    const month = named >= 0 ? named : wholeNumber(fields.get("month")) - 1;
    const names = ["year", "day", "hour", "minute", "second"];
    const [year, day, hour, minute, second] = names.map((name) => wholeNumber(fields.get(name)));
    return Date.UTC(year, month, day, hour, minute, second) / 1000;
  }

  /**
   * Says when the job last printed, and when it began to. The last of the lines is the stop.
   * @param {ContextRules} rules
   * @param {Passage} passage
   * @returns {Remark[]}
   */
  function aboutTimes(rules, { log, first, last }) {
    const end = timeIn(rules, log.normalised(last));
    if (Number.isNaN(end)) return [];
    /** @type {{line: number, age: number}[]} Each age is in seconds before the stop. */
    const stamps = [];
    let unstamped = 0;
    for (let index = first; index < last; index++) {
      const text = log.normalised(index);
      if (rules.find("not_output", text)) continue;
      const age = rules.find("other_times", text) ? NaN : end - timeIn(rules, text);
      const isStamp = age >= 0 && age <= OLDEST_STAMP;
      if (isStamp) stamps.push({ line: log.numbers[index], age });
      unstamped = isStamp ? 0 : unstamped + 1;
    }
    if (!stamps.length) return [];
    const { line: firstLine, age: span } = stamps[0];
    const { line, age: gap } = stamps[stamps.length - 1];
    // A job that was still printing would show this gap, if its clock is in another zone.
    const isZoneWide = gap >= ZONE_STEP && gap <= WIDEST_ZONE + SHORTEST_PAUSE;
    if (isZoneWide && gap % ZONE_STEP <= SHORTEST_PAUSE) return [];

    const isWholeLog = last - first < TRACE_REACH;
    if (isWholeLog && firstLine <= LAST_OPENING_LINE && span <= SHORTEST_PAUSE) {
      return [{ name: "brief", values: {} }];
    }
    const remarks = [];
    if (isWholeLog && span > gap * 2 + SHORTEST_PAUSE) {
      remarks.push({ name: "span", values: durations({ span }) });
    }
    if (gap <= SHORTEST_PAUSE) {
      remarks.push({ name: "printing", values: {} });
    } else if (unstamped <= MOST_UNSTAMPED) {
      const pauses = stamps.slice(1).map((later, index) => stamps[index].age - later.age);
      const pause = Math.max(0, ...pauses);
      const name = gap <= pause * 2 ? "pause" : "silence";
      remarks.push({ name, values: { line, ...durations({ gap, pause }) } });
    }
    return remarks;
  }

  /**
   * Names the best error with a reason that stands before a stop in its log.
   * @param {FiredRule[]} fired
   * @returns {Remark[]}
   */
  function earlierError([lead, ...others]) {
    const [stop] = lead.finding.evidence;
    for (const { finding, cited } of others) {
      const { role, priority, title, action, evidence } = finding;
      const { file, line, end_line: endLine } = evidence[0];
      const isError = role !== "notice" && priority >= EXCEPTION;
      const isBefore = file === stop.file && endLine < stop.line;
      if (isError && isBefore && cited[0].kind !== "stop" && cited[0].kind !== "hint") {
        return [{ name: "error", values: { line, title, action } }];
      }
    }
    return [];
  }

  /**
   * Says so if the output ends with one line, printed over and over. The last line is the stop.
   * @param {ContextRules} rules
   * @param {Passage} passage
   * @returns {Remark[]}
   */
  function repeatedLine(rules, { log, first, last }) {
    /** @type {number[]} */
    const copies = [];
    for (let line = last - 1; line >= first; line--) {
      const text = log.normalised(line);
      if (rules.find("not_output", text)) continue;
      if (copies.length > 0 && text !== log.normalised(copies[0])) break;
      copies.push(line);
    }
    if (copies.length < FEWEST_REPEATS) return [];
    return [{ name: "repeated", values: { line: log.numbers[copies[0]], count: copies.length } }];
  }

  /**
   * Fills in the sentence of a remark's name. Returns nothing if it or a value is missing.
   * @param {Record<string, string> | undefined} sentences
   * @param {Remark} remark
   */
  function fillRemark(sentences, { name, values }) {
    return fillHoles(ownField(sentences ?? {}, name), values);
  }

  /**
   * Fills in a sentence's holes. Returns nothing if the sentence or a value is missing.
   * @param {string | undefined} template
   * @param {Json} values
   * @returns {string | undefined}
   */
  function fillHoles(template, values) {
    let isComplete = true;
    const filled = template?.replace(HOLE, (hole) => {
      const value = ownField(values, hole.slice(1, -1));
      if (value === undefined) isComplete = false;
      return String(value);
    });
    return isComplete ? filled : undefined;
  }

  /** A sentence shows only numbers below this. They are exact in all three scanners. */
  const LARGEST_SHOWN = 1e14;

  /**
   * Reads digits, which a point and more digits may follow. Anything else gives NaN.
   * @param {string} text
   */
  function decimal(text = "") {
    return /^[0-9]+(?:\.[0-9]+)?$/.test(text) ? Number(text) : NaN;
  }

  /**
   * Reads `MM:SS`, `H:MM:SS` or `D-HH:MM:SS` as seconds. Anything else gives NaN.
   * @param {string} text
   */
  function longClock(text) {
    const [days, time] = text.includes("-") ? splitOnce(text, "-") : ["0", text];
    const parts = time.split(":");
    if (parts.length < 2 || parts.length > 3) return NaN;
    return decimal(days) * 86400 + parts.reduce((sum, part) => sum * 60 + decimal(part), 0);
  }

  /** What is known about a job, by name. It works out the pack's conditions and formulas. */
  class KnownValues {
    /** @param {ContextRules} rules */
    constructor(rules) {
      this.rules = rules;
      /** @type {Map<string, {value: string | number, isWording: boolean}>} */
      this.byName = new Map();
    }

    /**
     * @param {string} name
     * @param {string | number} value
     * @param {boolean} isWording Whether it is text from the pack, which is safe to show.
     */
    set(name, value, isWording = false) {
      this.byName.set(name, { value, isWording });
    }

    /** @param {string} name */
    text(name) {
      const value = this.byName.get(name)?.value;
      return typeof value === "string" ? value : undefined;
    }

    /**
     * Tells whether a sign's or a reading's name has no value yet, and its conditions hold.
     * @param {Sign | ContextReading} item
     */
    isOpen({ name, needs, conditions }) {
      if (needs !== undefined && !this.byName.has(needs)) return false;
      for (let index = 0; index < conditions.length; index++) {
        if (!this.holds(conditions[index])) return false;
      }
      return !this.byName.has(name);
    }

    /** @param {Condition} condition */
    holds({ operator, left, right }) {
      if (operator === "has") return this.byName.has(right[0]);
      if (operator === "no") return !this.byName.has(right[0]);
      if (operator === "<") return this.compute(left) < this.compute(right);
      const text = this.text(left[0]);
      return text !== undefined && right.includes(text);
    }

    /**
     * Works out a formula from left to right. It gives NaN if a value is missing.
     * @param {string[]} words
     */
    compute(words) {
      let result = this.number(words[0]);
      for (let index = 1; index < words.length; index += 2) {
        const operand = this.number(words[index + 1]);
        if (words[index] === "+") result += operand;
        else if (words[index] === "-") result -= operand;
        else if (words[index] === "*") result *= operand;
        else if (words[index] === "/" && operand !== 0) result /= operand;
        else return NaN;
      }
      return result;
    }

    /**
     * Returns the number that a word is, or that the value of this name stands for. Or else NaN.
     * @param {string} word
     */
    number(word) {
      const value = this.byName.get(word)?.value;
      if (value === undefined) return decimal(word);
      if (typeof value === "number") return value;
      const [, digits, unit] = /^([0-9.]+) *([A-Za-z]*)$/.exec(value) ?? [];
      const factor = unit ? ownField(this.rules.spec.sizes ?? {}, unit.toLowerCase()) : 1;
      const known = [decimal(digits) * factor, longClock(value)].find((it) => !Number.isNaN(it));
      return known ?? timeIn(this.rules, value);
    }

    /**
     * Fills in a sentence's holes. Returns nothing if a value is missing, or not safe to show.
     * @param {string} template
     */
    fill(template = "") {
      let isComplete = true;
      const filled = template.replace(HOLE, (_hole, name, form) => {
        const text = isComplete ? this.shown(name, form) : undefined;
        isComplete = text !== undefined;
        return text ?? "";
      });
      return isComplete ? filled : undefined;
    }

    /**
     * Returns the text for one hole.
     * @param {string} name
     * @param {string | undefined} form
     */
    shown(name, form) {
      const known = this.byName.get(name);
      if (!known) return undefined;
      const { value, isWording } = known;
      if (typeof value === "string") {
        if (!form) return isWording || PLAIN_WORD.test(value) ? value : undefined;
        if (form === "quote") return value.includes("`") ? undefined : value;
      }
      const number = this.number(name);
      if (!(number >= 0 && number < LARGEST_SHOWN)) return undefined;
      const whole = Math.floor(number + 0.5);
      if (!form) return String(whole);
      if (form === "tenths") return (Math.floor(number * 10 + 0.5) / 10).toFixed(1);
      if (form === "duration") return forPeople({ value: whole, unit: "seconds" });
      if (form === "size") return forPeople({ value: whole, unit: "bytes" });
      if (form === "longer") return more({ value: whole, unit: "seconds" });
      return form === "larger" ? more({ value: whole, unit: "bytes" }) : undefined;
    }
  }

  /**
   * Returns the lines that a sign's phrases and limits allow, in order. If one of its limits has
   * no value, it returns nothing.
   * @param {Sign} sign
   * @param {Pattern} pattern
   * @param {Passage[]} scope
   * @param {KnownValues} values
   */
  function allowedLines(sign, pattern, scope, values) {
    const since = sign.since === undefined ? 0 : values.number(sign.since);
    const until = sign.until === undefined ? Infinity : values.number(sign.until);
    const wanted = sign.with === undefined ? "" : values.text(sign.with);
    // No line has a line feed.
    const unwanted = sign.without === undefined ? "\n" : values.text(sign.without);
    if (Number.isNaN(since + until) || wanted === undefined || unwanted === undefined) {
      return undefined;
    }
    const { log } = scope[0];
    /** @type {number[]} */
    let lines = [];
    for (let index = 0; index < scope.length; index++) {
      lines = lines.concat(scope[index].linesFor(pattern));
    }
    return lines.filter((line) => {
      const isInRange = since < log.numbers[line] && log.numbers[line] < until;
      const text = log.normalised(line);
      return isInRange && text.includes(wanted) && !text.includes(unwanted);
    });
  }

  /**
   * Returns the number and captures of the line that a sign picks, or the count of its lines.
   * @param {Sign} sign
   * @param {Pattern} pattern
   * @param {Passage[]} scope
   * @param {KnownValues} values
   * @returns {{number: number, fields?: Captures} | undefined}
   */
  function searchLines(sign, pattern, scope, values) {
    const { rules } = values;
    const { log } = scope[0];
    const lines = allowedLines(sign, pattern, scope, values);
    if (!lines) return undefined;
    if (sign.pick === "count") {
      const matching = lines.filter((line) => rules.search(pattern.source, log.normalised(line)));
      return { number: matching.length };
    }
    if (sign.pick === undefined) lines.reverse();
    else if (sign.pick !== "first") return undefined;
    for (let index = 0; index < lines.length; index++) {
      const fields = rules.captures(pattern, log.normalised(lines[index]));
      if (fields) return { number: log.numbers[lines[index]], fields };
    }
    return undefined;
  }

  /**
   * Gives a sign's name and captures their values, if the sign is there.
   * @param {Sign} sign
   * @param {Map<string, Passage[]>} scopes
   * @param {KnownValues} values
   */
  function lookFor(sign, scopes, values) {
    const scope = scopes.get(sign.in);
    const text = values.text(sign.in);
    const isWording = !scope && values.byName.get(sign.in)?.isWording;
    /** @type {{number: number, fields?: Captures} | undefined} */
    let found;
    if (!sign.pattern) {
      found = { number: values.compute(sign.formula) };
    } else if (scope) {
      found = searchLines(sign, sign.pattern, scope, values);
    } else if (text !== undefined) {
      const fields = values.rules.fields([sign.pattern], text);
      found = fields && { number: 1, fields };
    }
    if (!found || Number.isNaN(found.number)) return;
    values.set(sign.name, found.number);
    found.fields?.forEach((value, name) => {
      if (value) values.set(name, value, isWording);
    });
  }

  /**
   * Returns what the report knows about its leading finding, except where it stands.
   * @param {ContextRules} rules
   * @param {Report} report
   * @param {boolean} isStop
   */
  function knownAtFirst(rules, { findings: [lead], endings, retry }, isStop) {
    const [evidence] = lead.evidence;
    const values = new KnownValues(rules);
    values.set("entry", lead.id, true);
    values.set("action", lead.action, true);
    values.set("message", evidence.matched);
    values.set("endings", endings?.length ?? 0);
    if (isStop) values.set("stop", 1);
    if (retry === "more-time") values.set("timed_out", 1);
    for (const [name, text] of Object.entries(evidence.captures)) values.set(`lead_${name}`, text);
    return values;
  }

  /**
   * Adds where the leading message and the user's frame stand in the lead's log.
   * @param {Report} report
   * @param {KnownValues} values
   */
  function addLeadLines({ findings: [lead], where }, values) {
    const [evidence] = lead.evidence;
    values.set("line", evidence.line);
    if (where && where.log === evidence.file) {
      values.set("where", where.log_line);
      if (where.source !== undefined) values.set("where_source", where.source);
    }
  }

  /**
   * Adds the values of the remarks, and then those of the signs in and around some lines.
   * @param {Passage} above
   * @param {Remark[]} remarks
   * @param {KnownValues} values
   */
  function lookForSigns(above, remarks, values) {
    for (const { name, values: holes } of remarks) {
      values.set(name, 1);
      for (const [hole, text] of Object.entries(holes)) {
        if (text !== undefined) values.set(`${name}_${hole}`, String(text), true);
      }
    }
    const scopes = scopesAround(above);
    values.rules.signs.forEach((sign) => {
      if (values.isOpen(sign)) lookFor(sign, scopes, values);
    });
  }

  /**
   * Returns the sentences of the remarks and readings, and the lead's new action or "".
   * @param {ContextRules["readings"]} readings
   * @param {Remark[]} remarks
   * @param {KnownValues} values
   */
  function applyReadings(readings, remarks, values) {
    /** @type {string[]} */
    const said = [];
    /** @type {string[]} */
    const replaced = [];
    let newAction = "";
    readings.forEach((reading) => {
      if (!values.isOpen(reading)) return;
      const sentence = values.fill(reading.spec.says);
      const action = sentence === undefined ? undefined : values.fill(reading.spec.action);
      if (sentence === undefined || action === undefined) return;
      values.set(reading.name, 1);
      replaced.push(...(reading.spec.replaces ?? []));
      if (sentence) said.push(sentence);
      if (action) newAction = action;
    });

    const { spec } = values.rules;
    const moreTime = values.byName.has("timed_out") ? spec.more_time : undefined;
    const sentences = [];
    for (const remark of remarks.filter(({ name }) => !replaced.includes(name))) {
      const sentence = fillRemark(spec.sentences, remark);
      const advice = fillRemark(moreTime, remark);
      if (sentence === undefined) continue;
      sentences.push(advice === undefined ? sentence : `${sentence} ${advice}`);
    }
    return { sentences: [...sentences, ...said], action: newAction };
  }

  /**
   * Returns a log's name without its folder, unless it could end a code span or do harm.
   * @param {Log} log
   */
  function safeFileName({ name }) {
    const file = name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1);
    return /[`\p{Cc}]/u.test(file) ? undefined : file;
  }

  /**
   * Tells whether a log is likely not the standard output of the job whose message leads.
   * The scheduler's own messages go to standard error, so a log that has some is another run's.
   * @param {ContextRules} rules
   * @param {Report} report
   * @param {Log} log
   */
  function isOfAnotherJob(rules, { findings }, { name }) {
    const own = rules.find("job_in_name", findings[0].evidence[0].file)?.[0];
    const other = rules.find("job_in_name", name)?.[0];
    if (own !== undefined && other !== undefined && own !== other) return true;
    const cited = findings.flatMap(({ evidence }) => evidence);
    return cited.some(({ file, text }) => file === name && rules.find("job_in_message", text));
  }

  /**
   * Returns the sentences about progress for the last lines of a log.
   * @param {Log} log
   * @param {KnownValues} values
   */
  function progressAtEnd(log, values) {
    const { rules } = values;
    const last = log.lineCount - 1;
    const above = new Passage(log, last - TRACE_REACH, last);
    const remarks = aboutProgress(rules, above);
    values.set("line", log.numbers[last]);
    lookForSigns(above, remarks, values);
    const readings = rules.readings.filter(({ name }) => rules.progressReadings.includes(name));
    return applyReadings(readings, remarks, values).sentences;
  }

  /**
   * Returns the lines in which a sign can be looked for, by the name that it gives for them.
   * @param {Passage} above It ends with the first line of the leading message.
   */
  function scopesAround(above) {
    const { log, first, last: lead } = above;
    const opening = new Passage(log, 0, Math.min(first, TRACE_REACH) - 1);
    const after = new Passage(log, lead + 1, lead + TRACE_REACH);
    return new Map([
      ["above", [above]],
      ["before", [opening, above]],
      ["below", [new Passage(log, lead, lead), after]],
      ["log", [opening, above, after]],
    ]);
  }

  /**
   * Adds what the lines around the leading message show.
   * @param {ContextRules} rules
   * @param {Observations} observed
   * @param {FiredRule[]} fired
   * @param {Report} report
   */
  function addContext(rules, { logs }, fired, report) {
    const lead = fired[0]?.cited[0];
    if (!lead || lead.isFact || !lead.isWitness()) return;
    const { logIndex, firstLine } = lead.hit;
    const above = new Passage(logs[logIndex], firstLine - TRACE_REACH, firstLine);
    const isStop = lead.kind === "stop" || rules.spec.also_stops?.includes(fired[0].finding.id);
    const progress = aboutProgress(rules, above);
    const remarks = isStop
      ? [
          ...(lead.kind === "stop" ? earlierError(fired) : []),
          ...repeatedLine(rules, above),
          ...progress,
          ...aboutTimes(rules, above),
        ]
      : progress.filter(({ name }) => !rules.spec.stop_only?.includes(name));

    const values = knownAtFirst(rules, report, isStop);
    const elsewhere = [];
    // After an error, a script can go on. The other log's end is then about a later command.
    if (isStop && progress.length === 0 && logs.length === PAIR_OF_LOGS) {
      const other = logs[1 - logIndex];
      const file = safeFileName(other);
      if (file !== undefined && !isOfAnotherJob(rules, report, other)) {
        for (const sentence of progressAtEnd(other, knownAtFirst(rules, report, isStop))) {
          const cited = fillHoles(rules.spec.sentences?.other_log, { file, sentence });
          if (cited !== undefined) elsewhere.push(cited);
          values.set("other_log", file);
        }
      }
    }

    addLeadLines(report, values);
    lookForSigns(above, remarks, values);
    const { sentences: context, action } = applyReadings(rules.readings, remarks, values);
    if (action) report.findings[0].action = action;
    if (!rules.progressReadings.some((name) => values.byName.has(name))) context.push(...elsewhere);
    if (context.length) report.context = context;
  }

  /**
   * Adds the id that the cited lines give, or else the names of their logs, if there is one.
   * @param {ContextRules} rules
   * @param {Report} report
   */
  function addJobId(rules, report) {
    const cited = report.findings.flatMap(({ evidence }) => evidence);
    let ids = cited.flatMap(({ text }) => rules.find("job_in_message", text)?.[0] ?? []);
    if (!ids.length) {
      const named = [...cited, ...(report.endings ?? [])];
      ids = named.flatMap(({ file }) => rules.find("job_in_name", file)?.[0] ?? []);
    }
    if (new Set(ids).size !== 1) return;
    report.job_id = ids[0];
    for (const finding of report.findings) {
      // Other commands keep JOBID, because they are for another scheduler or for the next run.
      const pieces = finding.action.split("`").map((piece, index) => {
        const isAccounting = index % 2 === 1 && piece.startsWith("sacct ");
        return isAccounting ? piece.split("JOBID").join(ids[0]) : piece;
      });
      finding.action = pieces.join("`");
    }
  }

  // ---- The library's interface ----

  /** A loaded rule pack. Make one, and scan many jobs with it. */
  class Scanner {
    /**
     * Takes the text or the bytes of `rules.json`, or its parsed value. Throws a `PackError`.
     * @param {string | Uint8Array | object} pack
     */
    constructor(pack) {
      this.pack = new Pack(pack);
      const { signatures, judging, nominatingClues, translations } = this.pack;
      const others = [...judging.asides, ...nominatingClues];
      const conditions = signatures.flatMap((it) => it.required.concat(it.forbidden));
      this.index = new PhraseIndex([...signatures, ...conditions, ...others], translations);
    }

    /**
     * Diagnoses one job. Throws a `TypeError` for a log that is still packed, or a wrong fact.
     * @param {Iterable<InputLog>} logs
     * @param {Facts} [facts] What you know about how the job ended.
     * @param {(fraction: number) => void} [onProgress] Is told how far the scan is, from 0 to 1.
     * @returns {Report}
     */
    scan(logs, facts, onProgress = () => {}) {
      const known = readFacts(facts ?? {});
      const sorted = readLogs(logs, this.pack);
      const advance = progressMeter(sorted, onProgress);
      const observed = new Observations(this.pack, this.index, sorted, known, advance);
      const judgement = judge(this.pack, observed);
      const report = explain(this.pack, judgement);
      const { traces, context } = this.pack;
      if (traces) addWhere(traces, traceSites(traces, observed, judgement.fired), report);
      if (context) addJobId(context, report);
      if (context && traces) addContext(context, observed, judgement.fired, report);
      return report;
    }
  }

  // Node's `import` finds the names only if they are spelled out in the assignment.
  if (typeof module === "object" && module?.exports) module.exports = { PackError, Scanner };
  else Object.assign(globalThis, { Faultbook: { PackError, Scanner } });
})();
