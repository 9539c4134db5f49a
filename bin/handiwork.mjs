#!/usr/bin/env node
// Sets up whatever the command needs and is missing, then becomes the command.
import "../scripts/setup/supported.mjs";
import { setUpSandbox } from "../scripts/setup/sandbox.mjs";
import { server } from "../scripts/setup/server.mjs";
import { setUp } from "../scripts/setup/steps.mjs";
import { web } from "../scripts/setup/web.mjs";

const args = process.argv.slice(2);
const command = args.includes("--help") || args.includes("-h") ? "help" : (args[0] ?? "help");
const serves = command === "serve";
const runsTasks = serves || (["run", "resume"].includes(command) && !process.env.HANDIWORK_URL);

// The app starts without a sandbox too, and shows what is wrong.
const [built] = await Promise.all([setUp(serves ? [server, web] : [server]), runsTasks && setUpSandbox(process.env)]);
if (!built) process.exit(1);

await import(new URL("../dist/server/main.js", import.meta.url).href);
