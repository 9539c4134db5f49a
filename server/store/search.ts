import type { TaskMatches } from "@/protocol/api";
import type { TaskEvent } from "@/protocol/events";
import { oneLine } from "@/protocol/format";
import type { PrismaClient } from "./generated/client";
import { summaryOf } from "./tasks";

const MATCHES = 30;
const WORDS = 8;
const [BEFORE_MATCH, EXCERPT] = [30, 140];

/** Case, accents and full-width forms make no difference. LIKE's own wildcards become look-alikes, and so plain text. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/[%_\\]/g, (wildcard) => String.fromCharCode(wildcard.charCodeAt(0) + 0xfee0));

export const wordsOf = (query: string): string[] => oneLine(query).split(" ").filter(Boolean).slice(0, WORDS).map(fold);

function passageOf(event: TaskEvent): string {
  if (event.type === "message") return [event.text, ...event.attachments.map(({ path }) => path)].join(" ");
  return event.type === "question" || (event.type === "reply" && event.calls.length === 0) ? event.text : "";
}

function excerptOf(text: string, word: string): string {
  // Folding changes lengths, so the match's place in the text is found by folding up to it.
  const characters = [...text];
  let index = 0;
  for (let left = fold(text).indexOf(word); left > 0; index++) left -= fold(characters[index] ?? " ").length;
  const start = Math.max(0, index - BEFORE_MATCH);
  return (start > 0 ? "…" : "") + characters.slice(start, start + EXCERPT).join("");
}

/** Finds tasks by their titles, messages, answers and the names of their results. */
export class Search {
  constructor(private readonly db: PrismaClient) {}

  async index(events: TaskEvent[]): Promise<void> {
    const data = events
      .map((event) => ({ taskId: event.task, seq: event.seq, text: oneLine(passageOf(event)) }))
      .flatMap((row) => (row.text ? [{ ...row, folded: fold(row.text) }] : []));
    if (data.length > 0) await this.db.passage.createMany({ data });
  }

  /** Tasks that hold every word somewhere: matches in the title first, and otherwise the most recent. */
  async find(ownerId: string, query: string): Promise<TaskMatches> {
    const { db } = this;
    const words = wordsOf(query);
    const mine = { ownerId, hidden: false };
    const rows = await db.task.findMany({ where: mine, orderBy: { updatedAt: "desc" } });
    let found = rows.map((task) => ({ task, elsewhere: words.filter((word) => !fold(task.title).includes(word)) }));
    for (const word of words) {
      const said = { some: { folded: { contains: word } } };
      const where = { ...mine, OR: [{ passages: said }, { results: said }] };
      const holders = new Set((await db.task.findMany({ where, select: { id: true } })).map(({ id }) => id));
      found = found.filter(({ task, elsewhere }) => holders.has(task.id) || !elsewhere.includes(word));
    }
    const matches = [];
    for (const { task, elsewhere } of found.sort((a, b) => a.elsewhere.length - b.elsewhere.length).slice(0, MATCHES)) {
      matches.push({ task: summaryOf(task), excerpt: elsewhere[0] ? await this.excerpt(task.id, elsewhere[0]) : "" });
    }
    return { matches };
  }

  private async excerpt(taskId: string, word: string): Promise<string> {
    const where = { taskId, folded: { contains: word } };
    const passage = await this.db.passage.findFirst({ where });
    return passage ? excerptOf(passage.text, word) : ((await this.db.result.findFirst({ where }))?.path ?? "");
  }
}
