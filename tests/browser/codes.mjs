// Lesson links and answer codes, written from docs/lessons.md with Node's zlib and none of the core's code.

import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";

export const packed = (text) => `lesson=1.${deflateSync(text).toString("base64url")}`;

/** `lines` are the title, and then each question's kind, figure and options. */
export const fingerprint = (lines) => crc32(lines.map((line) => `${line}\n`).join(""));

const word = (number) => [0, 8, 16, 24].map((shift) => (number >>> shift) & 255);
const count = (number) => (number < 128 ? [number] : [128 | (number & 127), ...count(number >> 7)]);
const text = (words) => [...count(Buffer.byteLength(words)), ...Buffer.from(words)];

/** An answer is `{ choice }`, `{ number }`, `{ curve }`, `{ words }`, or `{}` where the figure was shown without one. */
function answer({ choice, number, curve, words }) {
  // Format 1 names an option by its place, and format 2 by its id.
  if (choice !== undefined) return [1, ...(typeof choice === "number" ? [choice] : text(choice))];
  if (number) return [2, ...text(number)];
  if (words) return [4, ...text(words)];
  return curve ? [3, ...text(curve)] : [0];
}

const attempts = ([first, later]) => [...answer(first), ...(later ? [1, ...answer(later)] : [0])];

function base32(record) {
  const bytes = [0, ...record];
  const bits = [...bytes, ...word(crc32(Buffer.from(bytes)))].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const digit = (five) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[Number.parseInt(five.padEnd(5, "0"), 2)];
  return bits
    .match(/.{1,5}/g)
    .map(digit)
    .join("");
}

/** Of format 1. `answers` has for each question null, or the first answer and perhaps a later one. */
export function releasedCode(lesson, student, name, answers) {
  const given = answers.flatMap((both) => (both ? [1, ...attempts(both)] : [0]));
  return `BL1-${base32([...word(lesson), ...word(student), ...text(name), ...count(answers.length), ...given])}`;
}

const KINDS = ["choice", "number", "guess", "prior", "text"];

/** `numbers` are the figure's `key=value` pairs, without those that only word or draw it. */
export const form = (kind, numbers) => numbers.reduce((sum, pair) => (sum + crc32(pair)) >>> 0, KINDS.indexOf(kind));

/** A response is `{ question, form, answers }`, with the first answer and perhaps a later one. */
export function code({ lesson, student, revision, name, responses }) {
  const given = responses.flatMap((one) => [...text(one.question), ...word(one.form), ...attempts(one.answers)]);
  const who = [...text(lesson), ...word(student), ...count(revision), ...text(name)];
  return `BL2-${base32([...who, ...count(responses.length), ...given])}`;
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
    `s${student}@course.test,${releasedCode(QUIZ_FINGERPRINT, student, `Student ${student}`, [
      [{ choice: [1, 1, 0, 2, 1][student % 5] }],
      [{ number: (0.55 + ((student * 7) % 20) / 100).toFixed(2) }],
      [{ curve: `beta(${shape(student, 389)},${(2 + ((student * 61) % 601) / 100).toFixed(2)})` }],
      [{ curve: `beta(${shape(student, 211)},${shape(student + (student >> 3), 587)})` }],
    ])}`;
  return ["Address,Code", ...Array.from({ length: size }, (_, index) => row(index + 1))].join("\r\n");
}

const wide = (number) => BigInt.asUintN(64, number);
const rotated = (number, by) => wide((number << by) | (number >> (64n - by)));

/** The first output of xoshiro256++, with its state from SplitMix64. */
function firstOutput(seed) {
  const state = [1n, 4n].map((step) => {
    let mixed = wide(seed + step * 0x9e3779b97f4a7c15n);
    mixed = wide((mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = wide((mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return mixed ^ (mixed >> 31n);
  });
  return wide(rotated(wide(state[0] + state[1]), 23n) + state[0]);
}

/** What "@vary name from low to high" gives a student. */
export function ownNumber({ lesson, student, name, low, high }) {
  const stream = firstOutput(BigInt(crc32(`${lesson}\n${student}`))) ^ BigInt(crc32(name));
  const share = (Number(firstOutput(stream) >> 12n) + 0.5) / 2 ** 52;
  return low + Math.floor(share * (high - low + 1));
}
