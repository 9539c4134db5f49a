import { closeSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { formatBytes, messageOf } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { FileToolRequest, FileToolResult } from "@/protocol/link/messages";
import { HOME } from "@/protocol/link/places";
import type { ToolInput } from "@/protocol/tools";
import { DERIVED_ADVICE, DERIVED_FILES, WORKSPACE } from "@/protocol/tree";
import { reportedPath } from "@/sandbox-images/commands/paths";
import { read } from "./read";
import { replaceOnce } from "./replace";
import { openRegularFile } from "./transfer";

const OUTSIDE = `cannot be used: permission denied. Work in ${WORKSPACE}.`;
const REASONS: Record<string, string> = {
  ENOENT: "does not exist.",
  EISDIR: "is a folder. List it with ls.",
  ENOTDIR: "cannot exist: a part of its path is a file.",
  EEXIST: "cannot exist: a part of its path is a file.",
  EACCES: OUTSIDE,
  EROFS: OUTSIDE,
  ENOSPC: "cannot be written: the disk is full.",
};

function write(absolute: string, { content }: ToolInput<"write">): FileToolResult {
  if (existsSync(absolute)) closeSync(openRegularFile(absolute).file);
  mkdirSync(dirname(absolute), { recursive: true });
  writeFileSync(absolute, content);
  const lines = content === "" ? 0 : content.replace(/\n$/, "").split("\n").length;
  return { kind: "written", path: reportedPath(absolute), lines };
}

function edit(absolute: string, input: ToolInput<"edit">): FileToolResult {
  const { file, size } = openRegularFile(absolute);
  closeSync(file);
  if (size > LIMITS.editBytes)
    throw new Error(`The file is over ${formatBytes(LIMITS.editBytes)}. Change it with sed or a script.`);
  const { content, ...change } = replaceOnce(readFileSync(absolute), input.old, input.new);
  writeFileSync(absolute, content);
  return { kind: "edited", path: reportedPath(absolute), ...change };
}

export async function useFileTool(request: FileToolRequest): Promise<FileToolResult> {
  const { use, cwd } = request;
  const absolute = resolve(cwd, use.input.path.replace(/^~(?=\/)/, HOME));
  try {
    if (use.name === "read") return await read(absolute, use.input, request);
    const derived = DERIVED_FILES.find((name) => absolute === `${WORKSPACE}/${name}`);
    if (derived) throw new Error(DERIVED_ADVICE[derived]);
    return use.name === "write" ? write(absolute, use.input) : edit(absolute, use.input);
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""];
    return { kind: "error", message: reason ? `${absolute} ${reason}` : messageOf(error) };
  }
}
