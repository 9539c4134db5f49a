import { type ReactNode, useState } from "react";
import { send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { MODELS } from "@/components/client/resources";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { ErrorLine } from "@/components/ui/notice";
import type { HostProbe, ListedModel } from "@/protocol/api";

interface Props {
  host: HostProbe;
  value: string;
  onChange(model: ListedModel): void;
}

/** A model's name, typed or picked from the host's list. Typing narrows the list. */
export function ModelField({ host, value, onChange }: Props): ReactNode {
  const [listed, setListed] = useState<ListedModel[]>([]);
  const [filter, setFilter] = useState<string>();
  const { busy, error, run } = useAttempt();
  const matches = filter === undefined ? [] : listed.filter(({ id }) => id.toLowerCase().includes(filter));

  async function list(): Promise<void> {
    const { models } = await send<{ models: ListedModel[] }>(`${MODELS}/list`, host);
    if (models.length === 0) throw new Error(t.connection.noneListed);
    setListed(models);
    setFilter("");
  }

  return (
    <div className="flex flex-col gap-1.5">
      <Field
        label={t.connection.model}
        placeholder={t.connection.modelPlaceholder}
        autoComplete="off"
        required
        value={value}
        onChange={({ target }) => {
          onChange(listed.find(({ id }) => id === target.value) ?? { id: target.value });
          setFilter(target.value.toLowerCase());
        }}
        action={
          <Button className="min-h-9" busy={busy} disabled={!host.baseUrl} onClick={() => run(list)}>
            {t.connection.list}
          </Button>
        }
      />
      <ErrorLine>{error}</ErrorLine>
      {matches.length > 0 && (
        <ul aria-label={t.connection.listed} className="max-h-36 overflow-y-auto rounded-lg border bg-card p-1">
          {matches.map((model) => (
            <li key={model.id}>
              <button
                type="button"
                className="w-full truncate rounded-md px-2 py-1.5 text-left font-mono text-xs -outline-offset-2 hover:bg-ink/6"
                onClick={() => {
                  onChange(model);
                  setFilter(undefined);
                }}
              >
                {model.id}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
