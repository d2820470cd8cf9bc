// Trunk's last step: folds the wasm, its glue and the shell into the one script `bayeslens.js`.
// A page opened from disk or in a sandboxed frame can load neither a module nor a .wasm file.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { notices } from "./package/notices.mjs";

const staging = process.env.TRUNK_STAGING_DIR;
const core = "target/core";

mkdirSync(core, { recursive: true });
for (const name of readdirSync(staging).filter((name) => name.startsWith("bayes-lens"))) {
  writeFileSync(join(core, name), readFileSync(join(staging, name)));
  rmSync(join(staging, name));
}

const bundledFiles = [];

function bundled(entry, options) {
  const shared = { bundle: true, minify: true, write: false, metafile: true, charset: "utf8" };
  const { outputFiles, metafile } = buildSync({ entryPoints: [entry], ...shared, ...options });
  bundledFiles.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

// Base64 makes gzipped bytes a third larger, but the server's own gzip takes nearly all of that back.
const wasm = gzipSync(readFileSync(join(core, "bayes-lens_bg.wasm")), { level: 9 });
const options = { target: "es2022", charset: "ascii", define: { "import.meta.url": '""' } };
const code = bundled("www/main.ts", {
  ...options,
  define: {
    ...options.define,
    WORKER: JSON.stringify(bundled("www/engine/worker.ts", options)),
    GZIPPED_WASM: JSON.stringify(wasm.toString("base64")),
    STYLES: JSON.stringify(bundled("www/style/index.css", { target: "safari16.4" })),
  },
});
// As a function, it runs only when a workbook arrives, and its text can start a worker. Packed, it would need `eval`.
const workbook = bundled("www/sheet/workbook.ts", { ...options, globalName: "workbook" });
const workbookModule = `function workbookModule(){${workbook.replace(/<(?=\/?script|!--)/gi, "\\x3c")}return workbook}`;
const licences = notices(bundledFiles);
writeFileSync(join(staging, "THIRD-PARTY.txt"), licences);
// Nothing in them may end the comment, or the script element of an HTML file.
const comment = `\n/*!\n${licences.replaceAll("*/", "* /").replace(/<(?=\/|!--|script)/gi, "< ")}*/`;
// As a named function, the script can read its own text, licences and all, when it saves itself in an HTML file.
// The first line has Chromium compile every function while the rest downloads.
const script = `//# allFunctionsCalledOnLoad\n(function bayesLensScript(){${code}${workbookModule}${comment}})();\n`;
writeFileSync(join(staging, "bayeslens.js"), script);

const page = readFileSync(join(staging, "index.html"), "utf8");
writeFileSync(
  join(staging, "bayeslens.html"),
  page.replace('<script src="bayeslens.js">', () => `<script>${script}`),
);
