import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { t } from "@/components/text";

export default function Panes({ left, right }: { left: ReactNode; right: ReactNode }): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: "task", onlySaveAfterUserInteractions: true });
  return (
    <Group defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel id="thread" defaultSize="43%" minSize={360}>
        {left}
      </Panel>
      <Separator
        aria-label={t.task.divider}
        className="my-7 w-0.5 rounded-full transition-colors hover:bg-accent data-[separator=active]:bg-accent"
      />
      <Panel id="computer" minSize={400}>
        <div className="h-full py-3 pr-3">
          <div className="h-full overflow-hidden rounded-2xl border bg-card">{right}</div>
        </div>
      </Panel>
    </Group>
  );
}
