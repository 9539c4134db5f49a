import { CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { send } from "@/components/client/api";
import { MODELS } from "@/components/client/resources";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { ErrorLine } from "@/components/ui/notice";
import type { ModelProbe, ProbeResult } from "@/protocol/api";
import { messageOf } from "@/protocol/format";

/** A button and its verdict, which is shown only while the settings are those that were tested. */
export function useConnectionTest(probe: ModelProbe): { button: ReactNode; verdict: ReactNode } {
  const settings = JSON.stringify(probe);
  const [last, setLast] = useState<{ settings: string; result?: ProbeResult }>();
  const current = last?.settings === settings ? last : undefined;

  async function test(): Promise<void> {
    setLast({ settings });
    const result = await send<ProbeResult>(`${MODELS}/test`, probe).catch((error: unknown) => ({
      ok: false,
      message: messageOf(error),
    }));
    setLast((latest) => (latest?.settings === settings ? { settings, result } : latest));
  }

  return {
    button: (
      <Button busy={current && !current.result} disabled={!probe.baseUrl || !probe.model} onClick={test}>
        {t.connection.test}
      </Button>
    ),
    verdict: current && <Verdict result={current.result} />,
  };
}

function Verdict({ result }: { result?: ProbeResult }): ReactNode {
  if (result && !result.ok) return <ErrorLine>{t.server.tested(false, result.message)}</ErrorLine>;
  return (
    <p role="status" className={`flex gap-1.5 text-small ${result ? "text-ok" : "text-muted"}`}>
      {result && <CircleCheck className="mt-[3px] size-3.5" />}
      {result ? t.server.tested(true, result.message) : t.connection.testing}
    </p>
  );
}
