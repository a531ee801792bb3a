import type { Tone } from "@/components/ui/tone";
import type { DocumentStatus, ProfileName, RemovalReason } from "@/lib/core/corpus/document";

export const PROFILE_LABELS: Record<ProfileName, string> = {
  standard: "Standard",
  "traclm-v2": "TRACLM v2",
  "traclm-v1": "TRACLM v1",
};

export const PROFILE_HINTS: Record<ProfileName, string> = {
  standard:
    "Removes running headers and footers, contents, references, acknowledgments and indexes, mends broken words, and keeps letter case.",
  "traclm-v2": "Lower case and single spaces, without contents, references or acknowledgments.",
  "traclm-v1": "Lower case and single spaces. Nothing is removed.",
};

export const STATUS_LOOKS: Record<DocumentStatus, { label: string; tone: Tone }> = {
  ready: { label: "Ready", tone: "success" },
  waiting: { label: "Waiting", tone: "info" },
  held: { label: "Held back", tone: "warning" },
  excluded: { label: "Excluded", tone: "neutral" },
  duplicate: { label: "Duplicate", tone: "neutral" },
  superseded: { label: "Superseded", tone: "neutral" },
  failed: { label: "Failed", tone: "danger" },
};

export const REMOVAL_LABELS: Record<RemovalReason, string> = {
  margin: "Header or footer",
  contents: "Table of contents",
  references: "References",
  acknowledgments: "Acknowledgments",
  index: "Index",
  "blank-page": "Blank page notice",
};

/** An address with those of the parameters that are set. */
export function withQuery(path: string, parameters: Record<string, string | number | undefined>): string {
  const set = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return set.length > 0 ? `${path}?${new URLSearchParams(set)}` : path;
}
