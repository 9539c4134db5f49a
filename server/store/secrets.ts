import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CIPHER = "aes-256-gcm";

/** Everything secret derives from one value, which is kept outside the database. */
export class Secrets {
  private constructor(private readonly root: string) {}

  static open(folder: string, fromEnvironment: string | undefined): Secrets {
    if (fromEnvironment) return new Secrets(fromEnvironment);
    const file = join(folder, "secret");
    if (!existsSync(file)) {
      writeFileSync(`${file}.new`, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
      renameSync(`${file}.new`, file);
    }
    return new Secrets(readFileSync(file, "utf8").trim());
  }

  derive(purpose: "sessions" | "cookie name" | "local token" | "setup code" | "model keys"): Buffer {
    return Buffer.from(hkdfSync("sha256", this.root, "handiwork", purpose, 32));
  }

  seal(text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.derive("model keys"), nonce);
    const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
    return [nonce, cipher.getAuthTag(), sealed].map((part) => part.toString("base64")).join(".");
  }

  /** Undefined if it was sealed under another secret. */
  unseal(stored: string): string | undefined {
    const [nonce, tag, sealed] = stored.split(".").map((part) => Buffer.from(part, "base64"));
    if (!nonce || !tag || !sealed) return undefined;
    try {
      const decipher = createDecipheriv(CIPHER, this.derive("model keys"), nonce).setAuthTag(tag);
      return Buffer.concat([decipher.update(sealed), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}
