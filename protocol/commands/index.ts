import { ask } from "./ask";
import type { Command } from "./define";
import { job } from "./job";
import { makePdf } from "./make-pdf";
import { plan } from "./plan";
import { tools } from "./tools";

export const COMMANDS: readonly Command[] = [plan, ask, makePdf, job, tools];

export const findCommand = (name: string): Command | undefined => COMMANDS.find((command) => command.name === name);
