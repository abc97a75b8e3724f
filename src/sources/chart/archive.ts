// A packaged chart: a gzipped tar of one directory.
import { packTar, unpackTar } from "modern-tar";
import { errorMessage, InputError, joinPaths, TOO_MUCH_INPUT } from "../../data/mod.ts";
import type { ChartFiles } from "./files.ts";

/**
 * Returns the files of an archive, and takes their size from `room`. Throws an InputError if it is
 * damaged, or if the room runs out.
 */
export async function unpack(
  name: string,
  archive: Uint8Array,
  room: { bytes: number },
): Promise<ChartFiles> {
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      room.bytes -= chunk.length;
      if (room.bytes < 0) throw new InputError(TOO_MUCH_INPUT);
      controller.enqueue(chunk);
    },
  });
  try {
    const tar = streamOf(archive).pipeThrough(new DecompressionStream("gzip")).pipeThrough(meter);
    const entries = await unpackTar(await new Response(tar).bytes(), { strict: true });
    return new Map(
      entries.filter(({ header }) => header.type === "file").map(({ header, data }) => [
        cleanName(header.name),
        data ?? new Uint8Array(),
      ]),
    );
  } catch (error) {
    throw new InputError(`${name} cannot be unpacked: ${errorMessage(error)}`);
  }
}

/** helm also takes the separator of Windows. */
function cleanName(name: string): string {
  const path = name.replaceAll("\\", "/");
  if (path.startsWith("/") || path.split("/").includes("..")) {
    throw new InputError("it has a path that leads out of it");
  }
  return joinPaths(path);
}

export async function pack(files: ChartFiles): Promise<Uint8Array> {
  const tar = await packTar(
    [...files].map(([name, body]) => ({ header: { name, size: body.length }, body })),
  );
  return new Response(streamOf(tar).pipeThrough(new CompressionStream("gzip"))).bytes();
}

function streamOf(bytes: Uint8Array): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new Blob([bytes.slice()]).stream();
}
