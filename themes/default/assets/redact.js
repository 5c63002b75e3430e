// Masks secrets, people, user names, paths, hosts, addresses and phone numbers, as src/redact/
// does. The patterns and the lists of words come from there, in data/redaction.js.

/* exported Redactor */
"use strict";

/** Masks what is private in texts. Let it learn from all of them before it masks the first. */
class Redactor {
  /** The most parts that a name can have and still be found inside a word. */
  static MAX_NAME_PARTS = 12;
  /** A longer word is not taken for a host by its shape alone. */
  static MAX_HOST_LENGTH = 32;

  /** @typedef {{start: number, end: number, mask: string}} Private */

  /** @type {Map<string, string>} The mask of each name that has been learnt. */
  masks = new Map();
  hostCount = 0;
  /** @type {Set<string>} The secrets that have been learnt. */
  secrets = new Set();

  /** @param {RedactionRules} rules */
  constructor(rules) {
    this.rules = rules;
  }

  /**
   * Returns the first group of each match, or the whole match if the pattern has no group.
   * @param {string} pattern
   * @param {string} text
   */
  static found(pattern, text) {
    return [...text.matchAll(new RegExp(pattern, "dgmu"))].map(({ indices }) => {
      const [start, end] = indices?.[1] ?? indices?.[0] ?? [0, 0];
      return { start, end, value: text.slice(start, end) };
    });
  }

  /**
   * Learns the secrets, people, user names and hosts that a text reveals.
   * @param {string} text
   */
  learn(text) {
    this.learnSecretsAndPeople(text);
    const { hosts, word } = this.rules;
    for (const context of hosts) {
      for (const { value } of Redactor.found(context, text)) this.learnHost(value);
    }
    for (const { start, value } of Redactor.found(word, text)) {
      const isInPath = text[start - 1] === "/";
      if (!isInPath && this.isHostShaped(value)) this.learnHost(value);
    }
  }

  /**
   * Learns from a text that is mostly advice, whose words such as `bf16` only look like hosts.
   * @param {string} text
   */
  learnSecretsAndPeople(text) {
    const { secrets, memorable, people, users } = this.rules;
    /** @param {string[]} contexts */
    const namesIn = (contexts) => contexts.flatMap((context) => Redactor.found(context, text));
    for (const secret of namesIn(secrets)) {
      for (const { value } of Redactor.found(memorable, secret.value)) this.secrets.add(value);
    }
    for (const { value } of namesIn(people)) {
      const capitalised = value.split(/\P{L}/u).filter((part) => /^\p{Lu}/u.test(part));
      for (const part of capitalised) this.learnUser(part);
    }
    for (const { value } of namesIn(users)) this.learnUser(value);
  }

  /**
   * Learns a user name. All users get the same mask.
   * @param {string} name
   */
  learnUser(name) {
    if (this.isName(name) && !this.masks.has(name)) this.masks.set(name, "user");
  }

  /**
   * Learns a host. It gets the same numbered mask with its domain and without it.
   * @param {string} name
   */
  learnHost(name) {
    const [shortName, ...rest] = name.split(".");
    const isSourceFile = this.rules.source_extensions.includes(rest.at(-1)?.toLowerCase() ?? "");
    if (!this.isName(shortName) || isSourceFile) return;
    const mask = this.masks.get(shortName) ?? `host${++this.hostCount}`;
    this.masks.set(shortName, mask).set(name, mask);
  }

  /**
   * Tells whether a word that stands where a name does could really be a name.
   * @param {string} word
   */
  isName(word) {
    const isContainerId = /^[0-9a-f]{12}$/i.test(word);
    const hasShapeOfName = /^\p{L}./u.test(word) || isContainerId;
    return hasShapeOfName && !this.rules.not_names.includes(word.toLowerCase());
  }

  /**
   * Tells whether a word looks like a host wherever it stands, as `nid002947` does.
   * @param {string} word
   */
  isHostShaped(word) {
    const { host_shape, not_host_shape, not_hosts } = this.rules;
    return (
      word.length <= Redactor.MAX_HOST_LENGTH &&
      new RegExp(host_shape).test(word) &&
      !new RegExp(not_host_shape).test(word) &&
      !not_hosts.includes(word.split(/[^A-Za-z]/)[0])
    );
  }

  /**
   * Returns the text with each secret replaced. Those that overlap count as one.
   * @param {string} text
   */
  maskSecrets(text) {
    const found = this.rules.secrets.flatMap((context) => Redactor.found(context, text));
    for (const value of this.secrets) {
      let start = text.indexOf(value);
      while (start >= 0) {
        found.push({ start, end: start + value.length, value });
        start = text.indexOf(value, start + value.length);
      }
    }
    found.sort((a, b) => a.start - b.start);
    let masked = "";
    let copiedTo = 0;
    for (const { start, end } of found) {
      const isSeparate = masked === "" || start > copiedTo;
      if (isSeparate) masked += text.slice(copiedTo, start) + this.rules.secret_mask;
      copiedTo = Math.max(copiedTo, end);
    }
    return masked + text.slice(copiedTo);
  }

  /**
   * Returns the text with each private stretch replaced by its mask.
   * Of two that overlap, the one that starts first wins, and then the longest.
   * @param {string} text
   * @returns {string}
   */
  mask(text) {
    // Secrets go first. A path or an address that overlaps one could leave a part of it.
    text = this.maskSecrets(text);
    const { word, shapes } = this.rules;
    const stretches = Redactor.found(word, text).flatMap((it) => this.namesInWord(it));
    for (const [pattern, mask] of shapes) {
      for (const { start, end } of Redactor.found(pattern, text)) {
        stretches.push({ start, end, mask });
      }
    }
    stretches.push(...this.paths(text));
    stretches.sort((a, b) => a.start - b.start || b.end - a.end);
    let masked = "";
    let copiedTo = 0;
    for (const { start, end, mask } of stretches) {
      if (start < copiedTo) continue;
      masked += text.slice(copiedTo, start) + mask;
      copiedTo = end;
    }
    return masked + text.slice(copiedTo);
  }

  /**
   * Finds the learnt names in a word. A name can be only a part of it, as in `ompi.node01.1000`.
   * @param {{start: number, value: string}} word
   * @returns {Private[]}
   */
  namesInWord({ start, value }) {
    const parts = Redactor.found("[^_.-]+", value);
    const found = [];
    for (const [index, first] of parts.entries()) {
      for (const last of parts.slice(index, index + Redactor.MAX_NAME_PARTS)) {
        const mask = this.masks.get(value.slice(first.start, last.end));
        if (mask) found.push({ start: start + first.start, end: start + last.end, mask });
      }
    }
    return found;
  }

  /**
   * Finds the paths whose middle must be hidden. Folders are named after people and projects.
   * @param {string} text
   * @returns {Private[]}
   */
  paths(text) {
    const found = [];
    for (const { start, end, value } of Redactor.found(this.rules.path, text)) {
      const parts = value.split("/").filter(Boolean);
      const isSystemPath = this.rules.system_roots.some((root) => value.startsWith(root));
      if (isSystemPath || parts.length < 3) continue;
      const mask = `/${this.mask(parts[0])}/.../${this.mask(parts[parts.length - 1])}`;
      found.push({ start, end, mask });
    }
    return found;
  }
}
