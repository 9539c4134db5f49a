import { Download, FilePlus, FolderPlus, Pencil, Trash2, Upload } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { blobUrl, downloadUrl, withQuery } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { Line } from "@/components/thread/lines";
import { Spinner } from "@/components/ui/button";
import { FileChooser } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { MenuItem } from "@/components/ui/menu";
import { ErrorLine } from "@/components/ui/notice";
import { workspacePath } from "@/protocol/action";
import type { FileEdit } from "@/protocol/api";
import { formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { Thread, Workspace } from "@/protocol/thread";
import { blobOf, movedPath, parentOf } from "@/protocol/tree";
import { useDesk } from "./desk";
import { applyEdit, writeFile } from "./edits";

interface Arrival {
  path: string;
  file: File;
  /** The blob that it replaces. */
  base: string | null;
}

type Dialog =
  { kind: "newFile" | "newFolder" | "rename" | "delete"; path: string } | { kind: "replace"; arrivals: Arrival[] };

interface Options {
  thread: Thread;
  workspace: Workspace;
  /** The event whose files are shown, if that is not the last. */
  at?: number;
  open: string;
  onOpen(path: string, focus?: boolean): void;
}

interface FileActions {
  /** What can be done with a file or folder; "" is the workspace. */
  itemsFor(path: string): MenuItem[];
  /** Dialogs and progress. */
  elements: ReactNode;
}

const typedPath = (typed: string): string =>
  workspacePath(typed.trim())
    .replace(/\/+/g, "/")
    .replace(/^\/|\/$/g, "");

export function useFileActions({ thread, workspace, at, open, onOpen }: Options): FileActions {
  const { api, owner } = useTask();
  const [desk] = useDesk(api);
  const [dialog, setDialog] = useState<Dialog>();
  const upload = useAttempt();
  const picker = useRef<HTMLInputElement>(null);
  const uploadFolder = useRef("");
  const edit = (change: FileEdit): Promise<unknown> => applyEdit(api, thread, change);

  async function store(arrivals: Arrival[]): Promise<void> {
    const large = arrivals.find(({ file }) => file.size > LIMITS.fileBytes)?.file;
    if (large) throw new Error(t.composer.tooLarge(large.name, formatBytes(large.size), formatBytes(LIMITS.fileBytes)));
    for (const { path, file, base } of arrivals) await writeFile(api, thread, path, file, base);
    if (arrivals[0]) onOpen(arrivals[0].path);
  }

  function receive(files: File[]): void {
    const arrivals = files.map((file) => {
      const path = `${uploadFolder.current}/${file.name.normalize()}`;
      return { path, file, base: blobOf(thread.tree.get(path)?.entry) ?? null };
    });
    if (arrivals.some(({ base }) => base)) setDialog({ kind: "replace", arrivals });
    else void upload.run(() => store(arrivals));
  }

  function itemsFor(path: string): MenuItem[] {
    const entry = workspace.tree.get(path)?.entry;
    const isFolder = !entry || entry.kind === "folder";
    const folder = isFolder ? path : parentOf(path);
    const blob = blobOf(entry);
    const address = blob ? downloadUrl(blobUrl(api, blob, path)) : withQuery(`${api}/archive`, { path, at });
    const download =
      blob || isFolder
        ? [{ icon: Download, label: path ? t.files.download : t.files.downloadAll, choose: address }]
        : [];
    if (!owner || at !== undefined) return download;
    function chooseFiles(): void {
      uploadFolder.current = folder || "uploads";
      picker.current?.click();
    }
    const own = [
      { icon: Pencil, label: t.app.rename, choose: () => setDialog({ kind: "rename", path }) },
      { icon: Trash2, label: t.app.delete, danger: true, choose: () => setDialog({ kind: "delete", path }) },
    ];
    return [
      {
        icon: FilePlus,
        label: t.editor.newFile,
        choose: () => setDialog({ kind: "newFile", path: folder && `${folder}/` }),
      },
      {
        icon: FolderPlus,
        label: t.editor.newFolder,
        choose: () => setDialog({ kind: "newFolder", path: folder && `${folder}/` }),
      },
      { icon: Upload, label: t.editor.upload, choose: chooseFiles },
      ...download,
      ...(path ? own : []),
    ];
  }

  function formFor(asked: Dialog): Omit<Parameters<typeof FormDialog>[0], "onClose"> {
    if (asked.kind === "replace") {
      const taken = asked.arrivals.filter(({ base }) => base).map(({ path }) => path);
      return {
        title: t.editor.replaceTitle(taken.length),
        body: t.editor.replaceBody(taken.join(", ")),
        submit: t.editor.replace,
        onSubmit: () => store(asked.arrivals),
      };
    }
    const { kind, path } = asked;
    if (kind === "delete") {
      const onSubmit = (): Promise<unknown> => edit({ op: "delete", path }).then(() => desk.close(path));
      return {
        title: t.editor.deleteTitle(path),
        body: t.editor.deleteBody,
        submit: t.app.delete,
        danger: true,
        onSubmit,
      };
    }
    async function onSubmit(typed: string): Promise<void> {
      const to = typedPath(typed);
      if (to.split("/").some((name) => /^\.{0,2}$/.test(name))) throw new Error(t.editor.badPath);
      if (to !== path && desk.state.unsaved.has(to)) throw new Error(t.server.refusals.exists(to));
      if (kind === "newFolder" || (kind === "newFile" && typed.endsWith("/"))) await edit({ op: "folder", path: to });
      else if (kind === "newFile") await writeFile(api, thread, to, new Blob([]), null).then(() => onOpen(to, true));
      if (kind !== "rename" || to === path) return;
      await edit({ op: "move", path, to });
      desk.move(path, to);
      if (movedPath(open, path, to) !== open) onOpen(movedPath(open, path, to));
    }
    const words =
      kind === "rename"
        ? { title: t.editor.renameTitle, submit: t.app.rename }
        : { title: t.editor[kind], submit: t.editor.create };
    return { ...words, field: { label: t.editor.path, value: path }, onSubmit };
  }

  const elements = (
    <div className="shrink-0 px-2.5">
      <FileChooser ref={picker} onFiles={receive} />
      {upload.busy && <Line icon={<Spinner />}>{t.editor.uploading}</Line>}
      <ErrorLine className="py-1.5">{upload.error}</ErrorLine>
      {dialog && <FormDialog {...formFor(dialog)} onClose={() => setDialog(undefined)} />}
    </div>
  );
  return { itemsFor, elements };
}
