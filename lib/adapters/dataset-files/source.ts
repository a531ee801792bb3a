import type { HubRepository } from "@/lib/adapters/hub";

/** Paths are absolute. The lists of `files` and `dataFiles` may hold globs. */
export type DatasetSource =
  | { kind: "path"; path: string; subset?: string }
  | { kind: "files"; files: Record<string, string[]> }
  | { kind: "hub"; name: string; subset?: string; revision?: string; dataFiles?: Record<string, string[]> };

export interface Progress {
  stage: string;
  /** Bytes. */
  done: number;
  total: number;
}

export interface OpenOptions {
  /** The splits wanted, which come back under these names. One that the source lacks is left out. */
  splits?: string[];
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** A Hub source's repository, if the caller has looked it up already. */
  repository?: HubRepository;
  /** Refuse any file that lies outside this folder once links are followed. */
  confineTo?: string;
}

export interface OpenedSplit {
  name: string;
  files: DataFile[];
  /** Batches of rows, each the JSON text of one object on one line. May be called again. */
  rows(): AsyncIterable<string[]>;
}

export interface OpenedDataset {
  splits: OpenedSplit[];
  /** The commit, for the Hub and its cache. */
  revision: string | null;
  /**
   * The source is one file, or names no splits. Its one split is returned whatever `splits` asked for,
   * and may stand for any.
   */
  singleSplit: boolean;
  /** Data files in the folder that belong to no split, or are in another format than their split. */
  unreadFiles: string[];
  close(): Promise<void>;
}

/** A file on disk, with what its reader needs to report on it. */
export interface DataFile {
  path: string;
  /** What the user calls it: its path inside the folder, archive or repository. */
  name: string;
  signal?: AbortSignal;
  /** Told how many bytes of the file have been read so far. */
  onRead?: (bytes: number) => void;
}

/** Which files make which split. */
export interface Layout {
  splits: Map<string, DataFile[]>;
  singleSplit?: boolean;
  revision?: string;
  unreadFiles?: string[];
}
