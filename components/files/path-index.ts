import { parentOf } from "@/protocol/tree";

/** Every path that a task has had, by folder and in order. Sorting once, and not at each seek, keeps large trees quick. */
export class PathIndex {
  private readonly known = new Set([""]);
  private readonly children = new Map<string, string[]>();
  private readonly unsorted = new Set<string>();

  constructor(private readonly compare: (a: string, b: string) => number) {}

  add(path: string): void {
    if (this.known.has(path)) return;
    this.known.add(path);
    const parent = parentOf(path);
    this.add(parent);
    const siblings = this.children.get(parent) ?? [];
    siblings.push(path);
    this.children.set(parent, siblings);
    this.unsorted.add(parent);
  }

  list(folder: string): string[] {
    const paths = this.children.get(folder) ?? [];
    return this.unsorted.delete(folder) ? paths.sort(this.compare) : paths;
  }
}
