import * as v from "valibot";
import { applyFieldLog } from "../../batch/index.js";
import { readModelFile } from "../../batch/model-file.js";
import type { ModelsOption } from "../../batch/weights/index.js";
import { Pool, type Service } from "../../batch/workers/pool.js";
import { displayRange } from "../../plot/overlay/color-scale.js";
import { PALETTE_NAMES } from "../../thermal/index.js";
import {
  ATTACHMENTS,
  DOWNLOADS,
  encodePacket,
  type FrameDetails,
  type ImageDetails,
  type LabelDetails,
  MODEL_KINDS,
  type OutlineDetails,
  type Packet,
} from "../protocol.js";
import { withClassesOfModel, withClassRenamed, withNewClass, withoutClass } from "./class-changes.js";
import { describeResults, resultFile } from "./results.js";
import { checked, json, Refusal, type Reply, type Route } from "./serve.js";
import type { Session } from "./session.js";
import type { OutlineTask } from "./studio-outlines.worker.js";
import { thumbnail } from "./thumbnails.js";

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const CountInQuery = v.pipe(v.string(), v.transform(Number), Count);
const Coordinate = v.pipe(v.number(), v.minValue(0), v.maxValue(1e6));
const Vertex = v.tuple([Coordinate, Coordinate]);
const Nothing = v.object({});
const Image = v.object({ image: v.string() });
const Address = v.object({ image: v.string(), frame: Count });
const AddressInQuery = v.object({ image: v.string(), frame: CountInQuery });
const Edit = v.object({ ...Address.entries, id: v.string(), pixels: Count, patch: v.array(Count) });
const MaskQuery = v.object({
  ...AddressInQuery.entries,
  measured: v.optional(v.pipe(v.string(), v.parseBoolean())),
  probabilityOf: v.optional(CountInQuery),
});
const Roi = v.variant("kind", [
  v.object({ name: v.string(), kind: v.literal("spot"), points: v.strictTuple([Vertex]) }),
  v.object({ name: v.string(), kind: v.picklist(["box", "line"]), points: v.strictTuple([Vertex, Vertex]) }),
]);
const Prompt = v.object({
  box: v.optional(v.tuple([Vertex, Vertex])),
  points: v.array(v.object({ x: Coordinate, y: Coordinate, inside: v.boolean() })),
});
const OutlineRequest = v.object({ ...Address.entries, prompt: v.optional(Prompt), zoom: v.boolean() });
const RoiChange = v.object({ ...Image.entries, name: v.string(), roi: v.optional(Roi) });
const ThumbnailQuery = v.object({ ...AddressInQuery.entries, palette: v.picklist(PALETTE_NAMES) });
const Setting = v.object({ name: v.string(), value: v.optional(v.unknown()) });
const Network = v.object({ name: v.picklist(["backbone", "outliner"]) });
const Model = v.object({ model: v.picklist([...MODEL_KINDS, "run"]) });
const Attachment = v.object({ kind: v.picklist(ATTACHMENTS), name: v.string(), base64: v.string() });

const OUTLINES: Service<ModelsOption, OutlineTask, Packet<OutlineDetails>> = {
  script: new URL("./studio-outlines.worker.js", import.meta.url),
};

function packet<Details>(contents: Packet<Details>): Reply {
  return { type: "application/octet-stream", body: encodePacket(contents) };
}

export function routesOf(session: Session): Record<string, Route> {
  return { ...imageRoutes(session), ...changeRoutes(session), ...resultRoutes(session) };
}

function imageRoutes(session: Session): Record<string, Route> {
  const { folder, clock, images, labels, rois, masks, features, weights, runs, doubts } = session;
  const outliner = new Pool(1).use(OUTLINES, weights.options);
  return {
    "GET /api/folder"() {
      // As `train` does. The demo must need no network, so there the page only offers it.
      if (!folder.simulated && !weights.states.backbone?.failure) weights.download("backbone");
      return json(folder);
    },
    "GET /api/status": checked(v.object({ since: v.optional(CountInQuery) }), async ({ since }) => {
      await session.lookIfDue();
      return json(session.status(since));
    }),
    "GET /api/images": () => json(images.list()),
    "GET /api/image": checked(Image, async ({ image }) => {
      const { camera, format, frames, picture, basis, settings, warnings, adjustable, photo } =
        await images.recording(image);
      const { read, fields } = images.input(image);
      const facts = { source: camera ?? format, frames, picture, basis, settings, warnings, adjustable };
      return json<ImageDetails>({ ...facts, hasPhoto: !!photo, logged: { ...read, ...fields } });
    }),
    "GET /api/thumbnail": checked(ThumbnailQuery, (query, isWanted) => thumbnail(images, query, isWanted)),
    "GET /api/photo": checked(Image, async ({ image }) => {
      const photo = await (await images.recording(image)).photo?.();
      if (!photo) throw new Refusal(404, `${image} holds no photo.`);
      return { type: photo.type, body: photo.bytes };
    }),
    "GET /api/frame": checked(AddressInQuery, async (address) => {
      const frame = await images.frame(address);
      const { width, height, unit, time, values } = frame;
      const details = { width, height, unit, time, range: displayRange(frame) };
      return packet<FrameDetails>({ details, bytes: new Uint8Array(values.buffer) });
    }),
    "GET /api/labels": checked(AddressInQuery, async (address) => {
      const { indexes } = await labels.open(address);
      return packet<LabelDetails>({ details: { revision: clock.revision }, bytes: indexes });
    }),
    "GET /api/rois": checked(Image, async ({ image }) => json(await rois.of(image))),
    "GET /api/mask": checked(MaskQuery, async (query) => {
      features.prepare({ image: query.image, frame: query.frame });
      return packet(await masks.find(query, query.measured ? await runs.measuredMask(query) : undefined));
    }),
    "POST /api/outline": checked(OutlineRequest, async (request) => {
      const frame = await images.frame(request);
      return packet(await outliner.run({ ...request, frame, version: images.versionOf(request) }));
    }),
    "POST /api/doubtful": checked(Address, async (from) => json(await doubts.search(from))),
  };
}

/** Each is answered with the status that follows it. */
function changeRoutes(session: Session): Record<string, Route> {
  const { study, images, labels, rois, weights, runs } = session;

  function change<Input>(schema: v.GenericSchema<unknown, Input>, act: (input: Input) => unknown): Route {
    return checked(schema, async (input) => {
      await act(input);
      return json(session.status());
    });
  }

  /** For a change to the study's files, which all parts must then read anew. */
  function changeFiles<Input>(
    schema: v.GenericSchema<unknown, Input>,
    act: (input: Input) => unknown,
  ): Route {
    return change(schema, (input) => session.look(() => act(input)));
  }

  const accepting = {
    fieldLog: (metadata: string) => applyFieldLog(images.inputs, { ...study.fieldLog, metadata }),
    async savedModel(path: string) {
      const model = readModelFile(path);
      await labels.changeClasses((classes) =>
        withClassesOfModel(classes, model.classes, labels.paintedClasses()),
      );
    },
  };

  return {
    "POST /api/edit": change(Edit, (edit) => labels.edit(edit)),
    "POST /api/classes/add": change(Nothing, () => labels.changeClasses(withNewClass)),
    "POST /api/classes/rename": change(v.object({ index: Count, name: v.string() }), ({ index, name }) =>
      labels.changeClasses((classes) => withClassRenamed(classes, index, name)),
    ),
    "POST /api/classes/remove": change(v.object({ index: Count }), ({ index }) =>
      labels.changeClasses((classes) => withoutClass(classes, index, labels.paintedClasses())),
    ),
    "POST /api/setting": changeFiles(Setting, ({ name, value }) => study.change(name, value)),
    "POST /api/roi": changeFiles(RoiChange, (request) => rois.change(request, labels.classes)),
    "POST /api/share-rois": changeFiles(Image, ({ image }) => rois.share(image)),
    "POST /api/attach": changeFiles(Attachment, ({ kind, name, base64 }) =>
      study.attach(kind, name, Buffer.from(base64, "base64"), accepting[kind]),
    ),
    "POST /api/detach": changeFiles(v.pick(Attachment, ["kind"]), ({ kind }) => study.detach(kind)),
    "POST /api/download-weights": change(Network, ({ name }) => weights.download(name)),
    "POST /api/measure": change(Model, ({ model }) => session.look().then(() => runs.start(model))),
    "POST /api/cancel": change(Nothing, () => runs.cancel()),
  };
}

function resultRoutes(session: Session): Record<string, Route> {
  return {
    "GET /api/results": () => json(describeResults(session)),
    "GET /api/changes": async () => json(await session.look().then(() => session.runs.changes())),
    "GET /api/download": checked(v.object({ file: v.picklist(DOWNLOADS) }), ({ file }) =>
      resultFile(session, file),
    ),
  };
}
