import clsx from "clsx";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { blobUrl, downloadUrl } from "@/components/client/api";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { iconButtonClass } from "@/components/ui/button";
import type { Entry } from "@/protocol/events";
import { baseName } from "@/protocol/tree";

export function DownloadLink({
  path,
  entry,
  className,
}: {
  path: string;
  entry?: Entry;
  className?: string;
}): ReactNode {
  const { api } = useTask();
  if (entry?.kind !== "file") return null;
  const label = t.files.downloadFile(baseName(path));
  return (
    <a
      href={downloadUrl(blobUrl(api, entry.blob, path))}
      download
      aria-label={label}
      title={label}
      className={clsx(iconButtonClass(), className)}
    >
      <Download />
    </a>
  );
}
