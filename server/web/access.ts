import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { Store } from "@/server/store/store";
import type { Accounts } from "./accounts";

/** The id of the first account. The local token acts as this user, even before the account exists. */
export const OWNER = "owner";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
const matches = (given: string, expected: string): boolean => timingSafeEqual(digest(given), digest(expected));

/** Tells who is calling. */
export class Access {
  readonly localToken: string;
  readonly setupCode: string;
  private loading?: Promise<Accounts>;

  constructor(
    private readonly store: Store,
    readonly publicUrl: URL | undefined,
  ) {
    this.localToken = store.secrets.derive("local token").toString("base64url");
    this.setupCode = store.secrets.derive("setup code").toString("hex", 0, 10);
  }

  /** Loaded on first use: it is slow to load, and the command line never needs it. */
  accounts(): Promise<Accounts> {
    this.loading ??= import("./accounts").then(({ openAccounts }) => openAccounts(this.store, OWNER, this.publicUrl));
    return this.loading;
  }

  async needsSetup(): Promise<boolean> {
    // The account row is written last, so a user without one is a set-up that was cut short.
    return (await this.store.db.account.count()) === 0;
  }

  isSetupCode(code: string): boolean {
    return matches(code.trim().toLowerCase(), this.setupCode);
  }

  async userOf({ authorization, cookie }: IncomingHttpHeaders): Promise<string | undefined> {
    if (authorization?.startsWith("Bearer "))
      return matches(authorization.slice(7), this.localToken) ? OWNER : undefined;
    return cookie ? (await this.accounts()).userOf(new Headers({ cookie })) : undefined;
  }
}
