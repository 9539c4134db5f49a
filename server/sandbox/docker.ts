import { Duplex, PassThrough } from "node:stream";
import type Docker from "dockerode";
import type { Problem } from "@/protocol/api";
import { RUNTIME, SANDBOXED_FLAG, TOOLKIT } from "@/protocol/link/places";
import { WORKSPACE } from "@/protocol/tree";
import { type DaemonProcess, type Driver, keepEnd, MAX_PROCESSES } from "./driver";

const LABEL = "handiwork.instance";
const MAX_CPUS = 2;
const NOT_FOUND = 404;
const ALREADY_GOING = 409;

const unless =
  (...statuses: number[]) =>
  (error: { statusCode?: number }): undefined => {
    if (!statuses.includes(error.statusCode ?? 0)) throw error;
  };

export interface DockerOptions {
  docker: Docker;
  image: string;
  /** Tells this data folder's containers and volumes from others on the same engine. */
  instance: string;
  memoryMb: number;
}

export class DockerDriver implements Driver {
  readonly name = "docker";
  private cpus?: number;

  constructor(private readonly options: DockerOptions) {}

  private nameOf(volume: string): string {
    return `handiwork-${this.options.instance}-${volume}`;
  }

  async start(volume: string): Promise<DaemonProcess> {
    const { docker, image, instance, memoryMb } = this.options;
    const Labels = { [LABEL]: instance };
    // The engine refuses a limit above what it has.
    this.cpus ??= Math.min(MAX_CPUS, (await docker.info()).NCPU);
    await docker.createVolume({ Name: this.nameOf(volume), Labels });
    const container = await docker.createContainer({
      Image: image,
      Entrypoint: [`${TOOLKIT}/start`],
      Cmd: [SANDBOXED_FLAG],
      User: "1000:1000",
      Hostname: "sandbox",
      WorkingDir: "/",
      Labels,
      // Stdin closes when the host goes away, which ends the daemon and so the container.
      OpenStdin: true,
      StdinOnce: true,
      AttachStdin: true,
      AttachStdout: true,
      AttachStderr: true,
      HostConfig: {
        Init: true,
        AutoRemove: true,
        NetworkMode: "none",
        // Otherwise the engine would write the whole link to disk.
        LogConfig: { Type: "none", Config: {} },
        CapDrop: ["ALL"],
        SecurityOpt: ["no-new-privileges"],
        Memory: memoryMb * 1024 ** 2,
        MemorySwap: memoryMb * 1024 ** 2,
        NanoCpus: this.cpus * 1e9,
        PidsLimit: MAX_PROCESSES,
        ShmSize: 256 * 1024 ** 2,
        Ulimits: [{ Name: "core", Soft: 0, Hard: 0 }],
        Tmpfs: { [RUNTIME]: "mode=1777,size=16m" },
        Mounts: [{ Type: "volume", Source: this.nameOf(volume), Target: WORKSPACE }],
      },
    });
    const kill = (): Promise<void> => this.removeContainer(container.id);
    try {
      const attached = await container.attach({ hijack: true, stream: true, stdin: true, stdout: true, stderr: true });
      const [stdout, stderr] = [new PassThrough(), new PassThrough()];
      docker.modem.demuxStream(attached, stdout, stderr);
      attached.on("end", () => stdout.end());
      await container.start();
      return { pipe: Duplex.from({ readable: stdout, writable: attached }), errors: keepEnd(stderr), kill };
    } catch (error) {
      await kill();
      throw error;
    }
  }

  async hasVolume(volume: string): Promise<boolean> {
    return Boolean(await this.options.docker.getVolume(this.nameOf(volume)).inspect().catch(unless(NOT_FOUND)));
  }

  async removeVolume(volume: string): Promise<void> {
    await this.options.docker.getVolume(this.nameOf(volume)).remove().catch(unless(NOT_FOUND));
  }

  async sweep(keep: ReadonlySet<string>): Promise<void> {
    const { docker, instance } = this.options;
    const filters = { label: [`${LABEL}=${instance}`] };
    for (const { Id } of await docker.listContainers({ all: true, filters })) await this.removeContainer(Id);
    for (const { Name } of (await docker.listVolumes({ filters })).Volumes ?? []) {
      const volume = Name.slice(this.nameOf("").length);
      if (!keep.has(volume)) await this.removeVolume(volume);
    }
  }

  private async removeContainer(id: string): Promise<void> {
    const container = this.options.docker.getContainer(id);
    await container.remove({ force: true }).catch(unless(NOT_FOUND, ALREADY_GOING));
    await container.wait({ condition: "removed" }).catch(unless(NOT_FOUND));
  }

  explain(failure: string): Problem {
    if (/no such image/i.test(failure)) {
      return {
        cause: "The Docker engine does not have the sandbox image.",
        fix: "Run `npm start` again: it builds the image.",
      };
    }
    return {
      cause: `Docker could not start a sandbox: ${failure}.`,
      fix: "Check that the engine is running and has free disk space.",
    };
  }
}
