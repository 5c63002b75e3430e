// The types of faultbook.js. docs/rule-pack.md says what each field of a report means.

export as namespace Faultbook;

export type Role = "cause" | "symptom" | "notice";

export interface Log {
  name: string;
  /** Text, or the file's bytes. The caller unpacks a compressed file or an archive. */
  data: string | Uint8Array;
}

/** What the caller knows about how a job ended. */
export interface Facts {
  /** The scheduler's state for the job, such as `TIMEOUT`. */
  state?: string;
  /** The scheduler's reason for that state. */
  reason?: string;
  exit_status?: number;
  signal?: number;
}

/** A size or a duration that a message gave. */
export interface Amount {
  value: number;
  /** `bytes` or `seconds`. */
  unit: string;
}

export interface Evidence {
  /** The name of the fact, if this is one. `file` is then empty, and the lines are 0. */
  fact?: string;
  file: string;
  /** Counted from 1, by line feeds. */
  line: number;
  end_line: number;
  /** The lines as they were printed. */
  text: string;
  /** The whole message, if it is wrapped over more lines than those that matched. */
  whole?: string;
  matched: string;
  captures: Record<string, string>;
  says?: string;
  amounts?: Record<string, Amount>;
  /** Whether the job went on after this message. */
  survived?: boolean;
}

export interface Finding {
  id: string;
  title: string;
  summary: string;
  role: Role;
  priority: number;
  /** Whether the job went on after this error. The role is then a notice. */
  survived?: boolean;
  action: string;
  url: string;
  certainty?: string;
  note?: string;
  count: number;
  explained_by: string[];
  /** Ascending runs, such as `0-17,19-511`. */
  ranks?: string;
  hosts?: string[];
  evidence: Evidence[];
}

/** A line that no rule explains, and that may hold the cause. */
export interface Suspect {
  file: string;
  line: number;
  text: string;
  score: number;
}

/** The innermost frame of the user's own code. docs/traces.md says what each field means. */
export interface CodeLocation {
  function?: string;
  file?: string;
  line?: number;
  path?: string;
  source?: string;
  call?: string;
  library?: string;
  error?: string;
  unsure?: boolean;
  log: string;
  log_line: number;
}

/** The last few lines of a log that say something. */
export interface Ending {
  file: string;
  lines: { line: number; text: string }[];
}

/** What must change before a failed job can work. */
export type Retry =
  | "more-memory"
  | "more-gpu-memory"
  | "more-time"
  | "other-node"
  | "unchanged"
  | "fix-first"
  | "unknown";

export interface SkippedRule {
  id: string;
  reason: string;
}

export interface Report {
  verdict: "cause-found" | "symptoms-only" | "no-match";
  /** Best first. */
  findings: Finding[];
  suspects: Suspect[];
  odd_rank?: number;
  where?: CodeLocation;
  /** The command that finds the line, if the log has only offsets or reports a core file. */
  where_command?: string;
  /** Sentences about what the lines before the failure show, such as how far the work had got. */
  context?: string[];
  /** The job's id in Slurm, if the cited lines or the names of their logs give exactly one. */
  job_id?: string;
  endings?: Ending[];
  /** The facts that were given, normalised. */
  facts?: Facts;
  retry: Retry;
  avoid_hosts?: string[];
  /** Who can fix the failure: `user`, `developer` or `administrator`. */
  who: string[];
  /** Equal for the same failure, whatever its numbers, hosts and ranks. */
  fingerprint?: string;
  skipped_rules: SkippedRule[];
  pack_version: string;
}

/** The pack is truncated, is not a rule pack, or needs a later client. */
export class PackError extends Error {}

/** A loaded rule pack. Make one, and scan many jobs with it. */
export class Scanner {
  /** Takes the text or the bytes of `rules.json`, or its parsed value. Throws a `PackError`. */
  constructor(pack: string | Uint8Array | object);
  /** Diagnoses one job. Throws a `TypeError` for a log that is still packed, or a wrong fact. */
  scan(logs: Iterable<Log>, facts?: Facts, onProgress?: (fraction: number) => void): Report;
}
