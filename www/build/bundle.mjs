// Trunk's last step: folds each core, its glue and the shell into classic scripts, since a page on disk or in a
// sandboxed frame can load neither a module nor a .wasm file. docs/architecture.md lists the files.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { notices } from "./notices.mjs";

const staging = process.env.TRUNK_STAGING_DIR;
const CORES = { first: "target/first-core", whole: "target/core" };
const bundledFiles = [];

mkdirSync(CORES.whole, { recursive: true });
for (const name of readdirSync(staging).filter((name) => name.startsWith("bayes-lens"))) {
  writeFileSync(join(CORES.whole, name), readFileSync(join(staging, name)));
  rmSync(join(staging, name));
}

/** `values` fill in the constants that the code declares. `core` is the one that `import … from "core"` gets. */
function bundled(entry, { values = {}, core = "whole", ...options } = {}) {
  const define = Object.entries({ "import.meta.url": "", ...values }).map(([key, text]) => [key, JSON.stringify(text)]);
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: "es2022",
    define: Object.fromEntries(define),
    // The library for xz would take Node's streams only where there are no global ones.
    alias: { core: resolve(CORES[core], "bayes-lens.js"), "stream/web": resolve("www/build/nothing.mjs") },
    ...options,
  });
  bundledFiles.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

/** A module as a function that runs it and gives its exports. Nothing in it can end a script element. */
function asFunction(entry, options, inside = "") {
  const code = bundled(entry, { ...options, globalName: "exported" }).replace(/<(?=\/?script|!--)/gi, "\\x3c");
  return `function(source){${code}${inside}return exported}`;
}

const wasmOf = (core) => readFileSync(join(CORES[core], "bayes-lens_bg.wasm"));

// Base64 makes packed bytes a third larger, but the server's own gzip takes nearly all of that back.
function corePart(core) {
  const packed = execFileSync("xz", ["--lzma2=preset=9e,dict=8MiB", "--check=crc32", "--threads=1"], {
    input: wasmOf(core),
    maxBuffer: 1e8,
  });
  const values = { PACKED_WASM: packed.toString("base64"), WORKER: bundled("www/engine/worker.ts", { core }) };
  return asFunction("www/engine/part.ts", { core, values });
}

const STYLES = bundled("www/style/index.css", { target: "safari16.4", charset: "utf8" });
const parts = { shell: asFunction("www/main.ts", { values: { STYLES } }), first: corePart("first") };
parts.whole = corePart("whole");
// As a function of its own, it runs only when a workbook arrives, and its text can start a worker.
const workbook = `const workbookModule=${asFunction("www/sheet/workbook.ts")};`;
bundled("www/sheet/arrival.ts");
const licences = notices(bundledFiles);
// Nothing in them may end the comment, or the script element of an HTML file.
const comment = `\n/*!\n${licences.replaceAll("*/", "* /").replace(/<(?=\/|!--|script)/gi, "< ")}*/`;
parts.readers = asFunction("www/sheet/arrival.ts", {}, workbook + comment);

/** Runs one of the page's own modules here, on one of its cores. */
async function imported(entry, core) {
  const path = resolve(CORES[core], "for-the-build.mjs");
  writeFileSync(path, bundled(entry, { core, format: "esm", values: { STYLES } }));
  const module = await import(pathToFileURL(path));
  module.initSync({ module: wasmOf(core) });
  return module;
}

const { bareStandIn, oneScript, lessonLinks } = await imported("www/build/whole.ts", "whole");
const { patternOfRest } = await imported("www/build/first.ts", "first");

const write = (name, text) => writeFileSync(join(staging, name), text);
const hashOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 10);

/** A part's name changes with its text, so that a page never mixes those of two releases. */
function writePart(name, text) {
  const path = `parts/${name}-${hashOf(text)}.js`;
  write(path, `${text}\n// The licences are in THIRD-PARTY.txt.\n`);
  return path;
}

mkdirSync(join(staging, "parts"), { recursive: true });
// This line has Chromium compile every function while the rest downloads.
const EAGER = "//# allFunctionsCalledOnLoad\n";
const paths = {};
for (const [name, code] of Object.entries(parts)) {
  paths[name] = writePart(name, `${name === "readers" ? "" : EAGER}document.currentScript.code=${code};`);
}
const values = { PATHS: JSON.stringify(paths), NEEDS_REST: patternOfRest(lessonLinks()) };
const start = writePart("start", bundled("www/start/start.ts", { values }));

const script = `${oneScript(parts)}\n`;
const page = readFileSync(join(staging, "index.html"), "utf8").replace("<!-- stand-in -->", bareStandIn);
const startTag = `<script async src="${start}" onerror="window.onload = () => (unfetched.hidden = false)"></script>`;
const index = page.replace("<!-- start -->", startTag);
const files = { FILES: JSON.stringify([start, ...Object.values(paths)]), RELEASE: hashOf(index) };
write("index.html", index);
write("offline.js", bundled("www/start/offline.ts", { values: files }));
write("bayeslens.js", script);
write(
  "bayeslens.html",
  page.replace("<!-- start -->", "").replace("</body>", () => `<script>${script}</script></body>`),
);
write("THIRD-PARTY.txt", licences);
