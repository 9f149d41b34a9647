// What the page and its server say to each other. The routes are in server/routes.ts.

import type { Changes as FolderChanges } from "../batch/index.js";
import type { ClassNames, Outline, Roi, Vertex } from "../labels/index.js";
import type { NetworkName } from "../pretrained/index.js";
import type { MeasureOptions, Region } from "../regions/index.js";
import type { ReadOptions, Recording, Unit } from "../thermal/index.js";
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
  /** The image to show first: one that can be read, if there is such near the start. */
  readonly firstImage: string;
}

/** Each image's name, and a stamp that changes with its file and with the way in which it is read. */
export type ImageList = readonly (readonly [image: string, stamp: number])[];

export interface LabelSummary extends FrameAddress {
  /** Changes whenever these labels do. */
  readonly revision: number;
  /** The indexes of the classes that have a pixel. */
  readonly classes: readonly number[];
  /** No pixel is unlabelled, so the labels are this frame's mask. */
  readonly complete: boolean;
}

/** With `none`, only drawn regions and the threshold are measured. */
export const MODEL_KINDS = ["quick", "full", "saved", "none"] as const;
export type ModelKind = (typeof MODEL_KINDS)[number];

export type RegionOptions = Pick<MeasureOptions, "above" | "below" | "split" | "minPixels">;

/** How the folder is read and measured. Most are the commands' options of the same name. */
export interface Settings extends ReadOptions, RegionOptions {
  readonly model?: ModelKind;
  /** One set of drawn regions serves every image. */
  readonly sharedRois?: boolean;
}

/** Files that the user hands to the studio, which keeps a copy. */
export const ATTACHMENTS = ["fieldLog", "savedModel"] as const;
export type Attachment = (typeof ATTACHMENTS)[number];

/** A pretrained network's weights. */
export interface WeightsState {
  readonly title: string;
  readonly licence: string;
  readonly bytes: number;
  readonly ready: boolean;
  /** During the download: how much has come, from 0 to 1. */
  readonly fraction?: number;
  readonly failure?: string;
}

export const SUGGESTIONS = 5;

/** How far the backbone has come with the frames that the quick model needs. */
export interface FeatureState {
  /** The keys of the frames whose features are at hand. */
  readonly frames: readonly string[];
  /** The labelled frames that lack them still. */
  readonly examplesLeft: number;
  /** The share of the folder's sample that has them. */
  readonly sampled: number;
  /** The few frames that best cover that sample, once it is complete. */
  readonly suggestions: readonly FrameAddress[];
}

export interface JobProgress {
  readonly kind: "train" | "measure";
  readonly fraction: number;
  readonly phase: string;
}

export interface Status {
  /** Grows whenever anything else here changes, also from one server to the next. */
  readonly version: number;
  /** Changes with all that results depend on: images, labels, classes, drawn regions and settings. */
  readonly revision: number;
  /** Changes with the `ImageList`. */
  readonly imagesStamp: number;
  readonly classes: ClassNames;
  readonly labelled: readonly LabelSummary[];
  /** Label files that cannot be used, and why. */
  readonly labelProblems: readonly string[];
  readonly settings: Settings;
  /** The names of the attached files. */
  readonly attached: Partial<Record<Attachment, string>>;
  /** Rows and images that the field log does not pair, and other faults of the study's own files. */
  readonly settingProblems: readonly string[];
  readonly hasRois: boolean;
  /** The images that have drawn regions of their own. */
  readonly drawnOn: readonly string[];
  /** The backbone is absent if the studio was started without it. */
  readonly weights: Partial<Record<NetworkName, WeightsState>>;
  readonly features?: FeatureState;
  readonly job?: JobProgress;
  /** Why the last job failed. */
  readonly jobFailure?: string;
  readonly hasFullModel: boolean;
  /** Changes whenever a run finishes in the folder of results, whoever made it. Absent before the first. */
  readonly resultsStamp?: number;
}

/** What holds for all frames of a file. */
export interface ImageDetails
  extends Pick<Recording, "frames" | "picture" | "adjustable" | "basis" | "settings" | "warnings"> {
  /** The camera, or else the format. */
  readonly source: string;
  readonly hasPhoto: boolean;
  /** The reading options and other columns that the field log gives this image. */
  readonly logged: Readonly<Record<string, unknown>>;
}

/** Comes with the frame's float32 values. */
export interface FrameDetails {
  readonly width: number;
  readonly height: number;
  readonly unit: Unit;
  readonly time?: string;
  /** The values for the ends of the palette, until the user chooses others. */
  readonly range: readonly [low: number, high: number];
}

/** Comes with a class index for each pixel. */
export interface LabelDetails {
  /** The status's `revision` when this copy was taken. */
  readonly revision: number;
}

export interface Edit extends FrameAddress {
  /** An edit that is sent again, because its answer was lost, is applied once. */
  readonly id: string;
  /** The size of the frame that it was painted on. */
  readonly pixels: number;
  readonly patch: Patch;
}

export interface MaskRequest extends FrameAddress {
  /** Send the mask in the folder of results, and not the one that follows the strokes. */
  readonly measured?: boolean;
  /** Also send the probability of this class. */
  readonly probabilityOf?: number;
}

export interface RegionFigures extends Region {
  /** SVG path data, in pixels of the frame. */
  readonly outline: string;
}

/**
 * Comes with up to three planes of a byte a pixel: the classes that are measured, the classes before the threshold
 * and the least size cut them and, on request, a probability from 0 to 255. A threshold alone has only the first.
 */
export interface MaskDetails {
  /** Whether the frame's labels are laid over it. They are not over a command's results, nor without a model. */
  readonly takesLabels: boolean;
  /** The mask is in the labels' classes and fits the image as it is now, so it may become its labels. */
  readonly acceptable: boolean;
  /** A row for each class, then for each drawn region. */
  readonly regions: readonly RegionFigures[];
  /** With `split`: the class and the middle of each object. */
  readonly objects?: readonly Pick<Region, "classIndex" | "part" | "centroid">[];
  readonly confidence?: number;
  /** Why the model has nothing to say of this frame, or why a measured mask may not fit it. */
  readonly problem?: string;
}

/** Adds, changes or, without a `roi`, removes the drawn region of this name. */
export interface RoiChange {
  readonly image: string;
  readonly name: string;
  readonly roi?: Roi;
}

/** What the user has shown of one object, in pixels of the frame. */
export interface Prompt {
  readonly box?: readonly [Vertex, Vertex];
  readonly points: readonly { readonly x: number; readonly y: number; readonly inside: boolean }[];
}

export interface OutlineRequest extends FrameAddress {
  /** Without one, the frame is only made ready. */
  readonly prompt?: Prompt;
  /** Look closely at a small box, which takes longer the first time. */
  readonly zoom: boolean;
}

/** Comes with a byte a pixel: 1 inside the object. */
export interface OutlineDetails {
  readonly outline: string;
}

/** How far the search for the least certain frame has come. Asking again carries it on. */
export interface DoubtSearch {
  readonly checked: number;
  readonly total: number;
  readonly leastSure?: FrameAddress;
}

type Figures = "pixels" | "unit" | "mean" | "median" | "sd" | "min" | "max" | "count" | "clipped";

export interface ResultRow
  extends FrameAddress,
    Pick<Region, "class" | "classIndex" | "part" | "drawn" | "time" | Figures> {
  readonly inVideo: boolean;
  /** From the start of its video. */
  readonly seconds?: number;
  readonly confidence?: number;
  readonly doubtful?: boolean;
  readonly corrected?: boolean;
  /** The field log's own columns. */
  readonly fields?: Readonly<Record<string, string>>;
}

export const DOWNLOADS = ["regions.csv", "regions.xlsx", "profiles.csv", "masks.zip", "model.json"] as const;
export type Download = (typeof DOWNLOADS)[number];

export interface Results {
  readonly rows: readonly ResultRow[];
  /** Absent if a command wrote them. */
  readonly model?: ModelKind;
  /** What training found of the full model, as sentences. */
  readonly aboutModel: readonly string[];
  readonly downloads: readonly Download[];
  readonly hasReport: boolean;
  /** Files that were not measured, each with its reason. */
  readonly omissions: readonly string[];
  /** What should be known before the figures of a file are trusted. */
  readonly warnings: readonly string[];
}

/** How the models and the results differ from the folder as it is now. */
export interface Changes extends FolderChanges {
  /** The labelled images are no longer those that these models were trained on. */
  readonly outdatedModels: readonly ("full" | "run")[];
}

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

export function svgPath(parts: readonly Outline[]): string {
  return parts.flatMap(({ rings }) => rings.map((ring) => `M${ring.join(" ")}Z`)).join("");
}
