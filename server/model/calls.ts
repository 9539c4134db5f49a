import { randomBytes } from "node:crypto";
import type { ReplyDelta, ToolCall } from "@/protocol/model";
import type { CallDelta, Echo, Fields } from "./chunk";
import { isObject, parseJson } from "./json";

interface OpenCall extends ToolCall {
  /** The host's index, which may be missing, start at 1, or be the same for every call. */
  slot: number | undefined;
  extra?: Fields;
}

/** Joins the pieces of a reply's tool calls. */
export class CallJoiner {
  private readonly calls: OpenCall[] = [];

  add(delta: CallDelta): ReplyDelta | undefined {
    const piece = {
      id: delta.id ?? "",
      slot: delta.index ?? undefined,
      name: delta.function?.name ?? "",
      arguments: delta.function?.arguments ?? "",
    };
    const isBare = !piece.id && !piece.name && !piece.arguments;
    // A signature in a delta of its own belongs to the latest call, even under an index that none has.
    let call = this.continuedBy(piece) ?? (isBare ? this.calls.at(-1) : undefined);
    if (!call) {
      call = { ...piece, arguments: "" };
      this.calls.push(call);
    }
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.arguments += piece.arguments;
    if (delta.extra_content) call.extra = { ...call.extra, ...delta.extra_content };
    if (!piece.name && !piece.arguments) return undefined;
    return { kind: "call", index: this.calls.indexOf(call), name: call.name, text: piece.arguments };
  }

  private continuedBy(piece: OpenCall): OpenCall | undefined {
    const inSlot = (call: OpenCall): boolean => piece.slot === undefined || call.slot === piece.slot;
    const sameId = (call: OpenCall): boolean => call.id === piece.id;
    const call = piece.id
      ? (this.calls.findLast((open) => inSlot(open) && (sameId(open) || !(open.id || open.name))) ??
        (piece.name ? undefined : this.calls.findLast(sameId)))
      : this.calls.findLast(inSlot);
    if (!call?.name || !piece.name) return call;
    // Where neither id nor index tells whole calls apart, a name after finished arguments does.
    const startsAnother =
      piece.name !== call.name || (piece.arguments.startsWith("{") && isObject(parseJson(call.arguments)));
    return startsAnother ? undefined : call;
  }

  finish(): { calls: ToolCall[]; extras: Echo["calls"] } {
    const calls: ToolCall[] = [];
    const extras: Echo["calls"] = {};
    for (const call of this.calls.filter((open) => open.name || open.arguments)) {
      const isUsable = call.id && !calls.some((earlier) => earlier.id === call.id);
      const id = isUsable ? call.id : `call_${randomBytes(12).toString("hex")}`;
      calls.push({ id, name: call.name, arguments: call.arguments.trim() ? call.arguments : "{}" });
      if (call.extra) extras[id] = call.extra;
    }
    return { calls, extras };
  }
}
