// Lesson links and answer codes, written from docs/lessons.md with Node's zlib and none of the core's code.

import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";

export const packed = (text) => `lesson=1.${deflateSync(text).toString("base64url")}`;

/** `lines` are the title, and then each question's kind, figure and options. */
export const fingerprint = (lines) => crc32(lines.map((line) => `${line}\n`).join(""));

const word = (number) => [0, 8, 16, 24].map((shift) => (number >>> shift) & 255);
const count = (number) => (number < 128 ? [number] : [128 | (number & 127), ...count(number >> 7)]);
const text = (words) => [...count(Buffer.byteLength(words)), ...Buffer.from(words)];

/** An answer is `{ choice }`, `{ number }`, `{ curve }`, or `{}` where the figure was shown without one. */
const answer = ({ choice, number, curve }) =>
  choice !== undefined ? [1, choice] : number ? [2, ...text(number)] : curve ? [3, ...text(curve)] : [0];

/** `answers` has for each question null, or the first answer and perhaps a later one. */
export function code(lesson, student, name, answers) {
  const attempts = (it) => (it ? [1, ...answer(it[0]), ...(it[1] ? [1, ...answer(it[1])] : [0])] : [0]);
  const bytes = [
    0,
    ...word(lesson),
    ...word(student),
    ...text(name),
    ...count(answers.length),
    ...answers.flatMap(attempts),
  ];
  const bits = [...bytes, ...word(crc32(Buffer.from(bytes)))].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const digit = (five) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[Number.parseInt(five.padEnd(5, "0"), 2)];
  return `BL1-${bits
    .match(/.{1,5}/g)
    .map(digit)
    .join("")}`;
}

const COIN = "prior=beta(2,2)&successes=7&trials=10";

/** A lesson with one question of each kind. */
export const QUIZ = readFileSync(new URL("../reference/lesson.txt", import.meta.url), "utf8");

export const QUIZ_FINGERPRINT = fingerprint([
  "Seven of ten",
  ...["choice", COIN, "Below a half", "Between a half and 0.7", "Above 0.7"],
  ...["number", COIN],
  ...["guess", COIN],
  ...["prior", COIN],
]);

/** A form's export with a code for each student, all with curves of their own. */
export function formExport(size) {
  const shape = (student, step) => (1.5 + ((student * step) % 997) / 70).toFixed(3);
  const row = (student) =>
    `s${student}@course.test,${code(QUIZ_FINGERPRINT, student, `Student ${student}`, [
      [{ choice: [1, 1, 0, 2, 1][student % 5] }],
      [{ number: (0.55 + ((student * 7) % 20) / 100).toFixed(2) }],
      [{ curve: `beta(${shape(student, 389)},${(2 + ((student * 61) % 601) / 100).toFixed(2)})` }],
      [{ curve: `beta(${shape(student, 211)},${shape(student + (student >> 3), 587)})` }],
    ])}`;
  return ["Address,Code", ...Array.from({ length: size }, (_, index) => row(index + 1))].join("\r\n");
}
