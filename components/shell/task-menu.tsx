import { Download, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { send, taskApi } from "@/components/client/api";
import { t } from "@/components/text";
import { FormDialog } from "@/components/ui/form-dialog";
import { Menu } from "@/components/ui/menu";
import type { Point } from "@/components/ui/point";
import type { TaskChange, TaskSummary } from "@/protocol/api";
import { messageOf } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";

interface Props {
  task: TaskSummary;
  /** Set anew each time that the menu is to open. */
  at: Point;
}

export default function TaskMenu({ task: { id, title, pinned }, at }: Props): ReactNode {
  const [closedAt, setClosedAt] = useState<Point>();
  const [dialog, setDialog] = useState<"rename" | "delete" | { pinFailed: string }>();
  const close = (): void => setDialog(undefined);
  const change = (body: TaskChange): Promise<unknown> => send(taskApi(id), body, "PATCH");
  const pin = (): Promise<unknown> => change({ pinned: !pinned });
  const pinLabel = pinned ? t.manage.unpin : t.manage.pin;

  if (dialog === "rename") {
    const field = { label: t.app.label, value: title, maxLength: LIMITS.titleCharacters };
    return (
      <FormDialog
        title={t.manage.renameTitle}
        submit={t.app.rename}
        field={field}
        onSubmit={(name) => change({ title: name })}
        onClose={close}
      />
    );
  }
  if (dialog === "delete") {
    return (
      <FormDialog
        danger
        title={t.manage.deleteTitle(title)}
        body={t.manage.deleteBody}
        submit={t.app.delete}
        onSubmit={() => send(taskApi(id), {}, "DELETE")}
        onClose={close}
      />
    );
  }
  if (dialog)
    return <FormDialog title={pinLabel} body={dialog.pinFailed} submit={t.app.retry} onSubmit={pin} onClose={close} />;
  if (closedAt === at) return null;
  return (
    <Menu
      at={at}
      onClose={() => setClosedAt(at)}
      items={[
        { icon: Pencil, label: t.app.rename, choose: () => setDialog("rename") },
        {
          icon: pinned ? PinOff : Pin,
          label: pinLabel,
          choose: () => void pin().catch((error) => setDialog({ pinFailed: messageOf(error) })),
        },
        { icon: Download, label: t.files.downloadAll, choose: `${taskApi(id)}/archive` },
        { icon: Trash2, label: t.app.delete, danger: true, choose: () => setDialog("delete") },
      ]}
    />
  );
}
