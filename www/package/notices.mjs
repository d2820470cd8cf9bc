// Prints the licence of every library that is compiled or bundled into bayeslens.js.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const BUNDLED = ["preact", "chardet", "papaparse", "read-excel-file", "fflate", "saxen"];

const run = (command) => execSync(command, { encoding: "utf8", maxBuffer: 1e8 });
const target = "wasm32-unknown-unknown";
const used = run(`cargo tree --target ${target} --edges normal,no-proc-macro --prefix none`);
const { packages } = JSON.parse(run(`cargo metadata --format-version 1 --filter-platform ${target}`));
const crates = packages.filter((it) => it.source && used.includes(`\n${it.name} v${it.version}`));

const libraries = crates.map((it) => [`${it.name} ${it.version} (${it.license})`, dirname(it.manifest_path)]);
for (const [name, folder] of [...libraries, ...BUNDLED.map((name) => [`${name} (MIT)`, `node_modules/${name}`])]) {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying)/i.test(file));
  const file = files.find((file) => /mit/i.test(file)) ?? files[0];
  console.log(`==== ${name}\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`);
}
