// The paste box in other people's pages: plain HTML, MkDocs Material and Sphinx.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";

import { FIXTURE, faultbook, paste, scratch, visit, write } from "./harness.mjs";

const OOM = "Detected 1 oom_kill event in StepId=42.0";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const MKDOCS = `site_name: Centre
site_url: https://hpc.example.org/
nav: [index.md, faults/index.md]
theme: {name: material, font: false}
`;
/** For each generator: its settings file, that file's text, and its command. */
const GENERATORS = {
  "MkDocs Material": ["mkdocs.yml", MKDOCS, "mkdocs build --strict"],
  "MkDocs without folder URLs": ["mkdocs.yml", MKDOCS, "mkdocs build -s --no-directory-urls"],
  Sphinx: ["docs/conf.py", 'extensions = ["myst_parser"]', "sphinx-build -q -W docs site"],
};

/** Serves a folder for one test, as a web server does, and returns its address. */
async function serve(t, folder) {
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    try {
      const content = readFileSync(join(folder, path));
      response.setHeader("Content-Type", TYPES[extname(path)] ?? "text/plain").end(content);
    } catch (error) {
      if (error.code === "EISDIR") response.writeHead(301, { Location: `${path}/` }).end();
      else response.writeHead(404).end();
    }
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Pastes a log, follows the first finding's link, and checks that it leads to that entry. */
async function diagnoseAndFollow(page) {
  await paste(page, "faultbook-box textarea", `step 1\n${OOM}\n`);
  const finding = page.locator("faultbook-box li[data-id=oom]");
  assert.equal(await finding.locator("pre").textContent(), `Line 2: ${OOM}`);
  const title = await finding.locator("a").textContent();
  await finding.locator("a").click();
  await page.locator("h1", { hasText: title }).waitFor();
  assert.match(page.url(), /\/entries\/oom(\/|\.html)$/);
}

for (const [name, [settingsFile, settings, command]] of Object.entries(GENERATORS)) {
  test(`the Markdown export diagnoses and links under ${name}`, async (t) => {
    write(`${name}/docs/index.md`, "# Centre\n\n[Faults](faults/index.md)\n");
    write(`${name}/${settingsFile}`, settings);
    faultbook("export", "markdown", "--kb", FIXTURE, "--out", `${name}/docs/faults`);
    const [program, ...options] = command.split(" ");
    execFileSync(program, options, { cwd: join(scratch, name), stdio: "pipe" });
    const page = await visit(t, await serve(t, join(scratch, name, "site")), "faults/");

    // Material takes these keys for its search, unless the box keeps them.
    await page.locator("faultbook-box textarea").pressSequentially("fs/");
    assert.equal(await page.inputValue("faultbook-box textarea"), "fs/");
    await page.fill("faultbook-box textarea", "");
    await diagnoseAndFollow(page);
  });
}

test("one script and one element work in any page, and a log stays text", async (t) => {
  faultbook("build", "--kb", FIXTURE, "--out", "faults");
  write(
    "help/jobs.html",
    '<script defer src="../faults/faultbook-box.js"></script><faultbook-box></faultbook-box>',
  );
  const page = await visit(t, await serve(t, scratch), "help/jobs.html");
  const hostile = "hostile banner <script> window.ran = 1 </script>";
  await page.fill("faultbook-box textarea", hostile);
  const finding = page.locator("faultbook-box li[data-id=markup]");
  assert.equal(await finding.locator("pre").textContent(), `Line 1: ${hostile}`);
  assert.equal(await page.locator("faultbook-box :is(script, img)").count(), 0);
  const paths = page.requests.map((request) => request.url().split("/").at(-1));
  assert.deepEqual(
    paths.filter((path) => /\.(js|json)$/.test(path)),
    ["faultbook-box.js"],
  );

  await page.fill("faultbook-box textarea", "");
  await diagnoseAndFollow(page);
});

test("the box says what else the log shows", async (t) => {
  faultbook("build", "--kb", FIXTURE, "--out", "remarks");
  write(
    "remarks.html",
    '<script defer src="remarks/faultbook-box.js"></script><faultbook-box></faultbook-box>',
  );
  const page = await visit(t, await serve(t, scratch), "remarks.html");
  await page.fill("faultbook-box textarea", `Epoch 3/50\nEpoch 4/50\n${OOM}\n`);
  const remark = "Also in the log: The job had reached epoch 4 of 50";
  await page.locator("faultbook-box li[data-id=oom] p", { hasText: remark }).waitFor();
});
