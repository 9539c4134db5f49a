"use client";

import { ChartColumn, Code, FileText, Plug, Sheet, TriangleAlert } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { send } from "@/components/client/api";
import { chooseConnection, useConnections, useSystem } from "@/components/client/resources";
import { Composer } from "@/components/composer/composer";
import { useDraft } from "@/components/composer/use-draft";
import { ConnectButton } from "@/components/settings/connect-button";
import { Title } from "@/components/shell/attention";
import { MenuButton } from "@/components/shell/shell";
import { t } from "@/components/text";
import { Notice } from "@/components/ui/notice";
import type { TaskSummary } from "@/protocol/api";
import { Examples } from "./examples";

const STARTERS = [
  ["analyse", ChartColumn],
  ["document", FileText],
  ["spreadsheet", Sheet],
  ["script", Code],
] as const;

export function HomePage(): ReactNode {
  const router = useRouter();
  const connections = useConnections();
  const system = useSystem();
  const state = useDraft("new");
  const [draft, setDraft] = state;
  const [model, setModel] = useState<string>();
  const input = useRef<HTMLTextAreaElement>(null);
  const starters = STARTERS.map(([name, icon]) => ({ ...t.home.starters[name], icon }));
  const problem = system?.sandbox.problem;

  /** Replaces another starter, but never the user's own words. */
  function begin(text: string): void {
    const own = starters.some((starter) => starter.text === draft.text) ? "" : draft.text.trimEnd();
    setDraft((latest) => ({ ...latest, text: own ? `${own}\n${text}` : text }));
    input.current?.focus();
  }

  return (
    <div className="h-full overflow-y-auto">
      <Title />
      <MenuButton className="m-2.5" />
      <div className="mx-auto flex max-w-195 flex-col gap-4 px-5 pt-6 pb-10 md:pt-[17vh]">
        <h1 className="mb-1 font-serif text-[28px]/tight sm:text-4xl/tight">{t.home.heading}</h1>
        <Composer
          large
          state={state}
          inputRef={input}
          placeholder={t.home.placeholder}
          model={chooseConnection(connections, model)}
          onModel={setModel}
          deliver={async (message) => router.push(`/tasks/${(await send<TaskSummary>("/api/tasks", message)).id}`)}
        />
        <div className="flex flex-wrap justify-center gap-2">
          {starters.map(({ label, text, icon: Icon }) => (
            <button
              key={label}
              type="button"
              onClick={() => begin(text)}
              className="flex h-9 items-center gap-1.5 rounded-full border bg-card px-3.5 text-small transition-colors hover:border-muted/50"
            >
              <Icon className="size-3.5 text-muted" />
              {label}
            </button>
          ))}
        </div>
        {problem && (
          <Notice
            icon={TriangleAlert}
            tone="warn"
            title={t.home.noSandbox}
            body={
              <>
                <p>{problem.cause}</p>
                <p className="mt-1.5 text-ink">{problem.fix}</p>
              </>
            }
          />
        )}
        {connections?.length === 0 && (
          <Notice icon={Plug} tone="accent" title={t.home.noModel} body={t.home.noModelBody}>
            <ConnectButton />
          </Notice>
        )}
        {system && connections && <Examples examples={system.examples} />}
      </div>
    </div>
  );
}
