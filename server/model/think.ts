const OPEN = "<think>";
const CLOSE = "</think>";

type Emit = (kind: "text" | "reasoning", text: string) => void;

/**
 * Splits content that opens with `<think>…</think>` into reasoning and text, wherever the chunks are cut.
 * A tag later in the text is the model writing about tags, and stays text.
 */
export class ThinkSplitter {
  private state: "start" | "thinking" | "after" | "text" = "start";
  private pending = "";

  constructor(private readonly emit: Emit) {}

  add(content: string): void {
    this.pending += content;
    if (this.state === "start") {
      const start = this.pending.trimStart();
      if (start.startsWith(OPEN)) {
        this.pending = start.slice(OPEN.length);
        this.state = "thinking";
      } else if (OPEN.startsWith(start)) return;
      else this.state = "text";
    }
    if (this.state === "thinking") {
      const end = this.pending.indexOf(CLOSE);
      if (end < 0) {
        const tag = this.pending.lastIndexOf("<");
        this.release("reasoning", tag >= 0 && CLOSE.startsWith(this.pending.slice(tag)) ? tag : this.pending.length);
        return;
      }
      this.release("reasoning", end);
      this.pending = this.pending.slice(CLOSE.length);
      this.state = "after";
    }
    if (this.state === "after") {
      this.pending = this.pending.trimStart();
      if (!this.pending) return;
      this.state = "text";
    }
    this.release("text", this.pending.length);
  }

  finish(): void {
    this.release(this.state === "thinking" ? "reasoning" : "text", this.pending.length);
  }

  private release(kind: "text" | "reasoning", length: number): void {
    this.emit(kind, this.pending.slice(0, length));
    this.pending = this.pending.slice(length);
  }
}
