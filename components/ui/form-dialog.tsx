import type { ReactNode } from "react";
import { useAttempt } from "@/components/client/hooks";
import { t } from "@/components/text";
import { Button } from "./button";
import { Modal } from "./dialog";
import { Field } from "./field";
import { ErrorLine } from "./notice";

interface Props {
  title: string;
  body?: string;
  submit: string;
  danger?: boolean;
  /** Asks for one line of text, which `onSubmit` gets. */
  field?: { label: string; value: string; maxLength?: number };
  /** Stands beside the buttons. */
  aside?: ReactNode;
  children?: ReactNode;
  /** The dialog closes when this resolves, and shows the error if it rejects. */
  onSubmit(value: string): Promise<unknown>;
  onClose(): void;
}

/** Of a path, the name without its folder and its extension: the part that people change. */
function selectName(input: HTMLInputElement): void {
  const start = input.value.lastIndexOf("/") + 1;
  const end = input.value.search(/(?<=[^/])\.\w+$/);
  input.setSelectionRange(start, end < 0 ? input.value.length : end);
}

export function FormDialog({
  title,
  body,
  submit,
  danger,
  field,
  aside,
  children,
  onSubmit,
  onClose,
}: Props): ReactNode {
  const { busy, error, run } = useAttempt();
  return (
    <Modal title={title} body={body} onClose={onClose}>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          const value = String(new FormData(event.currentTarget).get("value") ?? "");
          if (!busy) void run(() => onSubmit(value).then(onClose));
        }}
      >
        {field && (
          <Field
            label={field.label}
            name="value"
            defaultValue={field.value}
            maxLength={field.maxLength}
            autoComplete="off"
            required
            autoFocus
            onFocus={({ currentTarget }) => selectName(currentTarget)}
          />
        )}
        {children}
        <ErrorLine>{error}</ErrorLine>
        <div className="flex items-center justify-end gap-2">
          <div className="flex min-w-0 flex-1">{aside}</div>
          <Button look="quiet" onClick={onClose}>
            {t.app.cancel}
          </Button>
          <Button type="submit" look={danger ? "danger" : "primary"} busy={busy}>
            {submit}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
