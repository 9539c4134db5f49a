import clsx from "clsx";
import { ArrowUp, Paperclip } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { useConnections } from "@/components/client/resources";
import { ConnectButton } from "@/components/settings/connect-button";
import { t } from "@/components/text";
import { IconButton } from "@/components/ui/button";
import { FileChooser } from "@/components/ui/field";
import { lazy } from "@/components/ui/lazy";
import { ErrorLine } from "@/components/ui/notice";
import type { Connection } from "@/protocol/api";
import { Attachments } from "./attachments";
import { useSendsOnEnter, useTouch } from "./enter";
import type { DraftState } from "./use-draft";
import { type Deliver, useSend } from "./use-send";
import { useFileDrop, useUploads } from "./use-uploads";

const ModelPicker = lazy(() => import("./model-picker"));

interface Props {
  state: DraftState;
  placeholder: string;
  large?: boolean;
  inputRef?: RefObject<HTMLTextAreaElement | null>;
  model?: Connection;
  onModel(id: string): void;
  deliver: Deliver;
  header?: ReactNode;
  /** Stands beside Send, and in its place while there is nothing to send. */
  stop?: ReactNode;
}

export function Composer({
  state,
  placeholder,
  large,
  model,
  onModel,
  deliver,
  header,
  stop,
  ...props
}: Props): ReactNode {
  const [draft, setDraft] = state;
  const ownInput = useRef<HTMLTextAreaElement>(null);
  const input = props.inputRef ?? ownInput;
  const picker = useRef<HTMLInputElement>(null);
  const { transfers, problems, add, dismiss } = useUploads(state);
  const dropping = useFileDrop(add);
  const { busy, error, send } = useSend(state, deliver);
  const touch = useTouch();
  const sends = useSendsOnEnter();
  const hasNoModel = useConnections()?.length === 0;
  const [askedForModel, setAskedForModel] = useState(false);
  /** Send was pressed. The message goes as soon as its files have arrived. */
  const [requested, setRequested] = useState(false);
  const hasContent = draft.text.trim() !== "" || draft.uploads.length > 0 || transfers.length > 0;

  function submit(): void {
    if (!hasContent) return;
    dismiss();
    setAskedForModel(hasNoModel);
    setRequested(!hasNoModel);
  }

  useEffect(() => {
    if (!requested || transfers.length > 0 || !model) return;
    setRequested(false);
    if (problems.length === 0 && hasContent) send(model.id);
  });

  useEffect(() => {
    if (!touch) input.current?.focus();
  }, [input, touch]);

  return (
    <div className="rounded-2xl border bg-card shadow-float transition-colors has-[textarea:focus]:border-muted/45">
      {header}
      <Attachments
        uploads={draft.uploads}
        transfers={transfers}
        onRemove={(gone) =>
          setDraft((latest) => ({ ...latest, uploads: latest.uploads.filter((upload) => upload !== gone) }))
        }
      />
      <textarea
        ref={input}
        aria-label={t.composer.label}
        placeholder={placeholder}
        value={draft.text}
        // From the latest draft: an upload may have arrived since this was rendered.
        onChange={({ target: { value: text } }) => setDraft((latest) => ({ ...latest, text }))}
        onKeyDown={(event) => sends(event) && submit()}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // Office programs put a picture of the copied text beside the text itself.
          if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
          event.preventDefault();
          add([...files]);
        }}
        className={clsx(
          "block field-sizing-content max-h-[35dvh] w-full resize-none outline-none max-sm:text-base",
          large ? "min-h-27 px-4.5 pt-4.5 text-[15px]" : "min-h-10 px-3.5 pt-3 pb-1",
        )}
      />
      <ErrorLine className="px-3.5 py-1">{[...problems, error].filter(Boolean).join("\n")}</ErrorLine>
      {askedForModel && hasNoModel && (
        <div
          role="alert"
          className="mx-2.5 my-1 flex items-center justify-between gap-3 rounded-xl bg-tint p-2 pl-3 text-small"
        >
          {t.composer.needsModel}
          <ConnectButton />
        </div>
      )}
      <div className={clsx("flex items-center gap-1.5", large ? "p-3 pt-1" : "p-2.5 pt-0 pl-1.5")}>
        <FileChooser
          ref={picker}
          onFiles={(files) => {
            add(files);
            input.current?.focus();
          }}
        />
        <IconButton icon={Paperclip} label={t.composer.attach} onClick={() => picker.current?.click()} />
        <p role="status" className="flex-1 truncate text-small text-muted">
          {requested && transfers.length > 0 && t.composer.sendsAfterUpload}
        </p>
        {model && <ModelPicker value={model} onChange={onModel} />}
        {stop}
        {(hasContent || !stop) && (
          <IconButton
            look="primary"
            icon={ArrowUp}
            label={t.composer.send}
            busy={busy || requested}
            disabled={!hasContent}
            onClick={submit}
          />
        )}
      </div>
      {dropping && (
        <div className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-2xl border-2 border-dashed border-accent bg-page/90 font-serif text-2xl">
          {t.composer.drop}
        </div>
      )}
    </div>
  );
}
