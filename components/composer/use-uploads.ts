import { useEffect, useState } from "react";
import { errorFrom, newId, withQuery } from "@/components/client/api";
import { t } from "@/components/text";
import type { Upload } from "@/protocol/api";
import { formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { DraftState } from "./use-draft";

export interface Transfer {
  id: string;
  name: string;
  percent: number;
  cancel(): void;
}

interface Uploads {
  transfers: Transfer[];
  /** Why files of the last batch were refused or failed. */
  problems: string[];
  add(files: File[]): void;
  dismiss(): void;
}

/** Uploads files as they are attached, and adds each to the draft once it has arrived. */
export function useUploads([draft, setDraft]: DraftState): Uploads {
  const [transfers, setTransfers] = useState<Transfer[]>([]);
  const [problems, setProblems] = useState<string[]>([]);
  const complain = (problem: string): void => setProblems((others) => [...others, problem]);

  function start(file: File): void {
    const { name } = file;
    const id = newId();
    // Unlike fetch, XMLHttpRequest reports how much has been sent.
    const xhr = new XMLHttpRequest();
    xhr.open("POST", withQuery("/api/uploads", { name }));
    xhr.setRequestHeader("content-type", "application/octet-stream");
    xhr.responseType = "json";
    xhr.upload.onprogress = ({ loaded, total }) => {
      const percent = Math.floor((100 * loaded) / (total || 1));
      setTransfers((all) => all.map((one) => (one.id === id ? { ...one, percent } : one)));
    };
    xhr.onload = () => {
      if (xhr.status >= 300)
        return complain(t.composer.uploadFailed(name, errorFrom(xhr.status, xhr.response).message));
      const upload: Upload = xhr.response;
      setDraft((before) => ({ ...before, uploads: [...before.uploads, upload] }));
    };
    xhr.onerror = () => complain(t.composer.uploadFailed(name, t.composer.unreadable));
    xhr.onloadend = () => setTransfers((all) => all.filter((one) => one.id !== id));
    setTransfers((all) => [...all, { id, name, percent: 0, cancel: () => xhr.abort() }]);
    xhr.send(file);
  }

  function add(files: File[]): void {
    setProblems([]);
    let room = LIMITS.attachments - draft.uploads.length - transfers.length;
    for (const file of files) {
      if (file.size > LIMITS.fileBytes) {
        complain(t.composer.tooLarge(file.name, formatBytes(file.size), formatBytes(LIMITS.fileBytes)));
      } else if (room-- > 0) start(file);
    }
    if (room < 0) complain(t.composer.tooMany(LIMITS.attachments));
  }

  return { transfers, problems, add, dismiss: () => setProblems([]) };
}

/** Takes files dropped anywhere in the window. True while some are held over it. */
export function useFileDrop(onDrop: (files: File[]) => void): boolean {
  // Entering a child fires before leaving its parent, so the depth is zero only outside the window.
  const [depth, setDepth] = useState(0);

  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", handle: (files: FileList) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event.dataTransfer.files);
      };
      window.addEventListener(type, listener, { signal: listening.signal, capture: true });
    };
    on("dragenter", () => setDepth((before) => before + 1));
    on("dragleave", () => setDepth((before) => Math.max(0, before - 1)));
    on("dragover", () => {});
    on("drop", (files) => {
      setDepth(0);
      onDrop([...files]);
    });
    return () => listening.abort();
  }, [onDrop]);

  return depth > 0;
}
