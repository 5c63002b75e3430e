// Writes a diagnosis as a reply for a ticket, in Markdown, with what is private masked.
// It follows src/reply/markdown.rs. Text from the log is put in code, so it cannot become markup.

/* global Findings, Redactor */
/* exported Reply */
"use strict";

const Reply = (() => {
  const MAX_LISTED = 3;
  const MAX_QUOTE_CHARS = 400;
  const WHAT_TO_COLLECT = [
    "To find the cause, a help desk needs:",
    "",
    "- the job's id, and the job script",
    "- the job's whole standard output and standard error, and any log that the program writes",
    "- the scheduler's record. In Slurm: " +
      "`sacct -j JOBID -o JobID,State,ExitCode,Elapsed,Timelimit,MaxRSS,ReqMem,NodeList`",
    "- whether the same job has worked before, and what has changed since",
  ].join("\n");

  /** @typedef {(text: string) => string} Mask */

  /**
   * Returns the function that masks a report's texts. It knows all the names that they reveal.
   * @param {Faultbook.Report} report
   * @param {RedactionRules} rules
   * @returns {Mask}
   */
  function maskFor(report, rules) {
    const { findings, suspects, endings = [], context = [], where, where_command } = report;
    const redactor = new Redactor(rules);
    const texts = [];
    for (const { id, action, hosts = [], evidence } of findings) {
      for (const host of hosts) redactor.learnHost(host);
      redactor.learnSecretsAndPeople(action);
      for (const { file, text, whole, captures } of evidence) {
        texts.push(file, whole ?? text);
        for (const [name, value] of Object.entries(captures)) {
          const kind = name === "host" ? "host" : rules.capture_kinds[id]?.[name];
          if (kind === "host" || kind === "peer") redactor.learnHost(value);
          if (kind === "user") redactor.learnUser(value);
          texts.push(value);
        }
      }
    }
    texts.push(where?.path ?? "", where?.source ?? "", where_command ?? "", ...context);
    for (const { file, text } of suspects) texts.push(file, text);
    for (const { file, lines } of endings) texts.push(file, ...lines.map(({ text }) => text));
    for (const text of texts) redactor.learn(text);
    return (text) => redactor.mask(text);
  }

  /**
   * Returns a run of backticks that is longer than any in a text.
   * @param {string} text
   * @param {number} shortest
   */
  function fence(text, shortest) {
    const runs = text.match(/`+/g) ?? [];
    return "`".repeat(Math.max(shortest, ...runs.map((run) => run.length + 1)));
  }

  /**
   * Writes a code span that no backtick in the text can close.
   * @param {string} text
   */
  function code(text) {
    const padding = text.includes("`") ? " " : "";
    return fence(text, 1) + padding + text.replaceAll("\n", " ") + padding + fence(text, 1);
  }

  /**
   * Writes text in which backticks mark code. All else that could start markup is escaped.
   * @param {string} text
   */
  function prose(text) {
    /** @param {string} part */
    const escaped = (part) => part.replaceAll("\n", " ").replace(/[\\`*_[\]#|~<&]/g, "\\$&");
    const parts = text.split("`");
    if (parts.length % 2 === 0) return escaped(text);
    return parts.map((part, index) => (index % 2 === 1 ? code(part) : escaped(part))).join("");
  }

  /**
   * Writes lines of a log under a heading, or nothing if there are none.
   * @param {string} heading
   * @param {string[]} lines They are cut only after they were masked, so that no name is cut.
   */
  function quoted(heading, lines) {
    if (!lines.length) return [];
    const text = lines
      .flatMap((line) => line.split("\n"))
      .map((line) => (line.length > MAX_QUOTE_CHARS ? `${line.slice(0, MAX_QUOTE_CHARS)}…` : line))
      .join("\n");
    return [`${heading}:`, `${fence(text, 3)}text\n${text}\n${fence(text, 3)}`];
  }

  /**
   * Returns a log's name without its folders, which are the sender's own.
   * @param {string} file
   * @param {Mask} mask
   */
  function logName(file, mask) {
    return mask(file.slice(file.lastIndexOf("/") + 1));
  }

  /**
   * Writes a finding's title, as a link if the reader of a ticket could follow its address.
   * @param {Faultbook.Finding} finding
   */
  function linkedTitle({ title, url }) {
    return /^https?:[^<>\s]*$/.test(url) ? `[${prose(title)}](<${url}>)` : prose(title);
  }

  /**
   * Writes the paragraphs about the leading finding: what it means, its lines, and what to do.
   * @param {Faultbook.Finding} lead
   * @param {Faultbook.Report} report
   * @param {Mask} mask
   */
  function leadBlocks(lead, report, mask) {
    const { file, line, text, whole, matched, says } = lead.evidence[0];
    const [, label] = Findings.standing(lead, lead);
    const isTooLong = text.split("\n").some((part) => part.length > MAX_QUOTE_CHARS);
    const doubt = Findings.hasReason(report) ? Findings.doubt(lead) : "No entry names the cause.";
    const origin = `${logName(file, mask)}:${line}`;
    return [
      `**${label}: ${linkedTitle(lead)}**`,
      `${prose(lead.summary)} ${doubt}`.trim(),
      ...quoted(`From ${code(origin)}`, [mask(isTooLong ? matched : (whole ?? text))]),
      says ? prose(mask(says)) : "",
      report.context ? `**Also in the log:** ${prose(mask(report.context.join(" ")))}` : "",
      `**What to do:** ${prose(mask(lead.action))}`,
      lead.note ? `**At this site:** ${prose(lead.note)}` : "",
      `Faultbook entry: ${code(lead.id)}`,
    ];
  }

  /**
   * Writes where in the user's code the job ended, if the log shows it.
   * @param {Faultbook.Report} report
   * @param {Mask} mask
   */
  function frameBlocks({ where, where_command: command }, mask) {
    const commands = command ? [mask(command)] : [];
    const search = quoted("If the program was built with -g, this finds the line", commands);
    if (!where) return search;
    const place = [where.file, where.line].filter(Boolean).join(":");
    const names = [place, where.function ?? ""].filter(Boolean).map((name) => code(mask(name)));
    const heading = `**Where in the code:** ${names.join(", in ")}`;
    return [...(where.source ? quoted(heading, [mask(where.source)]) : [heading]), ...search];
  }

  /**
   * Writes the whole reply.
   * @param {Diagnosis} diagnosis
   * @param {RedactionRules} rules
   */
  function write({ report, problems }, rules) {
    const mask = maskFor(report, rules);
    /** @param {{file: string, line: number, text: string}} place */
    const cite = ({ file, line, text }) => `${logName(file, mask)}:${line}: ${mask(text.trim())}`;
    const [lead, ...others] = report.findings.filter(({ role }) => role !== "notice");
    const blocks = lead
      ? leadBlocks(lead, report, mask)
      : ["**No known failure matches.** That does not show that the job succeeded."];
    blocks.push(...frameBlocks(report, mask));
    if (report.odd_rank !== undefined) blocks.push(`The odd one out is rank ${report.odd_rank}.`);
    blocks.push(...quoted("Suspect lines, which no entry explains", report.suspects.map(cite)));
    for (const { file, lines } of Findings.otherEndings(report)) {
      const texts = lines.map(({ text }) => mask(text));
      blocks.push(...quoted(`${code(logName(file, mask))} ends with`, texts));
    }
    const causes = others.filter((it) => it.role === "cause" && !it.explained_by.includes(lead.id));
    const titles = causes.slice(0, MAX_LISTED).map((cause) => `- ${linkedTitle(cause)}`);
    if (titles.length) blocks.push("Also found:", titles.join("\n"));
    const survived = report.findings.flatMap((it) => it.evidence.find((e) => e.survived) ?? []);
    const survivedLines = survived.slice(0, MAX_LISTED).map(cite);
    blocks.push(...quoted("Errors that the job went on after", survivedLines));
    const toCollect = WHAT_TO_COLLECT.replace("JOBID", report.job_id ?? "JOBID");
    if (report.verdict !== "cause-found") blocks.push(toCollect);
    if (problems.length) blocks.push(`Files that were not read to their end: ${problems.length}.`);
    return `${blocks.filter(Boolean).join("\n\n")}\n`;
  }

  return { write };
})();
