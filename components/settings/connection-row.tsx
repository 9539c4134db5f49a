import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "@/components/client/api";
import { MODELS, refreshConnections } from "@/components/client/resources";
import { t } from "@/components/text";
import { IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Badge } from "@/components/ui/pill";
import type { Connection } from "@/protocol/api";
import { ConnectionDialog } from "./connect-button";
import { useConnectionTest } from "./connection-test";

export function ConnectionRow({ connection }: { connection: Connection }): ReactNode {
  const { id, label, baseUrl, model, isDefault, fromEnvironment } = connection;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = (): void => setDialog(undefined);
  const test = useConnectionTest({ id, baseUrl, model });
  const remove = (): Promise<unknown> => request(`${MODELS}/${id}`, { method: "DELETE" }).then(refreshConnections);
  const facts = [label !== model && model, new URL(baseUrl).host, fromEnvironment && t.settings.fromEnvironment];

  return (
    <li className="flex flex-col gap-2 p-3.5">
      <div className="flex flex-wrap items-center gap-x-1 gap-y-2">
        <div className="min-w-48 flex-1">
          <p className="flex items-center gap-2 font-semibold">
            <span className="truncate">{label}</span>
            {isDefault && <Badge>{t.settings.isDefault}</Badge>}
          </p>
          <p className="truncate text-small text-muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {test.button}
        {!fromEnvironment && (
          <>
            <IconButton icon={Pencil} label={t.settings.edit(label)} onClick={() => setDialog("edit")} />
            <IconButton icon={Trash2} label={t.settings.remove(label)} onClick={() => setDialog("remove")} />
          </>
        )}
      </div>
      {test.verdict}
      {dialog === "edit" && <ConnectionDialog editing={connection} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={t.settings.remove(label)}
          body={t.settings.removeBody}
          submit={t.settings.confirmRemove}
          onSubmit={remove}
          onClose={close}
        />
      )}
    </li>
  );
}
