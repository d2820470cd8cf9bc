// Trunk's last step: folds the wasm, its glue and the shell into the one script `bayeslens.js`.
// A page opened from disk or in a sandboxed frame can load neither a module nor a .wasm file.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const staging = process.env.TRUNK_STAGING_DIR;
const core = "target/core";

mkdirSync(core, { recursive: true });
for (const name of readdirSync(staging).filter((name) => name.startsWith("bayes-lens"))) {
  writeFileSync(join(core, name), readFileSync(join(staging, name)));
  rmSync(join(staging, name));
}

const bundled = (entry, options) =>
  buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false, charset: "utf8", ...options })
    .outputFiles[0].text;

// Base64 makes gzipped bytes a third larger, but the server's own gzip takes nearly all of that back.
const wasm = gzipSync(readFileSync(join(core, "bayes-lens_bg.wasm")), { level: 9 });
const options = { target: "es2022", charset: "ascii", define: { "import.meta.url": '""' } };
const code = bundled("www/main.ts", {
  ...options,
  define: {
    ...options.define,
    WORKER: JSON.stringify(bundled("www/worker.ts", options)),
    GZIPPED_WASM: JSON.stringify(wasm.toString("base64")),
    STYLES: JSON.stringify(bundled("www/style/index.css", { target: "safari16.4" })),
  },
});
// As a named function, the script can read its own text when it saves itself in an HTML file.
const notice =
  "/*! Bayes Lens, MIT OR Apache-2.0. THIRD-PARTY.txt in the package has the licences of its libraries. */";
// The first line has Chromium compile every function while the rest downloads.
const script = `//# allFunctionsCalledOnLoad\n(function bayesLensScript(){${notice}${code}})();\n`;
writeFileSync(join(staging, "bayeslens.js"), script);

const page = readFileSync(join(staging, "index.html"), "utf8");
writeFileSync(
  join(staging, "bayeslens.html"),
  page.replace('<script src="bayeslens.js">', () => `<script>${script}`),
);
