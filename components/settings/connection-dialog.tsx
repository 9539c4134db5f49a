import { type ReactNode, useState } from "react";
import { send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { MODELS, refreshConnections, useConnections } from "@/components/client/resources";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Checkbox, Choices, Field } from "@/components/ui/field";
import { ErrorLine } from "@/components/ui/notice";
import type { Connection, ConnectionInput, ListedModel } from "@/protocol/api";
import { PRESETS, type Preset } from "@/protocol/presets";
import { useConnectionTest } from "./connection-test";
import { ModelField } from "./model-field";

type Form = Required<ConnectionInput>;

const presetFor = (baseUrl: string): Preset | undefined =>
  PRESETS.find((preset) => preset.baseUrl === baseUrl) ?? PRESETS.at(-1);

/** Also empties the key, so that one provider's is never sent to another. */
function presetFields(preset = PRESETS[0]): Omit<Form, "isDefault"> {
  const { baseUrl = "", contextWindow = null, vision = false } = preset ?? {};
  return { baseUrl, contextWindow, vision, apiKey: "", model: "", label: "" };
}

export default function ConnectionDialog({ editing, onClose }: { editing?: Connection; onClose(): void }): ReactNode {
  const isFirst = !useConnections()?.length;
  const [form, setForm] = useState<Form>({ ...presetFields(), isDefault: isFirst, ...editing });
  const change = (fields: Partial<Form>): void => setForm((before) => ({ ...before, ...fields }));
  const [preset, setPreset] = useState(() => presetFor(form.baseUrl));
  const keepsKey = editing?.hasKey && editing.baseUrl === form.baseUrl;
  const host = { id: editing?.id, baseUrl: form.baseUrl, apiKey: form.apiKey || undefined };
  const test = useConnectionTest({ ...host, model: form.model });
  const { busy, error, run } = useAttempt();

  const pickModel = ({ id, contextWindow, vision }: ListedModel): void =>
    change({
      model: id,
      label: form.label === form.model ? "" : form.label,
      contextWindow: contextWindow ?? form.contextWindow,
      vision: vision ?? form.vision,
    });

  async function save(): Promise<void> {
    const { model, contextWindow, vision, isDefault } = form;
    const label = form.label.trim() || model.slice(0, 100);
    const { baseUrl, apiKey } = host;
    const input: ConnectionInput = { label, baseUrl, apiKey, model, contextWindow, vision, isDefault };
    await (editing ? send(`${MODELS}/${editing.id}`, input, "PUT") : send(MODELS, input));
    await refreshConnections();
    onClose();
  }

  return (
    <Modal
      title={editing ? t.settings.edit(editing.label) : t.settings.connect}
      body={t.connection.body}
      onClose={onClose}
    >
      <form
        className="flex flex-col gap-3.5"
        onSubmit={(event) => {
          event.preventDefault();
          void run(save);
        }}
      >
        <Choices
          label={t.connection.provider}
          options={PRESETS.map(({ id, label }) => ({ value: id, label: t.server.preset(id, { label }).label }))}
          value={preset?.id}
          onChange={(id) => {
            const picked = PRESETS.find((one) => one.id === id);
            setPreset(picked);
            change(presetFields(picked));
          }}
        />
        <Field
          label={t.connection.baseUrl}
          hint={preset && t.server.preset(preset.id, preset).hint}
          type="url"
          required
          value={form.baseUrl}
          onChange={({ target }) => change({ baseUrl: target.value })}
        />
        <Field
          label={t.connection.key}
          type="password"
          autoComplete="new-password"
          placeholder={keepsKey ? t.connection.keyKept : preset?.needsKey ? undefined : t.connection.keyOptional}
          required={preset?.needsKey && !keepsKey}
          value={form.apiKey}
          onChange={({ target }) => change({ apiKey: target.value })}
        />
        <ModelField key={form.baseUrl} host={host} value={form.model} onChange={pickModel} />
        <div className="grid grid-cols-2 gap-3">
          <Field
            label={t.connection.label}
            placeholder={form.model}
            maxLength={100}
            value={form.label}
            onChange={({ target }) => change({ label: target.value })}
          />
          <Field
            label={t.connection.contextWindow}
            placeholder={t.connection.contextPlaceholder}
            type="number"
            min={1024}
            value={form.contextWindow ?? ""}
            onChange={({ target }) => change({ contextWindow: target.value === "" ? null : target.valueAsNumber })}
          />
        </div>
        <div className="grid gap-3 sm:grid-cols-2">
          <Checkbox
            label={t.connection.vision}
            checked={form.vision}
            onChange={({ target }) => change({ vision: target.checked })}
          />
          <Checkbox
            label={t.connection.isDefault}
            checked={form.isDefault}
            onChange={({ target }) => change({ isDefault: target.checked })}
          />
        </div>
        {test.verdict}
        <ErrorLine>{error}</ErrorLine>
        <div className="mt-1 flex gap-2">
          {test.button}
          <Button look="quiet" className="ml-auto" onClick={onClose}>
            {t.app.cancel}
          </Button>
          <Button type="submit" look="primary" busy={busy}>
            {t.connection.save}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
