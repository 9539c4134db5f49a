import { useEffect, useMemo, useRef, useState } from "react";
import { mutate } from "swr";
import { blobUrl } from "@/components/client/api";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import type { Content } from "@/components/viewers/content";
import { type FileText, fetchText } from "@/components/viewers/use-file";
import { messageOf } from "@/protocol/format";
import type { Thread } from "@/protocol/thread";
import { blobOf } from "@/protocol/tree";
import { useDesk } from "./desk";
import { writeFile } from "./edits";
import { mergeTexts, toEditor, toFile } from "./file-text";

export interface Editing {
  /** The editor can show this file. */
  editable: boolean;
  /** What it is to hold; undefined while a newer version loads. */
  text?: string;
  /** The version in the workspace, if that is text. */
  saved?: string;
  dirty: boolean;
  /** What became of the file since the unsaved typing began. */
  conflict?: "conflict" | "deleted";
  saving: boolean;
  error?: string;
  type(text: string): void;
  /** With `overwrite`, in place of the version that the user has been told of. */
  save(overwrite?: boolean): void;
  merge(): void;
  discard(): void;
}

/** One file of the live workspace, between what is saved and what has been typed. */
export function useEditing(thread: Thread, path: string, content: Content | undefined): Editing {
  const { api } = useTask();
  const [desk, { unsaved }] = useDesk(api);
  const typing = unsaved.get(path);
  const blob = blobOf(thread.tree.get(path)?.entry);
  const raw = blob && content?.kind === "code" && !content.limited ? content.text : undefined;
  const saved = useMemo(() => (raw === undefined ? undefined : toEditor(raw)), [raw]);
  const [busy, setBusy] = useState<Record<string, boolean>>({});
  const [again, setAgain] = useState<string>();
  const [failure, setFailure] = useState<{ path: string; error: string }>();
  const saving = busy[path] === true;

  // What is typed while a newer version loads is typed into the older one.
  const shown = useRef<{ path: string; blob: string; text: string }>(undefined);
  if (blob && saved !== undefined) shown.current = { path, blob, text: saved };
  const known = shown.current?.path === path ? shown.current : undefined;

  const textOf = async (version: string): Promise<string> => (await fetchText(blobUrl(api, version, path)))?.text ?? "";
  const typed = (): string | undefined => desk.state.unsaved.get(path)?.text;

  function run(work: () => Promise<void>): void {
    if (saving) return;
    setBusy((others) => ({ ...others, [path]: true }));
    setFailure(undefined);
    setAgain(undefined);
    work()
      .catch((error) => setFailure({ path, error: t.editor.failed(path, messageOf(error)) }))
      .finally(() => setBusy((others) => ({ ...others, [path]: false })));
  }

  async function save(overwrite: boolean): Promise<void> {
    if (!typing) return;
    const file = toFile(typing.text, await textOf(typing.base));
    const { blob: stored = "" } = await writeFile(
      api,
      thread,
      path,
      new Blob([file]),
      overwrite ? (blob ?? null) : typing.base,
    );
    await mutate<FileText>(blobUrl(api, stored, path), { text: file, exact: true }, { revalidate: false });
    const text = typed();
    desk.keep(path, text === undefined || text === typing.text ? undefined : { base: stored, text });
  }

  async function merge(): Promise<void> {
    if (!typing || !blob || saved === undefined) return;
    const base = toEditor(await textOf(typing.base));
    const text = mergeTexts(typed() ?? typing.text, base, saved, { a: t.editor.mine, b: t.editor.theirs });
    desk.keep(path, text === saved ? undefined : { base: blob, text });
  }

  const conflict = typing && !saving && typing.base !== blob ? (blob ? "conflict" : "deleted") : undefined;

  useEffect(() => {
    if (saving || !typing) return;
    // As after a save whose answer was lost.
    if (typing.text === saved) desk.keep(path, undefined);
    else if (again === path && !conflict) run(() => save(false));
  });
  if (again && !busy[again] && (again !== path || !typing || conflict || failure)) setAgain(undefined);

  return {
    editable: Boolean(typing) || saved !== undefined || (Boolean(known) && (!content || content.kind === "loading")),
    text: typing?.text ?? saved,
    saved,
    dirty: Boolean(typing),
    conflict,
    saving,
    error: failure && unsaved.has(failure.path) && !(failure.path === path && conflict) ? failure.error : undefined,
    type(text) {
      const base = desk.state.unsaved.get(path)?.base ?? known?.blob;
      // While a save is on its way, going back to the old text is a change again.
      if (base) desk.keep(path, text === known?.text && !saving ? undefined : { base, text });
    },
    save: (overwrite = false) => (saving ? setAgain(path) : run(() => save(overwrite))),
    merge: () => run(merge),
    discard: () => desk.keep(path, undefined),
  };
}
