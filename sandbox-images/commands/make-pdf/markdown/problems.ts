import type { Node } from "mdast";
import { CommandError } from "@/protocol/commands/define";

/** Says what is wrong with a Markdown file, always by line. */
export class Problems {
  private readonly found: { line: number; message: string }[] = [];

  constructor(readonly path: string) {}

  warn(line: number, message: string): void {
    this.found.push({ line, message });
  }

  describe(line: number, message: string): string {
    return `${this.path}, line ${line}: ${message}`;
  }

  error(line: number, message: string): CommandError {
    return new CommandError(this.describe(line, message));
  }

  /** In reading order, and each only at its first line: the reader is a model with a limited context. */
  get warnings(): string[] {
    return this.found
      .toSorted((a, b) => a.line - b.line)
      .filter(({ message }, index, all) => all.findIndex((other) => other.message === message) === index)
      .map(({ line, message }) => this.describe(line, message));
  }
}

export function lineOf(node: Node): number {
  return node.position?.start.line ?? 1;
}
