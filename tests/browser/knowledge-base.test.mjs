// Search and diagnosis on Faultbook's own entries.

/* global Search */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";

import { ROOT, build, faultbook, findings, overBoth, search, visit } from "./harness.mjs";

const site = await build(join(ROOT, "kb"));
const { cases } = JSON.parse(readFileSync(join(site.folder, "conformance.json")));
/** The conformance case of each entry's first sample, by the entry's id. */
const firstSamples = new Map();
for (const sample of cases.toReversed()) {
  const [kind, id] = sample.name.split(":");
  if (kind === "sample") firstSamples.set(id, sample);
}

/** Any program could print these entries' lines, so a query must also name the product. */
const PRODUCT_TO_NAME = {
  "fenics-error": "FEniCS",
  "lsf-job-exit-code": "LSF",
  "moose-error": "MOOSE",
  "su2-error-exit": "SU2",
};

it("has each entry in the top three for its sample line with other numbers", async (test) => {
  const page = await visit(test, site.bases.file, "index.html");
  const queries = [...firstSamples].map(([id, { expected }]) => {
    const line = expected.findings.find((finding) => finding.id === id).evidence[0].text;
    const query = line.replace(/\s+/g, " ").replace(/\d{1,9}/g, (number) => number * 7 + 13);
    return [id, id in PRODUCT_TO_NAME ? `${PRODUCT_TO_NAME[id]} ${query}` : query];
  });
  assert(queries.length > 100);
  const misses = await page.evaluate(async (queries) => {
    const misses = [];
    for (const [id, query] of queries) {
      const started = await Search.start(query);
      const { hits } = await started.next();
      if (!hits.slice(0, 3).some(({ entry }) => entry.id === id)) misses.push(`${id}: ${query}`);
    }
    return misses;
  }, queries);
  assert.deepEqual(misses, []);
});

it("gives the same results as the program", async (test) => {
  const page = await visit(test, site.bases.file, "index.html");
  const queries = [
    "my job won't start",
    "torch doesn't see the graphics card",
    "segmentaton faul",
    "exit code -9",
    "errno 28 MPI_ERR_TRUNCATE",
    "QOSMaxCpuPerJobLimit",
    "NODE_FAIL",
    "ExitCode=0:9",
    "due to time limit",
    "nid001234: rank 3 exited with code 255",
    "NVRM: Xid (PCI:0000:3b:00): 48, pid=1, An uncorrectable double bit error (DBE) was detected",
    "/home/a/b/run.sh: line 3: größe: command not found",
  ];
  for (const query of queries) {
    const inPage = await page.evaluate(async (query) => {
      const { hits, answers } = await (await Search.start(query)).next();
      return {
        hits: hits.map(({ entry, isGuess, isMatch }) => [entry.id, isGuess, isMatch]),
        codes: answers.map(({ meaning }) => meaning),
      };
    }, query);
    const pack = join(site.folder, "rules.json");
    const { hits, codes } = JSON.parse(faultbook("search", "--json", "--pack", pack, query));
    assert(hits.length > 0, query);
    const inProgram = {
      hits: hits.map(({ id, guess, matched }) => [id, guess, matched]),
      codes: codes.map(({ meaning }) => meaning),
    };
    assert.deepEqual(inPage, inProgram, query);
  }
});

overBoth(site, (open) => {
  it("finds the entry for a complaint in a user's words", async (test) => {
    const page = await open(test, "index.html");
    const wanted = {
      "job won't start": "slurm-job-pending",
      "walltime exceeded": "slurm-time-limit",
      "job freezes": "mpi-deadlock",
      "all ranks think they are rank 0": "mpi-ranks-start-as-singletons",
      "lammps is losing atoms": "lammps-lost-atoms",
    };
    for (const [query, id] of Object.entries(wanted))
      assert((await search(page, query)).slice(0, 3).includes(id), query);
    // The guide has these words as its title, and Slurm's is the first entry.
    const firstHits = (await search(page, "job ran out of memory")).slice(0, 2);
    assert.deepEqual(firstHits, ["ran-out-of-memory", "slurm-out-of-memory"]);
  });

  it("answers a code from its table, and leads with its entry", async (test) => {
    const page = await open(test, "index.html");
    const xidLine =
      "NVRM: Xid (PCI:0000:3b:00): 48, pid=7, An uncorrectable double bit error (DBE) is detected";
    for (const [query, meaning, id] of [
      ["exit code 127", /command or a shared library/, "command-not-found"],
      ["ENOSPC", /No space left on device/, "disk-full"],
      ["Xid 48", /double-bit ECC/, "gpu-ecc-uncorrectable"],
      [xidLine, /double-bit ECC/, "gpu-ecc-uncorrectable"],
    ]) {
      assert.equal((await search(page, query))[0], id, query);
      assert.match(await page.innerText("#code-answers"), meaning);
    }
    assert.match(await page.innerText("#results li"), /matches this line/);
    await search(page, "job hangs on 2 nodes");
    assert.equal(await page.innerText("#code-answers"), "");
  });

  it("offers the guides, finds them, and leads from them to entries", async (test) => {
    const page = await open(test, "index.html");
    await page.click("#overview >> text=My job hangs");
    await page.click("text=A deadlock");
    await page.waitForURL(/entries\/mpi-deadlock\.html$/);
    await page.click(".brand");
    assert.equal((await search(page, "how do I ask for help"))[0], "ask-for-help");
    await page.click("#results a");
    assert.equal(await page.innerText("h1"), "How to ask for help");
  });

  it("answers short queries", async (test) => {
    const page = await open(test, "index.html");
    const wanted = {
      "Xid 79": "xid-gpu-fallen-off-bus",
      "forrtl 174": "segmentation-fault",
      RndvClrToSend: "mvapich-rendezvous-assertion",
      rndv_buf_off: "mvapich-rendezvous-assertion",
      trunacted: "mpi-message-truncated",
      "job killed out of memory": "slurm-out-of-memory",
    };
    for (const [query, id] of Object.entries(wanted))
      assert((await search(page, query)).slice(0, 3).includes(id), query);

    await search(page, "memory");
    const shown = await page.locator("#results li").count();
    await page.click("#more");
    await page.waitForSelector(`#results li:nth-child(${shown + 1}) a:focus`);
    await page.keyboard.press("Enter");
    await page.waitForURL(/entries/);
    await page.goBack();
    await page.waitForSelector(`#results li:nth-child(${shown + 1})`);
  });

  it("diagnoses as the program does", async (test) => {
    const page = await open(test, "diagnose.html");
    const richest = [...firstSamples.values()].sort(
      (a, b) => b.expected.findings.length - a.expected.findings.length,
    );
    for (const { logs, expected } of richest.slice(0, 5)) {
      await page.fill("textarea", logs[0].text);
      await page.waitForSelector(".bench:not(.busy) [data-verdict]");
      const ids = await page.$$eval("#findings [data-id]", (items) =>
        items.map((item) => item.dataset.id),
      );
      assert.deepEqual(
        ids,
        expected.findings.map(({ id }) => id),
      );
      await page.click("#clear");
    }
  });
});

it("masks a folder that the action takes from the trace", async (test) => {
  const page = await visit(test, site.bases.file, "diagnose.html");
  const trace = [
    "Traceback (most recent call last):",
    '  File "/home/jdoe/model/fit.py", line 5, in <module>',
    "    from .tables import load",
    "ImportError: attempted relative import with no known parent package",
  ];
  await page.fill("textarea", trace.join("\n"));
  await findings(page);
  const reply = await page.textContent("#reply pre");
  assert.match(reply, /cd \/home\/user/);
  assert.doesNotMatch(reply, /jdoe/);
});
