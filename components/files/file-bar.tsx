import type { ReactNode } from "react";
import type { Entry } from "@/protocol/events";
import { DownloadLink } from "./download-link";
import { FileLabel } from "./file-label";

export const BAR = "flex h-10.5 shrink-0 items-center gap-2 border-b pr-1.5 pl-3.5 text-small";

interface Props {
  path: string;
  entry?: Entry;
  lead?: ReactNode;
  children?: ReactNode;
}

/** Names the file that is open, and offers it for download. */
export function FileBar({ path, entry, lead, children }: Props): ReactNode {
  return (
    <div className={BAR}>
      {lead}
      <FileLabel name={path} size={entry && "size" in entry ? entry.size : undefined} />
      {children}
      <DownloadLink path={path} entry={entry} className="ml-auto" />
    </div>
  );
}
