// Turns what the reader gave into logs: it opens gzip, zip and tar files, and skips binary ones.

/* global Faultbook */
/* exported LogReader */
"use strict";

/** Reads the files of one job. It is sent to the worker as text, so it uses only `Faultbook`. */
class LogReader {
  /** The limit on a job's text, and also on what one file may unpack to. */
  static MAX_MIB = 256;
  /** The limit on all that is unpacked, including the binary files that are then skipped. */
  static MAX_UNPACKED_MIB = 1024;
  static MIB = 1024 * 1024;
  /** How many archives and compressions may lie inside each other. */
  static MAX_DEPTH = 5;
  /** A file's format is judged by this many bytes. */
  static HEAD_BYTES = 4096;

  /** @type {Faultbook.Log[]} */
  logs = [];
  /** @type {string[]} The names of the binary files. */
  skipped = [];
  /** @type {string[]} A sentence for each file that was not read to its end. */
  problems = [];
  /** @type {Set<string>} */
  names = new Set();
  textLeft = LogReader.MAX_MIB * LogReader.MIB;
  unpackedLeft = LogReader.MAX_UNPACKED_MIB * LogReader.MIB;
  /** It has no rules, so all it does is refuse packed logs. */
  sniffer = new Faultbook.Scanner({ schema_version: "1.0", rules: [] });

  /**
   * Adds a text, a file, or the files of an archive. If that fails, what was read is kept.
   * @param {Input} input
   * @param {number} depth
   */
  async add({ name, data, problem }, depth = 0) {
    try {
      if (problem) this.problems.push(`${name} was not read: ${problem}.`);
      else if (typeof data === "string") this.addLog(name, data);
      else await this.addFile(name, data, depth);
    } catch (error) {
      this.complain(name, error instanceof Error ? error.message : String(error));
    }
  }

  /**
   * Notes that a file was not read to its end.
   * @param {string} name
   * @param {string} reason
   */
  complain(name, reason) {
    this.problems.push(`${name} was not read to its end: ${reason.replace(/\.$/, "")}.`);
  }

  /**
   * Adds a log. Evidence cites a log by name, so a repeated name gets a number.
   * @param {string} wanted
   * @param {string | Uint8Array} data
   */
  addLog(wanted, data) {
    let name = wanted;
    for (let copy = 2; this.names.has(name); copy++) name = `${wanted} (${copy})`;
    this.names.add(name);
    this.logs.push({ name, data });
  }

  /**
   * Adds a file in the way that its first bytes call for.
   * @param {string} name
   * @param {Blob} file
   * @param {number} depth
   */
  async addFile(name, file, depth) {
    if (depth > LogReader.MAX_DEPTH) throw new Error("it has too many archives inside each other");
    const firstBytes = await LogReader.bytes(file, 0, LogReader.HEAD_BYTES);
    const head = String.fromCharCode(...firstBytes);
    const packing = head.startsWith("\x1f\x8b") ? "gzip" : this.packingOf(firstBytes);
    if (packing === "gzip") {
      await this.add({ name, data: await this.gunzip(name, file) }, depth + 1);
    } else if (packing === "zip") {
      await this.addZip(name, file, depth);
    } else if (packing === "tar") {
      await this.addTar(name, file, depth);
    } else if (packing) {
      this.problems.push(`${name} was not read: it is packed with ${packing}. Unpack it first.`);
    } else if (LogReader.isData(head)) {
      this.skipped.push(name);
    } else {
      await this.addText(name, file);
    }
  }

  /**
   * Returns the name of a file's packed format, if it has one. The client knows these formats,
   * and names one in the error that docs/clients.md describes.
   * @param {Uint8Array} firstBytes
   */
  packingOf(firstBytes) {
    try {
      this.sniffer.scan([{ name: "file", data: firstBytes }]);
      return undefined;
    } catch (error) {
      const refusal = /it is packed with (\S+)\./.exec(String(error));
      if (!refusal) throw error;
      return refusal[1];
    }
  }

  /**
   * Adds a file of text, as far as the job's limit allows.
   * @param {string} name
   * @param {Blob} file
   */
  async addText(name, file) {
    const bytes = await LogReader.bytes(file, 0, this.textLeft);
    this.textLeft -= bytes.length;
    this.addLog(name, bytes);
    if (bytes.length < file.size) {
      const limit = `this page reads ${LogReader.MAX_MIB} MiB of a job`;
      throw new Error(`${limit}. Use faultbook scan, which has no such limit`);
    }
  }

  /**
   * Tells whether a file holds data and not text, by the rule of src/input/data.rs.
   * @param {string} head Its first bytes, one to a character.
   */
  static isData(head) {
    const FEWEST_CONTROLS = 8;
    const BYTES_PER_CONTROL = 32;
    const DATA_FORMATS = ["\x7fELF", "\x89HDF", "CDF\x01", "CDF\x02", "CDF\x05"];
    if (DATA_FORMATS.some((magic) => head.startsWith(magic))) return true;
    const isUtf16 = head.startsWith("\xff\xfe") || head.startsWith("\xfe\xff");
    // eslint-disable-next-line no-control-regex -- the control characters that logs rarely have
    const controls = head.match(/[\x01-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
    return !isUtf16 && controls >= FEWEST_CONTROLS && controls * BYTES_PER_CONTROL > head.length;
  }

  /**
   * Reads a part of a file. The result is shorter if the file ends first.
   * @param {Blob} file
   * @param {number} start
   * @param {number} length
   */
  static async bytes(file, start, length) {
    return new Uint8Array(await file.slice(start, start + length).arrayBuffer());
  }

  /**
   * Decompresses as much as it can. `problem` says why it stopped early, if it did.
   * @param {Blob} packed
   * @param {CompressionFormat} format
   */
  async inflate(packed, format) {
    const limit = Math.min(LogReader.MAX_MIB * LogReader.MIB, this.unpackedLeft);
    const reader = packed.stream().pipeThrough(new DecompressionStream(format)).getReader();
    const chunks = [];
    let size = 0;
    let problem = "";
    try {
      while (size <= limit) {
        const { value: chunk } = await reader.read();
        if (!chunk) break;
        chunks.push(chunk);
        size += chunk.length;
      }
    } catch {
      problem = "it is cut off or damaged";
    }
    this.unpackedLeft -= size;
    const isTooLarge = size > limit;
    if (isTooLarge) problem = "it unpacks to more than this page can hold. Use faultbook scan";
    return { data: new Blob(chunks), problem, isTooLarge };
  }

  /**
   * Decompresses a gzip file.
   *
   * Such a file can be several joined together, as `cat a.gz b.gz` and bgzip make it. A browser
   * fails at the end of the first member, so each member is given to it alone.
   * @param {string} name
   * @param {Blob} file
   */
  async gunzip(name, file) {
    let result = await this.inflate(file, "gzip");
    const ends = result.problem && !result.isTooLarge ? await LogReader.memberEnds(file) : [];
    const members = [];
    if (ends.length > 1) {
      let start = 0;
      for (const end of ends) {
        result = await this.inflate(file.slice(start, end), "gzip");
        if (result.isTooLarge || end === file.size) break;
        // A failure can mean that the data only looked like a header. The next end is tried then.
        if (result.problem) continue;
        members.push(result.data);
        start = end;
      }
    }
    if (result.problem) this.complain(name, result.problem);
    return new Blob([...members, result.data]);
  }

  /**
   * Returns the offsets at which a member of a gzip file may end: at a header, or with the file.
   * @param {Blob} file
   */
  static async memberEnds(file) {
    const bytes = await LogReader.bytes(file, 0, LogReader.MAX_MIB * LogReader.MIB);
    const ends = [];
    for (let at = bytes.indexOf(0x1f, 1); at > 0; at = bytes.indexOf(0x1f, at + 1)) {
      // After the two bytes of the mark come the method, 8, and five bits of flags.
      if (bytes[at + 1] === 0x8b && bytes[at + 2] === 8 && bytes[at + 3] < 32) ends.push(at);
    }
    return [...ends, file.size];
  }

  /**
   * Adds the files that a zip archive's central directory lists.
   * @param {string} name
   * @param {Blob} file
   * @param {number} depth
   */
  async addZip(name, file, depth) {
    const FIXED_PART = 46;
    const directory = await LogReader.zipDirectory(file);
    const fields = new DataView(directory.buffer);
    for (let at = 0; at < directory.length; ) {
      if (at + FIXED_PART > directory.length) throw new Error("it is cut off or damaged");
      const nameEnd = at + FIXED_PART + fields.getUint16(at + 28, true);
      const path = new TextDecoder().decode(directory.subarray(at + FIXED_PART, nameEnd));
      const member = {
        isEncrypted: (fields.getUint16(at + 8, true) & 1) === 1,
        method: fields.getUint16(at + 10, true),
        size: fields.getUint32(at + 20, true),
        offset: fields.getUint32(at + 42, true),
      };
      // An extra field and a comment follow the name.
      at = nameEnd + fields.getUint16(at + 30, true) + fields.getUint16(at + 32, true);
      if (path.endsWith("/") || path.startsWith("__MACOSX/")) continue;
      await this.addZipMember(`${name}/${path}`, file, member, depth);
    }
  }

  /**
   * Reads the central directory of a zip archive. A record near the file's end says where it is.
   * @param {Blob} file
   */
  static async zipDirectory(file) {
    const END_RECORD = 22;
    const END_MARK = 0x06054b50;
    const LONGEST_COMMENT = 0xffff;
    const tail = new DataView(await file.slice(-END_RECORD - LONGEST_COMMENT).arrayBuffer());
    for (let at = tail.byteLength - END_RECORD; at >= 0; at--) {
      if (tail.getUint32(at, true) !== END_MARK) continue;
      const size = tail.getUint32(at + 12, true);
      const offset = tail.getUint32(at + 16, true);
      if (offset + size > file.size) throw new Error("it is damaged, or is in the Zip64 format");
      return LogReader.bytes(file, offset, size);
    }
    throw new Error("it is cut off or damaged");
  }

  /**
   * Adds one file of a zip archive.
   * @param {string} name
   * @param {Blob} archive
   * @param {{isEncrypted: boolean, method: number, size: number, offset: number}} member
   * @param {number} depth
   */
  async addZipMember(name, archive, { isEncrypted, method, size, offset }, depth) {
    const STORED = 0;
    const DEFLATED = 8;
    const FIXED_PART = 30;
    const isKnown = !isEncrypted && (method === STORED || method === DEFLATED);
    if (!isKnown || offset + FIXED_PART + size > archive.size) {
      const reason = isEncrypted ? "it has a password" : "this page cannot unpack it";
      this.problems.push(`${name} was not read: ${reason}. Unpack it first.`);
      return;
    }
    const header = new DataView((await LogReader.bytes(archive, offset, FIXED_PART)).buffer);
    const start = offset + FIXED_PART + header.getUint16(26, true) + header.getUint16(28, true);
    let data = archive.slice(start, start + size);
    if (method === DEFLATED) {
      const result = await this.inflate(data, "deflate-raw");
      if (result.problem) this.complain(name, result.problem);
      data = result.data;
    }
    await this.add({ name, data }, depth + 1);
  }

  /**
   * Adds the regular files of a tar archive.
   * @param {string} name
   * @param {Blob} file
   * @param {number} depth
   */
  async addTar(name, file, depth) {
    const BLOCK = 512;
    /** GNU tar and pax put a long name in a member of its own, before the file. */
    let longName = "";
    for (let at = 0; at < file.size; ) {
      const header = await LogReader.bytes(file, at, BLOCK);
      if (header.every((byte) => byte === 0)) return;
      const { path, size, type } = LogReader.tarHeader(header);
      if (!(size >= 0)) throw new Error("it is cut off or damaged");
      const data = file.slice(at + BLOCK, at + BLOCK + size);
      if (type === "" || type === "0") {
        await this.add({ name: `${name}/${longName || path}`, data }, depth + 1);
      }
      if (header.length < BLOCK || data.size < size) throw new Error("it is cut off or damaged");
      const text = type === "L" || type === "x" ? await data.text() : "";
      longName = type === "L" ? text.split("\0")[0] : (/^\d+ path=(.*)$/m.exec(text)?.[1] ?? "");
      at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
    }
  }

  /**
   * Reads the fields of a tar header. A size that is not a number comes back as NaN.
   * @param {Uint8Array} header
   */
  static tarHeader(header) {
    /** @type {(start: number, length: number) => string} */
    const field = (start, length) =>
      new TextDecoder().decode(header.subarray(start, start + length)).split("\0")[0];
    // Only the POSIX format has a folder at this offset. GNU tar keeps times there.
    const folder = field(257, 6) === "ustar" ? field(345, 155) : "";
    return {
      path: folder ? `${folder}/${field(0, 100)}` : field(0, 100),
      size: parseInt(field(124, 12), 8),
      type: field(156, 1),
    };
  }
}
