import * as v from "valibot";
import { displayRange } from "../../plot/overlay/color-scale.js";
import { PALETTE_NAMES } from "../../thermal/palettes.js";
import { doubtOf } from "../../thermal/unit-note.js";
import {
  DOWNLOADS,
  encodePacket,
  type FrameAddress,
  type FrameDetails,
  type LabelDetails,
  type Packet,
} from "../protocol.js";
import { withClassRenamed, withNewClass, withoutClass } from "./class-changes.js";
import type { Images } from "./images.js";
import { download, readResultRows } from "./results.js";
import type { Reply, Route, Routes } from "./serve.js";
import type { Session } from "./session.js";
import { thumbnail } from "./thumbnails.js";

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const CountInQuery = v.pipe(v.string(), v.transform(Number), Count);
const Nothing = v.object({});
const Address = v.object({ image: v.string(), frame: Count });
const AddressInQuery = v.object({ image: v.string(), frame: CountInQuery });
const Edit = v.object({ ...Address.entries, id: v.string(), patch: v.array(Count) });
const MaskQuery = v.object({
  ...AddressInQuery.entries,
  model: v.picklist(["quick", "run"]),
  probabilityOf: v.optional(CountInQuery),
});

const json = (value: unknown): Reply => ({ type: "application/json", body: JSON.stringify(value) });
const packet = (contents: Packet<unknown>): Reply => ({
  type: "application/octet-stream",
  body: encodePacket(contents),
});

function checked<Input>(
  schema: v.GenericSchema<unknown, Input>,
  handle: (input: Input, isWanted: () => boolean) => Reply | Promise<Reply>,
): Route {
  return (input, isWanted) => handle(v.parse(schema, input), isWanted);
}

export function routesOf(session: Session): Routes {
  const { images, labels, quick, runs } = session;

  /** A change is answered with the status that follows it. */
  function change<Input>(schema: v.GenericSchema<unknown, Input>, act: (input: Input) => unknown): Route {
    return checked(schema, async (input) => {
      await act(input);
      return json(session.status());
    });
  }

  const routes: Record<string, Route> = {
    "GET /api/folder": () => json(session.folder),
    "GET /api/status": checked(v.object({ since: v.optional(CountInQuery) }), ({ since }) =>
      json(session.status(since)),
    ),
    "GET /api/thumbnail": checked(
      v.object({ image: v.string(), palette: v.picklist(PALETTE_NAMES) }),
      (query, isWanted) => thumbnail(images, query, isWanted),
    ),
    "GET /api/frame": checked(AddressInQuery, async (address) => packet(await framePacket(images, address))),
    "GET /api/labels": checked(AddressInQuery, async (address) => {
      const { indexes } = await labels.open(address);
      return packet({ details: { revision: labels.revision } satisfies LabelDetails, bytes: indexes });
    }),
    "GET /api/mask": checked(MaskQuery, async (query) =>
      packet(await quick.predict(query, query.model === "run" ? runs.lastModel() : undefined)),
    ),
    "GET /api/results": () => json(readResultRows(runs.finishedFolder(), images)),
    "GET /api/download": checked(v.object({ file: v.picklist(DOWNLOADS) }), ({ file }) =>
      download(runs.finishedFolder(), file),
    ),
    "POST /api/edit": change(Edit, (edit) => labels.edit(edit)),
    "POST /api/classes/add": change(Nothing, () => labels.changeClasses(withNewClass)),
    "POST /api/classes/rename": change(v.object({ index: Count, name: v.string() }), ({ index, name }) =>
      labels.changeClasses((classes) => withClassRenamed(classes, index, name)),
    ),
    "POST /api/classes/remove": change(v.object({ index: Count }), ({ index }) =>
      labels.changeClasses((classes) => withoutClass(classes, index, labels.paintedClasses())),
    ),
    "POST /api/doubtful": checked(Address, async (from) => json(await session.doubts.search(from))),
    "POST /api/measure": change(v.object({ model: v.picklist(["quick", "full", "run"]) }), ({ model }) =>
      runs.start(model),
    ),
    "POST /api/cancel": change(Nothing, () => runs.cancel()),
  };
  return new Map(Object.entries(routes));
}

async function framePacket(images: Images, address: FrameAddress): Promise<Packet<FrameDetails>> {
  const { camera, format, frames, basis, warnings } = await images.recording(address.image);
  const frame = await images.frame(address);
  const { width, height, unit, values, time } = frame;
  const description = [camera ?? format, time?.slice(0, 19).replace("T", " ")].filter(Boolean).join(" · ");
  const doubt = doubtOf(basis);
  return {
    details: { width, height, unit, frames, range: displayRange(frame), doubt, description, warnings },
    bytes: new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  };
}
