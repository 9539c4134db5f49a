import type { Entry, TaskEvent } from "./events";

export const WORKSPACE = "/workspace";
export const USER = "user";
export const STANDARD_FOLDERS = ["agents", "data", "outputs", "research", "temp", "uploads"];
/** Kept only in the sandbox's volume, wherever they lie. */
export const UNTRACKED_FOLDERS = new Set(["node_modules", ".venv", "__pycache__", ".cache"]);
export const DERIVED_FILES = ["TODO.md", "FILE_INDEX.json"] as const;
export type DerivedFile = (typeof DERIVED_FILES)[number];
export const DERIVED_ADVICE: Record<DerivedFile, string> = {
  "TODO.md": "TODO.md mirrors the plan and cannot be changed directly. Use the `plan` command (plan --help).",
  "FILE_INDEX.json": "FILE_INDEX.json is kept current for you and cannot be changed directly.",
};

export interface TreeNode {
  entry: Entry;
  author: string;
  /** The event that last changed it. */
  seq: number;
}
export type Tree = Map<string, TreeNode>;

/** Changes `tree` in place: copying it at every event would make a long log quadratic. */
export function foldTree(tree: Tree, event: TaskEvent): void {
  const { seq } = event;
  if (event.type === "message") {
    for (const { path, blob, size } of event.attachments) {
      tree.set(path, { entry: { kind: "file", blob, size, mode: 0o644 }, author: USER, seq });
    }
  } else if (event.type === "files") {
    for (const { path, entry } of event.changes) {
      if (entry) tree.set(path, { entry, author: event.author, seq });
      else tree.delete(path);
    }
  }
}

/** "" stands for the workspace itself. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);
export const movedPath = (path: string, from: string, to: string): string =>
  isWithin(path, from) ? to + path.slice(from.length) : path;
export const isGitInternal = (path: string): boolean => /(^|\/)\.git(\/|$)/.test(path);
export const blobOf = (entry?: Entry | null): string | undefined => (entry?.kind === "file" ? entry.blob : undefined);

export const isResult = (path: string, entry: Entry): boolean =>
  path.startsWith("outputs/") && !path.includes("/.") && (entry.kind === "file" || entry.kind === "omitted");

export function fileIndexText(tree: Tree): string {
  const rows: string[] = [];
  for (const [path, { entry, author }] of tree) {
    if ("size" in entry && !isGitInternal(path)) rows.push(JSON.stringify({ path, size: entry.size, author }));
  }
  return `[\n${rows.sort().join(",\n")}\n]\n`;
}
