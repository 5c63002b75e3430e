// Runs faultbook.js in a worker, so that a large log does not freeze the page.

/* global Faultbook, KeptJob, LogReader, Site */
/* exported Scan */
"use strict";

const Scan = (() => {
  /** From this priority up, a message says something of why the job failed. */
  const EXCEPTION = 35;

  /**
   * The worker's program. It is sent there as text, so it may use nothing around it, except for
   * `Faultbook` and `LogReader`, which are sent with it.
   * @param {typeof KeptJob.packInputs} packInputs
   */
  function workerMain(packInputs) {
    /** The part of the progress bar that stands for reading the files. The scan has the rest. */
    const READING_SHARE = 0.1;
    const LINES_AROUND = 4;
    const MOST_LINES_SHOWN_WHOLE = 150;
    const LONGEST_LINE_SHOWN = 1000;
    /** A line that is cut starts this many characters before the text that is cited. */
    const LEAD_IN = 100;
    // eslint-disable-next-line no-control-regex -- colour codes and NUL bytes
    const INVISIBLE = /\x00|\x1b\[[0-9;?]{0,32}[A-Za-z]|\x1b\(B|\r$/g;
    /** @type {Faultbook.Scanner} */
    let scanner;

    /** @typedef {Faultbook.Evidence | Faultbook.Suspect} Cited */

    /**
     * Returns a log as text. It is UTF-8, unless it starts with a UTF-16 byte order mark.
     * @param {string | Uint8Array} data
     */
    function decode(data) {
      if (typeof data === "string") return data;
      let encoding = "utf-8";
      if (data[0] === 0xff && data[1] === 0xfe) encoding = "utf-16le";
      if (data[0] === 0xfe && data[1] === 0xff) encoding = "utf-16be";
      return new TextDecoder(encoding).decode(data);
    }

    /**
     * Returns the numbers of the lines to show, in order: all of a short log, and of a long log
     * those around the cited lines and at its end.
     * @param {number} lineCount
     * @param {Cited[]} cited
     */
    function numbersToShow(lineCount, cited) {
      const isShort = lineCount <= MOST_LINES_SHOWN_WHOLE;
      const spans = [[isShort ? 1 : lineCount, lineCount]];
      for (const place of cited) {
        spans.push([place.line, "end_line" in place ? place.end_line : place.line]);
      }
      /** @type {Set<number>} */
      const numbers = new Set();
      for (const [first, last] of spans) {
        const top = Math.max(first - LINES_AROUND, 1);
        const bottom = Math.min(last + LINES_AROUND, lineCount);
        for (let number = top; number <= bottom; number++) numbers.add(number);
      }
      return [...numbers].sort((a, b) => a - b);
    }

    /**
     * Returns a line as the page shows it. A very long line is cut to the part that is cited.
     * @param {string} line
     * @param {Cited | undefined} place
     */
    function visibleText(line, place) {
      const text = line.replace(INVISIBLE, "").replaceAll("\r", " ");
      if (text.length <= LONGEST_LINE_SHOWN) return text;
      let start = 0;
      if (place) {
        const hasMatch = "matched" in place && text.includes(place.matched);
        const quoted = hasMatch ? place.matched : place.text;
        start = Math.max(text.indexOf(quoted.split("\n")[0]) - LEAD_IN, 0);
      }
      const before = start > 0 ? "… " : "";
      return `${before}${text.slice(start, start + LONGEST_LINE_SHOWN)} …`;
    }

    /**
     * Returns the part of a log that the page shows.
     * @param {Faultbook.Log} log
     * @param {Faultbook.Report} report
     * @returns {Excerpt}
     */
    function excerpt({ name, data }, { findings, suspects }) {
      const allLines = decode(data).replace(/\n$/, "").split("\n");
      const evidence = findings.flatMap((finding) => finding.evidence);
      const cited = [...evidence, ...suspects].filter(({ file }) => file === name);
      /** @type {Excerpt["lines"]} */
      const lines = [];
      for (const number of numbersToShow(allLines.length, cited)) {
        const place = cited.find(({ line }) => line === number);
        lines.push([number, visibleText(allLines[number - 1], place)]);
      }
      return { name, isMarked: cited.length > 0, lines };
    }

    /**
     * Reads and scans a job, and reports its progress on the way.
     * @param {Input[]} inputs
     * @returns {Promise<Diagnosis>}
     */
    async function diagnose(inputs) {
      const reader = new LogReader();
      for (const [index, input] of inputs.entries()) {
        self.postMessage({ progress: (READING_SHARE * index) / inputs.length });
        await reader.add(input);
      }
      const { logs, problems, skipped } = reader;
      const report = scanner.scan(logs, {}, (fraction) =>
        self.postMessage({ progress: READING_SHARE + (1 - READING_SHARE) * fraction }),
      );
      const excerpts = logs
        .map((log) => excerpt(log, report))
        .filter(({ isMarked }) => isMarked || logs.length === 1);
      const hasText = logs.some(({ data }) => /[^\s\0]/.test(decode(data)));
      // A file that cannot be read has its sentence in `problems`. Only the answer is kept then.
      const packed = await packInputs(inputs).catch(() => undefined);
      return { report, excerpts, problems, skipped, hasText, packed };
    }

    /** @param {MessageEvent<{pack?: string, inputs: Input[]}>} message */
    self.onmessage = async ({ data }) => {
      try {
        if (data.pack) scanner = new Faultbook.Scanner(data.pack);
        self.postMessage({ diagnosis: await diagnose(data.inputs) });
      } catch (error) {
        reportError(error);
      }
    };
  }

  /** @type {string | undefined} The URL of the worker's program. */
  let address;
  /** @type {Worker | undefined} A worker that has the pack loaded, and is not scanning. */
  let idle;
  /** Stops the scan that is under way. */
  let abort = () => {};
  /** @type {Diagnosis | undefined} The result of the last scan that ended. */
  let latest;

  /**
   * Diagnoses one job. A later call, or `stop`, makes this one fail with an `AbortError`.
   * @param {Input[]} inputs
   * @param {(fraction: number) => void} onProgress
   * @returns {Promise<Diagnosis>}
   */
  async function run(inputs, onProgress = () => {}) {
    const scripts = [Site.script("unpack"), Site.script("kept-job")];
    const [[client, pack]] = await Promise.all([Site.load("scanner"), ...scripts]);
    abort();
    if (!address) {
      const parts = [client, `;${LogReader};(${workerMain})(${KeptJob.packInputs});`];
      address = URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
    }
    const worker = idle ?? new Worker(address);
    worker.postMessage({ pack: idle ? undefined : pack, inputs });
    idle = undefined;
    return new Promise((resolve, reject) => {
      abort = () => {
        worker.onmessage = null;
        worker.terminate();
        reject(new DOMException("a newer scan began", "AbortError"));
      };
      worker.onerror = (event) => reject(new Error(event.message || "the scanner did not start"));
      worker.onmessage = ({ data: { progress, diagnosis } }) => {
        if (!diagnosis) return onProgress(progress);
        idle = worker;
        abort = () => {};
        latest = diagnosis;
        resolve(diagnosis);
      };
    });
  }

  /** Stops the scan that is under way, if there is one. */
  function stop() {
    abort();
  }

  /**
   * Returns the verdict as a sentence that claims no more than is known.
   * @param {Faultbook.Report} report
   */
  function verdict({ verdict, findings, suspects }) {
    if (verdict === "cause-found") return "Found a cause.";
    if (verdict === "symptoms-only" && findings[0].priority >= EXCEPTION) return "Found an error.";
    if (verdict === "symptoms-only") return "Something died, but no entry names the cause.";
    if (suspects.length > 0) return "No known failure matches.";
    return "No known failure matches. That does not show that the job succeeded.";
  }

  /** Leaves the job that was scanned last for the diagnose page, in this tab's own storage. */
  function handOver() {
    if (latest) KeptJob.keep(latest);
  }

  return { run, stop, verdict, handOver };
})();
