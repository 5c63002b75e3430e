// The diagnose page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { gzipSync } from "node:zlib";

import { FIXTURE, build, faultbook, findings, overBoth, paste, write } from "./harness.mjs";

const LOG = [
  "step 1 done",
  "Job ended by signal 9",
  "memcpy argument memory ranges overlap",
  "\x1b[31mMessage from rank 7 truncated;\x1b[0m",
  "> 46080 bytes received",
].join("\r\n");
const FILLER = "step 1200 of 90000: energy -1.234567e+04, residual 3.2e-09\n";
const site = await build(FIXTURE, "--base-url", "https://example.org/faults");

const markedLines = (page) =>
  page.$$eval("#log .line:has(mark)", (lines) => lines.map((line) => +line.dataset.line));

overBoth(site, (open, base) => {
  it("agrees with faultbook scan, marks the lines, and sends the log nowhere", async (test) => {
    const page = await open(test, "diagnose.html");
    await paste(page, "textarea", LOG);
    const report = JSON.parse(
      faultbook("scan", "--json", "--pack", join(site.folder, "rules.json"), write("job.err", LOG)),
    );
    assert.deepEqual(await findings(page), ["truncated", "overlap", "killed"]);
    assert.deepEqual(
      await findings(page),
      report.findings.map(({ id }) => id),
    );
    assert.match(
      await page.innerText(".lead"),
      /line 4[^]*Rank 7 sent 46080 bytes[^]*Compare count[^]*likely/,
    );
    assert.equal(
      await page.$eval(".lead h2 a", (link) => link.href),
      `${base}entries/truncated.html`,
    );
    assert.deepEqual(await markedLines(page), [2, 3, 4, 5]);
    assert.deepEqual(
      page.requests.filter((it) => it.method() !== "GET" || /46080|truncated/.test(it.url())),
      [],
    );

    await page.click("[data-id=killed] .where a");
    assert.equal(await page.innerText(":focus"), "Job ended by signal 9");
    await page.click("#clear");
    assert.equal(await page.locator("#findings li, #log *").count(), 0);
  });

  it("shows suspects, and the nearest entries as guesses", async (test) => {
    const page = await open(test, "diagnose.html");
    await page.fill(
      "textarea",
      "step 1 done\nFatal error: memory ranges of memcpy overlap\nJob ended by signal 6",
    );
    assert.deepEqual(await findings(page), ["killed"]);
    assert.match(await page.innerText("#verdict"), /no entry names the cause/);
    assert.match(await page.innerText("#suspects li"), /Fatal error: memory ranges/);
    assert.match(
      await page.innerText("#guesses"),
      /Guesses[^]*None of them matched[^]*Two buffers overlap/,
    );
  });

  it("shows where in the code the job ended, as text", async (test) => {
    const trace = [
      "Traceback (most recent call last):",
      '  File "/home/user/fit.py", line 5, in <module>',
      '    show("<b>x</b>")',
      "Diverged: no fit",
    ].join("\n");
    const shown = /At fit\.py:5, in <module>\.\s+show\("<b>x<\/b>"\)[^]*Diverged: no fit/;
    for (const [ending, selector] of [
      ["", "#verdict #where"],
      ["\nJob ended by signal 9", ".lead #where"],
    ]) {
      const page = await open(test, "diagnose.html");
      await paste(page, "textarea", trace + ending);
      await findings(page);
      assert.match(await page.innerText(selector), shown);
    }
  });

  it("says how far the work had got", async (test) => {
    const page = await open(test, "diagnose.html");
    await paste(page, "textarea", "Epoch 3/50\nEpoch 4/50\nJob ended by signal 9");
    await findings(page);
    assert.match(await page.innerText(".lead"), /Also in the log\s+The job had reached epoch 4/);
  });

  it("never calls a job healthy", async (test) => {
    const page = await open(test, "diagnose.html");
    await page.fill("textarea", FILLER.repeat(20));
    assert.deepEqual(await findings(page), []);
    assert.match(await page.innerText("#verdict"), /does not show that the job succeeded/);
  });

  it("shows a survived error as a note, a notice's action, and the ending", async (test) => {
    const page = await open(test, "diagnose.html");
    const overlap = "memcpy argument memory ranges overlap\n";
    const start = `${overlap}pinning is turned off\n${FILLER.repeat(20)}`;
    await page.fill("textarea", `${start}all done\n`);
    assert.deepEqual(await findings(page), ["overlap", "no-pinning"]);
    assert.match(await page.innerText("#verdict"), /No known failure matches/);
    const note = await page.innerText("[data-id=overlap]");
    assert.match(note, /The job went on[^]*line 1[^]*memory ranges overlap/i);
    assert.doesNotMatch(note, /separate buffers/);
    assert.match(await page.innerText("[data-id=no-pinning]"), /Turn pinning on/);
    assert.match(await page.innerText("#endings"), /How it ended[^]*all done[^]*from line 21/);

    await page.fill("textarea", `${start}${overlap}`);
    await page.waitForSelector("[data-verdict=cause-found]");
    assert.match(await page.innerText(".lead"), /line 23[^]*went on after it at [^]*line 1$/);
    assert.equal(await page.innerText("#endings"), "");
  });

  it("takes dropped files as one job, gzipped or in UTF-16", async (test) => {
    const page = await open(test, "diagnose.html");
    const files = {
      "a.err.gz": [...gzipSync("ok\nDetected 1 oom_kill event\n")],
      "b.out": [...Buffer.from("\ufeffJob ended by signal 9\n", "utf16le")],
    };
    const dataTransfer = await page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of Object.entries(files))
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, files);
    await page.dispatchEvent("textarea", "drop", { dataTransfer });
    assert.deepEqual(await findings(page), ["oom", "killed"]);
    assert.deepEqual(await page.locator("#log mark").allTextContents(), [
      "Detected 1 oom_kill event",
      "Job ended by signal 9",
    ]);
    await page.click("[aria-label='Remove a.err.gz']");
    assert.deepEqual(await findings(page), ["killed"]);
  });

  it("says that a cut-off gzip file was not read to its end", async (test) => {
    const page = await open(test, "diagnose.html");
    await page.setInputFiles("[type=file]", write("cut.gz", gzipSync(LOG).subarray(0, -10)));
    await findings(page);
    assert.match(await page.innerText("#verdict"), /cut\.gz was not read to its end/);
  });

  it("keeps a 20 MB log off the page's thread and out of its layout", async (test) => {
    const page = await open(test, "diagnose.html");
    const half = FILLER.repeat(180_000);
    await paste(page, "textarea", `${half}Detected 1 oom_kill event\n${half}`);
    assert.deepEqual(await findings(page), ["oom"]);
    assert.deepEqual(await markedLines(page), [180_001]);
    assert.equal(await page.inputValue("textarea"), "");
    assert((await page.locator("#log .line").count()) < 20);
    assert.equal(page.workers().length, 1);
    assert.equal(await page.evaluate(() => typeof Faultbook), "undefined");
  });

  it("shows markup in a log and in a file's name as text", async (test) => {
    const page = await open(test, "diagnose.html");
    const line = "hostile banner <script> <img src=x onerror=window.ran=1>";
    await page.setInputFiles("[type=file]", write("<img src=x>.log", line));
    assert.deepEqual(await findings(page), ["markup"]);
    assert.equal(await page.innerText("#log mark"), line);
    assert.equal(await page.locator("body :is(img, script)").count(), 0);
  });
});
