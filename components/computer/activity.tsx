import { Download, FileText, SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { blobUrl, downloadUrl } from "@/components/client/api";
import { commandView } from "@/components/commands";
import { DownloadLink } from "@/components/files/download-link";
import { BAR } from "@/components/files/file-bar";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { ActionLabel } from "@/components/thread/chip";
import { describe } from "@/components/thread/describe";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorLine } from "@/components/ui/notice";
import type { Content } from "@/components/viewers/content";
import { useDiff, useFile } from "@/components/viewers/use-file";
import { Viewer } from "@/components/viewers/viewer";
import { type Action, type Call, mainChange } from "@/protocol/action";
import { formatBytes } from "@/protocol/format";
import type { Workspace } from "@/protocol/thread";
import { transcript } from "./transcript";

interface Props {
  call: Call;
  /** Missing while the model is typing the call. */
  action?: Action;
  output?: string;
  busy: boolean;
  workspace: Workspace;
}

/** The whole file with its change marked or, where history lacks the file, the change alone. */
function useEdit(call: Call, action?: Action): Content {
  const detail = action?.result?.detail;
  const path = action?.byUser ? (mainChange(action) ?? "") : detail?.tool === "edit" ? detail.path : "";
  const diff = useDiff(path, action?.changes.get(path) ?? {});
  if (action?.byUser) return diff ?? { kind: "code", path: "changes.txt", text: [...action.changes.keys()].join("\n") };
  return diff?.kind === "code" && diff.before !== undefined
    ? diff
    : { kind: "code", path: call.path, text: call.new, before: call.old };
}

function useContent({ call, action, output }: Props): Content {
  const { api } = useTask();
  const edit = useEdit(call, action);
  const { tool, path } = call;
  const result = action?.result;

  if (tool === "bash") return { kind: "terminal", text: transcript(call, action, output) };
  if (tool === "write" && path) return { kind: "code", path, text: call.content, follow: !action };
  if ((tool === "edit" && path) || action?.byUser) return edit;
  if (!result) return { kind: "loading" };
  if (result.detail?.tool !== "read") return { kind: "code", path: "call.json", text: call.raw };
  const { image, firstLine, outputLength } = result.detail;
  if (image) return { kind: "image", path, url: blobUrl(api, image.blob, `image.${image.type.replace("image/", "")}`) };
  return { kind: "code", path, firstLine, text: result.text.slice(0, outputLength) };
}

export function Activity(props: Props): ReactNode {
  const { call, action, busy, workspace } = props;
  const { api, owner } = useTask();
  const own = useContent(props);
  const result = action?.result;
  const whole = result?.detail?.tool === "bash" ? result.detail.whole : undefined;

  const made = (action && result?.outcome === "ok" && commandView(action)?.file) || "";
  const entry = workspace.tree.get(made)?.entry;
  const preview = useFile(made, entry);
  const [terminalFor, setTerminalFor] = useState<Action>();
  const previewing = preview && terminalFor !== action;

  return (
    <>
      <div className={`${BAR} whitespace-nowrap`}>
        <ActionLabel {...describe(call, action, Boolean(owner))} busy={busy} />
        <span className="flex-1" />
        {whole && (
          <a
            href={downloadUrl(blobUrl(api, whole.blob, `output-${action?.number}.txt`))}
            download
            className={buttonClass("quiet")}
          >
            <Download />
            {t.computer.wholeOutput(formatBytes(whole.size))}
          </a>
        )}
        {preview && (
          <Button
            look="quiet"
            icon={previewing ? SquareTerminal : FileText}
            onClick={() => setTerminalFor(previewing ? action : undefined)}
          >
            <span className="max-sm:sr-only">{previewing ? t.computer.output : t.computer.preview}</span>
          </Button>
        )}
        <DownloadLink path={made} entry={entry} className="-ml-2" />
      </div>
      {result && result.outcome !== "ok" && call.tool !== "bash" && (
        <ErrorLine className="border-b px-3.5 py-2">{result.text.slice(0, 600)}</ErrorLine>
      )}
      <Viewer content={previewing ? preview : own} />
    </>
  );
}
