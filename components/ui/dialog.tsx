import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { t } from "@/components/text";
import { IconButton } from "./button";

interface Props {
  title: string;
  onClose(): void;
  children: ReactNode;
}

export function Layer({ onClose, ...content }: Dialog.DialogContentProps & Pick<Props, "onClose">): ReactNode {
  // Radix hands focus back only to a trigger of its own, and these layers are opened from anywhere.
  const [opener] = useState(() => document.activeElement);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 animate-appear bg-black/45" />
        <Dialog.Content
          {...content}
          className={clsx("fixed z-40 animate-appear outline-none", content.className)}
          onCloseAutoFocus={() =>
            document.activeElement === document.body && opener instanceof HTMLElement && opener.focus()
          }
        />
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** Open for as long as it is rendered. A stray click outside does not throw away what was typed. */
export function Modal({ title, body, onClose, children }: Props & { body?: string }): ReactNode {
  return (
    <Layer
      onClose={onClose}
      onInteractOutside={(event) => event.preventDefault()}
      className="inset-x-3 top-[5dvh] mx-auto max-h-[90dvh] max-w-xl overflow-y-auto rounded-2xl border bg-page p-5 shadow-xl sm:p-6"
    >
      <Dialog.Title className="pr-8 font-serif text-xl wrap-anywhere">{title}</Dialog.Title>
      <Dialog.Description className="mt-0.5 mb-4 text-small whitespace-pre-line text-muted wrap-anywhere">
        {body}
      </Dialog.Description>
      {children}
      <IconButton icon={X} label={t.app.close} onClick={onClose} className="absolute top-4 right-4" />
    </Layer>
  );
}

export function Sheet({ title, onClose, className, children }: Props & { className: string }): ReactNode {
  return (
    <Layer
      onClose={onClose}
      aria-describedby={undefined}
      className={className}
      // An editor, a terminal or a search box inside has its own use for the key.
      onEscapeKeyDown={(event) =>
        event.target instanceof Element &&
        event.target.closest("[data-own-keys], .monaco-editor, input:not([type=range])") &&
        event.preventDefault()
      }
    >
      <Dialog.Title className="sr-only">{title}</Dialog.Title>
      {children}
    </Layer>
  );
}
