// What the page and its server say to each other. The routes are in server/routes.ts.
import type { ClassNames } from "../labels/label-map.js";
import type { Region } from "../regions/index.js";
import type { Unit } from "../thermal/frame.js";
import type { Patch } from "./patch.js";

export interface FrameAddress {
  /** The image's path below the folder, with forward slashes. */
  readonly image: string;
  readonly frame: number;
}

export function frameKey({ image, frame }: FrameAddress): string {
  return `${frame}:${image}`;
}

/** What stays the same while the server runs. */
export interface FolderDetails {
  /** Tells this folder's unsaved edits from another's in the browser's storage. */
  readonly id: string;
  readonly name: string;
  readonly labelsPath: string;
  readonly resultsPath: string;
  readonly simulated: boolean;
  readonly images: readonly string[];
  /** The image to show first: one that can be read, if there is such near the start. */
  readonly firstImage: string;
}

export interface LabelSummary extends FrameAddress {
  /** Changes whenever these labels do. */
  readonly revision: number;
  /** The indexes of the classes that have a pixel. */
  readonly classes: readonly number[];
  /** No pixel is unlabelled, so the labels are this frame's mask. */
  readonly complete: boolean;
}

export type ModelKind = "quick" | "full";

export interface JobProgress {
  readonly kind: "train" | "measure";
  readonly fraction: number;
  readonly phase: string;
}

/** The last finished run over the folder. */
export interface LastRun {
  readonly id: number;
  readonly model: ModelKind;
  /** Its model has not learned from the labels as they are now. */
  readonly outdated: boolean;
  /** A whole mask has been made, changed or removed since. */
  readonly lacksCorrections: boolean;
}

export interface Status {
  /** Grows whenever anything else here changes, also from one server to the next. */
  readonly version: number;
  readonly classes: ClassNames;
  readonly labelled: readonly LabelSummary[];
  /** Changes whenever labels or classes do, and with them the quick model. */
  readonly revision: number;
  /** Label files that cannot be used, and why. */
  readonly labelProblems: readonly string[];
  readonly job?: JobProgress;
  /** Why the last job failed. */
  readonly jobFailure?: string;
  readonly fullModel?: { readonly outdated: boolean };
  readonly run?: LastRun;
}

/** Comes with the frame's float32 values. */
export interface FrameDetails {
  readonly width: number;
  readonly height: number;
  readonly unit: Unit;
  readonly frames: number;
  /** The values for the ends of the palette, until the user chooses others. */
  readonly range: readonly [low: number, high: number];
  /** Degrees that are not measured but `assumed` or `estimated` say so. */
  readonly doubt?: string;
  /** The camera or format, and the capture time. */
  readonly description: string;
  readonly warnings: readonly string[];
}

/** Comes with a class index for each pixel. */
export interface LabelDetails {
  /** The `revision` when this copy was taken. */
  readonly revision: number;
}

export interface Edit extends FrameAddress {
  /** An edit that is sent again, because its answer was lost, is applied once. */
  readonly id: string;
  readonly patch: Patch;
}

export interface MaskRequest extends FrameAddress {
  /** The model that follows the strokes, or the one that the folder was measured with. */
  readonly model: "quick" | "run";
  /** Also send the probability of this class. */
  readonly probabilityOf?: number;
}

export interface RegionFigures extends Region {
  /** SVG path data, in pixels of the frame. */
  readonly outline: string;
}

/** Comes with a class index for each pixel, then, on request, a probability from 0 to 255 for each. */
export interface MaskDetails {
  /** With "none" no pixels come. */
  readonly source: "model" | "labels" | "none";
  readonly regions: readonly RegionFigures[];
  readonly confidence?: number;
  /** Why the model has nothing to say of this frame. */
  readonly problem?: string;
}

/** How far the search for the least certain frame has come. Asking again carries it on. */
export interface DoubtSearch {
  readonly checked: number;
  readonly total: number;
  readonly leastSure?: FrameAddress;
}

export interface ResultRow extends FrameAddress, Region {
  readonly confidence?: number;
  readonly corrected: boolean;
}

export interface Results {
  readonly rows: readonly ResultRow[];
  /** Files that were not measured, each with its reason. */
  readonly omissions: readonly string[];
  /** What should be known before the figures of a file are trusted. */
  readonly warnings: readonly string[];
}

export const DOWNLOADS = ["regions.csv", "regions.xlsx", "masks.zip", "model.json"] as const;
export type Download = (typeof DOWNLOADS)[number];

/** JSON with pixels attached. On the wire: the JSON's length in four bytes, the JSON, then the pixels. */
export interface Packet<Details> {
  readonly details: Details;
  readonly bytes: Uint8Array;
}

const LENGTH_BYTES = 4;

export function encodePacket({ details, bytes }: Packet<unknown>): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(details));
  const wire = new Uint8Array(LENGTH_BYTES + text.length + bytes.length);
  new DataView(wire.buffer).setUint32(0, text.length);
  wire.set(text, LENGTH_BYTES);
  wire.set(bytes, LENGTH_BYTES + text.length);
  return wire;
}

/** The pixels get a buffer of their own, which any typed array may view. */
export function decodePacket<Details>(wire: ArrayBuffer): Packet<Details> {
  const length = new DataView(wire).getUint32(0);
  const text = new TextDecoder().decode(new Uint8Array(wire, LENGTH_BYTES, length));
  return { details: JSON.parse(text), bytes: new Uint8Array(wire.slice(LENGTH_BYTES + length)) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
