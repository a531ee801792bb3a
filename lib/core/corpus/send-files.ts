import { inLanes } from "./lanes";

export const FILES_PER_OFFER = 2000;
const AT_ONCE = 4;

export interface OfferedFile {
  path: string;
  size: number;
  stamp: string;
  origin?: string;
}

export interface WantedFile {
  index: number;
  source: number;
  offset: number;
}

export interface Sender<File> {
  offer(files: OfferedFile[]): Promise<{ wanted: WantedFile[]; paths: string[] }>;
  send(file: File, wanted: WantedFile): Promise<{ changed: boolean }>;
  onProgress?(done: number, total: number): void;
}

/** The client's side of an upload, for the browser and the command line: only what the corpus lacks is sent. */
export async function sendFiles<File extends OfferedFile>(
  files: File[],
  { offer, send, onProgress }: Sender<File>,
) {
  const paths: string[] = [];
  let changed = 0;
  for (let start = 0; start < files.length; start += FILES_PER_OFFER) {
    const some = files.slice(start, start + FILES_PER_OFFER);
    const answer = await offer(some.map(({ path, size, stamp, origin }) => ({ path, size, stamp, origin })));
    paths.push(...answer.paths);
    let done = start + some.length - answer.wanted.length;
    await inLanes(answer.wanted, AT_ONCE, async (wanted) => {
      if ((await send(some[wanted.index] as File, wanted)).changed) changed++;
      onProgress?.(++done, files.length);
    });
  }
  return { paths, changed };
}
