import type { ReactNode } from "react";
import { TaskPage } from "@/components/task/task-page";

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <TaskPage key={id} id={id} />;
}
