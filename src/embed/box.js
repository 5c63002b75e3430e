// Defines <faultbook-box>, in which a reader pastes a log and gets the diagnosis.
// The scan runs in a worker, and the log never leaves the page.

/* global Faultbook */
/* exported defineBox */
"use strict";

/**
 * @param {string} client The text of faultbook.js.
 * @param {string} pack The text of a rule pack.
 */
function defineBox(client, pack) {
  const TAG = "faultbook-box";
  // A site that changes pages without reloading can run this script again.
  if (customElements.get(TAG)) return;

  const SCRIPT_URL = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  const TYPING_PAUSE_MS = 200;
  const LONGEST_QUOTE = 1000;
  // The font and the text's colour come from the page, so the box suits a light or a dark theme.
  const STYLE = `
    :host { display: block; }
    textarea, pre { box-sizing: border-box; width: 100%; padding: 0.5em; font: 0.85em monospace; }
    textarea { color: inherit; background: none; border: 1px solid #888; }
    pre { margin: 0.5em 0; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere; }
    ol { margin: 0; padding: 0; list-style: none; }
    li { margin: 1em 0; padding-left: 0.8em; border-left: 3px solid #888; }
    p { margin: 0.5em 0; }
    a { color: inherit; font-weight: bold; }`;

  /** The worker's program. It is sent there as text, so it may use nothing around it. */
  function workerMain() {
    /** @type {Faultbook.Scanner} */
    let scanner;
    /** @param {MessageEvent<{pack?: string, log: string}>} message */
    self.onmessage = ({ data }) => {
      if (data.pack) scanner = new Faultbook.Scanner(data.pack);
      self.postMessage(scanner.scan([{ name: "log", data: data.log }]));
    };
  }
  const program = new Blob([client, `;(${workerMain})();`], { type: "text/javascript" });
  const WORKER_URL = URL.createObjectURL(program);

  /**
   * Makes an element. Strings become text, never markup.
   * @template {keyof HTMLElementTagNameMap} Name
   * @param {Name} name
   * @param {(Node | string)[]} children
   */
  function make(name, ...children) {
    const element = document.createElement(name);
    element.append(...children);
    return element;
  }

  /**
   * Splits text in which backticks mark code into text and `code` elements.
   * @param {string} text
   */
  function prose(text) {
    return text.split("`").map((part, index) => (index % 2 ? make("code", part) : part));
  }

  /** @param {{line: number, text: string}} place */
  function quote({ line, text }) {
    const shown = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)} …` : text;
    return make("pre", `Line ${line}: ${shown}`);
  }

  /** @param {Faultbook.Report} report */
  function verdictOf({ verdict }) {
    if (verdict === "cause-found") return "Found a cause.";
    if (verdict === "symptoms-only") return "Something died, but no entry names the cause.";
    return "No known failure matches. That does not show that the job succeeded.";
  }

  /** @param {Faultbook.Finding} finding */
  function labelOf({ role, survived, explained_by }) {
    if (survived) return "The job went on after this: ";
    if (explained_by.length > 0) return "Follows from another error: ";
    return { cause: "Cause: ", symptom: "Symptom: ", notice: "Note: " }[role];
  }

  /**
   * @param {Faultbook.Finding} finding
   * @param {URL} base The folder that holds `entries/`.
   */
  function findingItem(finding, base) {
    const link = make("a", ...prose(finding.title));
    link.href = new URL(`entries/${encodeURIComponent(finding.id)}.html`, base).href;
    const [evidence] = finding.evidence;
    const item = make("li", make("p", labelOf(finding), link), quote(evidence));
    item.dataset.id = finding.id;
    if (finding.survived || finding.explained_by.length > 0) return item;

    if (evidence.says) item.append(make("p", ...prose(evidence.says)));
    item.append(make("p", ...prose(finding.summary)));
    item.append(make("p", make("strong", "What to do: "), ...prose(finding.action)));
    if (finding.note) {
      item.append(make("p", make("strong", "At this site: "), ...prose(finding.note)));
    }
    return item;
  }

  class Box extends HTMLElement {
    #input = make("textarea");
    #status = make("p");
    #findings = make("ol");
    #suspects = make("div");
    /** @type {Worker | undefined} */
    #worker;
    #isScanning = false;
    #timer = 0;

    constructor() {
      super();
      const style = new CSSStyleSheet();
      style.replaceSync(STYLE);
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [style];
      const label = make("label", "Paste your job's output. It stays in your browser.");
      label.append(this.#input);
      root.append(label, this.#status, this.#findings, this.#suspects);

      this.#input.rows = 8;
      this.#input.spellcheck = false;
      this.#status.setAttribute("role", "status");
      this.#findings.id = "findings";
      this.#input.addEventListener("input", () => {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#scan(), TYPING_PAUSE_MS);
      });
      // The page cannot see that a text field has the focus, and would take keys for its shortcuts.
      this.#input.addEventListener("keydown", (event) => event.stopPropagation());
    }

    disconnectedCallback() {
      clearTimeout(this.#timer);
      this.#stopWorker();
    }

    #stopWorker() {
      this.#worker?.terminate();
      this.#worker = undefined;
      this.#isScanning = false;
    }

    #scan() {
      if (this.#isScanning) this.#stopWorker();
      this.#findings.replaceChildren();
      this.#suspects.replaceChildren();
      const log = this.#input.value;
      if (!log.trim()) {
        this.#status.textContent = "";
        return;
      }
      this.#status.textContent = "Reading the log…";
      this.#isScanning = true;
      const hasPack = this.#worker !== undefined;
      this.#worker ??= new Worker(WORKER_URL);
      this.#worker.onmessage = ({ data }) => this.#show(data);
      this.#worker.onerror = ({ message }) => {
        this.#stopWorker();
        this.#status.textContent = `The scan failed: ${message || "its worker did not start"}`;
      };
      this.#worker.postMessage({ pack: hasPack ? undefined : pack, log });
    }

    /** @param {Faultbook.Report} report */
    #show(report) {
      this.#isScanning = false;
      const base = new URL(this.getAttribute("base") ?? SCRIPT_URL, document.baseURI);
      this.#status.textContent = verdictOf(report);
      this.#findings.append(...report.findings.map((finding) => findingItem(finding, base)));
      const { file, line } = report.where ?? {};
      if (file && line) {
        this.#findings.firstChild?.appendChild(make("p", `In your code: ${file}, line ${line}`));
      }
      if (report.context) {
        const heading = make("strong", "Also in the log: ");
        const paragraph = make("p", heading, ...prose(report.context.join(" ")));
        this.#findings.firstChild?.appendChild(paragraph);
      }
      if (report.suspects.length > 0) {
        const heading = make("p", "These lines may hold the cause:");
        this.#suspects.append(heading, ...report.suspects.map(quote));
      }
    }
  }
  customElements.define(TAG, Box);
}
