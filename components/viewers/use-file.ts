import useSWRImmutable from "swr/immutable";
import { blobUrl, downloadUrl, request } from "@/components/client/api";
import { fileType } from "@/components/files/file-label";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import type { Entry } from "@/protocol/events";
import { formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { Content } from "./content";

/** How much is shown of a file that is too large to open. */
const START_BYTES = 256 * 1024;

export interface FileText {
  /** With its byte order mark and its own line endings. */
  text: string;
  /** The text encodes to the very bytes that it came from. */
  exact: boolean;
}

/** Null if the bytes are not text. With `length`, only the file's start is read. */
export async function fetchText(url: string, length?: number): Promise<FileText | null> {
  const response = await request(url, length ? { headers: { range: `bytes=0-${length - 1}` } } : undefined);
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (bytes.includes(0)) return null;
  // `stream` lets the start of a file end in the middle of a character.
  const decode = (fatal: boolean): string =>
    new TextDecoder("utf-8", { fatal, ignoreBOM: true }).decode(bytes, { stream: Boolean(length) });
  try {
    return { text: decode(true), exact: true };
  } catch {
    return { text: decode(false), exact: false };
  }
}

/** The best way to show one version of a file. */
export function useFile(path: string, entry?: Entry): Content | undefined {
  const { api } = useTask();
  const { kind } = fileType(path);
  const url = entry?.kind === "file" ? blobUrl(api, entry.blob, path) : "";
  const huge = entry?.kind === "file" && entry.size > LIMITS.textBytes;
  const { data, error } = useSWRImmutable<FileText | null, Error>(kind === "pdf" || kind === "image" ? null : url, () =>
    fetchText(url, huge ? START_BYTES : undefined),
  );

  if (!entry || entry.kind === "folder") return undefined;
  if (entry.kind === "link") return { kind: "notice", title: t.files.link(entry.target) };
  if (entry.kind === "omitted")
    return { kind: "notice", title: t.files.omitted, body: t.files.omittedBecause[entry.reason] };
  if (kind === "pdf" || kind === "image") return { kind, url, path };

  const instead = { kind: "notice", body: formatBytes(entry.size), download: downloadUrl(url) } as const;
  if (data === null) return { ...instead, title: t.files.binary };
  if (data)
    return { kind: "code", path, text: data.text, limited: huge ? "size" : data.exact ? undefined : "encoding" };
  return error ? { ...instead, title: t.files.unreadable, body: error.message } : { kind: "loading" };
}

/** The file as a diff between two versions where both are text, and otherwise the later one, or failing that the earlier. */
export function useDiff(path: string, { before, after }: { before?: Entry; after?: Entry }): Content | undefined {
  const [earlier, later] = [useFile(path, before), useFile(path, after)];
  if (earlier?.kind === "loading") return earlier;
  if (earlier?.kind !== "code" || earlier.limited === "size") return later ?? earlier;
  if (!later) return { ...earlier, text: "", before: earlier.text };
  return later.kind === "code" && later.limited !== "size" ? { ...later, before: earlier.text } : later;
}
