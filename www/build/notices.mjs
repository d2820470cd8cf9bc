// The licence of everything that is compiled or bundled into bayeslens.js.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const run = (command) => execSync(command, { encoding: "utf8", maxBuffer: 1e8 });

const OWN_LICENCE = readFileSync("LICENSE-MIT", "utf8");
const MIT = OWN_LICENCE.match(/Permission is hereby granted.*/s)[0];

function crates() {
  const target = "wasm32-unknown-unknown";
  const used = run(`cargo tree --target ${target} --edges normal,no-proc-macro --prefix none`);
  const { packages } = JSON.parse(run(`cargo metadata --format-version 1 --filter-platform ${target}`));
  return packages
    .filter((crate) => crate.source && used.includes(`\n${crate.name} v${crate.version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** The npm packages that these files belong to. */
function packagesOf(files) {
  const folders = files.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(folders)]
    .sort()
    .map((folder) => ({ ...JSON.parse(readFileSync(join(folder, "package.json"))), folder }));
}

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

/** `bundledFiles` are the paths of the scripts that went into the bundle. */
export function notices(bundledFiles) {
  const libraries = [...crates(), ...packagesOf(bundledFiles)].map(
    (library) => `==== ${library.name} ${library.version} (${library.license})\n\n${licence(library)}`,
  );
  const own = `Bayes Lens is under the MIT licence, as follows, or Apache-2.0, at your choice.\n\n${OWN_LICENCE}`;
  // Rust's standard library and the examples' data, which no package manager lists.
  const unlisted = readFileSync("www/build/other-notices.txt", "utf8");
  return [own, ...libraries, unlisted].join("\n");
}
