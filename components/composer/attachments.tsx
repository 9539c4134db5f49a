import { X } from "lucide-react";
import type { ReactNode } from "react";
import { FileLabel } from "@/components/files/file-label";
import { t } from "@/components/text";
import { Spinner } from "@/components/ui/button";
import { pillClass } from "@/components/ui/pill";
import type { Upload } from "@/protocol/api";
import type { Transfer } from "./use-uploads";

function Removable({ name, onRemove, children }: { name: string; onRemove(): void; children: ReactNode }): ReactNode {
  return (
    <li className={pillClass()}>
      {children}
      <button
        type="button"
        aria-label={t.composer.remove(name)}
        onClick={onRemove}
        className="-mr-2 -ml-1 grid size-6 shrink-0 place-items-center rounded-full text-muted hover:text-ink"
      >
        <X />
      </button>
    </li>
  );
}

interface Props {
  uploads: Upload[];
  transfers: Transfer[];
  onRemove(upload: Upload): void;
}

export function Attachments({ uploads, transfers, onRemove }: Props): ReactNode {
  return (
    <ul className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto px-3.5 pt-3 empty:hidden">
      {uploads.map((upload) => (
        <Removable key={upload.id} name={upload.name} onRemove={() => onRemove(upload)}>
          <FileLabel name={upload.name} size={upload.size} />
        </Removable>
      ))}
      {transfers.map(({ id, name, percent, cancel }) => (
        <Removable key={id} name={name} onRemove={cancel}>
          <Spinner className="text-accent" />
          <span className="truncate">{name}</span>
          <span
            role="progressbar"
            aria-label={t.composer.uploading(name)}
            aria-valuenow={percent}
            className="font-mono text-xs text-muted"
          >
            {percent}%
          </span>
        </Removable>
      ))}
    </ul>
  );
}
