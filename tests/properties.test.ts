import fc from "fast-check";
import { expect, test } from "vitest";
import { plan } from "@/protocol/commands/plan";
import { type EventBody, LEAD, type TaskEvent } from "@/protocol/events";
import { parseInput } from "@/sandbox-images/commands/arguments";
import { decodeName, onDisk } from "@/sandbox-images/daemon/names";
import { replaceOnce } from "@/sandbox-images/daemon/replace";
import { Context } from "@/server/agent/context";
import type { Message } from "@/server/model/types";

fc.configureGlobal({ seed: 7, numRuns: 300 });

test("any file name survives JSON, byte for byte", () => {
  const name = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.string({ unit: "binary" }).map((text) => Buffer.from(text)),
  );
  fc.assert(
    fc.property(name, (bytes) => Buffer.from(onDisk(JSON.parse(JSON.stringify(decodeName(bytes))))).equals(bytes)),
  );
});

test("an edit changes its match alone, in the file's own line endings", () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom(..."ab $&\\中😀\t") }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(lines, lines, lines, lines, fc.constantFrom("\n", "\r\n"), (before, old, text, after, ending) => {
      const file = (middle: string[]): string =>
        `${before.join(ending)}<${middle.join(ending)}>${after.join(ending)}${ending}`;
      const { content } = replaceOnce(
        Buffer.from(file(old)),
        `<${old.join("\n")}>`,
        `<${[...text, "new"].join("\n")}>`,
      );
      expect(content.toString()).toBe(file([...text, "new"]));
    }),
  );
});

test("a command's words arrive as they were typed", () => {
  const word = fc.string({ unit: "grapheme", minLength: 1, maxLength: 20 }).map((text) => `x${text}x`);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), word, fc.nat(), (steps, title, at) => {
      const words = steps.toSpliced(at % (steps.length + 1), 0, "--title", title);
      expect(parseInput(plan, ["set", ...words])).toEqual({ verb: "set", steps, title });
    }),
  );
});

test("whenever news arrives, each request extends the last and each call is followed by its result", () => {
  const news = fc.array(fc.constantFrom("message", "notice", "sandbox"), { maxLength: 2 });
  const turn = fc.record({ whileAsking: news, calls: fc.array(news, { maxLength: 3 }) });
  fc.assert(
    fc.property(fc.array(turn, { maxLength: 8 }), (turns) => {
      const context = new Context(LEAD, async () => "");
      const store = (body: EventBody): void =>
        context.fold({ task: "t", seq: context.seq + 1, at: 0, ...body } as TaskEvent);
      const told: string[] = [];
      const arrive = (kinds: string[]): void => {
        for (const kind of kinds) {
          const text = `news ${context.seq}.`;
          if (kind === "sandbox") store({ type: "sandbox", state: "lost" });
          else told.push(text);
          if (kind === "notice") store({ type: "notice", agent: LEAD, text });
          if (kind === "message")
            store({ type: "message", id: text, text, attachments: [], timeZone: "UTC", web: false });
        }
      };
      let action = 0;
      for (const { whileAsking, calls: during } of turns) {
        const [request, seen]: [Message[], number] = [context.messages, context.seq];
        arrive(whileAsking);
        const calls = during.map((_, index) => ({ id: `c${index}`, name: "bash", arguments: "{}" }));
        store({ type: "reply", agent: LEAD, seen, model: "m", text: "x", reasoning: "", calls, cutOff: false });
        for (const [index, kinds] of during.entries()) {
          store({ type: "action_started", agent: LEAD, action: ++action, call: `c${index}` });
          arrive(kinds);
          store({ type: "action_finished", agent: LEAD, action, outcome: "ok", text: "" });
        }
        const expected = [...request, { role: "assistant" }, ...calls.map(({ id }) => ({ role: "tool", call: id }))];
        expect(context.messages.slice(0, expected.length)).toMatchObject(expected);
      }
      expect(JSON.stringify(context.messages).match(/news \d+\./g) ?? []).toEqual(told);
    }),
  );
});
