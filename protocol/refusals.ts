import { formatBytes } from "./format";
import { LIMITS } from "./limits";

/** Why a request can be refused. The API sends the code beside the words, so that a client can use its own language. */
export const REFUSALS = {
  invalid: (fault: string) => fault,
  signIn: () => "Sign in, or send a valid token.",
  alreadySetUp: () => "The owner's account exists already. Sign in instead.",
  wrongCode: () => "That is not the set-up code. It is in the link that `npm start` prints.",
  noRoute: () => "There is no such route. /api/openapi.json lists them.",
  requestTooLarge: (limit: string) => `The request is over ${limit}. Attach long text as a file.`,
  diskFull: () => "The server's disk is full.",
  internal: () => "The server hit an error. Its log has the cause.",
  stopping: () => "The server is stopping. Try again once it is back.",

  noConnection: () => "There is no such model connection.",
  modelGone: () => "That model is no longer connected. Choose another.",
  setByEnvironment: () => "This model is set by environment variables. Change it there.",
  keyNeeded: () => "The address has changed, so enter the API key again.",
  modelHost: (fault: string) => fault,

  noTask: () => "There is no such task.",
  noExample: (known: string) => `There is no such example. Try: ${known}.`,
  noEvent: (last: string) => `The task has no such event. Its events are numbered from 1 to ${last}.`,
  notAMessage: () => "That event is not a message, so it cannot be replaced.",
  noShare: () => "This link does not exist, or its owner has turned it off.",

  uploadGone: () => "An attachment is not on the server. Attach it again.",
  fileTooLarge: () => `The file is over the limit of ${formatBytes(LIMITS.fileBytes)}.`,
  needsName: () => "The file needs a name.",
  noBlob: () => "This task has no such file.",
  noFile: (path: string) => `There is no ${path}.`,
  exists: (path: string) => `${path} exists already.`,
  changed: (path: string) => `${path} has changed since you opened it.`,
  notAFolder: (path: string) => `${path} is not a folder.`,
  isAFolder: (path: string) => `${path} is a folder.`,
  intoItself: (path: string) => `${path} cannot be moved into itself.`,
  nameTooLong: () => "That name is too long.",
  keptByServer: (path: string) => `${path} is kept current by Handiwork and cannot be changed.`,
  untracked: (name: string) => `Folders named ${name} stay out of the history. Use the terminal for them.`,
  notInHistory: (path: string) => `The history does not hold the content of ${path}. Use the terminal for it.`,
  tooManyFiles: () => "The workspace has as many files as it can hold. Delete some first.",
  sandboxLost: () => "The sandbox stopped unexpectedly, so nothing was changed. Try again.",
} satisfies Record<string, (subject: string) => string>;

export type RefusalCode = keyof typeof REFUSALS;
type Status = 400 | 401 | 403 | 404 | 409 | 413 | 500 | 502 | 503;

export class Refusal extends Error {
  constructor(
    readonly status: Status,
    readonly code: RefusalCode,
    readonly subject = "",
  ) {
    super(REFUSALS[code](subject));
  }

  toJSON(): { error: string; code: RefusalCode; subject?: string } {
    return { error: this.message, code: this.code, subject: this.subject || undefined };
  }
}

export function refuse(status: Status, code: RefusalCode, subject?: string): never {
  throw new Refusal(status, code, subject);
}
