import { phaseOf, type SlurmStatus, UNSEEN } from "./states";

// Explicit text formats, because the JSON ones change between releases. Free text comes last.
export const SQUEUE_FIELDS =
  "JobID:|,Name:|,State:|,RestartCnt:|,exit_code:|,BatchHost:|,StartTime:|,EndTime:|,Reason:|";
export const SACCT_FIELDS = "JobID,JobName,State,ExitCode,Start,End,NodeList";

export interface Sighting {
  slurmId: string;
  name: string;
  status: SlurmStatus;
}

const given = (text = "") => (/^(|\(null\)|n\/a|none|none assigned|unknown)$/i.test(text) ? null : text);
/** With SLURM_TIME_FORMAT=%s, since Slurm's own times have no zone. */
const moment = (text = "") => (/^\d{9,11}$/.test(text) ? new Date(Number(text) * 1000).toISOString() : null);

function rows(output: string): string[][] {
  const lines = output.split("\n").map((line) => line.split("|").map((field) => field.trim()));
  return lines.filter(([id = "", , state]) => /^\d+$/.test(id) && state);
}

export function readSqueue(output: string): Sighting[] {
  return rows(output).map(
    ([slurmId = "", name = "", state = "", restarts, wait, node, start, end, reason]) => {
      const phase = phaseOf(state);
      // squeue's exit code is a raw wait status: 768 for `exit 3`.
      const ending = phase === "ended" && { exitCode: (Number(wait) >> 8) & 255, signal: Number(wait) & 127 };
      // A waiting job's times are estimates.
      const placed = phase !== "pending" && {
        node: given(node),
        startedAt: moment(start),
        endsAt: moment(end),
      };
      const seen = { phase, state, reason: given(reason), restarts: Number(restarts) || 0 };
      return { slurmId, name, status: { ...UNSEEN, ...seen, ...ending, ...placed } };
    },
  );
}

/** Only endings count: accounting lags, and can show a job as running that the controller has lost. */
export function readSacct(output: string): Sighting[] {
  return rows(output).flatMap(([slurmId = "", name = "", words = "", exit = "", start, end, node]) => {
    const [state = ""] = words.split(" ");
    if (phaseOf(state) !== "ended") return [];
    const [exitCode = null, signal = null] = exit.split(":").map(Number);
    const placed = { node: given(node), startedAt: moment(start), endsAt: moment(end) };
    return {
      slurmId,
      name,
      status: { ...UNSEEN, phase: "ended" as const, state, exitCode, signal, ...placed },
    };
  });
}

/** A time of `scontrol show`. "UNLIMITED" is Infinity. */
export function readMinutes(output: string, field: string): number {
  const [, days = 0, hours, minutes] =
    new RegExp(`\\b${field}=(?:(\\d+)-)?(\\d+):(\\d+):`).exec(output) ?? [];
  return hours ? (Number(days) * 24 + Number(hours)) * 60 + Number(minutes) : Infinity;
}

/** A partition's limits, from `scontrol show partition`. */
export function readPartition(output: string): { minutes: number; fewestNodes: number; nodes: number } {
  const count = (field: string) => Number(new RegExp(`\\b${field}=(\\d+)`).exec(output)?.[1] ?? Number.NaN);
  return {
    minutes: readMinutes(output, "MaxTime"),
    fewestNodes: count("MinNodes") || 0,
    nodes: Math.min(count("MaxNodes") || Infinity, count("TotalNodes") || Infinity),
  };
}
