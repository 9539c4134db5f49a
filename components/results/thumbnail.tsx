import { type ReactNode, useCallback, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { FileIcon, fileType } from "@/components/files/file-label";
import { lazy } from "@/components/ui/lazy";
import { fetchText } from "@/components/viewers/use-file";

const PdfThumbnail = lazy(() => import("./pdf-thumbnail"));
const PREVIEW_BYTES = 1500;

interface Props {
  path: string;
  /** Missing for a file that is empty or was not saved. */
  url?: string;
  onPages(pages: number): void;
}

/** The file's own first page, picture or lines; failing that, its icon. */
export function Thumbnail({ path, url, onPages }: Props): ReactNode {
  const { kind } = fileType(path);
  const [broken, setBroken] = useState(false);
  const onError = useCallback(() => setBroken(true), []);
  const { data, isLoading } = useSWRImmutable(
    url && kind !== "pdf" && kind !== "image" ? ([url, PREVIEW_BYTES] as const) : null,
    (key) => fetchText(...key),
  );

  if (url && !broken && kind === "pdf") return <PdfThumbnail url={url} onPages={onPages} onError={onError} />;
  if (url && !broken && kind === "image") {
    return <img src={url} alt="" loading="lazy" onError={onError} className="size-full bg-white object-contain" />;
  }
  if (data) return <pre className="size-full overflow-hidden bg-page p-3 text-[9px]/[1.5] text-muted">{data.text}</pre>;
  return (
    <div className="grid size-full place-items-center bg-page">
      {!isLoading && <FileIcon path={path} className="size-9 stroke-1 text-muted" />}
    </div>
  );
}
