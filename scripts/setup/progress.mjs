import { stripVTControlCharacters } from "node:util";

/** @typedef {{ title: string, since: number, detail: string }} Task */

const live = process.stderr.isTTY && process.env.TERM !== "dumb";
const REFRESH_MS = live ? 250 : 30_000;

/** @type {Set<Task>} */
const tasks = new Set();
/** @type {NodeJS.Timeout | undefined} */
let timer;
let drawnLines = 0;
/** @type {string[] | undefined} What is held back while the user is being asked something. */
let held;

/**
 * Prints above the running tasks. Everything goes to stderr, since stdout belongs to the command that follows.
 * @param {string} text
 */
export function say(text) {
  if (held) {
    held.push(text);
    return;
  }
  erase();
  process.stderr.write(`${text}\n`);
  draw();
}

/**
 * @param {string} title
 * @returns {{ update(detail: string): void, end(mark?: string): void }} `end` without a mark leaves no line.
 */
export function startTask(title) {
  const task = { title, since: Date.now(), detail: "" };
  tasks.add(task);
  timer ??= setInterval(live ? draw : () => say([...tasks].map(describe).join("\n")), REFRESH_MS);
  if (live) draw();
  else say(`… ${title}`);
  return {
    update(detail) {
      task.detail = stripVTControlCharacters(detail).replace(/\s+/g, " ");
    },
    end(mark) {
      tasks.delete(task);
      if (tasks.size === 0) {
        clearInterval(timer);
        timer = undefined;
      }
      if (mark) say(`${mark} ${title} (${((Date.now() - task.since) / 1000).toFixed(1)} s)`);
      else draw();
    },
  };
}

/**
 * Leaves the terminal to `dialogue` while the other tasks go on.
 * @template T
 * @param {() => Promise<T>} dialogue
 * @returns {Promise<T>}
 */
export async function withTerminal(dialogue) {
  erase();
  held = [];
  try {
    return await dialogue();
  } finally {
    const waiting = held;
    held = undefined;
    waiting.forEach(say);
  }
}

/**
 * @param {Task} task
 * @returns {string}
 */
function describe({ title, since, detail }) {
  const line = `… ${title} (${Math.round((Date.now() - since) / 1000)} s) ${detail}`.trimEnd();
  // A line that wrapped could not be erased.
  return line.slice(0, (process.stderr.columns || 120) - 1);
}

function erase() {
  if (drawnLines > 0) process.stderr.write(`\x1b[${drawnLines}F\x1b[J`);
  drawnLines = 0;
}

function draw() {
  if (!live || held) return;
  erase();
  process.stderr.write([...tasks].map((task) => `${describe(task)}\n`).join(""));
  drawnLines = tasks.size;
}
