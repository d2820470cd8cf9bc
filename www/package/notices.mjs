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

const MIT = readFileSync("LICENSE-MIT", "utf8").match(/Permission is hereby granted.*/s)[0];

/** Some crates ship only a link to their licence, or none. Theirs is the standard MIT text, with their authors. */
function licence({ name, license, authors, folder }) {
  const named = readdirSync(folder, { withFileTypes: true }).filter((it) => /^(licen[cs]e|copying)/i.test(it.name));
  const files = named.flatMap((it) =>
    it.isDirectory() ? readdirSync(join(folder, it.name)).map((file) => join(it.name, file)) : it.name,
  );
  const file = files.find((file) => /mit/i.test(file)) ?? files[0];
  const text = file ? readFileSync(join(folder, file), "utf8") : "";
  // faer's files are the notices of the projects that it draws on, and its own licence is only named.
  const borrowed = files
    .filter((it) => /^copying\.\w+\./i.test(it))
    .map((it) => `\n${it}\n\n${readFileSync(join(folder, it), "utf8")}`);
  if (text.length > 500 && borrowed.length === 0) return text;
  if (!/^MIT\b/.test(license)) throw new Error(`There is no licence text for ${name}.`);
  return `Copyright (c) ${authors?.join(", ") || `the authors of ${name}`}\n\n${MIT}${borrowed.join("")}`;
}

const libraries = [
  ...crates.map((it) => ({ ...it, folder: dirname(it.manifest_path) })),
  ...BUNDLED.map((name) => ({
    ...JSON.parse(readFileSync(`node_modules/${name}/package.json`)),
    folder: `node_modules/${name}`,
  })),
];
for (const it of libraries) console.log(`==== ${it.name} ${it.version} (${it.license})\n\n${licence(it)}`);
