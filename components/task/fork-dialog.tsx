import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { newId, send, taskApi, timeZone } from "@/components/client/api";
import { chooseConnection, useConnections } from "@/components/client/resources";
import { useSendsOnEnter } from "@/components/composer/enter";
import ModelPicker from "@/components/composer/model-picker";
import { FileLabel } from "@/components/files/file-label";
import { t } from "@/components/text";
import { FormDialog } from "@/components/ui/form-dialog";
import { pillClass } from "@/components/ui/pill";
import type { Connection, NewFork, TaskSummary } from "@/protocol/api";
import { baseName } from "@/protocol/tree";
import type { ForkPoint } from "./context";

interface Props {
  task: string;
  point: ForkPoint;
  /** The task's own model. */
  model?: Connection;
  onClose(): void;
}

export default function ForkDialog({ task, point, onClose, ...props }: Props): ReactNode {
  const router = useRouter();
  const message = "message" in point ? point.message : undefined;
  // Sent again after a failure, the request makes no second fork.
  const [id] = useState(newId);
  const [text, setText] = useState(message?.text ?? "");
  const [chosen, setChosen] = useState(props.model?.id);
  const model = chooseConnection(useConnections(), chosen);
  const sends = useSendsOnEnter();

  async function fork(): Promise<void> {
    const where = "message" in point ? { at: point.message.seq, replace: true } : { at: point.at };
    const body: NewFork = { id, text, ...where, timeZone: timeZone(), model: model?.id };
    router.push(`/tasks/${(await send<TaskSummary>(`${taskApi(task)}/fork`, body)).id}`);
  }

  return (
    <FormDialog
      title={"message" in point ? t.fork.edit : t.fork.title(point.position)}
      body={message ? t.fork.editBody : t.fork.body}
      submit={t.fork.submit}
      aside={model && <ModelPicker value={model} onChange={setChosen} />}
      onSubmit={fork}
      onClose={onClose}
    >
      <textarea
        aria-label={t.composer.label}
        placeholder={message ? undefined : t.fork.placeholder}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onKeyDown={(event) => sends(event) && event.currentTarget.form?.requestSubmit()}
        className="field-sizing-content max-h-[45dvh] min-h-24 resize-none rounded-xl border bg-card px-3.5 py-3 -outline-offset-1 max-sm:text-base"
      />
      <ul className="flex flex-wrap gap-1.5 empty:hidden">
        {message?.attachments.map(({ path, size }) => (
          <li key={path} className={pillClass()}>
            <FileLabel name={baseName(path)} size={size} />
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}
