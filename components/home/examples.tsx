import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { newId, send, timeZone } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { t } from "@/components/text";
import { Spinner } from "@/components/ui/button";
import { ErrorLine } from "@/components/ui/notice";
import type { SystemState, TaskSummary } from "@/protocol/api";

type Example = SystemState["examples"][number];

const BARS = [26, 32, 45, 62, 50, 55];

function ExampleCard({ name, title }: Example): ReactNode {
  const router = useRouter();
  // A second click names the same task.
  const [id] = useState(newId);
  const { busy, error, run } = useAttempt();

  async function start(): Promise<void> {
    const task = await send<TaskSummary>(`/api/examples/${name}`, { id, timeZone: timeZone() });
    router.push(`/tasks/${task.id}`);
  }

  return (
    <li>
      <button
        type="button"
        disabled={busy}
        onClick={() => run(start)}
        className="group w-full overflow-hidden rounded-xl border bg-card text-left transition-colors hover:border-muted/50"
      >
        <svg aria-hidden="true" viewBox="0 0 238 120" className="w-full border-b">
          <rect x="20" y="21" width="198" height="7" rx="3.5" className="fill-line" />
          <rect x="20" y="37" width="122" height="7" rx="3.5" className="fill-line" />
          {BARS.map((height, index) => (
            <rect
              key={height}
              x={30 + 32 * index}
              y={120 - height}
              width="18"
              height={height}
              className="fill-accent"
            />
          ))}
        </svg>
        <span className="flex items-center justify-between gap-2 px-3.5 py-2.5 font-semibold">
          {t.server.example(name, title)}
          {busy ? <Spinner /> : <Play className="size-3.5 text-muted group-hover:text-accent" />}
        </span>
      </button>
      <ErrorLine className="mt-2">{error}</ErrorLine>
    </li>
  );
}

export function Examples({ examples }: { examples: Example[] }): ReactNode {
  if (examples.length === 0) return null;
  return (
    <section className="mt-12">
      <div className="mb-2.5 flex flex-wrap items-baseline gap-x-3">
        <h2 className="font-semibold">{t.home.examples}</h2>
        <p className="text-small text-muted">{t.home.recorded}</p>
      </div>
      <ul className="grid grid-cols-[repeat(auto-fill,238px)] gap-3 sm:grid-cols-3">
        {examples.map((example) => (
          <ExampleCard key={example.name} {...example} />
        ))}
      </ul>
    </section>
  );
}
