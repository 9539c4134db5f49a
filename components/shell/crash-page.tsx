import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Placeholder } from "@/components/ui/notice";

export function CrashPage({ error }: { error: Error }): ReactNode {
  return (
    <main className="h-dvh">
      <Placeholder icon={TriangleAlert} title={t.app.crashed} body={`${error.message}\n${t.app.crashedBody}`}>
        <Button onClick={() => location.reload()}>{t.app.reload}</Button>
      </Placeholder>
    </main>
  );
}
