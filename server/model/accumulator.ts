import type { Reply, ReplyDelta, Usage } from "@/protocol/model";
import { CallJoiner } from "./calls";
import type { Chunk, Delta, Echo, Fields } from "./chunk";
import { ThinkSplitter } from "./think";

const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;

/** Where a piece of reasoning_details keeps its words. Other types are opaque and are never joined. */
function wordsField(detail: Fields): "text" | "summary" | undefined {
  if (detail.type === "reasoning.text") return "text";
  return detail.type === "reasoning.summary" ? "summary" : undefined;
}

function wordsOf(detail: Fields): string {
  const field = wordsField(detail);
  return field && typeof detail[field] === "string" ? detail[field] : "";
}

function addDetail(details: Fields[], piece: Fields): void {
  const last = details.at(-1);
  const field = wordsField(piece);
  // A signature covers the words before it, so more words after one begin a new item.
  const isSealed = last?.signature && (wordsOf(piece) || piece.signature) && piece.signature !== last.signature;
  if (!last || !field || isSealed || last.type !== piece.type || last.index !== piece.index) {
    details.push({ ...piece });
    return;
  }
  last[field] = wordsOf(last) + wordsOf(piece);
  for (const [name, value] of Object.entries(piece)) last[name] ||= value;
}

/** Folds the chunks of one stream into a reply, reporting each piece that people can watch. */
export class Accumulator {
  finishReason: string | undefined;
  private usage: Usage | undefined;
  private content = "";
  private readonly shown = { text: "", reasoning: "" };
  /** Some hosts send the same reasoning under two names. The first to arrive is the one shown. */
  private reasoningSource: string | undefined;
  private readonly echoed: Fields = {};
  private readonly details: Fields[] = [];
  private readonly calls = new CallJoiner();
  private readonly splitter = new ThinkSplitter((kind, text) => this.show(kind, text));

  constructor(private readonly onDelta: (delta: ReplyDelta) => void) {}

  add(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    this.usage = chunk.usage ?? choice?.usage ?? this.usage;
    this.finishReason = choice?.finish_reason || this.finishReason;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) return;
    this.addReasoning(delta);
    const content = delta.content || delta.refusal || "";
    this.content += content;
    this.splitter.add(content);
    if (delta.extra_content) this.echoed.extra_content = delta.extra_content;
    for (const piece of delta.tool_calls ?? []) {
      const shown = this.calls.add(piece);
      if (shown) this.onDelta(shown);
    }
  }

  finish(model: string): Reply {
    this.splitter.finish();
    const { calls, extras } = this.calls.finish();
    const message = {
      ...(this.content !== this.shown.text && { content: this.content }),
      ...this.echoed,
      ...(this.details.length > 0 && { reasoning_details: this.details }),
    };
    const echo: Echo = { message, calls: extras };
    return {
      model,
      ...this.shown,
      calls,
      cutOff: /^(length|max_tokens)$/i.test(this.finishReason ?? ""),
      ...(Object.keys({ ...message, ...extras }).length > 0 && { echo }),
      ...(this.usage && { usage: this.usage }),
    };
  }

  private addReasoning(delta: Delta): void {
    for (const field of REASONING_FIELDS) {
      const words = delta[field];
      if (!words) continue;
      this.echoed[field] = `${this.echoed[field] ?? ""}${words}`;
      this.showReasoning(field, words);
    }
    for (const piece of delta.reasoning_details ?? []) {
      addDetail(this.details, piece);
      this.showReasoning("reasoning_details", wordsOf(piece));
    }
  }

  private showReasoning(source: string, words: string): void {
    if (words) this.reasoningSource ??= source;
    if (source === this.reasoningSource) this.show("reasoning", words);
  }

  private show(kind: "text" | "reasoning", text: string): void {
    if (!text) return;
    this.shown[kind] += text;
    this.onDelta({ kind, text });
  }
}
