import { request, send, withQuery } from "@/components/client/api";
import { socket } from "@/components/client/socket";
import type { Edited, FileEdit, Upload } from "@/protocol/api";
import type { Thread } from "@/protocol/thread";

/** If the socket is down, the page catches up when it is back. */
const CATCH_UP_MS = 3000;

/** Resolves once the page's own log has the edit too, so that whatever is shown next includes it. */
export async function applyEdit(api: string, thread: Thread, edit: FileEdit): Promise<Edited> {
  const edited = await send<Edited>(`${api}/files`, edit);
  await new Promise<void>((resolve) => {
    const check = (): void => void (thread.seq >= edited.seq && done());
    const timer = setTimeout(done, CATCH_UP_MS);
    function done(): void {
      clearTimeout(timer);
      socket.off("events", check);
      resolve();
    }
    socket.on("events", check);
    check();
  });
  return edited;
}

export async function writeFile(
  api: string,
  thread: Thread,
  path: string,
  body: Blob,
  base: string | null,
): Promise<Edited> {
  const headers = { "content-type": "application/octet-stream" };
  const upload: Upload = await (
    await request(withQuery("/api/uploads", { name: "file" }), { method: "POST", headers, body })
  ).json();
  return applyEdit(api, thread, { op: "write", path, upload: upload.id, base });
}
