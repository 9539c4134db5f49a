import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { type Blobs, openFolderBlobs } from "./blobs";
import { Connections, type EnvironmentModel } from "./connections";
import { Events } from "./events";
import { Feed } from "./feed";
import { PrismaClient } from "./generated/client";
import { Inbox } from "./inbox";
import { migrate } from "./migrate";
import { Results } from "./results";
import { Search } from "./search";
import { Secrets } from "./secrets";
import { Shares } from "./shares";
import { Tasks } from "./tasks";
import { Uploads } from "./uploads";

export interface Store {
  db: PrismaClient;
  secrets: Secrets;
  blobs: Blobs;
  feed: Feed;
  tasks: Tasks;
  events: Events;
  inbox: Inbox;
  uploads: Uploads;
  connections: Connections;
  results: Results;
  search: Search;
  shares: Shares;
}

export interface StoreOptions {
  dataDir: string;
  secret?: string;
  model?: EnvironmentModel;
}

/** The caller holds the data folder's lock. */
export async function openStore({ dataDir, secret, model }: StoreOptions): Promise<Store> {
  const file = join(dataDir, "handiwork.db");
  // SQLite gives its side files the same mode.
  if (!existsSync(file)) writeFileSync(file, "", { mode: 0o600 });
  migrate(file);
  // Without a timeout, inserts that follow one SQLITE_BUSY are acknowledged and never reach the disk.
  const db = new PrismaClient({ adapter: new PrismaLibSql({ url: pathToFileURL(file).href, timeout: 5000 }) });
  // What is deleted is overwritten, and not left in the file's free pages.
  await db.$queryRaw`PRAGMA secure_delete = ON`;
  const secrets = Secrets.open(dataDir, secret);
  const blobs = await openFolderBlobs(join(dataDir, "blobs"));
  const feed = new Feed();
  return {
    db,
    secrets,
    blobs,
    feed,
    tasks: new Tasks(db, feed),
    events: new Events(db),
    inbox: new Inbox(db),
    uploads: new Uploads(db, blobs),
    connections: new Connections(db, secrets, model),
    results: new Results(db),
    search: new Search(db),
    shares: new Shares(db, feed),
  };
}
