import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { FileIcon } from "@/components/files/file-label";
import { t } from "@/components/text";
import { FormDialog } from "@/components/ui/form-dialog";
import { Dot } from "@/components/ui/pill";
import { baseName } from "@/protocol/tree";

interface Props {
  paths: string[];
  open: string;
  unsaved: ReadonlyMap<string, unknown>;
  onOpen(path: string): void;
  onClose(path: string): void;
}

export function FileTabs({ paths, open, unsaved, onOpen, onClose }: Props): ReactNode {
  const [doubted, setDoubted] = useState<string>();
  const list = useRef<HTMLUListElement>(null);
  const close = (path: string): void => (unsaved.has(path) ? setDoubted(path) : onClose(path));
  useEffect(() => {
    if (paths.length > 1)
      list.current
        ?.querySelector("[aria-current=true]")
        ?.parentElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [open, paths.length]);

  return (
    <>
      <ul
        ref={list}
        aria-label={t.editor.tabs}
        className="flex min-w-0 flex-1 gap-0.5 overflow-x-auto [scrollbar-width:none]!"
      >
        {paths.map((path) => (
          <li
            key={path}
            className={clsx(
              "group flex h-7 shrink-0 items-center rounded-md",
              path === open ? "bg-ink/6" : "text-muted hover:bg-ink/4",
            )}
          >
            <button
              type="button"
              title={path}
              aria-current={path === open}
              onClick={() => onOpen(path)}
              onAuxClick={({ button }) => button === 1 && close(path)}
              className="flex h-full max-w-44 items-center gap-1.5 rounded-md pl-2 -outline-offset-2 last:pr-2"
            >
              <FileIcon path={path} className="size-3.5 text-muted" />
              <span className="truncate">{baseName(path)}</span>
              {unsaved.has(path) && (
                <span role="img" aria-label={t.editor.unsaved}>
                  <Dot />
                </span>
              )}
            </button>
            {(paths.length > 1 || unsaved.has(path)) && (
              <button
                type="button"
                aria-label={t.editor.close(baseName(path))}
                onClick={() => close(path)}
                className="grid size-6 place-items-center rounded-md text-muted -outline-offset-2 hover:text-ink"
              >
                <X className="size-3" />
              </button>
            )}
          </li>
        ))}
      </ul>
      {doubted && (
        <FormDialog
          danger
          title={t.editor.discardTitle(baseName(doubted))}
          body={t.editor.discardBody}
          submit={t.editor.discard}
          onSubmit={async () => onClose(doubted)}
          onClose={() => setDoubted(undefined)}
        />
      )}
    </>
  );
}
