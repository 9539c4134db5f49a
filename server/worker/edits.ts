import type { Entry, FileChange } from "@/protocol/events";
import { LIMITS } from "@/protocol/limits";
import { refuse } from "@/protocol/refusals";
import { blobOf, DERIVED_FILES, isWithin, movedPath, parentOf, type Tree, UNTRACKED_FOLDERS } from "@/protocol/tree";
import type { Edit } from "@/protocol/worker";

const FOLDER: Entry = { kind: "folder", mode: 0o755 };
/** What Linux allows, with room for /workspace. */
const [NAME_BYTES, PATH_BYTES] = [255, 4000];

/** The log is written before the sandbox, so it must never accept what a sandbox could not hold or would not report. */
function checkPath(path: string, { kind }: Entry): void {
  const names = path.split("/");
  if (Buffer.byteLength(path) > PATH_BYTES || names.some((name) => Buffer.byteLength(name) > NAME_BYTES))
    refuse(400, "nameTooLong");
  if (DERIVED_FILES.some((derived) => derived === names[0])) refuse(400, "keptByServer", names[0]);
  const untracked = (kind === "folder" ? names : names.slice(0, -1)).find((name) => UNTRACKED_FOLDERS.has(name));
  if (untracked) refuse(400, "untracked", untracked);
}

function missingFolders(tree: Tree, folder: string): FileChange[] {
  const kind = folder === "" ? "folder" : tree.get(folder)?.entry.kind;
  if (kind === "folder") return [];
  if (kind) refuse(409, "notAFolder", folder);
  return [...missingFolders(tree, parentOf(folder)), { path: folder, entry: FOLDER }];
}

/** The path and all that lies under it. Until a sandbox has started, uploads/ has files and no entry of its own. */
const subtree = (tree: Tree, root: string): { path: string; entry: Entry }[] =>
  [...tree].flatMap(([path, { entry }]) => (isWithin(path, root) ? [{ path, entry }] : []));

function place(tree: Tree, path: string, entry: Entry): FileChange[] {
  checkPath(path, entry);
  const current = tree.get(path)?.entry;
  if (current?.kind === "omitted") refuse(409, "notInHistory", path);
  if (current ? current.kind === "folder" : subtree(tree, path).length > 0) refuse(409, "isAFolder", path);
  if (!current && tree.size >= LIMITS.workspaceEntries) refuse(409, "tooManyFiles");
  return [...missingFolders(tree, parentOf(path)), { path, entry }];
}

function move(tree: Tree, from: string, to: string): FileChange[] {
  const moved = subtree(tree, from);
  if (moved.length === 0) refuse(404, "noFile", from);
  if (subtree(tree, to).length > 0) refuse(409, "exists", to);
  if (isWithin(to, from)) refuse(400, "intoItself", from);
  const arrivals = moved.map(({ path, entry }) => {
    const target = movedPath(path, from, to);
    checkPath(target, entry);
    return { path: target, entry };
  });
  const folders = missingFolders(tree, tree.has(from) ? parentOf(to) : to);
  return [...folders, ...arrivals, ...moved.map(({ path }) => ({ path, entry: null }))];
}

/** What an edit by the user changes in the tree. Throws a Refusal if it does not fit the tree as it now is. */
export function changesFor(tree: Tree, edit: Edit): FileChange[] {
  const { path } = edit;
  const current = tree.get(path)?.entry;
  switch (edit.op) {
    case "write": {
      const { blob, size, base } = edit;
      // Also a save that is sent again because its answer was lost.
      if (base !== null && blobOf(current) === blob) return [];
      if (base === null ? current : blobOf(current) !== base) refuse(409, base === null ? "exists" : "changed", path);
      return place(tree, path, { kind: "file", blob, size, mode: current?.kind === "file" ? current.mode : 0o644 });
    }
    case "restore":
      if (edit.entry.kind === "omitted") refuse(409, "notInHistory", path);
      if (edit.entry.kind === "folder") refuse(409, "isAFolder", path);
      return place(tree, path, edit.entry);
    case "folder":
      if (subtree(tree, path).length > 0) refuse(409, "exists", path);
      return place(tree, path, FOLDER);
    case "move":
      return move(tree, path, edit.to);
    case "delete": {
      const gone = subtree(tree, path);
      return gone.length > 0 ? gone.map((file) => ({ path: file.path, entry: null })) : refuse(404, "noFile", path);
    }
  }
}
