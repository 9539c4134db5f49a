import { memo, type ReactNode, useState } from "react";
import { blobUrl } from "@/components/client/api";
import { DownloadLink } from "@/components/files/download-link";
import { FileIcon, fileType } from "@/components/files/file-label";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import type { StoredResult } from "@/protocol/api";
import { formatBytes } from "@/protocol/format";
import type { WorkspaceFile } from "@/protocol/thread";
import { baseName } from "@/protocol/tree";
import { Thumbnail } from "./thumbnail";

/** Documents before the charts and scripts that went into them. */
export const byImportance = (files: WorkspaceFile[]): WorkspaceFile[] =>
  files.toSorted((a, b) => fileType(a.path).rank - fileType(b.path).rank);

export const asFile = ({ path, blob, size }: StoredResult): WorkspaceFile => ({
  path,
  entry: { kind: "file", blob, size, mode: 0o644 },
});

interface CardProps {
  file: WorkspaceFile;
  /** Stands in place of the pages and the size. */
  caption?: string;
  onOpen(file: WorkspaceFile): void;
}

export function ResultCard({ file, caption, onOpen }: CardProps): ReactNode {
  const { api } = useTask();
  const { path, entry } = file;
  const [pages, setPages] = useState<number>();
  const url = entry.kind === "file" && entry.size > 0 ? blobUrl(api, entry.blob, path) : undefined;
  const facts = [
    pages && t.files.pages(pages),
    "size" in entry && formatBytes(entry.size),
    entry.kind === "omitted" && t.files.omitted,
  ];
  return (
    <li className="group relative isolate only:col-span-2 overflow-hidden rounded-xl border bg-card transition-colors hover:border-muted/50">
      <div aria-hidden="true" className="h-28 overflow-hidden border-b group-only:h-36">
        <Thumbnail path={path} url={url} onPages={setPages} />
      </div>
      <div className="flex items-center gap-2.5 py-2 pr-1 pl-3">
        <FileIcon path={path} className="text-accent max-sm:hidden" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-semibold">{baseName(path)}</p>
          <p className="truncate text-small text-muted">{caption ?? facts.filter(Boolean).join(" · ")}</p>
        </div>
        <button
          type="button"
          aria-label={t.files.view(baseName(path))}
          title={path}
          onClick={() => onOpen(file)}
          className="absolute inset-0 rounded-xl -outline-offset-2"
        />
        <DownloadLink path={path} entry={entry} className="relative" />
      </div>
    </li>
  );
}

interface Props {
  files: WorkspaceFile[];
  limit: number;
  onOpen?(file: WorkspaceFile): void;
  onMore?(): void;
}

export const ResultCards = memo(function ResultCards({ files, limit, onOpen, onMore }: Props): ReactNode {
  const { showFile, showResults } = useTask();
  return (
    <div className="flex flex-col items-start gap-1.5">
      <ul className="grid w-full grid-cols-2 gap-2.5 sm:grid-cols-[repeat(auto-fill,minmax(190px,1fr))]">
        {byImportance(files)
          .slice(0, limit)
          .map((file) => (
            <ResultCard key={file.path + JSON.stringify(file.entry)} file={file} onOpen={onOpen ?? showFile} />
          ))}
      </ul>
      {files.length > limit && (
        <Button look="quiet" onClick={onMore ?? showResults}>
          {t.files.showMore(files.length - limit)}
        </Button>
      )}
    </div>
  );
});
