import { MessageSquare } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import useSWR from "swr";
import { get, withQuery } from "@/components/client/api";
import { useSettled } from "@/components/client/hooks";
import { t } from "@/components/text";
import { Palette } from "@/components/ui/palette";
import type { TaskMatches } from "@/protocol/api";
import { dayName } from "./day-name";

export default function SearchDialog({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const [query, setQuery] = useState("");
  const q = useSettled(query.trim(), 80);
  const { data, error } = useSWR<TaskMatches, Error>(withQuery("/api/search", { q }), get, {
    keepPreviousData: true,
    dedupingInterval: 0,
  });

  const items = (data?.matches ?? []).map(({ task, excerpt }) => ({
    key: task.id,
    choose: () => router.push(`/tasks/${task.id}`),
    content: (
      <>
        <MessageSquare className="text-muted" />
        <span className="min-w-0 flex-1">
          <span className="block truncate">{task.title}</span>
          <span className="block truncate text-small text-muted">{excerpt}</span>
        </span>
        <span className="shrink-0 text-small text-muted">{dayName(task.updatedAt)}</span>
      </>
    ),
  }));
  const empty = error?.message ?? (data ? (q ? t.app.noMatches : t.search.empty) : t.app.loading);
  return (
    <Palette
      title={t.search.title}
      placeholder={t.search.placeholder}
      query={query}
      onQuery={setQuery}
      items={error ? [] : items}
      empty={empty}
      onClose={onClose}
    />
  );
}
