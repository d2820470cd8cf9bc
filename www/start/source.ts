// The parts of the page's script, and where the shell gets them.

/** What each part exports. */
export interface Parts {
  shell: unknown;
  first: typeof import("../engine/part");
  whole: typeof import("../engine/part");
  /** The libraries that turn a file into text. The licences are at its end. */
  readers: typeof import("../sheet/arrival");
}

/** A part is a function that runs its code. Its text is a copy that needs no network. */
export type Part<Name extends keyof Parts> = (source?: Source) => Parts[Name];

export interface Source {
  /** The core to begin with. */
  start: "first" | "whole";
  /** The address of `bayeslens.js`. Empty where the script is part of the page. */
  script: string;
  fetch<Name extends keyof Parts>(name: Name): Promise<Part<Name>>;
  /** Called once every part has come. */
  complete?(): void;
}

/** `bayeslens.js`: all that needs nothing else. */
export function oneScript({ shell, whole, readers }: Record<"shell" | "whole" | "readers", unknown>): string {
  const source = `{start:"whole",script:globalThis.document?.currentScript?.src??"",fetch:async(name)=>parts[name]}`;
  return `{const parts={shell:${shell},whole:${whole},readers:${readers}};parts.shell(${source})}`;
}
