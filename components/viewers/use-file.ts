import useSWRImmutable from "swr/immutable";
import { blobUrl, downloadUrl, request } from "@/components/client/api";
import { fileType } from "@/components/files/file-label";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import type { Entry } from "@/protocol/events";
import { formatBytes } from "@/protocol/format";
import type { Content } from "./content";

const TEXT_BYTES = 5 * 1024 * 1024;

/** Null if the bytes are not text. With `length`, only the file's start is read. */
export async function fetchText(url: string, length?: number): Promise<string | null> {
  const response = await request(url, length ? { headers: { range: `bytes=0-${length - 1}` } } : undefined);
  const bytes = await response.arrayBuffer();
  try {
    // `stream` lets the start of a file end in the middle of a character.
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: Boolean(length) });
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}

/** The best way to show one version of a file. */
export function useFile(path: string, entry?: Entry): Content | undefined {
  const { id } = useTask();
  const { kind } = fileType(path);
  const url = entry?.kind === "file" ? blobUrl(id, entry.blob, path) : "";
  const readable = entry?.kind === "file" && entry.size <= TEXT_BYTES && kind !== "pdf" && kind !== "image";
  const { data: text, error } = useSWRImmutable<string | null, Error>(readable ? url : null, () => fetchText(url));

  if (!entry || entry.kind === "folder") return undefined;
  if (entry.kind === "link") return { kind: "notice", title: t.files.link(entry.target) };
  if (entry.kind === "omitted") {
    return { kind: "notice", title: t.files.omitted, body: t.files.omittedBecause[entry.reason] };
  }
  if (kind === "pdf" || kind === "image") return { kind, url, path };

  const instead = { kind: "notice", body: formatBytes(entry.size), download: downloadUrl(url) } as const;
  if (!readable) return { ...instead, title: t.files.huge };
  if (error) return { ...instead, title: t.files.unreadable, body: error.message };
  if (text === null) return { ...instead, title: t.files.binary };
  return text === undefined ? { kind: "loading" } : { kind: "code", path, text };
}
