import { t } from "@/components/text";
import type { Action, Call } from "@/protocol/action";
import { LIMITS } from "@/protocol/limits";

const FLOOD_CHARACTERS = 8000;
const [PLAIN, PROMPT, BRIGHT, MUTED] = ["\x1b[0m", "\x1b[93m", "\x1b[0;97m", "\x1b[0;90m"];

/** Shows control characters as their symbols, so that a command cannot hide part of itself. */
const visible = (text: string): string =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  text.replace(/[\x00-\x08\x0b-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));

/** What a terminal shows of a shell call. As the call goes on, the text only grows at its end. */
export function transcript({ command, raw }: Call, action: Action | undefined, liveOutput = ""): string {
  const typed = `${PROMPT}$ ${BRIGHT}${visible((command || raw).trim())}`;
  if (!action) return typed;
  const head = `${typed}${PLAIN}\n`;
  if (!action.result) {
    // Once the start of the output is being dropped, each update repaints the screen, so it is kept short.
    return head + (liveOutput.length < LIMITS.screenCharacters ? liveOutput : liveOutput.slice(-FLOOD_CHARACTERS));
  }

  const { text, detail } = action.result;
  const length = detail?.tool === "bash" ? detail.outputLength : 0;
  const output = text.slice(0, length);
  const remark = text.slice(length).trim() || (output === "" ? t.computer.noOutput : "");
  const gap = output === "" || output.endsWith("\n") ? "" : "\n";
  return head + output + (remark && gap + MUTED + remark);
}
