// Turns a diagnosis into elements: its findings, suspects and endings, and the log with marks.

/* global Site */
/* exported Findings */
"use strict";

const Findings = (() => {
  const { element, prose, entryLink } = Site;
  /** The lowest priority of a specific cause, as in the scanners. */
  const SPECIFIC = 60;
  /** From this priority up, a message says something of why the job failed. */
  const EXCEPTION = 35;
  const LONGEST_QUOTE = 400;
  const MOST_HOSTS_SHOWN = 4;
  /** @type {Record<string, string>} What to say for each `certainty` that leaves doubt. */
  const DOUBTS = {
    likely: "This explanation is likely, not established.",
    unknown: "What led to this is not known.",
  };

  /** @typedef {{file: string, line: number}} Place */

  /**
   * Returns the id of the element that shows a line of a log.
   * @param {Place} place
   */
  function anchor({ file, line }) {
    return `line-${line}-${encodeURIComponent(file)}`;
  }

  /**
   * Makes a link that moves the focus to a line of a log.
   * @param {Place} place
   */
  function placeLink(place) {
    const link = element("a", { href: "#log" }, `${place.file}, line ${place.line}`);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.getElementById(anchor(place))?.focus();
    });
    return link;
  }

  /**
   * Cuts a text to LONGEST_QUOTE.
   * @param {string} text
   */
  function clipped(text) {
    return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  }

  /**
   * Makes a paragraph that quotes a log.
   * @param {string} text
   */
  function quote(text) {
    return element("p", { class: "excerpt log" }, clipped(text.trim()));
  }

  /**
   * Returns a finding's CSS class and label, which depend on the first finding.
   * @param {Faultbook.Finding} finding
   * @param {Faultbook.Finding} lead
   */
  function standing(finding, lead) {
    if (finding.survived) return ["notice", "The job went on"];
    if (finding.role === "notice") return ["notice", "Notice"];
    if (finding !== lead && finding.explained_by.includes(lead.id))
      return ["fallout", "Likely fallout"];
    if (finding.role === "symptom") return ["symptom", "Symptom"];
    if (finding !== lead) return ["cause", "Also found"];
    return ["cause", finding.priority >= SPECIFIC ? "Cause" : "Broad cause"];
  }

  /**
   * Makes the paragraph with a finding's line, count, ranks and hosts.
   * @param {Faultbook.Finding} finding
   */
  function whereabouts({ evidence, count, ranks, hosts = [] }) {
    const facts = [];
    if (count > 1) facts.push(`${count} times`);
    if (ranks) {
      const noun = /[,-]/.test(ranks) ? "ranks" : "rank";
      facts.push(`${noun} ${clipped(ranks)}`);
    }
    if (hosts.length > 0) {
      const shown = hosts.slice(0, MOST_HOSTS_SHOWN).join(", ");
      const others = hosts.length - MOST_HOSTS_SHOWN;
      facts.push(others > 0 ? `on ${shown} and ${others} more` : `on ${shown}`);
    }
    const separated = facts.map((fact) => ` · ${fact}`);
    return element("p", { class: "where" }, placeLink(evidence[0]), ...separated);
  }

  /**
   * Makes a paragraph of advice, with a bold label.
   * @param {string} label
   * @param {string} text
   */
  function advice(label, text) {
    return element("p", { class: "advice" }, element("strong", {}, label), " ", ...prose(text));
  }

  /**
   * Makes the paragraphs that quote a message and say what its values mean.
   * @param {Faultbook.Evidence} evidence
   */
  function message({ text, whole = text, matched, says, captures }) {
    const fitting = [whole, text].find(({ length }) => length <= LONGEST_QUOTE);
    const paragraphs = [quote(fitting ?? matched)];
    if (says) {
      // A backtick from the log must not start or end a code span.
      const hasBacktick = Object.values(captures).some((value) => value.includes("`"));
      const parts = hasBacktick ? [says] : prose(says);
      paragraphs.push(element("p", {}, ...parts));
    }
    return paragraphs;
  }

  /**
   * Makes the sentence about the user's own frame. The names are from the log, and stay text.
   * @param {Faultbook.CodeLocation} location
   */
  function frameSentence({ function: name, file, line, call, library, unsure }) {
    const parts = [];
    if (file) parts.push("At ", element("code", {}, line ? `${file}:${line}` : file));
    if (name) parts.push(file ? ", in " : "In ", element("code", {}, name));
    // The name of an internal function, such as `_call_impl`, would tell the user nothing.
    if (call && library && /^[_<]/.test(call)) {
      parts.push(", which called into ", element("code", {}, library));
    } else if (call) {
      parts.push(", which called ", element("code", {}, call));
      if (library) parts.push(" in ", element("code", {}, library));
    }
    parts.push(".");
    if (unsure) {
      parts.push(" The trace does not show whether this function is yours or a package's.");
    }
    return parts;
  }

  /**
   * Says what a command is for, and which of its words the user must replace.
   * @param {string} command
   */
  function commandSentence(command) {
    let sentence =
      "The log does not show the line. If the program was built with -g, this command finds it. " +
      "Run it in the job's folder.";
    if (command.split(" ").includes("PROGRAM")) {
      sentence += " Replace PROGRAM by the program's path.";
    }
    if (command.endsWith(" core")) {
      sentence += " The core file can have another name, such as core.1234.";
    }
    return sentence;
  }

  /**
   * Makes the section that says where in the code the job ended, if the report says so.
   * @param {Faultbook.Report} report
   */
  function whereInCode({ where, where_command: command }) {
    const paragraphs = [];
    if (where) {
      paragraphs.push(element("p", {}, ...frameSentence(where)));
      if (where.source) paragraphs.push(quote(where.source));
      // An error that ends with a colon has its message on later lines, and alone says nothing.
      if (where.error && !where.error.endsWith(":")) {
        paragraphs.push(element("p", {}, "That trace ends with:"), quote(where.error));
      }
    }
    if (command) {
      paragraphs.push(element("p", {}, commandSentence(command)));
      paragraphs.push(element("p", { class: "excerpt log" }, command));
    }
    if (paragraphs.length === 0) return [];
    paragraphs[0].className = "advice";
    paragraphs[0].prepend(element("strong", {}, "Where in the code"), " ");
    return [element("div", { id: "where" }, ...paragraphs)];
  }

  /**
   * Makes the paragraph about what else the log shows, if it shows anything.
   * @param {Faultbook.Report} report
   */
  function restOfLog({ context }) {
    return context ? [advice("Also in the log", context.join(" "))] : [];
  }

  /**
   * Returns the sentence that limits a finding's claim, or "" if there is no doubt.
   * @param {Faultbook.Finding} finding
   */
  function doubt({ certainty, role, priority }) {
    // An exception speaks for itself, and its advice often names the cause.
    if (role === "symptom" && priority >= EXCEPTION) return "";
    return DOUBTS[certainty ?? ""] ?? "";
  }

  /**
   * Makes the paragraphs that say what to do about a finding.
   * @param {Faultbook.Finding} finding
   */
  function remedy(finding) {
    const { action, note } = finding;
    const paragraphs = [advice("What to do", action)];
    if (note) paragraphs.push(advice("At this site", note));
    if (doubt(finding)) paragraphs.push(element("p", { class: "quiet" }, doubt(finding)));
    return paragraphs;
  }

  /**
   * Makes an element that shows some paragraphs on request.
   * @param {HTMLElement[]} paragraphs
   */
  function folded(...paragraphs) {
    return element("details", {}, element("summary", {}, "Details"), ...paragraphs);
  }

  /**
   * Makes the body of a finding. Only the leading one is shown in full. An error that the job went
   * on after shows its line, and a notice shows what to do.
   * @param {Faultbook.Finding} finding
   * @param {boolean} isLead
   * @param {Faultbook.Report} report
   */
  function body(finding, isLead, report) {
    const summary = element("p", {}, ...prose(finding.summary));
    const lines = message(finding.evidence[0]);
    const steps = remedy(finding);
    if (isLead) return [summary, ...lines, ...whereInCode(report), ...restOfLog(report), ...steps];
    if (finding.survived) return [...lines, folded(summary, ...steps)];
    if (finding.role === "notice") return [...steps, folded(summary, ...lines)];
    return [folded(summary, ...lines, ...steps)];
  }

  /**
   * Makes the note for a failure that the job had also gone on after, if there is such a line.
   * @param {Faultbook.Finding} finding
   */
  function survivedBefore({ survived, evidence }) {
    const place = evidence.find((item) => item.survived);
    if (survived || !place) return [];
    return [element("p", { class: "where" }, "The job went on after it at ", placeLink(place))];
  }

  /**
   * Makes a list item for each finding.
   * @param {Faultbook.Report} report
   */
  function list(report) {
    const { findings } = report;
    return findings.map((finding, index) => {
      const [kind, label] = standing(finding, findings[0]);
      const isLead = index === 0 && kind !== "notice";
      return element(
        "li",
        { "data-id": finding.id, class: isLead ? `lead ${kind}` : kind },
        element("span", { class: `role ${kind}` }, label),
        element("h2", {}, entryLink(finding)),
        whereabouts(finding),
        ...body(finding, isLead, report),
        ...survivedBefore(finding),
      );
    });
  }

  /**
   * Makes the list item for one suspect line.
   * @param {Faultbook.Suspect} suspect
   */
  function suspectItem(suspect) {
    const where = element("p", { class: "where" }, placeLink(suspect));
    return element("li", {}, quote(suspect.text), where);
  }

  /**
   * Makes the heading and the list of the suspect lines, if there are any.
   * @param {Faultbook.Report} report
   */
  function suspects({ suspects }) {
    if (!suspects.length) return [];
    return [
      element("h2", {}, "Suspect lines, which no entry explains"),
      element("ol", {}, ...suspects.map(suspectItem)),
    ];
  }

  /**
   * Makes the list item for the last lines of one log.
   * @param {Faultbook.Ending} ending
   */
  function endingItem({ file, lines }) {
    const text = lines.map((line) => clipped(line.text.trim())).join("\n");
    return element(
      "li",
      {},
      element("p", { class: "excerpt log" }, text),
      element("p", { class: "where" }, `${file}, from line ${lines[0].line}`),
    );
  }

  /**
   * Returns the logs' last lines, except for a log that ends with the leading finding's own lines.
   * @param {Faultbook.Report} report
   */
  function otherEndings({ findings, endings = [] }) {
    const cited = findings.find(({ role }) => role !== "notice")?.evidence[0];
    return endings.filter(
      ({ file, lines }) => file !== cited?.file || lines[lines.length - 1].line !== cited.end_line,
    );
  }

  /**
   * Makes the heading and the list of the logs' last lines.
   * @param {Faultbook.Report} report
   */
  function endings(report) {
    const others = otherEndings(report);
    if (!others.length) return [];
    return [element("h2", {}, "How it ended"), element("ol", {}, ...others.map(endingItem))];
  }

  /**
   * Returns the CSS class of each line that a report cites, by the line's anchor.
   * @param {Faultbook.Report} report
   */
  function marksOf({ findings, suspects }) {
    /** @type {Map<string, string>} */
    const marks = new Map();
    for (const suspect of suspects) marks.set(anchor(suspect), "suspect");
    // The best finding comes last, so that it wins a line that several findings cite.
    for (const finding of [...findings].reverse()) {
      const [kind] = standing(finding, findings[0]);
      for (const { file, line: first, end_line: last, survived } of finding.evidence) {
        const mark = survived ? "notice" : kind;
        for (let line = first; line <= last; line++) marks.set(anchor({ file, line }), mark);
      }
    }
    return marks;
  }

  /**
   * Makes the row for one line of a log. A marked line can take the focus.
   * @param {Place} place
   * @param {string} text
   * @param {Map<string, string>} marks
   */
  function lineRow(place, text, marks) {
    const id = anchor(place);
    const kind = marks.get(id);
    const plain = { class: "line", "data-line": String(place.line) };
    if (!kind) return element("div", plain, element("span", {}, text));
    const marked = { ...plain, id, class: `line ${kind}`, title: kind, tabindex: "-1" };
    return element("div", marked, element("mark", {}, text));
  }

  /**
   * Makes the row that stands for lines which are not shown.
   * @param {number} count
   */
  function gapRow(count) {
    const noun = count === 1 ? "line" : "lines";
    return element("div", { class: "gap" }, `${count.toLocaleString("en")} ${noun} left out`);
  }

  /**
   * Makes a figure for each log, with the lines of the findings and suspects marked.
   * @param {Diagnosis} diagnosis
   */
  function log({ report, excerpts }) {
    const marks = marksOf(report);
    const figures = [];
    for (const { name, lines } of excerpts) {
      const rows = element("div", { class: "lines" });
      let previous = 0;
      for (const [line, text] of lines) {
        const skipped = line - previous - 1;
        if (skipped > 0) rows.append(gapRow(skipped));
        rows.append(lineRow({ file: name, line }, text, marks));
        previous = line;
      }
      figures.push(element("figure", {}, element("figcaption", {}, name), rows));
    }
    return figures;
  }

  /**
   * Tells whether the leading finding says more than that something died.
   * @param {Faultbook.Report} report
   */
  function hasReason({ findings }) {
    const lead = findings.find(({ role }) => role !== "notice");
    return lead !== undefined && (lead.role === "cause" || lead.priority >= EXCEPTION);
  }

  return { hasReason, list, whereInCode, suspects, endings, log, standing, doubt, otherEndings };
})();
