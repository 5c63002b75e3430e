// The diagnose page: takes text and files, and shows what the scanner makes of them.

/* global Dropped, Findings, KeptJob, Reply, Scan, Search, Site */
"use strict";

(() => {
  const { element, find, entryLink } = Site;
  /** The scan starts when the reader has not typed for this long. */
  const PAUSE_MS = 150;
  /** Longer text is held like a file, since a text area takes seconds to lay out megabytes. */
  const LONGEST_IN_BOX = 200_000;
  const MOST_GUESSES = 3;
  const LONGEST_QUERY = 400;
  /** A longer list of files or warnings is folded, so that it does not push the answer away. */
  const LONGEST_OPEN_LIST = 3;
  const BOX_LOG_NAME = "pasted text";
  /** What the page says for each result of `KeptJob.keep`. */
  const KEPT = {
    logs: "The log stays in this tab until you press Clear or close the tab.",
    answer:
      "The log is too large to keep. The answer and its lines stay in this tab until you " +
      "press Clear or close the tab.",
    nothing: "This browser keeps nothing, so the log is gone when you leave the page.",
  };

  const box = find("textarea", HTMLTextAreaElement);
  const picker = find("input[type=file]", HTMLInputElement);
  const clear = find("#clear", HTMLButtonElement);
  const bench = find(".bench", HTMLElement);
  // The script adds these elements and loads these scripts, so that a centre's own template does
  // not need to have them.
  find("#suspects", HTMLElement).after(element("div", { id: "endings" }));
  find("#findings", HTMLElement).before(element("div", { id: "reply" }));
  find(".intake", HTMLElement).append(element("p", { id: "kept", class: "quiet" }));
  const ready = Promise.all(["dropped", "kept-job", "redact", "reply"].map(Site.script));

  /** @type {Input[]} The job's logs, except for the text in the box. */
  let files = [];
  /** Whether the next text joins the job. Otherwise it starts a new one. */
  let isAddingText = false;
  /** Counts the updates, so that a slow one cannot overwrite a later one. */
  let turn = 0;
  let timer = 0;

  /**
   * Replaces the content of an element.
   * @param {string} selector
   * @param {(Node | string)[]} children
   */
  function fill(selector, children) {
    find(selector, HTMLElement).replaceChildren(...children);
  }

  /**
   * Makes a paragraph that warns the reader.
   * @param {string} text
   */
  function callout(text) {
    return element("p", { class: "callout" }, text);
  }

  /**
   * Makes an element that shows its content on request.
   * @param {string} label
   * @param {HTMLElement[]} content
   */
  function folded(label, content) {
    return element("details", {}, element("summary", {}, label), ...content);
  }

  /**
   * Shows a diagnosis. Without one, it empties the page.
   * @param {Diagnosis} [diagnosis]
   */
  function show(diagnosis) {
    const report = diagnosis?.hasText ? diagnosis.report : undefined;
    fill("#findings", report ? Findings.list(report) : []);
    fill("#suspects", report ? Findings.suspects(report) : []);
    fill("#endings", report ? Findings.endings(report) : []);
    fill("#log", diagnosis && report ? Findings.log(diagnosis) : []);
    fill("#guesses", []);
    fill("#reply", []);
    fill("#verdict", diagnosis ? [...verdict(diagnosis), ...warnings(diagnosis)] : []);
    bench.classList.toggle("unsolved", Boolean(diagnosis) && report?.verdict !== "cause-found");
    Site.keepOptionsWhole(bench);
  }

  /**
   * Makes the paragraphs for the verdict and the odd rank. There is no verdict on nothing.
   * @param {Diagnosis} diagnosis
   */
  function verdict({ report, hasText }) {
    if (!hasText) return [element("p", { class: "verdict" }, "There was no text to diagnose.")];
    const attributes = { class: "verdict", "data-verdict": report.verdict };
    const paragraphs = [element("p", attributes, Scan.verdict(report))];
    // With any other verdict, the leading finding shows it.
    if (report.verdict === "no-match") paragraphs.push(...Findings.whereInCode(report));
    if (report.odd_rank !== undefined) {
      const advice = "it did not end as the others did, so read its output first";
      paragraphs.push(element("p", {}, `The odd one out is rank ${report.odd_rank}: ${advice}.`));
    }
    return paragraphs;
  }

  /**
   * Makes the elements that say what was not read, and which rules could not be used.
   * @param {Diagnosis} diagnosis
   */
  function warnings({ report, problems, skipped }) {
    const rules = report.skipped_rules.map((it) => `The rule ${it.id} was skipped: ${it.reason}`);
    const callouts = [...problems, ...rules].map(callout);
    /** @type {HTMLElement[]} */
    const shown = callouts.slice(0, LONGEST_OPEN_LIST);
    const rest = callouts.slice(LONGEST_OPEN_LIST);
    if (rest.length) shown.push(folded(`${rest.length} more warnings`, rest));
    if (skipped.length > LONGEST_OPEN_LIST) {
      const names = element("p", { class: "quiet" }, skipped.join(", "));
      shown.push(folded(`${skipped.length} binary files were skipped`, [names]));
    } else if (skipped.length) {
      shown.push(element("p", { class: "quiet" }, `Skipped as binary: ${skipped.join(", ")}.`));
    }
    return shown;
  }

  /**
   * Makes the button that copies the reply, and the fold in which it can be read first.
   * @param {Diagnosis} diagnosis
   */
  async function reply(diagnosis) {
    const text = element("pre", {}, Reply.write(diagnosis, await Site.load("redaction")));
    const caution =
      "Names, hosts and paths are masked where they can be recognised. Read it before you send it.";
    const preview = folded("Read it first", [
      element("p", { class: "quiet" }, caution),
      element("figure", { class: "code" }, text),
    ]);
    return [Site.copyButton(text, "Copy as a redacted reply"), preview];
  }

  /**
   * Lists the entries worded most like the first suspect, or like a short text that has none.
   * @param {Faultbook.Report} report
   */
  async function guesses(report) {
    // Beside a reason, an entry that only shares some words would mislead.
    if (Findings.hasReason(report)) return [];
    const { suspects, findings } = report;
    const isSnippet = !findings.length && !files.length && box.value.length <= LONGEST_QUERY;
    const text = suspects[0]?.text ?? (isSnippet ? box.value : "");
    if (!text) return [];
    const search = await Search.start(text.slice(0, LONGEST_QUERY));
    const { hits } = await search.next();
    const foundIds = new Set(findings.map(({ id }) => id));
    const close = hits.filter(({ entry, isGuess }) => !isGuess && entry.role !== "guide");
    const fresh = close.filter(({ entry }) => !entry.withdrawn && !foundIds.has(entry.id));
    if (!fresh.length) return [];
    const items = fresh.map(({ entry }) => element("li", {}, entryLink(entry)));
    return [
      element("h2", {}, "Guesses, by wording alone"),
      element("p", { class: "quiet" }, "These are the nearest entries. None of them matched."),
      element("ul", {}, ...items.slice(0, MOST_GUESSES)),
    ];
  }

  /**
   * Makes the list item for a file, with a button that removes it.
   * @param {Input} file
   */
  function chip(file) {
    const remove = element("button", { type: "button", "aria-label": `Remove ${file.name}` }, "×");
    remove.addEventListener("click", () => {
      files = files.filter((other) => other !== file);
      box.focus();
      update();
    });
    return element("li", {}, file.name, remove);
  }

  /** Lists the job's files. A fold that the reader has opened stays open. */
  function showFiles() {
    const chips = files.map(chip);
    if (chips.length <= LONGEST_OPEN_LIST) {
      fill("#files", chips);
      return;
    }
    const all = folded(`${files.length} files`, [element("ul", {}, ...chips)]);
    all.open = Boolean(document.querySelector("#files details[open]"));
    fill("#files", [element("li", { class: "many" }, all)]);
  }

  /** Shows that a scan has begun, and returns the function that shows how far it is. */
  function startProgress() {
    const bar = element("progress", { "aria-label": "Reading the log" });
    // A screen reader has the bar, and would otherwise read out each new number.
    const percent = element("span", { "aria-hidden": "true" });
    fill("#verdict", [element("p", { class: "verdict" }, "Reading… ", percent), bar]);
    return (/** @type {number} */ fraction) => {
      bar.value = fraction;
      percent.textContent = `${Math.floor(fraction * 100)}%`;
    };
  }

  /**
   * Shows a diagnosis, and then the parts that need more of the site's data.
   * @param {Diagnosis} diagnosis
   * @param {number} thisTurn
   */
  async function showAll(diagnosis, thisTurn) {
    show(diagnosis);
    if (!diagnosis.hasText) return;
    const [copying, nearest] = await Promise.all([
      reply(diagnosis).catch((error) => [callout(`The reply could not be written. ${error}`)]),
      // Guesses are an extra, so a failure to load them is not shown.
      guesses(diagnosis.report).catch(() => []),
    ]);
    if (turn !== thisTurn) return;
    fill("#reply", copying);
    fill("#guesses", nearest);
  }

  /** Diagnoses the text in the box and the files, as one job. */
  async function update() {
    clearTimeout(timer);
    turn++;
    const thisTurn = turn;
    const inputs = [...files];
    if (box.value.trim()) inputs.unshift({ name: BOX_LOG_NAME, data: box.value });
    showFiles();
    fill("#kept", []);
    clear.hidden = !inputs.length;
    bench.classList.remove("recalled");
    bench.classList.toggle("filled", inputs.length > 0);
    bench.classList.toggle("busy", inputs.length > 0);
    if (!inputs.length) show();
    try {
      await ready;
      if (turn !== thisTurn) return;
      // A reload during the scan must not bring the last job back.
      KeptJob.forget();
      if (!inputs.length) return Scan.stop();
      const diagnosis = await Scan.run(inputs, startProgress());
      if (turn !== thisTurn) return;
      fill("#kept", [KEPT[KeptJob.keep(diagnosis)]]);
      await showAll(diagnosis, thisTurn);
    } catch (error) {
      if (turn !== thisTurn) return;
      show();
      fill("#verdict", [callout(`The log could not be diagnosed. ${error}`)]);
    }
    if (turn === thisTurn) bench.classList.remove("busy");
  }

  /** Empties the job and its answer, for a new log. */
  function startNewJob() {
    files = [];
    box.value = "";
    isAddingText = false;
    show();
  }

  /**
   * Puts a text into the box, or holds it like a file if it is too long for that.
   * @param {string} text
   */
  function setText(text) {
    const isLong = text.length > LONGEST_IN_BOX;
    box.value = isLong ? "" : text;
    if (isLong) files.push({ name: "long pasted text", data: text });
  }

  /**
   * Takes a pasted text. It replaces the whole job, unless the reader has asked to add it.
   * @param {Event} event
   * @param {string} text
   */
  function takeText(event, text) {
    event.preventDefault();
    if (!isAddingText) startNewJob();
    isAddingText = false;
    setText(text);
    update();
  }

  /**
   * Takes files. They replace the whole job, unless `adds` is set.
   * @param {Input[]} taken
   * @param {boolean} adds
   */
  function takeFiles(taken, adds = false) {
    if (!adds) startNewJob();
    files = files.concat(taken);
    update();
  }

  /**
   * Takes the files that were chosen in a file input, if any were.
   * @param {HTMLInputElement} input
   * @param {boolean} adds
   */
  function takeChosen(input, adds) {
    const chosen = [...(input.files ?? [])];
    const named = chosen.map((data) => ({ name: data.webkitRelativePath || data.name, data }));
    input.value = "";
    if (named.length) takeFiles(named, adds);
  }

  /**
   * Makes a button open the browser's dialogue for files. A centre's template may lack the button.
   * @param {string} selector
   * @param {Record<string, string>} attributes Those of the file input.
   * @param {boolean} adds
   */
  function chooseWith(selector, attributes, adds) {
    const input = element("input", { type: "file", multiple: "", ...attributes });
    input.addEventListener("change", () => takeChosen(input, adds));
    document.querySelector(selector)?.addEventListener("click", () => input.click());
  }

  /** Brings back the job that this tab has kept, unless the reader has already given another. */
  async function restore() {
    await ready;
    if (turn > 0) return;
    if (box.value) return update();
    const { inputs, diagnosis } = KeptJob.recall();
    if (diagnosis) {
      bench.classList.add("filled", "recalled");
      clear.hidden = false;
      fill("#kept", [KEPT.answer]);
      await showAll(diagnosis, turn);
      return;
    }
    for (const input of inputs) {
      if (input.name === BOX_LOG_NAME && typeof input.data === "string") box.value = input.data;
      else files.push(input);
    }
    update();
  }

  box.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (text) takeText(event, text);
  });
  box.addEventListener("beforeinput", (event) => {
    const text = event.data ?? "";
    const isWholeLog = text.length > LONGEST_IN_BOX || event.inputType === "insertFromDrop";
    const replacesAll = box.selectionEnd - box.selectionStart === box.value.length;
    if (text && isWholeLog) takeText(event, text);
    else if (text && replacesAll && !isAddingText) files = [];
  });
  box.addEventListener("input", () => {
    clearTimeout(timer);
    isAddingText = false;
    bench.classList.add("busy");
    if (box.value.length > LONGEST_IN_BOX) setText(box.value);
    timer = setTimeout(update, PAUSE_MS);
  });
  document.querySelector("#add-text")?.addEventListener("click", () => {
    if (box.value.trim()) files.push({ name: "earlier text", data: box.value });
    box.value = "";
    isAddingText = true;
    box.focus();
    update();
  });
  picker.addEventListener("change", () => takeChosen(picker, false));
  chooseWith("#choose-folder", { webkitdirectory: "" }, false);
  chooseWith("#add-files", {}, true);
  clear.addEventListener("click", () => {
    startNewJob();
    update();
    box.focus();
  });

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, async (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      bench.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      bench.classList.add("busy");
      takeFiles(await Dropped.files(event.dataTransfer));
    });
  }

  // The pack loads while the reader finds the log. A failure shows when it is needed.
  Site.load("scanner").catch(() => {});
  restore().catch((error) => fill("#verdict", [callout(`${error}. Reload the page.`)]));
})();
