import { File, FileArchive, FileCode, FileImage, FileSpreadsheet, FileText, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { formatBytes } from "@/protocol/format";

/** In the order in which results are offered. */
const KINDS = [
  { kind: "pdf", icon: FileText, name: /\.pdf$/i },
  { kind: "document", icon: FileText, name: /\.(docx?|pptx?|odt|rtf)$/i },
  { kind: "workbook", icon: FileSpreadsheet, name: /\.(xlsx?|ods|parquet)$/i },
  { kind: "markdown", icon: FileText, name: /\.(md|markdown)$/i },
  { kind: "table", icon: FileSpreadsheet, name: /\.(csv|tsv)$/i },
  { kind: "image", icon: FileImage, name: /\.(png|jpe?g|gif|webp|avif|svg|bmp|ico)$/i },
  { kind: "archive", icon: FileArchive, name: /\.(zip|tar|t?gz|bz2|xz|7z)$/i },
  { kind: "code", icon: FileCode, name: /\.(py|[cm]?[jt]sx?|json|html?|css|sh|sql|ya?ml|toml|xml|r|go|rs|c|typ)$/i },
  { kind: "text", icon: FileText, name: /\.(txt|log)$/i },
] as const;

interface FileType {
  kind: (typeof KINDS)[number]["kind"] | "other";
  icon: LucideIcon;
  rank: number;
}

export function fileType(path: string): FileType {
  const rank = KINDS.findIndex(({ name }) => name.test(path));
  const known = KINDS[rank];
  return known ? { ...known, rank } : { kind: "other", icon: File, rank: KINDS.length };
}

export function FileIcon({ path, className }: { path: string; className?: string }): ReactNode {
  const { icon: Icon } = fileType(path);
  return <Icon className={className} />;
}

export function FileLabel({ name, size }: { name: string; size?: number }): ReactNode {
  return (
    <>
      <FileIcon path={name} className="text-muted" />
      <span className="truncate">{name}</span>
      {size !== undefined && <span className="shrink-0 font-mono text-xs text-muted">{formatBytes(size)}</span>}
    </>
  );
}
