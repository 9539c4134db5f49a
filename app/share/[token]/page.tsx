import type { ReactNode } from "react";
import { SharedPage } from "@/components/share/shared-page";

export default async function Page({ params }: { params: Promise<{ token: string }> }): Promise<ReactNode> {
  const { token } = await params;
  return <SharedPage key={token} token={token} />;
}
